//! Proposes simpler inputs. Whether one still fails is for the caller to find out.
//!
//! Each [`pass`] is a numbered list of candidates. The [`passes`] of a description edit the values
//! with [`cut`] and [`lower`], and [`refit`] makes the result legal. When no pass helps,
//! [`alternatives`] offers unrelated inputs.

pub(crate) mod alternatives;
pub(crate) mod cut;
pub mod lower;
pub(crate) mod pass;
mod passes;
mod refit;
