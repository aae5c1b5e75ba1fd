//! The search for one edit of one revision. It lists the edits, and grades them on drafts.

mod behavior;
mod dead_branch;
mod grade;
mod hints;
mod outside_paths;
mod suite;
mod trials;
mod unreached_calls;
mod unreached_code;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use sharkfuzz_describe::grouped;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::system::parallel::lock;
use sharkfuzz_engine::system::{clock, deadline};
use sharkfuzz_engine::verdict::Kind;
use sharkfuzz_programs::is_confined;

use crate::catalogue;
use crate::draft::{DraftVariant, Drafter, SwitchSite, Traps};
use crate::revision::Revision;
use crate::schedule::FixSchedule;
use crate::syntax::{LanguageSpec, Tree, Variables, cancel};
use crate::targets::Targets;
use outside_paths::OutsidePaths;
use suite::Suite;
use trials::{EditCandidate, GradedEdit, Trials};
use unreached_calls::UnreachedCalls;
use unreached_code::{StatementProbes, UnreachedCode};

/// The longest source that is edited, in bytes. Judges take no longer one.
const LONGEST_SOURCE: usize = 512 << 10;
/// An edit may hold twice the memory that the program did, and this much more.
const SPARE_MEMORY: u64 = 256 << 20;
/// The most failing cases that the search for the second edit of a pair builds on.
const MOST_FAILING: usize = 64;
/// The most near misses that are graded in full.
const MOST_NEAR_MISSES: usize = 120;

/// A case on which an edited program has failed, with the target that it shows if that is known.
pub(crate) type Refutation = (Case, Option<usize>);

/// An edit that has done well on the suite.
pub(crate) struct ProposedEdit {
    /// The edited program.
    pub(crate) text: String,
    /// The traps with which that text must be built.
    pub(crate) traps: Traps,
    pub(crate) line: usize,
    /// The targets that are gone.
    pub(crate) removed: Vec<usize>,
    /// Whether no case of the suite fails.
    pub(crate) is_whole: bool,
    /// The lines of other edits that have done as well.
    pub(crate) other_lines: BTreeSet<usize>,
    candidate: Arc<EditCandidate>,
}

impl ProposedEdit {
    /// The edit that gives a first value to each variable that is read without one, if there is any.
    /// What such a variable holds depends on the build and on chance, so no draft can judge this edit.
    pub(crate) fn of_first_values(revision: &Revision<'_>, targets: &Targets<'_>) -> Option<Self> {
        let (text, language) = (
            &revision.text,
            LanguageSpec::of(revision.job.rebuilder.extension())?,
        );
        let is_fit = language.is_c_or_cpp() && text.len() <= LONGEST_SOURCE;
        let tree = is_fit.then(|| Tree::parse(text, language).ok())??;
        let (kind, edit) = catalogue::missing_first_values(&tree, &Variables::new(&tree))?;
        let site = SwitchSite::Program;
        Some(Self {
            text: edit.apply(text),
            traps: revision.traps.clone().unwrap_or_default().after(&edit),
            line: edit.line(text),
            removed: (0..targets.findings.len()).collect(),
            is_whole: true,
            other_lines: BTreeSet::new(),
            candidate: Arc::new(EditCandidate {
                kind,
                variant: DraftVariant { edit, site },
            }),
        })
    }

    pub(crate) fn kind(&self) -> &'static str {
        self.candidate.kind.name
    }
}

/// How far a search for an edit has come.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct EditCounts {
    pub(crate) edits_tried: u64,
    pub(crate) edits_untried: u64,
    /// Whether every edit has been ruled out.
    #[serde(skip)]
    pub(crate) is_exhaustive: bool,
}

pub(crate) struct EditSearch<'a> {
    revision: &'a Revision<'a>,
    schedule: FixSchedule,
    drafter: Drafter<'a>,
    suite: Suite<'a>,
    trials: Trials<'a>,
    /// The edits that do well only by keeping some code from ever running.
    last_resorts: Vec<GradedEdit>,
    /// Only a search of the unedited program has these, and only where the kernel cannot confine
    /// it.
    unreached_calls: Option<UnreachedCalls>,
    /// How many edits were too unlikely to be queued.
    left_out: u64,
    /// Whether there was time to list the edits of every kind.
    has_all_kinds: bool,
    /// What the first drafts took to build. That may include a header or the start of a compiler.
    pub(crate) build_time: Duration,
}

impl<'a> EditSearch<'a> {
    /// Prepares the suite, and queues up to `most_edits`. Fails if no target shows in a draft, and
    /// returns `None` if the time is up before a large source has been read.
    pub(crate) fn start(
        revision: &'a Revision<'a>,
        targets: &'a Targets<'a>,
        seed: u64,
        schedule: FixSchedule,
        most_edits: usize,
    ) -> Result<Option<Self>> {
        let prepare = || Self::prepare(revision, targets, seed, schedule, most_edits);
        cancel::cancellable(schedule.end_of_comparing(), prepare).transpose()
    }

