//! BOJ 21609

#![no_main]

use std::sync::LazyLock;

use sharkfuzz::fuzz::Target;
use sharkfuzz_problems::middle_school::Case;

static TARGET: LazyLock<Target<Case>> = LazyLock::new(Target::from_env);

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&TARGET), |case: Case| TARGET.check(case));
