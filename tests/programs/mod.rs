//! Users' programs, through the binary and the real toolchains, both warm and with `--isolate`.

mod cache;
mod habits;
mod languages;
mod surroundings;
mod terminal;
mod trial;
mod unruly;
mod verdicts;
mod warm;
