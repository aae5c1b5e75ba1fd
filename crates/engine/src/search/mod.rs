//! The one search loop. It runs cases on all cores until the budget is spent, and keeps what failed.
//!
//! `stress`, `verify`, `shrink`, `replay` and the fuzz targets differ only in their cases and plan.

mod checks;
mod distinct;
mod overtime;
mod plan;
mod recorder;
mod rounds;
mod run;
mod samples;
mod schedule;
mod tally;
#[cfg(test)]
mod tests;
mod turns;
mod unreached;

pub(crate) use overtime::search;
pub use plan::{Plan, Shard};
pub(crate) use run::Setting;
pub(crate) use samples::{Bucket, Samples};
pub(crate) use schedule::Blocks;
pub(crate) use tally::{HANDFUL, Tally};
