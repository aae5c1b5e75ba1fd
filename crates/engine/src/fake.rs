//! A made-up subject on a made-up problem, whose runs take time only on the fake clock.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, ensure};
use sharkfuzz_describe::Text;

use crate::case::Case;
use crate::commands::session::{Choice, Session};
use crate::commands::stress::{Stress, stress};
use crate::corpus::Corpus;
use crate::finding::Finding;
use crate::input::tests::inputs;
use crate::judge::reference::Trusted;
use crate::judge::{Ask, Reference};
use crate::online_judge::{Extra, TimeLimit};
use crate::problem::Problem;
use crate::report::Run;
use crate::search::Plan;
use crate::subject::execution::{Crash, End, Execution, Mode, SanitizerReport};
use crate::subject::{Facts, Inspector, Overhead, Resource, Sanitizes, Subject};
use crate::system::interrupt::Interrupted;
use crate::system::{clock, deadline};
use crate::verdict::Kind;

pub(crate) const FOREVER: Duration = Duration::from_secs(1 << 30);

pub(crate) fn millis(count: usize) -> Duration {
    Duration::from_millis(count as u64)
}

/// The list of a case. The right answer is its sum.
pub(crate) fn list(case: &Case) -> Vec<usize> {
    let text = case.text();
    text.split_whitespace()
        .skip(1)
        .map(|it| it.parse().unwrap())
        .collect()
}

pub(crate) fn sum(list: &[usize]) -> String {
    list.iter().map(|&it| it as u128).sum::<u128>().to_string()
}

/// What the fake does, given the list of a case and whether the run is warm.
type Behaviour<T> = Box<dyn Fn(&[usize], bool) -> T + Send + Sync>;

pub(crate) struct FakeSubject {
    pub(crate) time: Behaviour<Duration>,
    /// How many times as long a run takes by the wall clock, as on a busy machine.
    pub(crate) load: u32,
    /// The bytes that a run on a list holds.
    pub(crate) memory: fn(&[usize]) -> u64,
    /// The name of its crashes.
    pub(crate) error: &'static str,
    /// What a run prints, or as an error the line on which it crashes.
    pub(crate) output: Behaviour<Result<String, u32>>,
    /// If this is set, only a sanitized run gives the line of a crash, as in C. It counts those runs.
    pub(crate) sanitized_runs: Option<AtomicUsize>,
    pub(crate) is_warm: AtomicBool,
    /// For each run, whether it was warm and how long it took.
    pub(crate) runs: Mutex<Vec<(bool, Duration)>>,
}

impl FakeSubject {
    /// A warm subject that is right, and takes this long.
    pub(crate) fn taking(
        time: impl Fn(&[usize], bool) -> Duration + Send + Sync + 'static,
    ) -> Self {
        Self {
            time: Box::new(time),
            load: 1,
            memory: |_| 0,
            error: "Error",
            output: Box::new(|list, _| Ok(sum(list))),
            sanitized_runs: None,
            is_warm: true.into(),
            runs: Mutex::default(),
        }
    }

    /// A quick warm subject that prints this.
    pub(crate) fn printing(
        output: impl Fn(&[usize], bool) -> Result<String, u32> + Send + Sync + 'static,
    ) -> Self {
        Self {
            output: Box::new(output),
            ..Self::taking(|_, _| millis(1))
        }
    }
}

impl Subject for FakeSubject {
    fn run(&self, case: &Case, mode: Mode, limit: Duration, _: usize) -> Result<Execution> {
        let (list, is_warm) = (
            list(case),
            mode == Mode::Fastest && self.is_warm.load(Relaxed),
        );
        let time = (self.time)(&list, is_warm);
        let mut run = Execution {
            elapsed: time.min(limit) * self.load,
            memory: (self.memory)(&list),
            cpu: time.min(limit),
            ..Execution::default()
        };
        let left = deadline::left(deadline::current());
        clock::fake::advance(run.elapsed.min(left));
        ensure!(run.elapsed <= left, Interrupted);
        self.runs.lock().unwrap().push((is_warm, run.elapsed));
        match (self.output)(&list, is_warm) {
            _ if time > limit => run.end = End::TimedOut,
            Ok(output) => run.stdout.head = output,
            Err(line) => {
                let mut crash = Crash {
                    error: self.error.into(),
                    line: Some(line),
                    ..Crash::default()
                };
                match &self.sanitized_runs {
                    Some(count) if mode == Mode::Sanitized => {
                        count.fetch_add(1, Relaxed);
                        let (crash, excerpt) = (crash.clone(), String::new());
                        run.reports.push(SanitizerReport { crash, excerpt });
                    }
                    Some(_) => crash.line = None,
                    None => {}
                }
                run.end = End::Crashed(crash);
            }
        }
        Ok(run)
    }

