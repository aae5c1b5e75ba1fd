use std::cmp::Reverse;

use super::solver::{self, BLACK, EMPTY, Group, RAINBOW, RIGHT, Steps, Table};
use crate::KnownMistake;
use crate::grid::{self, Cell, Grid};

const ORDER: &str = "The greatest size wins, then the most rainbows, then the greatest anchor row, then the greatest anchor column.";
const ANCHOR: &str = "A group's anchor is its first block in reading order that is not a rainbow.";
const GRAVITY: &str = "Coloured and rainbow blocks drop until they rest on a block or the bottom, and black ones never drop.";
const REMOVAL: &str = "The chosen group's cells become empty.";
const GROUP: &str = "A group has at least two blocks, and at least one of them is coloured.";

pub(super) const ALL: &[KnownMistake<Steps>] = &[
    KnownMistake {
        name: "rainbows-stay-visited",
        does: "rainbows stay marked as visited, so the next colour's flood misses them",
        rule: "One rainbow may be in groups of several colours.",
        variants: &[Steps {
            find_block: |block, visited, start| {
                let group = solver::find_block(block, visited, start);
                group.blocks.iter().for_each(|&(x, y)| visited[x][y] = true);
                group
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "rainbow-anchor",
        does: "a rainbow may be a group's anchor",
        rule: ANCHOR,
        variants: &[
            sorted_by(|groups| {
                rank(groups, |g| {
                    (g.size, g.rainbows, first_block(g), g.blocks[0])
                })
            }),
            sorted_by(|groups| rank(groups, |g| (g.size, g.rainbows, first_block(g)))),
        ],
    },
    KnownMistake {
        name: "last-block-anchor",
        does: "a group's anchor is its last coloured block instead of its first",
        rule: ANCHOR,
        variants: &[sorted_by(|groups| {
            rank(groups, |g| {
                (
                    g.size,
                    g.rainbows,
                    g.blocks[..g.size - g.rainbows].iter().max().copied(),
                )
            });
        })],
    },
    KnownMistake {
        name: "rainbow-count",
        does: "a tie in size is not given to the group with the most rainbows",
        rule: ORDER,
        variants: &[
            sorted_by(|groups| rank(groups, |g| (g.size, g.blocks[0]))),
            sorted_by(|groups| rank(groups, |g| (g.size, first_block(g), g.blocks[0]))),
            sorted_by(|groups| rank(groups, |g| (g.size, Reverse(g.rainbows), g.blocks[0]))),
        ],
    },
    KnownMistake {
        name: "smaller-anchor",
        does: "a tie between groups goes to the smaller anchor row or column",
        rule: ORDER,
        variants: &[
            sorted_by(|groups| rank(groups, |g| (g.size, g.rainbows, Reverse(g.blocks[0])))),
            sorted_by(|groups| {
                rank(groups, |g| {
                    (g.size, g.rainbows, g.blocks[0].0, Reverse(g.blocks[0].1))
                })
            }),
            sorted_by(|groups| {
                rank(groups, |g| {
                    (g.size, g.rainbows, Reverse(g.blocks[0].0), g.blocks[0].1)
                })
            }),
        ],
    },
    KnownMistake {
        name: "column-first",
        does: "a tie between groups looks at the anchor's column before its row",
        rule: ORDER,
        variants: &[sorted_by(|groups| {
            rank(groups, |g| {
                (g.size, g.rainbows, g.blocks[0].1, g.blocks[0].0)
            })
        })],
    },
    KnownMistake {
        name: "lone-block",
        does: "a lone block counts as a group",
        rule: GROUP,
        variants: &[Steps {
            is_group: |_| true,
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "rainbows-alone",
        does: "rainbows alone count as a group",
        rule: GROUP,
        variants: &[Steps {
            starts_group: |block| block >= RAINBOW,
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "empty-as-rainbow",
        does: "an emptied cell is stored as 0, and so becomes a rainbow",
        rule: REMOVAL,
        variants: &[Steps {
            remove_block: |table, group| remove_as(table, group, RAINBOW),
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "empty-as-black",
        does: "an emptied cell is stored as -1, and so becomes a black block",
        rule: REMOVAL,
        variants: &[Steps {
            remove_block: |table, group| remove_as(table, group, BLACK),
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "black-falls",
        does: "black blocks fall like the others",
        rule: GRAVITY,
        variants: &[falling(|block| gravity_with(block, BLACK, i32::MAX))],
    },
    KnownMistake {
        name: "rainbows-hang",
        does: "rainbows do not fall",
        rule: GRAVITY,
        variants: &[falling(|block| {
            let rainbows: Vec<Cell> = grid::cells(block.len())
                .filter(|&(x, y)| block[x][y] == RAINBOW)
                .collect();
            rainbows.iter().for_each(|&(x, y)| block[x][y] = BLACK);
            solver::gravity(block);
            rainbows.iter().for_each(|&(x, y)| block[x][y] = RAINBOW);
        })],
    },
    KnownMistake {
        name: "through-black",
        does: "blocks fall through black ones",
        rule: GRAVITY,
        variants: &[falling(fall_through_black)],
    },
    KnownMistake {
        name: "short-fall",
        does: "gravity makes one pass, so blocks stop before they rest on anything",
        rule: GRAVITY,
        variants: &[
            falling(|block| drop_once(block, (1..block.len()).rev())),
            falling(|block| drop_once(block, 1..block.len())),
        ],
    },
    KnownMistake {
        name: "one-gravity",
        does: "gravity acts only once in a round",
        rule: "Gravity acts before the turn, and again after it.",
        variants: &[
            Steps {
                gravity: [solver::gravity, |_| {}],
                ..RIGHT
            },
            Steps {
                gravity: [|_| {}, solver::gravity],
                ..RIGHT
            },
        ],
    },
    KnownMistake {
        name: "clockwise",
        does: "the board turns clockwise",
        rule: "The board turns a quarter counter-clockwise.",
        variants: &[Steps {
            rotate_block: |block| {
                solver::rotate_block(&solver::rotate_block(&solver::rotate_block(block)))
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "short-score",
        does: "the score is kept in 16 bits",
        rule: "The score can reach 160,000.",
        variants: &[Steps {
            remove_block: |table, group| {
                solver::remove_block(table, group);
                table.score = (table.score as i16).into();
            },
            ..RIGHT
        }],
    },
];

const fn sorted_by(sort: fn(&mut [Group])) -> Steps {
    Steps { sort, ..RIGHT }
}

const fn falling(gravity: fn(&mut Grid)) -> Steps {
    Steps {
        gravity: [gravity; 2],
        ..RIGHT
    }
}

/// Sorts the groups by falling key. Equal ones stay in the order in which they were found.
fn rank<K: Ord>(groups: &mut [Group], key: impl Fn(&Group) -> K) {
    groups.sort_by_key(|group| Reverse(key(group)));
}

fn first_block(group: &Group) -> Option<Cell> {
    group.blocks.iter().min().copied()
}

fn remove_as(table: &mut Table, group: &Group, value: i32) {
    solver::remove_block(table, group);
    group
        .blocks
        .iter()
        .for_each(|&(x, y)| table.block[x][y] = value);
}

/// Applies gravity as if the blocks with `value` had the value `disguise`.
fn gravity_with(block: &mut Grid, value: i32, disguise: i32) {
    let replace = |block: &mut Grid, from, to| {
        block
            .iter_mut()
            .flatten()
            .filter(|cell| **cell == from)
            .for_each(|cell| *cell = to);
    };
    replace(block, value, disguise);
    solver::gravity(block);
    replace(block, disguise, value);
}

fn fall_through_black(block: &mut Grid) {
    for column in 0..block.len() {
        let mut open: Vec<&mut i32> = block
            .iter_mut()
            .map(|row| &mut row[column])
            .filter(|cell| **cell != BLACK)
            .collect();
        let mut falling: Vec<i32> = open
            .iter()
            .map(|cell| **cell)
            .filter(|&cell| cell != EMPTY)
            .collect();
        for cell in open.iter_mut().rev() {
            **cell = falling.pop().unwrap_or(EMPTY);
        }
    }
}

/// Pulls a block down into each empty cell of these rows, in this order.
fn drop_once(block: &mut Grid, rows: impl Iterator<Item = usize>) {
    for row in rows {
        for column in 0..block.len() {
            if block[row][column] == EMPTY && block[row - 1][column] >= RAINBOW {
                block[row][column] = std::mem::replace(&mut block[row - 1][column], EMPTY);
            }
        }
    }
}
