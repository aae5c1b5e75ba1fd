//! BOJ 21610

#![no_main]

sharkfuzz_fuzz::described_target!("rain-dance");
