use sharkfuzz_problems::duplication::Input;

use crate::Log;
use crate::Signals;
use crate::grid::{self, COMPASS, Cell, Grid, counted, named};
use crate::signals::phrases;

phrases!(Event {
    Turns: "a fish turns",
    Stuck: "a fish cannot move",
    NothingEaten: "the shark can eat nothing",
    Revisit: "the shark enters a cell twice",
    EatsAtStart: "the shark eats in the cell where it began",
    EmptyCell: "the shark enters an empty cell and eats in another",
    Renewed: "a scent is renewed",
    NearLimit: "there are over 900,000 fish",
});

phrases!(Count {
    Fish: "fish",
    Rounds: "rounds",
    InCell: "fish in a cell",
    Stuck: "rounds in which a fish cannot move",
});

const MOST_FISH: i64 = 1_000_000;

/// For each cell, how many fish have each heading. Heading 0 is left, and they go clockwise.
type School = [[[i64; 8]; 4]; 4];

pub(super) type Route = [Cell; 3];

pub(super) struct Sea {
    fish: School,
    pub(super) shark: Cell,
    /// For how many more moves of the fish each cell is barred.
    pub(super) scent: Grid,
}

#[derive(Clone, Copy)]
pub struct Steps {
    /// What a turn adds to a heading.
    pub(super) turn: usize,
    /// The new heading of a fish that cannot move, or `None` if the fish is lost.
    pub(super) stuck: fn(usize) -> Option<usize>,
    pub(super) choose: fn(&Sea) -> Route,
    /// The scent of a cell that the shark enters, given its scent and its fish.
    pub(super) scent: fn(i32, i64) -> i32,
}

pub(super) const RIGHT: Steps = Steps {
    turn: 7,
    stuck: Some,
    choose: |sea| first_best(routes(sea.shark), |route| sea.prey(route)),
    scent: |old, fish| if fish > 0 { 2 } else { old },
};

/// All routes of three steps from a cell. Each step tries up, left, down and right, in that order.
pub(super) fn routes(start: Cell) -> Vec<Route> {
    let next = |cell| {
        [(-1, 0), (0, -1), (1, 0), (0, 1)]
            .into_iter()
            .filter_map(move |it| grid::step(4, cell, it))
    };
    let mut routes = Vec::new();
    for first in next(start) {
        for second in next(first) {
            routes.extend(next(second).map(|third| [first, second, third]));
        }
    }
    routes
}

pub(super) fn first_best(routes: Vec<Route>, prey: impl Fn(Route) -> i64) -> Route {
    let best = routes.into_iter().rev().max_by_key(|&route| prey(route));
    best.expect("there is always a route")
}

impl Sea {
    fn new(input: &Input) -> Self {
        let mut fish = School::default();
        for &[r, c, heading] in &input.fish {
            fish[r - 1][c - 1][heading - 1] += 1;
        }
        Self {
            fish,
            shark: (input.shark[0] - 1, input.shark[1] - 1),
            scent: vec![vec![0; 4]; 4],
        }
    }

    pub(super) fn count(&self, (r, c): Cell) -> i64 {
        self.fish[r][c].iter().sum()
    }

    fn total(&self) -> i64 {
        grid::cells(4).map(|cell| self.count(cell)).sum()
    }

    /// How many fish the shark eats on a route. Only its first and last cells can be the same.
    pub(super) fn prey(&self, [first, second, third]: Route) -> i64 {
        self.count(first) + self.count(second) + if third == first { 0 } else { self.count(third) }
    }

    fn board(&self) -> Grid {
        (0..4)
            .map(|r| (0..4).map(|c| self.count((r, c)) as i32).collect())
            .collect()
    }

    /// Where a fish goes, and its heading there.
    fn way(&self, steps: &Steps, cell: Cell, heading: usize) -> Option<(Cell, usize)> {
        (0..8).find_map(|turns| {
            let heading = (heading + turns * steps.turn) % 8;
            let (r, c) = grid::step(4, cell, COMPASS[(heading + 6) % 8])?;
            (self.scent[r][c] == 0 && (r, c) != self.shark).then_some(((r, c), heading))
        })
    }

