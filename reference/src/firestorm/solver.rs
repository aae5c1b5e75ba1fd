//! Mirrors the blog post "[백준, 삼성 기출] 20058_마법사 상어와 파이어스톰 (Python)", less its
//! debug print, and keeps its names.

use std::collections::VecDeque;

use sharkfuzz_problems::firestorm::Input;

use crate::grid::{self, Cell, Grid, SIDES, Visited};

/// The steps of the solver.
#[derive(Clone, Copy, Debug)]
pub struct Steps {
    pub(super) rotate: fn(&mut Grid, u8),
    pub(super) melt: fn(&mut Grid, u8),
    pub(super) total_ice: fn(&Grid) -> i64,
    pub(super) max_mass: fn(&Grid) -> i64,
}

pub(super) const RIGHT: Steps = Steps {
    rotate,
    melt: |graph, _| melt(graph),
    total_ice,
    max_mass,
};

/// The step that has just been played.
pub(super) enum Moment {
    Rotated(u8),
    Melted,
    Ended,
}

pub(super) fn rotate(graph: &mut Grid, k: u8) {
    let (m, s) = (graph.len(), 1 << k);
    let mut tmp = vec![vec![0; s]; s];
    for x in (0..m).step_by(s) {
        for y in (0..m).step_by(s) {
            for (row, original) in tmp.iter_mut().zip(&graph[x..]) {
                row.copy_from_slice(&original[y..y + s]);
            }
            for (i, j) in grid::cells(s) {
                graph[x + j][y + s - 1 - i] = tmp[i][j];
            }
        }
    }
}

/// How many neighbours of an icy cell are icy.
pub(super) fn ice3(graph: &Grid, (x, y): Cell) -> i32 {
    let mut count = 0;
    for side in SIDES {
        if let Some((nx, ny)) = grid::step(graph.len(), (x, y), side)
            && graph[nx][ny] >= 1
            && graph[x][y] >= 1
        {
            count += 1;
        }
    }
    count
}

pub(super) fn melt(graph: &mut Grid) {
    let m = graph.len();
    let mut ice_cnt = vec![vec![0; m]; m];
    for (x, y) in grid::cells(m) {
        ice_cnt[x][y] = ice3(graph, (x, y));
    }
    for (x, y) in grid::cells(m) {
        if ice_cnt[x][y] < 3 && graph[x][y] >= 1 {
            graph[x][y] -= 1;
        }
    }
}

pub(super) fn total_ice(graph: &Grid) -> i64 {
    graph.iter().flatten().map(|&ice| i64::from(ice)).sum()
}

/// Floods from `start`, and counts it along with the cells that were not yet visited.
pub(super) fn last(graph: &Grid, start: Cell, visited: &mut Visited) -> i64 {
    let mut queue = VecDeque::from([start]);
    visited[start.0][start.1] = true;
    let mut mass = 1;
    while let Some(cell) = queue.pop_front() {
        for side in SIDES {
            if let Some((nx, ny)) = grid::step(graph.len(), cell, side)
                && !visited[nx][ny]
                && graph[nx][ny] >= 1
            {
                visited[nx][ny] = true;
                queue.push_back((nx, ny));
                mass += 1;
            }
        }
    }
    mass
}

pub(super) fn max_mass(graph: &Grid) -> i64 {
    let m = graph.len();
    let mut visited = vec![vec![false; m]; m];
    let mut max_mass = 0;
    for (i, j) in grid::cells(m) {
        if graph[i][j] > 0 {
            max_mass = max_mass.max(last(graph, (i, j), &mut visited));
        }
    }
    max_mass
}

pub(super) fn play(
    input: &Input,
    steps: &Steps,
    mut watch: impl FnMut(Moment, &Grid),
) -> (i64, i64) {
    let mut graph = grid::nested(input.side, &input.cells);
    let mut magics: VecDeque<u8> = input.levels.iter().copied().collect();
    while let Some(k) = magics.pop_front() {
        (steps.rotate)(&mut graph, k);
        watch(Moment::Rotated(k), &graph);
        (steps.melt)(&mut graph, k);
        watch(Moment::Melted, &graph);
    }
    watch(Moment::Ended, &graph);
    ((steps.total_ice)(&graph), (steps.max_mass)(&graph))
}
