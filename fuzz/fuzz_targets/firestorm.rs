//! BOJ 20058

#![no_main]

sharkfuzz_fuzz::problem_target!(20058);
