//! What a command found: as data, which `--json` prints as it is, and in words.

mod caveats;
mod reach;
mod run;
pub mod style;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod text;

pub(crate) use caveats::Caveats;
pub(crate) use reach::Reach;
pub use run::{Report, Run, Sequel, Standing};
pub use text::remark_line;
