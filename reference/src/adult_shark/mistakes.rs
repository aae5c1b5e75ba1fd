use super::solver::{self, RIGHT, Shark, Steps};
use crate::KnownMistake;

const LIFE: &str = "After each second, a shark's cell has its scent with the full life of k.";
const FALL_BACK: &str = "With no scentless neighbour, a shark follows its list to its own scent, and that direction becomes its heading.";
const REMOVED: &str = "Only the lowest number stays in the game, and it alone lays a scent.";

pub(super) const ALL: &[KnownMistake<Steps>] = &[
    KnownMistake {
        name: "cut-off",
        does: "the game is given up one second too early or too late",
        rule: "1000 is a valid answer, and 1001 is not.",
        variants: &[
            Steps {
                last_second: 999,
                ..RIGHT
            },
            Steps {
                last_second: 1001,
                ..RIGHT
            },
        ],
    },
    KnownMistake {
        name: "scent-at-once",
        does: "each shark lays its scent as it moves, so later ones avoid the cell",
        rule: "All sharks choose on the same unchanged board.",
        // The sharks may move by their numbers, or as a scan of the board meets them.
        variants: &[
            Steps {
                move_all: move_and_mark,
                ..RIGHT
            },
            Steps {
                move_all: |steps, sea| {
                    sea.sharks.sort_by_key(|it| it.cell);
                    move_and_mark(steps, sea);
                    sea.sharks.sort_by_key(|it| it.number);
                },
                ..RIGHT
            },
        ],
    },
    KnownMistake {
        name: "scent-life",
        does: "a scent lasts a second too long or too short",
        rule: LIFE,
        variants: &[
            Steps {
                life: |k| k + 1,
                ..RIGHT
            },
            Steps {
                life: |k| k - 1,
                ..RIGHT
            },
        ],
    },
    KnownMistake {
        name: "not-renewed",
        does: "a shark that returns to its scent does not renew it",
        rule: LIFE,
        variants: &[Steps {
            lay_scents: |steps, sea| {
                for shark in sea.sharks.clone() {
                    if sea.owner(shark.cell).is_none() {
                        sea.lay_scent(steps, shark);
                    }
                }
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "fall-back-order",
        does: "a shark ignores its list when it falls back on its own scent",
        rule: FALL_BACK,
        variants: &[Steps {
            fall_back: |sea, shark| sea.first_move(shark, [1, 2, 3, 4], Some(shark.number)),
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "fall-back-heading",
        does: "a shark keeps its old heading when it falls back on its own scent",
        rule: FALL_BACK,
        variants: &[Steps {
            fall_back: |sea, shark| {
                Some(Shark {
                    cell: (RIGHT.fall_back)(sea, shark)?.cell,
                    ..shark
                })
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "removed-moves",
        does: "a shark that has left the game goes on moving and laying scent",
        rule: REMOVED,
        variants: &[Steps {
            move_all: |steps, sea| {
                sea.removed = sea.removed.iter().map(|&it| sea.moved(steps, it)).collect();
                solver::move_all(steps, sea);
            },
            lay_scents: |steps, sea| {
                for shark in [sea.removed.clone(), sea.sharks.clone()].concat() {
                    sea.lay_scent(steps, shark);
                }
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "loser-owns-scent",
        does: "the scent of a cell where sharks have met is that of a loser",
        rule: REMOVED,
        variants: &[Steps {
            lay_scents: |steps, sea| {
                (RIGHT.lay_scents)(steps, sea);
                // A heading of 0 marks an old loser, so that later seconds do not lay its scent
                // again.
                for loser in std::mem::take(&mut sea.removed) {
                    if loser.heading > 0 {
                        sea.lay_scent(steps, loser);
                    }
                    sea.removed.push(Shark {
                        heading: 0,
                        ..loser
                    });
                }
            },
            ..RIGHT
        }],
    },
];

fn move_and_mark(steps: &Steps, sea: &mut super::solver::Sea<'_>) {
    for index in 0..sea.sharks.len() {
        sea.sharks[index] = sea.moved(steps, sea.sharks[index]);
        sea.lay_scent(steps, sea.sharks[index]);
    }
}
