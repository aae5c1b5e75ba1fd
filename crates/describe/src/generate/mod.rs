//! Draws one attempt after another until a case is legal, and says what stood in the way if none
//! is. [`limits`] chooses the sizes of the largest cases.

mod limits;

use std::sync::atomic::Ordering::Relaxed;

use crate::draw::caps::Caps;
use crate::draw::drawer::{Drawer, FAITHFUL_ATTEMPTS};
use crate::draw::style::{Magnitude, Recipe};
use crate::instance::Instance;
use crate::language::diagnostic::Diagnostic;
use crate::language::expr::Id;
use crate::language::{Description, LargeDraws, RuleKind, Violation};
use crate::mutate::editor::Editor;
use crate::pattern::Pattern;
use crate::rng::Rng;

/// The search for one legal case ends after this many attempts, if its steps last that long.
const MOST_ATTEMPTS: usize = 20_000;

/// How often a size may be lowered by a twelfth because a rule on its items failed.
const MOST_EASINGS: usize = 12;

const ADVICE: &str = "say it with bounds if you can, or name a `generator`";

impl Description {
    /// Draws a legal case: by this recipe, if the rules allow it.
    pub fn generate(
        &self,
        rng: &mut Rng,
        recipe: impl Into<Recipe>,
        caps: &Caps,
    ) -> anyhow::Result<Instance> {
        self.generate_while(rng, recipe.into(), caps, &|| Ok(()))
    }

    /// Like [`Self::generate`], but asks `goes_on` after each attempt that fails.
    pub fn generate_while(
        &self,
        rng: &mut Rng,
        recipe: Recipe,
        caps: &Caps,
        goes_on: &dyn Fn() -> anyhow::Result<()>,
    ) -> anyhow::Result<Instance> {
        let magnitude = recipe.sizes;
        if let Some(shaped) = self.shaped(rng, magnitude) {
            return Ok(shaped);
        }
        let mut violations: Vec<(Violation, usize)> = Vec::new();
        let (mut attempts, mut oversized, mut steps) = (0, 0, 0);
        let (mut eased, mut easings) = (Caps(caps.0.clone()), 0..MOST_EASINGS);
        while attempts < MOST_ATTEMPTS && steps < self.most_steps {
            if steps > 0 {
                goes_on()?;
            }
            let (users, caps) = match attempts < FAITHFUL_ATTEMPTS {
                true => (caps, &eased),
                false => (caps, caps),
            };
            // A rule may forbid the pattern, so the pattern is dropped after its first attempt that
            // is not too large.
            let pattern = match magnitude {
                Magnitude::Aimed(aim) if attempts == oversized => {
                    aim.pattern.map(|it| Pattern::plain(it, rng))
                }
                _ => None,
            };
            let mut drawer = Drawer::new(self, rng, caps, recipe, attempts, oversized);
            let most_values = drawer.most_values;
            let (draft, spent) = match pattern {
                Some(pattern) => Editor::new(self, caps).draft(&pattern, &mut drawer),
                None => self.draft(&mut drawer, most_values),
            };
            steps += spent;
            if let Err(Violation::Broken { rule }) = draft
                && let Some(size) = self.crowding_size(rule)
                && easings.next().is_some()
            {
                let drawn = drawer.drawn[size];
                eased.0.push((size, drawn - 1 - drawn / 12));
                continue;
            }
            attempts += 1;
            oversized += usize::from(draft == Err(Violation::TooLarge));
            let case = draft.and_then(|draft| self.finish(draft, &drawer));
            // A bound or a repair may have forced a value over its cap.
            let case = case.and_then(|case| match users.first_broken(&case) {
                Some(column) => Err(Violation::NoValue { column }),
                None => Ok(case),
            });
            match case {
                Ok(case) => {
                    if matches!(magnitude, Magnitude::Large | Magnitude::Aimed(_)) {
                        let gave_way =
                            (attempts > FAITHFUL_ATTEMPTS).then(|| commonest(violations));
                        self.large_draws.record(gave_way);
                    }
                    return Ok(case);
                }
                Err(violation) => {
                    match violations.iter_mut().find(|(known, _)| *known == violation) {
                        Some((_, times)) => *times += 1,
                        None => violations.push((violation, 1)),
                    }
                }
            }
        }
        let diagnostic = self.gave_up(&commonest(violations), attempts, caps);
        Err(diagnostic.in_text(&self.source))
    }

