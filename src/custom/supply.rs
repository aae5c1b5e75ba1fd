//! Where cases come from: the description, the user's generators, or the folder's files.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use sharkfuzz_problems::{Rng, Text};

use super::case::Origin;
use super::description::{Description, Scale};
use super::folder::Fixed;
use super::helper::Helper;
use super::{Case, Custom, INPUT_LIMIT, judge, shown};
use crate::interrupt::Watch;
use crate::problem::{BLOCK, Cases};
use crate::program::{Job, Mode};

/// Of how many generated cases `tiny` takes the smallest, and `max` the largest.
const CHOICE: u64 = 8;

/// Generators whose cases are all the same for this long are taken to ignore their seed.
const MOST_REPEATS: u64 = 48;

/// How many described cases in a row the validator may reject.
const MOST_REJECTIONS: usize = 300;

/// How many seeds are tried for a smaller failing case, as far as the time allows.
pub(super) const SAMPLES: usize = 300;
const SAMPLING_TIME: Duration = Duration::from_secs(3);

impl Custom {
    pub(super) fn cases(&self, profile: &str, seed: u64, number: u64) -> Cases<'_, Case> {
        match &self.description {
            _ if !self.generators.is_empty() => self.scripted(profile, seed, number),
            Some(description) => {
                let (mut rng, profile) = (Rng::new(seed, number), profile.to_owned());
                Box::new((0..BLOCK).map(move |index| {
                    let scale = scale(&profile, number, index, &mut rng);
                    self.draw(description, &mut rng, scale)
                }))
            }
            None => Box::new(std::iter::once(Err(anyhow!(
                "{} has no generator; name one with --gen",
                self.name
            )))),
        }
    }

    fn draw(&self, description: &Description, rng: &mut Rng, mut scale: Scale) -> Result<Case> {
        let (watch, mut rejections) = (Watch::start(), 0);
        loop {
            watch.check()?;
            let case =
                description
                    .generate(rng, scale, &self.caps)
                    .map_err(|mistake| match &self.file {
                        Some(file) => file.error(mistake),
                        None => anyhow!(mistake.cause),
                    })?;
            let Some(validator) = &self.validator else {
                return Ok(case);
            };
            let run = validator.run(&validator.job(case.text()), Mode::Fastest)?;
            let Some(objection) = judge::objection(validator, &run, case.text())? else {
                return Ok(case);
            };
            rejections += 1;
            if rejections == MOST_REJECTIONS {
                bail!(
                    "the validator rejected {rejections} generated inputs in a row; say more of its rules in `input`, or name a `generator`. \
                     The last was:\n{}\n{objection}",
                    shown(case.text())
                );
            }
            // A rule that the description lacks may hold only at other sizes.
            if rejections >= 8 {
                scale = rng.pick(&[Scale::Tiny, Scale::Small, Scale::Medium]);
            }
        }
    }

    fn scripted(&self, profile: &str, seed: u64, number: u64) -> Cases<'_, Case> {
        let (choice, wants_largest) = (
            if matches!(profile, "tiny" | "max") {
                CHOICE
            } else {
                1
            },
            profile == "max",
        );
        let (mut first, mut varies): (Option<Case>, bool) = (None, false);
        Box::new((0..BLOCK).map(move |index| {
            let start = (u128::from(number) * u128::from(BLOCK) + u128::from(index)) * u128::from(choice);
            let seeds = (start..start + u128::from(choice)).map(|serial| script_seed(seed, serial));
            let mut made = seeds.map(|seed| Ok((self.run_generator(seed)?, seed))).collect::<Result<Vec<_>>>()?;
            varies |= made.iter().any(|(case, _)| first.get_or_insert_with(|| case.clone()).text() != case.text());
            made.sort_by_key(|(case, _)| case.weight());
            let (case, seed) = made.swap_remove(if wants_largest { made.len() - 1 } else { 0 });
            let generator = self.generator(seed);
            if !varies && (index + 1) * choice >= MOST_REPEATS {
                bail!("{generator} printed the same input for {MOST_REPEATS} seeds; it must take its seed from its first argument:\n{}", shown(case.text()));
            }
            self.legal(case.text(), || format!("{generator} printed an illegal input for seed {seed}"))
        }))
    }

    fn generator(&self, seed: u32) -> &Helper {
        &self.generators[seed as usize % self.generators.len()]
    }

    fn run_generator(&self, seed: u32) -> Result<Case> {
        let (generator, argument) = (self.generator(seed), seed.to_string());
        let run = generator.run(
            &Job {
                args: &[&argument],
                ..generator.job("")
            },
            Mode::Fresh,
        )?;
        let case = self.plain(&generator.output(run, &format!("for seed {seed}"), None)?);
        if case.weight().numbers == 0 && self.description.is_none() && self.validator.is_none() {
            bail!("{generator} printed nothing for seed {seed}; it must print an input to stdout");
        }
        Ok(case)
    }

    /// The case for a text that came with the problem, whose fault it is if the text is illegal.
    fn legal(&self, text: &str, blame: impl Fn() -> String) -> Result<Case> {
        let cause = match Text::decode("", text.as_bytes()) {
            Ok(decoded) => match self.parse(&decoded)? {
                Ok(case) => return Ok(case),
                Err(error) => error,
            },
            Err(error) => error,
        };
        let place = cause
            .line
            .filter(|_| self.description.is_some())
            .map(|line| format!("line {line}: "));
        bail!(
            "{}:\n{}\n{}{}",
            blame(),
            shown(text),
            place.unwrap_or_default(),
            cause.cause
        )
    }

    /// A case to stand in for a failing one, not yet shown to the validator. A generator's faults
    /// are for the search to report.
    fn sample(&self, seed: u32) -> Option<Case> {
        match (&self.description, self.generators.is_empty()) {
            (Some(description), true) => description
                .generate(&mut Rng::new(0, seed.into()), Scale::Tiny, &self.caps)
                .ok(),
            (Some(description), false) => {
                let text = Text::decode("", self.run_generator(seed).ok()?.text().as_bytes());
                text.and_then(|text| description.read(&text)).ok()
            }
            (None, false) => self.run_generator(seed).ok(),
            (None, true) => None,
        }
    }

    /// The same samples for every search, smallest first.
    pub(super) fn samples(&self) -> &[Case] {
        self.samples.get_or_init(|| {
            let start = Instant::now();
            let seeds = (1..=SAMPLES as u32).take_while(|_| start.elapsed() < SAMPLING_TIME);
            let mut samples: Vec<Case> = Vec::new();
            for case in seeds.map_while(|seed| self.sample(seed)) {
                samples.push(case);
                samples.sort_by_key(Case::weight);
                // The largest are the least use, and may be very large.
                while samples
                    .iter()
                    .map(|case| case.text().len() as u64)
                    .sum::<u64>()
                    > INPUT_LIMIT
                {
                    samples.pop();
                }
            }
            samples
        })
    }

    pub(super) fn load_fixed(&self, fixed: &Fixed) -> Result<Case> {
        let name = fixed.path.display().to_string();
        let text = if fixed.is_program {
            let program = Helper::new("the generator", fixed.path.clone(), &self.settings);
            program.output(
                program.run(&program.job(""), Mode::Fresh)?,
                "when run",
                None,
            )?
        } else {
            load(&fixed.path)?
        };
        let mut case = self.legal(&text, || format!("the fixed case {name} is illegal"))?;
        let answer = fixed.answer.as_deref().map(load).transpose()?;
        case.origin = Origin::Fixed {
            name: name.into(),
            answer: answer.map(Into::into),
        };
        Ok(case)
    }
}

fn load(path: &Path) -> Result<String> {
    let text =
        Text::load(path, INPUT_LIMIT).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text
        .map_err(|error| anyhow!("{error}"))?
        .as_str()
        .to_owned())
}

/// Counts up from 1 for seed 0, from 1,000,001 for seed 1 and so on, and fits a signed 32-bit integer.
fn script_seed(seed: u64, serial: u128) -> u32 {
    ((u128::from(seed) * 1_000_000 + serial) % i32::MAX as u128) as u32 + 1
}

/// A search starts with the smallest cases, and soon tries a few large ones.
fn scale(profile: &str, block: u64, index: u64, rng: &mut Rng) -> Scale {
    match (profile, block, index) {
        ("tiny", ..) => Scale::Tiny,
        ("max", ..) => Scale::Max,
        (_, 0, 0..16) => Scale::Tiny,
        (_, 0, 40 | 100 | 200) | (_, 1.., 255) => Scale::Large,
        _ if index % 32 == 28 => Scale::Ample,
        _ => match rng.below(10) {
            0..2 => Scale::Tiny,
            2..8 => Scale::Small,
            _ if block == 0 && index < 32 => Scale::Small,
            _ => Scale::Medium,
        },
    }
}
