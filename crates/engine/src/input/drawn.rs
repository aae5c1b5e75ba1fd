//! The generator of a description. It decides how large the case at each place of a search is.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use sharkfuzz_describe::{Aim, Magnitude, Rng};

use super::allowance::Allowance;
use super::described::Described;
use super::{BLOCK, Cases, Generator, SizeAdvice, Validator, samples};
use crate::case::Case;
use crate::system::clock;

/// In the default profile, a case at the limits comes at every this many places, until all such cases
/// are tried. The growing cases come halfway between them.
const SPACING: u64 = 16;

pub struct Drawn {
    described: Arc<Described>,
    /// The cases at the limits, and the growing ones. They take a while to work out.
    aims: OnceLock<[Vec<Aim>; 2]>,
    small_cases: OnceLock<Vec<Case>>,
}

impl Drawn {
    pub fn new(described: Arc<Described>) -> Self {
        Self {
            described,
            aims: OnceLock::new(),
            small_cases: OnceLock::new(),
        }
    }

    fn aims(&self) -> &[Vec<Aim>; 2] {
        let (description, caps) = (&self.described.description, &self.described.caps);
        self.aims
            .get_or_init(|| [description.limit_cases(), description.growing_cases(caps)])
    }

    /// The cases that [`Described::draw`] would give at these places, up to the first that is large or
    /// that one batch of the validator does not accept.
    fn draw_ahead(
        &self,
        validator: &dyn Validator,
        rng: &mut Rng,
        positions: Range<u64>,
        is_tiny: bool,
    ) -> Result<Vec<Case>> {
        let mut next = rng.clone();
        let draw = |position| {
            let magnitude = match is_tiny {
                true => Magnitude::Tiny,
                false if self.large(position, &mut next).is_some() => return None,
                false => ordinary(position, &mut next),
            };
            let case = self.described.generate(&mut next, magnitude).ok()?;
            Some((case, next.clone()))
        };
        let (mut cases, mut states): (Vec<Case>, Vec<Rng>) = positions.map_while(draw).unzip();
        cases.truncate(validator.accepts_ahead(&cases)?);
        states.truncate(cases.len());
        *rng = states.pop().unwrap_or_else(|| rng.clone());
        Ok(cases)
    }

    /// The size of the case at this place of the default profile, if it is to be a large one.
    fn large(&self, position: u64, rng: &mut Rng) -> Option<Magnitude> {
        let planned = match position % SPACING {
            0 => &self.aims()[0][..],
            place if place == SPACING / 2 => &self.aims()[1],
            _ => &[],
        };
        let number = (position / SPACING).checked_sub(1)?;
        let planned = usize::try_from(number).ok().and_then(|it| planned.get(it));
        match (planned, position / BLOCK, position % BLOCK) {
            (Some(&aim), ..) => Some(Magnitude::Aimed(aim)),
            (None, block, 255) if block % 16 == 15 => Some(Magnitude::Aimed(
                self.described.description.any_limit_case(rng),
            )),
            (None, _, 255) => Some(Magnitude::Large),
            _ => None,
        }
    }
}

impl Generator for Drawn {
    fn block(&self, profile: &str, seed: u64, number: u64, time: &Allowance) -> Cases<'_> {
        let (mut rng, time) = (Rng::new(seed, number), time.clone());
        let (is_tiny, is_max) = (profile == "tiny", profile == "max");
        let (end, mut ahead, mut reach) = ((number + 1) * BLOCK, Vec::new().into_iter(), 1);
        let described = &*self.described;
        Box::new((number * BLOCK..end).map(move |position| {
            if let Some(validator) = described.validator.as_deref().filter(|_| !is_max) {
                if ahead.len() == 0 {
                    let positions = position..end.min(position + reach);
                    let cases = self.draw_ahead(validator, &mut rng, positions, is_tiny)?;
                    ahead = cases.into_iter();
                    reach = 2 * ahead.len() as u64 + 1;
                }
                if let Some(case) = ahead.next() {
                    return Ok(case);
                }
            }
            if is_tiny {
                return described.draw(&mut rng, Magnitude::Tiny);
            }
            if is_max {
                let aim = (described.description).largest_case(&mut rng, &described.caps);
                return described.draw(&mut rng, Magnitude::Aimed(aim));
            }
            let Some(large) = self.large(position, &mut rng) else {
                let magnitude = ordinary(position, &mut rng);
                return described.draw(&mut rng, magnitude);
            };
            // A large case has its own random stream, so that replacing it changes none of the cases
            // after it.
            let mut rng = Rng::new(rng.word(), position);
            if time.is_spent(position as i64) {
                return described.draw(&mut rng, Magnitude::Medium);
            }
            let started = clock::now();
            let case = described.draw(&mut rng, large);
            time.charge(clock::since(started));
            case
        }))
    }

    fn is_extreme(&self, position: u64) -> bool {
        let last = SPACING * self.aims()[0].len() as u64;
        position.is_multiple_of(SPACING) && (1..=last).contains(&position)
    }

    fn small_cases(&self) -> &[Case] {
        let make = |seed: u32| {
            let mut rng = Rng::new(0, seed.into());
            self.described.generate(&mut rng, Magnitude::Tiny).ok()
        };
        self.small_cases.get_or_init(|| samples::collect(make))
    }

    fn advice(&self, measure: usize) -> SizeAdvice {
        let Described {
            description,
            caps,
            measures,
            has_kept_small,
            ..
        } = &*self.described;
        let rejects = "the validator rejects the large cases, so say more of its rules in `input`, or name a `generator`";
        let to_grow = measures.why_small(measure, description, caps);
        let cap = measures
            .field(measure, description)
            .map(|name| format!("cap it with --max {name}=..."));
        SizeAdvice {
            to_grow: to_grow.or_else(|| has_kept_small.load(Relaxed).then(|| rejects.to_owned())),
            to_shrink: cap.unwrap_or(SizeAdvice::default().to_shrink),
        }
    }

    fn remark(&self) -> Option<String> {
        self.described.description.remark()
    }
}

/// The size of a case of the default profile that is not a large one. The first cases are the smallest.
pub fn ordinary(position: u64, rng: &mut Rng) -> Magnitude {
    match position {
        0..16 => Magnitude::Tiny,
        _ if position % 32 == 28 => Magnitude::Ample,
        _ => match rng.below(10) {
            0..2 => Magnitude::Tiny,
            2..8 => Magnitude::Small,
            _ if position < 32 => Magnitude::Small,
            _ => Magnitude::Medium,
        },
    }
}