    fn play_round(&mut self, steps: &Steps, log: &mut Log<'_>) {
        let (copies, mut is_any_stuck) = (std::mem::take(&mut self.fish), false);
        for (cell, heading) in grid::cells(4).flat_map(|cell| (0..8).map(move |it| (cell, it))) {
            let count = copies[cell.0][cell.1][heading];
            if count == 0 {
                continue;
            }
            let way = self.way(steps, cell, heading);
            is_any_stuck |= way.is_none();
            log.observe(|it| it.note(Event::Turns, way.is_some_and(|it| it.1 != heading)));
            if let Some(((r, c), heading)) = way.or_else(|| Some((cell, (steps.stuck)(heading)?))) {
                self.fish[r][c][heading] += count;
            }
        }
        log.show("move", self.total(), || {
            let barred =
                grid::cells(4).filter(|&(r, c)| self.scent[r][c] > 0 || (r, c) == self.shark);
            let reason = format!(
                "The fish move, but not to a marked cell, which has a scent or the shark at {}.",
                named(self.shark)
            );
            (self.board(), barred.collect(), reason)
        });

        let route = (steps.choose)(self);
        let eaten = self.prey(route);
        log.observe(|it| observe_route(it, self, route, is_any_stuck));
        for scent in self.scent.iter_mut().flatten() {
            *scent = (*scent - 1).max(0);
        }
        for (r, c) in route {
            self.scent[r][c] = (steps.scent)(self.scent[r][c], self.count((r, c)));
            self.fish[r][c] = [0; 8];
        }
        self.shark = route[2];
        log.show("eat", self.total(), || {
            let reason = format!(
                "The shark goes through {}, and eats {eaten}.",
                route.map(named).join(", ")
            );
            (self.board(), route.to_vec(), reason)
        });

        for (fish, copy) in self
            .fish
            .iter_mut()
            .flatten()
            .flatten()
            .zip(copies.iter().flatten().flatten())
        {
            *fish += copy;
        }
        log.show("copy", self.total(), || {
            let count: i64 = copies.iter().flatten().flatten().sum();
            let reason = format!(
                "The fish of the round's start come again, in {}.",
                counted(count as usize, "duplicate")
            );
            (self.board(), Vec::new(), reason)
        });
    }
}

pub(super) fn play(input: &Input, steps: &Steps, log: &mut Log<'_>) -> i64 {
    let mut sea = Sea::new(input);
    log.show("start", sea.total(), || {
        let legend = "Each cell shows how many fish it has, and the score is the total. The shark is on the marked one.";
        (sea.board(), vec![sea.shark], legend.into())
    });
    for _ in 0..input.rounds {
        sea.play_round(steps, log);
        let total = sea.total();
        log.end_round(total, || {
            sea.fish
                .iter()
                .flatten()
                .flatten()
                .map(|&it| it as i32)
                .collect()
        });
        // Only a mistake breeds this many fish, and its counts would soon overflow.
        if total > 1000 * MOST_FISH {
            break;
        }
    }
    log.observe(|it| {
        it.note(Event::NearLimit, sea.total() > 900_000);
        it.raise(Count::Fish, sea.total() as usize);
        it.raise(Count::Rounds, input.rounds);
        grid::cells(4).for_each(|cell| it.raise(Count::InCell, sea.count(cell) as usize));
    });
    sea.total()
}

/// If the input's rounds would breed over 1,000,000 fish, the most rounds that do not.
pub fn most_rounds(input: &Input) -> Option<usize> {
    // A round at most doubles the fish.
    if input.rounds < 20 && (input.fish.len() as i64) << input.rounds <= MOST_FISH {
        return None;
    }
    let mut sea = Sea::new(input);
    (0..input.rounds).find(|_| {
        sea.play_round(&RIGHT, &mut Log::Nothing);
        sea.total() > MOST_FISH
    })
}

fn observe_route(signals: &mut Signals, sea: &Sea, route: Route, is_any_stuck: bool) {
    let eats = |cell| sea.count(cell) > 0;
    signals.note(Event::Stuck, is_any_stuck);
    signals.raise(
        Count::Stuck,
        signals.count(Count::Stuck) + usize::from(is_any_stuck),
    );
    signals.note(Event::NothingEaten, sea.prey(route) == 0);
    signals.note(Event::Revisit, route[0] == route[2]);
    signals.note(Event::EatsAtStart, route[1] == sea.shark && eats(sea.shark));
    signals.note(
        Event::EmptyCell,
        sea.prey(route) > 0 && !route.into_iter().all(eats),
    );
    signals.note(
        Event::Renewed,
        route
            .into_iter()
            .any(|(r, c)| eats((r, c)) && sea.scent[r][c] > 0),
    );
}
