//! What a command found: as data, which `--json` prints as it is, and in words.

mod caveats;
mod reach;
mod run;
#[cfg(test)]
mod tests;
pub(crate) mod text;

pub(crate) use caveats::Caveats;
pub(crate) use reach::Reach;
pub(crate) use run::{Explanation, Finding, Report, Run, Shrinking};
