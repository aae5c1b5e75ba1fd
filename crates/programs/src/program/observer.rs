//! Runs the observed build of a program, which prints a trace of each run for the guided search.

use std::time::Duration;

use anyhow::Result;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::subject::observation::{Block, Observer, Trace};

use super::lazy_build::ReadyBuild;
use crate::process;
use crate::process::job::Job;
use crate::process::launch::Launch;
use crate::process::scratch::Scratch;
use crate::process::supervise::RawEnding;

/// The limit on steps ends a traced run long before this, unless the time goes into a library.
const TIMEOUT: Duration = Duration::from_secs(2);
const TIMEOUT_IN_FULL: Duration = Duration::from_secs(10);

impl ReadyBuild {
    fn trace_of(&self, ending: &RawEnding) -> Option<Trace> {
        Trace::parse(&ending.stderr).filter(|it| it.counts.len() == self.blocks.len())
    }

    fn trace_afresh(&self, launch: &Launch, job: &Job<'_>) -> Result<Option<Trace>> {
        let ending = process::run(launch, job, &Scratch::new(&self.layout)?)?;
        Ok(self.trace_of(&ending))
    }
}

impl Observer for ReadyBuild {
    fn trace(&self, cases: &[Case]) -> Result<Vec<Option<Trace>>> {
        let inputs: Vec<_> = cases.iter().map(Case::text).collect();
        let jobs: Vec<_> = inputs.iter().map(|it| Job::new(it, TIMEOUT, 0)).collect();
        let mut traces = Vec::new();
        while traces.len() < jobs.len() {
            if let Some(hosts) = &self.hosts {
                let batch = hosts.run(&jobs[traces.len()..], &self.layout)?;
                traces.extend(batch.endings.iter().map(|it| self.trace_of(it)));
                if !batch.next_needs_process {
                    continue;
                }
            }
            traces.push(self.trace_afresh(&self.fresh, &jobs[traces.len()])?);
        }
        Ok(traces)
    }

    fn trace_in_full(&self, case: &Case) -> Result<Option<Trace>> {
        let launch = self.fresh.clone().env("SHARKFUZZ_IN_FULL", "1");
        self.trace_afresh(&launch, &Job::new(&case.text(), TIMEOUT_IN_FULL, 0))
    }

    fn blocks(&self) -> &[Block] {
        &self.blocks
    }
}
