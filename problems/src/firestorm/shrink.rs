use super::{Case, MAX_ICE, exponent};
use crate::board::Board;
use crate::shrink::{lower_each, without};
use crate::{Pass, chunks};

pub(super) fn passes(case: &Case) -> Vec<Pass<'_, Case>> {
    let (board, side) = (&case.board, case.side());
    let with_board = |board: Board| {
        let levels = case
            .levels
            .iter()
            .map(|&level| level.min(exponent(board.side)))
            .collect();
        Some(Case { board, levels })
    };
    let with_levels = |levels: Vec<u8>| {
        (!levels.is_empty()).then(|| Case {
            board: board.clone(),
            levels,
        })
    };
    // The corners, the middles of the edges and the centre, of every smaller size.
    let windows = (2..exponent(side)).map(|top| 1 << top).flat_map(|kept| {
        let starts = [0, side - kept, (side - kept) / 2];
        starts
            .into_iter()
            .flat_map(move |top| starts.map(|left| (kept, top, left)))
    });
    let steps = case.levels.len().min(MAX_ICE as usize) as i8;
    vec![
        Pass::over(windows, move |&(kept, top, left)| {
            with_board(board.crop(kept, top, left))
        })
        .named("crop"),
        Pass::over(chunks(case.levels.len()), move |cut| {
            with_levels(without(&case.levels, cut))
        })
        .named("cut"),
        // A scale model: every other cell, and every level one lower.
        Pass::new(usize::from(side > 4), move |_| {
            let board = Board::from_fn(side / 2, |row, column| board.at(2 * row, 2 * column));
            Some(Case {
                board,
                levels: case
                    .levels
                    .iter()
                    .map(|level| level.saturating_sub(1))
                    .collect(),
            })
        })
        .named("scale down"),
        // More ice than there are levels only adds to the sum.
        Pass::over([1, 2, steps + 1], move |&cap| {
            with_board(board.map(|cell| cell.min(cap)))
        })
        .named("cap cells"),
        Pass::over([32, 8, 1], move |&less| {
            with_board(board.map(|cell| (cell - less).max(cell.min(1))))
        })
        .named("lower all cells"),
        Pass::over(chunks(side * side), move |cells| {
            let mut cleared = board.clone();
            cleared.cells[cells.clone()].fill(0);
            with_board(cleared)
        })
        .named("clear cells"),
        lower_each(
            case.levels.iter().map(|&level| level as i8).collect(),
            move |levels| with_levels(levels.into_iter().map(|level| level as u8).collect()),
        )
        .named("lower levels"),
        lower_each(board.cells.clone(), move |cells| {
            with_board(Board { side, cells })
        })
        .named("lower cells"),
    ]
}
