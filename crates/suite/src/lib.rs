//! The `suite` command: writes a small set of tests that rejects wrong programs. It may use `describe`,
//! `engine`, `programs` and `fix`.
//!
//! A search gathers *candidates*: legal inputs with their answers. Each meets some *goals*, such as to
//! reject one program or to reach one limit. The set is chosen to meet them all.
//!
//! | Module | Job |
//! | --- | --- |
//! | `candidates` | Gathers a varied choice of a search's cases. |
//! | `goals` | Lists the goals, and those that need no run: bounds, kinds of answer and cost. |
//! | `right_program` | Adds the right program's branches, and the edited copies of it to reject. |
//! | `programs` | Adds the given programs to reject, and tries all of them on the chosen tests. |
//! | `choose` | Chooses the tests. |
//! | `files` | Writes them. |
//! | `coverage`, `report` | Say what they cover, and what they do not. |
//! | `command` | Goes from the options to the report. |

mod candidates;
mod choose;
mod command;
mod coverage;
mod files;
mod goals;
mod programs;
mod report;
mod right_program;

pub use command::{Request, suite};
pub use report::Report;
