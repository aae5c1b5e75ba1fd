//! The square of small integers that every built-in problem starts from.

use std::fmt;

use crate::rng::Rng;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    pub(crate) side: usize,
    /// Row by row.
    pub(crate) cells: Vec<i8>,
}

impl Board {
    pub(crate) fn from_fn(side: usize, mut cell: impl FnMut(usize, usize) -> i8) -> Self {
        let mut cells = vec![0; side * side];
        for (row, line) in cells.chunks_exact_mut(side).enumerate() {
            for (column, slot) in line.iter_mut().enumerate() {
                *slot = cell(row, column);
            }
        }
        Self { side, cells }
    }

    pub(crate) fn at(&self, row: usize, column: usize) -> i8 {
        self.cells[row * self.side + column]
    }

    pub(crate) fn map(&self, change: impl FnMut(i8) -> i8) -> Self {
        let cells = self.cells.iter().copied().map(change).collect();
        Self {
            side: self.side,
            cells,
        }
    }

    /// The square of the given side whose top left is at `(top, left)`.
    pub(crate) fn crop(&self, side: usize, top: usize, left: usize) -> Self {
        Self::from_fn(side, |row, column| self.at(top + row, left + column))
    }

    /// Drops a row and a column together, since the board must stay square.
    pub(crate) fn without(&self, row: usize, column: usize) -> Self {
        let skip = |index, dropped| index + usize::from(index >= dropped);
        Self::from_fn(self.side - 1, |r, c| self.at(skip(r, row), skip(c, column)))
    }

    pub(crate) fn absolute_sum(&self) -> u128 {
        self.cells
            .iter()
            .map(|cell| u32::from(cell.unsigned_abs()))
            .sum::<u32>()
            .into()
    }

    /// Sets one cell or a small rectangle to `value`, or swaps two cells.
    pub(crate) fn scribble(&mut self, rng: &mut Rng, value: i8) {
        let (top, left) = (rng.below(self.side), rng.below(self.side));
        let reach = match rng.below(4) {
            0 => {
                let other = rng.below(self.cells.len());
                return self.cells.swap(top * self.side + left, other);
            }
            1 => self.side.div_ceil(2),
            _ => 1,
        };
        let bottom = self.side.min(top + rng.within(1..=reach));
        let right = self.side.min(left + rng.within(1..=reach));
        for row in top..bottom {
            self.cells[row * self.side..][left..right].fill(value);
        }
    }
}

/// Whether a cell lies on the one-cell-wide path that winds down the whole board.
pub(crate) fn on_snake(side: usize, row: usize, column: usize) -> bool {
    row.is_multiple_of(2) || column == if row % 4 == 1 { side - 1 } else { 0 }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity(4 * self.cells.len());
        for row in self.cells.chunks_exact(self.side) {
            push_line(&mut text, row.iter().copied());
        }
        f.write_str(&text)
    }
}

/// Appends a line of numbers. `write!` for each would cost more than a warm program's whole run.
pub(crate) fn push_line(text: &mut String, numbers: impl Iterator<Item = i8>) {
    for number in numbers {
        let digits = number.unsigned_abs();
        if number < 0 {
            text.push('-');
        }
        for place in [100, 10] {
            if digits >= place {
                text.push(char::from(b'0' + digits / place % 10));
            }
        }
        text.push(char::from(b'0' + digits % 10));
        text.push(' ');
    }
    text.pop();
    text.push('\n');
}
