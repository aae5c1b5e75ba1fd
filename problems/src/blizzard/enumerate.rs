use super::line::LONGEST_RUN;
use super::{Case, Spell};
use crate::Dims;
use crate::space::{power, take_digit};

/// `[cells][run - 1]`: the ways to go on, or to stop, with `cells` free cells after a run.
fn continuations(cells: usize, values: u128) -> Vec<[u128; LONGEST_RUN]> {
    let mut table = Vec::with_capacity(cells);
    table.push([1; LONGEST_RUN]);
    for free in 1..cells {
        let after: [u128; LONGEST_RUN] = table[free - 1];
        let stop_or_change = after[0]
            .saturating_mul(values.saturating_sub(1))
            .saturating_add(1);
        let repeat = [after[1], after[2], 0];
        table.push(repeat.map(|ways| ways.saturating_add(stop_or_change)));
    }
    table
}

pub(super) fn count(Dims { side, steps }: Dims, max_cell: i8) -> u128 {
    let (cells, values) = (side * side - 1, max_cell.min(3) as u128);
    let lines = continuations(cells, values)[cells - 1][0]
        .saturating_mul(values)
        .saturating_add(1);
    lines.saturating_mul(power(side / 2 * 4, steps))
}

pub(super) fn nth(Dims { side, steps }: Dims, max_cell: i8, mut index: u64) -> Case {
    let spells = (0..steps)
        .map(|_| Spell::numbered(take_digit(&mut index, side / 2 * 4), side))
        .collect();
    let (cells, values) = (side * side - 1, max_cell.min(3));
    let table = continuations(cells, values as u128);

    // Lines are in dictionary order, so a line comes just before those that extend it.
    let mut rank = u128::from(index);
    let (mut marbles, mut run) = (Vec::with_capacity(cells), 0);
    while rank > 0 && marbles.len() < cells {
        rank -= 1;
        for marble in 1..=values {
            let length = if marbles.last() == Some(&marble) {
                run + 1
            } else {
                1
            };
            let lines = table[cells - 1 - marbles.len()]
                .get(length - 1)
                .copied()
                .unwrap_or(0);
            if rank < lines {
                marbles.push(marble);
                run = length;
                break;
            }
            rank -= lines;
        }
    }
    Case::repaired(side, marbles, spells)
}
