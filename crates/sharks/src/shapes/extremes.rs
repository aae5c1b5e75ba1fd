//! Inputs at an extreme that no short climb from a random input comes near.

use sharkfuzz_describe::Numbers;

use super::on_snake;

/// One corridor winds through the whole board, with the shark and a fish at its ends.
pub(crate) fn baby_shark() -> Numbers {
    let cell = |at: usize| match (at / 20, at % 20) {
        (0, 0) => 9,
        (19, 19) => 1,
        (row, column) if row < 19 && on_snake(20, row, column) => 0,
        _ => 6,
    };
    [20].into_iter().chain((0..400).map(cell)).collect()
}

/// Every cell from which the middle can be reached sends a fireball there.
pub(crate) fn fireball() -> Numbers {
    let rows = [-1, -1, 0, 1, 1, 1, 0, -1];
    let fireball = move |heading: usize, speed: i32| {
        let [row, column] = [heading, (heading + 2) % 8].map(|it| 25 - speed * rows[it]);
        [row, column, 1000, speed, heading as i32]
    };
    let all = (0..8).flat_map(|heading| (1..25).flat_map(move |speed| fireball(heading, speed)));
    [49, 192, 1000].into_iter().chain(all).collect()
}

/// The sea is full, and no shark meets another, since 990 steps bring each back to its cell.
pub(crate) fn fishing_king() -> Numbers {
    let shark = |at: i32| [at / 100 + 1, at % 100 + 1, 990, at % 4 + 1, 10_000 - at];
    [100, 100, 10_000]
        .into_iter()
        .chain((0..10_000).flat_map(shark))
        .collect()
}
