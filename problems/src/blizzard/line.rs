//! The board as a line of marbles, for checking and making inputs. No solver may use this spiral.

use std::sync::LazyLock;

use super::MAX_SIDE;
use crate::board::Board;

/// The longest run that an input may hold.
pub(super) const LONGEST_RUN: usize = 3;

/// Where cells 1, 2, 3, ... lie, relative to the centre. A smaller board's spiral is a prefix.
static OFFSETS: LazyLock<Vec<(i8, i8)>> = LazyLock::new(|| {
    let ring = |r: i8| {
        let left = (1 - r..=r).map(move |row| (row, -r));
        let bottom = (1 - r..=r).map(move |column| (r, column));
        let right = (-r..r).rev().map(move |row| (row, r));
        let top = (-r..r).rev().map(move |column| (-r, column));
        left.chain(bottom).chain(right).chain(top)
    };
    (1..=MAX_SIDE as i8 / 2).flat_map(ring).collect()
});

/// The index in the board of each place on the line.
fn spiral(side: usize) -> impl Iterator<Item = usize> {
    let shift = move |offset: i8| (side / 2).wrapping_add_signed(offset.into());
    OFFSETS[..side * side - 1]
        .iter()
        .map(move |&(row, column)| shift(row) * side + shift(column))
}

/// The place on the line, from 0, of the cell `distance` away from the centre.
pub(super) fn place(direction: u8, distance: usize) -> usize {
    let quarter = [3, 1, 0, 2][usize::from(direction) - 1];
    (2 * distance - 1).pow(2) + distance + 2 * distance * quarter - 2
}

pub(super) fn lay(side: usize, marbles: &[i8]) -> Board {
    let mut cells = vec![0; side * side];
    for (at, &marble) in spiral(side).zip(marbles) {
        cells[at] = marble;
    }
    Board { side, cells }
}

pub(super) fn marbles(board: &Board) -> Vec<i8> {
    let cells = spiral(board.side).map(|at| board.cells[at]);
    cells.take_while(|&cell| cell != 0).collect()
}

pub(super) fn break_long_runs(marbles: &mut [i8]) {
    for at in LONGEST_RUN..marbles.len() {
        let marble = marbles[at];
        if marbles[at - LONGEST_RUN..at] == [marble; LONGEST_RUN] {
            marbles[at] = marble % 3 + 1;
        }
    }
}

/// Checks the rules that span several cells. An error holds the row, from 0, and the cause.
pub(super) fn check(board: &Board) -> Result<(), (usize, String)> {
    let side = board.side;
    let name = |at: usize| format!("({}, {})", at / side + 1, at % side + 1);
    let centre = side * side / 2;
    if board.cells[centre] != 0 {
        return Err((
            side / 2,
            format!(
                "the centre {} is the shark's cell, and must be 0",
                name(centre)
            ),
        ));
    }
    let (mut gap, mut previous, mut run) = (None, 0, 0);
    for at in spiral(side) {
        let cell = board.cells[at];
        run = if cell == previous { run + 1 } else { 1 };
        previous = cell;
        let cause = match gap {
            _ if cell == 0 => {
                gap = gap.or(Some(at));
                continue;
            }
            Some(gap) => format!(
                "the spiral has a gap: the marble at {} comes after the empty cell {}",
                name(at),
                name(gap)
            ),
            None if run > LONGEST_RUN => {
                format!(
                    "the marble at {} is the fourth {cell} in a row along the spiral, but a run may be 3 long at most",
                    name(at)
                )
            }
            None => continue,
        };
        return Err((at / side, cause));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spiral_is_the_statements() {
        assert_eq!(
            lay(3, &[1, 2, 3, 4, 5, 6, 7, 8]).cells,
            [8, 7, 6, 1, 0, 5, 2, 3, 4]
        );
    }

    #[test]
    fn a_spell_reaches_the_places_on_its_ray() {
        for (direction, (row, column)) in (1..).zip([(-1, 0), (1, 0), (0, -1), (0, 1)]) {
            for distance in 1..=24 {
                assert_eq!(
                    OFFSETS[place(direction, distance as usize)],
                    (row * distance, column * distance)
                );
            }
        }
    }
}
