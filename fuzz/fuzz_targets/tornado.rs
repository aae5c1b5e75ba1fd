//! BOJ 20057

#![no_main]

sharkfuzz_fuzz::problem_target!(20057);
