//! Gathers values from the problem and its right program, for edits to use.

use std::collections::BTreeSet;

use anyhow::Result;
use indexmap::IndexMap;
use sharkfuzz_engine::guide::SignalFilter;
use sharkfuzz_engine::oracle::Oracle;

use super::suite::Suite;
use crate::catalogue::Hints;

const MOST_WORDS: usize = 64;

pub(super) fn gather(oracle: &Oracle<'_>, suite: &Suite<'_>) -> Result<Hints> {
    let is_allowed = SignalFilter::from_env()?.allows_constants();
    let right_program = oracle.reference.trusted().filter(|_| is_allowed);
    let constants = right_program.map(|it| it.subject.inspector().constants());
    let constants = constants.unwrap_or_default();
    // Words that many answers share are the right program's own, and the others come from the
    // input.
    let mut counts = IndexMap::<&str, usize>::new();
    for line in suite.answers().flat_map(str::lines).map(str::trim) {
        let words = [line].into_iter().chain(line.split(' '));
        for word in words.filter(|it| it.len() <= 40 && it.contains(char::is_alphabetic)) {
            *counts.entry(word).or_default() += 1;
        }
    }
    counts.sort_by(|_, a, _, b| b.cmp(a));
    let words = counts.into_keys().take(8).map(String::from);
    let measures = oracle.problem.inputs.format.measures();
    let limits = BTreeSet::from_iter(measures.iter().filter_map(|it| it.limit));
    Ok(Hints {
        numbers: constants.numbers,
        words: words.chain(constants.strings).take(MOST_WORDS).collect(),
        limits: limits.into_iter().map(i128::from).collect(),
    })
}
