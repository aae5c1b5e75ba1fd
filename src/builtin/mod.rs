//! Ties a problem's case type, its `core` and its `reference` together for the harness.

mod guard;
mod leaps;
mod solvers;
mod steer;

use anyhow::{Result, ensure};
use sharkfuzz_core::Kernel;
use sharkfuzz_problems::{Bound, Case, Pass, Rng, Scale, Space, State, Text, TimeLimit, Weight};
use sharkfuzz_reference::{Frame, Game};

pub(crate) use steer::{FEATURES, for_each_feature, is_affordable};

use crate::problem::{BLOCK, Cases, DEFAULT_PROFILE, Problem};
use crate::rules::{Described, Enumeration, Leaps, Listing, Rules, Solver, Suspect};

/// The largest legal input is about 20 KB.
const INPUT_LIMIT: u64 = 1 << 20;

/// The entries in `corpus/manifest.txt`, as (problem, input). `build.rs` makes the list.
const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The `play` function of a `core` solver.
type Core<C> = fn(&C, Kernel, Option<&mut dyn FnMut(State<'_>)>) -> <C as Case>::Answer;

/// A published solution that is known to be wrong.
pub(crate) struct Faulty<C> {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) output: fn(&C) -> String,
}

pub(crate) struct Builtin<C: Game> {
    pub(crate) core: Core<C>,
    pub(crate) faulty: &'static [Faulty<C>],
}

impl<C: Game> Builtin<C> {
    fn core_answer(&self, case: &C) -> C::Answer {
        (self.core)(case, Kernel::best(), None)
    }

    fn steps(suspect: Suspect) -> &'static C::Steps {
        &C::MISTAKES[suspect.index.0].variants[suspect.index.1]
    }
}

impl<C: Game> Problem for Builtin<C> {
    type Case = C;

    fn name(&self) -> &str {
        C::NAME
    }

    fn profiles(&self) -> Vec<(&'static str, &'static str)> {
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
            .collect()
    }

    fn input_limit(&self) -> u64 {
        INPUT_LIMIT
    }

    fn read(&self, text: &Text) -> Result<C> {
        Ok(C::read(text)?)
    }

    fn fixed_cases(&self) -> Result<Vec<C>> {
        let inputs = EMBEDDED.iter().filter(|(problem, _)| *problem == C::NAME);
        inputs
            .map(|(_, input)| self.read(&Text::decode("the embedded corpus", input.as_bytes())?))
            .collect()
    }

    fn block(&self, profile: &str, seed: u64, number: u64) -> Cases<'_, C> {
        fn repeat<'a, C>(
            mut rng: Rng,
            mut draw: impl FnMut(&mut Rng) -> C + Send + 'a,
        ) -> Cases<'a, C> {
            Box::new((0..BLOCK).map(move |_| Ok(draw(&mut rng))))
        }
        let rng = Rng::new(seed, number);
        match (
            profile,
            C::SHAPES.iter().find(|shape| shape.name == profile),
        ) {
            ("tiny", _) => repeat(rng, |rng| steer::any_shape(Scale::Tiny, rng)),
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
                let mut steering = steer::Steering::new(number);
                repeat(rng, move |rng| steering.next(rng))
            }
        }
    }

    fn weight(&self, case: &C) -> Weight {
        case.weight()
    }

    fn work(&self, case: &C) -> u64 {
        C::work(case.dims())
    }

    fn passes<'a>(&'a self, case: &'a C) -> Vec<Pass<'a, C>> {
        let mut passes = case.passes();
        // Playing rounds forward loses steps as surely as cutting them, so it comes as early.
        passes.insert(2, leaps::play_forward(case));
        passes
    }

    fn answer(&self, case: &C) -> Result<Option<String>> {
        Ok(Some(format!("{}\n", self.core_answer(case))))
    }

    fn confirmed_answer(&self, case: &C) -> Result<Option<String>> {
        let (core, reference) = (self.core_answer(case), case.rounds(None));
        ensure!(
            core == reference,
            "core and reference disagree, which is a bug in sharkfuzz. Please report this input:\n{case}"
        );
        Ok(Some(format!("{reference}\n")))
    }

    fn time_limit(&self) -> Option<TimeLimit> {
        Some(C::TIME_LIMIT)
    }

    fn rules(&self) -> Option<&dyn Rules<C>> {
        Some(self)
    }
}

impl<C: Game> Rules<C> for Builtin<C> {
    fn listing(&self) -> Listing {
        let profile = |(name, about): (&str, &str)| Described {
            name: name.into(),
            about: about.into(),
        };
        Listing {
            id: C::ID,
            name: C::NAME,
            title: C::TITLE,
            solvers: solvers::all(self)
                .into_iter()
                .map(|(described, _)| described)
                .collect(),
            profiles: self.profiles().into_iter().map(profile).collect(),
        }
    }

    fn solver(&self, name: &str) -> Result<Box<dyn Solver<C> + '_>> {
        solvers::named(self, name)
    }

    fn suspects(&self) -> Vec<Suspect> {
        let variants = C::MISTAKES
            .iter()
            .enumerate()
            .flat_map(|(number, mistake)| {
                let (name, does, rule) = (mistake.name, mistake.does, mistake.rule);
                (0..mistake.variants.len()).map(move |variant| Suspect {
                    name,
                    does,
                    rule,
                    index: (number, variant),
                })
            });
        variants.collect()
    }

    fn imitate(&self, suspect: Suspect, case: &C) -> Option<String> {
        guard::catch(|| case.output(Self::steps(suspect))).ok()
    }

    fn story(&self, suspect: Option<Suspect>, case: &C, tell: &mut dyn FnMut(Frame)) {
        match suspect {
            Some(suspect) => drop(guard::catch(|| case.story(Self::steps(suspect), tell))),
            None => case.story(C::RIGHT, tell),
        }
    }

    fn blank(&self) -> i32 {
        C::BLANK
    }

    fn events(&self, case: &C) -> Vec<&'static str> {
        let events = case.signals().events;
        (0..)
            .zip(C::EVENTS)
            .filter(|(bit, _)| events >> bit & 1 == 1)
            .map(|(_, phrase)| *phrase)
            .collect()
    }

    fn other_reading(&self, case: &C) -> Option<(String, &'static str)> {
        C::other_reading(self.core_answer(case)).map(|(answer, why)| (answer.to_string(), why))
    }

    fn sample(&self, rng: &mut Rng) -> C {
        let scale = rng.pick(&[
            Scale::Tiny,
            Scale::Tiny,
            Scale::Small,
            Scale::Small,
            Scale::Small,
        ]);
        steer::any_shape(scale, rng)
    }

    fn is_extreme(&self, position: u64) -> bool {
        steer::climbed_count::<C>(position).is_some()
    }

    fn mutate(&self, case: &C, rng: &mut Rng) -> C {
        case.mutate(rng)
    }

    fn leaps<'a>(&'a self, case: &'a C, budget: usize) -> Leaps<'a, C> {
        leaps::below(case, budget)
    }

    fn enumerate(&self, bound: Bound) -> Enumeration<C> {
        let space = Space::<C>::new(bound);
        Enumeration {
            count: space.count(),
            get: Box::new(move |index| space.get(index)),
        }
    }

    fn decode(&self, bytes: &[u8]) -> C {
        C::decode(bytes)
    }
}
