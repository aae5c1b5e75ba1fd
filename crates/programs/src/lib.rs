//! Everything that involves a program of the user's: to build it, confine it, run it and keep it warm,
//! and to make a problem of a problem file, a folder or loose scripts. It may use `describe` and
//! `engine`, and judges no answer itself.
//!
//! A [`Program`] is the engine's subject. An entry of `languages` turns a source file into a recipe:
//! how to start the program afresh and, if it can be kept warm, how to start its host.

mod background;
mod build;
mod cache;
mod capture;
mod command;
mod confine;
mod constants;
mod crash;
mod dependency;
mod disk;
mod fault;
mod hang;
mod helpers;
mod job;
mod key;
mod languages;
mod launch;
mod observer;
mod os;
mod own_files;
mod pending;
mod plain;
pub mod problem;
mod process;
mod procfs;
mod rebuild;
mod redirect;
mod runner;
mod sanitizer;
mod scratch;
mod shebang;
mod source;
mod supervise;
mod terms;
#[cfg(test)]
mod tests;
mod tool;
mod usage;
mod warm;

pub use build::Refusal;
pub use confine::is_enforced as is_confined;
pub use job::{Job, Options};
pub use languages::is_source;
pub use rebuild::Rebuilder;
pub use runner::{Origin, Program};
