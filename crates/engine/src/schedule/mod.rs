//! How a search shares out its time. Nothing here predicts a cost: time is charged once it is spent,
//! and whatever has had its share waits.
//!
//! | Module | Decides |
//! | --- | --- |
//! | `account` | Nothing. It records where each worker's time went. |
//! | `lane` | Which kind of case comes next. |
//! | `credit` | Which cases are left out, where nobody can choose their scale beforehand. |
//! | `waits` | How long a right program gets for a case. |
//! | `budget` | When each kind of work must end, and what share goes to work beside the cases. |

pub mod account;
pub(crate) mod budget;
pub(crate) mod credit;
pub mod lane;
#[cfg(test)]
mod tests;
pub(crate) mod waits;
