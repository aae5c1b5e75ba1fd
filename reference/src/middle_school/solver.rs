//! Mirrors the blog post "[백준] 21609. 상어 중학교 (파이썬)", and keeps its names.

use std::collections::VecDeque;

use sharkfuzz_problems::middle_school::Input;

use crate::grid::{self, Cell, Grid, SIDES, Visited};

pub(super) const EMPTY: i32 = -2;
pub(super) const BLACK: i32 = -1;
pub(super) const RAINBOW: i32 = 0;

/// The state of a game, which the blog post keeps in globals.
pub(super) struct Table {
    pub(super) block: Grid,
    pub(super) score: i64,
}

/// A group of blocks. The derived order is the rules' order, because the anchor is the first of
/// `blocks`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Group {
    pub(super) size: usize,
    pub(super) rainbows: usize,
    /// The coloured blocks, then the rainbows.
    pub(super) blocks: Vec<Cell>,
}

/// The steps of the solver.
#[derive(Clone, Copy, Debug)]
pub struct Steps {
    pub(super) starts_group: fn(i32) -> bool,
    pub(super) find_block: fn(&Grid, &mut Visited, Cell) -> Group,
    pub(super) is_group: fn(&Group) -> bool,
    pub(super) sort: fn(&mut [Group]),
    pub(super) remove_block: fn(&mut Table, &Group),
    pub(super) gravity: [fn(&mut Grid); 2],
    pub(super) rotate_block: fn(&Grid) -> Grid,
}

pub(super) const RIGHT: Steps = Steps {
    starts_group: |block| block >= 1,
    find_block,
    is_group: |group| group.size >= 2,
    sort: |groups| groups.sort_by(|a, b| b.cmp(a)),
    remove_block,
    gravity: [gravity, gravity],
    rotate_block,
};

/// The step that has just been played.
pub(super) enum Moment<'a> {
    /// All groups are found and sorted. The first is the chosen one, and is still on the board.
    Sorted(&'a [Group]),
    Removed,
    Fell,
    Rotated,
    FellAgain,
}

pub(super) fn find_block(block: &Grid, visited: &mut Visited, start: Cell) -> Group {
    let block_num = block[start.0][start.1];
    let mut queue = VecDeque::from([start]);
    let mut normals = vec![start];
    let mut rainbows = Vec::new();

    while let Some(cell) = queue.pop_front() {
        for side in SIDES {
            let Some((nx, ny)) = grid::step(block.len(), cell, side) else {
                continue;
            };
            if block[nx][ny] == RAINBOW && !visited[nx][ny] {
                queue.push_back((nx, ny));
                rainbows.push((nx, ny));
                visited[nx][ny] = true;
            } else if block[nx][ny] == block_num && !visited[nx][ny] {
                queue.push_back((nx, ny));
                normals.push((nx, ny));
                visited[nx][ny] = true;
            }
        }
    }

    // Another colour may claim the same rainbows.
    for &(x, y) in &rainbows {
        visited[x][y] = false;
    }

    Group {
        size: normals.len() + rainbows.len(),
        rainbows: rainbows.len(),
        blocks: [normals, rainbows].concat(),
    }
}

pub(super) fn remove_block(table: &mut Table, group: &Group) {
    table.score += group.size.pow(2) as i64;
    for &(x, y) in &group.blocks {
        table.block[x][y] = EMPTY;
    }
}

pub(super) fn gravity(block: &mut Grid) {
    let n = block.len();
    for i in (0..n - 1).rev() {
        for j in 0..n {
            if block[i][j] != BLACK {
                let mut pointer = i;
                while pointer + 1 < n && block[pointer + 1][j] == EMPTY {
                    block[pointer + 1][j] = block[pointer][j];
                    block[pointer][j] = EMPTY;
                    pointer += 1;
                }
            }
        }
    }
}

pub(super) fn rotate_block(block: &Grid) -> Grid {
    let n = block.len();
    let mut tmp = vec![vec![0; n]; n];
    for (i, j) in grid::cells(n) {
        tmp[n - j - 1][i] = block[i][j];
    }
    tmp
}

pub(super) fn play(input: &Input, steps: &Steps, mut watch: impl FnMut(Moment<'_>, &Table)) -> i64 {
    let n = input.side;
    let mut table = Table {
        block: grid::nested(n, &input.cells),
        score: 0,
    };

    loop {
        let mut visited = vec![vec![false; n]; n];
        let mut groups = Vec::new();
        for (i, j) in grid::cells(n) {
            if (steps.starts_group)(table.block[i][j]) && !visited[i][j] {
                visited[i][j] = true;
                let group = (steps.find_block)(&table.block, &mut visited, (i, j));
                if (steps.is_group)(&group) {
                    groups.push(group);
                }
            }
        }

        (steps.sort)(&mut groups);
        if groups.is_empty() {
            return table.score;
        }
        watch(Moment::Sorted(&groups), &table);

        (steps.remove_block)(&mut table, &groups[0]);
        watch(Moment::Removed, &table);
        (steps.gravity[0])(&mut table.block);
        watch(Moment::Fell, &table);
        table.block = (steps.rotate_block)(&table.block);
        watch(Moment::Rotated, &table);
        (steps.gravity[1])(&mut table.block);
        watch(Moment::FellAgain, &table);
    }
}
