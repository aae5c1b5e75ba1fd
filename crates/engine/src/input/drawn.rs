//! The generator of a description. It decides what kind of case each place of a search has.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use sharkfuzz_describe::{Aim, Magnitude, Peak, Recipe, Rng, ValueRange};

use super::described::Described;
use super::{BLOCK, Cases, DEFAULT_PROFILE, Generator, SizeAdvice, small_cases};
use crate::case::Case;
use crate::schedule::lane::Lane;
use crate::system::interrupt::Interrupted;
use crate::system::sort;

const FEW_VALUES: i128 = 30;
const FEW: ValueRange = ValueRange::Within(FEW_VALUES);
const SOME: ValueRange = ValueRange::Within(10_000);

/// The lanes of the default profile, smallest first. A brute force may be slow for the sizes or for the
/// values, so each grows without the other.
const LANES: [(Lane, Magnitude, ValueRange); 11] = [
    (Lane::Least, Magnitude::Tiny, FEW),
    (Lane::Least, Magnitude::Small, FEW),
    (Lane::Small, Magnitude::Small, SOME),
    (Lane::Small, Magnitude::Tiny, ValueRange::Any),
    (Lane::Small, Magnitude::Small, ValueRange::Any),
    (Lane::Medium, Magnitude::Medium, SOME),
    (Lane::Medium, Magnitude::Medium, ValueRange::Any),
    (Lane::Large, Magnitude::Ample, ValueRange::Any),
    (Lane::Large, Magnitude::Large, ValueRange::Any),
    (Lane::Special, Magnitude::Tiny, ValueRange::Any),
    (Lane::Limits, Magnitude::Large, ValueRange::Any),
];
pub const LARGE_LANE: usize = 8;
const SPECIAL_LANE: usize = 9;
pub const LIMITS_LANE: usize = 10;

/// The lanes of the places that have no planned case, over and over.
const CYCLE: [usize; 32] = [
    0, 0, 3, 0, 1, 3, 4, 1, 3, 4, 2, 4, 1, 4, 2, 4, 6, 1, 4, 5, 4, 2, 6, 4, 1, 6, 4, 5, 3, 7, 2, 6,
];

/// About one in this many places has a uniform draw of the first lane.
const PLACES_PER_VALUE: u64 = 64;

/// How many of the least inputs are planned, and from how many draws they are chosen.
const LEAST: usize = 4;
const DRAWS_FOR_LEAST: u64 = 32;

/// A case that every search has at the same place of its first block.
enum Planned {
    /// The input that comes at this place, counting up from the least.
    Least(usize),
    Peak(Peak),
    /// One of the cases whose counts double, which find the largest that a brute force can answer.
    Growing(Aim),
    Limit(Aim),
}

pub struct Drawn {
    described: Arc<Described>,
    /// The cases at the limits, and the growing ones. They take a while to work out.
    aims: OnceLock<[Vec<Aim>; 2]>,
    least: OnceLock<Vec<Case>>,
    /// How many values of the least input could be other than they are.
    free_values: OnceLock<usize>,
    small_cases: OnceLock<Vec<Case>>,
}

impl Drawn {
    pub fn new(described: Arc<Described>) -> Self {
        Self {
            described,
            aims: OnceLock::new(),
            least: OnceLock::new(),
            free_values: OnceLock::new(),
            small_cases: OnceLock::new(),
        }
    }

    /// Whether the default profile has a case of a set kind at this place.
    pub fn is_planned(&self, position: u64) -> bool {
        self.planned(position).is_some()
    }

