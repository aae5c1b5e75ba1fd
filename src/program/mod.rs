//! Builds a program and runs it on one input. Nothing here judges an answer.
//!
//! An entry of [`languages`] turns a source file into a recipe: how to start the program afresh
//! and, if it can be kept warm, how to start its host.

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
mod helper;
mod job;
mod key;
mod languages;
mod launch;
mod observer;
mod os;
mod own_files;
mod pending;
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
#[cfg(test)]
mod tests;
mod tool;
mod usage;
mod warm;

pub(crate) use build::Refusal;
pub(crate) use confine::is_enforced as is_confined;
pub(crate) use helper::{Helper, Role};
pub(crate) use job::{Job, Options};
pub(crate) use languages::is_source;
pub(crate) use rebuild::Rebuilder;
pub(crate) use runner::{Origin, Program};
