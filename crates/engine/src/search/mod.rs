//! The one search loop. It runs cases on all cores until the budget is spent, and keeps what failed.
//!
//! `stress`, `verify`, `shrink`, `replay` and the fuzz targets differ only in their cases and plan.

mod checks;
mod dealer;
mod distinct;
mod intake;
mod lowest;
mod overtime;
mod plan;
mod recorder;
mod retained;
mod rounds;
mod run;
mod tally;
#[cfg(test)]
mod tests;
mod unreached;

pub(crate) use overtime::search;
pub use plan::{Plan, Shard};
pub(crate) use retained::{Bucket, Retained};
pub(crate) use run::SearchContext;
pub use tally::HANDFUL;
pub(crate) use tally::Tally;
