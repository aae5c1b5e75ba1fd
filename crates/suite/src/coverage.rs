//! Works out what the chosen tests cover, for the report.

use std::collections::BTreeSet;

use sharkfuzz_engine::problem::Problem;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::subject::observation::BasicBlock;
use sharkfuzz_fix::EditedCopy;

use crate::candidates::Candidate;
use crate::goals::{Goal, Goals};
use crate::report::{self, Bounds, EditedCopies};

pub(crate) fn sorted_programs(runs: &[Run], are_rejected: &[bool]) -> report::Programs {
    let mut programs = report::Programs::default();
    for (run, &is_rejected) in runs.iter().zip(are_rejected) {
        let list = match () {
            () if is_rejected => &mut programs.rejected,
            () if !run.findings.is_empty() => &mut programs.missed,
            () if run.error.is_some() => &mut programs.untested,
            () => &mut programs.passing,
        };
        list.push(run.subject.clone());
    }
    programs
}

pub(crate) fn edited(copies: &[EditedCopy], goals: &Goals, tests: &[usize]) -> EditedCopies {
    let wrong =
        Vec::from_iter((0..copies.len()).filter(|&it| !goals.met_by(Goal::Copy(it)).is_empty()));
    let missed = Vec::from_iter(
        wrong
            .iter()
            .filter(|&&it| !goals.is_met(Goal::Copy(it), tests)),
    );
    EditedCopies {
        wrong: wrong.len(),
        rejected: wrong.len() - missed.len(),
        missed_lines: missed.into_iter().map(|&it| copies[it].line).collect(),
    }
}

/// The lines on which no block has run, by the word of `has_run`.
pub(crate) fn idle_lines(blocks: &[BasicBlock], has_run: impl Fn(usize) -> bool) -> BTreeSet<u32> {
    let lines = |wanted: bool| {
        let numbers = (0..blocks.len()).filter(|&it| has_run(it) == wanted);
        BTreeSet::from_iter(numbers.flat_map(|it| blocks[it].lines.iter().copied()))
    };
    &lines(false) - &lines(true)
}

/// The lines that no test reaches, within the functions that any candidate has called.
pub(crate) fn unreached_lines(
    blocks: &[BasicBlock],
    goals: &Goals,
    tests: &[usize],
) -> BTreeSet<u32> {
    let reached = (0..blocks.len()).filter(|&it| !goals.met_by(Goal::Branch(it)).is_empty());
    let called = BTreeSet::from_iter(reached.map(|it| blocks[it].function));
    let in_called = blocks.iter().filter(|it| called.contains(&it.function));
    let lines = BTreeSet::from_iter(in_called.flat_map(|it| it.lines.iter().copied()));
    &idle_lines(blocks, |it| goals.is_met(Goal::Branch(it), tests)) & &lines
}

/// How many kinds of answer these candidates have.
pub(crate) fn answer_kinds<'a>(candidates: impl IntoIterator<Item = &'a Candidate>) -> usize {
    BTreeSet::from_iter(candidates.into_iter().map(|it| it.kind)).len()
}

pub(crate) fn bounds(problem: &Problem, tests: &[&Candidate]) -> Vec<Bounds> {
    let quantities = match problem.inputs.description() {
        Some(description) => Vec::from_iter(
            description
                .quantities()
                .into_iter()
                .map(|it| (it.0, Some(it.1))),
        ),
        None => Vec::from_iter(
            problem
                .inputs
                .format
                .measures()
                .iter()
                .filter(|it| it.is_size)
                .map(|it| (it.name.clone(), None)),
        ),
    };
    let bounds = |(number, (name, limits)): (usize, (String, _))| {
        let ranges = tests.iter().filter_map(|it| it.ranges[number]);
        let reached = ranges.reduce(|all, it| [all[0].min(it[0]), all[1].max(it[1])])?;
        Some(Bounds {
            name,
            reached,
            limits,
        })
    };
    quantities
        .into_iter()
        .enumerate()
        .filter_map(bounds)
        .collect()
}
