//! Small drawn cases for the shrinker. One that fails in the same way may be simpler than any edit.

use std::time::Duration;

use sharkfuzz_describe::SIZE_LIMIT;

use crate::case::Case;
use crate::system::{clock, sort};

/// How many seeds are tried, as far as the time allows.
pub(crate) const MOST_SMALL_CASES: usize = 300;
const TIME: Duration = Duration::from_secs(3);

/// Collects cases, smallest first. `make` gives the case for a seed, and its first `None` ends the
/// list.
pub fn collect(make: impl Fn(u32) -> Option<Case>) -> Vec<Case> {
    let start = clock::now();
    let seeds = (1..=MOST_SMALL_CASES as u32).take_while(|_| clock::since(start) < TIME);
    let mut cases: Vec<Case> = Vec::new();
    for case in seeds.map_while(make) {
        cases.push(case);
        sort::by_key(&mut cases, Case::weight);
        // The largest cases are of least use to the shrinker, and may take much memory.
        while cases.iter().map(Case::work).sum::<u64>() > SIZE_LIMIT {
            cases.pop();
        }
    }
    cases
}
