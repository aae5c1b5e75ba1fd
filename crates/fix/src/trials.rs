//! Tries edits in batches, on all cores, and keeps those that do well.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use sharkfuzz_engine::system::interrupt::{self, Watch};
use sharkfuzz_engine::system::parallel::{self, lock};
use sharkfuzz_engine::system::{clock, deadline};

use crate::catalogue::Kind;
use crate::draft::{Draft, Drafter, Variant};
use crate::grade::Grade;
use crate::suite::{Suite, Trial};
use crate::syntax::dialect::Family;

/// After the first edit that does well, the others get at least this long to show that they do too.
const FOR_RIVALS: Duration = Duration::from_millis(500);

pub(super) struct Candidate {
    pub(super) kind: &'static Kind,
    pub(super) variant: Variant,
}

/// A candidate that has got through the suite.
pub(super) struct Survivor {
    pub(super) candidate: Arc<Candidate>,
    pub(super) grade: Grade,
    draft: Arc<Draft>,
    place: usize,
}

struct Batch {
    candidates: Vec<Arc<Candidate>>,
    /// Once it is built, with how many of the candidates have been tried.
    built: Option<(Arc<Draft>, usize)>,
}

pub(super) struct Trials {
    queue: Mutex<VecDeque<Batch>>,
    /// Whether an edit is graded even if it removes no finding.
    is_thorough: bool,
    pub(super) survivors: Mutex<Vec<Survivor>>,
    pub(super) near_misses: Mutex<Vec<Arc<Candidate>>>,
    pub(super) tried: AtomicU64,
}

impl Candidate {
    pub(super) fn weight(&self) -> f64 {
        self.variant.edit.weight
    }
}

impl Trials {
    /// `candidates` are in order, the likeliest first.
    pub(super) fn new(
        candidates: Vec<Arc<Candidate>>,
        family: Family,
        jobs: usize,
        is_thorough: bool,
    ) -> Self {
        // The most candidates, and the most bytes of copied code. A method of Java may have 64 KiB.
        let (most, room) = match family {
            Family::Python => (100, usize::MAX),
            Family::Java => (250, 24 << 10),
            _ => (500, 48 << 10),
        };
        let most = most.min(candidates.len().div_ceil(jobs)).max(30);
        let (mut batches, mut open, mut size) = (Vec::new(), Vec::new(), 0);
        for candidate in candidates {
            let Some(range) = candidate.variant.site.range() else {
                batches.push(vec![candidate]);
                continue;
            };
            let bytes = range.len() + 30;
            if !open.is_empty() && (open.len() == most || size + bytes > room) {
                batches.push(std::mem::take(&mut open));
                size = 0;
            }
            size += bytes;
            open.push(candidate);
        }
        batches.extend((!open.is_empty()).then_some(open));
        // All builds take about as long.
        let worth = |batch: &Vec<Arc<Candidate>>| batch.iter().map(|it| it.weight()).sum::<f64>();
        batches.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        Self {
            queue: Mutex::new(batches.into_iter().map(Batch::new).collect()),
            is_thorough,
            survivors: Mutex::default(),
            near_misses: Mutex::default(),
            tried: AtomicU64::new(0),
        }
    }

    pub(super) fn untried(&self) -> u64 {
        let left = |it: &Batch| it.candidates.len() - it.done();
        lock(&self.queue).iter().map(left).sum::<usize>() as u64
    }

    /// Goes on until all are tried, until the deadline, or for a while after one has survived.
    /// Those that are likelier than that one get `for_likelier` more. `on_trial` is told how many have
    /// been tried.
    pub(super) fn run(
        &self,
        drafter: &Drafter<'_>,
        suite: &Suite<'_>,
        jobs: usize,
        for_likelier: Duration,
        on_trial: &(dyn Fn(u64) + Sync),
    ) -> Result<()> {
        let (started, end) = (clock::now(), Mutex::<Option<Instant>>::default());
        let is_wanted = |candidate: &Candidate| {
            let best = lock(&self.survivors)
                .iter()
                .map(|it| it.candidate.weight())
                .reduce(f64::max);
            let Some(best) = best.filter(|_| !self.is_thorough) else {
                return true;
            };
            let end = *lock(&end)
                .get_or_insert_with(|| clock::now() + FOR_RIVALS.max(clock::since(started) / 2));
            clock::now() < end + for_likelier * u32::from(candidate.weight() > best)
        };
        let work = || {
            let watch = Watch::start();
            while let Some(mut batch) = self.take(&is_wanted) {
                let worked = self.work_on(&mut batch, drafter, suite, &is_wanted, on_trial);
                if batch.next().is_some() {
                    lock(&self.queue).push_front(batch);
                }
                worked?;
                watch.check()?;
            }
            Ok(())
        };
        let attempts = parallel::map(&vec![(); jobs], jobs, |()| deadline::attempt(None, work));
        attempts.into_iter().try_for_each(|it| it.map(drop))
    }

