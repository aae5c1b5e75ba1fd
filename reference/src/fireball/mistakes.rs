use super::solver::{Ball, RIGHT, Steps, jump};
use crate::KnownMistake;

const SPLIT: &str =
    "Two or more fireballs in a cell become four, which stay there until the next round.";

pub(super) const ALL: &[KnownMistake<Steps>] = &[
    KnownMistake {
        name: "negative-remainder",
        does: "a jump up or left gives a negative remainder",
        rule: "The board wraps round, and a speed may be far above N.",
        variants: &[
            Steps {
                wrap: |at, side| (at + side) % side,
                ..RIGHT
            },
            Steps {
                wrap: |at, side| at.abs() % side,
                ..RIGHT
            },
        ],
    },
    KnownMistake {
        name: "parity-of-sum",
        does: "the parity of the sum of the headings decides the new ones",
        rule: "The new headings are even if the old ones are all odd or all even.",
        variants: &[Steps {
            is_one_parity: |balls| balls.iter().map(|it| it.heading).sum::<usize>() % 2 == 0,
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "new-ones-move",
        does: "the four new fireballs move in the round that made them",
        rule: SPLIT,
        variants: &[
            Steps {
                create: |ball, side| (RIGHT.create)(jump(&RIGHT, ball, side), side),
                ..RIGHT
            },
            Steps {
                create: |ball, side| {
                    let cell = jump(&RIGHT, Ball { speed: 1, ..ball }, side).cell;
                    (RIGHT.create)(Ball { cell, ..ball }, side)
                },
                ..RIGHT
            },
        ],
    },
    KnownMistake {
        name: "lone-split",
        does: "a fireball that is alone in its cell splits too",
        rule: SPLIT,
        variants: &[Steps {
            merges: |balls| !balls.is_empty(),
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "mass-zero",
        does: "fireballs of mass 0 are kept, and take part in later merges",
        rule: "If the new mass is 0, no fireball is created.",
        variants: &[Steps {
            create: |ball, _| Some(ball),
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "fields-swapped",
        does: "the speed is read as the heading, and the heading as the speed",
        rule: "A line holds the row, the column, the mass, the speed and the heading.",
        variants: &[Steps {
            read: |ball| Ball {
                speed: ball.heading,
                heading: ball.speed % 8,
                ..ball
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "speed-divisor",
        does: "the total speed is divided by 4 or 5",
        rule: "The new speed is the total speed divided by the number of fireballs that merged.",
        variants: &[
            Steps {
                speed_divisor: |_| 4,
                ..RIGHT
            },
            Steps {
                speed_divisor: |_| 5,
                ..RIGHT
            },
        ],
    },
];
