use super::{BLACK, Case, RAINBOW};
use crate::board::Board;
use crate::shrink::{exchange, lower_each, value_pairs};
use crate::{Pass, chunks};

pub(super) fn passes(case: &Case) -> Vec<Pass<'_, Case>> {
    let (board, side) = (&case.board, case.side());
    let with_board = move |board| {
        Some(Case {
            colours: case.colours,
            board,
        })
    };
    let corners = (1..side).flat_map(|kept| {
        let far = side - kept;
        [(0, 0), (far, 0), (0, far), (far, far)].map(|(top, left)| (kept, top, left))
    });
    let fills = chunks(side * side).flat_map(|cells| [(cells.clone(), BLACK), (cells, RAINBOW)]);
    vec![
        Pass::over(corners, move |&(kept, top, left)| {
            with_board(board.crop(kept, top, left))
        })
        .named("crop"),
        Pass::new(if side > 1 { side * side } else { 0 }, move |at| {
            with_board(board.without(at / side, at % side))
        })
        .named("cut"),
        // Merge two colours, then give the commoner one the lower number.
        Pass::over(value_pairs(case.colours), move |&(low, high)| {
            with_board(board.map(|cell| if cell == high { low } else { cell }))
        })
        .named("merge colours"),
        Pass::over(value_pairs(case.colours), move |&pair| {
            with_board(board.map(|cell| exchange(cell, pair)))
        })
        .named("swap values"),
        Pass::new(1, |_| {
            let colours = board.cells.iter().copied().fold(1, i8::max);
            Some(Case {
                colours,
                board: board.clone(),
            })
        })
        .named("drop unused colours"),
        Pass::over(fills, move |(cells, block)| {
            let mut filled = board.clone();
            filled.cells[cells.clone()].fill(*block);
            with_board(filled)
        })
        .named("clear cells"),
        lower_each(board.cells.clone(), move |cells| {
            with_board(Board { side, cells })
        })
        .named("lower cells"),
    ]
}
