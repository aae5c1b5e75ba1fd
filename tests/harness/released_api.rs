//! Every public Rust item of the first release, by its signature. This file only has to compile.

#![allow(
    dead_code,
    clippy::type_complexity,
    reason = "it spells out signatures"
)]

use std::io;
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use sharkfuzz::fuzz::{self, Target};
use sharkfuzz_core::{self as fast, Kernel};
use sharkfuzz_problems::{
    Bound, Case, Dims, InputError, Pass, Rng, Scale, Shape, Space, State, Text, TimeLimit, Weight,
    blizzard, chunks, firestorm, middle_school, resize,
};
use sharkfuzz_reference::{self as plain, Frame, Game, Mistake, Signals};

type Play<C> = fn(&C, Kernel, Option<&mut dyn FnMut(State<'_>)>) -> <C as Case>::Answer;

fn harness<C: Game>() {
    fn is_shared<T: Send + Sync>() {}
    is_shared::<Target<C>>();
    let _: fn() -> ExitCode = sharkfuzz::main;
    let _: fn() -> Target<C> = Target::from_env;
    let _: fn(&Target<C>, C) = Target::check;
    let _: fn(&mut [u8], usize, u32) -> usize = fuzz::tame::<C>;
    let _: [fn(&[u8]); 2] = [fuzz::check_readers, fuzz::check_problem_file];
}

fn solvers() {
    let _: Play<blizzard::Case> = fast::blizzard::play;
    let _: Play<firestorm::Case> = fast::firestorm::play;
    let _: Play<middle_school::Case> = fast::middle_school::play;
    let _: [fn(&blizzard::Case) -> u32; 2] = [fast::blizzard::solve, plain::blizzard::solve];
    let _: [fn(&firestorm::Case) -> firestorm::Answer; 2] =
        [fast::firestorm::solve, plain::firestorm::solve];
    let _: [fn(&middle_school::Case) -> u32; 2] =
        [fast::middle_school::solve, plain::middle_school::solve];
    let _: fn(&blizzard::Case) -> i64 = plain::blizzard::blog_first;
    let _: &plain::blizzard::Steps = blizzard::Case::RIGHT;
    let _: &plain::firestorm::Steps = firestorm::Case::RIGHT;
    let _: &plain::middle_school::Steps = middle_school::Case::RIGHT;
    let _: (Vec<Kernel>, &str) = (Kernel::supported().collect(), Kernel::best().name());
}

fn cases(one: blizzard::Case, two: firestorm::Case, three: middle_school::Case) {
    use middle_school::{BLACK, EMPTY, MAX_COLOURS, RAINBOW};
    let _: [usize; 3] = [one.side(), two.side(), three.side()];
    let _: [&[i8]; 3] = [one.cells(), two.cells(), three.cells()];
    let _: (&[blizzard::Spell], &[u8], i8) = (one.spells(), two.levels(), three.colours());
    let _ = |direction: u8, distance: u8| blizzard::Spell {
        direction,
        distance,
    };
    let _ = |ice: u32, region: u32| firestorm::Answer { ice, region };
    let _: [usize; 3] = [
        blizzard::MAX_SIDE,
        firestorm::MAX_SIDE,
        middle_school::MAX_SIDE,
    ];
    let _: [i8; 4] = [BLACK, EMPTY, RAINBOW, MAX_COLOURS];
}

fn tools<C: Game>(case: C, text: Text, error: InputError, frame: Frame, mut rng: Rng) {
    type Loaded = io::Result<Result<Text, InputError>>;
    let _: fn(&Path, u64) -> Loaded = Text::load;
    let _: Loaded = Text::read_from("", io::empty(), 0);
    let _: fn(&str, &[u8]) -> Result<Text, InputError> = Text::decode;
    let _: (&str, &str, InputError) = (text.origin(), text.as_str(), text.error(1, ""));
    let _: Vec<(usize, &str)> = text.lines().collect();
    let _: (String, Option<usize>, String) = (error.origin, error.line, error.cause);

    let _: (Rng, u64, usize) = (Rng::new(0, 0), rng.word(), rng.below(1));
    let _: (usize, bool, u8) = (rng.within(0..=1), rng.chance(1), rng.pick(&[0]));
    use Scale::{Any, Long, Max, Medium, Small, Tiny, Wide};
    let _: [Dims; 7] = [Tiny, Small, Medium, Wide, Long, Any, Max].map(|it| it.dims::<C>(&mut rng));
    let _: fn(&mut [u8], Dims) = resize::<C>;
    let _ = |side: usize, steps: usize| Dims { side, steps };
    let _ = |numbers: usize, sum: u128| Weight { numbers, sum };
    let _ = |cells: &'static [i8], score: u32| State { cells, score };
    let _ = |events: u32, counts: [u32; 8]| Signals { events, counts };
    let _ = |name, about, draw: fn(&mut Rng, Dims) -> C| Shape { name, about, draw };
    let _ = |name, does, rule, variants: &'static [u8]| Mistake {
        name,
        does,
        rule,
        variants,
    };
    let _ = |(TimeLimit::Flat(time) | TimeLimit::Extended(time))| -> Duration { time };

    let pass: Pass<'_, C> = Pass::over([()], |_| Some(case.clone()));
    let _: (usize, Option<C>) = (pass.count(), Pass::new(1, |_| None).candidate(0));
    let _: Vec<Range<usize>> = chunks(1).collect();
    let space = Space::<C>::new(Bound {
        max_numbers: 1usize,
        max_cell: 1i8,
    });
    let _: (u128, Option<C>, Vec<Dims>) = (space.count(), space.get(0u64), space.dims().collect());
    let _: (usize, &str, String, i64) = (frame.round, frame.step, frame.reason, frame.score);
    let _: (Vec<i32>, Vec<(usize, i32)>) = (frame.cells, frame.marks);
}

/// Someone else's problem, so the two traits may gain only items that have a default.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Outside(blizzard::Case);

impl std::fmt::Display for Outside {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl Case for Outside {
    type Answer = u32;
    const ID: u32 = 1;
    const NAME: &'static str = "outside";
    const TITLE: &'static str = "Outside";
    const TIME_LIMIT: TimeLimit = blizzard::Case::TIME_LIMIT;
    const SIDES: &'static [usize] = blizzard::Case::SIDES;
    const STEPS: RangeInclusive<usize> = blizzard::Case::STEPS;
    const SHAPES: &'static [Shape<Self>] = &[];

    fn read(text: &Text) -> Result<Self, InputError> {
        Case::read(text).map(Self)
    }
    fn dims(&self) -> Dims {
        self.0.dims()
    }
    fn numbers(dims: Dims) -> usize {
        blizzard::Case::numbers(dims)
    }
    fn work(dims: Dims) -> u64 {
        blizzard::Case::work(dims)
    }
    fn uniform(rng: &mut Rng, dims: Dims) -> Self {
        Self(Case::uniform(rng, dims))
    }
    fn busiest(rng: &mut Rng) -> Self {
        Self(Case::busiest(rng))
    }
    fn mutate(&self, rng: &mut Rng) -> Self {
        Self(self.0.mutate(rng))
    }
    fn decode(bytes: &[u8]) -> Self {
        Self(Case::decode(bytes))
    }
    fn encode(&self) -> Vec<u8> {
        self.0.encode()
    }
    fn weight(&self) -> Weight {
        self.0.weight()
    }
    fn passes(&self) -> Vec<Pass<'_, Self>> {
        Vec::new()
    }
    fn resume(&self, rounds: usize, cells: &[i8]) -> Option<Self> {
        self.0.resume(rounds, cells).map(Self)
    }
    fn count(dims: Dims, max_cell: i8) -> u128 {
        blizzard::Case::count(dims, max_cell)
    }
    fn nth(dims: Dims, max_cell: i8, index: u64) -> Self {
        Self(Case::nth(dims, max_cell, index))
    }
    fn other_reading(answer: u32) -> Option<(u32, &'static str)> {
        blizzard::Case::other_reading(answer)
    }
}

impl Game for Outside {
    type Steps = plain::blizzard::Steps;
    const RIGHT: &'static Self::Steps = blizzard::Case::RIGHT;
    const MISTAKES: &'static [Mistake<Self::Steps>] = &[];
    const EVENTS: &'static [&'static str] = &[];
    const COUNTS: &'static [&'static str] = &[];
    const BLANK: i32 = 0;

    fn rounds(&self, watch: Option<&mut dyn FnMut(State<'_>)>) -> u32 {
        self.0.rounds(watch)
    }
    fn output(&self, steps: &Self::Steps) -> String {
        self.0.output(steps)
    }
    fn signals(&self) -> Signals {
        self.0.signals()
    }
    fn story(&self, steps: &Self::Steps, tell: &mut dyn FnMut(Frame)) {
        self.0.story(steps, tell)
    }
}
