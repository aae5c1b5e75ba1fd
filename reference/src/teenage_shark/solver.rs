use sharkfuzz_problems::teenage_shark::Input;

use crate::Log;
use crate::Signals;
use crate::grid::{self, COMPASS, Cell, Grid, named};
use crate::signals::phrases;

phrases!(Event {
    OneMeal: "the shark can eat only the first fish",
    ThreePicks: "the shark has three fish to pick from",
    OverEmpty: "a fish can be picked beyond an empty cell",
    EmptyLine: "a game ends with three empty cells ahead",
    BestEndsInside: "a game that ends with three empty cells ahead has a score that none so far beats",
    TenMeals: "a game has ten meals",
});

phrases!(Count {
    Score: "score",
    Meals: "meals in a game",
    Positions: "positions",
    Inside: "score of a game that ends with three empty cells ahead",
});

pub(super) const SHARK: i32 = -99;

/// What a cell holds. The number is 0 in an empty cell, and [`SHARK`] in the shark's.
#[derive(Clone, Copy, Default)]
pub(super) struct Fish {
    pub(super) number: i32,
    pub(super) heading: usize,
}

#[derive(Clone)]
pub(super) struct Sea {
    pub(super) cells: [[Fish; 4]; 4],
    pub(super) shark: Cell,
    pub(super) eaten: Vec<i32>,
}

/// A function that continues the search from a position, and returns the best score.
type SearchOn<'a> = &'a mut dyn FnMut(&mut Sea) -> i64;

#[derive(Clone, Copy)]
pub struct Steps {
    pub(super) eat: fn(&mut Sea, Cell),
    pub(super) move_fish: fn(&mut Sea),
    pub(super) picks: fn(&Sea) -> Vec<Cell>,
    /// The best score after the pick.
    pub(super) try_pick: fn(&Steps, &mut Sea, Cell, SearchOn<'_>) -> i64,
    /// The score of a game that ends in this position.
    pub(super) score: fn(&Sea) -> i64,
}

pub(super) const RIGHT: Steps = Steps {
    eat,
    move_fish: |sea| {
        for number in 1..=16 {
            if let Some(cell) = sea.find(number) {
                swim(sea, cell);
            }
        }
    },
    picks: |sea| sea.line().filter(|&it| sea.at(it).number > 0).collect(),
    try_pick: |steps, sea, cell, search| {
        let mut copy = sea.clone();
        (steps.eat)(&mut copy, cell);
        search(&mut copy)
    },
    score: |sea| sea.eaten.iter().map(|&it| i64::from(it)).sum(),
};

/// The next cell in a heading. Heading 1 is up, and they go counter-clockwise.
fn ahead(cell: Cell, heading: usize) -> Option<Cell> {
    grid::step(4, cell, COMPASS[(9 - heading) % 8])
}

impl Sea {
    pub(super) fn at(&self, (r, c): Cell) -> Fish {
        self.cells[r][c]
    }

    pub(super) fn put(&mut self, (r, c): Cell, fish: Fish) {
        self.cells[r][c] = fish;
    }

    pub(super) fn find(&self, number: i32) -> Option<Cell> {
        grid::cells(4).find(|&cell| self.at(cell).number == number)
    }

    /// The cells in front of the shark.
    pub(super) fn line(&self) -> impl Iterator<Item = Cell> + use<> {
        let heading = self.at(self.shark).heading;
        std::iter::successors(Some(self.shark), move |&it| ahead(it, heading)).skip(1)
    }

    fn board(&self) -> Grid {
        let value = |fish: &Fish| match fish.number {
            1.. => 10 * fish.number + fish.heading as i32,
            SHARK => -(fish.heading as i32),
            _ => 0,
        };
        self.cells
            .iter()
            .map(|row| row.iter().map(value).collect())
            .collect()
    }

