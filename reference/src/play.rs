//! What each plain solver offers.

use sharkfuzz_problems::{Answer, ProblemInput};

use crate::Log;

/// The plain solver of a problem. It is implemented on the type of the problem's input.
pub trait Play: ProblemInput {
    /// The solver's steps, of which a mistake swaps one.
    type Steps: Sync + 'static;

    /// The steps as the rules have them.
    const RIGHT: &Self::Steps;
    const MISTAKES: &[KnownMistake<Self::Steps>];
    /// A phrase for each bit of [`Signals::events`](crate::Signals::events).
    const EVENTS: &[&str];
    /// A name for each of [`Signals::counts`](crate::Signals::counts) that is in use.
    const COUNTS: &[&str];
    /// The value of an empty cell in a frame.
    const BLANK: i32 = 0;

    /// The answer of a program with these steps. A mistake may panic instead.
    fn play(&self, steps: &Self::Steps, log: &mut Log<'_>) -> Answer;

    /// The text that shows a frame's cell to the user.
    fn label(value: i32) -> String {
        value.to_string()
    }
}

/// A way in which solutions to a problem go wrong.
#[derive(Debug)]
pub struct KnownMistake<Steps: 'static> {
    /// The name after `mistake:`.
    pub name: &'static str,
    /// What a program with this mistake does.
    pub does: &'static str,
    /// The rule that the mistake breaks.
    pub rule: &'static str,
    /// The forms that the mistake takes, the commonest first.
    pub variants: &'static [Steps],
}
