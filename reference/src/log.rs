//! What a play shows besides its answer.

use sharkfuzz_problems::Round;

use crate::Signals;
use crate::grid::{Cell, Grid};

/// What is wanted of a play besides its answer. Nothing else is worked out.
pub enum Log<'a> {
    /// The answer alone.
    Nothing,
    /// The state after each round.
    Rounds(&'a mut dyn FnMut(Round<'_>)),
    /// The events and counts that steer a search.
    Signals(&'a mut Signals),
    /// A frame for each step, for as long as the function returns true. The number counts the
    /// rounds that are over.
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

    /// Adds a frame to the story, if one is wanted. The steps `start` and `end` belong to no round.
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

    /// Wraps `tell` so that it gets no more frames once it has returned false. This is for a solver
    /// that cannot stop telling its story early.
    pub(crate) fn until_unwanted(tell: &mut dyn FnMut(Frame) -> bool) -> impl FnMut(Frame) {
        let mut is_wanted = true;
        move |frame| is_wanted = is_wanted && tell(frame)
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

/// One step of a play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The round, counted from 1. It is 0 for the frames before the first round and after the last.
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
