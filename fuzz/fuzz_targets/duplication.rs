//! BOJ 23290

#![no_main]

sharkfuzz_fuzz::problem_target!(23290);
