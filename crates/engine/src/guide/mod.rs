//! Lets the programs guide a search. The guide only chooses cases, and never judges one.
//!
//! | Module | Job |
//! | --- | --- |
//! | `chooser` | Makes each case, and learns from the earlier ones. |
//! | `observe` | Gets the right answer and the traces of a case that has passed. |
//! | `kept` | Keeps a `pool` of cases with a rare `answer` or in which a comparison goes a rare way. |
//! | `probe` | Moves one value toward where an answer changes, or a comparison does. |
//! | `climb` | Finds the patterns that cost the most. |
//! | `large` | Grows those to the limits. |
//!
//! No choice here depends on the clock, so the same observations give the same cases.

mod answer;
mod chooser;
mod climb;
mod kept;
mod large;
mod observe;
mod pool;
mod probe;
mod signal;

pub use answer::AnswerSummary;
pub(crate) use chooser::{Guide, GuideSetup, GuidedCase};
pub(crate) use large::Large;
pub(crate) use observe::{Interest, Observation, observe};
pub use signal::SignalFilter;
