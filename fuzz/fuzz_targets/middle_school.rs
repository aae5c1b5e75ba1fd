//! BOJ 21609

#![no_main]

sharkfuzz_fuzz::problem_target!(21609);
