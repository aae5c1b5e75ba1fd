//! Converts between the board and the line. Place 0 of the line is the statement's cell 1.

use std::ops::Range;

use sharkfuzz_problems::blizzard::{Input, Spell};

/// Calls `visit` for each straight leg of the spiral, with its places, the board's index of the
/// first, and the step from one index to the next.
#[inline(always)]
fn walk(side: usize, mut visit: impl FnMut(Range<usize>, usize, isize)) {
    let down = side as isize;
    for ring in 1..=side / 2 {
        let (leg, inside) = (2 * ring, (2 * ring - 1).pow(2) - 1);
        let places = |quarter| inside + quarter * leg..inside + (quarter + 1) * leg;
        let (near, far) = (side / 2 - ring, side / 2 + ring);
        visit(places(0), (near + 1) * side + near, down);
        visit(places(1), far * side + near + 1, 1);
        visit(places(2), (far - 1) * side + far, -down);
        visit(places(3), near * side + far - 1, -1);
    }
}

/// Copies the board to the start of `line`, and returns the number of marbles.
#[inline(always)]
pub(super) fn unroll(input: &Input, line: &mut [u8]) -> usize {
    let cells = &input.cells;
    walk(input.side, |places, mut at, step| {
        for marble in &mut line[places] {
            *marble = cells[at] as u8;
            at = at.wrapping_add_signed(step);
        }
    });
    line[..cells.len() - 1].partition_point(|&marble| marble != 0)
}

pub(super) fn lay(marbles: &[u8], side: usize, cells: &mut [i32]) {
    // The spiral leaves out the shark's cell, which must not keep what the buffer held before.
    cells[side * side / 2] = 0;
    walk(side, |places, mut at, step| {
        for place in places {
            cells[at] = marbles.get(place).map_or(0, |&marble| marble.into());
            at = at.wrapping_add_signed(step);
        }
    });
}

/// The places that a spell hits, in rising order.
#[inline(always)]
pub(super) fn hits(spell: Spell) -> impl Iterator<Item = usize> {
    // The spell crosses the first ring at one of these places, and each ring is 8 longer than the
    // last.
    let first = [6, 2, 0, 4][usize::from(spell.direction - 1) % 4];
    (0..usize::from(spell.distance)).map(move |ring| first + ring * (4 * ring + first + 5))
}
