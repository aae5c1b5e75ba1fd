//! The `fix` command: finds a small edit that mends a program, and checks it before it is offered.
//! It may use `describe`, `engine` and `programs`. The engine judges every output, `programs`
//! makes every build, and the user's file is never changed.
//!
//! [`fix`] takes a [`Request`], and searches the program for failures as `stress` does. A `FixLoop`
//! then repeats two steps, each time on the `Revision` of the program that has all fixes so far:
//!
//! 1. An `EditSearch` takes each `CodeEdit` that the catalogue lists for the code that failing
//!    cases run, and grades it on a `Suite` of a few hundred cases. The best becomes a
//!    `ProposedEdit`.
//! 2. An `EditCheck` runs a new `Revision` with that edit on cases that had no part in choosing it.
//!    A case that refutes the edit joins the suite, and the search goes on.
//!
//! One build for each of thousands of edits would take far too long. So step 1 runs *drafts*: quick
//! builds that hold hundreds of edits behind a switch. No edit is offered on the strength of a
//! draft.
//!
//! Each module uses only those above it:
//!
//! | Module | Job |
//! | --- | --- |
//! | `syntax` | Parses a source, and guesses at its variables. |
//! | `edit` | Represents an edit, and applies it. |
//! | `catalogue` | Lists the edits of each kind. |
//! | `draft` | Writes, builds and runs drafts. |
//! | `copies` | Makes edited copies of a right program, for `suite`. |
//! | `job`, `schedule` | Hold the options, and share out the time. |
//! | `cases`, `targets` | Draw quick cases, and tell findings apart. |
//! | `revision` | Builds and searches the program as the user would build it. |
//! | `search` | Chooses an edit. |
//! | `check` | Checks the chosen edit. |
//! | `report` | Writes the text, the JSON, the patches and the edited copy. |
//! | `fix_loop`, `command` | Go from the first search to the report. |

mod cases;
mod catalogue;
mod check;
mod command;
mod copies;
mod draft;
mod edit;
mod fix_loop;
mod job;
mod report;
mod revision;
mod schedule;
mod search;
mod syntax;
mod targets;

pub use command::{check_problem, fix};
pub use copies::{EditedCopy, edited_copies};
pub use job::Request;
pub use targets::has_mendable;
