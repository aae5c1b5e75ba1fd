//! Draws cases that are quick to run.

use sharkfuzz_engine::input::{Cases, DEFAULT_PROFILE, Inputs};

/// The most work in a quick case, unless even the problem's tiny cases have more.
pub(crate) const QUICK_WORK: u64 = 4000;

pub(crate) fn tiny_cases(inputs: &Inputs, seed: u64, block: u64) -> Cases<'_> {
    inputs.block("tiny", seed, block)
}

/// The cases of a block of `stress`, without those that have much work.
pub(crate) fn quick_cases(inputs: &Inputs, seed: u64, block: u64) -> Cases<'_> {
    let tiny = tiny_cases(inputs, seed, block).next().and_then(Result::ok);
    let most_work = QUICK_WORK.max(2 * tiny.map_or(0, |it| it.work()));
    let cases = inputs.block_of(DEFAULT_PROFILE, seed, block, |it| !it.is_large());
    Box::new(cases.filter(move |it| !it.as_ref().is_ok_and(|case| case.work() > most_work)))
}
