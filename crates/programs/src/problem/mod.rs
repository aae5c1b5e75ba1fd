//! Makes the engine's `Problem` of a problem file, a statement, a folder, a package or loose scripts.

pub mod file;
mod fixed;
pub mod folder;
mod inputs;
mod name;
pub mod options;
mod package;
mod parts;
mod plain_format;
pub mod statement;
#[cfg(test)]
mod tests;
pub mod user;
