//! Between the board and the line. Place 0 of the line is the statement's cell 1.

use sharkfuzz_problems::blizzard::{Case, Spell};

/// Calls `visit` with each place of the line and its index in the board.
#[inline(always)]
fn walk(side: usize, mut visit: impl FnMut(usize, usize)) {
    let (mut place, mut at) = (0, side * side / 2);
    let down = side as isize;
    for leg in (2..side).step_by(2) {
        for (step, count) in [(-1, 1), (down, leg - 1), (1, leg), (-down, leg), (-1, leg)] {
            for _ in 0..count {
                at = at.wrapping_add_signed(step);
                visit(place, at);
                place += 1;
            }
        }
    }
}

/// Copies the board to the start of `line`, and returns the number of marbles.
#[inline(always)]
pub(super) fn unroll(case: &Case, line: &mut [u8]) -> usize {
    let cells = case.cells();
    walk(case.side(), |place, at| line[place] = cells[at] as u8);
    line[..cells.len() - 1].partition_point(|&marble| marble != 0)
}

pub(super) fn lay(marbles: &[u8], side: usize, cells: &mut [i8]) {
    walk(side, |place, at| {
        cells[at] = marbles.get(place).map_or(0, |&marble| marble as i8);
    });
}

/// The places that a spell hits, in rising order.
#[inline(always)]
pub(super) fn hits(spell: Spell) -> impl Iterator<Item = usize> {
    // The first ring is crossed at these places, and each ring is 8 longer than the last.
    let first = [6, 2, 0, 4][usize::from(spell.direction - 1) % 4];
    (0..usize::from(spell.distance)).map(move |ring| first + ring * (4 * ring + first + 5))
}
