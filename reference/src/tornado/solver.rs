use sharkfuzz_problems::tornado::Input;

use crate::Log;
use crate::grid::{self, Cell, Grid, named};
use crate::signals::phrases;

phrases!(Event {
    NothingLost: "no sand is lost",
    OnePercent: "a cell has 100 or more, so that every share counts",
    Rounded: "two shares of a pair are less than their joint share",
    AllAhead: "a cell has so little sand that all of it goes ahead",
    LastCell: "the last cell has sand when the tornado comes",
    Piled: "a cell has more than 1,000",
});

phrases!(Count {
    Lost: "sand lost",
    Fullest: "sand in a cell",
});

pub(super) type Direction = (isize, isize);

/// The directions of the spiral's legs: left, down, right and up.
const TURNS: [Direction; 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

/// How far ahead and to the side a share lands, and its percentage. All but the last are pairs.
pub(super) const SHARES: [(isize, isize, i32); 9] = [
    (-1, -1, 1),
    (-1, 1, 1),
    (0, -1, 7),
    (0, 1, 7),
    (0, -2, 2),
    (0, 2, 2),
    (1, -1, 10),
    (1, 1, 10),
    (2, 0, 5),
];

/// The cell that the tornado enters, its direction, and the sand that was there.
#[derive(Clone, Copy)]
pub(super) struct Gust {
    pub(super) cell: Cell,
    pub(super) direction: Direction,
    pub(super) sand: i32,
}

#[derive(Clone, Copy)]
pub struct Steps {
    /// How many steps the last leg has, on a board of this side.
    pub(super) last_leg: fn(usize) -> usize,
    /// Scatters one cell's sand, and returns how much is lost.
    pub(super) scatter: fn(&mut Grid, Gust) -> i32,
}

pub(super) const RIGHT: Steps = Steps {
    last_leg: |side| side - 1,
    scatter,
};

impl Gust {
    /// Drops sand so far ahead and to the side, and returns how much of it is lost.
    pub(super) fn drop(self, board: &mut Grid, ahead: isize, aside: isize, sand: i32) -> i32 {
        let (dr, dc) = self.direction;
        let offset = (ahead * dr + aside * dc, ahead * dc + aside * dr);
        match grid::step(board.len(), self.cell, offset) {
            Some((r, c)) => board[r][c] += sand,
            None => return sand,
        }
        0
    }

    /// Drops the nine shares. Returns their sum, and how much of it is lost.
    pub(super) fn drop_shares(self, board: &mut Grid) -> (i32, i32) {
        let (mut sum, mut lost) = (0, 0);
        for (ahead, aside, percent) in SHARES {
            let share = self.sand * percent / 100;
            sum += share;
            lost += self.drop(board, ahead, aside, share);
        }
        (sum, lost)
    }
}

pub(super) fn scatter(board: &mut Grid, gust: Gust) -> i32 {
    let (shared, lost) = gust.drop_shares(board);
    lost + gust.drop(board, 1, 0, gust.sand - shared)
}

pub(super) fn play(input: &Input, steps: &Steps, log: &mut Log<'_>) -> i64 {
    let side = input.side;
    let mut board = grid::rows(side, &input.sand);
    log.start("Each cell shows its sand, and the score is the sand that is lost. A round is a leg of the spiral.", || board.clone());
    let (mut cell, mut lost) = ((side / 2, side / 2), 0);
    for leg in 0..2 * side - 1 {
        let direction = TURNS[leg % 4];
        let length = match leg / 2 + 1 {
            length if length < side => length,
            _ => (steps.last_leg)(side),
        };
        for _ in 0..length {
            cell = grid::step(side, cell, direction).expect("the spiral is on the board");
            let sand = std::mem::take(&mut board[cell.0][cell.1]);
            let gone = (steps.scatter)(
                &mut board,
                Gust {
                    cell,
                    direction,
                    sand,
                },
            );
            lost += i64::from(gone);
            log.observe(|it| {
                it.note(Event::OnePercent, sand >= 100);
                it.note(Event::Rounded, sand * 7 / 100 * 2 < sand * 14 / 100);
                it.note(Event::AllAhead, (1..10).contains(&sand));
                it.note(Event::LastCell, cell == (0, 0) && sand > 0);
                it.note(Event::Piled, sand > 1000);
                it.raise(Count::Fullest, sand as usize);
            });
            log.show("blow", lost, || {
                let reason = format!(
                    "The tornado enters {} and scatters {sand}, of which {gone} is lost.",
                    named(cell)
                );
                (board.clone(), vec![cell], reason)
            });
        }
        log.end_round(lost, || lines_around(&board, cell, direction));
    }
    log.observe(|it| {
        it.note(Event::NothingLost, lost == 0);
        it.raise(Count::Lost, lost as usize);
    });
    lost
}

fn lines_around(board: &Grid, (r, c): Cell, direction: Direction) -> Vec<i32> {
    let value = |(aside, along)| {
        let cell = match direction {
            (0, _) => grid::step(board.len(), (r, along), (aside, 0)),
            _ => grid::step(board.len(), (along, c), (0, aside)),
        };
        cell.map_or(0, |(r, c)| board[r][c])
    };
    let places = (-2..=2).flat_map(|aside| (0..board.len()).map(move |along| (aside, along)));
    places.map(value).collect()
}
