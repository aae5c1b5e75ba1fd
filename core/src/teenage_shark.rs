//! BOJ 19236. A position is a few bytes that each branch of the search copies, and a table holds
//! every move of a fish.

use sharkfuzz_problems::teenage_shark::Input;
use sharkfuzz_problems::{Round, Watcher};

use crate::bits::ones;

const OFF: u8 = 16;
/// What an empty cell holds. It has an entry in `places` like a fish, so that every move is a plain
/// swap.
const NOBODY: u8 = 16;

/// For a cell and a heading, the next cell.
const AHEAD: [[u8; 8]; 16] = {
    const STEPS: [(i8, i8); 8] = [
        (-1, 0),
        (-1, -1),
        (0, -1),
        (1, -1),
        (1, 0),
        (1, 1),
        (0, 1),
        (-1, 1),
    ];
    let mut table = [[OFF; 8]; 16];
    let mut at = 0;
    while at < 128 {
        let (row, column) = (
            (at / 32) as i8 + STEPS[at % 8].0,
            (at / 8 % 4) as i8 + STEPS[at % 8].1,
        );
        if row >= 0 && row < 4 && column >= 0 && column < 4 {
            table[at / 8][at % 8] = (4 * row + column) as u8;
        }
        at += 1;
    }
    table
};

/// A fish's 8 × cell + heading after its move, indexed by the shark's cell and then by that number
/// before the move.
static MOVES: [[u8; 128]; 16] = {
    let mut table = [[0; 128]; 16];
    let mut at = 0;
    while at < 16 * 128 {
        let (shark, cell, mut heading) = (at / 128, at / 8 % 16, at % 8);
        while AHEAD[cell][heading] == OFF || AHEAD[cell][heading] == shark as u8 {
            heading = (heading + 1) % 8;
        }
        table[shark][at % 128] = 8 * AHEAD[cell][heading] + heading as u8;
        at += 1;
    }
    table
};

/// A position of the game. Fish and headings count from 0.
#[derive(Clone, Copy)]
struct GameState {
    fish_in: [u8; 16],
    /// For each fish, 8 × cell + heading.
    places: [u8; 17],
    living: u16,
    shark: u8,
    score: u8,
}

/// The greatest sum of fish numbers that the shark can eat.
pub fn play(input: &Input, mut watcher: Watcher<'_>) -> i64 {
    let mut full = GameState {
        fish_in: [0; 16],
        places: [0; 17],
        living: u16::MAX,
        shark: 0,
        score: 0,
    };
    for (cell, [number, heading]) in input.fish.into_iter().enumerate() {
        full.fish_in[cell] = number as u8 - 1;
        full.places[number - 1] = (8 * cell + heading - 1) as u8;
    }
    let start = full.after_meal(0);
    let mut show = |game: &GameState, score: u8| {
        if let Some(watcher) = &mut watcher {
            watcher(Round {
                values: &game.values(),
                score: score.into(),
            });
        }
        score
    };
    let first = show(&start, start.score);
    let totals = start.picks().map(|cell| {
        let next = start.after_meal(cell);
        show(&next, next.best())
    });
    totals.fold(first, u8::max).into()
}

impl GameState {
    /// The shark eats the fish in `cell`, and the others move.
    #[inline(always)]
    fn after_meal(mut self, cell: u8) -> Self {
        let eaten = std::mem::replace(&mut self.fish_in[usize::from(cell % 16)], NOBODY) % 16;
        self.living &= !(1 << eaten);
        self.score += eaten + 1;
        self.shark = self.places[usize::from(eaten)];
        let moves = &MOVES[usize::from(cell % 16)];
        for fish in ones(self.living.into()) {
            let from = self.places[fish % 16] % 128;
            let to = moves[usize::from(from)] % 128;
            let other = std::mem::replace(&mut self.fish_in[usize::from(to / 8)], fish as u8);
            self.fish_in[usize::from(from / 8)] = other;
            self.places[fish % 16] = to;
            let displaced = &mut self.places[usize::from(other)];
            *displaced = (from & !7) | (*displaced & 7);
        }
        self
    }

    /// The cells of the fish that the shark can reach, the nearest first.
    fn picks(&self) -> impl Iterator<Item = u8> {
        let ahead = |cell: &u8| {
            Some(AHEAD[usize::from(cell % 16)][usize::from(self.shark % 8)]).filter(|&it| it != OFF)
        };
        std::iter::successors(ahead(&(self.shark / 8)), ahead)
            .filter(|&cell| self.fish_in[usize::from(cell % 16)] != NOBODY)
    }

    fn best(&self) -> u8 {
        self.picks().fold(self.score, |best, cell| {
            best.max(self.after_meal(cell).best())
        })
    }

    fn values(&self) -> [i32; 16] {
        self.fish_in.map(|fish| match fish {
            NOBODY => 0,
            _ => 10 * i32::from(fish + 1) + i32::from(self.places[usize::from(fish)] % 8 + 1),
        })
    }
}
