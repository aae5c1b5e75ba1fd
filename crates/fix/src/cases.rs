//! Draws cases that are quick to run.

use std::time::Duration;

use sharkfuzz_engine::input::allowance::Allowance;
use sharkfuzz_engine::input::{Cases, DEFAULT_PROFILE, Inputs};

/// No such case has more work, unless all of its problem's do.
pub(super) const LIGHT: u64 = 4000;

pub(crate) fn tiny_cases(inputs: &Inputs, seed: u64, block: u64) -> Cases<'_> {
    inputs.block("tiny", seed, block)
}

/// Those of a search's block, less the heavy ones.
pub(crate) fn light_cases(inputs: &Inputs, seed: u64, block: u64) -> Cases<'_> {
    let none_for_large = Allowance::new(Duration::ZERO, Duration::ZERO, None);
    none_for_large.charge(Duration::from_secs(1));
    let tiny = tiny_cases(inputs, seed, block).next().and_then(Result::ok);
    let most_work = LIGHT.max(2 * tiny.map_or(0, |it| it.work()));
    // The first block goes to the limits.
    let cases = inputs.block_within(DEFAULT_PROFILE, seed, block + 1, &none_for_large);
    Box::new(cases.filter(move |it| !it.as_ref().is_ok_and(|case| case.work() > most_work)))
}
