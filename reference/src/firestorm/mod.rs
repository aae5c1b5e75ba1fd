//! BOJ 20058, Wizard Shark and Firestorm.

mod mistakes;
mod regions;
mod signals;
mod solver;
mod story;

use sharkfuzz_problems::Answer;
use sharkfuzz_problems::firestorm::Input;

use crate::{KnownMistake, Log, Play};
use solver::{Moment, Steps};

impl Play for Input {
    type Steps = Steps;

    const RIGHT: &Steps = &solver::RIGHT;
    const MISTAKES: &[KnownMistake<Steps>] = mistakes::ALL;
    const EVENTS: &[&str] = signals::Event::PHRASES;
    const COUNTS: &[&str] = signals::Count::PHRASES;

    fn play(&self, steps: &Steps, log: &mut Log<'_>) -> Answer {
        let (ice, region) = match log {
            Log::Nothing => solver::play(self, steps, |_, _| {}),
            Log::Rounds(_) => solver::play(self, steps, |moment, graph| {
                if let Moment::Melted = moment {
                    log.end_round(0, || graph.concat());
                }
            }),
            Log::Signals(signals) => signals::observe(self, signals),
            Log::Story(tell, _) => story::tell(self, steps, &mut Log::until_unwanted(tell)),
        };
        Answer(ice, Some(region))
    }
}
