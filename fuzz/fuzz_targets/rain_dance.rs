//! BOJ 21610

#![no_main]

sharkfuzz_fuzz::problem_target!(21610);
