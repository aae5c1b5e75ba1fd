//! A shrinking pass of unrelated cases: one that fails alike may lead where no edit does.

use std::sync::OnceLock;
use std::time::Duration;

use sharkfuzz_problems::Pass;

use super::SIZE_LIMIT;
use crate::case::Case;
use crate::clock;

pub(super) const NAME: &str = "samples";

/// How many seeds are tried, as far as the time allows.
const SEEDS: u32 = 300;
const TIME: Duration = Duration::from_secs(3);

/// Made when first needed, and the same for every failure. The smallest come first.
#[derive(Default)]
pub(super) struct SamplePass(OnceLock<Vec<Case>>);

impl SamplePass {
    /// `make` gives the case for a seed. Its first failure ends the samples.
    pub(super) fn pass<'a>(&'a self, make: impl Fn(u32) -> Option<Case> + 'a) -> Pass<'a, Case> {
        let sample = move |index| self.0.get_or_init(|| collect(&make)).get(index).cloned();
        Pass::new(SEEDS as usize, sample).named(NAME)
    }
}

fn collect(make: impl Fn(u32) -> Option<Case>) -> Vec<Case> {
    let start = clock::now();
    let seeds = (1..=SEEDS).take_while(|_| clock::since(start) < TIME);
    let mut samples: Vec<Case> = Vec::new();
    for case in seeds.map_while(make) {
        samples.push(case);
        samples.sort_by_key(Case::weight);
        // The largest are the least use, and may be very large.
        while samples.iter().map(Case::work).sum::<u64>() > SIZE_LIMIT {
            samples.pop();
        }
    }
    samples
}
