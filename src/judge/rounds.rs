//! Judges `core` against `reference` on the state after every round, since a score hides errors.

use std::any::Any;
use std::cell::Cell;
use std::fmt::Display;
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_core::Kernel;

use super::{Ask, Judge, Timed};
use crate::case::{Case, fingerprint};
use crate::compare::Rules;
use crate::execution::Mode;
use crate::subject::function::{Calls, Function};
use crate::subject::{Subject, panic};
use crate::text::one_line;
use crate::verdict::{Failure, Kind, Verdict};

/// Is shown the values and the score after each round, if anyone asks for that.
pub(crate) type Watch<'a, V> = Option<&'a mut dyn FnMut(&[V], i64)>;

/// The two solvers of a built-in problem.
pub(crate) trait Rounds: Copy + Send + Sync + 'static {
    /// What a state is made of.
    type Value: Copy + Eq + Display + Default;
    type Answer: Copy + Eq + Display;

    fn core(self, case: &Case, kernel: Kernel, watch: Watch<'_, Self::Value>) -> Self::Answer;

    fn reference(case: &Case, watch: Watch<'_, Self::Value>) -> Self::Answer;

    /// The width of the board, if a state of so many values is one.
    fn columns(case: &Case, values: usize) -> Option<usize>;
}

pub(crate) struct ByRounds<R> {
    solvers: R,
    /// The paths to check, the best last.
    kernels: Vec<Kernel>,
    /// The best path, for those who want only its answer.
    subject: Function,
}

type State<'a, V> = (&'a [V], i64);

/// The states of one play, end to end.
#[derive(Default)]
struct History<V> {
    values: Vec<V>,
    scores: Vec<i64>,
}

impl<V> History<V> {
    fn state(&self, round: usize) -> Option<State<'_, V>> {
        let score = *self.scores.get(round)?;
        let size = self.values.len() / self.scores.len();
        Some((&self.values[round * size..][..size], score))
    }
}

thread_local! {
    /// Kept from case to case for its buffers.
    static HISTORY: Cell<Option<Box<dyn Any>>> = Cell::default();
}

impl<R: Rounds> Judge for ByRounds<R> {
    fn subject(&self) -> &dyn Subject {
        &self.subject
    }

    fn judge(&self, case: &Case, _mode: Mode, _limit: Duration, _: Ask) -> Result<Timed> {
        let kept = HISTORY.take().and_then(|it| it.downcast().ok());
        let mut history: Box<History<R::Value>> = kept.unwrap_or_default();
        history.values.clear();
        history.scores.clear();
        let mut record = |values: &[R::Value], score| {
            history.values.extend_from_slice(values);
            history.scores.push(score);
        };
        let expected = R::reference(case, Some(&mut record));
        let verdict = (self.kernels.iter())
            .map(|&kernel| self.judge_kernel(case, kernel, &history, expected))
            .find(|verdict| verdict.failure().is_some());
        HISTORY.set(Some(history));
        Ok(Timed {
            answer: Some(fingerprint(&expected.to_string())),
            ..verdict.unwrap_or(Verdict::Pass).into()
        })
    }

    /// Both sides are deterministic, and there is no third solver to ask.
    fn confirm(&self, _case: &Case, seen: &Verdict, _limit: Duration) -> Result<Verdict> {
        Ok(seen.clone())
    }
}

impl<R: Rounds> ByRounds<R> {
    pub(crate) fn new(solvers: R, kernels: Vec<Kernel>) -> Self {
        let best = kernels.last().copied().unwrap_or_else(Kernel::best);
        let answer = move |case: &Case| solvers.core(case, best, None).to_string();
        Self {
            solvers,
            kernels,
            subject: Function::new(answer, Calls::InPlace),
        }
    }

    fn judge_kernel(
        &self,
        case: &Case,
        kernel: Kernel,
        history: &History<R::Value>,
        expected: R::Answer,
    ) -> Verdict {
        let (mut rounds, mut mismatch) = (0, None);
        let mut watch = |values: &[R::Value], score| {
            let state = (values, score);
            let wanted = history.state(rounds);
            rounds += 1;
            if mismatch.is_none() && wanted != Some(state) {
                mismatch = Some((
                    rounds,
                    difference(state, wanted, R::columns(case, values.len())),
                ));
            }
            // A kernel that never ends its game must not take the run with it.
            assert!(
                rounds <= history.scores.len() + 10_000,
                "the game does not end"
            );
        };
        let answers = panic::catch(|| {
            let watched = self.solvers.core(case, kernel, Some(&mut watch));
            // Unwatched, a kernel may take another route, and the best one's is what judges programs.
            let is_best = self.kernels.last() == Some(&kernel);
            [
                watched,
                if is_best {
                    self.solvers.core(case, kernel, None)
                } else {
                    watched
                },
            ]
        });
        if mismatch.is_none() && rounds < history.scores.len() && answers.is_ok() {
            mismatch = Some((
                rounds + 1,
                "the game has ended, but reference plays on".into(),
            ));
        }
        if mismatch.is_none()
            && answers
                .as_ref()
                .is_ok_and(|answers| *answers == [expected; 2])
        {
            return Verdict::Pass;
        }

        let wrong = |answers: &[R::Answer; 2]| answers[usize::from(answers[0] == expected)];
        let actual = answers
            .as_ref()
            .map(|answers| format!("{}\n", wrong(answers)))
            .unwrap_or_default();
        let expected = format!("{expected}\n");
        let mut failure = match (mismatch, answers) {
            (Some((round, difference)), _) => {
                let failure = Failure::new(
                    Kind::StateMismatch,
                    format!("after round {round}, {difference}"),
                    &expected,
                    &actual,
                );
                Failure {
                    round: Some(round),
                    ..failure
                }
            }
            (None, Ok(_)) => {
                Failure::wrong_answer(Rules::default(), &expected, &actual, &one_line(&actual))
            }
            (None, Err(panic)) => {
                let failure = Failure::crash(Kind::Crash, &panic.crash(), &expected, "");
                return Failure {
                    stderr: panic.message,
                    ..failure
                }
                .into();
            }
        };
        failure.detail = format!("{} (on the {} path)", failure.detail, kernel.name());
        failure.identity.error = kernel.name().into();
        failure.into()
    }
}

fn difference<V: Eq + Display>(
    found: State<'_, V>,
    wanted: Option<State<'_, V>>,
    columns: Option<usize>,
) -> String {
    let Some(wanted) = wanted else {
        return "the game goes on, but reference has ended it".into();
    };
    let Some(at) = found.0.iter().zip(wanted.0).position(|(a, b)| a != b) else {
        return match [found.0.len(), wanted.0.len()] {
            [a, b] if a != b => format!("the state has {a} values, but reference has {b}"),
            _ => format!("the score is {}, but reference has {}", found.1, wanted.1),
        };
    };
    let place = match columns {
        Some(columns) => format!("cell ({}, {})", at / columns + 1, at % columns + 1),
        None => format!("value {} of the state", at + 1),
    };
    format!(
        "{place} is {}, but reference has {}",
        found.0[at], wanted.0[at]
    )
}
