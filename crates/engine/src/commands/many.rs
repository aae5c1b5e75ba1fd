//! `stress` on many programs in one run.
//!
//! Every program first gets a short search, on the same cases. Those that pass it share the rest of the
//! time. Then each input that breaks one program is tried on the others, until no new one turns up.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;

use super::generate::checked_profile;
use super::session::Session;
use super::stored::Stored;
use super::stress::{Stress, load_stored, stress_on};
use crate::case::{Case, CaseFile, FileOrigin};
use crate::corpus::Corpus;
use crate::finding::Finding;
use crate::input::shared::SharedSource;
use crate::judge::Ask;
use crate::judge::timing::{SMALL_CASE, is_small};
use crate::oracle::Oracle;
use crate::problem::Problem;
use crate::problem::submission::Expectation;
use crate::progress::Progress;
use crate::report::{Run, Standing};
use crate::search::Plan;
use crate::subject::execution::Mode;
use crate::system::interrupt::{self, Interrupted};
use crate::system::parallel::{self, lock};
use crate::verdict::{Identity, Kind};

/// What each program after the first adds to the default time.
pub const TIME_PER_PROGRAM: Duration = Duration::from_secs(2);

/// The programs of one run.
pub struct Field<'a> {
    pub programs: &'a [PathBuf],
    /// Builds a program. It is called anew for each turn, so that only a few hold memory at a time.
    pub open: &'a (dyn Fn(&Path) -> Result<Session> + Sync),
    pub corpus: Corpus,
    /// Whether the programs are the problem's submissions, each held against its label.
    pub are_labelled: bool,
}

/// One program, and what is known of it so far.
struct Entrant<'a> {
    path: &'a Path,
    run: Run,
    standing: Standing,
    /// How many of the counterexamples it has been tried on.
    tried: usize,
}

struct Contest<'a> {
    problem: &'a Problem,
    field: &'a Field<'a>,
    request: &'a Stress,
    entrants: Vec<Mutex<Entrant<'a>>>,
    progress: Progress,
}

/// Gives one run for each program. The request's time and jobs are for all of them together.
pub fn stress_many(problem: &Problem, field: &Field<'_>, request: &Stress) -> Result<Vec<Run>> {
    let profile = checked_profile(problem, request.profile.as_deref())?;
    let stored = load_stored(problem, &field.corpus, request)?;
    let contest = Contest {
        problem,
        field,
        request,
        entrants: (field.programs.iter())
            .map(|it| Mutex::new(Entrant::new(it, problem, field)))
            .collect(),
        progress: Progress::new(&problem.name),
    };
    let source = |seed| SharedSource::new(problem.inputs.source(profile, seed));
    let (time, first) = (request.plan.time, source(request.seed));
    contest.round(
        "a first search",
        time.map(|it| it / 2),
        &|_| true,
        &|turn| turn.search(&stored, &[], &first, request.seed, request.plan.cases),
    );
    drop(first);

    let (mut counterexamples, seed) = (
        contest.new_counterexamples(&[]),
        request.seed.wrapping_add(1),
    );
    let (second, none) = (source(seed), Stored::default());
    // A budget of cases has been spent in full.
    if let Some(time) =
        time.filter(|_| request.plan.cases.is_none() && problem.inputs.generator.is_some())
    {
        let seconds = contest
            .entrants
            .iter()
            .map(|it| lock(it).run.seconds)
            .sum::<f64>();
        let spent =
            Duration::from_secs_f64(seconds) / request.plan.jobs.min(field.programs.len()) as u32;
        let left = time.saturating_sub(spent).max(time / 2);
        contest.round(
            "a longer search",
            Some(left),
            &|it| it.run.findings.is_empty(),
            &|turn| {
                turn.search(&none, &counterexamples, &second, seed, None)?;
                if turn.entrant.run.findings.is_empty() {
                    turn.entrant.tried = counterexamples.len();
                }
                Ok(())
            },
        );
    }
    loop {
        counterexamples.extend(contest.new_counterexamples(&counterexamples));
        let is_behind = |it: &Entrant<'_>| it.tried < counterexamples.len();
        let cross_check = |turn: &mut Turn<'_, '_>| turn.cross_check(&counterexamples, &second);
        if contest.round(
            "the other programs' failures",
            None,
            &is_behind,
            &cross_check,
        ) == 0
        {
            break;
        }
    }
    let finish = |entrant: Mutex<Entrant<'_>>| {
        let mut entrant = lock(&entrant);
        let (mut run, mut standing) = (std::mem::take(&mut entrant.run), entrant.standing.clone());
        standing
            .failing
            .extend(run.findings.iter().map(|it| it.case.fingerprint()));
        let failing = counterexamples
            .iter()
            .filter(|it| standing.failing.contains(&it.fingerprint()));
        standing.fails_on = failing
            .filter_map(|it| Some(it.file()?.path.display().to_string()))
            .collect();
        (run.seed, run.standing) = (Some(request.seed), Some(standing));
        run.interrupted |= interrupt::requested();
        run
    };
    Ok(contest.entrants.into_iter().map(finish).collect())
}

