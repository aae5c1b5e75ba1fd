//! `replay`: finds out which problem each input belongs to, and runs the inputs problem by problem.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use sharkfuzz_engine::cli::exit::tell;
use sharkfuzz_engine::commands::replay::{self, InputFile, collect_inputs, without_other_problems};
use sharkfuzz_engine::corpus::{Home, Record, Source};
use sharkfuzz_engine::input::file::answer_beside;
use sharkfuzz_engine::problem::name::is_reserved;
use sharkfuzz_engine::problem::{DEFAULT_SOLVER, Problem};
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::system::interrupt;
use sharkfuzz_engine::text::command_line;
use sharkfuzz_engine::verdict::compare::Rules;
use sharkfuzz_programs::problem::user;
use sharkfuzz_sharks::registry;

use crate::args::{ReplayArgs, Testing};

type ProblemInputs = (Arc<Problem>, Vec<InputFile>);

pub(super) fn replay(args: ReplayArgs) -> Result<Vec<Run>> {
    let (corpus, mut testing) = (args.testing.common.corpus.clone(), args.testing);
    let is_named = args.problem.is_some() || testing.running.helpers.names_scripts();
    let given = is_named
        .then(|| testing.running.open(args.problem.as_deref()))
        .transpose()?;
    let paths = match &given {
        _ if !args.paths.is_empty() => args.paths,
        Some(problem) => vec![corpus.join(&problem.name)],
        None => vec![corpus],
    };
    let inputs = collect_inputs(&paths)?;
    // A replay has few inputs, so each can afford a fresh process, as on the judge.
    testing.running.isolate = true;
    let is_built_in = args
        .problem
        .iter()
        .any(|it| testing.running.builtin(it).is_some());
    let groups = match given {
        Some(problem) => {
            let inputs =
                without_other_problems(inputs, &problem, |it| problem_of(it, is_built_in))?;
            if args.problem.is_none() {
                inputs.iter().try_for_each(ensure_legal_alone)?;
            }
            vec![(problem, inputs)]
        }
        None => group_by_problem(inputs, &testing)?,
    };
    // A program solves only one problem, so it is built for the judge of the first.
    let session = testing.session(None, groups.first().map(|it| &*it.0))?;
    let groups = groups.iter().take_while(|_| !interrupt::requested());
    groups
        .map(|(problem, inputs)| replay::replay(problem, &session, inputs))
        .collect()
}

/// Refuses an entry that may break one of its problem's unread sentences, for a run without that problem.
fn ensure_legal_alone(input: &InputFile) -> Result<()> {
    let source = Record::beside(&input.path)?.and_then(|it| it.source);
    match source.filter(|it| it.has_unread) {
        Some(source) => bail!(
            "{} may be illegal, since its problem has `unread` sentences; add {}",
            input.path.display(),
            command_line(source.arguments.iter().map(String::as_str))
        ),
        None => Ok(()),
    }
}

/// The problem that an input's record or folder names, and that problem's source if it is a user's.
/// A user's problem may share its name with a built-in one that was added later, so a recorded
/// source decides. A folder's name counts only if it is reserved, or if the input
/// `must_be_built_in`.
fn problem_of(
    input: &InputFile,
    must_be_built_in: bool,
) -> Result<Option<(String, Option<Source>)>> {
    let path = std::path::absolute(&input.path)?;
    let folder = path
        .parent()
        .and_then(|folder| folder.file_name()?.to_str())
        .filter(|name| must_be_built_in || is_reserved(name));
    let builtin = |name: &str| registry::find(name).map(|it| it.name.to_owned());
    Ok(match Record::beside(&input.path)? {
        Some(record) if record.source.is_some() => Some((record.problem, record.source)),
        Some(record) => Some((builtin(&record.problem).unwrap_or(record.problem), None)),
        None => folder.and_then(builtin).map(|name| (name, None)),
    })
}

/// Sorts inputs by their problems, and drops the groups that are plainly not meant for this subject.
fn group_by_problem(inputs: Vec<InputFile>, testing: &Testing) -> Result<Vec<ProblemInputs>> {
    let (no_ref, has_rules) = (
        testing.running.helpers.no_ref,
        testing.running.rules != Rules::default(),
    );
    let is_users_subject = testing.program.is_some() || testing.cmd.is_some();
    let mut homes = BTreeSet::new();
    // The key is the problem's name, and whether the problem is a user's.
    let mut groups = BTreeMap::<(String, bool), ProblemInputs>::new();
    let mut passed_over = Vec::new();
    for input in inputs {
        let (path, has_answer) = (input.path.display(), answer_beside(&input.path).is_some());
        let can_stand_alone = is_users_subject && (has_answer || no_ref);
        let (problem, is_users) = match problem_of(&input, !can_stand_alone)? {
            Some((name, None)) if let Some(builtin) = registry::find(&name) => {
                (Arc::clone(builtin.problem()), false)
            }
            Some((name, Some(source)))
                if is_users_subject
                    && !source.has_unread
                    && (source.one_answer || has_rules || (no_ref && !has_answer)) =>
            {
                if let Home::Path(home) = source.home {
                    homes.insert(home.display().to_string());
                }
                (Arc::new(user::stored(&name)), true)
            }
            Some((_, Some(source))) => {
                let why = match &*command_line(source.arguments.iter().map(String::as_str)) {
                    "" => format!(
                        "{path} is of a pair of Rust functions; replay it with their own binary, or add --program FILE"
                    ),
                    options => format!(
                        "{path} is of a problem that is not built in; to run the programs that it names, add {options} --program FILE"
                    ),
                };
                ensure!(!input.is_named, why);
                passed_over.push(why);
                continue;
            }
            None if can_stand_alone => (Arc::new(user::stored("inputs")), true),
            _ => bail!("nothing says which problem {path} is an input of; add --problem"),
        };
        let group = groups.entry((problem.name.clone(), is_users));
        group.or_insert((problem, Vec::new())).1.push(input);
    }
    if let Some(first) = passed_over.first() {
        ensure!(!groups.is_empty(), "{first}");
        tell(
            "remark",
            &format!(
                "{} passed over, the first because {first}",
                passed_over.len()
            ),
        );
    }

    let mut names: Vec<String> = groups.keys().map(|key| key.0.clone()).collect();
    names.dedup();
    let mut groups: Vec<ProblemInputs> = groups.into_values().collect();
    if names.len() == 1 && homes.len() > 1 {
        names = homes.into_iter().collect();
    }
    if is_users_subject {
        ensure!(
            names.len() == 1,
            "these inputs are of {}, and a program solves one; name its folder, or add --problem",
            names.join(", ")
        );
        return Ok(groups);
    }
    let solver = testing.solver.as_deref().unwrap_or(DEFAULT_SOLVER);
    let has_solver = |group: &ProblemInputs| group.0.solver(solver).is_ok();
    if groups.iter().any(has_solver) {
        groups.retain(|group| has_solver(group) || group.1.iter().any(|input| input.is_named));
    }
    Ok(groups)
}
