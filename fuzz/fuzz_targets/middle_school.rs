//! BOJ 21609

#![no_main]

use std::sync::LazyLock;

use sharkfuzz::fuzz::{Target, tame};
use sharkfuzz_problems::middle_school::Case;

static TARGET: LazyLock<Target<Case>> = LazyLock::new(Target::from_env);

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&TARGET), |case: Case| TARGET.check(case));

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], length: usize, most: usize, seed: u32| {
    let length = libfuzzer_sys::fuzzer_mutate(bytes, length, most);
    tame::<Case>(&mut bytes[..most], length, seed)
});
