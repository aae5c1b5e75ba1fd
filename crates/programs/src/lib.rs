//! Builds and runs the user's programs, and makes a problem of a problem file, a folder or loose
//! scripts. This crate may use `describe` and `engine`, and judges no answer itself.
//!
//! [`Program::prepare`] compiles a source file under some [`Options`]. The [`Program`] is the
//! engine's subject: it runs a [`Job`] and tells how the run ended. A [`Rebuilder`] makes further
//! programs from edited texts of the same source. [`problem::user::open`] makes the engine's
//! problem, whose right program, generators, validator and checker are programs too.
//!
//! Starting a process takes far longer than solving a small case, so most runs are *warm*: a *host*
//! process runs the program for one case after another, and undoes what each has changed. A host
//! can be wrong about that, so a failure counts only when a *fresh* process repeats it.
//!
//! Each module imports only from those before it in this table.
//!
//! | Module | Its job |
//! | --- | --- |
//! | `terms`, `options` | What each judge gives a program, and what the user asks for |
//! | `source` | Reads a source file, and finds its constants and the files that it opens |
//! | `process` | Starts a process in a scratch folder, confines it, and watches its time and memory |
//! | `warm` | Talks to hosts. Their own code, and all else that runs inside a program, is in `hosts/` |
//! | `crash` | Reads how a run ended, and finds the line on which one hangs |
//! | `build` | Finds compilers, runs them and caches what they make |
//! | `languages` | Turns a source in C, C++, Java, JavaScript, Python or Rust into a recipe for running it |
//! | `program` | [`Program`], with its sanitized, widened and observed builds |
//! | `plain` | Measures and shrinks inputs that nothing describes |
//! | `helpers` | The programs that are not under test |
//! | [`problem`] | Reads problem files and folders, and puts a problem together |

mod build;
mod crash;
mod helpers;
mod languages;
mod options;
mod plain;
pub mod problem;
mod process;
mod program;
mod source;
mod terms;
#[cfg(test)]
mod tests;
mod warm;

pub use build::Refusal;
pub use languages::is_source;
pub use options::Options;
pub use process::confine::is_confined;
pub use process::job::Job;
pub use program::rebuild::Rebuilder;
pub use program::{Program, ProgramOrigin};