    fn take(&self, is_wanted: &dyn Fn(&Candidate) -> bool) -> Option<Batch> {
        let mut queue = lock(&self.queue);
        let place = queue
            .iter()
            .position(|it| it.next().is_some_and(|it| is_wanted(it)));
        queue.remove(place.filter(|_| !interrupt::requested())?)
    }

    fn work_on(
        &self,
        batch: &mut Batch,
        drafter: &Drafter<'_>,
        suite: &Suite<'_>,
        is_wanted: &dyn Fn(&Candidate) -> bool,
        on_trial: &dyn Fn(u64),
    ) -> Result<()> {
        while let Some(candidate) = batch.next().filter(|it| is_wanted(it)).cloned() {
            match &mut batch.built {
                Some((draft, place)) => {
                    self.try_one(candidate, draft, *place, suite)?;
                    *place += 1;
                    on_trial(self.tried.fetch_add(1, Relaxed) + 1);
                }
                None => self.build(batch, drafter)?,
            }
        }
        Ok(())
    }

    /// Builds the batch, or else takes out of it what may be at fault.
    fn build(&self, batch: &mut Batch, drafter: &Drafter<'_>) -> Result<()> {
        let candidates = &mut batch.candidates;
        let variants = Vec::from_iter(candidates.iter().map(|it| &it.variant));
        let is_alone = variants.len() == 1;
        match drafter.build(&variants)? {
            Ok(draft) => batch.built = Some((Arc::new(draft), 0)),
            Err(blamed) if blamed.is_empty() && !is_alone => {
                let half = candidates.split_off(candidates.len() / 2);
                lock(&self.queue).push_front(Batch::new(half));
            }
            Err(blamed) => {
                let blamed = if is_alone { vec![0] } else { blamed };
                self.tried.fetch_add(blamed.len() as u64, Relaxed);
                blamed
                    .into_iter()
                    .rev()
                    .for_each(|it| drop(candidates.remove(it)));
            }
        }
        Ok(())
    }

    fn try_one(
        &self,
        candidate: Arc<Candidate>,
        draft: &Arc<Draft>,
        place: usize,
        suite: &Suite<'_>,
    ) -> Result<()> {
        match suite.try_edit(draft, place, candidate.kind.makes_room, self.is_thorough)? {
            Trial::Graded(grade) if self.is_thorough || !grade.removed.is_empty() => {
                let draft = Arc::clone(draft);
                lock(&self.survivors).push(Survivor {
                    candidate,
                    grade,
                    draft,
                    place,
                });
            }
            Trial::Graded(_) | Trial::NearMiss => lock(&self.near_misses).push(candidate),
            Trial::Rejected => {}
        }
        Ok(())
    }

    /// Tries the survivors again, since the suite has grown.
    pub(super) fn regrade(&self, suite: &Suite<'_>) -> Result<()> {
        let survivors = std::mem::take(&mut *lock(&self.survivors));
        (survivors.into_iter())
            .try_for_each(|it| self.try_one(it.candidate, &it.draft, it.place, suite))
    }
}

impl Batch {
    fn done(&self) -> usize {
        self.built.as_ref().map_or(0, |it| it.1)
    }

    fn next(&self) -> Option<&Arc<Candidate>> {
        self.candidates.get(self.done())
    }

    fn new(candidates: Vec<Arc<Candidate>>) -> Self {
        Self {
            candidates,
            built: None,
        }
    }
}
