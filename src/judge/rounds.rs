//! Judges `core` against `reference` on the state after every round, since a score hides errors.

use std::cell::RefCell;
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_core::Kernel;
use sharkfuzz_problems::{Case as TypedCase, State};
use sharkfuzz_reference::Game;

use super::{Ask, Judge, Timed};
use crate::case::{Case, fingerprint};
use crate::compare::Rules;
use crate::execution::Mode;
use crate::subject::function::{Calls, Function};
use crate::subject::{Subject, panic};
use crate::text::one_line;
use crate::verdict::{Failure, Kind, Verdict};

/// The `play` function of a `core` solver.
pub(crate) type Core<C> =
    fn(&C, Kernel, Option<&mut dyn FnMut(State<'_>)>) -> <C as TypedCase>::Answer;

pub(crate) struct ByRounds<C: Game> {
    core: Core<C>,
    /// The paths to check, the best last.
    kernels: Vec<Kernel>,
    /// The best path, for those who want only its answer.
    subject: Function,
}

/// The states of one play, end to end.
#[derive(Default)]
struct History {
    cells: Vec<i8>,
    scores: Vec<u32>,
}

impl History {
    fn state(&self, round: usize) -> Option<State<'_>> {
        let score = *self.scores.get(round)?;
        let size = self.cells.len() / self.scores.len();
        Some(State {
            cells: &self.cells[round * size..][..size],
            score,
        })
    }
}

thread_local! {
    /// Kept from case to case for its buffers.
    static HISTORY: RefCell<History> = RefCell::default();
}

impl<C: Game> Judge for ByRounds<C> {
    fn subject(&self) -> &dyn Subject {
        &self.subject
    }

    fn judge(&self, case: &Case, _mode: Mode, _limit: Duration, _: Ask) -> Result<Timed> {
        let case = case.get::<C>();
        let (verdict, answer) = HISTORY.with_borrow_mut(|history| {
            history.cells.clear();
            history.scores.clear();
            let expected = case.rounds(Some(&mut |state| {
                history.cells.extend_from_slice(state.cells);
                history.scores.push(state.score);
            }));
            let mut verdicts = (self.kernels.iter())
                .map(|&kernel| self.judge_kernel(case, kernel, history, expected));
            let verdict = verdicts.find(|verdict| verdict.failure().is_some());
            (verdict, fingerprint(&expected.to_string()))
        });
        Ok(Timed {
            answer: Some(answer),
            ..verdict.unwrap_or(Verdict::Pass).into()
        })
    }

    /// Both sides are deterministic, and there is no third solver to ask.
    fn confirm(&self, _case: &Case, seen: &Verdict, _limit: Duration) -> Result<Verdict> {
        Ok(seen.clone())
    }
}

impl<C: Game> ByRounds<C> {
    pub(crate) fn new(core: Core<C>, kernels: Vec<Kernel>) -> Self {
        let best = kernels.last().copied().unwrap_or_else(Kernel::best);
        let answer = move |case: &Case| core(case.get(), best, None).to_string();
        Self {
            core,
            kernels,
            subject: Function::new(answer, Calls::InPlace),
        }
    }

    fn judge_kernel(
        &self,
        case: &C,
        kernel: Kernel,
        history: &History,
        expected: C::Answer,
    ) -> Verdict {
        let (mut rounds, mut mismatch) = (0, None);
        let mut watch = |state: State<'_>| {
            let wanted = history.state(rounds);
            rounds += 1;
            if mismatch.is_none() && wanted != Some(state) {
                mismatch = Some((rounds, difference(state, wanted)));
            }
            // A kernel that never ends its game must not take the run with it.
            assert!(
                rounds <= history.scores.len() + 10_000,
                "the game does not end"
            );
        };
        let answers = panic::catch(|| {
            let watched = (self.core)(case, kernel, Some(&mut watch));
            // Unwatched, a kernel may take another route, and the best one's is what judges programs.
            let is_best = self.kernels.last() == Some(&kernel);
            [
                watched,
                if is_best {
                    (self.core)(case, kernel, None)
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

        let wrong = |answers: &[C::Answer; 2]| answers[usize::from(answers[0] == expected)];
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

fn difference(found: State<'_>, wanted: Option<State<'_>>) -> String {
    let Some(wanted) = wanted else {
        return "the game goes on, but reference has ended it".into();
    };
    let side = wanted.cells.len().isqrt();
    match found
        .cells
        .iter()
        .zip(wanted.cells)
        .position(|(found, wanted)| found != wanted)
    {
        Some(at) => {
            let (row, column) = (at / side + 1, at % side + 1);
            format!(
                "cell ({row}, {column}) is {}, but reference has {}",
                found.cells[at], wanted.cells[at]
            )
        }
        None => format!(
            "the score is {}, but reference has {}",
            found.score, wanted.score
        ),
    }
}

#[cfg(test)]
mod tests {
    use sharkfuzz_problems::firestorm::{Answer, Case};

    use super::*;

    fn judge(core: Core<Case>) -> Failure {
        let two_levels = Case::decode(&[0, 1, 0, 9]);
        let judge = ByRounds::new(core, Kernel::supported().take(1).collect());
        let timed = judge.judge(
            &crate::case::Case::new(two_levels),
            Mode::Fastest,
            Duration::MAX,
            Ask::Known,
        );
        timed.unwrap().verdict.failure().expect("a failure").clone()
    }

    #[test]
    fn a_wrong_board_is_caught_even_if_the_has_ended_well() {
        let failure = judge(|case, _, mut watch| {
            case.rounds(Some(&mut |state| {
                let cells: Vec<i8> = state
                    .cells
                    .iter()
                    .map(|&ice| if ice == 7 { 6 } else { ice })
                    .collect();
                watch.iter_mut().for_each(|watch| {
                    watch(State {
                        cells: &cells,
                        score: 0,
                    })
                });
            }))
        });
        assert_eq!(
            (failure.kind(), failure.round),
            (Kind::StateMismatch, Some(2))
        );
        assert_eq!(
            failure.detail,
            "after round 2, cell (1, 1) is 6, but reference has 7 (on the portable path)"
        );
    }

    #[test]
    fn a_game_that_ends_early_is_caught() {
        let failure = judge(|case, _, _| case.rounds(None));
        assert_eq!(
            (failure.kind(), failure.round),
            (Kind::StateMismatch, Some(1))
        );
    }

    #[test]
    fn an_answer_that_is_wrong_only_when_nobody_watches_is_caught() {
        let failure = judge(|case, _, watch| match watch {
            Some(watch) => case.rounds(Some(watch)),
            None => Answer { ice: 0, region: 0 },
        });
        assert_eq!(
            failure.detail,
            "printed 0 0, expected 7 1 (on the portable path)"
        );
    }

    #[test]
    fn a_panic_is_a_finding() {
        let failure = judge(|_, _, _| panic!("planted"));
        assert_eq!(
            (failure.kind(), failure.stderr.as_str()),
            (Kind::Crash, "planted")
        );
    }
}
