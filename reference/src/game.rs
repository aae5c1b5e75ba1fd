use sharkfuzz_problems::{Case, State};

/// What the plain solver of a problem offers. It is implemented on the problem's case type.
pub trait Game: Case {
    /// The solver's steps, of which a mistake swaps one.
    type Steps: Sync + 'static;

    /// The steps as the rules have them.
    const RIGHT: &'static Self::Steps;
    /// The known mistakes.
    const MISTAKES: &'static [Mistake<Self::Steps>];
    /// A phrase for each bit of [`Signals::events`].
    const EVENTS: &'static [&'static str];
    /// A name for each of [`Signals::counts`] that is in use.
    const COUNTS: &'static [&'static str];
    /// The value of a cell with nothing in it.
    const BLANK: i32;

    /// Plays by the rules, and shows `watch` the state after each round.
    fn rounds(&self, watch: Option<&mut dyn FnMut(State<'_>)>) -> Self::Answer;

    /// What a program with these steps prints. A mistake may panic instead.
    fn output(&self, steps: &Self::Steps) -> String;

    /// What happens in the right play.
    fn signals(&self) -> Signals;

    /// Tells the play with these steps, one frame for each. A mistake may panic part of the way.
    fn story(&self, steps: &Self::Steps, tell: &mut dyn FnMut(Frame));
}

/// A way in which solutions to a problem go wrong.
#[derive(Debug)]
pub struct Mistake<Steps: 'static> {
    /// The name after `mistake:`.
    pub name: &'static str,
    /// What a program with this mistake does.
    pub does: &'static str,
    /// The rule that this breaks.
    pub rule: &'static str,
    /// The forms that it takes, the commonest first.
    pub variants: &'static [Steps],
}

/// A summary of one play, for steering a search toward what it has not yet seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signals {
    /// Bit `i` is set if [`Game::EVENTS`]`[i]` happened.
    pub events: u32,
    /// The greatest value that each of [`Game::COUNTS`] reached.
    pub counts: [u32; 8],
}

impl Signals {
    pub(crate) fn note(&mut self, event: impl Into<usize>, happened: bool) {
        self.events |= u32::from(happened) << event.into();
    }

    pub(crate) fn has(&self, event: impl Into<usize>) -> bool {
        self.events >> event.into() & 1 == 1
    }

    pub(crate) fn count(&self, count: impl Into<usize>) -> usize {
        self.counts[count.into()] as usize
    }

    pub(crate) fn raise(&mut self, count: impl Into<usize>, value: usize) {
        let count = &mut self.counts[count.into()];
        *count = (*count).max(value as u32);
    }
}

/// Declares an enum together with a phrase for each variant, so that the two stay in step.
macro_rules! phrases {
    ($name:ident { $($variant:ident: $phrase:literal,)* }) => {
        #[derive(Clone, Copy)]
        pub(super) enum $name { $($variant,)* }

        impl $name {
            pub(super) const PHRASES: &[&str] = &[$($phrase,)*];
        }

        impl From<$name> for usize {
            fn from(variant: $name) -> usize {
                variant as usize
            }
        }
    };
}
pub(crate) use phrases;

/// One step of a play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// Counted from 1; 0 for the start and for the reckoning at the end.
    pub round: usize,
    /// One word for the step.
    pub step: &'static str,
    /// What happened, and why.
    pub reason: String,
    /// The board after the step, row by row.
    pub cells: Vec<i32>,
    /// How many cells a row has.
    pub columns: usize,
    /// The cells that the step is about, each with the value to show: what it held, if the step
    /// emptied it.
    pub marks: Vec<(usize, i32)>,
    /// The score so far, or in a game without one, the figure that the step is about.
    pub score: i64,
}

impl Frame {
    pub(crate) fn start(cells: Vec<i32>, legend: &str) -> Self {
        Self {
            round: 0,
            step: "start",
            reason: legend.into(),
            columns: cells.len().isqrt(),
            cells,
            marks: Vec::new(),
            score: 0,
        }
    }

    pub(crate) fn end(self, reason: &str) -> Self {
        Self {
            round: 0,
            step: "end",
            reason: reason.into(),
            marks: Vec::new(),
            ..self
        }
    }
}
