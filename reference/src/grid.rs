//! Boards as lists of rows, which is how the published Python solutions hold them.

pub(crate) type Grid = Vec<Vec<i32>>;

pub(crate) type Visited = Vec<Vec<bool>>;

/// A row and a column, from 0.
pub(crate) type Cell = (usize, usize);

/// The steps up, down, left and right.
pub(crate) const SIDES: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

pub(crate) fn nested(side: usize, cells: &[i8]) -> Grid {
    let row = |row: &[i8]| row.iter().map(|&cell| i32::from(cell)).collect();
    cells.chunks(side).map(row).collect()
}

/// The cell one step away, if it is on the board.
pub(crate) fn step(side: usize, (x, y): Cell, (dx, dy): (isize, isize)) -> Option<Cell> {
    let (nx, ny) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
    (nx < side && ny < side).then_some((nx, ny))
}

/// Every cell, row by row.
pub(crate) fn cells(side: usize) -> impl Iterator<Item = Cell> {
    (0..side).flat_map(move |x| (0..side).map(move |y| (x, y)))
}

/// Writes a count with its noun, as in "1 block" and "2 blocks".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The eight directions, clockwise from up.
pub(crate) const COMPASS: [(isize, isize); 8] = [
    (-1, 0),
    (-1, 1),
    (0, 1),
    (1, 1),
    (1, 0),
    (1, -1),
    (0, -1),
    (-1, -1),
];

pub(crate) fn rows(side: usize, cells: &[i32]) -> Grid {
    cells.chunks(side).map(<[i32]>::to_vec).collect()
}

/// The cells that share a side with this one.
pub(crate) fn neighbours(side: usize, cell: Cell) -> impl Iterator<Item = Cell> {
    SIDES.into_iter().filter_map(move |it| step(side, cell, it))
}

/// Turns each cell of a board into a number.
pub(crate) fn map<T>(board: &[Vec<T>], value: impl Fn(&T) -> i32) -> Grid {
    let row = |row: &Vec<T>| row.iter().map(&value).collect();
    board.iter().map(row).collect()
}

/// Writes a cell as the statements do, counting from 1: "(1, 2)".
pub(crate) fn named((row, column): Cell) -> String {
    format!("({}, {})", row + 1, column + 1)
}
