//! BOJ 21609, Shark Middle School.

mod mistakes;
mod signals;
mod solver;
mod story;

use sharkfuzz_problems::Answer;
use sharkfuzz_problems::middle_school::Input;

use crate::{KnownMistake, Log, Play};
use solver::{Moment, Steps};

impl Play for Input {
    type Steps = Steps;

    const RIGHT: &Steps = &solver::RIGHT;
    const MISTAKES: &[KnownMistake<Steps>] = mistakes::ALL;
    const EVENTS: &[&str] = signals::Event::PHRASES;
    const COUNTS: &[&str] = signals::Count::PHRASES;
    const BLANK: i32 = solver::EMPTY;

    fn play(&self, steps: &Steps, log: &mut Log<'_>) -> Answer {
        let score = match log {
            Log::Nothing => solver::play(self, steps, |_, _| {}),
            Log::Rounds(_) => solver::play(self, steps, |moment, table| {
                if let Moment::FellAgain = moment {
                    log.end_round(table.score, || table.block.concat());
                }
            }),
            Log::Signals(signals) => signals::observe(self, signals),
            Log::Story(tell, _) => story::tell(self, steps, &mut Log::until_unwanted(tell)),
        };
        score.into()
    }
}
