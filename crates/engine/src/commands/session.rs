//! What the commands that test a subject share: search, triage, save and report.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::case::Case;
use crate::corpus::{Corpus, NewEntry, Sighting};
use crate::finding::Finding;
use crate::guide::GuideSetup;
use crate::input::source::CaseSource;
use crate::judge::Judge;
use crate::judge::comparison::Comparison;
use crate::judge::helpers::audit_helpers;
use crate::judge::output::ByOutput;
use crate::online_judge::TimeLimit;
use crate::oracle::Oracle;
use crate::problem::Problem;
use crate::problem::submission::Expectation;
use crate::progress::Progress;
use crate::report::{Caveats, Reach, Run};
use crate::schedule::budget::Budget;
use crate::search::{Plan, SearchContext, Tally, search};
use crate::subject::Subject;
use crate::system::interrupt::{self, Interrupted};
use crate::system::parallel::all_cores;
use crate::text::{command_line, path_argument};
use crate::triage::{EarlyTriage, Stage, Triage};
use crate::verdict::compare::Rules;
use crate::verdict::{Failure, Identity, Kind};

/// The variable that names the one entry which a test is to run.
pub(crate) const REPLAY_VARIABLE: &str = "SHARKFUZZ_REPLAY";

#[derive(Clone)]
pub struct Session {
    pub choice: Choice,
    /// The subject's name in reports.
    pub label: String,
    /// How to replay a finding, or `None` where there is no command line, as in a test.
    pub command: Option<ReplayCommand>,
    /// With no command line, the `cargo test` that runs this subject, if there is one.
    pub test_command: Option<String>,
    pub shows_progress: bool,
    pub corpus: Corpus,
    pub jobs: usize,
    pub strict: bool,
    /// The limit for one run, if the user has set one.
    pub timeout: Option<Duration>,
    /// What the user has said on how to compare outputs.
    pub rules: Rules,
    /// A case to try before all others, since a call on it has crashed or got stuck.
    pub suspect: Option<Case>,
}

/// What the user has chosen to test.
#[derive(Clone)]
pub enum Choice {
    /// The problem's own solver with this name.
    Solver(String),
    Program(Arc<dyn Subject>),
    Function(Arc<dyn Subject>),
    /// A subject that has a judge of its own.
    Judged(Arc<dyn Judge>),
}

/// What a replay needs, besides the input and the problem, to test the same subject in the same way.
#[derive(Clone)]
pub struct ReplayCommand {
    /// The part of the command line before `replay`, quoted for a shell.
    pub start: String,
    /// The option that names the subject, if one does.
    pub subject: Vec<String>,
    pub options: Vec<String>,
}

impl Session {
    /// A session with no command line: all cores, and the corpus that the environment names.
    pub fn new(choice: Choice, label: &str) -> Self {
        Self {
            choice,
            label: label.to_owned(),
            command: None,
            test_command: None,
            shows_progress: false,
            corpus: Corpus::from_env(),
            jobs: all_cores(),
            strict: false,
            timeout: None,
            rules: Rules::default(),
            suspect: None,
        }
    }

    pub fn comparison(&self, problem: &Problem) -> Comparison {
        match problem.comparison.clone() {
            Comparison::Rules(own) => Comparison::Rules(self.rules.or(own)),
            checker => checker,
        }
    }

