use super::solver::{self, RIGHT, Sea, Shark, Steps, arrive, sharks};
use crate::KnownMistake;

pub(super) const ALL: &[KnownMistake<Steps>] = &[
    KnownMistake {
        name: "wrong-period",
        does: "the speed is reduced by the wrong period",
        rule: "The motion repeats every 2(R-1) steps in a column, and every 2(C-1) in a row.",
        variants: &[
            Steps {
                period: |length| 2 * length,
                ..RIGHT
            },
            Steps {
                period: |length| length - 1,
                ..RIGHT
            },
            Steps {
                period: |length| 2 * length - 1,
                ..RIGHT
            },
        ],
    },
    KnownMistake {
        name: "heading-lost",
        does: "a shark forgets that it has turned round",
        rule: "A shark keeps the heading with which it ended its move.",
        variants: &[Steps {
            swim: |steps, sea, cell, shark| (solver::swim(steps, sea, cell, shark).0, shark),
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "left-and-right",
        does: "heading 3 is read as left, and 4 as right",
        rule: "The headings are 1 up, 2 down, 3 right and 4 left.",
        variants: &[Steps {
            headings: [(-1, 0), (1, 0), (0, -1), (0, 1)],
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "one-board",
        does: "the sharks move on one board, so a shark meets one that has not moved, or moves twice",
        rule: "All sharks move, and only then does the largest in each cell eat the others.",
        variants: &[
            Steps {
                move_all: meet_unmoved,
                ..RIGHT
            },
            Steps {
                move_all: move_again,
                ..RIGHT
            },
        ],
    },
    KnownMistake {
        name: "moves-first",
        does: "the sharks move before the catch",
        rule: "In each column the catch comes first, and then the sharks move.",
        variants: &[Steps {
            catches_first: false,
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "speed-zero",
        does: "a shark with speed 0 is lost",
        rule: "A shark with speed 0 stays in its cell.",
        variants: &[Steps {
            move_all: |steps, sea| {
                let mut moving = sea.clone();
                for cell in moving.iter_mut().flatten() {
                    cell.take_if(|shark| shark.speed == 0);
                }
                solver::move_all(steps, &moving)
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "last-stays",
        does: "of the sharks in a cell, the last to arrive stays",
        rule: "In each cell only the largest shark survives.",
        variants: &[Steps {
            move_all: |steps, sea| {
                let mut next = vec![vec![None; sea[0].len()]; sea.len()];
                for (cell, shark) in sharks(sea) {
                    let ((r, c), shark) = solver::swim(steps, sea, cell, shark);
                    next[r][c] = Some(shark);
                }
                next
            },
            ..RIGHT
        }],
    },
];

fn meet_unmoved(steps: &Steps, sea: &Sea) -> Sea {
    let mut next = sea.clone();
    for ((r, c), shark) in sharks(sea) {
        if next[r][c]
            .take_if(|it: &mut Shark| it.size == shark.size)
            .is_some()
        {
            arrive(&mut next, solver::swim(steps, sea, (r, c), shark));
        }
    }
    next
}

fn move_again(steps: &Steps, sea: &Sea) -> Sea {
    let mut next = sea.clone();
    for r in 0..sea.len() {
        for c in 0..sea[0].len() {
            if let Some(shark) = next[r][c].take() {
                arrive(&mut next, solver::swim(steps, sea, (r, c), shark));
            }
        }
    }
    next
}
