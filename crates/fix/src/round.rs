//! The search for one edit of one text.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use sharkfuzz_describe::grouped;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::guide::Without;
use sharkfuzz_engine::judge::comparison::Comparison;
use sharkfuzz_engine::oracle::Oracle;
use sharkfuzz_engine::progress::Progress;
use sharkfuzz_engine::system::parallel::lock;
use sharkfuzz_engine::system::{clock, deadline};
use sharkfuzz_engine::verdict::Kind;
use sharkfuzz_programs::{Rebuilder, is_confined};

use crate::bars::{Bars, Paths, Unpassed, gates};
use crate::catalogue::{self, Hints};
use crate::draft::{Draft, Drafter, Site, Variant, probes};
use crate::grade::Grade;
use crate::reach::Unreached;
use crate::suite::Suite;
use crate::syntax::dialect::Dialect;
use crate::syntax::patience::interruptible;
use crate::syntax::tree::{Node, Tree};
use crate::syntax::variables::Variables;
use crate::target::Target;
use crate::trials::{Candidate, Survivor, Trials};

/// Judges take no longer source.
const LONGEST_SOURCE: usize = 512 << 10;
/// An edit may hold twice the memory that the program did, and this on top.
const SPARE_MEMORY: u64 = 256 << 20;
const MOST_WORDS: usize = 64;
const MOST_FAILING: usize = 64;

/// So many near misses are graded in full.
const MOST_NEAR_MISSES: usize = 120;

#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub(crate) rebuilder: &'a Rebuilder,
    pub(crate) text: &'a str,
    /// Those of that text, unless it is the unedited program.
    pub(crate) bars: Option<&'a Bars>,
    /// Judges that text as the user would build it.
    pub(crate) oracle: &'a Oracle<'a>,
    pub(crate) comparison: &'a Comparison,
    pub(crate) targets: &'a [Target<'a>],
    pub(crate) seed: u64,
    pub(crate) jobs: usize,
    pub(crate) most_edits: usize,
    /// The most time to spend on finding what is reached, and again on filling the suite.
    pub(crate) preparation: Duration,
    pub(crate) progress: &'a Progress,
}

/// An edit that has done well on the suite.
pub(crate) struct Proposal {
    /// The edited program.
    pub(crate) text: String,
    pub(crate) line: usize,
    pub(crate) kind: &'static str,
    /// The numbers of the targets that are gone.
    pub(crate) removed: Vec<usize>,
    /// Whether no case of the suite fails.
    pub(crate) is_whole: bool,
    /// Those of other edits that have done as well.
    pub(crate) other_lines: Vec<usize>,
    candidate: Arc<Candidate>,
}

pub(crate) struct Round<'a> {
    setting: Setting<'a>,
    drafter: Drafter<'a>,
    /// Its unedited variant gives the suite's baseline.
    baseline: Draft,
    suite: Suite<'a>,
    trials: Trials,
    /// Only while the unedited program is at hand, and the kernel does not confine it.
    unpassed: Option<Unpassed>,
    /// How many edits were too unlikely to be queued.
    left_out: u64,
    /// Whether there was time to list the edits of every kind.
    has_all_kinds: bool,
    /// What the first draft took to build, which may include a header or a compiler's start.
    pub(crate) first_build: Duration,
}

impl<'a> Round<'a> {
    /// Fails if no finding shows in a draft. `None` if a large source is not read by `end`.
    pub(crate) fn start(setting: Setting<'a>, end: Option<Instant>) -> Result<Option<Self>> {
        interruptible(end, |extend| Self::prepare(setting, extend)).transpose()
    }

