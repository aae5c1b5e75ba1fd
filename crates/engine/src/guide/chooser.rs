//! Chooses each guided case, and learns from what was seen of the earlier ones.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use anyhow::Result;
use foldhash::fast::FixedState;
use sharkfuzz_describe::{Edit, Editor, Instance, Pattern, PatternSize, Rng};

use super::climb::Climb;
use super::kept::Kept;
use super::large::{Growth, Large};
use super::observe::{Interest, Observation};
use super::probe::ValueProbe;
use super::signal::{Signal, SignalFilter};
use crate::case::Case;
use crate::input::described::Described;
use crate::subject::observation::{Constants, Coverage};
use crate::system::interrupt::Cancellation;

/// A case of more work than this is run, but is not traced or built on.
const MOST_WORK: u64 = 16_000;

/// Patterns are compared at `CLIMBED_VALUES` values. If no input has more than `FEW_VALUES`, they are
/// compared at the limits instead, and edited cases are scored too.
const CLIMBED_VALUES: usize = 300;
const FEW_VALUES: usize = 1200;

/// After this many attempts at a case that is new, a drawn case takes its place.
const ATTEMPTS: usize = 6;
const MOST_REMEMBERED: usize = 1 << 16;

/// The first so many cases are plain edits, and are not traced. They are all that a search of dear
/// cases gets to, and too few to pay for the builds that trace.
const OPENING: usize = 96;

/// At most this many probes are under way at a time.
const MOST_PROBES: usize = 12;

pub(crate) struct GuidedCase {
    pub(crate) case: Case,
    pub(crate) interest: Interest,
    purpose: Purpose,
}

enum Purpose {
    Plain,
    /// A pattern to score, and whether it was newly drawn.
    Climb(Pattern, bool),
    Probe(Box<ValueProbe>),
}

/// An input, and what it is for.
type ProposedCase = Option<(Instance, Purpose)>;

/// What a guide starts from.
#[derive(Clone, Copy)]
pub(crate) struct GuideSetup<'a> {
    pub(crate) inputs: &'a Described,
    pub(crate) starts: &'a [Case],
    pub(crate) signals: &'a SignalFilter,
    pub(crate) seed: u64,
}

pub(crate) struct Guide<'a> {
    inputs: &'a Described,
    signals: &'a SignalFilter,
    editor: Arc<Editor<'a>>,
    rng: Rng,
    /// How many cases have been handed out.
    made: usize,
    /// How many of the starting cases have been handed out unchanged.
    starts_run: usize,
    tried: HashSet<u64, FixedState>,
    kept: Kept,
    climb: Climb,
    probes: VecDeque<ValueProbe>,
    /// How many probes are in the queue or wait for the result of their case.
    probes_under_way: usize,
    growth: Growth,
    /// Which blocks of the subject have run.
    pub(crate) coverage: Coverage,
}

impl<'a> Guide<'a> {
    /// Guides with different values of `stream` choose different cases.
    pub(crate) fn new(setup: GuideSetup<'a>, constants: Constants, stream: u64) -> Self {
        let (inputs, signals) = (setup.inputs, setup.signals);
        let mut editor = Editor::new(&inputs.description, &inputs.caps);
        if signals.allows(Signal::Constants) {
            editor.learn(constants.numbers, &constants.strings);
        }
        let is_fit = |case: &&Case| {
            signals.allows(Signal::Samples)
                && case.work() <= MOST_WORK
                && inputs.caps.allow(case.instance())
        };
        let mut kept = Kept::default();
        kept.starts = setup.starts.iter().filter(is_fit).cloned().collect();
        Self {
            inputs,
            signals,
            growth: Growth::new(&editor),
            editor: Arc::new(editor),
            // The drawn blocks use the streams from 0 up, so guides count down from the top.
            rng: Rng::new(setup.seed, !stream),
            made: 0,
            starts_run: 0,
            tried: HashSet::default(),
            kept,
            climb: Climb::default(),
            probes: VecDeque::new(),
            probes_under_way: 0,
            coverage: Coverage::default(),
        }
    }

    /// The next case, which the validator has not seen.
    pub(crate) fn next(&mut self) -> Result<GuidedCase> {
        self.growth.earn();
        if self.tried.len() > MOST_REMEMBERED {
            self.tried.clear();
        }
        let (case, purpose) = self.new_case()?;
        self.probes_under_way += usize::from(matches!(purpose, Purpose::Probe(_)));
        // A trace that is cut off costs the most and tells the least.
        let is_costly = self.coverage.cut_off > self.coverage.whole + 8;
        let interest = match purpose {
            _ if self.made < OPENING && case.work() <= MOST_WORK => Interest::Answer,
            Purpose::Climb(..) => Interest::Cost,
            _ if case.work() > MOST_WORK || case.weight().numbers > FEW_VALUES => Interest::None,
            _ if is_costly && matches!(purpose, Purpose::Plain) && self.rng.chance(75) => {
                Interest::Answer
            }
            _ => Interest::All,
        };
        self.made += 1;
        Ok(GuidedCase {
            case,
            interest,
            purpose,
        })
    }

