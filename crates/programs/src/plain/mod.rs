//! Inputs that nothing describes: their cases, their measures and their shrinking passes.

pub(crate) mod infer;
pub(crate) mod tokens;
