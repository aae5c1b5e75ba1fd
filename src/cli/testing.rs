//! The commands that end in a report.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::args::{ReplayArgs, ShrinkArgs, StressArgs, VerifyArgs};
use super::setup::Opened;
use crate::commands::{Choice, Input, StoredAnswers, Stress, Verify, collect_inputs};
use crate::corpus::Record;
use crate::report::{Run, command_line};
use crate::search::Plan;
use crate::{interrupt, registry};

const DEFAULT_BUDGET: Duration = Duration::from_secs(10);

/// Short enough to type again, and exact in any JSON reader.
pub(super) fn random_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

pub(super) fn stress(args: StressArgs) -> Result<Vec<Run>> {
    let (testing, mut name, mut subject) = (&args.testing, args.problem, args.subject);
    let has_scripts = testing.running.custom.names_scripts();
    let names_subject = subject.is_some() || testing.program.is_some() || testing.cmd.is_some();
    if has_scripts && !names_subject {
        subject = name.take().map(PathBuf::from);
    }
    let problems: Vec<Opened> = if name.is_some() || has_scripts {
        vec![testing.running.open(name.as_deref())?]
    } else {
        ensure!(
            !names_subject,
            "name the problem that the program solves, as in `sharkfuzz stress blizzard my.py`"
        );
        ensure!(
            testing.running.custom.is_empty(),
            "name a problem, or its scripts with --gen and --ref"
        );
        // A solver or a profile that only some problems have picks those.
        let has = |wanted: &Option<String>, known: &[crate::rules::Described]| {
            wanted
                .iter()
                .all(|name| known.iter().any(|item| item.name == *name))
        };
        let fitting = registry::PROBLEMS.iter().filter(|problem| {
            problem.listing().is_some_and(|listing| {
                has(&testing.solver, &listing.solvers) && has(&args.profile, &listing.profiles)
            })
        });
        fitting.map(|&problem| Opened::Builtin(problem)).collect()
    };
    ensure!(
        !problems.is_empty(),
        "no problem has that solver and profile; `sharkfuzz list` shows what there is"
    );
    let session = testing.session(subject)?;

    let time = args
        .time
        .or(args.cases.is_none().then_some(DEFAULT_BUDGET))
        .map(|time| time / problems.len() as u32);
    let plan = Plan {
        cases: args.cases,
        time,
        first: args.first,
        strict: session.strict,
        jobs: session.jobs,
        shard: args.shard,
    };
    let request = Stress {
        seed: args.seed.unwrap_or_else(random_seed),
        profile: args.profile,
        use_corpus: !args.no_corpus,
        plan,
    };
    let mut runs: Vec<Run> = Vec::new();
    for problem in problems {
        runs.push(problem.stress(&session, &request)?);
        if interrupt::requested() || (args.first && runs.iter().any(|run| !run.findings.is_empty()))
        {
            break;
        }
    }
    Ok(runs)
}

pub(super) fn shrink(args: ShrinkArgs) -> Result<Vec<Run>> {
    let testing = &args.testing;
    let words = 1
        + usize::from(args.file.is_some())
        + usize::from(args.subject.is_some() || testing.program.is_some() || testing.cmd.is_some());
    let (name, file, subject) = if testing.running.custom.names_scripts() && words < 3 {
        (None, PathBuf::from(&args.problem), args.file)
    } else {
        (
            Some(args.problem.as_str()),
            args.file
                .context("name the FILE to shrink after the problem")?,
            args.subject,
        )
    };
    let problem = testing.running.open(name)?;
    Ok(vec![problem.shrink(&testing.session(subject)?, &file)?])
}

pub(super) fn verify(args: VerifyArgs) -> Result<Vec<Run>> {
    let problem = args.testing.running.open(Some(&args.problem))?;
    let request = Verify {
        max_numbers: args.max_numbers,
        max_cell: args.max_cell,
        first: args.first,
    };
    Ok(vec![
        problem.verify(&args.testing.session(args.subject)?, request)?,
    ])
}

