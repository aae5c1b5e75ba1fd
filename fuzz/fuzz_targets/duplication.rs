//! BOJ 23290

#![no_main]

sharkfuzz_fuzz::described_target!("duplication");
