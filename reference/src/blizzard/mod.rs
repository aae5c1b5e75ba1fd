//! BOJ 21611, Wizard Shark and Blizzard.

mod blog_first;
mod line;
mod mistakes;
mod signals;
mod solver;
mod story;

use sharkfuzz_problems::Answer;
use sharkfuzz_problems::blizzard::Input;

pub use blog_first::blog_first;

use crate::{KnownMistake, Log, Play};
use solver::{Moment, Steps};

impl Play for Input {
    type Steps = Steps;

    const RIGHT: &Steps = &solver::RIGHT;
    const MISTAKES: &[KnownMistake<Steps>] = mistakes::ALL;
    const EVENTS: &[&str] = signals::Event::PHRASES;
    const COUNTS: &[&str] = signals::Count::PHRASES;

    fn play(&self, steps: &Steps, log: &mut Log<'_>) -> Answer {
        let score = match log {
            Log::Nothing => solver::play(self, steps, |_, _| {}),
            Log::Rounds(_) => solver::play(self, steps, |moment, table| {
                if let Moment::Regrouped = moment {
                    log.end_round(solver::answer(&table.boom), || table.beads.concat());
                }
            }),
            Log::Signals(signals) => signals::observe(self, signals),
            Log::Story(tell, _) => story::tell(self, steps, &mut Log::until_unwanted(tell)),
        };
        score.into()
    }
}
