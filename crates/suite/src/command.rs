//! The command from start to end.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use sharkfuzz_describe::counted;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::cli::exit::tell_errors;
use sharkfuzz_engine::cli::options::duration;
use sharkfuzz_engine::commands::generate::random_seed;
use sharkfuzz_engine::commands::many::{Field, TIME_PER_PROGRAM, counterexample, stress_many};
use sharkfuzz_engine::commands::session::{Choice, Session};
use sharkfuzz_engine::commands::stress::{Stress, stress};
use sharkfuzz_engine::oracle::Oracle;
use sharkfuzz_engine::problem::Problem;
use sharkfuzz_engine::progress::Progress;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::search::Plan;
use sharkfuzz_engine::subject::observation::BasicBlock;
use sharkfuzz_engine::system::interrupt::{self, Interrupted};
use sharkfuzz_engine::system::{clock, deadline, parallel};
use sharkfuzz_fix::{EditedCopy, edited_copies};
use sharkfuzz_programs::{Program, Rebuilder};

use crate::candidates::{Candidate, Collector, QUICK, quick};
use crate::choose::choose;
use crate::coverage::{answer_kinds, bounds, edited, idle_lines, sorted_programs, unreached_lines};
use crate::files::{Destination, Layout};
use crate::goals::{Goal, Goals};
use crate::programs::Programs;
use crate::report::{Report, TestFiles};
use crate::right_program::{Copies, add_branches};

const DEFAULT_TIME: Duration = Duration::from_secs(30);

/// The hundredths that each step gets of the time which the steps before it have left.
const FOR_GATHERING: u32 = 35;
const FOR_LARGEST: u32 = 40;
const FOR_BRANCHES: u32 = 12;
const FOR_COPIES: u32 = 56;
const FOR_COMPARING: u32 = 50;

const MOST_COPIES: usize = 400;

#[derive(clap::Args)]
pub struct Request {
    /// The folder to write the tests in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The most tests to write
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u16).range(1..=1000))]
    count: u16,
    /// Take about this long; builds and a last check of the programs come on top [default: 30s, and 2s for each program]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// How the files are named
    #[arg(long, value_name = "FORMAT", default_value = "plain")]
    format: Layout,
    /// Seed of the generated cases [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Choose among this many generated cases, and take as long as that needs unless --time is given
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    cases: Option<u64>,
}

/// What all steps of one run share.
struct Job<'a> {
    problem: &'a Problem,
    request: &'a Request,
    plan: Plan,
    seed: u64,
    /// What is left of the time for all but the search of the given programs.
    time: Cell<Option<Duration>>,
    progress: Progress,
}

/// Writes the tests. `right` is the right program, unless the problem is built in.
pub fn suite(
    problem: &Problem,
    field: &Field<'_>,
    right: Option<&Program>,
    plan: Plan,
    request: &Request,
) -> Result<Report> {
    let reference = problem.reference().context("a test needs its answer")?;
    ensure!(
        problem.unread.is_empty(),
        "{} has `unread` sentences, so a test might be illegal; first turn each into a rule, or delete it",
        problem.name
    );
    let destination = Destination::new(&request.out, request.format, request.count.into())?;
    let for_programs = TIME_PER_PROGRAM * field.programs.len() as u32;
    let default = DEFAULT_TIME + for_programs;
    let total = request.time.or(request.cases.is_none().then_some(default));
    let share = |part: Duration| total.map(|it| it.mul_f64(part.div_duration_f64(default)));
    let mut job = Job {
        problem,
        request,
        plan,
        seed: request.seed.unwrap_or_else(random_seed),
        time: Cell::new(share(DEFAULT_TIME)),
        progress: Progress::hidden(),
    };
    let runs = match field.programs {
        [] => Vec::new(),
        _ => stress_many(problem, field, &job.search(share(for_programs), true))?,
    };
    tell_errors(&runs);
    job.progress = Progress::new(&problem.name);
    let mut report = Report {
        format: 1,
        problem: problem.name.clone(),
        seed: job.seed,
        folder: destination.folder.display().to_string(),
        right_program: problem.right_program.clone().unwrap_or_default(),
        ..Report::default()
    };
    let collector = Collector::new(problem.inputs.clone(), Arc::clone(reference));
    let tests = job.tests(Arc::new(collector), field, &runs, right, &mut report)?;
    ensure!(!interrupt::requested(), Interrupted);
    for (number, (case, answer)) in (1..).zip(tests) {
        let paths = destination.write(number, &case.text(), &answer)?;
        let [input, answer] = paths.map(|it| it.display().to_string());
        report.tests.push(TestFiles { input, answer });
    }
    Ok(report)
}

