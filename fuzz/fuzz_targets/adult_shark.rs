//! BOJ 19237

#![no_main]

sharkfuzz_fuzz::problem_target!(19237);
