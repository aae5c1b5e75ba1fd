//! Chooses each guided case, and learns from what was seen of the earlier ones.

use std::collections::{HashSet, VecDeque};

use anyhow::Result;
use foldhash::fast::FixedState;
use sharkfuzz_problems::Rng;

use super::climb::{Climb, Objective, scores};
use super::observe::{Interest, Observation, Site, Who};
use super::pool::Pool;
use super::probe::Probe;
use super::signal::{Signal, Without};
use crate::case::Case;
use crate::input::Editable;
use crate::input::description::editor::Editor;
use crate::input::description::pattern::{Pattern, Scale};
use crate::input::description::vary::Edit;
use crate::observation::{Constants, Coverage};

/// A larger case is run, but not traced or built on.
const MOST_WORK: u64 = 16_000;

/// Patterns compete at this many values. If no input has more than the second figure, they compete
/// at the limits, and single edits join in the climb.
const CLIMBED_VALUES: usize = 300;
const FEW_VALUES: usize = 1200;

/// So many patterns are scored before the first is grown.
const FIRST_GROWTH: usize = 48;

/// The values that each guided case earns for those of a middle size, and for grown ones.
const MIDDLE_CREDIT: i64 = 100;
const GROWTH_CREDIT: i64 = 1000;
const LARGEST_MIDDLE: usize = 8192;

/// After so many attempts at a case that is legal and new, a drawn one takes its place.
const ATTEMPTS: usize = 6;
const MOST_REMEMBERED: usize = 1 << 16;

/// So many probes may be under way.
const MOST_PROBES: usize = 12;

pub(crate) struct Candidate {
    pub(crate) case: Case,
    pub(crate) interest: Interest,
    purpose: Purpose,
}

enum Purpose {
    Plain,
    /// With whether the pattern is a new one.
    Climb(Pattern, bool),
    Probe(Probe),
}

/// A case in the form that the editor takes, and what it is for.
type Proposal = Option<(Case, Purpose)>;

/// What a case has shown that a program can do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Feature {
    /// A block, with the bits of how often it ran.
    Block(Who, usize, u32),
    /// A comparison, with the ways that it went.
    Sides(Site, u8),
}

/// What a guide starts from.
#[derive(Clone, Copy)]
pub(crate) struct Brief<'a> {
    pub(crate) inputs: &'a dyn Editable,
    pub(crate) samples: &'a [Case],
    pub(crate) without: &'a Without,
    pub(crate) seed: u64,
}

pub(crate) struct Guide<'a> {
    inputs: &'a dyn Editable,
    without: &'a Without,
    editor: Editor<'a>,
    constants: Constants,
    rng: Rng,
    samples: Vec<Case>,
    /// How many of the samples have been given out as they are.
    samples_run: usize,
    tried: HashSet<u64, FixedState>,
    /// By the kind of answer, with the answer's fingerprint.
    answers: Pool<u64, u64>,
    features: Pool<Feature>,
    /// The nearer the operands, the better. The note is their distance.
    comparisons: Pool<Site, f64>,
    extremes: Pool<Objective>,
    climb: Climb,
    probes: VecDeque<Probe>,
    /// Those that wait, and those whose case is out.
    probes_under_way: usize,
    /// About how many the largest input has.
    most_values: usize,
    middle_credit: i64,
    growth_credit: i64,
    /// The subject's.
    pub(crate) coverage: Coverage,
}

impl<'a> Guide<'a> {
    /// Guides with different numbers of a `stream` choose different cases.
    pub(crate) fn new(brief: Brief<'a>, constants: Constants, stream: u64) -> Self {
        let (editor, without) = (brief.inputs.editor(), brief.without);
        let is_fit = |case: &&Case| {
            let keeps_caps = || {
                brief
                    .inputs
                    .to_editor(case)
                    .is_some_and(|it| editor.keeps_caps(&it))
            };
            without.allows(Signal::Samples) && case.work() <= MOST_WORK && keeps_caps()
        };
        Self {
            inputs: brief.inputs,
            without,
            samples: brief.samples.iter().filter(is_fit).cloned().collect(),
            most_values: editor.most_values(),
            editor,
            constants,
            // The streams from 0 up are those of the drawn blocks.
            rng: Rng::new(brief.seed, !stream),
            samples_run: 0,
            tried: HashSet::default(),
            answers: Pool::default(),
            features: Pool::default(),
            comparisons: Pool::default(),
            extremes: Pool::default(),
            climb: Climb::default(),
            probes: VecDeque::new(),
            probes_under_way: 0,
            middle_credit: 0,
            growth_credit: 0,
            coverage: Coverage::default(),
        }
    }

