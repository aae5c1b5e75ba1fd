//! Runs a program on one input.
