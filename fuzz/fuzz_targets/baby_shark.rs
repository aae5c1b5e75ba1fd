//! BOJ 16236

#![no_main]

sharkfuzz_fuzz::described_target!("baby-shark");
