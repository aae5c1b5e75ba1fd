//! BOJ 17143

#![no_main]

sharkfuzz_fuzz::described_target!("fishing-king");