    fn prepare(
        revision: &'a Revision<'a>,
        targets: &'a Targets<'a>,
        seed: u64,
        schedule: FixSchedule,
        most_edits: usize,
    ) -> Result<Self> {
        let (rebuilder, text, most) =
            (revision.job.rebuilder, &revision.text, LONGEST_SOURCE >> 10);
        ensure!(text.len() <= LONGEST_SOURCE, "it is longer than {most} KiB");
        let language =
            LanguageSpec::of(rebuilder.extension()).context("its language has no edits")?;
        let tree = Arc::new(Tree::parse(text, language)?);
        let variables = Variables::new(&tree);
        let mut drafter = Drafter {
            rebuilder,
            tree: Arc::clone(&tree),
            is_sanitized: (targets.findings.iter()).all(|it| it.kind() == Kind::UndefinedBehavior),
            memory: u64::MAX,
            warm_up: None,
            traps: revision.traps.clone().unwrap_or_default(),
        };
        let mut build_time = Duration::ZERO;
        let (probes, mut suite) = loop {
            let probes = untimed(&mut build_time, || StatementProbes::build(&drafter, &tree))?;
            let unedited = probes.unedited.clone();
            let suite = Suite::new(revision, targets, unedited, drafter.is_sanitized)?;
            if !suite.failing().is_empty() {
                break (probes, suite);
            }
            // Undefined behavior may do its harm only in the optimised build, so the sanitizer is
            // tried.
            ensure!(
                !drafter.is_sanitized && revision.has_sanitizer(),
                "its failures do not show in the quick build on which edits are tried"
            );
            drafter.is_sanitized = true;
        };

        let end_after = |steps: u32| Some(clock::now() + steps * schedule.preparation());
        let unnamed = UnreachedCode::unnamed(&tree, &variables);
        let mut unreached = probes.find_unreached(suite.failing(), unnamed, end_after(1))?;
        unreached.add_unused(&tree, &variables);
        deadline::attempt(end_after(1), || suite.fill(seed))?;
        let mut unreached_calls = None;
        if !is_confined() && revision.traps.is_none() {
            let mut calls = untimed(&mut build_time, || UnreachedCalls::all(&drafter))?;
            deadline::attempt(end_after(10), || calls.run_suite(&suite, &mut drafter))?;
            drafter.traps = calls.traps();
            unreached_calls = Some(calls);
        }
        let paths = (!is_confined()).then(|| OutsidePaths::find(&tree));
        drafter.memory = 2 * suite.memory + SPARE_MEMORY;
        drafter.warm_up = suite.quickest_finished().cloned();

        let (hints, end) = (hints::gather(&revision.oracle, &suite)?, end_after(3));
        let list = || {
            catalogue::edits(&tree, &variables, &hints, &|it| {
                !unreached.holds(&it.range())
            })
        };
        let mut edits = deadline::within(end, list);
        let has_all_kinds = !deadline::has_passed(end);
        edits.retain(|(_, edit)| {
            let is_safe = drafter.traps.allow(edit, text) && paths.iter().all(|it| it.allow(edit));
            is_safe && !unreached.holds_all_of(edit)
        });
        let left_out = edits.drain(edits.len().min(most_edits)..).count() as u64;
        let candidates = edits.into_iter().map(|(kind, edit)| {
            let site = SwitchSite::of(&edit, &tree, &variables);
            let variant = DraftVariant { edit, site };
            Arc::new(EditCandidate { kind, variant })
        });
        Ok(Self {
            trials: Trials::new(candidates.collect(), language.id, revision.job, false),
            last_resorts: Vec::new(),
            revision,
            schedule,
            drafter,
            suite,
            unreached_calls,
            left_out,
            has_all_kinds,
            build_time,
        })
    }

    pub(crate) fn counts(&self) -> EditCounts {
        EditCounts {
            edits_tried: self.trials.tried.load(Relaxed),
            edits_untried: self.trials.untried() + self.left_out,
            is_exhaustive: false,
        }
    }

    pub(crate) fn has_tried_all(&self) -> bool {
        self.has_all_kinds && self.counts().edits_untried == 0
    }

