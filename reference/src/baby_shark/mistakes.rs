use super::solver::{RIGHT, SHARK, Steps, nearest, straight};
use crate::KnownMistake;

const SIZES: &str = "The shark can cross a fish of its own size, but eats only smaller ones.";

pub(super) const ALL: &[KnownMistake<Steps>] = &[
    KnownMistake {
        name: "search-order",
        does: "the order of the search settles a tie",
        rule: "Of all the nearest fish, the shark takes the one with the least row, and then column.",
        variants: &[Steps {
            choose: |steps, sea, shark| nearest(steps, sea, shark).first().copied(),
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "nine-stays",
        does: "the 9 stays on the board, where it blocks the way or is eaten",
        rule: "The shark's first cell counts as empty.",
        variants: &[
            Steps {
                start: SHARK,
                ..RIGHT
            },
            Steps {
                start: SHARK,
                is_open: |fish, size| fish <= size || fish == SHARK,
                ..RIGHT
            },
        ],
    },
    KnownMistake {
        name: "equal-blocks",
        does: "a fish of the shark's size blocks its way",
        rule: SIZES,
        variants: &[Steps {
            is_open: |fish, size| fish < size,
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "equal-eaten",
        does: "the shark eats a fish of its own size",
        rule: SIZES,
        variants: &[Steps {
            is_edible: |fish, size| 0 < fish && fish <= size,
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "meals-not-reset",
        does: "the count of meals goes on after the shark has grown",
        rule: "The shark grows when its meals since it last grew equal its size.",
        variants: &[Steps {
            eat: |shark| {
                shark.meals += 1;
                shark.size += i32::from(shark.meals == shark.size);
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "manhattan",
        does: "the distance is measured straight through larger fish",
        rule: "The distance is the length of the shortest path that avoids larger fish.",
        variants: &[
            Steps {
                is_open: |_, _| true,
                ..RIGHT
            },
            Steps {
                choose: |steps, sea, shark| {
                    let (_, cell) = nearest(steps, sea, shark).into_iter().min()?;
                    Some((straight(shark.cell, cell), cell))
                },
                ..RIGHT
            },
        ],
    },
];
