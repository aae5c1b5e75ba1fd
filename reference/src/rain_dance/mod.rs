mod mistakes;
mod solver;

use sharkfuzz_problems::Answer;
use sharkfuzz_problems::rain_dance::Input;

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
}
