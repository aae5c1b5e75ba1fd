//! BOJ 20057

#![no_main]

sharkfuzz_fuzz::described_target!("tornado");
