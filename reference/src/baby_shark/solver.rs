use std::collections::VecDeque;

use sharkfuzz_problems::baby_shark::Input;

use crate::Log;
use crate::Signals;
use crate::grid::{self, Cell, Grid, named};
use crate::signals::phrases;

phrases!(Event {
    NoMeal: "the shark never eats",
    RowTie: "the row settles a tie",
    ColumnTie: "the column settles a tie",
    FirstFoundLoses: "the fish that a search finds first loses a tie",
    Detour: "a larger fish makes the way longer",
    CrossesEqual: "the way leads over a fish of the shark's size",
    Grows: "the shark grows",
    GrowsTwice: "the shark grows twice",
    SizeTen: "the shark reaches size 10",
    WalledOff: "an edible fish is left out of reach",
    AllEaten: "every fish is eaten",
});

phrases!(Count {
    Time: "time",
    Walk: "steps to one meal",
    Meals: "meals",
    Tied: "nearest fish",
});

pub(super) const SHARK: i32 = 9;

pub(super) struct Shark {
    pub(super) cell: Cell,
    pub(super) size: i32,
    /// The meals since the shark last grew.
    pub(super) meals: i32,
}

/// The length of a path, and its end.
pub(super) type Journey = (usize, Cell);

#[derive(Clone, Copy)]
pub struct Steps {
    /// What the shark's first cell holds once the shark has left.
    pub(super) start: i32,
    /// Whether the shark may enter a cell. Like `is_edible`, it takes what the cell holds and the
    /// shark's size.
    pub(super) is_open: fn(i32, i32) -> bool,
    pub(super) is_edible: fn(i32, i32) -> bool,
    pub(super) choose: fn(&Steps, &Grid, &Shark) -> Option<Journey>,
    pub(super) eat: fn(&mut Shark),
}

pub(super) const RIGHT: Steps = Steps {
    start: 0,
    is_open: |fish, size| fish <= size,
    is_edible: |fish, size| 0 < fish && fish < size,
    choose: |steps, sea, shark| nearest(steps, sea, shark).into_iter().min(),
    eat: |shark| {
        shark.meals += 1;
        if shark.meals == shark.size {
            (shark.size, shark.meals) = (shark.size + 1, 0);
        }
    },
};

/// The nearest edible fish, in the order of a search that tries up, left, right and down.
pub(super) fn nearest(steps: &Steps, sea: &Grid, shark: &Shark) -> Vec<Journey> {
    let mut seen = vec![vec![false; sea.len()]; sea.len()];
    seen[shark.cell.0][shark.cell.1] = true;
    let (mut queue, mut found) = (VecDeque::from([(0, shark.cell)]), Vec::<Journey>::new());
    while let Some((length, cell)) = queue.pop_front() {
        if found.first().is_some_and(|first| first.0 < length) {
            break;
        }
        if length > 0 && (steps.is_edible)(sea[cell.0][cell.1], shark.size) {
            found.push((length, cell));
        }
        for side in [(-1, 0), (0, -1), (0, 1), (1, 0)] {
            if let Some((r, c)) = grid::step(sea.len(), cell, side)
                && !seen[r][c]
                && (steps.is_open)(sea[r][c], shark.size)
            {
                seen[r][c] = true;
                queue.push_back((length + 1, (r, c)));
            }
        }
    }
    found
}

pub(super) fn straight(from: Cell, to: Cell) -> usize {
    from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
}

fn with_shark(sea: &Grid, (r, c): Cell) -> Grid {
    let mut board = sea.clone();
    board[r][c] = SHARK;
    board
}

pub(super) fn play(input: &Input, steps: &Steps, log: &mut Log<'_>) -> i64 {
    let mut sea = grid::rows(input.side, &input.cells);
    log.start("Each cell shows the size of its fish, and 9 is the shark, of size 2. The score is the time.", || sea.clone());
    let cell = grid::cells(input.side).find(|&(r, c)| sea[r][c] == SHARK);
    let mut shark = Shark {
        cell: cell.expect("there is one shark"),
        size: 2,
        meals: 0,
    };
    sea[shark.cell.0][shark.cell.1] = steps.start;
    let (mut time, mut meals) = (0, 0);
    while let Some((length, (r, c))) = (steps.choose)(steps, &sea, &shark) {
        log.observe(|it| observe_walk(it, &sea, &shark, (length, (r, c))));
        let fish = std::mem::take(&mut sea[r][c]);
        (time, meals, shark.cell) = (time + length as i64, meals + 1, (r, c));
        (steps.eat)(&mut shark);
        log.show("eat", time, || {
            let (cell, size) = (named((r, c)), shark.size);
            let reason = format!("It eats the fish of size {fish} at {cell}, {length} s away, and then has size {size}.");
            (with_shark(&sea, (r, c)), vec![(r, c)], reason)
        });
        log.end_round(time, || with_shark(&sea, (r, c)).concat());
    }
    log.show("end", time, || {
        let reason = "No smaller fish is within reach.".into();
        (with_shark(&sea, shark.cell), Vec::new(), reason)
    });
    log.observe(|it| {
        let left = || sea.iter().flatten().filter(|&&fish| fish > 0);
        it.note(Event::NoMeal, meals == 0);
        it.note(Event::Grows, shark.size > 2);
        it.note(Event::GrowsTwice, shark.size > 3);
        it.note(Event::SizeTen, shark.size >= 10);
        it.note(Event::WalledOff, left().any(|&fish| fish < shark.size));
        it.note(Event::AllEaten, meals > 0 && left().count() == 0);
        it.raise(Count::Time, time as usize);
        it.raise(Count::Meals, meals);
    });
    time
}

fn observe_walk(signals: &mut Signals, sea: &Grid, shark: &Shark, walk: Journey) {
    let (tied, (length, end)) = (nearest(&RIGHT, sea, shark), walk);
    let others = || tied.iter().map(|it| it.1).filter(|&it| it != end);
    signals.note(Event::RowTie, others().any(|it| it.0 != end.0));
    signals.note(Event::ColumnTie, others().any(|it| it.0 == end.0));
    signals.note(Event::FirstFoundLoses, tied[0] != walk);
    signals.note(Event::Detour, length > straight(shark.cell, end));
    if length > 1 && !signals.has(Event::CrossesEqual) {
        let narrow = Steps {
            is_open: |fish, size| fish < size,
            ..RIGHT
        };
        signals.note(
            Event::CrossesEqual,
            !nearest(&narrow, sea, shark).contains(&walk),
        );
    }
    signals.raise(Count::Walk, length);
    signals.raise(Count::Tied, tied.len());
}
