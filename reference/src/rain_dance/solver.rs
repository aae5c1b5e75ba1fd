use sharkfuzz_problems::rain_dance::Input;

use crate::Log;
use crate::grid::{self, COMPASS, Cell, Grid, counted};
use crate::signals::phrases;

phrases!(Event {
    FarBack: "the clouds go up or left by more than the side",
    InPlace: "the clouds land where they were",
    OnDry: "rain falls on a dry cell",
    DryDiagonal: "rain falls on a dry cell that is diagonal to other rain",
    NoCloud: "no cloud forms",
    ExactlyTwo: "a cell with exactly 2 gets a cloud",
    OverHundred: "a cell has more than 100",
});

phrases!(Count {
    Water: "water at the end",
    Fullest: "water in a cell",
    Clouds: "clouds",
});

pub(super) const DIAGONALS: [(isize, isize); 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

/// The cells that get no new cloud.
pub(super) type Spared = Vec<Vec<bool>>;

#[derive(Clone, Copy)]
pub struct Steps {
    /// The first clouds, each as its distance from the bottom and from the left. Their order matters
    /// only to a mistake.
    pub(super) first_clouds: [Cell; 4],
    /// Brings a row or column back onto a board of this side.
    pub(super) wrap: fn(isize, isize) -> isize,
    /// Adds the rain, and then the water from the diagonals, to the cells where the clouds have
    /// landed.
    pub(super) rain: fn(&mut Grid, &[Cell]),
    /// Marks the cells that get no new cloud, given where the clouds were and where they have
    /// landed.
    pub(super) spare: fn(&mut Spared, &[Cell], &[Cell]),
}

pub(super) const RIGHT: Steps = Steps {
    first_clouds: [(1, 0), (1, 1), (0, 0), (0, 1)],
    wrap: isize::rem_euclid,
    rain: |water, landed| {
        for &(r, c) in landed {
            water[r][c] += 1;
        }
        for &(r, c) in landed {
            water[r][c] += wet_diagonals(water, (r, c));
        }
    },
    spare: |spared, _, landed| {
        spared.iter_mut().for_each(|row| row.fill(false));
        mark(spared, landed);
    },
};

pub(super) fn mark(spared: &mut Spared, cells: &[Cell]) {
    for &(r, c) in cells {
        spared[r][c] = true;
    }
}

fn diagonals(side: usize, cell: Cell) -> impl Iterator<Item = Cell> {
    DIAGONALS
        .into_iter()
        .filter_map(move |it| grid::step(side, cell, it))
}

pub(super) fn wet_diagonals(water: &Grid, cell: Cell) -> i32 {
    diagonals(water.len(), cell)
        .filter(|&(r, c)| water[r][c] > 0)
        .count() as i32
}

fn total(water: &Grid) -> i64 {
    water.iter().flatten().map(|&it| i64::from(it)).sum()
}

pub(super) fn play(input: &Input, steps: &Steps, log: &mut Log<'_>) -> i64 {
    let side = input.side;
    let mut water = grid::rows(side, &input.water);
    let mut clouds = Vec::from(steps.first_clouds.map(|(up, c)| (side - 1 - up, c)));
    let mut spared = vec![vec![false; side]; side];
    log.show("start", 0, || {
        let legend = "Each cell shows its water, and the clouds are marked. The score is their number, and at the end the total water.";
        (water.clone(), clouds.clone(), legend.into())
    });
    for &[direction, distance] in &input.commands {
        // Direction 1 is left.
        let (dr, dc) = COMPASS[(direction + 5) % 8];
        let shift = |at: usize, step: isize| {
            (steps.wrap)(at as isize + step * distance as isize, side as isize) as usize
        };
        let landed: Vec<Cell> = clouds
            .iter()
            .map(|&(r, c)| (shift(r, dr), shift(c, dc)))
            .collect();
        log.observe(|it| {
            it.note(
                Event::FarBack,
                !landed.is_empty() && distance > side && dr.min(dc) < 0,
            );
            it.note(Event::InPlace, !landed.is_empty() && landed == clouds);
            for &cell in landed.iter().filter(|&&(r, c)| water[r][c] == 0) {
                it.note(Event::OnDry, true);
                if !it.has(Event::DryDiagonal) {
                    it.note(
                        Event::DryDiagonal,
                        diagonals(side, cell).any(|it| landed.contains(&it)),
                    );
                }
            }
        });
        (steps.rain)(&mut water, &landed);
        log.show("rain", landed.len() as i64, || {
            let reason = format!("The clouds move {distance} in direction {direction}. Each cell under them gains 1, and then 1 for each wet diagonal.");
            (water.clone(), landed.clone(), reason)
        });
        (steps.spare)(&mut spared, &clouds, &landed);
        clouds = grid::cells(side)
            .filter(|&(r, c)| !spared[r][c] && water[r][c] >= 2)
            .collect();
        for &(r, c) in &clouds {
            water[r][c] -= 2;
        }
        log.observe(|it| {
            let fullest = water.iter().flatten().max().map_or(0, |&it| it as usize);
            it.note(Event::NoCloud, clouds.is_empty());
            it.note(
                Event::ExactlyTwo,
                clouds.iter().any(|&(r, c)| water[r][c] == 0),
            );
            it.note(Event::OverHundred, fullest > 100);
            it.raise(Count::Fullest, fullest);
            it.raise(Count::Clouds, clouds.len());
        });
        log.show("clouds", clouds.len() as i64, || {
            let reason = format!(
                "Each other cell with 2 or more loses 2: {}.",
                counted(clouds.len(), "new cloud")
            );
            (water.clone(), clouds.clone(), reason)
        });
        log.end_round(clouds.len() as i64, || water.concat());
    }
    let total = total(&water);
    log.observe(|it| it.raise(Count::Water, total as usize));
    log.show("end", total, || {
        (water, Vec::new(), "The answer is the total water.".into())
    });
    total
}
