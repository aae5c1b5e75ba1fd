//! BOJ 16236

#![no_main]

sharkfuzz_fuzz::problem_target!(16236);
