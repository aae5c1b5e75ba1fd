//! Decides what kind of value each place of a search has.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, ensure};
use sharkfuzz_describe::{Rng, grouped};

use super::Typed;
use crate::case::Case;
use crate::input::{BLOCK, Cases, DEFAULT_PROFILE, Generator, SizeAdvice, small_cases};
use crate::schedule::lane::Lane;
use crate::value::draw::{Drawer, Scale};

const LANES: [(Lane, Scale); 5] = [
    (Lane::Small, Scale::Least),
    (Lane::Values, Scale::Small),
    (Lane::Medium, Scale::Medium),
    (Lane::Large, Scale::Large),
    (Lane::Small, Scale::Noise),
];

/// How many values are drawn for one place of a search, before it is left empty.
const ATTEMPTS: usize = 100;
/// If none of this many values is legal, there is no hope.
const HOPELESS: u64 = 100_000;

impl Typed {
    /// A legal value for one place. Small ones are likelier to be legal, so half of the attempts are.
    fn draw(&self, drawer: &mut Drawer<'_>, mut rng: Rng, scale: Scale) -> Result<Option<Case>> {
        for attempt in 0..ATTEMPTS {
            let scale = match attempt < ATTEMPTS / 2 && (attempt < 4 || scale != Scale::Large) {
                true => scale,
                false => rng.pick(&[Scale::Least, Scale::Small]),
            };
            if let Some(case) = self.case(drawer.draw(&mut rng, scale), drawer.is_exact(scale))? {
                // Writing for every case would make the threads of a search wait for each other.
                if !self.has_drawn.load(Relaxed) {
                    self.has_drawn.store(true, Relaxed);
                }
                return Ok(Some(case));
            }
        }
        let rejected = self.rejected.fetch_add(ATTEMPTS as u64, Relaxed);
        ensure!(
            rejected < HOPELESS || self.has_drawn.load(Relaxed),
            "none of {} drawn values is legal, since `assume` or the `Arbitrary` of {} rejects them; give the type an `Arbitrary` that makes legal values",
            grouped(HOPELESS),
            self.value_type.name
        );
        Ok(None)
    }
}

impl Generator for Typed {
    fn lanes(&self, profile: &str) -> Vec<Lane> {
        match profile {
            DEFAULT_PROFILE => LANES.iter().map(|it| it.0).collect(),
            _ => vec![Lane::Small],
        }
    }

    /// A search by cases starts with the least values, and each block has a large one and one of noise.
    fn lane_at(&self, profile: &str, position: u64) -> usize {
        match position {
            _ if profile != DEFAULT_PROFILE => 0,
            ..16 => 0,
            _ if position % BLOCK == BLOCK - 1 => 3,
            _ if position % BLOCK == BLOCK / 2 => 4,
            _ => [0, 1, 2, 1, 2, 1, 2, 2][position as usize % 8],
        }
    }

    fn cases(&self, profile: &str, seed: u64, positions: Vec<u64>) -> Cases<'_> {
        let mut drawer = match self.layout() {
            Ok(layout) => Drawer::new(layout),
            Err(error) => return Box::new(std::iter::once(Err(error))),
        };
        let scale = match profile {
            "tiny" => Scale::Least,
            "max" => Scale::Large,
            _ => LANES[self.lane_at(profile, positions.first().copied().unwrap_or(0))].1,
        };
        let draw = move |place| {
            self.draw(&mut drawer, Rng::new(seed, place), scale)
                .transpose()
        };
        Box::new(positions.into_iter().filter_map(draw))
    }

    fn small_cases(&self) -> &[Case] {
        self.small_cases.get_or_init(|| {
            small_cases::collect(|seed| {
                let mut drawer = Drawer::new(self.layout().ok()?);
                let case = self.draw(&mut drawer, Rng::new(0, seed.into()), Scale::Least);
                case.ok().flatten()
            })
        })
    }

    fn advice(&self, _: usize) -> SizeAdvice {
        SizeAdvice {
            to_grow: None,
            to_shrink: "keep to smaller values with `assume`".to_owned(),
        }
    }
}
