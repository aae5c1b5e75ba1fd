//! The tests of the command line. They share one binary, so that no core idles between the groups.

mod custom;
mod harness;
mod programs;
mod support;
