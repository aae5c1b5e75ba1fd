//! Inputs that nothing describes: their cases, their measures, their edits and their shrinking passes.

pub(crate) mod edit;
pub(crate) mod infer;
pub(crate) mod tokens;
