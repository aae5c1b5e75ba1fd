//! The built-in solvers as subjects.

use std::cell::RefCell;

use anyhow::{Result, bail};
use sharkfuzz_core::Kernel;
use sharkfuzz_problems::State;
use sharkfuzz_reference::Game;

use super::guard::{self, Panic};
use super::{Builtin, Core};
use crate::rules::{DEFAULT_SOLVER, Described, Rules, Solver};
use crate::verdict::{Failure, Kind, Verdict, one_line, same_tokens};

type Boxed<'a, C> = Box<dyn Solver<C> + 'a>;

pub(super) fn all<C: Game>(problem: &Builtin<C>) -> Vec<(Described, Boxed<'_, C>)> {
    let described = |name: &str, about: &str| Described {
        name: name.into(),
        about: about.into(),
    };
    let core = |kernels| {
        Box::new(RoundByRound {
            core: problem.core,
            kernels,
        }) as Boxed<'_, C>
    };
    let mut solvers = vec![(
        described(
            DEFAULT_SOLVER,
            "the optimised solver, on every path that this machine supports",
        ),
        core(Kernel::supported().collect()),
    )];
    for kernel in Kernel::supported() {
        let name = kernel.name();
        solvers.push((
            described(&format!("core:{name}"), &format!("only its {name} path")),
            core(vec![kernel]),
        ));
    }
    let reference = Box::new(ByAnswer {
        problem,
        solve: |case: &C| case.output(C::RIGHT),
        trusted: true,
    });
    solvers.push((
        described(
            "reference",
            "the plain solver, which mirrors a published solution",
        ),
        reference,
    ));
    for faulty in problem.faulty {
        solvers.push((
            described(faulty.name, faulty.about),
            by_answer(problem, faulty.output),
        ));
    }
    for suspect in problem.suspects() {
        let steps = Builtin::<C>::steps(suspect);
        let name = match suspect.index.1 {
            0 => format!("mistake:{}", suspect.name),
            variant => format!("mistake:{}/{}", suspect.name, variant + 1),
        };
        solvers.push((
            described(&name, suspect.does),
            by_answer(problem, move |case| case.output(steps)),
        ));
    }
    solvers
}

pub(super) fn named<'a, C: Game>(problem: &'a Builtin<C>, name: &str) -> Result<Boxed<'a, C>> {
    match all(problem)
        .into_iter()
        .find(|(described, _)| described.name == name)
    {
        Some((_, solver)) => Ok(solver),
        None => bail!(
            "{} has no solver `{name}` on this machine; `sharkfuzz list` shows those that it has",
            C::NAME
        ),
    }
}

fn crash(panic: &Panic, expected: &str) -> Verdict {
    let crash = Failure::new(Kind::Crash, "", expected, "")
        .raised(&format!("panic in {}", panic.file), panic.line);
    Failure {
        stderr: panic.message.clone(),
        ..crash
    }
    .into()
}

/// A solver that is judged as a program would be: by its answer, against `core`.
struct ByAnswer<'a, C: Game, F> {
    problem: &'a Builtin<C>,
    solve: F,
    trusted: bool,
}

fn by_answer<'a, C: Game>(
    problem: &'a Builtin<C>,
    solve: impl Fn(&C) -> String + Send + Sync + 'a,
) -> Boxed<'a, C> {
    Box::new(ByAnswer {
        problem,
        solve,
        trusted: false,
    })
}

impl<C: Game, F: Fn(&C) -> String + Send + Sync> Solver<C> for ByAnswer<'_, C, F> {
    fn output(&self, case: &C) -> Result<String, String> {
        guard::catch(|| (self.solve)(case) + "\n").map_err(|panic| panic.message)
    }

    fn judge(&self, case: &C) -> Verdict {
        let expected = format!("{}\n", self.problem.core_answer(case));
        match guard::catch(|| (self.solve)(case)) {
            Ok(actual) if same_tokens(&actual, &expected) => Verdict::Pass,
            Ok(actual) => Failure::wrong_answer(&expected, &format!("{actual}\n"), &actual).into(),
            Err(panic) => crash(&panic, &expected),
        }
    }

    fn is_trusted(&self) -> bool {
        self.trusted
    }
}

/// `core`, judged against `reference` on the state after every round, since a score hides errors.
struct RoundByRound<C: Game> {
    core: Core<C>,
    kernels: Vec<Kernel>,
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

impl<C: Game> Solver<C> for RoundByRound<C> {
    fn output(&self, case: &C) -> Result<String, String> {
        let kernel = self.kernels.last().copied().unwrap_or_else(Kernel::best);
        guard::catch(|| format!("{}\n", (self.core)(case, kernel, None)))
            .map_err(|panic| panic.message)
    }

    fn judge(&self, case: &C) -> Verdict {
        HISTORY.with_borrow_mut(|history| {
            history.cells.clear();
            history.scores.clear();
            let expected = case.rounds(Some(&mut |state| {
                history.cells.extend_from_slice(state.cells);
                history.scores.push(state.score);
            }));
            let mut verdicts = self
                .kernels
                .iter()
                .map(|&kernel| self.judge_kernel(case, kernel, history, expected));
            verdicts
                .find(|verdict| verdict.failure().is_some())
                .unwrap_or(Verdict::Pass)
        })
    }

    fn is_trusted(&self) -> bool {
        true
    }
}

impl<C: Game> RoundByRound<C> {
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
        let answers = guard::catch(|| {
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
            (None, Ok(_)) => Failure::wrong_answer(&expected, &actual, &one_line(&actual)),
            (None, Err(panic)) => return crash(&panic, &expected),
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
    use sharkfuzz_problems::Case as _;
    use sharkfuzz_problems::firestorm::{Answer, Case};

    use super::*;

    fn judge(core: Core<Case>) -> Failure {
        let two_levels = Case::decode(&[0, 1, 0, 9]);
        let solver = RoundByRound {
            core,
            kernels: Kernel::supported().take(1).collect(),
        };
        solver
            .judge(&two_levels)
            .failure()
            .expect("a failure")
            .clone()
    }

    #[test]
    fn a_wrong_board_is_caught_even_if_the_answer_is_right() {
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