impl<'a> Entrant<'a> {
    fn new(path: &'a Path, problem: &Problem, field: &Field<'_>) -> Self {
        let subject = path.display().to_string();
        let submission = problem.submission(&subject);
        let labelled = submission.filter(|_| field.are_labelled);
        Self {
            path,
            standing: Standing {
                label: labelled.map(|it| it.label.clone()),
                must: labelled.map(|it| it.expectation),
                ..Standing::default()
            },
            run: Run {
                problem: problem.name.clone(),
                subject,
                error: submission.and_then(|it| it.refusal.clone()),
                ..Run::default()
            },
            tried: 0,
        }
    }
}

impl<'a> Contest<'a> {
    /// Gives a turn to each program that `is_due` and has had no error, and tells how many there were.
    /// They share the `time`.
    fn round(
        &self,
        name: &str,
        time: Option<Duration>,
        is_due: &dyn Fn(&Entrant<'_>) -> bool,
        work: &(dyn Fn(&mut Turn<'_, 'a>) -> Result<()> + Sync),
    ) -> usize {
        let can_go_on =
            |it: &Entrant<'_>| it.run.error.is_none() && !interrupt::requested() && is_due(it);
        let due = Vec::from_iter(self.entrants.iter().filter(|it| can_go_on(&lock(it))));
        let (plan, done) = (self.request.plan, AtomicUsize::new(0));
        let workers = plan.jobs.min(due.len()).max(1);
        let turns = due.len().div_ceil(workers).max(1) as u32;
        parallel::map(&due, workers, |entrant| {
            let number = done.fetch_add(1, Relaxed) + 1;
            self.progress
                .doing(&format!("{name}: program {number} of {}", due.len()));
            let entrant = &mut *lock(entrant);
            let plan = Plan {
                jobs: plan.jobs / workers,
                time: time.map(|it| it / turns),
                // One finding is all that the label asks for.
                first: plan.first || entrant.standing.must == Some(Expectation::Fail),
                ..plan
            };
            let mut take_turn = || {
                anyhow::ensure!(!interrupt::requested(), Interrupted);
                let mut session = (self.field.open)(entrant.path)?;
                (session.shows_progress, session.jobs) = (false, plan.jobs);
                let oracle = session.oracle(self.problem)?;
                let request = self.request;
                work(&mut Turn {
                    entrant,
                    session,
                    oracle,
                    request,
                    plan,
                })
            };
            if let Some(error) = take_turn().err().filter(|it| !it.is::<Interrupted>()) {
                entrant.run.error = Some(format!("{error:#}"));
            }
        });
        due.len()
    }

    /// The inputs of all findings that are not yet `known`, smallest first.
    fn new_counterexamples(&self, known: &[Case]) -> Vec<Case> {
        let mut cases = Vec::new();
        for entrant in &self.entrants {
            cases.extend(lock(entrant).run.findings.iter().map(counterexample));
        }
        cases.retain(|it| {
            known
                .iter()
                .all(|known| known.fingerprint() != it.fingerprint())
        });
        cases.sort_by_cached_key(|it| (it.weight(), it.fingerprint()));
        cases.dedup_by_key(|it| it.fingerprint());
        cases
    }
}

/// A finding's input as a stored case, so that no program passes before it has run.
pub fn counterexample(finding: &Finding) -> Case {
    match (finding.case.file(), &finding.path) {
        (None, Some(path)) => finding.case.clone().with_file(CaseFile {
            path: path.into(),
            origin: FileOrigin::Corpus,
            answer: (!finding.failure.is_unchecked).then(|| finding.failure.expected.clone()),
            was_slow: finding.kind() == Kind::Slow,
        }),
        _ => finding.case.clone(),
    }
}

/// A program while it is built and running.
struct Turn<'t, 'a> {
    entrant: &'t mut Entrant<'a>,
    session: Session,
    oracle: Oracle<'t>,
    request: &'t Stress,
    plan: Plan,
}

impl Turn<'_, '_> {
    fn search(
        &mut self,
        stored: &Stored,
        given: &[Case],
        source: &SharedSource<'_>,
        seed: u64,
        cases: Option<u64>,
    ) -> Result<()> {
        let request = Stress {
            seed,
            profile: self.request.profile.clone(),
            use_corpus: self.request.use_corpus,
            starts: Vec::new(),
            plan: Plan { cases, ..self.plan },
        };
        let mut run = stress_on(&self.oracle, &self.session, &request, stored, given, source)?;
        run.rare = Vec::new();
        // What a pass does not show is best told by the search that went furthest.
        if cases != Some(0) {
            std::mem::swap(&mut run, &mut self.entrant.run);
        }
        self.entrant.run.absorb(run);
        Ok(())
    }

