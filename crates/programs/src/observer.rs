//! The build of a program that traces its runs. It is made in the background, when first wanted.

use std::sync::OnceLock;
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::subject::observation::{Block, Observer, Trace};

use crate::build::{Build, Instrument};
use crate::job::Job;
use crate::launch::Launch;
use crate::pending::Pending;
use crate::process;
use crate::scratch::{Layout, Scratch};
use crate::supervise::Ending;
use crate::warm::Pool;

/// Its steps end a run long before this, unless the time goes into a library.
const TIMEOUT: Duration = Duration::from_secs(2);
const TIMEOUT_IN_FULL: Duration = Duration::from_secs(10);

pub(super) struct LazyObserver {
    build: Build,
    layout: Layout,
    instrument: Instrument,
    started: OnceLock<Pending<Observed>>,
}

impl LazyObserver {
    pub(super) fn new(build: Build, layout: Layout, instrument: Instrument) -> Self {
        Self {
            build,
            layout,
            instrument,
            started: OnceLock::new(),
        }
    }

    /// `None` unless the build has succeeded. With `wait`, blocks until that is known.
    pub(super) fn get(&self, wait: bool) -> Option<&Observed> {
        let start = || {
            let (instrument, layout) = (self.instrument, self.layout.clone());
            Pending::start(&self.build, move |build| {
                let (recipe, blocks) = instrument(build)?;
                let host = recipe.host.and_then(Result::ok);
                Ok(Observed {
                    fresh: recipe.fresh,
                    hosts: host.filter(|_| !build.options.isolate).map(Pool::new),
                    layout: Layout {
                        files: recipe.files,
                        ..layout
                    },
                    blocks,
                })
            })
        };
        self.started.get_or_init(start).get(wait)?.as_ref().ok()
    }
}

pub(super) struct Observed {
    fresh: Launch,
    hosts: Option<Pool>,
    layout: Layout,
    blocks: Vec<Block>,
}

impl Observed {
    fn trace_of(&self, ending: &Ending) -> Option<Trace> {
        Trace::parse(&ending.stderr).filter(|it| it.counts.len() == self.blocks.len())
    }

    fn run_afresh(&self, launch: &Launch, job: &Job<'_>) -> Result<Option<Trace>> {
        let ending = process::run(launch, job, &Scratch::new(&self.layout)?)?;
        Ok(self.trace_of(&ending))
    }
}

fn job(stdin: &str, timeout: Duration) -> Job<'_> {
    Job {
        timeout,
        keep: 0,
        ..Job::for_tool(stdin)
    }
}

impl Observer for Observed {
    fn trace(&self, cases: &[Case]) -> Result<Vec<Option<Trace>>> {
        let inputs: Vec<_> = cases.iter().map(Case::text).collect();
        let jobs: Vec<_> = inputs.iter().map(|it| job(it, TIMEOUT)).collect();
        let mut traces = Vec::new();
        while traces.len() < jobs.len() {
            if let Some(hosts) = &self.hosts {
                let batch = hosts.run(&jobs[traces.len()..], &self.layout)?;
                traces.extend(batch.endings.iter().map(|it| self.trace_of(it)));
                if !batch.next_needs_process {
                    continue;
                }
            }
            traces.push(self.run_afresh(&self.fresh, &jobs[traces.len()])?);
        }
        Ok(traces)
    }

    fn trace_in_full(&self, case: &Case) -> Result<Option<Trace>> {
        let launch = self.fresh.clone().env("SHARKFUZZ_IN_FULL", "1");
        self.run_afresh(&launch, &job(&case.text(), TIMEOUT_IN_FULL))
    }

    fn blocks(&self) -> &[Block] {
        &self.blocks
    }
}
