//! Draws cases that are quick to run.

use sharkfuzz_engine::input::{Cases, DEFAULT_PROFILE, Inputs};
use sharkfuzz_engine::schedule::lane::Lane;

/// The most work in a quick case, unless even the problem's least cases have more.
pub(crate) const QUICK_WORK: u64 = 4000;

/// The cases of a block that are cheapest for any program.
pub(crate) fn least_cases(inputs: &Inputs, seed: u64, block: u64) -> Cases<'_> {
    match inputs.lanes(DEFAULT_PROFILE).contains(&Lane::Least) {
        true => inputs.block_of(DEFAULT_PROFILE, seed, block, |it| it == Lane::Least),
        false => inputs.block("tiny", seed, block),
    }
}

/// The other cases of a block of `stress`, without those that have much work.
pub(crate) fn quick_cases(inputs: &Inputs, seed: u64, block: u64) -> Cases<'_> {
    let least = least_cases(inputs, seed, block).next().and_then(Result::ok);
    let most_work = QUICK_WORK.max(2 * least.map_or(0, |it| it.work()));
    let is_wanted = |it: Lane| !it.is_large() && it != Lane::Least;
    let cases = inputs.block_of(DEFAULT_PROFILE, seed, block + 1, is_wanted);
    Box::new(cases.filter(move |it| !it.as_ref().is_ok_and(|case| case.work() > most_work)))
}
