//! BOJ 19237

#![no_main]

sharkfuzz_fuzz::described_target!("adult-shark");