    /// `extend` takes the time of a first build, which is not charged.
    fn prepare(setting: Setting<'a>, extend: &dyn Fn(Duration)) -> Result<Self> {
        let Setting {
            rebuilder,
            text,
            oracle,
            targets,
            ..
        } = setting;
        ensure!(
            text.len() <= LONGEST_SOURCE,
            "it is longer than {} KiB",
            LONGEST_SOURCE >> 10
        );
        let dialect = Dialect::of(rebuilder.extension()).context("its language has no edits")?;
        let tree = Arc::new(Tree::parse(text, dialect)?);
        let variables = Variables::new(&tree);
        let mut drafter = Drafter {
            rebuilder,
            tree: Arc::clone(&tree),
            is_sanitized: targets
                .iter()
                .all(|it| it.finding.kind() == Kind::UndefinedBehavior),
            memory: u64::MAX,
            warm_up: None,
            bars: setting.bars.cloned().unwrap_or_default(),
        };
        let mut first_build = Duration::ZERO;
        let (statements, baseline, mut suite) = loop {
            let started = clock::now();
            let (statements, draft) = deadline::lifted(|| probe_draft(&drafter, &tree))?;
            first_build += clock::since(started);
            extend(clock::since(started));
            let suite = Suite::new(
                oracle,
                setting.comparison,
                targets,
                &draft,
                drafter.is_sanitized,
            )?;
            if !suite.failing().is_empty() {
                break (statements, draft, suite);
            }
            // Undefined behavior may do harm in the optimised build alone.
            ensure!(
                !drafter.is_sanitized && oracle.subject().inspector().sanitizer(true).is_some(),
                "its failures do not show in the quick build on which edits are tried"
            );
            drafter.is_sanitized = true;
        };

        let slice = || Some(clock::now() + setting.preparation);
        let unnamed = Unreached::unnamed(&tree, &variables);
        let find = || Unreached::find(&baseline, &statements, &suite.failing(), unnamed);
        let mut unreached = deadline::within(slice(), find)?;
        unreached.add_unused(&tree, &variables);
        deadline::attempt(slice(), || suite.fill(setting.seed, &baseline))?;
        let mut unpassed = None;
        if !is_confined() && setting.bars.is_none() {
            let (all, started) = (gates(&tree), clock::now());
            let (places, draft) =
                deadline::lifted(|| draft_of_most(&drafter, all.iter().map(|it| &it.probe)))?;
            first_build += clock::since(started);
            extend(clock::since(started));
            let place = |number| places.binary_search(&number).ok();
            let gates = all.into_iter().zip((0..).map(place)).collect();
            let unpassed = unpassed.insert(Unpassed { gates, draft });
            let find = || unpassed.try_suite(&suite, &mut drafter);
            deadline::attempt(Some(clock::now() + 10 * setting.preparation), find)?;
            drafter.bars = unpassed.bars();
        }
        let paths = if is_confined() {
            Paths::default()
        } else {
            Paths::find(&tree)
        };
        drafter.memory = 2 * suite.memory + SPARE_MEMORY;
        drafter.warm_up = suite.quickest_pass().cloned();

        let hints = hints(oracle, &suite)?;
        let is_reached = |it: &Node<'_>| !unreached.holds(&it.range());
        let list = || catalogue::edits(&tree, &variables, &hints, is_reached);
        let end = Some(clock::now() + 3 * setting.preparation);
        let edits = deadline::within(end, list).into_iter();
        let has_all_kinds = !deadline::has_passed(end);
        let edits = edits.filter(|(_, it)| {
            !unreached.holds_all_of(it) && drafter.bars.allow(it, text) && paths.allow(it)
        });
        let mut edits = Vec::from_iter(edits);
        let left_out = edits.drain(edits.len().min(setting.most_edits)..).count() as u64;
        let candidates = edits.into_iter().map(|(kind, edit)| {
            let site = Site::of(&edit, &tree, &variables);
            let variant = Variant { edit, site };
            Arc::new(Candidate { kind, variant })
        });
        Ok(Self {
            trials: Trials::new(candidates.collect(), dialect.family, setting.jobs, false),
            setting,
            drafter,
            baseline,
            suite,
            unpassed,
            left_out,
            has_all_kinds,
            first_build,
        })
    }

    /// How many edits have been tried, and how many have not.
    pub(crate) fn counts(&self) -> (u64, u64) {
        (
            self.trials.tried.load(Relaxed),
            self.trials.untried() + self.left_out,
        )
    }

