//! Right answers that the user brings: from a program, from a function, or from stored files.

mod audit;
pub(crate) mod driver;
mod jury;
mod memo;
mod stored;
#[cfg(test)]
mod tests;
mod trusted;

pub use jury::Jury;
pub(crate) use stored::StoredAnswers;
pub use trusted::Trusted;
