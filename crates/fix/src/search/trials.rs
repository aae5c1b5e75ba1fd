//! Tries edits in batches, on all cores, and keeps those that do well.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_engine::system::clock;
use sharkfuzz_engine::system::interrupt::{self, Cancellation};
use sharkfuzz_engine::system::parallel::lock;

use super::grade::Grade;
use super::suite::{Suite, TrialResult};
use crate::catalogue::EditKind;
use crate::draft::{DraftSubject, DraftVariant, Drafter, per_draft};
use crate::job::FixJob;
use crate::syntax::LanguageId;

/// After the first edit that does well, the others get at least this long to show that they do too.
const FOR_RIVALS: Duration = Duration::from_millis(500);

pub(super) struct EditCandidate {
    pub(super) kind: &'static EditKind,
    pub(super) variant: DraftVariant,
}

impl EditCandidate {
    pub(super) fn weight(&self) -> f64 {
        self.variant.edit.weight
    }
}

/// A candidate that has got through the suite.
pub(super) struct GradedEdit {
    pub(super) candidate: Arc<EditCandidate>,
    pub(super) grade: Grade,
    pub(super) subject: DraftSubject,
}

/// The untried candidates that share a draft, each with its subject once that draft is built.
type EditBatch = VecDeque<(Arc<EditCandidate>, Option<DraftSubject>)>;

pub(super) struct Trials<'a> {
    job: &'a FixJob<'a>,
    queue: Mutex<VecDeque<EditBatch>>,
    /// Whether an edit is graded even if it removes no target.
    is_thorough: bool,
    pub(super) graded: Mutex<Vec<GradedEdit>>,
    /// The candidates that are no fix, but have mended some case.
    pub(super) near_misses: Mutex<Vec<Arc<EditCandidate>>>,
    pub(super) tried: AtomicU64,
}

impl<'a> Trials<'a> {
    /// Queues the candidates, which come with the likeliest first.
    pub(super) fn new(
        candidates: Vec<Arc<EditCandidate>>,
        language: LanguageId,
        job: &'a FixJob<'a>,
        is_thorough: bool,
    ) -> Self {
        let per_core = candidates.len().div_ceil(job.session.jobs).max(30);
        let drafts = per_draft(candidates, |it| &it.variant, language, per_core).into_iter();
        let mut batches =
            Vec::from_iter(drafts.map(|it| it.into_iter().map(|it| (it, None)).collect()));
        // All builds take about as long, so the batch that is likeliest to hold the fix comes
        // first.
        let weight = |batch: &EditBatch| batch.iter().map(|it| it.0.weight()).sum::<f64>();
        batches.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        Self {
            job,
            queue: Mutex::new(batches.into()),
            is_thorough,
            graded: Mutex::default(),
            near_misses: Mutex::default(),
            tried: AtomicU64::new(0),
        }
    }

    pub(super) fn untried(&self) -> u64 {
        lock(&self.queue).iter().map(|it| it.len() as u64).sum()
    }

    /// Tries candidates until none is left, until the deadline, or for a while after one has done
    /// well. Those that are likelier than that one get `for_likelier` longer. `on_trial` is told
    /// how many have been tried.
    pub(super) fn run(
        &self,
        drafter: &Drafter<'_>,
        suite: &Suite<'_>,
        for_likelier: Duration,
        on_trial: &(dyn Fn(u64) + Sync),
    ) -> Result<()> {
        let (started, end) = (clock::now(), OnceLock::new());
        let is_due = |batch: &EditBatch| {
            let Some((next, _)) = batch.front() else {
                return false;
            };
            let graded = lock(&self.graded);
            if graded.is_empty() || self.is_thorough {
                return true;
            }
            let is_likelier = (graded.iter()).all(|it| next.weight() > it.candidate.weight());
            let end = end.get_or_init(|| clock::now() + FOR_RIVALS.max(clock::since(started) / 2));
            clock::now() < *end + for_likelier * u32::from(is_likelier)
        };
        let take = || {
            let mut queue = lock(&self.queue);
            let index = queue.iter().position(is_due);
            queue.remove(index.filter(|_| !interrupt::requested())?)
        };
        let work_on = |batch: &mut EditBatch| {
            while is_due(batch) {
                let (candidate, Some(subject)) = batch[0].clone() else {
                    self.build(batch, drafter)?;
                    continue;
                };
                self.try_one(candidate, subject, suite)?;
                batch.pop_front();
                on_trial(self.tried.fetch_add(1, Relaxed) + 1);
            }
            anyhow::Ok(())
        };
        self.job.on_all_cores(None, &|| {
            let cancellation = Cancellation::start();
            while let Some(mut batch) = take() {
                let worked = work_on(&mut batch);
                if !batch.is_empty() {
                    lock(&self.queue).push_front(batch);
                }
                worked?;
                cancellation.check()?;
            }
            Ok(())
        })
    }

    /// Builds the batch. If it does not compile, this drops the candidates at fault or else halves
    /// it.
    fn build(&self, batch: &mut EditBatch, drafter: &Drafter<'_>) -> Result<()> {
        let variants = Vec::from_iter(batch.iter().map(|it| &it.0.variant));
        let blamed = match drafter.build(&variants)? {
            Ok(draft) => {
                (batch.iter_mut().zip(draft.variants)).for_each(|(it, subject)| it.1 = subject);
                return Ok(());
            }
            Err(_) if batch.len() == 1 => vec![0],
            Err(blamed) => blamed,
        };
        if blamed.is_empty() {
            lock(&self.queue).push_front(batch.split_off(batch.len() / 2));
        }
        self.tried.fetch_add(blamed.len() as u64, Relaxed);
        blamed.iter().rev().for_each(|&it| _ = batch.remove(it));
        Ok(())
    }

    fn try_one(
        &self,
        candidate: Arc<EditCandidate>,
        subject: DraftSubject,
        suite: &Suite<'_>,
    ) -> Result<()> {
        match suite.try_edit(&subject, candidate.kind.only_enlarges, self.is_thorough)? {
            TrialResult::Graded(grade) if self.is_thorough || !grade.removed.is_empty() => {
                lock(&self.graded).push(GradedEdit {
                    candidate,
                    grade,
                    subject,
                });
            }
            TrialResult::Rejected => {}
            _ => lock(&self.near_misses).push(candidate),
        }
        Ok(())
    }

    /// Tries the graded edits again, after the suite has grown.
    pub(super) fn regrade(&self, suite: &Suite<'_>) -> Result<()> {
        let graded = std::mem::take(&mut *lock(&self.graded));
        (graded.into_iter()).try_for_each(|it| self.try_one(it.candidate, it.subject, suite))
    }
}