    fn has_finding_like(&self, seen: &Identity) -> bool {
        // A native crash has been given its line since, by the sanitizer.
        let is_like = |it: &Identity| {
            (it.kind, &it.error) == (seen.kind, &seen.error)
                && seen.line.is_none_or(|line| it.line == Some(line))
        };
        self.entrant
            .run
            .findings
            .iter()
            .any(|it| is_like(it.identity()))
    }

    /// Tries the counterexamples that are new to the program. A failure counts only if it is of a kind
    /// that a search has confirmed, so each new kind gets a search of its cases.
    fn cross_check(&mut self, counterexamples: &[Case], source: &SharedSource<'_>) -> Result<()> {
        let new = &counterexamples[self.entrant.tried..];
        self.entrant.tried = counterexamples.len();
        let (none, seed) = (Stored::default(), self.request.seed);
        if self.entrant.run.findings.is_empty() {
            self.search(&none, new, source, seed, Some(0))?;
        }
        if self.entrant.run.findings.is_empty() {
            return Ok(());
        }
        self.oracle.subject().warm_up(1)?;
        let mut failures = Vec::new();
        for case in new {
            let (timer, is_small) = (&self.oracle.timer, is_small(case));
            let limit = timer.ample_time(case).min(SMALL_CASE);
            let verdict = timer.run(case, Mode::Fastest, limit, Ask::Limited)?.verdict;
            let counts = |it: &&Identity| !it.is_note && (it.kind != Kind::Timeout || is_small);
            failures.extend(
                verdict
                    .identity()
                    .filter(counts)
                    .map(|it| (case, it.clone())),
            );
        }
        let unknown = failures.iter().filter(|it| !self.has_finding_like(&it.1));
        let unknown = Vec::from_iter(unknown.map(|it| it.0.clone()));
        if !unknown.is_empty() && !self.plan.first {
            self.search(&none, &unknown, source, seed, Some(0))?;
        }
        failures.retain(|it| self.has_finding_like(&it.1));
        (self.entrant.standing.failing).extend(failures.iter().map(|it| it.0.fingerprint()));
        Ok(())
    }
}
