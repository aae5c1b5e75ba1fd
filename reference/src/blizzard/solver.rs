//! Mirrors the second solution in the blog post "[백준] 21611 마법사 상어와 블리자드", and keeps
//! its names. It never closes a gap: every pass along the spiral skips the empty cells instead.

use sharkfuzz_problems::blizzard::{Input, Spell};

use crate::grid::{self, Cell, Grid, SIDES};

/// The state of a game, which the blog post keeps in globals.
pub(super) struct Table {
    pub(super) beads: Grid,
    /// The cells in the spiral's order.
    pub(super) board: Vec<Cell>,
    /// How many marbles of each value have exploded.
    pub(super) boom: [i64; 4],
}

/// The steps of the solver.
#[derive(Clone, Copy, Debug)]
pub struct Steps {
    pub(super) destroy: fn(&mut Table, Spell),
    /// Plays one wave, and returns whether to look for another.
    pub(super) explode: fn(&mut Table) -> bool,
    pub(super) group: fn(&Table) -> Vec<i32>,
    pub(super) lay: fn(&mut Table, &[i32]),
}

pub(super) const RIGHT: Steps = Steps {
    destroy,
    explode,
    group,
    lay,
};

/// The step that has just been played.
pub(super) enum Moment {
    Started,
    Destroyed(Spell),
    /// A wave is over. This includes the last one, in which nothing explodes.
    Exploded,
    Regrouped,
}

/// Walks each ring from the one inside it: left, down, right, up and left again.
pub(super) fn spiral(n: usize) -> Vec<Cell> {
    let mut board = Vec::with_capacity(n * n);
    let mut cell = (n / 2, n / 2);
    for i in 1..=n / 2 {
        let ring = n / 2 - i..=n / 2 + i;
        for direction in [(0, -1), (1, 0), (0, 1), (-1, 0), (0, -1)] {
            while let Some(next) =
                grid::step(n, cell, direction).filter(|(x, y)| ring.contains(x) && ring.contains(y))
            {
                board.push(next);
                cell = next;
            }
        }
    }
    board
}

/// The cells that a spell hits, from the centre outward.
pub(super) fn ray(n: usize, spell: Spell) -> impl Iterator<Item = Cell> {
    let direction = SIDES[usize::from(spell.direction) - 1];
    let cells = std::iter::successors(Some((n / 2, n / 2)), move |&cell| {
        grid::step(n, cell, direction)
    });
    cells.skip(1).take(spell.distance.into())
}

pub(super) fn destroy(table: &mut Table, spell: Spell) {
    for (x, y) in ray(table.beads.len(), spell) {
        table.beads[x][y] = 0;
    }
}

pub(super) fn explode(Table { beads, board, boom }: &mut Table) -> bool {
    let mut flag_boom = false;
    let mut end_run = |beads: &mut Grid, prev: i32, removes: &[usize]| {
        if removes.len() >= 4 {
            boom[prev as usize] += removes.len() as i64;
            for &r in removes {
                let (x, y) = board[r];
                beads[x][y] = 0;
            }
            flag_boom = true;
        }
    };

    let mut prev = 0;
    let mut removes = Vec::with_capacity(8);
    for (idx, &(i, j)) in board.iter().enumerate() {
        let now = beads[i][j];
        if now == 0 {
            continue;
        } else if prev == now {
            removes.push(idx);
        } else {
            end_run(beads, prev, &removes);
            prev = now;
            removes.clear();
            removes.push(idx);
        }
    }
    end_run(beads, prev, &removes);
    flag_boom
}

pub(super) fn group(table: &Table) -> Vec<i32> {
    let (mut prev, mut cnt) = (0, 0);
    let mut groups = Vec::with_capacity(2 * table.board.len());
    for &(i, j) in &table.board {
        let now = table.beads[i][j];
        if now == 0 {
            continue;
        } else if prev == now {
            cnt += 1;
        } else {
            groups.extend([cnt, prev]);
            prev = now;
            cnt = 1;
        }
    }
    // The first pair is the `0, 0` from before the first marble.
    [groups.get(2..).unwrap_or(&[]), &[cnt, prev]].concat()
}

pub(super) fn lay(table: &mut Table, groups: &[i32]) {
    let n = table.beads.len();
    table.beads = vec![vec![0; n]; n];
    for (&(i, j), &bead) in table.board.iter().zip(groups) {
        table.beads[i][j] = bead;
    }
}

pub(super) fn answer(boom: &[i64; 4]) -> i64 {
    (1..4).map(|i| i as i64 * boom[i]).sum()
}

pub(super) fn play(input: &Input, steps: &Steps, mut watch: impl FnMut(Moment, &Table)) -> i64 {
    let n = input.side;
    let mut table = Table {
        beads: grid::nested(n, &input.cells),
        board: spiral(n),
        boom: [0; 4],
    };
    watch(Moment::Started, &table);

    for &spell in &input.spells {
        (steps.destroy)(&mut table, spell);
        watch(Moment::Destroyed(spell), &table);

        let mut flag_boom = true;
        while flag_boom {
            flag_boom = (steps.explode)(&mut table);
            watch(Moment::Exploded, &table);
        }

        let groups = (steps.group)(&table);
        (steps.lay)(&mut table, &groups);
        watch(Moment::Regrouped, &table);
    }
    answer(&table.boom)
}
