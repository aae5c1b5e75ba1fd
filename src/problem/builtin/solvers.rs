//! Gives the solvers of typed and of described problems one form.

use sharkfuzz_core::Kernel;
use sharkfuzz_problems::described::{self, Round};
use sharkfuzz_problems::{self as problems, State};
use sharkfuzz_reference::described::{Log, Play};
use sharkfuzz_reference::{Frame, Game, Mistake};

use crate::case::Case;
use crate::input::steered::input;
use crate::judge::rounds::{Rounds, Watch};

/// What the plain solver offers besides its rounds.
pub(super) trait Solvers: Rounds {
    type Steps: Sync + 'static;

    const RIGHT: &Self::Steps;
    const MISTAKES: &[Mistake<Self::Steps>];
    /// The value of a cell with nothing in it.
    const BLANK: i32;

    fn output(case: &Case, steps: &Self::Steps) -> String;

    /// Tells frames for as long as `tell` returns true.
    fn story(case: &Case, steps: &Self::Steps, tell: &mut dyn FnMut(Frame) -> bool);

    fn other_reading(_: Self::Answer) -> Option<(Self::Answer, &'static str)> {
        None
    }
}

pub(in crate::problem) type TypedCore<C> =
    fn(&C, Kernel, Option<&mut dyn FnMut(State<'_>)>) -> <C as problems::Case>::Answer;

pub(super) struct TypedSolvers<C: Game>(pub(super) TypedCore<C>);

impl<C: Game> Clone for TypedSolvers<C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C: Game> Copy for TypedSolvers<C> {}

impl<C: Game> Rounds for TypedSolvers<C> {
    type Value = i8;
    type Answer = C::Answer;

    fn core(self, case: &Case, kernel: Kernel, watch: Watch<'_, i8>) -> C::Answer {
        let mut watch = watch.map(|watch| |it: State<'_>| watch(it.cells, it.score.into()));
        self.0(case.get(), kernel, watch.as_mut().map(|it| it as _))
    }

    fn reference(case: &Case, watch: Watch<'_, i8>) -> C::Answer {
        let mut watch = watch.map(|watch| |it: State<'_>| watch(it.cells, it.score.into()));
        case.get::<C>().rounds(watch.as_mut().map(|it| it as _))
    }

    fn columns(_: &Case, values: usize) -> Option<usize> {
        Some(values.isqrt())
    }
}

impl<C: Game> Solvers for TypedSolvers<C> {
    type Steps = C::Steps;

    const RIGHT: &C::Steps = C::RIGHT;
    const MISTAKES: &[Mistake<C::Steps>] = C::MISTAKES;
    const BLANK: i32 = C::BLANK;

    fn output(case: &Case, steps: &C::Steps) -> String {
        case.get::<C>().output(steps)
    }

    fn story(case: &Case, steps: &C::Steps, tell: &mut dyn FnMut(Frame) -> bool) {
        let mut is_wanted = true;
        (case.get::<C>()).story(steps, &mut |frame| is_wanted = is_wanted && tell(frame));
    }

    fn other_reading(answer: C::Answer) -> Option<(C::Answer, &'static str)> {
        C::other_reading(answer)
    }
}

pub(in crate::problem) type DescribedCore<P> = fn(&P, described::Watch<'_>) -> i64;

pub(super) struct DescribedSolvers<P>(pub(super) DescribedCore<P>);

impl<P> Clone for DescribedSolvers<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for DescribedSolvers<P> {}

impl<P: Play> Rounds for DescribedSolvers<P> {
    type Value = i32;
    type Answer = i64;

    fn core(self, case: &Case, _: Kernel, watch: Watch<'_, i32>) -> i64 {
        let mut watch = watch.map(|watch| |it: Round<'_>| watch(it.values, it.score));
        self.0(input(case), watch.as_mut().map(|it| it as _))
    }

    fn reference(case: &Case, watch: Watch<'_, i32>) -> i64 {
        let mut watch = watch.map(|watch| |it: Round<'_>| watch(it.values, it.score));
        let mut log = watch.as_mut().map_or(Log::Nothing, |it| Log::Rounds(it));
        input::<P>(case).play(P::RIGHT, &mut log)
    }

    fn columns(case: &Case, values: usize) -> Option<usize> {
        let mut columns = None;
        Self::story(case, P::RIGHT, &mut |first| {
            columns = (first.cells.len() == values).then_some(first.columns);
            false
        });
        columns
    }
}

impl<P: Play> Solvers for DescribedSolvers<P> {
    type Steps = P::Steps;

    const RIGHT: &P::Steps = P::RIGHT;
    const MISTAKES: &[Mistake<P::Steps>] = P::MISTAKES;
    const BLANK: i32 = 0;

    fn output(case: &Case, steps: &P::Steps) -> String {
        input::<P>(case).play(steps, &mut Log::Nothing).to_string()
    }

    fn story(case: &Case, steps: &P::Steps, tell: &mut dyn FnMut(Frame) -> bool) {
        input::<P>(case).play(steps, &mut Log::Story(tell, 0));
    }
}

#[cfg(test)]
mod tests {
    use sharkfuzz_problems::firestorm::{Answer, Case};

    use sharkfuzz_problems::{Case as _, State};
    use sharkfuzz_reference::Game;

    use super::*;
    use crate::execution::Mode;
    use crate::judge::rounds::ByRounds;
    use crate::judge::{Ask, Judge};
    use crate::verdict::{Failure, Kind};
    use std::time::Duration;

    fn judge(core: TypedCore<Case>) -> Failure {
        let two_levels = Case::decode(&[0, 1, 0, 9]);
        let judge = ByRounds::new(TypedSolvers(core), Kernel::supported().take(1).collect());
        let timed = judge.judge(
            &crate::case::Case::new(two_levels),
            Mode::Fastest,
            Duration::MAX,
            Ask::Known,
        );
        timed.unwrap().verdict.failure().expect("a failure").clone()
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