    pub(crate) fn has_tried_all(&self) -> bool {
        self.has_all_kinds && self.counts().1 == 0
    }

    /// The best edit that removes a finding, or with `must_be_whole` all. `None` once there are no
    /// more, or at the deadline.
    pub(crate) fn propose(&self, must_be_whole: bool) -> Result<Option<Proposal>> {
        loop {
            let (tried, untried) = self.counts();
            let show = |done| {
                let [done, all] = [done, tried + untried - self.left_out].map(grouped);
                self.setting
                    .progress
                    .doing(&format!("{done} of {all} edits tried"));
            };
            self.trials.run(
                &self.drafter,
                &self.suite,
                self.setting.jobs,
                4 * self.setting.preparation,
                &show,
            )?;
            let mut survivors = lock(&self.trials.survivors);
            survivors.retain(|it| it.grade.left == 0 || !must_be_whole);
            if !survivors.is_empty() || self.counts().0 == tried {
                return Ok(self.take_best(&mut survivors));
            }
        }
    }

    /// The proposal's program as it may be run, and the bars of its text.
    pub(crate) fn barred(&self, proposal: &Proposal) -> (String, Bars) {
        let bars = self.drafter.bars.after(&proposal.candidate.variant.edit);
        (
            bars.apply(&proposal.text, 0..proposal.text.len(), None),
            bars,
        )
    }

    /// Takes away the bars that the unedited program reaches on these cases, if there are any.
    pub(crate) fn lift_bars<'c>(&mut self, cases: impl Iterator<Item = &'c Case>) -> Result<bool> {
        let Some(unpassed) = &mut self.unpassed else {
            return Ok(false);
        };
        let cases = cases.map(|it| (it, self.setting.oracle.timer.brief_limit(it)));
        let is_lifted = unpassed.try_cases(cases.collect())?;
        self.drafter.bars = unpassed.bars();
        Ok(is_lifted)
    }

    /// Adds the cases on which a proposal has failed, each with the target that it shows, if known.
    pub(crate) fn refute(
        &mut self,
        proposal: Proposal,
        cases: &[(Case, Option<usize>)],
    ) -> Result<()> {
        lock(&self.trials.near_misses).push(proposal.candidate);
        for (case, target) in cases {
            self.suite.add(case, *target, &self.baseline, 20)?;
        }
        self.trials.regrade(&self.suite)
    }

    /// Some cases of the suite that fail.
    pub(crate) fn failing_cases(&self) -> Vec<Case> {
        let failing = self.suite.failing().into_iter().take(MOST_FAILING);
        failing.map(|it| it.0.clone()).collect()
    }

    /// The edit that mends most cases, though it is no fix by itself.
    pub(crate) fn nearest_miss(&self) -> Result<Option<Proposal>> {
        let mut candidates = std::mem::take(&mut *lock(&self.trials.near_misses));
        candidates.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
        candidates.truncate(MOST_NEAR_MISSES);
        let (family, jobs) = (self.drafter.tree.dialect.family, self.setting.jobs);
        let trials = Trials::new(candidates, family, jobs, true);
        trials.run(&self.drafter, &self.suite, jobs, Duration::ZERO, &|_| {})?;
        let mut survivors = lock(&trials.survivors);
        // One that seems whole has been refuted by its real build.
        survivors.retain(|it| {
            it.grade.mended > 4 * it.grade.harmed && it.grade.left + it.grade.harmed > 0
        });
        Ok(self.take_best(&mut survivors))
    }

    fn take_best(&self, survivors: &mut Vec<Survivor>) -> Option<Proposal> {
        // An edit may mend one more case by chance, so that alone does not outweigh being natural.
        let merit = |it: &Survivor| {
            it.candidate.weight() * ((it.grade.mended - it.grade.harmed) as f64).powi(8)
        };
        let rank = |it: &Grade| (it.left == 0, it.removed.len());
        let order = |a: &Survivor, b: &Survivor| {
            rank(&a.grade)
                .cmp(&rank(&b.grade))
                .then(merit(a).total_cmp(&merit(b)))
        };
        let (place, _) = survivors
            .iter()
            .enumerate()
            .rev()
            .max_by(|a, b| order(a.1, b.1))?;
        let Survivor {
            candidate, grade, ..
        } = survivors.remove(place);
        let (text, edit) = (self.setting.text, &candidate.variant.edit);
        let rivals = survivors
            .iter()
            .filter(|it| it.grade.removed == grade.removed && it.grade.left <= grade.left);
        let mut other_lines =
            BTreeSet::from_iter(rivals.map(|it| it.candidate.variant.edit.line(text)));
        other_lines.remove(&edit.line(text));
        Some(Proposal {
            text: edit.apply(text),
            line: edit.line(text),
            kind: candidate.kind.name,
            is_whole: grade.left == 0,
            removed: grade.removed,
            other_lines: other_lines.into_iter().collect(),
            candidate,
        })
    }
}

