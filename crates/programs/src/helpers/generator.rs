//! Inputs that the user's generators print.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail, ensure};
use sharkfuzz_describe::{InputError, Text};
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::input::{
    Cases, DEFAULT_PROFILE, Format, Generator, SizeAdvice, Validator, small_cases,
};
use sharkfuzz_engine::schedule::lane::Lane;
use sharkfuzz_engine::subject::Subject;
use sharkfuzz_engine::subject::execution::{Execution, Mode};
use sharkfuzz_engine::system::interrupt::Interrupted;
use sharkfuzz_engine::text::indented;

use super::helper::{Helper, HelperRole, HelperSet, borrowed};
use super::validator::Validators;
use crate::plain::tokens::Tokens;

/// The profile `tiny` takes the smallest of this many generated cases, and `max` the largest.
const CHOICE: u64 = 8;

/// Generators that print the same case for this many seeds are taken to ignore their seed.
const MOST_REPEATS: u64 = 48;

/// The argument that stands for the seed. Without it, the seed is the last argument.
const SEED: &str = "{seed}";

/// A generator with its arguments.
pub(crate) struct GeneratorCall {
    helper: Arc<Helper>,
    args: Vec<String>,
}

impl GeneratorCall {
    pub(crate) fn new(helpers: &mut HelperSet, path: &Path, args: &[String]) -> Self {
        let mut args = args.to_vec();
        if !args.iter().any(|it| it.contains(SEED)) {
            args.push(SEED.to_owned());
        }
        let helper = helpers.get(HelperRole::Generator, path, args.len());
        Self { helper, args }
    }

    fn arguments(&self, seed: u32) -> Vec<String> {
        let seed = seed.to_string();
        self.args.iter().map(|it| it.replace(SEED, &seed)).collect()
    }
}

pub(crate) struct GeneratorPrograms {
    /// The generators, which take turns. There is at least one.
    generators: Vec<GeneratorCall>,
    /// The format that reads, checks and shrinks what the generators print.
    format: Arc<dyn Format>,
    /// The validator that `format` asks. It is kept here too, to check many inputs in one batch.
    validator: Option<Arc<Validators>>,
    small_cases: OnceLock<Vec<Case>>,
}

impl GeneratorPrograms {
    pub(crate) fn new(
        generators: Vec<GeneratorCall>,
        format: Arc<dyn Format>,
        validator: Option<Arc<Validators>>,
    ) -> Self {
        Self {
            generators,
            format,
            validator,
            small_cases: OnceLock::new(),
        }
    }

    fn generator(&self, seed: u32) -> &Helper {
        &self.generators[self.turn(seed)].helper
    }

    fn turn(&self, seed: u32) -> usize {
        seed as usize % self.generators.len()
    }

    /// What a generator prints for the seed, not yet checked.
    fn run(&self, seed: u32, mode: Mode) -> Result<Case> {
        let (generator, args) = (
            self.generator(seed),
            self.generators[self.turn(seed)].arguments(seed),
        );
        let run = generator.run_confirmed(&generator.job("").with_args(&borrowed(&args)), mode)?;
        self.printed(seed, run)
    }

    /// What the generators print for the first seeds, as far as one warm batch of each goes well.
    fn run_ahead(&self, seeds: &[u32]) -> Result<Vec<Case>> {
        let mut runs = Vec::new();
        for (number, generator) in self.generators.iter().enumerate() {
            let own = seeds.iter().filter(|&&seed| self.turn(seed) == number);
            let arguments = Vec::from_iter(own.map(|&it| generator.arguments(it)));
            let arguments = Vec::from_iter(arguments.iter().map(|it| borrowed(it)));
            let job = generator.helper.job("");
            let jobs: Vec<_> = arguments.iter().map(|it| job.with_args(it)).collect();
            runs.push(generator.helper.run_ahead(&jobs)?.into_iter());
        }
        let printed = |&seed: &u32| self.printed(seed, runs[self.turn(seed)].next()?).ok();
        Ok(seeds.iter().map_while(printed).collect())
    }

    fn printed(&self, seed: u32, run: Execution) -> Result<Case> {
        let generator = self.generator(seed);
        let printed = Tokens::case(&run.output(generator, &format!("for seed {seed}"), None)?);
        // Only a description or a validator can say that an empty input is legal.
        let is_checked = self.validator.is_some() || self.format.described().is_some();
        ensure!(
            is_checked || printed.weight().numbers > 0,
            "{generator} printed nothing for seed {seed}; it must print an input to stdout"
        );
        Ok(printed)
    }

    fn checked(&self, printed: &Case, seed: u32) -> Result<Case> {
        let generator = self.generator(seed);
        let blame = || format!("{generator} printed an illegal input for seed {seed}");
        let read = |printed: &Case| read_or_blame(&*self.format, &printed.text(), blame);
        read(printed).or_else(|error| {
            if error.is::<Interrupted>() || !generator.is_warm() {
                return Err(error);
            }
            // The host may be at fault, so try a fresh process. If two of those differ, the
            // generator draws its own seed, and the error stands.
            let [fresh, again] = [(); 2].map(|()| self.run(seed, Mode::Fresh));
            let fresh = fresh?;
            if fresh.text() != again?.text() {
                return Err(error);
            }
            read(&fresh).inspect(|_| generator.fall_back())
        })
    }
}

