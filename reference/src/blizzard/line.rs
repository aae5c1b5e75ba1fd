//! The table as a line of marbles with its gaps closed, for mistakes, signals and stories.

use super::solver::Table;
use crate::grid::Cell;

/// A marble's value, and the cell where the solver still keeps it.
pub(super) type Marble = (i32, Cell);

pub(super) fn marbles(table: &Table) -> Vec<Marble> {
    let all = table
        .board
        .iter()
        .map(|&(x, y)| (table.beads[x][y], (x, y)));
    let mut marbles: Vec<Marble> = all.collect();
    marbles.retain(|marble| marble.0 != 0);
    marbles
}

pub(super) fn runs(marbles: &[Marble]) -> impl DoubleEndedIterator<Item = &[Marble]> {
    marbles.chunk_by(|a, b| a.0 == b.0)
}

pub(super) fn is_long(run: &&[Marble]) -> bool {
    run.len() >= 4
}

/// Whether the spiral's last cell holds a marble, as it does if the round began on a full board.
pub(super) fn reaches_last_cell(table: &Table) -> bool {
    table.beads[0][0] != 0
}
