//! Builds drafts, and runs their variants.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::subject::execution::{End, Execution};
use sharkfuzz_programs::{Job, Program, Rebuilder, Refusal};

use super::text::{self, OUT_OF_TIME, Variant};
use crate::bars::Bars;
use crate::syntax::dialect::Family;
use crate::syntax::tree::Tree;

/// A draft that ends itself at its limit gets so much more before its host is killed.
const GRACE: Duration = Duration::from_millis(400);
/// For the first run of a host, which loads libraries.
const FIRST_RUN: Duration = Duration::from_secs(3);

pub(crate) struct Drafter<'a> {
    pub(crate) rebuilder: &'a Rebuilder,
    pub(crate) tree: Arc<Tree>,
    pub(crate) is_sanitized: bool,
    /// For each run, in bytes.
    pub(crate) memory: u64,
    /// A small case that the program gets through, to warm a host with.
    pub(crate) warm_up: Option<Case>,
    pub(crate) bars: Bars,
}

impl Drafter<'_> {
    /// If it does not compile, the inner error has the places of the variants that the compiler
    /// speaks of. That may be none.
    pub(crate) fn build(&self, variants: &[&Variant]) -> Result<Result<Draft, Vec<usize>>> {
        let text::Text { text, places } = text::write(&self.tree, variants, &self.bars)?;
        let program = match self.rebuilder.draft(text, self.is_sanitized, self.memory) {
            Ok(program) => program,
            Err(error) => {
                let lines = error.downcast::<Refusal>()?.lines();
                let is_blamed = |&it: &usize| lines.iter().any(|line| places[it].1.contains(line));
                return Ok(Err((0..places.len()).filter(is_blamed).collect()));
            }
        };
        let ends_itself = matches!(self.tree.dialect.family, Family::Python | Family::Java);
        Ok(Ok(Draft {
            program,
            numbers: places.into_iter().map(|it| it.0).collect(),
            grace: if ends_itself { GRACE } else { Duration::ZERO },
            warm_up: self.warm_up.clone(),
            is_cold: AtomicBool::new(true),
        }))
    }
}

pub(crate) struct Draft {
    program: Program,
    numbers: Vec<usize>,
    grace: Duration,
    warm_up: Option<Case>,
    is_cold: AtomicBool,
}

impl Draft {
    /// Runs the variant at this place, or with `None` the program as it was, on the first case and
    /// on as many of the next as take little time. Each gets `limit`, and may print `keep` bytes.
    pub(crate) fn run(
        &self,
        place: Option<usize>,
        cases: &[&Case],
        limit: Duration,
        keep: usize,
    ) -> Result<Vec<Execution>> {
        if let Some(case) = self
            .warm_up
            .as_ref()
            .filter(|_| self.is_cold.swap(false, Relaxed))
        {
            self.execute(0, &[case], FIRST_RUN, 0)?;
        }
        let mut runs = self.execute(place.map_or(0, |it| self.numbers[it]), cases, limit, keep)?;
        for run in &mut runs {
            match &run.end {
                End::TimedOut | End::OutOfMemory => self.is_cold.store(true, Relaxed),
                End::Crashed(it) if it.exit_code == Some(OUT_OF_TIME) => run.end = End::TimedOut,
                _ => {}
            }
        }
        Ok(runs)
    }

    fn execute(
        &self,
        number: usize,
        cases: &[&Case],
        limit: Duration,
        keep: usize,
    ) -> Result<Vec<Execution>> {
        let micros = limit.as_micros().min(i32::MAX as u128);
        let (number, micros) = (number.to_string(), micros.to_string());
        let args: [&str; Rebuilder::ARGUMENTS] = [&number, &micros];
        let inputs = Vec::from_iter(cases.iter().map(|it| it.text()));
        let jobs = inputs.iter().map(|stdin| Job {
            stdin,
            args: &args,
            files: &[],
            timeout: limit + self.grace,
            keep,
        });
        self.program.execute_some(&Vec::from_iter(jobs))
    }
}