pub(super) fn replay(args: ReplayArgs) -> Result<Vec<Run>> {
    let testing = &args.testing;
    let given = (args.problem.is_some() || testing.running.custom.names_scripts())
        .then(|| testing.running.open(args.problem.as_deref()));
    let given = given.transpose()?;
    let paths = match &given {
        _ if !args.paths.is_empty() => args.paths,
        Some(problem) => vec![testing.corpus.join(problem.folder_name())],
        None => vec![testing.corpus.clone()],
    };
    let inputs = collect_inputs(&paths)?;
    ensure!(
        !inputs.is_empty(),
        "there is no .in file and no libFuzzer artifact in {}",
        paths[0].display()
    );

    let session = testing.session(None)?;
    let groups = match given {
        Some(problem) => {
            let inputs = without_other_problems(inputs, &problem.folder_name())?;
            vec![(problem, inputs)]
        }
        None => group_by_problem(inputs, &session.choice)?,
    };
    let groups = groups.iter().take_while(|_| !interrupt::requested());
    groups
        .map(|(problem, inputs)| problem.replay(&session, inputs))
        .collect()
}

/// The name of the problem that an input's record or its folder names, and that record.
fn problem_of(input: &Input) -> Result<(Option<String>, Option<Record>)> {
    let record = Record::beside(&input.path)?;
    let path = std::path::absolute(&input.path)?;
    let folder = path
        .parent()
        .and_then(|folder| folder.file_name()?.to_str());
    let recorded = record.as_ref().map(|record| record.problem.as_str());
    let builtin = recorded.or(folder).and_then(registry::find);
    let name = builtin.map(|problem| problem.folder_name());
    Ok((name.or(recorded.map(str::to_owned)), record))
}

/// From a folder of several problems, such as a whole corpus, takes those of the wanted one.
fn without_other_problems(inputs: Vec<Input>, wanted: &str) -> Result<Vec<Input>> {
    let names = inputs.iter().map(|input| Ok(problem_of(input)?.0));
    let names: Vec<Option<String>> = names.collect::<Result<_>>()?;
    let has_wanted = names.iter().flatten().any(|name| name == wanted);
    let kept = inputs.into_iter().zip(names).filter(|(input, name)| {
        !has_wanted || input.is_named || name.as_ref().is_none_or(|name| name == wanted)
    });
    Ok(kept.map(|(input, _)| input).collect())
}

/// Sorts inputs by the problem that their record or their folder names, and drops the groups that
/// are plainly not meant for this subject.
fn group_by_problem(inputs: Vec<Input>, choice: &Choice) -> Result<Vec<(Opened, Vec<Input>)>> {
    let mut by_name = BTreeMap::<String, Vec<Input>>::new();
    let mut passed_over = Vec::new();
    for input in inputs {
        let path = input.path.display();
        let (name, record) = problem_of(&input)?;
        let name = match (name, record.and_then(|record| record.source)) {
            (Some(name), _) if registry::find(&name).is_some() => name,
            (Some(name), Some(source))
                if source.one_answer && matches!(choice, Choice::Program { .. }) =>
            {
                name
            }
            (_, Some(source)) => {
                let options = command_line(source.arguments.iter().map(String::as_str));
                let why = format!(
                    "{path} is of a problem that is not built in; to run the programs that it names, add {options} --program FILE"
                );
                ensure!(!input.is_named, why);
                passed_over.push(why);
                continue;
            }
            _ => bail!("nothing says which problem {path} is an input of; add --problem"),
        };
        by_name.entry(name).or_default().push(input);
    }
    if let Some(first) = passed_over.first() {
        ensure!(!by_name.is_empty(), "{first}");
        super::tell(
            "remark",
            &format!(
                "{} passed over, the first because {first}",
                passed_over.len()
            ),
        );
    }

    let mut groups = Vec::new();
    for (name, inputs) in by_name {
        let problem = match registry::find(&name) {
            Some(problem) => Opened::Builtin(problem),
            None => Opened::Owned(Box::new(StoredAnswers::open(
                &name,
                inputs.iter().map(|input| input.path.as_path()),
            )?)),
        };
        groups.push((problem, inputs));
    }
    match choice {
        Choice::Program { .. } if groups.len() > 1 => {
            let names: Vec<String> = groups.iter().map(|group| group.0.folder_name()).collect();
            bail!(
                "these inputs are of {}, and a program solves one; name its folder, or add --problem",
                names.join(", ")
            );
        }
        Choice::Solver(name) => {
            let has_solver = |problem: &Opened| {
                problem.listing().is_some_and(|listing| {
                    listing.solvers.iter().any(|solver| solver.name == *name)
                })
            };
            if groups.iter().any(|group| has_solver(&group.0)) {
                groups.retain(|(problem, inputs)| {
                    has_solver(problem) || inputs.iter().any(|input| input.is_named)
                });
            }
        }
        Choice::Program { .. } => {}
    }
    Ok(groups)
}
