//! Inputs that the user's generators print.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail, ensure};
use sharkfuzz_problems::{InputError, Pass, Text};

use super::measure::Measure;
use super::tokens::Tokens;
use super::{BLOCK, Cases, Inputs, Structure, samples};
use crate::case::Case;
use crate::execution::Mode;
use crate::program::{Helper, Job};
use crate::text::indented;

/// Of how many generated cases `tiny` takes the smallest, and `max` the largest.
const CHOICE: u64 = 8;

/// Generators whose cases are all the same for this long are taken to ignore their seed.
const MOST_REPEATS: u64 = 48;

pub(crate) struct Generated {
    /// Taken in turn. There is at least one.
    generators: Vec<Arc<Helper>>,
    /// Reads, checks and shrinks what they print.
    format: Arc<dyn Inputs>,
    /// Whether `format` knows if an empty input is legal.
    is_checked: bool,
    samples: OnceLock<Vec<Case>>,
}

impl Generated {
    pub(crate) fn new(
        generators: Vec<Arc<Helper>>,
        format: Arc<dyn Inputs>,
        is_checked: bool,
    ) -> Self {
        Self {
            generators,
            format,
            is_checked,
            samples: OnceLock::new(),
        }
    }

    fn generator(&self, seed: u32) -> &Helper {
        &self.generators[seed as usize % self.generators.len()]
    }

    /// What a generator prints for the seed, not yet checked.
    fn run(&self, seed: u32) -> Result<Case> {
        let (generator, argument) = (self.generator(seed), seed.to_string());
        let job = Job {
            args: &[&argument],
            ..generator.job("")
        };
        let run = generator.execute(&job, Mode::Fresh)?;
        let printed = Tokens::case(&run.output(generator, &format!("for seed {seed}"), None)?);
        ensure!(
            self.is_checked || printed.weight().numbers > 0,
            "{generator} printed nothing for seed {seed}; it must print an input to stdout"
        );
        Ok(printed)
    }

    fn checked(&self, printed: &Case, seed: u32) -> Result<Case> {
        let blame = || {
            format!(
                "{} printed an illegal input for seed {seed}",
                self.generator(seed)
            )
        };
        read_or_blame(&*self.format, &printed.text(), blame)
    }
}

impl Inputs for Generated {
    fn read(&self, text: &Text) -> Result<Case> {
        self.format.read(text)
    }

    fn block(&self, profile: &str, seed: u64, number: u64) -> Cases<'_> {
        let choice = if matches!(profile, "tiny" | "max") {
            CHOICE
        } else {
            1
        };
        let wants_largest = profile == "max";
        let (mut first, mut varies): (Option<Case>, bool) = (None, false);
        Box::new((0..BLOCK).map(move |index| {
            let start = (u128::from(number) * u128::from(BLOCK) + u128::from(index)) * u128::from(choice);
            let seeds = (start..start + u128::from(choice)).map(|serial| generator_seed(seed, serial));
            let made = seeds.map(|seed| Ok((self.run(seed)?, seed)));
            let mut made = made.collect::<Result<Vec<_>>>()?;
            let first = first.get_or_insert_with(|| made[0].0.clone());
            varies |= made.iter().any(|(case, _)| case.text() != first.text());
            made.sort_by_key(|(case, _)| case.weight());
            let (case, seed) = made.swap_remove(if wants_largest { made.len() - 1 } else { 0 });
            ensure!(
                varies || (index + 1) * choice < MOST_REPEATS,
                "{} printed the same input for {MOST_REPEATS} seeds; it must take its seed from its first argument:\n{}",
                self.generator(seed),
                indented(&case.text())
            );
            self.checked(&case, seed)
        }))
    }

    fn measures(&self) -> &[Measure] {
        self.format.measures()
    }

    fn measure(&self, case: &Case, values: &mut [u64]) {
        self.format.measure(case, values);
    }

    fn why_small(&self, _measure: usize) -> Option<String> {
        Some("have the generator print larger inputs for some seeds".to_owned())
    }

    fn advice_on_size(&self, _measure: usize) -> String {
        "have the generator print smaller inputs, try --profile tiny".to_owned()
    }

    fn passes<'a>(&'a self, case: &'a Case) -> Vec<Pass<'a, Case>> {
        self.format.passes(case)
    }

    fn samples(&self) -> &[Case] {
        // A generator's faults are for the search to report.
        let make = |seed| self.checked(&self.run(seed).ok()?, seed).ok();
        self.samples.get_or_init(|| samples::collect(make))
    }

    fn admits(&self, case: &Case) -> Result<bool> {
        self.format.admits(case)
    }

    fn structure(&self) -> Option<&dyn Structure> {
        self.format.structure()
    }

    fn remarks(&self, shrunk: &[&Case]) -> Vec<String> {
        self.format.remarks(shrunk)
    }
}

/// Reads a text that came with the problem, whose fault it is if the text is illegal.
pub(crate) fn read_or_blame(
    inputs: &dyn Inputs,
    text: &str,
    blame: impl Fn() -> String,
) -> Result<Case> {
    let read = || inputs.read(&Text::new("", text)?);
    let illegal: InputError = match read() {
        Ok(case) => return Ok(case),
        Err(error) => error.downcast()?,
    };
    let place = illegal.line.map(|line| format!("line {line}: "));
    bail!(
        "{}:\n{}\n{}{}",
        blame(),
        indented(text),
        place.unwrap_or_default(),
        illegal.cause
    )
}

/// Counts up from 1 for seed 0, from 1,000,001 for seed 1 and so on, and fits a signed 32-bit integer.
fn generator_seed(seed: u64, serial: u128) -> u32 {
    ((u128::from(seed) * 1_000_000 + serial) % i32::MAX as u128) as u32 + 1
}
