use super::solver::{DIAGONALS, RIGHT, Steps, mark, wet_diagonals};
use crate::KnownMistake;
use crate::grid::Cell;

const SPARED: &str = "Only the cells on which this command's rain fell get no new cloud.";

pub(super) const ALL: &[KnownMistake<Steps>] = &[
    KnownMistake {
        name: "diagonals-wrap",
        does: "the diagonals wrap round the board",
        rule: "Clouds wrap round, but the diagonals that add water do not.",
        variants: &[Steps {
            rain: |water, landed| {
                let side = water.len() as isize;
                let wrap = |at: usize, step: isize| (at as isize + step).rem_euclid(side) as usize;
                for &(r, c) in landed {
                    water[r][c] += 1;
                }
                for &(r, c) in landed {
                    let wet = DIAGONALS
                        .iter()
                        .filter(|it| water[wrap(r, it.0)][wrap(c, it.1)] > 0);
                    water[r][c] += wet.count() as i32;
                }
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "cloud-by-cloud",
        does: "each cloud counts its diagonals before the later ones have rained",
        rule: "All the rain falls before any diagonal is counted.",
        // The first clouds may be listed from the top, from the bottom or from the left.
        variants: &[
            cloud_by_cloud(RIGHT.first_clouds),
            cloud_by_cloud([(0, 0), (0, 1), (1, 0), (1, 1)]),
            cloud_by_cloud([(1, 0), (0, 0), (1, 1), (0, 1)]),
        ],
    },
    KnownMistake {
        name: "old-cells-spared",
        does: "the cells where the clouds were get no new cloud, instead of those where they landed",
        rule: SPARED,
        variants: &[Steps {
            spare: |spared, old, _| (RIGHT.spare)(spared, &[], old),
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "marks-stay",
        does: "a cell that has had rain never gets a cloud again",
        rule: SPARED,
        variants: &[Steps {
            spare: |spared, _, landed| mark(spared, landed),
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "negative-remainder",
        does: "a move up or left gives a negative remainder",
        rule: "The board wraps round, and a distance may be far above N.",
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
];

const fn cloud_by_cloud(first_clouds: [Cell; 4]) -> Steps {
    Steps {
        first_clouds,
        rain: |water, landed| {
            for &(r, c) in landed {
                water[r][c] += 1 + wet_diagonals(water, (r, c));
            }
        },
        ..RIGHT
    }
}
