//! Users' programs, through the binary and the real toolchains, both warm and with `--isolate`.

mod cache;
mod habits;
mod languages;
#[path = "../support/mod.rs"]
mod support;
mod surroundings;
mod terminal;
mod trial;
mod unruly;
mod verdicts;
mod warm;
