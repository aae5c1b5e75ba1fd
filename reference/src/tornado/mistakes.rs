use super::solver::{Gust, RIGHT, SHARES, Steps, scatter};
use crate::KnownMistake;
use crate::grid::{self, Grid};

const REST: &str = "What is left after the nine rounded shares goes to the cell ahead, and is lost if that is off the board.";
const SHARE: &str =
    "Each share is its percentage of the cell's whole sand, rounded down by itself.";
const PATTERN: &str =
    "The pattern is centred on the cell that is entered, and turns with the step.";

pub(super) const ALL: &[KnownMistake<Steps>] = &[
    KnownMistake {
        name: "fifty-five",
        does: "55% goes ahead, whatever the rounding leaves",
        rule: REST,
        variants: &[scattering(|board, gust| {
            gust.drop_shares(board).1 + gust.drop(board, 1, 0, gust.sand * 55 / 100)
        })],
    },
    KnownMistake {
        name: "lost-shares-stay",
        does: "the shares that leave the board are not taken from what goes ahead",
        rule: REST,
        variants: &[scattering(|board, gust| {
            let (shared, lost) = gust.drop_shares(board);
            lost + gust.drop(board, 1, 0, gust.sand - shared + lost)
        })],
    },
    KnownMistake {
        name: "rest-not-counted",
        does: "what goes ahead is not counted when it leaves the board",
        rule: REST,
        variants: &[scattering(|board, gust| {
            let (shared, lost) = gust.drop_shares(board);
            gust.drop(board, 1, 0, gust.sand - shared);
            lost
        })],
    },
    KnownMistake {
        name: "pattern-behind",
        does: "the pattern is centred on the cell that the tornado has left",
        rule: PATTERN,
        variants: &[scattering(|board, gust| {
            let behind = grid::step(
                board.len(),
                gust.cell,
                (-gust.direction.0, -gust.direction.1),
            );
            scatter(
                board,
                Gust {
                    cell: behind.unwrap_or(gust.cell),
                    ..gust
                },
            )
        })],
    },
    KnownMistake {
        name: "pattern-turned",
        does: "the pattern faces backwards in one direction, or going up and down",
        rule: PATTERN,
        variants: &[
            scattering(|board, gust| reversed(board, gust, gust.direction.0 != 0)),
            scattering(|board, gust| reversed(board, gust, gust.direction == (1, 0))),
            scattering(|board, gust| reversed(board, gust, gust.direction == (0, 1))),
            scattering(|board, gust| reversed(board, gust, gust.direction == (-1, 0))),
        ],
    },
    KnownMistake {
        name: "reduced-amount",
        does: "later shares are taken from what the earlier ones have left",
        rule: SHARE,
        // The shares may be listed from the back, from the front, or by their size.
        variants: &[
            scattering(|board, gust| from_the_rest(board, gust, |(ahead, ..)| ahead)),
            scattering(|board, gust| from_the_rest(board, gust, |(ahead, ..)| -ahead)),
            scattering(|board, gust| from_the_rest(board, gust, |it| it.2 as isize)),
            scattering(|board, gust| from_the_rest(board, gust, |it| -it.2 as isize)),
        ],
    },
    KnownMistake {
        name: "pairs-rounded",
        does: "the two shares of a pair are rounded together when they are taken from the rest",
        rule: SHARE,
        variants: &[scattering(|board, gust| {
            let shared: i32 = [2, 14, 4, 20, 5]
                .iter()
                .map(|it| gust.sand * it / 100)
                .sum();
            gust.drop_shares(board).1 + gust.drop(board, 1, 0, gust.sand - shared)
        })],
    },
    KnownMistake {
        name: "last-leg",
        does: "the last leg stops before (1, 1)",
        rule: "The last leg has N-1 steps, and the one onto (1, 1) scatters sand too.",
        variants: &[Steps {
            last_leg: |side| side - 2,
            ..RIGHT
        }],
    },
];

const fn scattering(scatter: fn(&mut Grid, Gust) -> i32) -> Steps {
    Steps { scatter, ..RIGHT }
}

fn reversed(board: &mut Grid, gust: Gust, is_reversed: bool) -> i32 {
    let sign = if is_reversed { -1 } else { 1 };
    let direction = (sign * gust.direction.0, sign * gust.direction.1);
    scatter(board, Gust { direction, ..gust })
}

/// Takes each share from what is left, in the order of this key.
fn from_the_rest(board: &mut Grid, gust: Gust, key: fn((isize, isize, i32)) -> isize) -> i32 {
    let (mut shares, mut rest, mut lost) = (SHARES, gust.sand, 0);
    shares.sort_by_key(|&it| key(it));
    for (ahead, aside, percent) in shares {
        let share = rest * percent / 100;
        rest -= share;
        lost += gust.drop(board, ahead, aside, share);
    }
    lost + gust.drop(board, 1, 0, rest)
}
