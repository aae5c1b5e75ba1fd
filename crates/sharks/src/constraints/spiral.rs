//! BOJ 21611 promises that the marbles fill the start of the spiral without a gap, in short runs.
//! No solver may use this spiral, since a mistake in it would then be on both sides of a comparison.

use std::sync::LazyLock;

use sharkfuzz_describe::{CodedRule, FieldValues, Illegal, Instance, Numbers};
use sharkfuzz_problems::blizzard::{Input, MAX_SIDE, Spell};
use sharkfuzz_problems::{Fields, ProblemInput};

use crate::shapes::{Dims, board};

pub(crate) const RULE: CodedRule = CodedRule {
    check,
    nearest,
    field: Some("cell"),
};

/// The longest run that an input may hold.
pub(crate) const LONGEST_RUN: usize = 3;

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
pub(crate) fn place(direction: u8, distance: usize) -> usize {
    let quarter = [3, 1, 0, 2][usize::from(direction) - 1];
    (2 * distance - 1).pow(2) + distance + 2 * distance * quarter - 2
}

/// The legal input with these marbles along the spiral. Those that do not fit are dropped, and the
/// fourth of a run is changed.
pub(crate) fn numbers(side: usize, mut marbles: Vec<i32>, spells: &[Spell]) -> Numbers {
    for at in LONGEST_RUN..marbles.len() {
        let marble = marbles[at];
        if marbles[at - LONGEST_RUN..at] == [marble; LONGEST_RUN] {
            marbles[at] = marble % 3 + 1;
        }
    }
    let steps = spells.len();
    let mut numbers = board([side as i32, steps as i32], Dims { side, steps }, |_, _| 0);
    for (at, marble) in spiral(side).zip(marbles) {
        numbers[2 + at] = marble;
    }
    numbers.extend(
        spells
            .iter()
            .flat_map(|it| [it.direction, it.distance].map(i32::from)),
    );
    numbers
}

/// The marbles of a board in the order of the spiral, without any gaps.
pub(crate) fn marbles(side: usize, cells: &[impl Copy + Into<i32>]) -> Vec<i32> {
    let line = spiral(side).map(|at| cells[at].into());
    line.filter(|&cell| cell != 0).collect()
}

fn nearest(instance: &Instance) -> Numbers {
    let Input {
        side,
        cells,
        spells,
    } = Input::new(instance.fields());
    numbers(side, marbles(side, &cells), &spells)
}

/// Checks the spiral. The board may lack its last cells, since an enumeration asks while it fills them.
fn check(mut fields: FieldValues<'_>) -> Result<(), Illegal> {
    let [&[side], _, cells] = fields.several() else {
        return Ok(());
    };
    let side = side as usize;
    let name = |at: usize| format!("({}, {})", at / side + 1, at % side + 1);
    let illegal = |at: usize, cause| {
        Err(Illegal {
            line: 1 + at / side,
            cause,
        })
    };
    let centre = side * side / 2;
    if cells.get(centre).is_some_and(|&cell| cell != 0) {
        let cause = format!(
            "the centre {} is the shark's cell, and must be 0",
            name(centre)
        );
        return illegal(centre, cause);
    }
    let (mut gap, mut previous, mut run) = (None, 0, 0);
    for at in spiral(side) {
        let cell = cells.get(at).map_or(-1, |&cell| cell as i32);
        run = if cell == previous { run + 1 } else { 1 };
        previous = cell;
        let cause = match (cell, gap) {
            (0, None) => {
                gap = Some(at);
                continue;
            }
            (1.., Some(gap)) => format!(
                "the spiral has a gap: the marble at {} comes after the empty cell {}",
                name(at),
                name(gap)
            ),
            (1.., None) if run > LONGEST_RUN => format!(
                "the marble at {} is the fourth {cell} in a row along the spiral, but a run may be 3 long at most",
                name(at)
            ),
            _ => continue,
        };
        return illegal(at, cause);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spiral_is_the_statements() {
        assert_eq!(
            numbers(3, (1..=8).collect(), &[])[2..],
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
