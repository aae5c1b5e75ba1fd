#![no_main]

use std::sync::LazyLock;

use sharkfuzz::Differential;

static PAIR: LazyLock<Differential<Vec<ring::Op>>> = LazyLock::new(ring::pair);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PAIR.fuzz(bytes));
