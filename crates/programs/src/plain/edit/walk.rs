//! Makes small inputs, each by an edit of an earlier one.

use std::collections::HashSet;

use anyhow::Result;
use sharkfuzz_describe::Rng;
use sharkfuzz_engine::case::{Case, fingerprint};
use sharkfuzz_engine::guide::AnswerSummary;
use sharkfuzz_engine::input::Format;

use super::Material;
use super::nudge::nudge;
use super::outline::Outline;

/// The most numbers and letters in an input of a walk, unless the one before it had more.
const MOST_VALUES: usize = 400;

/// After this many edits that are illegal or not new, a walk repeats an input.
const ATTEMPTS: usize = 60;

pub(super) struct Walk {
    rng: Rng,
    last: Option<String>,
    /// The latest input with each kind of answer. A rare kind is built on as often as a common one.
    by_answer: Vec<(u64, String)>,
    seen: HashSet<u64>,
}

impl Walk {
    pub(super) fn new(rng: Rng) -> Self {
        Self {
            rng,
            last: None,
            by_answer: Vec::new(),
            seen: HashSet::new(),
        }
    }

    /// A legal edit, unless none was found.
    pub(super) fn step(
        &mut self,
        material: &Material,
        format: &dyn Format,
    ) -> Result<Option<Case>> {
        let rng = &mut self.rng;
        for _ in 0..ATTEMPTS {
            let parent = match (rng.below(10), &self.last) {
                (0..5, Some(last)) => last,
                (5..9, _) if !self.by_answer.is_empty() => {
                    &self.by_answer[rng.below(self.by_answer.len())].1
                }
                _ => material.start(rng),
            };
            let edited = match rng.chance(40) {
                true => nudge(parent, material, rng),
                false => rewritten(parent, material, rng),
            };
            if let Some(text) =
                edited.filter(|it| it != parent && self.seen.insert(fingerprint(it)))
                && let Some(case) = material.legal(format, &text)?
            {
                return Ok(Some(case));
            }
        }
        Ok(None)
    }

    /// Lets later steps build on a case.
    pub(super) fn keep(&mut self, case: &Case, answer: Option<&str>) {
        let text = case.text().into_owned();
        if let Some(kind) = answer.map(|it| AnswerSummary::new(&text, it).kind) {
            self.by_answer.retain(|it| it.0 != kind);
            self.by_answer.push((kind, text.clone()));
        }
        self.last = Some(text);
    }
}

fn rewritten(text: &str, material: &Material, rng: &mut Rng) -> Option<String> {
    let mut outline = Outline::guess(text, rng);
    let keeps_sizes = rng.chance(40);
    for size in outline.sizes.iter_mut().filter(|_| !keeps_sizes) {
        let most = rng.pick(&[3, 6, 6, 12, 12, 40]);
        let near = (*size + rng.below(3)).saturating_sub(1);
        let choices = [*size, near, 1 + rng.below(most), 1 + rng.below(most)];
        *size = material.clamp(rng.pick(&choices) as i128) as usize;
    }
    let changes = rng.pick(&[0, 1, 1, 2, outline.columns.len().min(16)]);
    (0..changes).for_each(|_| outline.vary(material, rng));
    outline.write(MOST_VALUES.max(text.len() / 2), material, rng)
}
