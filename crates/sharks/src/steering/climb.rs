//! Makes a case on which one count of the game, such as the score, is as high as hill climbing gets it.

use anyhow::{Context, Result};
use sharkfuzz_describe::{Aim, Caps, Description, Instance, Magnitude, Numbers, Rng};
use sharkfuzz_engine::input::BLOCK;

use crate::game::Game;

/// Each half of a climb stops when it has spent this much work, or has tried this many cases.
const CLIMB_WORK: u64 = 1_000_000;
const MOST_TRIES: u64 = 100;

/// In the first block, each count is climbed in turn at the multiples of this place.
const EARLY: u64 = 12;

/// Which of the `counts` the case at this place of the search is climbed toward, if any.
pub(super) fn climbed_count(position: u64, counts: usize) -> Option<usize> {
    let (number, counts) = (position + 1, counts as u64);
    let count = match number / EARLY {
        turn if number.is_multiple_of(EARLY) && (2..counts + 2).contains(&turn) => turn - 2,
        _ if number % BLOCK == BLOCK / 2 => position / BLOCK % counts,
        _ => return None,
    };
    Some(count as usize)
}

/// A case and the value of the count on it.
type Scored = (u32, Instance);

pub(super) struct CountClimb<'a> {
    pub(super) game: &'a Game,
    pub(super) description: &'a Description,
    pub(super) count: usize,
}

impl CountClimb<'_> {
    /// Climbs from small draws, from large ones and from the game's extremes. In the first block, the
    /// large draws are at the limits.
    pub(super) fn run(&self, position: u64, rng: &mut Rng) -> Result<Instance> {
        if let Some(shapes) = self.game.shapes {
            // Shapes differ far more than mutants do, so the work goes into them alone.
            let best = self.best_of(shapes.on_largest_board(rng));
            return Ok(best.context("a shape has too few numbers")?.1);
        }
        let (large, extremes) = match position {
            ..BLOCK => (Magnitude::Aimed(Aim::MAX), self.game.extremes),
            _ => (Magnitude::Ample, &[][..]),
        };
        let mut tops = vec![
            self.by_draws(Magnitude::Small, rng)?,
            self.by_draws(large, rng)?,
        ];
        let extreme = self.best_of(extremes.iter().map(|it| it()).collect());
        tops.extend(extreme.map(|it| self.by_mutants(it, rng)));
        Ok(tops
            .into_iter()
            .max_by_key(|it| it.0)
            .expect("two climbs or more")
            .1)
    }

    fn best_of(&self, inputs: Vec<Numbers>) -> Option<Scored> {
        let cases = inputs.iter().filter_map(|it| self.description.assemble(it));
        cases.map(|it| self.scored(it)).max_by_key(|it| it.0)
    }

    fn by_draws(&self, magnitude: Magnitude, rng: &mut Rng) -> Result<Scored> {
        let mut draw = || self.description.generate(rng, magnitude, &Caps::default());
        let mut best = self.scored(draw()?);
        for _ in 0..tries(&best.1) {
            let drawn = draw().ok().map(|it| self.scored(it));
            best = drawn.filter(|it| it.0 > best.0).unwrap_or(best);
        }
        Ok(self.by_mutants(best, rng))
    }

    fn by_mutants(&self, mut best: Scored, rng: &mut Rng) -> Scored {
        for _ in 0..tries(&best.1) {
            let mutant = self.scored(self.description.mutate(&best.1, &best.1, rng));
            best = if mutant.0 >= best.0 { mutant } else { best };
        }
        self.by_first_line(best)
    }

    /// Raises each number of the first line in ever smaller steps. A count often grows in line with
    /// one of them up to an exact limit, which random edits would seldom hit.
    fn by_first_line(&self, mut best: Scored) -> Scored {
        let is_cheap = |case: &Instance| case.work() <= CLIMB_WORK / 20;
        let first_line = best.1.text().lines().next().filter(|_| is_cheap(&best.1));
        for place in 0..first_line.map_or(0, |it| it.split(' ').count()) {
            for bit in (0..10).rev() {
                let mut numbers = best.1.numbers();
                numbers[place] += 1 << bit;
                let raised = self.description.assemble(&numbers).filter(is_cheap);
                best = raised
                    .map(|it| self.scored(it))
                    .filter(|it| it.0 > best.0)
                    .unwrap_or(best);
            }
        }
        best
    }

    fn scored(&self, case: Instance) -> Scored {
        (self.game.signals(&case).counts[self.count], case)
    }
}

/// How many cases like this one each half of a climb can afford.
fn tries(case: &Instance) -> u64 {
    (CLIMB_WORK / case.work().max(1)).min(MOST_TRIES) / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_count_is_climbed_early_and_then_in_turn() {
        let climbs = (0..3 * BLOCK).filter_map(|position| climbed_count(position, 6));
        assert_eq!(climbs.collect::<Vec<_>>(), [0, 1, 2, 3, 4, 5, 0, 1, 2]);
    }
}
