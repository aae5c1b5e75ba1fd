//! BOJ 21608

#![no_main]

sharkfuzz_fuzz::problem_target!(21608);
