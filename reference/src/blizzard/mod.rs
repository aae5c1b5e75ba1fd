//! BOJ 21611, Wizard Shark and Blizzard.

mod blog_first;
mod line;
mod mistakes;
mod signals;
mod solver;
mod story;

use sharkfuzz_problems::State;
use sharkfuzz_problems::blizzard::Case;

pub use blog_first::blog_first;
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
    const BLANK: i32 = 0;

    fn rounds(&self, watch: Option<&mut dyn FnMut(State<'_>)>) -> u32 {
        let mut reporter = Reporter::new(watch);
        let score = solver::play(self, Self::RIGHT, |moment, table| {
            if let Moment::Regrouped = moment {
                reporter.report(&table.beads, solver::answer(&table.boom));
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
