//! Inputs at an extreme that no short climb from a random input comes near.

use sharkfuzz_describe::Numbers;

use super::on_snake;

/// In Baby Shark, one corridor winds through the whole board, with the shark and a fish at its ends.
pub(crate) fn corridor() -> Numbers {
    let cell = |at: usize| match (at / 20, at % 20) {
        (0, 0) => 9,
        (19, 19) => 1,
        (row, column) if row < 19 && on_snake(20, row, column) => 0,
        _ => 6,
    };
    [20].into_iter().chain((0..400).map(cell)).collect()
}

/// In Baby Shark, every cell but the shark's holds a fish that it can eat.
pub(crate) fn feast() -> Numbers {
    [20, 9].into_iter().chain([1; 399]).collect()
}

/// In Adult Shark, two sharks meet in second 1,000, which is just in time.
pub(crate) fn meeting_in_time() -> Numbers {
    let lists = [3421, 3421, 3214, 4231, 4132, 4321, 3142, 2314];
    two_sharks(990, [2, 0, 0, 0, 0, 0, 0, 0, 1], lists)
}

/// In Adult Shark, two sharks meet in second 1,001, which is just too late.
pub(crate) fn meeting_too_late() -> Numbers {
    let lists = [2134, 2143, 1324, 1243, 3214, 1324, 2143, 2134];
    two_sharks(994, [2, 0, 0, 0, 1, 0, 0, 0, 0], lists)
}

/// Two sharks that pace on their own scents until the first of those fade. The digits of a list are
/// its four directions.
fn two_sharks(scent_life: i32, board: [i32; 9], lists: [i32; 8]) -> Numbers {
    let directions = lists.map(|list| [1000, 100, 10, 1].map(|place| list / place % 10));
    [
        &[3, 2, scent_life][..],
        &board,
        &[1, 1],
        directions.as_flattened(),
    ]
    .concat()
}

/// In Fireball, every cell from which the middle can be reached sends a fireball there.
pub(crate) fn collision() -> Numbers {
    let rows = [-1, -1, 0, 1, 1, 1, 0, -1];
    let fireball = move |heading: usize, speed: i32| {
        let [row, column] = [heading, (heading + 2) % 8].map(|it| 25 - speed * rows[it]);
        [row, column, 1000, speed, heading as i32]
    };
    let all = (0..8).flat_map(|heading| (1..25).flat_map(move |speed| fireball(heading, speed)));
    [49, 192, 1000].into_iter().chain(all).collect()
}

/// In Fishing King, every cell holds a shark. None meets another, since 990 steps bring each back.
pub(crate) fn full_sea() -> Numbers {
    let shark = |at: i32| [at / 100 + 1, at % 100 + 1, 990, at % 4 + 1, 10_000 - at];
    [100, 100, 10_000]
        .into_iter()
        .chain((0..10_000).flat_map(shark))
        .collect()
}
