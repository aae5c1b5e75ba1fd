use sharkfuzz_problems::blizzard::Spell;

use super::line::{self, Marble, is_long};
use super::solver::{self, RIGHT, Steps, Table};
use crate::KnownMistake;

const SPELL: &str = "A spell empties every cell at distance 1 to s, and scores nothing.";
const EXPLOSION: &str = "Every run of four or more explodes whole, wherever it lies.";
const WAVES: &str =
    "All long runs explode at once, then the gaps close, and this repeats until none is left.";
const REWRITE: &str = "Every run becomes two marbles: its length, then its value.";
const LAYING: &str = "The new line replaces the old one, and its first N²-1 marbles are kept.";
const EMPTY_LINE: &str = "The line may have any number of marbles, and an empty line stays empty.";

pub(super) const ALL: &[KnownMistake<Steps>] = &[
    KnownMistake {
        name: "last-run",
        does: "a run at the end of the line never explodes",
        rule: EXPLOSION,
        variants: &[
            exploding(spare_last_run),
            // Empty cells after the marbles end the run, so only a full board goes wrong.
            exploding(|table| {
                if line::reaches_last_cell(table) {
                    spare_last_run(table)
                } else {
                    solver::explode(table)
                }
            }),
        ],
    },
    KnownMistake {
        name: "run-length",
        does: "the length at which a run explodes is off by one",
        rule: EXPLOSION,
        variants: &[
            exploding(|table| {
                burst(table, |marbles| {
                    line::runs(marbles).filter(|run| run.len() > 4).collect()
                })
            }),
            exploding(|table| {
                burst(table, |marbles| {
                    line::runs(marbles).filter(|run| run.len() > 2).collect()
                })
            }),
        ],
    },
    KnownMistake {
        name: "only-four",
        does: "only four marbles of a longer run explode",
        rule: EXPLOSION,
        variants: &[exploding(|table| {
            burst(table, |marbles| {
                line::runs(marbles)
                    .filter(is_long)
                    .map(|run| &run[..4])
                    .collect()
            })
        })],
    },
    KnownMistake {
        name: "one-wave",
        does: "runs explode once in a round, and those that then form are left",
        rule: WAVES,
        variants: &[exploding(|table| {
            solver::explode(table);
            false
        })],
    },
    KnownMistake {
        name: "eager-closing",
        does: "each gap is closed as soon as its run explodes, as with a stack",
        rule: WAVES,
        variants: &[
            exploding(|table| {
                burst(table, |marbles| {
                    line::runs(marbles).find(is_long).into_iter().collect()
                })
            }),
            exploding(|table| {
                burst(table, |marbles| {
                    line::runs(marbles).rfind(is_long).into_iter().collect()
                })
            }),
        ],
    },
    KnownMistake {
        name: "unweighted-score",
        does: "an exploding marble scores 1, whatever its value",
        rule: "An exploding run scores its value times its length.",
        variants: &[exploding(|table| {
            let exploded = solver::explode(table);
            table.boom = [0, table.boom.iter().sum(), 0, 0];
            exploded
        })],
    },
    KnownMistake {
        name: "spell-scores",
        does: "the marbles that a spell destroys are scored",
        rule: SPELL,
        variants: &[destroying(|table, spell| {
            for (x, y) in solver::ray(table.beads.len(), spell) {
                table.boom[table.beads[x][y] as usize] += 1;
            }
            solver::destroy(table, spell);
        })],
    },
    KnownMistake {
        name: "short-spell",
        does: "a spell leaves out some of the cells within its distance",
        rule: SPELL,
        variants: &[
            destroying(|table, spell| {
                solver::destroy(
                    table,
                    Spell {
                        distance: spell.distance - 1,
                        ..spell
                    },
                )
            }),
            destroying(|table, spell| {
                for (x, y) in
                    solver::ray(table.beads.len(), spell).skip(usize::from(spell.distance) - 1)
                {
                    table.beads[x][y] = 0;
                }
            }),
        ],
    },
    KnownMistake {
        name: "directions",
        does: "the spells' directions are numbered in another order",
        rule: "d is 1 for up, 2 for down, 3 for left and 4 for right.",
        variants: &[
            destroying(|table, spell| redirect(table, spell, [1, 2, 4, 3])),
            destroying(|table, spell| redirect(table, spell, [2, 1, 3, 4])),
            destroying(|table, spell| redirect(table, spell, [3, 2, 4, 1])),
        ],
    },
    KnownMistake {
        name: "last-group",
        does: "the last run is left out when the line is rewritten",
        rule: REWRITE,
        variants: &[
            grouping(without_last_group),
            grouping(|table| {
                if line::reaches_last_cell(table) {
                    without_last_group(table)
                } else {
                    solver::group(table)
                }
            }),
        ],
    },
    KnownMistake {
        name: "only-group",
        does: "a line that is a single run is lost when it is rewritten",
        rule: REWRITE,
        variants: &[grouping(|table| {
            Some(solver::group(table))
                .filter(|groups| groups.len() > 2)
                .unwrap_or_default()
        })],
    },
    KnownMistake {
        name: "swapped-pair",
        does: "a run is rewritten as its value, then its length",
        rule: REWRITE,
        variants: &[grouping(|table| {
            solver::group(table)
                .chunks(2)
                .flat_map(|pair| [pair[1], pair[0]])
                .collect()
        })],
    },
    KnownMistake {
        name: "empty-run",
        does: "the empty cells after the line are rewritten as a run, so their number becomes a marble",
        rule: "A run is a stretch of equal marbles, and an empty cell is no marble.",
        variants: &[grouping(|table| {
            let empty = table.board.len() - line::marbles(table).len();
            let mut groups = solver::group(table);
            groups.retain(|&bead| bead != 0);
            groups.push(empty as i32);
            groups
        })],
    },
    KnownMistake {
        name: "invented-pair",
        does: "an empty line is rewritten as a run of one, so a marble appears from nowhere",
        rule: EMPTY_LINE,
        variants: &[grouping(|table| {
            let mut groups = solver::group(table);
            groups[0] = groups[0].max(1);
            groups
        })],
    },
    KnownMistake {
        name: "empty-line",
        does: "it reads the first marble of a line that has none",
        rule: EMPTY_LINE,
        variants: &[grouping(|table| group_after_reading(table, 0))],
    },
    KnownMistake {
        name: "one-marble",
        does: "it reads the second marble of a line that has only one",
        rule: EMPTY_LINE,
        variants: &[grouping(|table| {
            if line::marbles(table).is_empty() {
                Vec::new()
            } else {
                group_after_reading(table, 1)
            }
        })],
    },
    KnownMistake {
        name: "stale-tail",
        does: "old marbles stay behind a rewritten line that is shorter",
        rule: LAYING,
        variants: &[laying(|table, groups| {
            let new = groups.iter().copied().filter(|&bead| bead != 0);
            let old = line::marbles(table)
                .into_iter()
                .map(|marble| marble.0)
                .skip(groups.len());
            solver::lay(table, &new.chain(old).collect::<Vec<_>>());
        })],
    },
    KnownMistake {
        name: "cut-short",
        does: "the rewritten line is cut one marble or one pair too early",
        rule: LAYING,
        variants: &[
            laying(|table, groups| lay_short(table, groups, 1)),
            laying(|table, groups| lay_short(table, groups, 2)),
        ],
    },
    KnownMistake {
        name: "overrun",
        does: "a rewritten line that does not fit is written past the spiral's end",
        rule: LAYING,
        variants: &[laying(|table, groups| {
            assert!(groups.len() <= table.board.len(), "index out of bounds");
            solver::lay(table, groups);
        })],
    },
];

