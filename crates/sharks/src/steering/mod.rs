//! Generates the cases of a built-in problem, steered by what the plain solver sees happen.
//!
//! That solver is far cheaper than a user's program. So most small cases are the best of a few: the
//! one whose [`features`] the block has seen least. Now and then a case is instead made to [`climb`]
//! toward the extreme of one count. Nothing here depends on the subject or on another block, which
//! keeps runs reproducible and shards disjoint.

mod climb;
pub(crate) mod features;
mod pool;

use std::sync::Arc;

use anyhow::{Context, Result};
use sharkfuzz_describe::{Description, Instance, Magnitude, Rng};
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::input::described::Described;
use sharkfuzz_engine::input::drawn::{Drawn, LARGE_LANE, LIMITS_LANE, ordinary};
use sharkfuzz_engine::input::{BLOCK, Cases, DEFAULT_PROFILE, Generator};
use sharkfuzz_engine::schedule::lane::Lane;

use crate::game::Game;
use crate::shapes::{DrawShape, Shapes};
use climb::{CountClimb, climbed_count};
use pool::FeaturePool;

/// A case of more work than this is not steered, since playing its rivals would cost too much.
const MOST_STEERED_WORK: u64 = 20_000;

const UNIFORM: &str = "uniform";

/// The name of each profile of a game, and what its cases are like.
pub fn profiles(game: &Game) -> Vec<(&'static str, &'static str)> {
    let Some(shapes) = game.shapes else {
        return vec![
            (
                DEFAULT_PROFILE,
                "all sizes, steered toward rare events and extremes",
            ),
            ("tiny", "one of the three least values of each size"),
            ("max", "every size at its limit, as far as the rules allow"),
        ];
    };
    let common = [
        (
            DEFAULT_PROFILE,
            "all sizes and shapes, steered toward rare events and extremes",
        ),
        ("tiny", "the two smallest boards, and up to four steps"),
        (
            "max",
            "every size at its limit, and a board that stays busy",
        ),
        (
            UNIFORM,
            "every size and value drawn uniformly, for comparison",
        ),
    ];
    common
        .into_iter()
        .chain(shapes.named.iter().map(|it| (it.name, it.about)))
        .collect()
}

pub(crate) struct Steered {
    game: &'static Game,
    description: Description,
    drawn: Drawn,
}

impl Steered {
    pub(crate) fn new(described: Arc<Described>, game: &'static Game) -> Self {
        Self {
            game,
            description: described.description.clone(),
            drawn: Drawn::new(described),
        }
    }

    /// The case that takes the place of a drawn one in the default profile.
    fn steer(
        &self,
        position: u64,
        drawn: Case,
        pool: &mut FeaturePool,
        rng: &mut Rng,
    ) -> Result<Case> {
        let (game, description) = (self.game, &self.description);
        if let Some(count) = climbed_count(position, game.counts) {
            return Ok(CountClimb {
                game,
                description,
                count,
            }
            .run(position, rng)?
            .into());
        }
        // Some cases stay plain draws, for the bugs that no event stands for. So do all tiny ones, which
        // cost far less than their rivals would.
        let is_plain = self.drawn.is_planned(position) || ordinary(position) == Magnitude::Tiny;
        if is_plain || drawn.work() > MOST_STEERED_WORK || rng.chance(25) {
            return Ok(drawn);
        }
        let other = |parent: Option<&Instance>, rng: &mut Rng| {
            let case = match parent {
                Some(parent) => description.mutate(parent, drawn.instance(), rng),
                None => description.sample(rng)?,
            };
            (case.work() <= MOST_STEERED_WORK).then_some(case)
        };
        Ok(pool
            .most_novel(game, drawn.instance().clone(), other, rng)
            .into())
    }

    /// Draws a block of cases of one shape. With no magnitude, their sizes are those of the default profile.
    fn shaped(
        &self,
        shapes: &'static Shapes,
        draw: DrawShape,
        magnitude: Option<Magnitude>,
        mut rng: Rng,
    ) -> Cases<'_> {
        Box::new((0..BLOCK).map(move |position| {
            let magnitude = magnitude.unwrap_or_else(|| ordinary(position));
            let dims = shapes.dims(&mut rng, magnitude);
            let instance = self.description.assemble(&draw(&mut rng, dims));
            Ok(instance.context("a shape has too few numbers")?.into())
        }))
    }
}

impl Generator for Steered {
    fn profiles(&self) -> Vec<&'static str> {
        profiles(self.game).into_iter().map(|it| it.0).collect()
    }

    fn lanes(&self, profile: &str) -> Vec<Lane> {
        self.drawn.lanes(profile)
    }

    fn lane_at(&self, profile: &str, position: u64) -> usize {
        match climbed_count(position, self.game.counts).filter(|_| profile == DEFAULT_PROFILE) {
            Some(_) if position < BLOCK => LIMITS_LANE,
            Some(_) => LARGE_LANE,
            None => self.drawn.lane_at(profile, position),
        }
    }

    fn cases(&self, profile: &str, seed: u64, positions: Vec<u64>) -> Cases<'_> {
        let first = positions.first().copied().unwrap_or_default();
        if let Some(shapes) = self.game.shapes {
            let rng = Rng::new(seed, first / BLOCK);
            match shapes.named.iter().find(|it| it.name == profile) {
                Some(shape) => return self.shaped(shapes, shape.draw, None, rng),
                None if profile == UNIFORM => {
                    return self.shaped(shapes, shapes.uniform, Some(Magnitude::Large), rng);
                }
                None => {}
            }
        }
        let drawn = self.drawn.cases(profile, seed, positions.clone());
        if profile != DEFAULT_PROFILE {
            return drawn;
        }
        let (mut pool, mut rng) = (FeaturePool::default(), Rng::new(!seed, first));
        let placed = positions.into_iter().zip(drawn);
        Box::new(placed.map(move |(at, case)| self.steer(at, case?, &mut pool, &mut rng)))
    }
}
