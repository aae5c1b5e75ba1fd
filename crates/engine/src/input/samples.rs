//! Unrelated cases for the shrinker: one that fails alike may lead where no edit does.

use std::time::Duration;

use sharkfuzz_describe::SIZE_LIMIT;

use crate::case::Case;
use crate::system::clock;

/// How many seeds are tried, as far as the time allows.
pub(crate) const MOST_SAMPLES: usize = 300;
const TIME: Duration = Duration::from_secs(3);

/// The smallest come first. `make` gives the case for a seed, and its first failure ends them.
pub fn collect(make: impl Fn(u32) -> Option<Case>) -> Vec<Case> {
    let start = clock::now();
    let seeds = (1..=MOST_SAMPLES as u32).take_while(|_| clock::since(start) < TIME);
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