    fn planned(&self, position: u64) -> Option<Planned> {
        let (description, caps) = (&self.described.description, &self.described.caps);
        let aims = || [description.limit_cases(), description.growing_cases(caps)];
        let aim = |list: usize, place: usize| self.aims.get_or_init(aims)[list].get(place / 8 - 2);
        match usize::try_from(position)
            .ok()
            .filter(|_| position < BLOCK)?
        {
            place if place % 4 == 2 => Peak::ALL.get(place / 4).copied().map(Planned::Peak),
            place if place % 4 == 1 && place / 4 < LEAST => Some(Planned::Least(place / 4)),
            place @ 16.. if place % 8 == 0 => aim(0, place).copied().map(Planned::Limit),
            place @ 16.. if place % 8 == 4 => aim(1, place).copied().map(Planned::Growing),
            _ => None,
        }
    }

    fn recipe(&self, profile: &str, position: u64, rng: &mut Rng) -> Recipe {
        let Described {
            description, caps, ..
        } = &*self.described;
        let sizes = match (profile, self.planned(position)) {
            ("tiny", _) => Magnitude::Tiny,
            ("max", _) => Magnitude::Aimed(description.largest_case(rng, caps)),
            (_, Some(Planned::Limit(aim) | Planned::Growing(aim))) => Magnitude::Aimed(aim),
            (_, Some(Planned::Peak(peak))) => {
                let (sizes, values) = (Magnitude::Tiny, ValueRange::Peak(peak));
                return Recipe { sizes, values };
            }
            _ if (position + 1).is_multiple_of(16 * BLOCK) => {
                Magnitude::Aimed(description.any_limit_case(rng))
            }
            _ => match self.lane_at(profile, position) {
                0 => return self.widening(position),
                lane => return recipe_of_lane(lane),
            },
        };
        sizes.into()
    }

    /// The recipe of the first lane. An input of one or two numbers would soon have had all small
    /// values, so their range widens just as fast as it is used up.
    fn widening(&self, position: u64) -> Recipe {
        let count = || self.least().first().map(|it| it.instance().free_values());
        let numbers = *self.free_values.get_or_init(|| count().unwrap_or(1).max(1));
        let range = ((position / PLACES_PER_VALUE) as f64).powf(1.0 / numbers as f64);
        Recipe {
            sizes: Magnitude::Tiny,
            values: ValueRange::Within(FEW_VALUES.max(range as i128)),
        }
    }

    /// The first attempt at a place's case, which the validator has not seen. Each place has its own
    /// random stream, so that no case depends on which others were made.
    fn attempt(&self, profile: &str, seed: u64, position: u64) -> Result<Attempt> {
        let mut rng = Rng::new(seed, position);
        let recipe = self.recipe(profile, position, &mut rng);
        let least = match self.planned(position) {
            Some(Planned::Least(place)) if profile == DEFAULT_PROFILE => self.least().get(place),
            _ => None,
        };
        let mut draw = |recipe| self.described.generate(&mut rng, recipe);
        let is_large = matches!(
            recipe.sizes,
            Magnitude::Ample | Magnitude::Large | Magnitude::Aimed(_)
        );
        let case = match least.cloned().map_or_else(|| draw(recipe), Ok) {
            // A rule may be too slow to check at this size. The report then says how far the sizes got.
            Err(error) if is_large && profile == DEFAULT_PROFILE && !error.is::<Interrupted>() => {
                draw(Magnitude::Medium.into())?
            }
            case => case?,
        };
        Ok(Attempt { case, recipe, rng })
    }

    /// A case that is the same in every run. It is kept, so no deadline may cut it short.
    fn kept_draw(&self, stream: u64, recipe: Recipe) -> Option<Case> {
        let Described {
            description, caps, ..
        } = &*self.described;
        Some(
            description
                .generate(&mut Rng::new(0, stream), recipe, caps)
                .ok()?
                .into(),
        )
    }

    fn least(&self) -> &[Case] {
        self.least.get_or_init(|| {
            let recipe = Recipe {
                sizes: Magnitude::Tiny,
                values: ValueRange::Within(LEAST as i128),
            };
            let draw = |seed| self.kept_draw(seed, recipe);
            let mut cases = Vec::from_iter((0..DRAWS_FOR_LEAST).map_while(draw));
            sort::by_key(&mut cases, |it| (it.weight(), it.fingerprint()));
            cases.dedup_by_key(|it| it.fingerprint());
            cases
        })
    }
}

