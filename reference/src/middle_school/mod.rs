//! BOJ 21609, Shark Middle School.

mod mistakes;
mod signals;
mod solver;
mod story;

use sharkfuzz_problems::State;
use sharkfuzz_problems::middle_school::Case;

pub use solver::Steps;

use crate::grid::Reporter;
use crate::{Frame, Game, Mistake, Signals};
use solver::Moment;

/// The total score.
pub fn solve(case: &Case) -> u32 {
    solver::play(case, Case::RIGHT, |_, _| {}) as u32
}

impl Game for Case {
    type Steps = Steps;

    const RIGHT: &Steps = &solver::RIGHT;
    const MISTAKES: &[Mistake<Steps>] = mistakes::ALL;
    const EVENTS: &[&str] = signals::Event::PHRASES;
    const COUNTS: &[&str] = signals::Count::PHRASES;
    const BLANK: i32 = solver::EMPTY;

    fn rounds(&self, watch: Option<&mut dyn FnMut(State<'_>)>) -> u32 {
        let mut reporter = Reporter::new(watch);
        let score = solver::play(self, Self::RIGHT, |moment, table| {
            if let Moment::FellAgain = moment {
                reporter.report(&table.block, table.score);
            }
        });
        score as u32
    }

    fn output(&self, steps: &Steps) -> String {
        solver::play(self, steps, |_, _| {}).to_string()
    }

    fn signals(&self) -> Signals {
        signals::of(self)
    }

    fn story(&self, steps: &Steps, tell: &mut dyn FnMut(Frame)) {
        story::tell(self, steps, tell);
    }
}
