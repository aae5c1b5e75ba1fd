//! What can be seen of a program besides its output: its constants, and a trace of each run.

use std::ops::RangeInclusive;

use anyhow::Result;

use crate::case::Case;
use crate::system::sort;

/// The numbers and strings in a program's source, sorted and each listed once.
#[derive(Default)]
pub struct Constants {
    pub numbers: Vec<i128>,
    pub strings: Vec<String>,
}

impl Constants {
    pub fn merge(mut self, other: Self) -> Self {
        self.numbers.extend(other.numbers);
        sort::by_key(&mut self.numbers, |&it| it);
        self.numbers.dedup();
        self.strings.extend(other.strings);
        sort::by_key(&mut self.strings, String::clone);
        self.strings.dedup();
        self
    }
}

/// A second build of a program, which says what it does. No verdict ever comes from it.
pub trait Observer: Send + Sync {
    /// Traces each case. A run is cut off after a fixed number of steps, so that a trace does not
    /// depend on the machine's speed.
    fn trace(&self, cases: &[Case]) -> Result<Vec<Option<Trace>>>;

    /// Traces only the counts of the blocks, however many steps the run takes.
    fn trace_in_full(&self, case: &Case) -> Result<Option<Trace>>;

    /// The program's blocks, in the order of [`Trace::counts`].
    fn blocks(&self) -> &[Block];
}

/// A piece of code that runs as a whole.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Block {
    /// The same number for all blocks of one function.
    pub function: usize,
    pub lines: Vec<u32>,
}

#[derive(Debug, PartialEq)]
pub struct Trace {
    pub(crate) is_cut_off: bool,
    /// How deep the program's calls went, in any unit.
    pub(crate) depth: u64,
    /// How often each block ran.
    pub counts: Vec<u64>,
    pub(crate) comparisons: Vec<ComparisonTrace>,
}

/// How one comparison in the source went, over a whole run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ComparisonTrace {
    pub(crate) site: usize,
    /// The outcomes that were seen, with a bit each for less, equal and greater.
    pub(crate) sides: u8,
    /// The left operand less the right one, when they were closest.
    pub(crate) distance: f64,
    /// The greatest value of the lesser operand. Where an index is compared with its bound, this is the
    /// greatest index.
    pub(crate) greatest: f64,
}

impl Trace {
    /// Reads the three lines that an observed program prints last on stderr:
    ///
    /// ```text
    /// sharkfuzz-trace IS_CUT_OFF DEPTH
    /// COUNT COUNT ...
    /// SITE SIDES DISTANCE GREATEST SITE ...
    /// ```
    pub fn parse(stderr: &str) -> Option<Self> {
        let mut lines = stderr.rsplit_once("sharkfuzz-trace ")?.1.lines();
        let (is_cut_off, depth) = lines.next()?.split_once(' ')?;
        let counts = lines.next()?.split_ascii_whitespace();
        let words: Vec<&str> = lines.next()?.split_ascii_whitespace().collect();
        let comparison = |[site, sides, distance, greatest]: &[&str; 4]| {
            Some(ComparisonTrace {
                site: site.parse().ok()?,
                sides: sides.parse().ok()?,
                distance: distance.parse().ok()?,
                greatest: greatest.parse().ok()?,
            })
        };
        let comparisons = words.as_chunks().0.iter().map(comparison);
        Some(Self {
            is_cut_off: is_cut_off == "1",
            depth: depth.parse().ok()?,
            counts: counts.map(|it| it.parse().ok()).collect::<Option<_>>()?,
            comparisons: comparisons.collect::<Option<_>>()?,
        })
    }
}

/// Which blocks of a program have run, in all traces together.
#[derive(Default)]
pub(crate) struct Coverage {
    has_run: Vec<bool>,
    /// How many traces were whole, and how many were cut off.
    pub(crate) whole: u64,
    pub(crate) cut_off: u64,
    /// The first few cases whose traces were cut off.
    pub(crate) cut_off_cases: Vec<Case>,
}

impl Coverage {
    pub(crate) fn add(&mut self, case: &Case, trace: &Trace) {
        if trace.is_cut_off && self.cut_off < 8 {
            self.cut_off_cases.push(case.clone());
        }
        self.has_run.resize(trace.counts.len(), false);
        (self.has_run.iter_mut().zip(&trace.counts)).for_each(|(it, &count)| *it |= count > 0);
        self.whole += u64::from(!trace.is_cut_off);
        self.cut_off += u64::from(trace.is_cut_off);
    }

    /// The lines on which no block has run, within the functions that were called. A range may span
    /// lines that hold no code.
    pub(crate) fn unreached(&self, blocks: &[Block]) -> Vec<RangeInclusive<u32>> {
        let mut is_called = vec![false; blocks.iter().map(|it| it.function + 1).max().unwrap_or(0)];
        let blocks = || blocks.iter().zip(&self.has_run);
        blocks().for_each(|(block, has_run)| is_called[block.function] |= has_run);
        // Each line comes with whether it was reached, and whether any function on it was called.
        let mut lines = Vec::new();
        for (block, &has_run) in blocks() {
            let flags = (has_run, is_called[block.function]);
            lines.extend(block.lines.iter().map(|&line| (line, flags)));
        }
        // A block that has run is in a function that was called, so the greatest flags include the others.
        sort::by_key(&mut lines, |&(line, flags)| {
            (line, std::cmp::Reverse(flags))
        });
        lines.dedup_by_key(|it| it.0);
        let runs = lines.chunk_by(|one, next| one.1 == next.1);
        runs.filter(|run| run[0].1 == (false, true))
            .map(|run| run[0].0..=run[run.len() - 1].0)
            .collect()
    }
}
