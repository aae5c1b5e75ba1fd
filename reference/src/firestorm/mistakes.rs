use super::regions::{regions, regions_by};
use super::solver::{self, RIGHT, Steps};
use crate::KnownMistake;
use crate::grid::{self, Cell, Grid, SIDES, Visited};

const ROTATION: &str =
    "The contents of each square turn a quarter clockwise: (i, j) goes to (j, w-1-i).";
const MELTING: &str = "Each icy cell with fewer than three icy neighbours loses 1.";
const EDGE: &str = "Outside the board there is no ice, so an icy corner always melts.";
const REGION: &str = "The second line is the number of cells in the largest region of icy cells that share sides, or 0.";

/// Python's default limit on recursion.
const STACK_FRAMES: usize = 1000;

pub(super) const ALL: &[KnownMistake<Steps>] = &[
    KnownMistake {
        name: "counter-clockwise",
        does: "the squares turn counter-clockwise",
        rule: ROTATION,
        variants: &[rotating(|graph, k| {
            rearrange(graph, k, |w, (i, j)| (w - 1 - j, i))
        })],
    },
    KnownMistake {
        name: "mirrored",
        does: "the squares are mirrored along a diagonal instead of turned",
        rule: ROTATION,
        variants: &[
            rotating(|graph, k| rearrange(graph, k, |_, (i, j)| (j, i))),
            rotating(|graph, k| rearrange(graph, k, |w, (i, j)| (w - 1 - j, w - 1 - i))),
        ],
    },
    KnownMistake {
        name: "quadrants-only",
        does: "a square's four quadrants move round, but their contents do not turn",
        rule: ROTATION,
        variants: &[rotating(|graph, k| {
            rearrange(graph, k, |w, (i, j)| {
                let half = w.div_ceil(2);
                (
                    j / half * half + i % half,
                    (w - half) * (1 - i / half) + j % half,
                )
            });
        })],
    },
    KnownMistake {
        name: "melt-in-place",
        does: "cells melt one by one, so a cell that has just reached 0 affects later ones",
        rule: "Every cell is judged on the board as the turn left it.",
        variants: &[melting(|graph, _| {
            for (x, y) in grid::cells(graph.len()) {
                graph[x][y] -= i32::from(graph[x][y] > 0 && solver::ice3(graph, (x, y)) < 3);
            }
        })],
    },
    KnownMistake {
        name: "level-zero",
        does: "nothing melts at level 0",
        rule: "Level 0 moves nothing, but the ice melts all the same.",
        variants: &[melting(|graph, k| {
            if k > 0 {
                solver::melt(graph);
            }
        })],
    },
    KnownMistake {
        name: "negative-ice",
        does: "cells without ice melt too, and go below 0",
        rule: MELTING,
        variants: &[
            melting(|graph, _| {
                melt_where(graph, |graph, cell| {
                    neighbours(graph, cell, |ice| ice > 0) < 3
                })
            }),
            melting(|graph, _| {
                melt_where(graph, |graph, cell| {
                    neighbours(graph, cell, |ice| ice != 0) < 3
                })
            }),
        ],
    },
    KnownMistake {
        name: "melt-threshold",
        does: "the number of icy neighbours that keeps a cell from melting is off by one",
        rule: MELTING,
        variants: &[
            melting(|graph, _| {
                melt_where(graph, |graph, cell| {
                    is_icy(graph, cell) && solver::ice3(graph, cell) < 4
                })
            }),
            melting(|graph, _| {
                melt_where(graph, |graph, cell| {
                    is_icy(graph, cell) && solver::ice3(graph, cell) < 2
                })
            }),
        ],
    },
    KnownMistake {
        name: "icy-outside",
        does: "the outside of the board counts as ice",
        rule: EDGE,
        variants: &[melting(|graph, _| {
            melt_where(graph, |graph, cell| {
                is_icy(graph, cell) && neighbours(graph, cell, |ice| ice == 0) > 1
            });
        })],
    },
    KnownMistake {
        name: "wrap-around",
        does: "the neighbours of the first row and column come from the far side, as index -1 does in Python",
        rule: EDGE,
        variants: &[melting(|graph, _| {
            melt_where(graph, |graph, (x, y)| {
                let far = graph.len() - 1;
                let wrapped = [x == 0 && graph[far][y] > 0, y == 0 && graph[x][far] > 0];
                is_icy(graph, (x, y))
                    && solver::ice3(graph, (x, y)) + wrapped.map(i32::from).iter().sum::<i32>() < 3
            });
        })],
    },
    KnownMistake {
        name: "short-sum",
        does: "the sum is kept in 16 bits",
        rule: "The sum can exceed 400,000.",
        variants: &[Steps {
            total_ice: |graph| (solver::total_ice(graph) as i16).into(),
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "region-ice",
        does: "a region is measured by its ice instead of its cells",
        rule: REGION,
        variants: &[measuring(|graph| {
            let ice =
                |region: &Vec<Cell>| region.iter().map(|&(x, y)| i64::from(graph[x][y])).sum();
            regions(graph).iter().map(ice).max().unwrap_or(0)
        })],
    },
    KnownMistake {
        name: "phantom-region",
        does: "a board without ice has a largest region other than 0",
        rule: REGION,
        variants: &[
            measuring(|graph| solver::max_mass(graph).max(1)),
            measuring(|graph| {
                Some(solver::max_mass(graph))
                    .filter(|&mass| mass > 0)
                    .unwrap_or(-1)
            }),
        ],
    },
    KnownMistake {
        name: "flood-from-empty",
        does: "a flood may start on a cell without ice, and so joins the regions around it",
        rule: REGION,
        variants: &[
            measuring(|graph| flood_from_anywhere(graph, 0)),
            measuring(|graph| flood_from_anywhere(graph, 1)),
        ],
    },
    KnownMistake {
        name: "diagonal-region",
        does: "cells that touch only at a corner count as one region",
        rule: REGION,
        variants: &[measuring(|graph| {
            let moves = [SIDES, [(-1, -1), (-1, 1), (1, -1), (1, 1)]].concat();
            regions_by(graph, &moves)
                .iter()
                .map(Vec::len)
                .max()
                .unwrap_or(0) as i64
        })],
    },
    KnownMistake {
        name: "not-the-largest",
        does: "it prints the size of the last region, or of all together, instead of the largest",
        rule: REGION,
        variants: &[
            measuring(|graph| regions(graph).last().map_or(0, Vec::len) as i64),
            measuring(|graph| regions(graph).concat().len() as i64),
        ],
    },
    KnownMistake {
        name: "deep-flood",
        does: "a recursive flood runs out of stack on a large region",
        rule: "A region can have 4096 cells.",
        variants: &[measuring(|graph| {
            let mut visited = vec![vec![false; graph.len()]; graph.len()];
            grid::cells(graph.len()).for_each(|cell| descend(graph, cell, &mut visited, 0));
            solver::max_mass(graph)
        })],
    },
];

const fn rotating(rotate: fn(&mut Grid, u8)) -> Steps {
    Steps { rotate, ..RIGHT }
}

const fn melting(melt: fn(&mut Grid, u8)) -> Steps {
    Steps { melt, ..RIGHT }
}

const fn measuring(max_mass: fn(&Grid) -> i64) -> Steps {
    Steps { max_mass, ..RIGHT }
}

/// Moves each cell within its square to where `target` says, given the square's width.
fn rearrange(graph: &mut Grid, level: u8, target: fn(usize, Cell) -> Cell) {
    let (old, w) = (graph.clone(), 1 << level);
    for (x, y) in grid::cells(old.len()) {
        let (i, j) = target(w, (x % w, y % w));
        graph[x / w * w + i][y / w * w + j] = old[x][y];
    }
}

fn melt_where(graph: &mut Grid, melts: fn(&Grid, Cell) -> bool) {
    let melting: Vec<Cell> = grid::cells(graph.len())
        .filter(|&cell| melts(graph, cell))
        .collect();
    melting.into_iter().for_each(|(x, y)| graph[x][y] -= 1);
}

fn is_icy(graph: &Grid, (x, y): Cell) -> bool {
    graph[x][y] > 0
}

fn neighbours(graph: &Grid, cell: Cell, counts: fn(i32) -> bool) -> usize {
    let around = SIDES
        .iter()
        .filter_map(|&side| grid::step(graph.len(), cell, side));
    around.filter(|&(x, y)| counts(graph[x][y])).count()
}

/// The largest region, if a flood may start on any cell. `empty_start` is what a starting cell
/// without ice adds to the size.
fn flood_from_anywhere(graph: &Grid, empty_start: i64) -> i64 {
    let mut visited = vec![vec![false; graph.len()]; graph.len()];
    let mass = |cell| {
        solver::last(graph, cell, &mut visited)
            - i64::from(!is_icy(graph, cell)) * (1 - empty_start)
    };
    grid::cells(graph.len()).map(mass).max().unwrap_or(0)
}

fn descend(graph: &Grid, (x, y): Cell, visited: &mut Visited, depth: usize) {
    if is_icy(graph, (x, y)) && !std::mem::replace(&mut visited[x][y], true) {
        assert!(depth < STACK_FRAMES, "maximum recursion depth exceeded");
        for next in SIDES
            .iter()
            .filter_map(|&side| grid::step(graph.len(), (x, y), side))
        {
            descend(graph, next, visited, depth + 1);
        }
    }
}