    pub(crate) fn next(&mut self) -> Result<Candidate> {
        self.middle_credit += MIDDLE_CREDIT;
        self.growth_credit += GROWTH_CREDIT;
        if self.tried.len() > MOST_REMEMBERED {
            self.tried.clear();
        }
        let (case, purpose) = self.legal_and_new()?;
        self.probes_under_way += usize::from(matches!(purpose, Purpose::Probe(_)));
        let interest = match purpose {
            Purpose::Climb(..) => Interest::Cost,
            _ if case.work() > MOST_WORK || case.weight().numbers > FEW_VALUES => Interest::None,
            _ => Interest::All,
        };
        Ok(Candidate {
            case,
            interest,
            purpose,
        })
    }

    fn legal_and_new(&mut self) -> Result<(Case, Purpose)> {
        if let Some(sample) = self.samples.get(self.samples_run) {
            self.samples_run += 1;
            return Ok((sample.clone(), Purpose::Plain));
        }
        for _ in 0..ATTEMPTS {
            if let Some((case, purpose)) = self.propose()?
                && self.editor.keeps_caps(&case)
                // A probe needs its step, even if that case has been run before.
                && (self.tried.insert(case.fingerprint()) || matches!(purpose, Purpose::Probe(_)))
                && let Some(case) = self.inputs.to_legal(case)?
            {
                return Ok((case, purpose));
            }
        }
        Ok((self.inputs.draw_small(&mut self.rng)?, Purpose::Plain))
    }

    fn propose(&mut self) -> Result<Proposal> {
        if let Some(probe) = self.probes.pop_front() {
            self.probes_under_way -= 1;
            return Ok(self.step(probe));
        }
        let has_patterns = self.without.allows(Signal::Patterns) && self.editor.has_patterns();
        Ok(match self.rng.below(100) {
            0..24 if has_patterns && self.without.allows(Signal::Cost) => self.climbing_pattern(),
            0..36 if has_patterns => self.any_pattern(),
            36..46 if self.probes_under_way < MOST_PROBES => self.new_probe(),
            _ => self.edited()?.map(|case| (case, Purpose::Plain)),
        })
    }

    /// A case to build on, from any of the pools or newly drawn.
    fn parent(&mut self) -> Result<Option<Case>> {
        let rng = &mut self.rng;
        let kept = (0..3).find_map(|_| match rng.below(9) {
            0 | 1 => Some(self.samples.get(rng.below(self.samples.len())).cloned())
                .filter(Option::is_some),
            2 | 3 => self.answers.pick(rng).map(|it| Some(it.1)),
            4 | 5 => self.features.pick(rng).map(|it| Some(it.1)),
            6 => self.comparisons.pick(rng).map(|it| Some(it.1)),
            7 => self.extremes.pick(rng).map(|it| Some(it.1)),
            _ => Some(None),
        });
        let case = kept
            .flatten()
            .map_or_else(|| self.inputs.draw_small(rng), Ok)?;
        Ok(self.inputs.to_editor(&case))
    }

    fn edited(&mut self) -> Result<Option<Case>> {
        let Some(parent) = self.parent()? else {
            return Ok(None);
        };
        if self.rng.chance(12) {
            let other = self.parent()?;
            return Ok(other.map(|other| self.editor.mutate(&parent, &other, &mut self.rng)));
        }
        let edits = [
            (Signal::Values, Edit::Special),
            (Signal::Relations, Edit::Relate),
            (Signal::Constants, Edit::Constant(&self.constants)),
        ];
        let allowed = edits.into_iter().filter(|it| self.without.allows(it.0));
        let edits: Vec<Edit<'_>> = allowed.map(|it| it.1).chain([Edit::Rearrange]).collect();
        Ok(self.editor.vary(&parent, &edits, &mut self.rng))
    }

    fn climbing_pattern(&mut self) -> Proposal {
        let best = self
            .climb
            .pick(&mut self.rng)
            .filter(|_| self.rng.chance(70));
        let (pattern, is_new) = match best {
            Some(best) => (self.editor.alter(best, &mut self.rng), false),
            None => (Pattern::new(&mut self.rng), true),
        };
        let values = if self.can_grow() {
            CLIMBED_VALUES
        } else {
            FEW_VALUES
        };
        let case = self.editor.make(&pattern, Scale::Values(values))?;
        Some((case, Purpose::Climb(pattern, is_new)))
    }

