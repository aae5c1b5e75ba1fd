//! Chooses the cases that are too large to observe.

use std::sync::Arc;

use anyhow::Result;
use sharkfuzz_describe::{Editor, Pattern, PatternSize, Rng};

use super::climb::Climb;
use crate::case::{Case, Grown};
use crate::input::described::Described;
use crate::schedule::lane::Lane;

/// This many patterns are scored before the first is grown.
const FIRST_GROWTH: usize = 96;

/// Each guided case earns this much credit, and a grown case costs one for each of its values.
const CREDIT: i64 = 1000;

/// With credit for this many of the largest inputs, any pattern is worth growing.
const AMPLE: i64 = 8;

/// The greatest count of a pattern that is not grown.
const LARGEST_MIDDLE: usize = 8192;

pub(super) struct Growth {
    /// About how many values the largest input has.
    pub(super) most_values: usize,
    credit: i64,
}

impl Growth {
    pub(super) fn new(editor: &Editor<'_>) -> Self {
        Self {
            most_values: editor.most_values(),
            credit: 0,
        }
    }

    /// Adds the credit for one guided case.
    pub(super) fn earn(&mut self) {
        self.credit += CREDIT;
    }

    /// The best pattern at the limits if one is due. Otherwise it is a new pattern, with a count at or
    /// next to a power of two.
    pub(super) fn next<'a>(
        &mut self,
        editor: &Arc<Editor<'a>>,
        climb: &mut Climb,
        may_grow: bool,
        rng: &mut Rng,
    ) -> Large<'a> {
        let is_due = may_grow && self.credit > 0 && climb.scored >= FIRST_GROWTH;
        let can_spare = may_grow && self.credit > AMPLE * self.most_values as i64;
        let best = is_due.then(|| climb.next_to_grow(can_spare)).flatten();
        // A pattern that scores low may still be slow or overflow, so spare time goes to random ones.
        let grown = (best.as_ref().map(|it| it.1))
            .or_else(|| (can_spare && rng.chance(50)).then_some(Grown::ForSize));
        let scale = if grown.is_some() {
            self.credit -= self.most_values as i64;
            PatternSize::LIMIT
        } else {
            let power = LARGEST_MIDDLE >> rng.pick(&[0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 7]);
            PatternSize::Count(power + rng.pick(&[0, 1, 1, 1, 1, 2]) - 1)
        };
        Large {
            editor: Arc::clone(editor),
            pattern: best.map_or_else(|| Pattern::new(rng), |it| it.0),
            scale,
            grown,
            seed: rng.word(),
        }
    }
}

/// The recipe for a large case. Making it takes long, so that is left to the worker that runs it.
pub(crate) struct Large<'a> {
    editor: Arc<Editor<'a>>,
    pattern: Pattern,
    scale: PatternSize,
    grown: Option<Grown>,
    seed: u64,
}

impl Large<'_> {
    pub(crate) fn lane(&self) -> Lane {
        self.grown.map_or(Lane::Patterned, |_| Lane::Grown)
    }

    pub(crate) fn make(&self, inputs: &Described) -> Result<Case> {
        let case = self.editor.make(&self.pattern, self.scale);
        match case.map(|it| inputs.admitted(it)).transpose()?.flatten() {
            Some(case) => Ok(case.with_grown(self.grown)),
            None => inputs.draw_least(&mut Rng::new(self.seed, 0)),
        }
    }
}
