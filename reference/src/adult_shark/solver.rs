use sharkfuzz_problems::adult_shark::Input;

use crate::Log;
use crate::Signals;
use crate::grid::{self, Cell, Grid, SIDES, counted};
use crate::signals::phrases;

phrases!(Event {
    FallsBack: "a shark falls back on its own scent",
    OwnChoice: "a shark has its own scent on several sides",
    Meeting: "sharks meet",
    LateMeeting: "sharks meet after the first second",
    SeveralLeave: "several sharks leave in one second",
    Fades: "a scent vanishes",
    Ends: "shark 1 is left alone in time",
    At1000: "shark 1 is alone after second 1,000, and no sooner",
    At1001: "shark 1 is alone after second 1,001, and no sooner",
});

phrases!(Count {
    Seconds: "seconds of a game that ends in time",
    OneMore: "seconds of a game that ends at most one too late",
    Survivors: "sharks left at the end",
});

#[derive(Clone, Copy)]
pub(super) struct Scent {
    pub(super) owner: usize,
    pub(super) life: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Shark {
    pub(super) number: usize,
    pub(super) cell: Cell,
    pub(super) heading: usize,
}

#[derive(Clone)]
pub(super) struct Sea<'a> {
    input: &'a Input,
    pub(super) scents: Vec<Vec<Option<Scent>>>,
    /// The sharks that are still in the game, by increasing number.
    pub(super) sharks: Vec<Shark>,
    /// The sharks that have left the game.
    pub(super) removed: Vec<Shark>,
}

