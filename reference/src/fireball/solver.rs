use sharkfuzz_problems::fireball::{Fireball, Input};

use crate::Log;
use crate::Signals;
use crate::grid::{self, COMPASS, Cell, Grid, counted};
use crate::signals::phrases;

phrases!(Event {
    NoFireball: "there is no fireball",
    FarBack: "a fireball goes up or left by more than the side",
    SameParity: "fireballs with headings of one parity merge",
    MixedParity: "fireballs with odd and even headings merge",
    SumMisleads: "the sum of the merging headings is even though they are mixed, or odd though they are not",
    ThreeMerge: "three or more fireballs merge",
    Vanish: "merged fireballs vanish",
    LateMerge: "fireballs merge in a later round than others",
    AllGone: "every fireball vanishes",
});

phrases!(Count {
    Mass: "mass at the end",
    InCell: "fireballs in a cell",
    Fireballs: "fireballs on the board",
    LastMerge: "rounds up to the last merge",
});

#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub(super) cell: Cell,
    pub(super) mass: usize,
    pub(super) speed: usize,
    pub(super) heading: usize,
}

/// The fireballs in each cell.
type Board = Vec<Vec<Vec<Ball>>>;

#[derive(Clone, Copy)]
pub struct Steps {
    pub(super) read: fn(Ball) -> Ball,
    /// Brings a row or column back onto a board of this side.
    pub(super) wrap: fn(isize, isize) -> isize,
    pub(super) merges: fn(&[Ball]) -> bool,
    pub(super) is_one_parity: fn(&[Ball]) -> bool,
    pub(super) speed_divisor: fn(&[Ball]) -> usize,
    /// What becomes of a new fireball, on a board of this side.
    pub(super) create: fn(Ball, usize) -> Option<Ball>,
}

pub(super) const RIGHT: Steps = Steps {
    read: |ball| ball,
    wrap: isize::rem_euclid,
    merges: |balls| balls.len() >= 2,
    is_one_parity: |balls| {
        balls
            .iter()
            .all(|it| it.heading % 2 == balls[0].heading % 2)
    },
    speed_divisor: <[Ball]>::len,
    create: |ball, _| (ball.mass > 0).then_some(ball),
};

pub(super) fn jump(steps: &Steps, ball: Ball, side: usize) -> Ball {
    let (dr, dc) = COMPASS[ball.heading];
    let along = |at: usize, step: isize| {
        (steps.wrap)(at as isize + step * ball.speed as isize, side as isize) as usize
    };
    Ball {
        cell: (along(ball.cell.0, dr), along(ball.cell.1, dc)),
        ..ball
    }
}

fn mass(balls: &[Ball]) -> usize {
    balls.iter().map(|it| it.mass).sum()
}

fn split(steps: &Steps, balls: &[Ball], side: usize) -> Vec<Ball> {
    let speed = balls.iter().map(|it| it.speed).sum::<usize>() / (steps.speed_divisor)(balls);
    let headings = match (steps.is_one_parity)(balls) {
        true => [0, 2, 4, 6],
        false => [1, 3, 5, 7],
    };
    let (cell, mass) = (balls[0].cell, mass(balls) / 5);
    let create = |heading| {
        (steps.create)(
            Ball {
                cell,
                mass,
                speed,
                heading,
            },
            side,
        )
    };
    headings.into_iter().filter_map(create).collect()
}

fn masses(balls: &[Ball], side: usize) -> Grid {
    let mut board = vec![vec![0; side]; side];
    for ball in balls {
        board[ball.cell.0][ball.cell.1] += ball.mass as i32;
    }
    board
}

pub(super) fn play(input: &Input, steps: &Steps, log: &mut Log<'_>) -> i64 {
    let side = input.side;
    let read = |&Fireball {
                    row,
                    column,
                    mass,
                    speed,
                    heading,
                }: &Fireball| {
        (steps.read)(Ball {
            cell: (row - 1, column - 1),
            mass,
            speed,
            heading,
        })
    };
    let mut balls: Vec<Ball> = input.fireballs.iter().map(read).collect();
    log.start(
        "Each cell shows the mass in it, and the score is the total.",
        || masses(&balls, side),
    );
    let mut board: Board = vec![vec![Vec::new(); side]; side];
    for round in 1..=input.rounds {
        for ball in &mut balls {
            *ball = jump(steps, *ball, side);
            board[ball.cell.0][ball.cell.1].push(*ball);
        }
        log.observe(|it| observe_round(it, &board, round));
        let crowded = || {
            grid::cells(side)
                .filter(|&(r, c)| (steps.merges)(&board[r][c]))
                .collect::<Vec<_>>()
        };
        log.show("move", mass(&balls) as i64, || {
            (
                masses(&balls, side),
                crowded(),
                "Every fireball jumps.".into(),
            )
        });
        balls.clear();
        for here in board.iter().flatten() {
            match (steps.merges)(here) {
                true => balls.extend(split(steps, here, side)),
                false => balls.extend(here),
            }
        }
        let total = mass(&balls) as i64;
        log.show("split", total, || {
            let reason = format!(
                "Four fireballs, each with a fifth of the mass, replace those in {}.",
                counted(crowded().len(), "cell")
            );
            (masses(&balls, side), crowded(), reason)
        });
        log.end_round(total, || masses(&balls, side).concat());
        board.iter_mut().flatten().for_each(Vec::clear);
    }
    log.observe(|it| {
        it.note(Event::NoFireball, input.fireballs.is_empty());
        it.note(
            Event::AllGone,
            balls.is_empty() && !input.fireballs.is_empty(),
        );
        let goes_back = |it: &Fireball| it.speed > side && !(2..=4).contains(&it.heading);
        it.note(Event::FarBack, input.fireballs.iter().any(goes_back));
        it.raise(Count::Mass, mass(&balls));
    });
    mass(&balls) as i64
}

fn observe_round(signals: &mut Signals, board: &Board, round: usize) {
    signals.raise(Count::Fireballs, board.iter().flatten().map(Vec::len).sum());
    let has_merged = signals.count(Count::LastMerge) > 0;
    for here in board.iter().flatten().filter(|it| it.len() >= 2) {
        let is_one_parity = (RIGHT.is_one_parity)(here);
        let sum: usize = here.iter().map(|it| it.heading).sum();
        signals.note(Event::SameParity, is_one_parity);
        signals.note(Event::MixedParity, !is_one_parity);
        signals.note(Event::SumMisleads, is_one_parity != sum.is_multiple_of(2));
        signals.note(Event::ThreeMerge, here.len() >= 3);
        signals.note(Event::Vanish, mass(here) < 5);
        signals.note(Event::LateMerge, has_merged);
        signals.raise(Count::InCell, here.len());
        signals.raise(Count::LastMerge, round);
    }
}