    /// A new pattern at a small size, or at a power of two or beside one.
    fn any_pattern(&mut self) -> Proposal {
        let (rng, is_middle) = (&mut self.rng, self.middle_credit > 0);
        let count = match is_middle {
            true => {
                (LARGEST_MIDDLE >> rng.pick(&[0, 1, 1, 2, 2, 3, 4, 5, 6, 7]))
                    + rng.pick(&[0, 1, 1, 1, 1, 2])
                    - 1
            }
            false => rng.within(2..=24),
        };
        let case = self.editor.make(&Pattern::new(rng), Scale::Count(count))?;
        self.middle_credit -= if is_middle { case.work() as i64 } else { 0 };
        Some((case, Purpose::Plain))
    }

    fn new_probe(&mut self) -> Proposal {
        let rng = &mut self.rng;
        let probe = if rng.chance(25) {
            let (_, case, answer) = self.answers.pick(rng)?;
            let base = self.inputs.to_editor(&case)?;
            let value = self.editor.any_value(&base, rng)?;
            Probe::for_boundary(base, value, answer)
        } else {
            let (site, case, distance) = self.comparisons.pick(rng)?;
            let base = self.inputs.to_editor(&case)?;
            let value = self.editor.any_value(&base, rng)?;
            // If the value is itself an operand, one step of the distance arrives.
            let step =
                rng.pick(&[1, (distance as i128).saturating_abs().max(1)]) * rng.pick(&[-1, 1]);
            Probe::for_meeting(base, value, step, site, distance)
        };
        self.step(probe)
    }

    fn step(&mut self, mut probe: Probe) -> Proposal {
        let (case, value) =
            (self.editor).with_value(&probe.base, probe.place, probe.value, &mut self.rng)?;
        probe.value = value;
        Some((case, Purpose::Probe(probe)))
    }

    fn can_grow(&self) -> bool {
        self.most_values > FEW_VALUES
    }

    /// A pattern to make at the limits, if one is due.
    pub(crate) fn next_to_grow(&mut self) -> Option<Pattern> {
        let is_due = self.can_grow() && self.growth_credit > 0 && self.climb.scored >= FIRST_GROWTH;
        is_due.then_some(())?;
        self.growth_credit -= self.most_values as i64;
        // What no count shows may still be slow, or overflow.
        Some(
            self.climb
                .next_to_grow()
                .unwrap_or_else(|| Pattern::new(&mut self.rng)),
        )
    }

    /// `seen` is `None` unless the case has passed.
    pub(crate) fn learn(&mut self, candidate: Candidate, seen: Option<Observation>) {
        self.probes_under_way -= usize::from(matches!(candidate.purpose, Purpose::Probe(_)));
        let Some(seen) = seen else { return };
        seen.traces[0]
            .iter()
            .for_each(|it| self.coverage.add(&candidate.case, it));
        self.keep(&candidate.case, &seen);
        match candidate.purpose {
            Purpose::Plain => {}
            Purpose::Climb(pattern, is_new) => self.climb.learn(&pattern, is_new, &seen),
            Purpose::Probe(probe) => {
                let next = probe.advance(&seen);
                self.probes_under_way += usize::from(next.is_some());
                self.probes.extend(next);
            }
        }
    }

    /// Offers the case to each pool.
    fn keep(&mut self, case: &Case, seen: &Observation) {
        let allows = |signal| self.without.allows(signal);
        if allows(Signal::Cost) && !self.can_grow() {
            for (objective, score) in scores(seen) {
                self.extremes
                    .offer(objective, score, case, (), &mut self.rng);
            }
        }
        // Of two cases that show the same, one that is far smaller is better to build on.
        let (rng, smallness) = (&mut self.rng, -f64::from((case.work() / 64 + 1).ilog2()));
        if let Some(answer) = seen.answer.filter(|_| allows(Signal::Answers)) {
            self.answers
                .offer(answer.kind, smallness, case, answer.fingerprint, rng);
            self.answers.count(answer.kind);
        }
        for (who, trace) in seen.traces() {
            let counts = trace
                .counts
                .iter()
                .enumerate()
                .filter(|_| allows(Signal::Coverage));
            let blocks = counts.filter_map(|(block, count)| {
                Some(Feature::Block(who, block, count.checked_ilog2()?.min(4)))
            });
            let comparisons = trace
                .comparisons
                .iter()
                .filter(|_| allows(Signal::Comparisons));
            let sides = comparisons
                .clone()
                .map(|it| Feature::Sides((who, it.site), it.sides));
            for feature in blocks.chain(sides) {
                self.features.offer(feature, smallness, case, (), rng);
                self.features.count(feature);
            }
            for it in comparisons {
                let site = (who, it.site);
                self.comparisons
                    .offer(site, -it.distance.abs(), case, it.distance, rng);
                if it.distance == 0.0 {
                    self.comparisons.count(site);
                }
            }
        }
    }
}