pub(super) fn recipe_of_lane(lane: usize) -> Recipe {
    let (_, sizes, values) = LANES[lane];
    Recipe { sizes, values }
}

/// The sizes of the default profile at this place, if it had no planned or large cases.
pub fn ordinary(position: u64) -> Magnitude {
    LANES[CYCLE[position as usize % CYCLE.len()]].1
}

/// A case, with what it takes to draw another in its place.
struct Attempt {
    case: Case,
    recipe: Recipe,
    rng: Rng,
}

/// The cases at some places of one lane.
struct LaneCases<'a> {
    drawn: &'a Drawn,
    profile: String,
    seed: u64,
    positions: VecDeque<u64>,
    /// The cases that are made already, and how many of those the validator has accepted.
    ahead: VecDeque<Attempt>,
    accepted: usize,
    /// How many cases to give the validator at once.
    reach: usize,
}

impl LaneCases<'_> {
    fn attempt(&mut self) -> Option<Result<Attempt>> {
        let position = self.positions.pop_front()?;
        Some(self.drawn.attempt(&self.profile, self.seed, position))
    }

    fn next_case(&mut self) -> Result<Option<Case>> {
        let described = &*self.drawn.described;
        let Some(validator) = &described.validator else {
            return Ok(self.attempt().transpose()?.map(|it| it.case));
        };
        if self.ahead.is_empty() {
            while self.ahead.len() < self.reach
                && let Some(attempt) = self.attempt().transpose()?
            {
                self.ahead.push_back(attempt);
            }
            if self.ahead.len() > 1 {
                let cases = Vec::from_iter(self.ahead.iter().map(|it| it.case.clone()));
                self.accepted = validator.accepts_ahead(&cases)?;
            }
            let is_light = self.ahead.iter().all(|it| it.case.is_light());
            self.reach = if is_light { 2 * self.accepted + 2 } else { 1 };
        }
        let Some(Attempt { case, recipe, rng }) = &mut self.ahead.pop_front() else {
            return Ok(None);
        };
        if self.accepted > 0 {
            self.accepted -= 1;
            return Ok(Some(case.clone()));
        }
        described
            .redraw_until_legal(case.clone(), rng, *recipe)
            .map(Some)
    }
}

impl Generator for Drawn {
    fn lanes(&self, profile: &str) -> Vec<Lane> {
        match profile {
            DEFAULT_PROFILE => LANES.iter().map(|it| it.0).collect(),
            _ => vec![Lane::Small],
        }
    }

    fn lane_at(&self, profile: &str, position: u64) -> usize {
        if profile != DEFAULT_PROFILE {
            return 0;
        }
        match self.planned(position) {
            Some(Planned::Least(_)) => 0,
            Some(Planned::Peak(_)) => SPECIAL_LANE,
            Some(Planned::Limit(_)) => LIMITS_LANE,
            Some(Planned::Growing(_)) => LARGE_LANE,
            None if position % BLOCK == BLOCK - 1 => LARGE_LANE,
            None => CYCLE[position as usize % CYCLE.len()],
        }
    }

    fn cases(&self, profile: &str, seed: u64, positions: Vec<u64>) -> Cases<'_> {
        let mut cases = LaneCases {
            drawn: self,
            profile: profile.to_owned(),
            seed,
            positions: positions.into(),
            ahead: VecDeque::new(),
            accepted: 0,
            reach: 1,
        };
        Box::new(std::iter::from_fn(move || cases.next_case().transpose()))
    }

    fn small_cases(&self) -> &[Case] {
        let make =
            |seed: u32| self.kept_draw(seed.into(), recipe_of_lane(CYCLE[seed as usize % 16]));
        self.small_cases.get_or_init(|| small_cases::collect(make))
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