/// The cases of one lane in one block.
struct SeedBlock<'a> {
    inputs: &'a GeneratorPrograms,
    /// The seeds that are still to be run.
    seeds: VecDeque<u32>,
    choice: usize,
    wants_largest: bool,
    /// How many seeds to run ahead.
    reach: usize,
    printed: VecDeque<(Case, u32)>,
    /// The cases chosen from `printed`, each with its seed and, if it is known to be legal, as
    /// read.
    chosen: VecDeque<(Case, u32, Option<Case>)>,
    /// The fingerprint of the first case, and how many cases have been printed.
    repeats: Option<(u64, u64)>,
    varies: bool,
}

impl SeedBlock<'_> {
    /// Runs seeds until there is a case to choose, and reads as many as suit one batch.
    fn refill(&mut self) -> Result<()> {
        while self.printed.len() < self.choice {
            let count = self.reach.min(self.seeds.len());
            let seeds = &self.seeds.make_contiguous()[..count];
            let mut cases = self.inputs.run_ahead(seeds)?;
            self.reach = 2 * cases.len() + 1;
            if cases.is_empty() {
                cases.push(self.inputs.run(self.seeds[0], Mode::Fastest)?);
            }
            let seeds = self.seeds.drain(..cases.len());
            self.printed.extend(cases.into_iter().zip(seeds));
        }
        while self.printed.len() >= self.choice {
            let mut made: Vec<_> = self.printed.drain(..self.choice).collect();
            for (case, _) in &made {
                let (first, count) = self.repeats.get_or_insert((case.fingerprint(), 0));
                self.varies |= *first != case.fingerprint();
                *count += 1;
            }
            made.sort_by_key(|(case, _)| case.weight());
            let place = if self.wants_largest {
                made.len() - 1
            } else {
                0
            };
            let (case, seed) = made.swap_remove(place);
            self.chosen.push_back((case, seed, None));
        }
        let format = &self.inputs.format;
        let read = |it: &(Case, _, _)| format.read_unchecked(&Text::new("", &it.0.text()).ok()?);
        let mut legal = Vec::from_iter(self.chosen.iter().map_while(read));
        if let Some(validator) = &self.inputs.validator {
            legal.truncate(validator.accepts_ahead(&legal)?);
        }
        (self.chosen.iter_mut().zip(legal)).for_each(|(chosen, case)| chosen.2 = Some(case));
        Ok(())
    }

    fn next_case(&mut self) -> Result<Case> {
        if self.chosen.is_empty() {
            self.refill()?;
        }
        let (printed, seed, legal) = self.chosen.pop_front().expect("a case after a refill");
        ensure!(
            self.varies || self.repeats.is_none_or(|it| it.1 < MOST_REPEATS),
            "{} printed the same input for {MOST_REPEATS} seeds; it must take its seed from its first argument:\n{}",
            self.inputs.generator(seed),
            indented(&printed.text())
        );
        legal.map_or_else(|| self.inputs.checked(&printed, seed), Ok)
    }
}

impl Generator for GeneratorPrograms {
    /// Each generator has its own lane, since one may print far larger inputs than another.
    fn lanes(&self, profile: &str) -> Vec<Lane> {
        match profile {
            DEFAULT_PROFILE => vec![Lane::Printed; self.generators.len()],
            _ => vec![Lane::Small],
        }
    }

    fn lane_at(&self, profile: &str, position: u64) -> usize {
        match profile {
            DEFAULT_PROFILE => (position % self.generators.len() as u64) as usize,
            _ => 0,
        }
    }

    fn cases(&self, profile: &str, seed: u64, positions: Vec<u64>) -> Cases<'_> {
        let choice = match profile {
            DEFAULT_PROFILE => 1,
            _ => u128::from(CHOICE),
        };
        let serials = (positions.iter().map(|&it| u128::from(it)))
            .flat_map(|position| position * choice..(position + 1) * choice);
        let mut block = SeedBlock {
            inputs: self,
            seeds: serials.map(|serial| generator_seed(seed, serial)).collect(),
            choice: choice as usize,
            wants_largest: profile == "max",
            reach: 1,
            printed: VecDeque::new(),
            chosen: VecDeque::new(),
            repeats: None,
            varies: false,
        };
        Box::new(positions.into_iter().map(move |_| block.next_case()))
    }

    fn advice(&self, _measure: usize) -> SizeAdvice {
        SizeAdvice {
            to_grow: Some("have the generator print larger inputs for some seeds".to_owned()),
            to_shrink: "have the generator print smaller inputs, try --profile tiny".to_owned(),
        }
    }

    fn small_cases(&self) -> &[Case] {
        // A generator's faults are for the search to report.
        let make = |seed| self.checked(&self.run(seed, Mode::Fastest)?, seed);
        (self.small_cases).get_or_init(|| small_cases::collect(|seed| make(seed).ok()))
    }
}

/// Reads a text that came with the problem, whose fault it is if the text is illegal.
pub(crate) fn read_or_blame(
    format: &dyn Format,
    text: &str,
    blame: impl Fn() -> String,
) -> Result<Case> {
    let read = || format.read(&Text::new("", text)?);
    let illegal: InputError = match read() {
        Ok(case) => return Ok(case),
        Err(error) => error.downcast()?,
    };
    let place = illegal.line.map(|line| format!("line {line}: "));
    let (text, place) = (indented(text), place.unwrap_or_default());
    bail!("{}:\n{text}\n{place}{}", blame(), illegal.cause)
}

/// The seed for a generator's run. It counts up from 1 for seed 0, from 1,000,001 for seed 1 and so
/// on, and fits a signed 32-bit integer.
fn generator_seed(seed: u64, serial: u128) -> u32 {
    ((u128::from(seed) * 1_000_000 + serial) % i32::MAX as u128) as u32 + 1
}
