//! BOJ 19236

#![no_main]

sharkfuzz_fuzz::problem_target!(19236);
