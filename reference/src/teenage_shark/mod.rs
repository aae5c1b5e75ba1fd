mod mistakes;
mod solver;

use sharkfuzz_problems::Answer;
use sharkfuzz_problems::teenage_shark::Input;

use crate::{KnownMistake, Log, Play};
use solver::Steps;

impl Play for Input {
    type Steps = Steps;

    const RIGHT: &Steps = &solver::RIGHT;
    const MISTAKES: &[KnownMistake<Steps>] = mistakes::ALL;
    const EVENTS: &[&str] = solver::Event::PHRASES;
    const COUNTS: &[&str] = solver::Count::PHRASES;

    fn play(&self, steps: &Steps, log: &mut Log<'_>) -> Answer {
        solver::play(self, steps, log).into()
    }

    /// A frame's cell holds 10 × number + heading for a fish, and the negative heading for the shark.
    fn label(value: i32) -> String {
        let arrow =
            ["", "↑", "↖", "←", "↙", "↓", "↘", "→", "↗"][value.unsigned_abs() as usize % 10];
        match value {
            ..0 => format!("S{arrow}"),
            _ => format!("{}{arrow}", value / 10),
        }
    }
}