#[derive(Clone, Copy)]
pub struct Steps {
    pub(super) last_second: usize,
    pub(super) life: fn(usize) -> usize,
    /// The move of a shark that has no scentless neighbour.
    pub(super) fall_back: fn(&Sea<'_>, Shark) -> Option<Shark>,
    pub(super) move_all: fn(&Steps, &mut Sea<'_>),
    pub(super) lay_scents: fn(&Steps, &mut Sea<'_>),
}

pub(super) const RIGHT: Steps = Steps {
    last_second: 1000,
    life: |k| k,
    fall_back: |sea, shark| sea.first_move(shark, sea.preferences(shark), Some(shark.number)),
    move_all,
    lay_scents: |steps, sea| {
        for index in 0..sea.sharks.len() {
            sea.lay_scent(steps, sea.sharks[index]);
        }
    },
};

impl Sea<'_> {
    fn preferences(&self, shark: Shark) -> [usize; 4] {
        self.input.preferences[4 * (shark.number - 1) + shark.heading - 1]
    }

    pub(super) fn owner(&self, (r, c): Cell) -> Option<usize> {
        self.scents[r][c].map(|scent| scent.owner)
    }

    /// The shark after a step in the first of the directions that leads to a scent of this owner.
    pub(super) fn first_move(
        &self,
        shark: Shark,
        directions: [usize; 4],
        owner: Option<usize>,
    ) -> Option<Shark> {
        directions.into_iter().find_map(|heading| {
            let cell = grid::step(self.input.side, shark.cell, SIDES[heading - 1])?;
            (self.owner(cell) == owner).then_some(Shark {
                cell,
                heading,
                ..shark
            })
        })
    }

    /// The shark after its move. Only a mistake can leave a shark with no move, and then it stays.
    pub(super) fn moved(&self, steps: &Steps, shark: Shark) -> Shark {
        let free = self.first_move(shark, self.preferences(shark), None);
        free.or_else(|| (steps.fall_back)(self, shark))
            .unwrap_or(shark)
    }

    pub(super) fn lay_scent(&mut self, steps: &Steps, Shark { number, cell, .. }: Shark) {
        let life = (steps.life)(self.input.life);
        self.scents[cell.0][cell.1] = (life > 0).then_some(Scent {
            owner: number,
            life,
        });
    }

    fn pass_second(&mut self, steps: &Steps) {
        (steps.move_all)(steps, self);
        let mut is_taken = vec![vec![false; self.input.side]; self.input.side];
        let loses =
            |shark: &mut Shark| std::mem::replace(&mut is_taken[shark.cell.0][shark.cell.1], true);
        self.removed.extend(self.sharks.extract_if(.., loses));
        for cell in self.scents.iter_mut().flatten() {
            *cell = cell.filter(|it| it.life > 1).map(|it| Scent {
                life: it.life - 1,
                ..it
            });
        }
        (steps.lay_scents)(steps, self);
    }

    fn board(&self) -> Grid {
        let mut board = grid::map(&self.scents, |it| it.map_or(0, |it| -(it.owner as i32)));
        for shark in &self.sharks {
            board[shark.cell.0][shark.cell.1] = shark.number as i32;
        }
        board
    }
}

pub(super) fn move_all(steps: &Steps, sea: &mut Sea<'_>) {
    sea.sharks = sea.sharks.iter().map(|&it| sea.moved(steps, it)).collect();
}

pub(super) fn play(input: &Input, steps: &Steps, log: &mut Log<'_>) -> i64 {
    let mut sea = Sea {
        input,
        scents: vec![vec![None; input.side]; input.side],
        sharks: Vec::new(),
        removed: Vec::new(),
    };
    for (cell, &number) in grid::cells(input.side)
        .zip(&input.cells)
        .filter(|it| *it.1 > 0)
    {
        let (number, heading) = (number as usize, input.headings[number as usize - 1]);
        sea.sharks.push(Shark {
            number,
            cell,
            heading,
        });
    }
    sea.sharks.sort_by_key(|shark| shark.number);
    (RIGHT.lay_scents)(steps, &mut sea);
    log.start(
        "3 is shark 3, and -3 is its scent. The score is the number of sharks that have left.",
        || sea.board(),
    );
    let mut seconds = 0;
    while sea.sharks.len() > 1 && seconds < steps.last_second {
        let before = sea.removed.len();
        log.observe(|it| observe_choices(it, &sea));
        sea.pass_second(steps);
        seconds += 1;
        let losers = &sea.removed[before..];
        log.observe(|it| {
            it.note(Event::Meeting, !losers.is_empty());
            it.note(Event::LateMeeting, !losers.is_empty() && seconds > 1);
            it.note(Event::SeveralLeave, losers.len() > 1);
        });
        log.show("move", sea.removed.len() as i64, || {
            let reason = format!(
                "All sharks move, and lower numbers drive out {}.",
                counted(losers.len(), "other")
            );
            (
                sea.board(),
                losers.iter().map(|it| it.cell).collect(),
                reason,
            )
        });
        log.end_round(sea.sharks.len() as i64, || {
            let value = |it: Scent| (10_000 * it.owner + it.life) as i32;
            grid::map(&sea.scents, |it| it.map_or(0, value)).concat()
        });
    }
    let (answer, reason) = match sea.sharks.len() {
        1 => (
            seconds as i64,
            "Shark 1 is alone. The answer is the number of seconds.",
        ),
        _ => (-1, "Shark 1 is not alone after 1,000 seconds."),
    };
    log.show("end", answer, || (sea.board(), Vec::new(), reason.into()));
    log.observe(|it| observe_end(it, sea, seconds));
    answer
}

fn observe_choices(signals: &mut Signals, sea: &Sea<'_>) {
    for shark in &sea.sharks {
        let owners = || grid::neighbours(sea.input.side, shark.cell).map(|it| sea.owner(it));
        if owners().all(|it| it.is_some()) {
            signals.note(Event::FallsBack, true);
            signals.note(
                Event::OwnChoice,
                owners().filter(|&it| it == Some(shark.number)).count() > 1,
            );
        }
    }
    if !signals.has(Event::Fades) {
        signals.note(
            Event::Fades,
            sea.scents.iter().flatten().flatten().any(|it| it.life == 1),
        );
    }
}

fn observe_end(signals: &mut Signals, mut sea: Sea<'_>, mut seconds: usize) {
    signals.raise(Count::Survivors, sea.sharks.len());
    if sea.sharks.len() == 1 {
        signals.note(Event::Ends, true);
        signals.raise(Count::Seconds, seconds);
    } else {
        sea.pass_second(&RIGHT);
        seconds += 1;
    }
    if sea.sharks.len() == 1 {
        signals.note(Event::At1000, seconds == 1000);
        signals.note(Event::At1001, seconds == 1001);
        signals.raise(Count::OneMore, seconds);
    }
}
