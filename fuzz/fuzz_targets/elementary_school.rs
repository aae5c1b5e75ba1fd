//! BOJ 21608

#![no_main]

sharkfuzz_fuzz::described_target!("elementary-school");
