//! BOJ 16236. Each row of the board is a word of bits, so the search advances a whole row at once.

use sharkfuzz_problems::baby_shark::Input;
use sharkfuzz_problems::{Round, Watcher};

const SHARK: i32 = 9;
const LARGEST_FISH: usize = 6;

/// A set of cells. Row r is word r + 1, between two empty words.
type Cells = [u32; 22];

/// The time until no edible fish is within reach.
pub fn play(input: &Input, mut watcher: Watcher<'_>) -> i64 {
    let side = input.side;
    let mut holding = [Cells::default(); 10];
    for (row, cells) in input.cells.chunks_exact(side).enumerate() {
        for (column, &cell) in cells.iter().enumerate() {
            holding[cell as usize][row + 1] |= 1 << column;
        }
    }
    let start = &holding[SHARK as usize];
    let mut shark = first(start, start).expect("there is one shark");
    let mut edible = holding[1];
    let mut open = *start;
    (0..=2).for_each(|size| add(&mut open, &holding[size]));

    let mut shown = watcher.as_ref().map(|_| input.cells.clone());
    let (mut size, mut meals, mut time) = (2, 0, 0);
    while let Some((prey, distance)) = nearest(shark, side, &open, &edible) {
        edible[prey.0] &= !(1 << prey.1);
        time += distance;
        meals += 1;
        // Once every fish is edible, growing changes nothing.
        if meals == size && size <= LARGEST_FISH {
            add(&mut edible, &holding[size]);
            (size, meals) = (size + 1, 0);
            add(&mut open, &holding[size]);
        }
        if let (Some(watcher), Some(values)) = (&mut watcher, &mut shown) {
            values[(shark.0 - 1) * side + shark.1] = 0;
            values[(prey.0 - 1) * side + prey.1] = SHARK;
            watcher(Round {
                values,
                score: time,
            });
        }
        shark = prey;
    }
    time
}

fn add(cells: &mut Cells, more: &Cells) {
    cells
        .iter_mut()
        .zip(more)
        .for_each(|(row, more)| *row |= more);
}

/// The word and the bit of the first cell that is in both sets.
fn first(one: &[u32], other: &[u32]) -> Option<(usize, usize)> {
    let mut rows = one
        .iter()
        .zip(other)
        .map(|(one, other)| one & other)
        .enumerate();
    let (word, bits) = rows.find(|&(_, bits)| bits != 0)?;
    Some((word, bits.trailing_zeros() as usize))
}

/// The next meal, and how far it is.
fn nearest(
    from: (usize, usize),
    side: usize,
    open: &Cells,
    edible: &Cells,
) -> Option<((usize, usize), i64)> {
    let mut reached = Cells::default();
    reached[from.0] = 1 << from.1;
    let (mut top, mut bottom, mut distance) = (from.0, from.0, 0);
    loop {
        (top, bottom, distance) = ((top - 1).max(1), (bottom + 1).min(side), distance + 1);
        let (mut above, mut grown) = (0, 0);
        for word in top..=bottom {
            let old = reached[word];
            let new = (old | old << 1 | old >> 1 | above | reached[word + 1]) & open[word];
            let prey = new & edible[word];
            if prey != 0 {
                return Some(((word, prey.trailing_zeros() as usize), distance));
            }
            (reached[word], above, grown) = (new, old, grown | (new ^ old));
        }
        if grown == 0 {
            return None;
        }
    }
}
