//! The optimised solvers of sharkfuzz.
