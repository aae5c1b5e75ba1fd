//! Gives `benches/solvers.rs` the described problems of the registry. It is no part of the library.

use std::hint::black_box;

use crate::case::Case;
use crate::problem::builtin::Parts;
use crate::problem::registry::PROBLEMS;

/// One problem's solvers, and the `max` cases to time them on.
pub struct Workload {
    /// The problem's name.
    pub name: &'static str,
    parts: &'static Parts,
    cases: Vec<Case>,
}

/// A workload of so many cases for each described problem.
pub fn workloads(cases: usize) -> impl Iterator<Item = Workload> {
    PROBLEMS.iter().filter_map(move |builtin| {
        let (parts, problem) = (builtin.described.as_ref()?, &builtin.problem);
        let cases = problem.inputs.block("max", 1, 0).take(cases);
        Some(Workload {
            name: &problem.name,
            parts,
            cases: cases.map(|it| it.expect("it has legal inputs")).collect(),
        })
    })
}

impl Workload {
    /// The answers of `core`.
    pub fn core(&self) -> Vec<i64> {
        self.cases
            .iter()
            .map(black_box)
            .map(&self.parts.core)
            .collect()
    }

    /// The answers of `reference`.
    pub fn reference(&self) -> Vec<i64> {
        self.cases
            .iter()
            .map(black_box)
            .map(self.parts.reference)
            .collect()
    }
}
