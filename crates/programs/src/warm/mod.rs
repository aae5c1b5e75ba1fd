//! Keeps a program warm: a host process runs it for one case after another.

mod files;
mod host;
mod protocol;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, OnceLock};
use std::thread;

use anyhow::Result;
use sharkfuzz_engine::system::parallel::lock;

use crate::process::job::Job;
use crate::process::launch::Launch;
use crate::process::scratch::ScratchLayout;
use crate::process::supervise::RawEnding;
use host::{Host, HostState};

/// Warm runs end once this many hosts are lost, if that is also over a third of all runs.
const MOST_LOSSES: u64 = 3;

pub(crate) fn fresh_remark(cause: &str) -> String {
    format!("{cause}, so each case gets a fresh process")
}

/// The hosts of one program.
pub(crate) struct HostPool {
    launch: Launch,
    idle: Mutex<Vec<Host>>,
    runs: AtomicU64,
    losses: AtomicU64,
    /// Whether some case has left files behind. Only a batch of one tells which case does.
    litters: AtomicBool,
    /// Why warm runs have ended.
    closed: OnceLock<String>,
}

impl HostPool {
    pub(crate) fn new(launch: Launch) -> Self {
        Self {
            launch,
            idle: Mutex::default(),
            runs: AtomicU64::new(0),
            losses: AtomicU64::new(0),
            litters: AtomicBool::new(false),
            closed: OnceLock::new(),
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.closed.get().is_none()
    }

    pub(crate) fn close(&self, reason: &str) {
        self.closed.get_or_init(|| reason.to_owned());
        lock(&self.idle).clear();
    }

    pub(crate) fn remark(&self) -> Option<String> {
        self.closed.get().map(|cause| fresh_remark(cause))
    }

    /// Starts hosts side by side until `count` are idle.
    pub(crate) fn fill(&self, count: usize, layout: &ScratchLayout) -> Result<()> {
        let missing = count.saturating_sub(lock(&self.idle).len());
        let hosts: Vec<_> = thread::scope(|scope| {
            let starts: Vec<_> = (0..missing)
                .map(|_| scope.spawn(|| self.start(layout)))
                .collect();
            starts.into_iter().flat_map(|start| start.join()).collect()
        });
        for host in hosts {
            lock(&self.idle).extend(host?);
        }
        Ok(())
    }

    fn start(&self, layout: &ScratchLayout) -> Result<Option<Host>> {
        if !self.is_open() {
            return Ok(None);
        }
        let host = Host::start(&self.launch, layout)?;
        if host.is_none() {
            self.close("its warm host does not start");
        }
        Ok(host)
    }

    /// Runs the first of the jobs warm, and as many after it as suit one batch.
    pub(crate) fn run(&self, jobs: &[Job<'_>], layout: &ScratchLayout) -> Result<HostBatch> {
        let idle = lock(&self.idle).pop().filter(|_| self.is_open());
        let Some(mut host) = idle.map_or_else(|| self.start(layout), |host| Ok(Some(host)))? else {
            return Ok(HostBatch {
                endings: Vec::new(),
                next_needs_process: true,
            });
        };
        let litters = self.litters.load(Relaxed);
        let jobs = if litters { &jobs[..1] } else { jobs };
        let (endings, state) = host.run(&self.launch, jobs)?;
        self.runs.fetch_add(endings.len().max(1) as u64, Relaxed);
        match state {
            HostState::Clean => lock(&self.idle).push(host),
            HostState::Dirty | HostState::Littered => {
                self.litters.fetch_or(state == HostState::Littered, Relaxed);
                self.lose("it leaves threads, processes or files behind");
            }
            HostState::Dead => self.lose("it keeps ending its warm host"),
            HostState::Stopped(_) | HostState::Bloated => {}
        }
        let is_open_question = matches!(state, HostState::Dead | HostState::Bloated);
        Ok(HostBatch {
            next_needs_process: endings.is_empty()
                || (is_open_question && endings.len() < jobs.len()),
            endings,
        })
    }

    fn lose(&self, cause: &str) {
        let losses = self.losses.fetch_add(1, Relaxed) + 1;
        if losses >= MOST_LOSSES && losses * 3 > self.runs.load(Relaxed) {
            self.close(cause);
        }
    }
}

pub(crate) struct HostBatch {
    pub(crate) endings: Vec<RawEnding>,
    /// Whether the job after those in `endings` must be run in a fresh process.
    pub(crate) next_needs_process: bool,
}
