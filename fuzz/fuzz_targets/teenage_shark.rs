//! BOJ 19236

#![no_main]

sharkfuzz_fuzz::described_target!("teenage-shark");