    pub fn oracle<'a>(&self, problem: &'a Problem) -> Result<Oracle<'a>> {
        let (answers, comparison) = (problem.answers(), self.comparison(problem));
        let reference = answers.for_subject(&self.label).unwrap_or(answers);
        let by_output = |it| ByOutput::new(Arc::clone(it), Arc::clone(&reference), comparison);
        let judge: Arc<dyn Judge> = match &self.choice {
            Choice::Solver(name) => Arc::clone(&problem.solver(name)?.judge),
            Choice::Program(it) => Arc::new(by_output(it).lenient(problem.inputs.clone())),
            Choice::Function(it) => Arc::new(by_output(it)),
            Choice::Judged(judge) => Arc::clone(judge),
        };
        Ok(Oracle {
            reference,
            ..Oracle::new(problem, judge, self.timeout)
        })
    }

    pub fn plan(&self) -> Plan {
        Plan {
            strict: self.strict,
            jobs: self.jobs,
            ..Plan::default()
        }
    }

    pub(super) fn progress(&self, problem: &Problem) -> Progress {
        match self.shows_progress {
            true => Progress::new(&format!("{} {}", problem.name, self.label)),
            false => Progress::hidden(),
        }
    }

    /// Searches, and then shrinks and saves what fails. `seed` is the seed of the source, for the
    /// report.
    pub(super) fn find_failures(
        &self,
        oracle: &Oracle<'_>,
        stored: &[Case],
        source: &dyn CaseSource,
        guide: Option<GuideSetup<'_>>,
        plan: &Plan,
        seed: Option<u64>,
    ) -> Result<(Run, Tally)> {
        let progress = self.progress(oracle.problem);
        progress.doing("warming up");
        oracle.problem.warm_up(plan.jobs)?;
        oracle.reference.warm_up(plan.jobs)?;
        oracle.subject().warm_up(plan.jobs)?;

        let budget = Budget::start(plan.time);
        let triage = Triage {
            stage: Stage::Last,
            oracle,
            jobs: self.jobs,
            may_wait: !plan.first,
            budget,
            progress: &progress,
        };
        let early = EarlyTriage::new(&triage, plan);
        let context = SearchContext {
            oracle,
            plan,
            budget,
            progress: &progress,
            guide,
            on_failures: &|retained| early.advance(retained),
        };
        let outcome = search(context, stored, source);
        progress.doing("checking the right program");
        let retained = outcome.retained;
        let is_report = |it: &Identity| it.kind == Kind::UndefinedBehavior && !it.is_note;
        let has_stopped_at_report = plan.first && retained.identities().any(is_report);
        let error = outcome.error.or_else(|| oracle.reference.audit().err());
        let error = error.filter(|error| !error.is::<Interrupted>());
        let passes = Vec::from_iter(retained.passes().filter(|_| error.is_none()).cloned());
        let mut run = Run {
            seed,
            shard: plan.shard.map(|it| it.to_string()),
            seconds: outcome.elapsed.as_secs_f64(),
            error: error.map(|error| format!("{error:#}")),
            ..self.start_run(oracle.problem, &outcome.tally)
        };
        let earlier = |identity: &_| early.findings_of(identity);
        // A call that has crashed is slow to repeat, so the search may have left little time.
        let budget = match plan.shrinks_in_full || self.suspect.is_some() {
            true => Budget::start(None),
            false => budget,
        };
        let mut findings =
            Triage { budget, ..triage }.conclude(&retained, &earlier, &mut run.remarks);
        findings.retain(|it| !plan.omits_inconclusive || it.failure.kind() != Kind::Inconclusive);
        let fault = self.add_legal_failures(oracle, &[stored, source.given()], &mut findings);
        let fault = fault.err().filter(|error| !error.is::<Interrupted>());
        run.error = run.error.or(fault.map(|error| format!("{error:#}")));
        let faults = audit_helpers(oracle, &mut findings, &passes, &retained.right_passes());
        run.error = run.error.or(faults.into_iter().next());
        let are_notes = findings.iter().all(Finding::is_note);
        if has_stopped_at_report
            && are_notes
            && !plan.strict
            && run.error.is_none()
            && !interrupt::requested()
        {
            // The search stopped at a sanitizer's report that shrinking has shown to be harmless. The
            // oracle remembers that, so a second search gets past it.
            return self.find_failures(oracle, stored, source, guide, plan, seed);
        }
        let cases: Vec<&Case> = findings.iter().map(|it| &it.case).collect();
        let remarks = oracle.remarks(&cases);
        for finding in findings {
            self.save(oracle.problem, finding, &mut run);
        }
        self.add_assumptions(oracle, &mut run);
        run.remarks.extend(remarks);
        run.interrupted = interrupt::requested();
        run.caveats
            .retain(|_| run.findings.is_empty() && run.error.is_none());
        Ok((run, outcome.tally))
    }

    pub(super) fn add_assumptions(&self, oracle: &Oracle<'_>, run: &mut Run) {
        for assumption in oracle.inspector().facts().assumptions {
            let note = Finding::as_given(Case::empty(), assumption.into(), None);
            run.add(note, self.strict);
        }
    }

    /// Tests one case, and shrinks and saves it if it fails.
    pub(crate) fn test_case(&self, problem: &Problem, case: &Case) -> Result<Run> {
        let plan = Plan {
            cases: Some(1),
            jobs: 1,
            ..self.plan()
        };
        problem.check_answers()?;
        let (run, _) = self.find_failures(&self.oracle(problem)?, &[], case, None, &plan, None)?;
        Ok(run)
    }

    /// A run with its counts, and with nothing found yet.
    pub(super) fn start_run(&self, problem: &Problem, tally: &Tally) -> Run {
        let caveats = Caveats::new(problem, tally);
        Run {
            cases: tally.generated,
            stored: tally.stored,
            skipped: tally.skipped,
            reach: Reach::new(&problem.inputs, tally, caveats.drivers()),
            needs_answers: problem.needs_answers,
            caveats: caveats.on_answers().into_iter().collect(),
            problem: problem.name.clone(),
            subject: self.label.clone(),
            unread: problem.unread.clone(),
            ..Run::default()
        }
    }

    /// Adds a finding or a note on an input to the run.
    pub(super) fn add(&self, problem: &Problem, mut finding: Finding, run: &mut Run) {
        finding.may_be_illegal =
            !problem.unread.is_empty() && !self.is_known_legal(problem, &finding.case);
        // A limit that follows from the accepted submissions would rise if this input were a test.
        let sets_limit = matches!(problem.time_limit, Some(TimeLimit::Derived(_)))
            && (problem.submission(&self.label))
                .is_some_and(|it| it.expectation == Expectation::Pass);
        finding.failure.identity.is_note |= sets_limit && finding.kind() == Kind::Slow;
        run.add(finding, self.strict);
    }

    fn save(&self, problem: &Problem, mut finding: Finding, run: &mut Run) {
        let Finding { case, failure, .. } = &finding;
        let entry = NewEntry {
            problem: &problem.name,
            source: problem.source.clone(),
            input: &case.text(),
            answer: Some(&*failure.expected)
                .filter(|_| !failure.is_unchecked && problem.stores_answers),
        };
        let sighting = Sighting {
            subject: &self.label,
            kind: failure.kind(),
            detail: &failure.detail,
            seed: run.seed,
        };
        // A copy in the corpus would not be known to be legal, so its replay would blame nobody.
        let is_kept = !problem.unread.is_empty() && self.is_known_legal(problem, case);
        let own = case.file().filter(|it| is_kept && it.path.is_file());
        let save = || self.corpus.save(entry, &sighting);
        match own.map_or_else(save, |it| Ok(it.path.clone())) {
            Ok(path) => {
                finding.replay = self.replay_command(problem, &path, failure);
                finding.path = Some(path.display().to_string());
            }
            Err(error) => run.remarks.push(format!("{error:#}")),
        }
        self.add(problem, finding, run);
    }

    fn replay_command(&self, problem: &Problem, path: &Path, failure: &Failure) -> Option<String> {
        let path = path_argument(&path.display().to_string());
        let Some(command) = &self.command else {
            let (path, test) = (command_line([&*path]), self.test_command.as_ref()?);
            return Some(format!("{REPLAY_VARIABLE}={path} {test}"));
        };
        let mut options =
            (problem.source.as_ref()).map_or(self.rules.words(), |it| it.arguments.clone());
        // The right program has no answer for this input, and would only use up its timeout again.
        let is_program = matches!(self.choice, Choice::Program(_));
        if failure.is_unchecked && problem.needs_answers && is_program {
            if let Some(at) = options.iter().position(|it| it == "--ref") {
                options.drain(at..at + 2);
            }
            options.retain(|it| !it.starts_with("--ref="));
            options.push("--no-ref".to_owned());
        }
        options.extend([&command.subject[..], &command.options].concat());
        let options = options.iter().map(String::as_str);
        let words = command_line(["replay", &path].into_iter().chain(options));
        Some(match &failure.setting {
            Some(setting) => format!("{setting} {} {words}", command.start),
            None => format!("{} {words}", command.start),
        })
    }
}
