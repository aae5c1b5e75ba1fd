//! BOJ 20058, Wizard Shark and Firestorm.

mod mistakes;
mod regions;
mod signals;
mod solver;
mod story;

use sharkfuzz_problems::State;
use sharkfuzz_problems::firestorm::{Answer, Case};

pub use solver::Steps;

use crate::grid::Reporter;
use crate::{Frame, Game, Mistake, Signals};
use solver::Moment;

/// The ice that is left, and its largest region.
pub fn solve(case: &Case) -> Answer {
    case.rounds(None)
}

impl Game for Case {
    type Steps = Steps;

    const RIGHT: &Steps = &solver::RIGHT;
    const MISTAKES: &[Mistake<Steps>] = mistakes::ALL;
    const EVENTS: &[&str] = signals::Event::PHRASES;
    const COUNTS: &[&str] = signals::Count::PHRASES;
    const BLANK: i32 = 0;

    fn rounds(&self, watch: Option<&mut dyn FnMut(State<'_>)>) -> Answer {
        let mut reporter = Reporter::new(watch);
        let (ice, region) = solver::play(self, Self::RIGHT, |moment, graph| {
            if let Moment::Melted = moment {
                reporter.report(graph, 0);
            }
        });
        Answer {
            ice: ice as u32,
            region: region as u32,
        }
    }

    fn output(&self, steps: &Steps) -> String {
        let (ice, region) = solver::play(self, steps, |_, _| {});
        format!("{ice}\n{region}")
    }

    fn signals(&self) -> Signals {
        signals::of(self)
    }

    fn story(&self, steps: &Steps, tell: &mut dyn FnMut(Frame)) {
        story::tell(self, steps, tell);
    }
}