    fn overhead(&self) -> Overhead {
        if self.is_warm.load(Relaxed) {
            Overhead::Warm
        } else {
            Overhead::Process
        }
    }

    fn fall_back(&self) {
        self.is_warm.store(false, Relaxed);
    }

    fn inspector(&self) -> &dyn Inspector {
        self
    }
}

impl Inspector for FakeSubject {
    fn facts(&self) -> Facts {
        Facts {
            extra: Extra::times(3),
            ..Facts::default()
        }
    }

    fn sanitizer(&self, _: bool) -> Option<Sanitizes> {
        self.sanitized_runs.as_ref().map(|_| Sanitizes::MemoryToo)
    }

    fn needs_more_than(&self, resource: Resource, case: &Case, _: Duration) -> Result<bool> {
        Ok(matches!(resource, Resource::Memory(bytes) if (self.memory)(&list(case)) > bytes))
    }
}

/// A reference that answers only the lists for which its function returns true.
pub(crate) struct Sums(pub(crate) fn(&[usize]) -> bool);

impl Reference for Sums {
    fn answer(&self, case: &Case, _: Ask) -> Result<Option<String>> {
        Ok(Some(list(case))
            .filter(|list| self.0(list))
            .map(|list| sum(&list)))
    }
}

/// A session of one job on the calling thread, whose clock is the fake one.
pub(crate) struct Fixture {
    pub(crate) subject: Arc<FakeSubject>,
    pub(crate) problem: Problem,
    pub(crate) session: Session,
    pub(crate) folder: tempfile::TempDir,
}

impl Fixture {
    /// A fixture whose judge allows 1 s, and whose timeout is 10 s.
    pub(crate) fn new(subject: FakeSubject) -> Self {
        Self::of("N: 1..600; a[N]: 0..9", subject)
    }

    /// The description must be of a count and then a list.
    pub(crate) fn of(description: &str, subject: FakeSubject) -> Self {
        clock::fake::advance(Duration::ZERO);
        let (subject, folder) = (Arc::new(subject), tempfile::tempdir().unwrap());
        let problem = Problem {
            reference: Some(Arc::new(Sums(|_| true))),
            time_limit: Some(TimeLimit::Flat(millis(1000))),
            ..Problem::new("sum", inputs(description))
        };
        let session = Session {
            suspect: None,
            test_command: None,
            choice: Choice::Program(subject.clone()),
            label: "fake".into(),
            command: None,
            shows_progress: false,
            corpus: Corpus {
                root: folder.path().into(),
            },
            jobs: 1,
            strict: false,
            timeout: None,
            rules: Default::default(),
        };
        Self {
            subject,
            problem,
            session,
            folder,
        }
    }

    /// Makes this the right program, which is called `brute`.
    pub(crate) fn trust(&mut self, right: FakeSubject) -> Arc<FakeSubject> {
        let (right, inputs) = (Arc::new(right), self.problem.inputs.clone());
        let trusted = Trusted::new(
            "brute".into(),
            right.clone(),
            inputs,
            Default::default(),
            millis(10_000),
            None,
        );
        self.problem.reference = Some(Arc::new(trusted));
        self.problem.right_program = Some("brute".into());
        right
    }

    pub(crate) fn case(&self, list: &[usize]) -> Case {
        let words: Vec<String> = list.iter().map(usize::to_string).collect();
        let text = format!("{}\n{}\n", list.len(), words.join(" "));
        self.problem
            .inputs
            .format
            .read(&Text::new("", &text).unwrap())
            .unwrap()
    }

    pub(crate) fn stress(&self, plan: Plan) -> Run {
        let plan = Plan {
            jobs: 1,
            strict: self.session.strict,
            ..plan
        };
        let request = Stress {
            seed: 1,
            profile: None,
            use_corpus: true,
            starts: Vec::new(),
            plan,
        };
        stress(&self.problem, &self.session, &request).unwrap()
    }

    pub(crate) fn stress_cases(&self, cases: u64) -> Run {
        self.stress(Plan {
            cases: Some(cases),
            ..Plan::default()
        })
    }

    pub(crate) fn stress_for(&self, time: Duration) -> Run {
        self.stress(Plan {
            time: Some(time),
            ..Plan::default()
        })
    }

    /// The total time of the runs that `counts` selects, given whether each was warm and how long it
    /// took.
    pub(crate) fn time_of(&self, counts: impl Fn(bool, Duration) -> bool) -> Duration {
        let runs = self.subject.runs.lock().unwrap();
        runs.iter()
            .filter(|run| counts(run.0, run.1))
            .map(|run| run.1)
            .sum()
    }
}

pub(crate) fn kinds(findings: &[Finding]) -> Vec<Kind> {
    findings.iter().map(Finding::kind).collect()
}