    /// The best edit that removes a target, or with `must_be_whole` every failure. Returns `None`
    /// once there are no more, or at the deadline.
    pub(crate) fn propose(&mut self, must_be_whole: bool) -> Result<Option<ProposedEdit>> {
        let (trials, progress) = (&self.trials, self.revision.job.progress);
        let for_likelier = 4 * self.schedule.preparation();
        // Once there is a last resort, an edit that repairs the code gets this long to turn up.
        let mut end = None;
        loop {
            if !self.last_resorts.is_empty() {
                end = end.or(Some(clock::now() + for_likelier));
            }
            let tried = trials.tried.load(Relaxed);
            let all = grouped(tried + trials.untried());
            let show = |done| progress.doing(&format!("{} of {all} edits tried", grouped(done)));
            let run = || trials.run(&self.drafter, &self.suite, for_likelier, &show);
            deadline::within(end, run)?;
            let mut graded = lock(&trials.graded);
            graded.retain(|it| it.grade.left == 0 || !must_be_whole);
            let deadening = || dead_branch::deadening(&graded, &self.drafter, &self.suite);
            let dead = deadline::attempt(Some(clock::now() + for_likelier), deadening)?;
            (self.last_resorts).extend(dead.iter().flatten().rev().map(|&it| graded.remove(it)));
            if graded.is_empty() && trials.tried.load(Relaxed) != tried {
                continue;
            }
            // A last resort that mends all is still better than a repair that does not.
            let has_whole = graded.iter().any(|it| it.grade.left == 0);
            let is_due =
                |it: &mut GradedEdit| !has_whole && (it.grade.left == 0 || graded.is_empty());
            let due = Vec::from_iter(self.last_resorts.extract_if(.., is_due));
            graded.extend(due);
            return Ok(self.take_best(&mut graded));
        }
    }

    /// Takes the traps that the unedited program reaches on these cases out of the search and of
    /// the proposal. Returns whether there were any.
    pub(crate) fn remove_reached_traps(
        &mut self,
        cases: &[Refutation],
        proposal: &mut ProposedEdit,
    ) -> Result<bool> {
        let Some(calls) = &mut self.unreached_calls else {
            return Ok(false);
        };
        let timer = &self.revision.oracle.timer;
        let cases = cases.iter().map(|(it, _)| (it, timer.candidate_limit(it)));
        let has_removed = calls.run_cases(cases.collect())?;
        self.drafter.traps = calls.traps();
        proposal.traps = self.drafter.traps.after(&proposal.candidate.variant.edit);
        Ok(has_removed)
    }

    /// Adds the cases on which a proposal has failed to the suite, so that other edits must pass
    /// them.
    pub(crate) fn refute(&mut self, proposal: ProposedEdit, cases: &[Refutation]) -> Result<()> {
        lock(&self.trials.near_misses).push(proposal.candidate);
        for (case, target) in cases {
            self.suite.add(case, *target, true)?;
        }
        lock(&self.trials.graded).append(&mut self.last_resorts);
        self.trials.regrade(&self.suite)
    }

    pub(crate) fn failing_cases(&self) -> Vec<Case> {
        let failing = self.suite.failing().into_iter().take(MOST_FAILING);
        failing.map(|it| it.0.clone()).collect()
    }

    /// The edit that mends most cases, although it is no fix by itself.
    pub(crate) fn nearest_miss(&self) -> Result<Option<ProposedEdit>> {
        let mut candidates = std::mem::take(&mut *lock(&self.trials.near_misses));
        candidates.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
        candidates.truncate(MOST_NEAR_MISSES);
        let language = self.drafter.tree.language.id;
        let trials = Trials::new(candidates, language, self.revision.job, true);
        trials.run(&self.drafter, &self.suite, Duration::ZERO, &|_| {})?;
        let mut graded = lock(&trials.graded);
        // A near miss that passes the whole suite has been refuted in its real build.
        graded.retain(|GradedEdit { grade, .. }| {
            grade.mended > 4 * grade.harmed && grade.left + grade.harmed > 0
        });
        Ok(self.take_best(&mut graded))
    }

    fn take_best(&self, graded: &mut Vec<GradedEdit>) -> Option<ProposedEdit> {
        // An edit may mend one more case by chance, so that alone must not beat a much likelier
        // edit.
        let rank = |GradedEdit {
                        candidate, grade, ..
                    }: &GradedEdit| {
            let merit = candidate.weight() * ((grade.mended - grade.harmed) as f64).powi(8);
            (grade.left == 0, grade.removed.len(), merit)
        };
        let better = |a: usize, b: usize| {
            if rank(&graded[b]) > rank(&graded[a]) {
                b
            } else {
                a
            }
        };
        let best = graded.remove((0..graded.len()).reduce(better)?);
        let (text, edit) = (&self.revision.text, &best.candidate.variant.edit);
        let does_as_well = |it: &&GradedEdit| {
            it.grade.removed == best.grade.removed && it.grade.left <= best.grade.left
        };
        let rivals = graded.iter().filter(does_as_well);
        let (line, lines) = (
            edit.line(text),
            rivals.map(|it| it.candidate.variant.edit.line(text)),
        );
        Some(ProposedEdit {
            text: edit.apply(text),
            traps: self.drafter.traps.after(edit),
            line,
            other_lines: lines.filter(|&it| it != line).collect(),
            is_whole: best.grade.left == 0,
            removed: best.grade.removed,
            candidate: best.candidate,
        })
    }
}

/// Does a first build, which no deadline cuts short, and adds the time that it took to `spent`.
fn untimed<T>(spent: &mut Duration, build: impl FnOnce() -> T) -> T {
    let started = clock::now();
    let built = deadline::lifted(build);
    *spent += clock::since(started);
    cancel::postpone(clock::since(started));
    built
}
