//! BOJ 21611

#![no_main]

sharkfuzz_fuzz::problem_target!(21611);
