//! Judges `core` against `reference` on the state after every round, since a score hides errors.

use std::cell::Cell;
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_core::Kernel;
use sharkfuzz_engine::case::{Case, fingerprint};
use sharkfuzz_engine::judge::{Ask, Judge, Timed};
use sharkfuzz_engine::subject::execution::Mode;
use sharkfuzz_engine::subject::function::Function;
use sharkfuzz_engine::subject::{Subject, panic};
use sharkfuzz_engine::text::one_line;
use sharkfuzz_engine::verdict::compare::Rules;
use sharkfuzz_engine::verdict::{Failure, Kind, Verdict};
use sharkfuzz_problems::{Answer, Round};
use sharkfuzz_reference::Log;

use crate::game::{Game, Solvers};

pub(crate) struct ByRounds {
    game: &'static Game,
    /// The paths to check, the best last.
    kernels: Vec<Kernel>,
    /// The best path, for callers that want only the answer.
    subject: Function,
}

/// The rounds of one play, end to end. All rounds of a play have as many values.
#[derive(Default)]
struct RoundLog {
    values: Vec<i32>,
    scores: Vec<i64>,
}

impl RoundLog {
    fn round(&self, number: usize) -> Option<Round<'_>> {
        let score = *self.scores.get(number)?;
        let size = self.values.len() / self.scores.len();
        Some(Round {
            values: &self.values[number * size..][..size],
            score,
        })
    }
}

thread_local! {
    /// Each thread keeps its last history, in order to reuse the buffers.
    static HISTORY: Cell<RoundLog> = Cell::default();
}

impl Judge for ByRounds {
    fn subject(&self) -> &dyn Subject {
        &self.subject
    }

    fn judge(&self, case: &Case, _mode: Mode, _limit: Duration, _: Ask) -> Result<Timed> {
        let (solvers, mut history) = (self.game.solvers(case.instance()), HISTORY.take());
        history.values.clear();
        history.scores.clear();
        let mut record = |round: Round<'_>| {
            history.values.extend_from_slice(round.values);
            history.scores.push(round.score);
        };
        let expected = solvers.reference(None, &mut Log::Rounds(&mut record));
        let mut kernels = self.kernels.iter();
        let failure =
            kernels.find_map(|&kernel| self.failure(&*solvers, kernel, &history, expected));
        HISTORY.set(history);
        Ok(Timed {
            answer: Some(fingerprint(&expected)),
            ..failure.map_or(Verdict::Pass, Verdict::from).into()
        })
    }

    /// The verdict stands, since both sides are deterministic and there is no third solver to ask.
    fn confirm(&self, _case: &Case, seen: &Verdict, _limit: Duration) -> Result<Verdict> {
        Ok(seen.clone())
    }
}

impl ByRounds {
    pub(crate) fn new(game: &'static Game, kernels: Vec<Kernel>) -> Self {
        let best = kernels.last().copied().unwrap_or_else(Kernel::best);
        let answer = move |case: &Case| game.solvers(case.instance()).core(best, None).to_string();
        Self {
            game,
            kernels,
            subject: Function::new(answer),
        }
    }

    fn failure(
        &self,
        solvers: &dyn Solvers,
        kernel: Kernel,
        history: &RoundLog,
        expected: Answer,
    ) -> Option<Failure> {
        let (mut rounds, mut mismatch) = (0, None);
        let mut watcher = |round: Round<'_>| {
            let wanted = history.round(rounds);
            rounds += 1;
            if mismatch.is_none() && wanted != Some(round) {
                mismatch = Some((rounds, difference(solvers, round, wanted)));
            }
            // This check stops a kernel that never ends its game, which would otherwise hang the run.
            assert!(
                rounds <= history.scores.len() + 10_000,
                "the game does not end"
            );
        };
        let answer = panic::catch(|| match solvers.core(kernel, Some(&mut watcher)) {
            // A kernel may run other code when nobody watches its rounds. The best kernel's
            // unwatched answer is what programs are judged by, so it is checked too.
            right if right == expected && self.kernels.last() == Some(&kernel) => {
                solvers.core(kernel, None)
            }
            other => other,
        });
        if mismatch.is_none() && rounds < history.scores.len() && answer.is_ok() {
            mismatch = Some((
                rounds + 1,
                "the game has ended, but reference plays on".into(),
            ));
        }
        if mismatch.is_none() && answer.as_ref().is_ok_and(|it| *it == expected) {
            return None;
        }

