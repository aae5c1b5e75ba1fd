//! The inputs of a problem that has a case type of its own in `sharkfuzz-problems`.

mod shrink;
pub(crate) mod steer;

use std::borrow::Cow;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use sharkfuzz_problems::{self as problems, Pass, Rng, Scale, Text, Weight};
use sharkfuzz_reference::Game;

use super::described::Described;
use super::description::editor::Editor;
use super::measure::Measure;
use super::space::{Bound, Limits, Space};
use super::{Alternatives, BLOCK, Cases, DEFAULT_PROFILE, Editable, Inputs, Structure};
use crate::case::{Case, Content, fingerprint};
use crate::feedback::Feedback;
use crate::feedback::pool::Pool;

impl<C: problems::Case> Content for C {
    fn text(&self) -> Cow<'_, str> {
        self.to_string().into()
    }

    fn weight(&self) -> Weight {
        problems::Case::weight(self)
    }

    fn fingerprint(&self) -> u64 {
        fingerprint(self)
    }

    fn work(&self) -> u64 {
        <C as problems::Case>::work(self.dims())
    }
}

pub(crate) struct Typed<C> {
    feedback: Arc<dyn Feedback>,
    measures: Vec<Measure>,
    /// A description that every input fits, and what it is parsed into when first needed.
    outline: (&'static str, OnceLock<Described>),
    case: PhantomData<C>,
}

impl<C: Game> Typed<C> {
    pub(crate) fn new(feedback: Arc<dyn Feedback>, outline: &'static str) -> Self {
        let largest = Scale::Max.dims::<C>(&mut Rng::new(0, 0));
        let measures = C::SIZES.iter().map(|(name, size)| Measure {
            is_size: true,
            limit: Some(size(largest) as u64),
            is_tight: true,
            ..Measure::new(name)
        });
        Self {
            feedback,
            measures: measures.collect(),
            outline: (outline, OnceLock::new()),
            case: PhantomData,
        }
    }

    fn outline(&self) -> &Described {
        (self.outline.1).get_or_init(|| Described::built_in(C::NAME, self.outline.0, &[]))
    }

    /// Each profile's name, and what its cases are like.
    pub(crate) fn described_profiles() -> impl Iterator<Item = (&'static str, &'static str)> {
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
                "uniform",
                "every size and value drawn uniformly, for comparison",
            ),
        ];
        common
            .into_iter()
            .chain(C::SHAPES.iter().map(|shape| (shape.name, shape.about)))
    }
}

impl<C: Game> Inputs for Typed<C> {
    fn read(&self, text: &Text) -> Result<Case> {
        Ok(Case::new(C::read(text)?))
    }

    fn block(&self, profile: &str, seed: u64, number: u64) -> Cases<'_> {
        fn repeat<'a, C: Game>(
            mut rng: Rng,
            draw: impl Fn(&mut Rng) -> C + Send + 'a,
        ) -> Cases<'a> {
            Box::new((0..BLOCK).map(move |_| Ok(Case::new(draw(&mut rng)))))
        }
        let mut rng = Rng::new(seed, number);
        let shape = C::SHAPES.iter().find(|shape| shape.name == profile);
        match (profile, shape) {
            ("tiny", _) => repeat(rng, |rng| steer::any_shape::<C>(Scale::Tiny, rng)),
            ("max", _) => repeat(rng, C::busiest),
            ("uniform", _) => repeat(rng, |rng| {
                let dims = Scale::Any.dims::<C>(rng);
                C::uniform(rng, dims)
            }),
            (_, Some(shape)) => repeat(rng, |rng| {
                let (_, dims) = steer::any_size::<C>(rng);
                (shape.draw)(rng, dims)
            }),
            (_, None) => {
                let (mut pool, counts) = (Pool::new(&*self.feedback), C::COUNTS.len());
                let positions = number * BLOCK..(number + 1) * BLOCK;
                Box::new(
                    positions
                        .map(move |at| Ok(steer::steered::<C>(at, counts, &mut pool, &mut rng))),
                )
            }
        }
    }

    fn measures(&self) -> &[Measure] {
        &self.measures
    }

    fn measure(&self, case: &Case, values: &mut [u64]) {
        let dims = case.get::<C>().dims();
        for (value, (_, size)) in values.iter_mut().zip(C::SIZES) {
            *value = size(dims) as u64;
        }
    }

    fn is_extreme(&self, position: u64) -> bool {
        steer::climbed_count(position, C::COUNTS.len()).is_some()
    }

    fn passes<'a>(&'a self, case: &'a Case) -> Vec<Pass<'a, Case>> {
        shrink::passes(case.get::<C>())
    }

    fn editable(&self) -> Option<&dyn Editable> {
        Some(self)
    }

    fn structure(&self) -> Option<&dyn Structure> {
        Some(self)
    }

    fn profiles(&self) -> Vec<&'static str> {
        Self::described_profiles().map(|(name, _)| name).collect()
    }

    /// The largest legal input is about 20 KB.
    fn size_limit(&self) -> u64 {
        1 << 20
    }
}

impl<C: Game> Editable for Typed<C> {
    fn editor(&self) -> Editor<'_> {
        self.outline().editor()
    }

    fn draw_small(&self, rng: &mut Rng) -> Result<Case> {
        Ok(Case::new(steer::any_small::<C>(rng)))
    }

    fn to_editor(&self, case: &Case) -> Option<Case> {
        self.outline().read(&Text::new("", &case.text()).ok()?).ok()
    }

    fn to_legal(&self, edited: Case) -> Result<Option<Case>> {
        Ok(self.read(&Text::new("", &edited.text())?).ok())
    }
}

impl<C: Game> Structure for Typed<C> {
    fn sample(&self, rng: &mut Rng) -> Option<Case> {
        Some(Case::new(steer::any_small::<C>(rng)))
    }

    fn mutate(&self, case: &Case, _other: &Case, rng: &mut Rng) -> Case {
        steer::mutate::<C>(case, rng)
    }

    fn decode(&self, bytes: &[u8]) -> Result<Case> {
        Ok(Case::new(C::decode(bytes)))
    }

    fn encode(&self, case: &Case) -> Vec<u8> {
        case.get::<C>().encode()
    }

    fn enumerate(&self, bound: Bound, _most: u128) -> Space<'_> {
        let [space, unlimited] = [bound.cell, None].map(|cell| {
            problems::Space::<C>::new(problems::Bound {
                max_numbers: bound.numbers,
                max_cell: cell
                    .and_then(|cell| cell.try_into().ok())
                    .unwrap_or(i8::MAX),
            })
        });
        let max_cell = bound.cell.filter(|_| space.count() < unlimited.count());
        Space {
            count: space.count(),
            is_complete: true,
            get: Box::new(move |index| space.get(index).map(Case::new)),
            limits: Limits {
                max_numbers: bound.numbers,
                max_cell,
                ..Limits::default()
            },
        }
    }

    fn alternatives<'a>(&'a self, case: &'a Case, budget: usize) -> Alternatives<'a> {
        shrink::alternatives(case.get::<C>(), budget)
    }
}
