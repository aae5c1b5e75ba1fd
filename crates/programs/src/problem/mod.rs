//! Makes the engine's `Problem` of a problem file, a statement, a folder or loose scripts.

pub mod file;
pub mod folder;
mod name;
pub mod options;
mod parts;
mod plain_format;
pub mod statement;
#[cfg(test)]
mod tests;
pub mod user;
