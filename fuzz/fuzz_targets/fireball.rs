//! BOJ 20056

#![no_main]

sharkfuzz_fuzz::described_target!("fireball");
