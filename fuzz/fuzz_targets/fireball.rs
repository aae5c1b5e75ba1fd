//! BOJ 20056

#![no_main]

sharkfuzz_fuzz::problem_target!(20056);