const fn destroying(destroy: fn(&mut Table, Spell)) -> Steps {
    Steps { destroy, ..RIGHT }
}

const fn exploding(explode: fn(&mut Table) -> bool) -> Steps {
    Steps { explode, ..RIGHT }
}

const fn grouping(group: fn(&Table) -> Vec<i32>) -> Steps {
    Steps { group, ..RIGHT }
}

const fn laying(lay: fn(&mut Table, &[i32])) -> Steps {
    Steps { lay, ..RIGHT }
}

fn redirect(table: &mut Table, spell: Spell, directions: [u8; 4]) {
    let direction = directions[usize::from(spell.direction) - 1];
    solver::destroy(table, Spell { direction, ..spell });
}

/// A wave in which the stretches that `choose` picks from the line explode.
fn burst(table: &mut Table, choose: fn(&[Marble]) -> Vec<&[Marble]>) -> bool {
    let marbles = line::marbles(table);
    let chosen = choose(&marbles).concat();
    for &(value, (x, y)) in &chosen {
        table.boom[value as usize] += 1;
        table.beads[x][y] = 0;
    }
    !chosen.is_empty()
}

fn spare_last_run(table: &mut Table) -> bool {
    burst(table, |marbles| {
        line::runs(marbles).rev().skip(1).filter(is_long).collect()
    })
}

fn without_last_group(table: &Table) -> Vec<i32> {
    let mut groups = solver::group(table);
    groups.truncate(groups.len() - 2);
    groups
}

fn group_after_reading(table: &Table, place: usize) -> Vec<i32> {
    assert!(place < line::marbles(table).len(), "index out of bounds");
    solver::group(table)
}

fn lay_short(table: &mut Table, groups: &[i32], missing: usize) {
    let kept = groups.len().min(table.board.len() - missing);
    solver::lay(table, &groups[..kept]);
}
