//! The regions of a board as lists of cells, for mistakes, signals and stories.

use crate::grid::{self, Cell, Grid, SIDES};

/// Regions whose cells share sides, in reading order.
pub(super) fn regions(graph: &Grid) -> Vec<Vec<Cell>> {
    regions_by(graph, &SIDES)
}

/// Regions whose cells are one of `moves` apart.
pub(super) fn regions_by(graph: &Grid, moves: &[(isize, isize)]) -> Vec<Vec<Cell>> {
    flood(graph, moves).0
}

/// The regions, and the most cells that waited in the flood's queue at one time.
pub(super) fn flood(graph: &Grid, moves: &[(isize, isize)]) -> (Vec<Vec<Cell>>, usize) {
    let mut left = graph.clone();
    let mut claim = |(x, y): Cell| std::mem::take(&mut left[x][y]) > 0;
    let (mut regions, mut longest_queue) = (Vec::new(), 0);
    for start in grid::cells(graph.len()) {
        if !claim(start) {
            continue;
        }
        let (mut region, mut next) = (vec![start], 0);
        while let Some(&cell) = region.get(next) {
            let around = moves
                .iter()
                .filter_map(|&step| grid::step(graph.len(), cell, step));
            region.extend(around.filter(|&neighbour| claim(neighbour)));
            next += 1;
            longest_queue = longest_queue.max(region.len() - next);
        }
        regions.push(region);
    }
    (regions, longest_queue)
}