        let actual = answer
            .as_ref()
            .map_or(String::new(), |it| format!("{it}\n"));
        let expected = format!("{expected}\n");
        let mut failure = match (mismatch, answer) {
            (Some((round, difference)), _) => {
                let detail = format!("after round {round}, {difference}");
                Failure {
                    round: Some(round),
                    ..Failure::new(Kind::StateMismatch, detail, &expected, &actual)
                }
            }
            (None, Ok(_)) => {
                Failure::wrong_answer(Rules::default(), &expected, &actual, &one_line(&actual))
            }
            (None, Err(panic)) => {
                let failure = Failure::crash(Kind::Crash, &panic.crash(), &expected, "");
                return Some(Failure {
                    stderr: panic.message,
                    ..failure
                });
            }
        };
        failure.detail = format!("{} (on the {} path)", failure.detail, kernel.name());
        failure.identity.error = kernel.name().into();
        Some(failure)
    }
}

fn difference(solvers: &dyn Solvers, found: Round<'_>, wanted: Option<Round<'_>>) -> String {
    let Some(wanted) = wanted else {
        return "the game goes on, but reference has ended it".into();
    };
    let Some(at) = found
        .values
        .iter()
        .zip(wanted.values)
        .position(|(a, b)| a != b)
    else {
        return match [found.values.len(), wanted.values.len()] {
            [a, b] if a != b => format!("the state has {a} values, but reference has {b}"),
            _ => format!(
                "the score is {}, but reference has {}",
                found.score, wanted.score
            ),
        };
    };
    // The state is a board if it has as many values as the first frame of `explain` has cells.
    let mut place = format!("value {} of the state", at + 1);
    let mut name_cell = |first: sharkfuzz_reference::Frame| {
        if first.cells.len() == found.values.len() {
            place = format!(
                "cell ({}, {})",
                at / first.columns + 1,
                at % first.columns + 1
            );
        }
        false
    };
    solvers.reference(None, &mut Log::Story(&mut name_cell, 0));
    format!(
        "{place} is {}, but reference has {}",
        found.values[at], wanted.values[at]
    )
}

#[cfg(test)]
mod tests {
    use sharkfuzz_problems::Watcher;
    use sharkfuzz_problems::firestorm::Input;

    use super::*;
    use crate::registry;

    fn right(input: &Input, watcher: Watcher<'_>) -> Answer {
        sharkfuzz_core::firestorm::play(input, Kernel::best(), watcher)
    }

    fn judge(core: fn(&Input, Kernel, Watcher<'_>) -> Answer) -> Failure {
        let two_levels = [&[2, 2, 9][..], &[0; 17]].concat();
        let instance = registry::find("firestorm")
            .unwrap()
            .description()
            .assemble(&two_levels);
        let game = Box::leak(Box::new(Game::with_kernels(core)));
        let judge = ByRounds::new(game, Kernel::supported().take(1).collect());
        let timed = judge.judge(
            &instance.unwrap().into(),
            Mode::Fastest,
            Duration::MAX,
            Ask::Known,
        );
        timed.unwrap().verdict.failure().expect("a failure").clone()
    }

    #[test]
    fn a_wrong_board_is_caught_even_if_the_answer_is_right() {
        let failure = judge(|input, _, mut watcher| {
            right(
                input,
                Some(&mut |round| {
                    let values = Vec::from_iter(
                        round
                            .values
                            .iter()
                            .map(|&ice| if ice == 7 { 6 } else { ice }),
                    );
                    watcher.iter_mut().for_each(|it| {
                        it(Round {
                            values: &values,
                            score: 0,
                        })
                    });
                }),
            )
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
        let failure = judge(|input, _, _| right(input, None));
        assert_eq!(
            (failure.kind(), failure.round),
            (Kind::StateMismatch, Some(1))
        );
    }

    #[test]
    fn an_answer_that_is_wrong_only_when_nobody_watches_is_caught() {
        let failure = judge(|input, _, watcher| match watcher {
            Some(_) => right(input, watcher),
            None => Answer(0, Some(0)),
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
