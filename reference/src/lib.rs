//! The plain solvers of sharkfuzz, and their known mistakes.