    fn new_case(&mut self) -> Result<(Case, Purpose)> {
        if self.made >= OPENING
            && let Some(start) = self.kept.starts.get(self.starts_run)
        {
            self.starts_run += 1;
            return Ok((start.clone(), Purpose::Plain));
        }
        let cancellation = Cancellation::start();
        for _ in 0..ATTEMPTS {
            // A proposal may take long to meet the description's rules.
            cancellation.check()?;
            if let Some((case, purpose)) = self.propose()?
                && self.inputs.caps.allow(&case)
                // A probe needs its step, even if that case has been run before.
                && (self.tried.insert(case.fingerprint()) || matches!(purpose, Purpose::Probe(_)))
            {
                return Ok((case.into(), purpose));
            }
        }
        Ok((self.inputs.draw_small(&mut self.rng)?, Purpose::Plain))
    }

    fn propose(&mut self) -> Result<ProposedCase> {
        if let Some(probe) = self.probes.pop_front() {
            self.probes_under_way -= 1;
            return Ok(self.step(probe));
        }
        let has_patterns = self.has_patterns() && self.made >= OPENING;
        Ok(match self.rng.below(100) {
            0..36 if has_patterns && self.signals.allows(Signal::Cost) => self.climbing_pattern(),
            0..42 if has_patterns => self.small_pattern(),
            42..50 if self.probes_under_way < MOST_PROBES => self.new_probe(),
            _ => self.edited()?.map(|case| (case, Purpose::Plain)),
        })
    }

    /// A case to build on, from any of the pools or newly drawn.
    fn parent(&mut self) -> Result<Case> {
        let kept = self.kept.pick(&mut self.rng);
        kept.map_or_else(|| self.inputs.draw_small(&mut self.rng), Ok)
    }

    fn edited(&mut self) -> Result<Option<Instance>> {
        let parent = self.parent()?;
        if self.rng.chance(12) {
            let other = self.parent()?;
            let (description, rng) = (&self.inputs.description, &mut self.rng);
            let mutant = description.mutate(parent.instance(), other.instance(), rng);
            return Ok(Some(mutant));
        }
        let edits = [
            (Signal::Values, Edit::Special),
            (Signal::Relations, Edit::Relate),
            (Signal::Constants, Edit::Constant),
        ];
        let allowed = edits.into_iter().filter(|it| self.signals.allows(it.0));
        let edits: Vec<Edit> = allowed.map(|it| it.1).chain([Edit::Rearrange]).collect();
        Ok(self.editor.vary(parent.instance(), &edits, &mut self.rng))
    }

    fn climbing_pattern(&mut self) -> ProposedCase {
        let best = self.climb.pick(&mut self.rng);
        let (pattern, is_new) = match best.filter(|_| self.rng.chance(65)) {
            Some(best) => (self.editor.alter(best, &mut self.rng), false),
            None => (Pattern::new(&mut self.rng), true),
        };
        let values = if self.can_grow() {
            CLIMBED_VALUES
        } else {
            FEW_VALUES
        };
        let case = self.editor.make(&pattern, PatternSize::Values(values))?;
        Some((case, Purpose::Climb(pattern, is_new)))
    }

    fn small_pattern(&mut self) -> ProposedCase {
        let scale = PatternSize::Count(self.rng.within(2..=24));
        let case = self.editor.make(&Pattern::new(&mut self.rng), scale)?;
        Some((case, Purpose::Plain))
    }

    fn new_probe(&mut self) -> ProposedCase {
        let rng = &mut self.rng;
        let probe = if rng.chance(25) {
            let (_, case, answer) = self.kept.answers.pick(rng)?;
            ValueProbe::for_boundary(&self.editor, case.instance().clone(), answer, rng)
        } else {
            let ((site, ..), case, distance) = self.kept.comparisons.pick(rng)?;
            ValueProbe::for_meeting(&self.editor, case.instance().clone(), site, distance, rng)
        };
        self.step(probe?)
    }

    fn step(&mut self, mut probe: ValueProbe) -> ProposedCase {
        let case = probe.make(&self.editor, &mut self.rng)?;
        Some((case, Purpose::Probe(Box::new(probe))))
    }

    fn can_grow(&self) -> bool {
        self.growth.most_values > FEW_VALUES
    }

    fn has_patterns(&self) -> bool {
        self.signals.allows(Signal::Patterns) && self.editor.has_patterns()
    }

    pub(crate) fn has_large(&self) -> bool {
        self.has_patterns() && self.can_grow() && self.made >= OPENING
    }

    /// A large case, if the inputs can be large. `may_grow` says whether there is
    /// time for a case at the limits.
    pub(crate) fn next_large(&mut self, may_grow: bool) -> Option<Large<'a>> {
        self.has_large()
            .then(|| (self.growth).next(&self.editor, &mut self.climb, may_grow, &mut self.rng))
    }

    pub(crate) fn rare_cases(&self) -> Vec<Case> {
        self.kept.rare()
    }

    /// Learns from a case that was run. `seen` is `None` unless the case has passed.
    pub(crate) fn learn(&mut self, candidate: GuidedCase, seen: Option<Observation>) {
        self.probes_under_way -= usize::from(matches!(candidate.purpose, Purpose::Probe(_)));
        let Some(seen) = seen else { return };
        if let Some(trace) = &seen.traces[0] {
            self.coverage.add(&candidate.case, trace);
        }
        let climbs = !self.can_grow();
        (self.kept).offer(&candidate.case, &seen, climbs, self.signals, &mut self.rng);
        match candidate.purpose {
            Purpose::Plain => {}
            Purpose::Climb(pattern, is_new) => self.climb.learn(&pattern, is_new, &seen),
            Purpose::Probe(probe) => {
                let next = probe.advance(&self.editor, &seen, &mut self.rng);
                self.probes_under_way += usize::from(next.is_some());
                self.probes.extend(next);
            }
        }
    }
}
