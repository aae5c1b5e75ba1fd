use sharkfuzz_problems::described::{Round, Statement};

use crate::grid::{Cell, Grid};
use crate::{Frame, Mistake, Signals};

/// What the plain solver of a described problem offers. It is implemented on the input's type.
pub trait Play: Statement {
    /// The solver's steps, of which a mistake swaps one.
    type Steps: Sync + 'static;

    /// The steps as the rules have them.
    const RIGHT: &Self::Steps;
    /// The known mistakes.
    const MISTAKES: &[Mistake<Self::Steps>];
    /// A phrase for each bit of [`Signals::events`].
    const EVENTS: &[&str];
    /// A name for each of [`Signals::counts`] that is in use.
    const COUNTS: &[&str];

    /// The answer of a program with these steps. A mistake may panic instead.
    fn play(&self, steps: &Self::Steps, log: &mut Log<'_>) -> i64;

    /// How the input breaks a constraint that only a play can check.
    fn excess(&self) -> Option<Excess> {
        None
    }
}

/// A number of the first line that is too large for the rest of its input.
pub struct Excess {
    /// Its place in the line, from 0.
    pub place: usize,
    /// Its greatest legal value.
    pub most: usize,
    /// What to tell the user.
    pub why: String,
}

/// What is wanted of a play besides its answer. Nothing else is worked out.
pub enum Log<'a> {
    /// The answer alone.
    Nothing,
    /// The state after each round.
    Rounds(&'a mut dyn FnMut(Round<'_>)),
    /// What happens.
    Signals(&'a mut Signals),
    /// A frame for each step, for as long as this returns true; and how many rounds are over.
    Story(&'a mut dyn FnMut(Frame) -> bool, usize),
}

/// A board, the cells on it that a step is about, and what happened. 0 is an empty cell.
pub(crate) type Picture = (Grid, Vec<Cell>, String);

impl Log<'_> {
    pub(crate) fn observe(&mut self, observe: impl FnOnce(&mut Signals)) {
        if let Self::Signals(signals) = self {
            observe(signals);
        }
    }

    pub(crate) fn start(&mut self, legend: &str, board: impl FnOnce() -> Grid) {
        self.show("start", 0, || (board(), Vec::new(), legend.into()));
    }

    /// The steps `start` and `end` belong to no round.
    pub(crate) fn show(&mut self, step: &'static str, score: i64, draw: impl FnOnce() -> Picture) {
        let Self::Story(tell, rounds) = self else {
            return;
        };
        let (board, marks, reason) = draw();
        let mark = |(row, column): Cell| (row * board[0].len() + column, board[row][column]);
        let frame = Frame {
            round: match step {
                "start" | "end" => 0,
                _ => *rounds + 1,
            },
            step,
            reason,
            cells: board.concat(),
            columns: board[0].len(),
            marks: marks.into_iter().map(mark).collect(),
            score,
        };
        if !tell(frame) {
            *self = Self::Nothing;
        }
    }

    pub(crate) fn end_round(&mut self, score: i64, values: impl FnOnce() -> Vec<i32>) {
        match self {
            Self::Rounds(watch) => watch(Round {
                values: &values(),
                score,
            }),
            Self::Story(_, rounds) => *rounds += 1,
            _ => {}
        }
    }
}