const NO_DRAFT: &str = "it does not compile in the form in which edits are tried";

/// A draft whose variants end the program at these statements.
fn probe_draft<'t>(drafter: &Drafter<'_>, tree: &'t Tree) -> Result<(Vec<Node<'t>>, Draft)> {
    let variant = |(node, edit): (Node<'t>, _)| {
        let site = Site::Statement(node.range());
        (node, Variant { edit, site })
    };
    let probes = probes(tree)
        .into_iter()
        .filter(|it| !drafter.bars.holds(&it.0.range()));
    let probes = Vec::from_iter(probes.map(variant));
    let (places, draft) = draft_of_most(drafter, probes.iter().map(|it| &it.1))?;
    Ok((places.into_iter().map(|it| probes[it].0).collect(), draft))
}

/// A draft of those variants that compile, and their numbers.
fn draft_of_most<'v>(
    drafter: &Drafter<'_>,
    variants: impl Iterator<Item = &'v Variant>,
) -> Result<(Vec<usize>, Draft)> {
    let mut variants = Vec::from_iter(variants.enumerate());
    loop {
        match drafter.build(&Vec::from_iter(variants.iter().map(|it| it.1)))? {
            Ok(draft) => return Ok((variants.into_iter().map(|it| it.0).collect(), draft)),
            Err(blamed) if blamed.is_empty() => {
                ensure!(!variants.is_empty(), NO_DRAFT);
                variants.clear();
            }
            Err(blamed) => blamed
                .into_iter()
                .rev()
                .for_each(|it| _ = variants.remove(it)),
        }
    }
}

fn hints(oracle: &Oracle<'_>, suite: &Suite<'_>) -> Result<Hints> {
    let right_program = oracle.reference.trusted().map(|it| &*it.subject);
    let is_allowed = Without::from_env()?.allows_constants();
    let constants = right_program
        .filter(|_| is_allowed)
        .map(|it| it.inspector().constants());
    let constants = constants.unwrap_or_default();
    let lines = suite.answers().flat_map(str::lines).map(str::trim);
    let words = lines.flat_map(|line| [line].into_iter().chain(line.split(' ')));
    let words = words.filter(|it| it.len() <= 40 && it.contains(char::is_alphabetic));
    // Words that many answers share are the program's own, and the others come from the input.
    let mut counts = indexmap::IndexMap::<&str, usize>::new();
    words.for_each(|word| *counts.entry(word).or_default() += 1);
    counts.sort_by(|_, a, _, b| b.cmp(a));
    let words = counts
        .into_keys()
        .take(8)
        .map(String::from)
        .chain(constants.strings);
    let limits = oracle
        .problem
        .inputs
        .format
        .measures()
        .iter()
        .filter_map(|it| it.limit);
    Ok(Hints {
        numbers: constants.numbers,
        words: words.take(MOST_WORDS).collect(),
        limits: BTreeSet::from_iter(limits.map(i128::from))
            .into_iter()
            .collect(),
    })
}
