//! BOJ 17143

#![no_main]

sharkfuzz_fuzz::problem_target!(17143);