    fn values(&self) -> Vec<i32> {
        self.board().concat().iter().map(|&it| it.max(0)).collect()
    }
}

pub(super) fn eat(sea: &mut Sea, cell: Cell) {
    let Fish { number, heading } = sea.at(cell);
    sea.put(sea.shark, Fish::default());
    sea.put(
        cell,
        Fish {
            number: SHARK,
            heading,
        },
    );
    sea.shark = cell;
    sea.eaten.push(number);
}

/// Moves the fish in this cell, and returns its new cell.
pub(super) fn swim(sea: &mut Sea, cell: Cell) -> Cell {
    let mut fish = sea.at(cell);
    for _ in 0..8 {
        if let Some(next) = ahead(cell, fish.heading).filter(|&it| sea.at(it).number != SHARK) {
            sea.put(cell, sea.at(next));
            sea.put(next, fish);
            return next;
        }
        fish.heading = fish.heading % 8 + 1;
    }
    cell
}

/// The best score from a position in which the shark has just eaten.
fn search(steps: &Steps, sea: &mut Sea, log: &mut Log<'_>) -> i64 {
    (steps.move_fish)(sea);
    let (mut best, picks, is_first) =
        ((steps.score)(sea), (steps.picks)(sea), sea.eaten.len() == 1);
    log.observe(|it| observe_position(it, sea, &picks));
    if is_first {
        log.end_round(best, || sea.values());
    }
    for cell in picks {
        best = best.max((steps.try_pick)(steps, sea, cell, &mut |next| {
            let score = search(steps, next, log);
            if is_first {
                log.end_round(score, || next.values());
            }
            score
        }));
    }
    best
}

pub(super) fn play(input: &Input, steps: &Steps, log: &mut Log<'_>) -> i64 {
    let mut sea = Sea {
        cells: Default::default(),
        shark: (0, 0),
        eaten: Vec::new(),
    };
    for (cell, [number, heading]) in grid::cells(4).zip(input.fish) {
        sea.put(
            cell,
            Fish {
                number: number as i32,
                heading,
            },
        );
    }
    log.start("Each fish shows its number and its heading, and S is the shark. This is the best of its games.", || sea.board());
    (steps.eat)(&mut sea, (0, 0));
    match log {
        Log::Story(..) => tell_best_game(steps, sea, log),
        _ => search(steps, &mut sea, log),
    }
}

fn tell_best_game(steps: &Steps, mut sea: Sea, log: &mut Log<'_>) -> i64 {
    let best_from = |sea: &mut Sea| search(steps, sea, &mut Log::Nothing);
    let best = best_from(&mut sea.clone());
    loop {
        let (score, fish) = ((RIGHT.score)(&sea), sea.eaten[sea.eaten.len() - 1]);
        log.show("eat", score, || {
            let reason = format!("The shark eats fish {fish} at {}.", named(sea.shark));
            (sea.board(), vec![sea.shark], reason)
        });
        (steps.move_fish)(&mut sea);
        let picks = (steps.picks)(&sea);
        log.show("move", score, || {
            let reason = "The fish move in turn. The shark can pick a marked one.".into();
            (sea.board(), picks.clone(), reason)
        });
        log.end_round(score, Vec::new);
        let worth =
            |&cell: &Cell| (steps.try_pick)(steps, &mut sea.clone(), cell, &mut { best_from });
        match picks.into_iter().rev().max_by_key(worth) {
            Some(cell) => (steps.eat)(&mut sea, cell),
            None => break,
        }
    }
    log.show("end", best, || {
        (sea.board(), Vec::new(), "No game scores more.".into())
    });
    best
}

fn observe_position(signals: &mut Signals, sea: &Sea, picks: &[Cell]) {
    let (meals, score) = (sea.eaten.len(), (RIGHT.score)(sea) as usize);
    let is_empty_line = picks.is_empty() && sea.line().count() == 3;
    signals.note(Event::OneMeal, meals == 1 && picks.is_empty());
    signals.note(Event::ThreePicks, picks.len() == 3);
    signals.note(
        Event::OverEmpty,
        !sea.line().take(picks.len()).eq(picks.iter().copied()),
    );
    signals.note(Event::EmptyLine, is_empty_line);
    signals.raise(Count::Score, score);
    signals.raise(Count::Inside, if is_empty_line { score } else { 0 });
    signals.note(
        Event::BestEndsInside,
        is_empty_line && signals.count(Count::Score) == score,
    );
    signals.note(Event::TenMeals, meals >= 10);
    signals.raise(Count::Meals, meals);
    signals.raise(Count::Positions, signals.count(Count::Positions) + 1);
}
