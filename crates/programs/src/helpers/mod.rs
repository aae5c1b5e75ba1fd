//! The user's programs that are not under test: the right program, generators, a validator and a
//! checker.

pub(crate) mod checker;
mod checktestdata;
pub(crate) mod generator;
pub(crate) mod helper;
pub(crate) mod validator;