    pub(crate) fn shaped(&self, rng: &mut Rng, magnitude: Magnitude) -> Option<Instance> {
        self.assemble(&self.hooks.shape.as_ref()?(rng, magnitude)?)
    }

    /// For a rule on items, a size that bounds their values and is itself bounded by another size,
    /// as the number of pieces on a board is. The rule may leave room for fewer pieces than the
    /// bound says.
    fn crowding_size(&self, rule: usize) -> Option<Id> {
        let kind = Some(&self.rules[rule].kind).filter(|it| matches!(it, RuleKind::All(..)))?;
        let bounds = kind
            .mentions()
            .into_iter()
            .flat_map(|id| &self.columns[id].depends_on);
        let is_crowding =
            |id: &Id| self.columns[*id].size.is_some() && !self.columns[*id].depends_on.is_empty();
        bounds.copied().filter(is_crowding).max()
    }

    /// One attempt at a small case.
    pub fn sample(&self, rng: &mut Rng) -> Option<Instance> {
        let (caps, magnitude) = (
            Caps::default(),
            rng.pick(&[Magnitude::Tiny, Magnitude::Small]),
        );
        if let Some(shaped) = self.shaped(rng, magnitude) {
            return Some(shaped);
        }
        let mut drawer = Drawer::new(self, rng, &caps, magnitude.into(), 0, 0);
        let most_values = drawer.most_values;
        let draft = self.draft(&mut drawer, most_values).0.ok()?;
        self.finish(draft, &drawer).ok()
    }

    /// A note on the first rule that forced a large case to be drawn smaller, if any did.
    pub(crate) fn rule_against_size(&self) -> Option<String> {
        let rule = &self.rules[*self.large_draws.rule.get()?].text;
        Some(format!(
            "large cases seldom meet `{rule}`, so smaller ones were drawn; {ADVICE}"
        ))
    }

    /// A note for the user, if rules forced most of the large cases to be drawn smaller.
    pub fn remark(&self) -> Option<String> {
        let draws = &self.large_draws;
        let is_common = 2 * draws.made_smaller.load(Relaxed) > draws.all.load(Relaxed);
        self.rule_against_size().filter(|_| is_common)
    }

    fn gave_up(&self, violation: &Violation, attempts: usize, caps: &Caps) -> Diagnostic {
        let at = match *violation {
            Violation::Broken { rule } => self.rules[rule].at,
            Violation::NoValue { column } => self.columns[column].at,
            Violation::Arithmetic { at, .. } => at,
            Violation::TooLarge | Violation::Malformed(_) => {
                self.columns.first().map_or(0, |first| first.at)
            }
        };
        let within = if caps.0.is_empty() {
            ""
        } else {
            " within --max"
        };
        let mut why = self.explain(violation);
        if matches!(violation, Violation::Broken { .. }) {
            why = format!("{why}; {ADVICE}");
        }
        Diagnostic::new(
            at,
            format!("found no legal input{within} in {attempts} attempts, mostly because {why}"),
        )
    }
}

/// The most frequent violation. `TooLarge` ranks last, since larger attempts are made only after
/// the small ones have failed for another reason.
fn commonest(violations: Vec<(Violation, usize)>) -> Violation {
    let violations = violations.into_iter();
    let commonest =
        violations.max_by_key(|(violation, times)| (*violation != Violation::TooLarge, *times));
    commonest.map_or(Violation::TooLarge, |(violation, _)| violation)
}

impl LargeDraws {
    fn record(&self, gave_way_to: Option<Violation>) {
        self.all.fetch_add(1, Relaxed);
        if let Some(Violation::Broken { rule }) = gave_way_to {
            self.made_smaller.fetch_add(1, Relaxed);
            self.rule.get_or_init(|| rule);
        }
    }
}