impl Job<'_> {
    /// The tests with their answers. What they cover goes in the report.
    fn tests(
        &self,
        collector: Arc<Collector>,
        field: &Field<'_>,
        runs: &[Run],
        right: Option<&Program>,
        report: &mut Report,
    ) -> Result<Vec<(Case, String)>> {
        let (problem, jobs) = (self.problem, self.plan.jobs);
        let session = Session {
            corpus: field.corpus.clone(),
            jobs,
            ..Session::new(Choice::Judged(Arc::clone(&collector) as _), "")
        };
        let oracle = session.oracle(problem)?;
        let candidates = &self.gather(&session, &collector, runs)?;
        report.remarks = oracle.remarks(&[]);
        let goals = &mut Goals::of(candidates);
        let quick = quick(candidates, self.time.get().is_some());

        self.progress.doing("tracing the right program");
        let observer = oracle
            .right_program()
            .and_then(|it| it.inspector().observer(true));
        let for_branches = self.share(FOR_BRANCHES);
        let trace = |numbers: &[usize], goals: &mut Goals| match observer {
            Some(it) => self.within(for_branches, || {
                add_branches(it, candidates, numbers, goals, jobs)
            }),
            None => Ok(()),
        };
        trace(&quick, goals)?;
        let blocks = observer.map_or(&[][..], |it| it.blocks());

        self.progress
            .doing("trying edited copies of the right program");
        let first = quick.first().map(|&it| &candidates[it]);
        let copies = self.copies(right, blocks, goals, first, report)?;
        let copies = Copies::new(copies, candidates, &problem.comparison, jobs);
        self.within(self.share(FOR_COPIES), || copies.search(&quick, goals))?;
        self.within(self.share(FOR_COMPARING), || copies.compare_best(goals))?;
        let programs = Programs {
            problem,
            field,
            runs,
            candidates,
            jobs,
        };
        self.within(self.time.get(), || programs.add_goals(&quick, goals))?;

        self.progress.doing("checking the tests");
        let (tests, answers) = self.settle(&oracle, &programs, &copies, goals, report)?;
        trace(&tests, goals)?;
        let chosen = Vec::from_iter(tests.iter().map(|&it| &candidates[it]));
        report.unreached_lines = observer.map(|_| unreached_lines(blocks, goals, &tests));
        report.edited_copies = (!copies.all.is_empty()).then(|| edited(&copies.all, goals, &tests));
        report.bounds = bounds(problem, &chosen);
        report.answer_kinds = [
            answer_kinds(chosen.iter().copied()),
            answer_kinds(candidates),
        ];
        Ok(chosen
            .iter()
            .map(|it| it.case.clone())
            .zip(answers)
            .collect())
    }

    fn search(&self, time: Option<Duration>, use_corpus: bool) -> Stress {
        Stress {
            seed: self.seed,
            profile: None,
            use_corpus,
            starts: Vec::new(),
            plan: Plan {
                cases: self.request.cases,
                time,
                overtime: use_corpus.then_some(Duration::ZERO),
                ..self.plan
            },
        }
    }

    fn share(&self, hundredths: u32) -> Option<Duration> {
        self.time.get().map(|it| it * hundredths / 100)
    }

    /// Works for at most this long, and leaves what it does not use to the later steps.
    fn within(&self, limit: Option<Duration>, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let started = clock::now();
        deadline::within(limit.map(|it| started + it), work)?;
        self.spend(clock::since(started));
        ensure!(!interrupt::requested(), Interrupted);
        Ok(())
    }

    fn spend(&self, time: Duration) {
        (self.time).set(self.time.get().map(|it| it.saturating_sub(time)));
    }

    /// The cases that a search has kept, and then the inputs of the programs' findings.
    fn gather(
        &self,
        session: &Session,
        collector: &Collector,
        runs: &[Run],
    ) -> Result<Vec<Candidate>> {
        self.progress.doing("gathering cases");
        // The problem's own tests are no news to it, unless there is nothing else.
        let (inputs, time) = (&self.problem.inputs, self.share(FOR_GATHERING));
        self.spend(time.unwrap_or_default());
        let run = stress(
            self.problem,
            session,
            &self.search(time, inputs.generator.is_none()),
        )?;
        ensure!(!run.interrupted, Interrupted);
        if let Some(error) = run.error {
            bail!(error);
        }
        collector.add_rare(&run.rare)?;
        self.within(self.share(FOR_LARGEST), || {
            collector.answer_largest(self.plan.jobs)
        })?;
        let mut candidates = collector.take();
        for finding in runs.iter().flat_map(|it| &it.findings) {
            let case = counterexample(finding);
            if candidates
                .iter()
                .all(|it| it.case.fingerprint() != case.fingerprint())
            {
                // How long it takes is not known, so no copy is tried on it.
                candidates.push(Candidate::new(
                    case,
                    &finding.failure.expected,
                    QUICK,
                    inputs,
                ));
            }
        }
        Ok(candidates)
    }

    /// Edited copies of the right program, with edits only where some candidate has run.
    fn copies(
        &self,
        right: Option<&Program>,
        blocks: &[BasicBlock],
        goals: &Goals,
        first: Option<&Candidate>,
        report: &mut Report,
    ) -> Result<Vec<EditedCopy>> {
        let (Some(rebuilder), Some(first)) = (right.and_then(Rebuilder::new), first) else {
            let remark = "edited copies of the right program need its source and some quick cases, so none was tried";
            report.remarks.push(remark.to_owned());
            return Ok(Vec::new());
        };
        let dead = idle_lines(blocks, |it| !goals.met_by(Goal::Branch(it)).is_empty());
        let copies = edited_copies(
            &rebuilder,
            &|line| !dead.contains(&(line as u32)),
            MOST_COPIES,
            &first.case,
            self.plan.jobs,
        );
        copies.or_else(|error| {
            ensure!(!error.is::<Interrupted>(), Interrupted);
            report.remarks.push(format!(
                "no edited copy of the right program was tried: {error:#}"
            ));
            Ok(Vec::new())
        })
    }

    /// Chooses the tests, and chooses anew for as long as a check refutes what the choice rested on.
    /// Gives the numbers of the candidates, the smallest first, and their answers.
    fn settle(
        &self,
        oracle: &Oracle<'_>,
        programs: &Programs<'_>,
        copies: &Copies<'_>,
        goals: &mut Goals,
        report: &mut Report,
    ) -> Result<(Vec<usize>, Vec<String>)> {
        let (candidates, count) = (programs.candidates, usize::from(self.request.count));
        let mut usable = Vec::from_iter(0..candidates.len());
        usable.sort_by_key(|&it| candidates[it].case.weight());
        let (mut answers, mut doubts) = (HashMap::new(), Vec::new());
        loop {
            copies.try_tests(&choose(goals, &usable, count), goals)?;
            let mut tests = choose(goals, &usable, count);
            tests.sort_by_key(|&it| candidates[it].case.weight());
            let new = Vec::from_iter(tests.iter().copied().filter(|it| !answers.contains_key(it)));
            let vouch = |&it: &usize| oracle.vouched_answer(&candidates[it].case);
            for (&test, answer) in new.iter().zip(parallel::map(&new, self.plan.jobs, vouch)) {
                match answer? {
                    Ok(answer) => _ = answers.insert(test, answer),
                    Err(doubt) => {
                        usable.retain(|&it| it != test);
                        doubts.push(doubt);
                    }
                }
            }
            let doubt = doubts.first().map_or(
                "the right program answered no case in time; raise --time or --timeout",
                String::as_str,
            );
            ensure!(
                !usable.is_empty() && doubts.len() <= 4 * count,
                "too few inputs have an answer that can be relied on: {doubt}"
            );
            if !tests.iter().all(|it| answers.contains_key(it)) {
                continue;
            }
            let was_met = Vec::from_iter(
                (0..programs.runs.len()).map(|it| goals.is_met(Goal::Program(it), &tests)),
            );
            let are_rejected = programs.judge(&tests, goals)?;
            if was_met.iter().zip(&are_rejected).all(|(was, is)| is >= was) {
                copies.try_tests(&tests, goals)?;
                let inputs = counted(doubts.len() as u64, "input");
                (report.remarks).extend(
                    (!doubts.is_empty()).then(|| format!("{inputs} had to be left out: {doubt}")),
                );
                report.programs = sorted_programs(programs.runs, &are_rejected);
                let answers = tests.iter().filter_map(|it| answers.remove(it)).collect();
                return Ok((tests, answers));
            }
        }
    }
}
