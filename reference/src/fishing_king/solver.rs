use sharkfuzz_problems::fishing_king::Input;

use crate::Log;
use crate::grid::{self, Cell, Grid, counted, named};
use crate::signals::phrases;

phrases!(Event {
    NoShark: "there is no shark",
    Miss: "a column has no shark to catch",
    Choice: "a column has several sharks",
    Still: "a shark with speed 0 is there at a move",
    Outwards: "a shark on the edge heads outwards",
    Bounce: "a shark ends a move with another heading",
    FullPeriod: "a shark goes to and fro at least once in a move",
    Sideways: "a shark moves left or right",
    Eaten: "a shark eats another",
    LastCatch: "a shark is caught in the last column",
});

phrases!(Count {
    Score: "score",
    Meeting: "sharks that meet in a cell",
    Steps: "single steps of all sharks, in thousands",
    Survivors: "sharks left at the end",
});

#[derive(Clone, Copy)]
pub(super) struct Shark {
    pub(super) speed: usize,
    pub(super) heading: (isize, isize),
    pub(super) size: i32,
}

pub(super) type Sea = Vec<Vec<Option<Shark>>>;

#[derive(Clone, Copy)]
pub struct Steps {
    pub(super) headings: [(isize, isize); 4],
    pub(super) catches_first: bool,
    /// After how many steps the motion along a line of this length repeats.
    pub(super) period: fn(usize) -> usize,
    pub(super) swim: fn(&Steps, &Sea, Cell, Shark) -> (Cell, Shark),
    pub(super) move_all: fn(&Steps, &Sea) -> Sea,
}

pub(super) const RIGHT: Steps = Steps {
    headings: [(-1, 0), (1, 0), (0, 1), (0, -1)],
    catches_first: true,
    period: |length| 2 * (length - 1),
    swim,
    move_all,
};

pub(super) fn sharks(sea: &Sea) -> impl Iterator<Item = (Cell, Shark)> {
    let cells = (0..sea.len()).flat_map(|r| (0..sea[0].len()).map(move |c| (r, c)));
    cells.filter_map(|(r, c)| Some(((r, c), sea[r][c]?)))
}

fn ahead(sea: &Sea, (r, c): Cell, (dr, dc): (isize, isize)) -> Option<Cell> {
    let (r, c) = (r.wrapping_add_signed(dr), c.wrapping_add_signed(dc));
    (r < sea.len() && c < sea[0].len()).then_some((r, c))
}

fn line_length(sea: &Sea, shark: Shark) -> usize {
    match shark.heading {
        (0, _) => sea[0].len(),
        _ => sea.len(),
    }
}

pub(super) fn swim(steps: &Steps, sea: &Sea, mut cell: Cell, mut shark: Shark) -> (Cell, Shark) {
    for _ in 0..shark.speed % (steps.period)(line_length(sea, shark)) {
        if ahead(sea, cell, shark.heading).is_none() {
            shark.heading = (-shark.heading.0, -shark.heading.1);
        }
        cell = ahead(sea, cell, shark.heading).expect("a line has two cells");
    }
    (cell, shark)
}

/// Puts a shark in a cell, unless a larger one is already there.
pub(super) fn arrive(sea: &mut Sea, ((r, c), shark): (Cell, Shark)) {
    if sea[r][c].is_none_or(|other| other.size < shark.size) {
        sea[r][c] = Some(shark);
    }
}

pub(super) fn move_all(steps: &Steps, sea: &Sea) -> Sea {
    let mut next = vec![vec![None; sea[0].len()]; sea.len()];
    for (cell, shark) in sharks(sea) {
        arrive(&mut next, (steps.swim)(steps, sea, cell, shark));
    }
    next
}

fn sizes(sea: &Sea) -> Grid {
    grid::map(sea, |cell| cell.map_or(0, |shark| shark.size))
}

pub(super) fn play(input: &Input, steps: &Steps, log: &mut Log<'_>) -> i64 {
    let mut sea: Sea = vec![vec![None; input.columns]; input.rows];
    for shark in &input.sharks {
        sea[shark.row - 1][shark.column - 1] = Some(Shark {
            speed: shark.speed,
            heading: steps.headings[shark.heading - 1],
            size: shark.size as i32,
        });
    }
    log.start("Each cell shows the size of its shark.", || sizes(&sea));
    log.observe(|it| it.note(Event::NoShark, input.sharks.is_empty()));
    let (mut score, mut single_steps) = (0, 0);
    for column in 0..input.columns {
        if steps.catches_first {
            score = catch(&mut sea, column, score, log);
        }
        log.observe(|it| single_steps += observe_move(it, &sea));
        let next = (steps.move_all)(steps, &sea);
        log.show("move", score, || {
            let eaten = sharks(&sea).count() - sharks(&next).count();
            let reason = format!("The sharks move, and eat {}.", counted(eaten, "other"));
            (sizes(&next), Vec::new(), reason)
        });
        sea = next;
        if !steps.catches_first {
            score = catch(&mut sea, column, score, log);
        }
        log.end_round(score, || sizes(&sea).concat());
    }
    log.observe(|it| {
        it.raise(Count::Score, score as usize);
        it.raise(Count::Steps, single_steps / 1000);
        it.raise(Count::Survivors, sharks(&sea).count());
    });
    score
}

/// Catches the shark nearest the shore in a column, and returns the new score.
fn catch(sea: &mut Sea, column: usize, score: i64, log: &mut Log<'_>) -> i64 {
    let row = (0..sea.len()).find(|&row| sea[row][column].is_some());
    let size = row.and_then(|row| sea[row][column].take());
    let size = size.map_or(0, |shark| i64::from(shark.size));
    log.observe(|it| {
        it.note(Event::Miss, row.is_none());
        it.note(Event::Choice, sea.iter().any(|it| it[column].is_some()));
        it.note(Event::LastCatch, size > 0 && column + 1 == sea[0].len());
    });
    log.show("catch", score + size, || {
        let cell = row.map(|row| (row, column));
        let reason = match cell {
            Some(cell) => format!("The shark of size {size} at {} is caught.", named(cell)),
            None => format!("Column {} has no shark.", column + 1),
        };
        (sizes(sea), Vec::from_iter(cell), reason)
    });
    score + size
}

/// Notes the move that is about to happen, and returns the sum of the sharks' speeds.
fn observe_move(signals: &mut crate::Signals, sea: &Sea) -> usize {
    let mut arrivals = vec![vec![0; sea[0].len()]; sea.len()];
    for (cell, shark) in sharks(sea) {
        let ((r, c), after) = swim(&RIGHT, sea, cell, shark);
        arrivals[r][c] += 1;
        signals.raise(Count::Meeting, arrivals[r][c]);
        signals.note(Event::Eaten, arrivals[r][c] > 1);
        signals.note(Event::Still, shark.speed == 0);
        signals.note(Event::Outwards, ahead(sea, cell, shark.heading).is_none());
        signals.note(Event::Bounce, after.heading != shark.heading);
        let period = (RIGHT.period)(line_length(sea, shark));
        signals.note(Event::FullPeriod, shark.speed >= period);
        signals.note(Event::Sideways, c != cell.1);
    }
    sharks(sea).map(|(_, shark)| shark.speed).sum()
}
