//! Looks for a legal case by drawing one attempt after another, and says what stood in the way.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use sharkfuzz_problems::Rng;

use super::caps::Caps;
use super::draw::{Drawer, FAITHFUL_ATTEMPTS};
use super::style::Scale;
use super::walk::Walk;
use super::{Description, Fault, Mistake};
use crate::custom::Case;

/// The search for one legal case ends after this many attempts, if its steps last that long.
const MOST_ATTEMPTS: usize = 20_000;

const ADVICE: &str = "say it with bounds if you can, or name a `generator`";

impl Description {
    /// Draws a legal case: of this scale, if the rules allow it.
    pub(in crate::custom) fn generate(
        &self,
        rng: &mut Rng,
        scale: Scale,
        caps: &Caps,
    ) -> Result<Case, Mistake> {
        let mut faults: Vec<(Fault, usize)> = Vec::new();
        let (mut attempts, mut oversized, mut steps) = (0, 0, 0);
        while attempts < MOST_ATTEMPTS && steps < self.most_steps {
            let mut drawer = Drawer::new(self, rng, caps, scale, attempts, oversized);
            let most_values = drawer.most_values;
            let mut walk = Walk::new(self, &mut drawer);
            (walk.most_values, walk.most_steps) = (most_values, self.most_steps);
            let draft = walk.run();
            steps += walk.state.steps.get() + self.columns.len();
            attempts += 1;
            oversized += usize::from(draft == Err(Fault::TooLarge));
            // Mending for one rule may have broken another, or a bound.
            let case = draft.and_then(|draft| match drawer.mender.has_changed_values {
                true => self.redo(&draft, None),
                false => self.seal(draft),
            });
            match case {
                Ok(case) => {
                    if matches!(scale, Scale::Large | Scale::Max) {
                        let gave_way = (attempts > FAITHFUL_ATTEMPTS).then(|| commonest(faults));
                        self.large_draws.record(gave_way);
                    }
                    return Ok(case);
                }
                Err(fault) => match faults.iter_mut().find(|(known, _)| *known == fault) {
                    Some((_, times)) => *times += 1,
                    None => faults.push((fault, 1)),
                },
            }
        }
        Err(self.gave_up(&commonest(faults), attempts, caps))
    }

    /// Says if a rule has kept most of the cases small that were meant to be large.
    pub(in crate::custom) fn remark(&self) -> Option<String> {
        let draws = &self.large_draws;
        let rule = &self.rules[*draws.rule.get()?].text;
        (2 * draws.made_smaller.load(Relaxed) > draws.all.load(Relaxed)).then(|| {
            format!("large cases seldom meet `{rule}`, so smaller ones were drawn; {ADVICE}")
        })
    }

    fn gave_up(&self, fault: &Fault, attempts: usize, caps: &Caps) -> Mistake {
        let at = match *fault {
            Fault::Broken { rule } => self.rules[rule].at,
            Fault::NoValue { column } => self.columns[column].at,
            Fault::Arithmetic { at, .. } => at,
            Fault::TooLarge | Fault::Misfit(_) => self.columns.first().map_or(0, |first| first.at),
        };
        let within = if caps.0.is_empty() {
            ""
        } else {
            " within --max"
        };
        let mut why = self.explain(fault);
        if matches!(fault, Fault::Broken { .. }) {
            why = format!("{why}; {ADVICE}");
        }
        Mistake::new(
            at,
            format!("found no legal input{within} in {attempts} attempts, mostly because {why}"),
        )
    }
}

/// Larger attempts are made only because the small ones failed, so any other fault says more.
fn commonest(faults: Vec<(Fault, usize)>) -> Fault {
    let faults = faults.into_iter();
    let commonest = faults.max_by_key(|(fault, times)| (*fault != Fault::TooLarge, *times));
    commonest.map_or(Fault::TooLarge, |(fault, _)| fault)
}

/// How the draws of large cases have gone.
#[derive(Default)]
pub(super) struct LargeDraws {
    all: AtomicUsize,
    made_smaller: AtomicUsize,
    /// The first rule that made one smaller.
    rule: OnceLock<usize>,
}

impl LargeDraws {
    fn record(&self, gave_way_to: Option<Fault>) {
        self.all.fetch_add(1, Relaxed);
        if let Some(Fault::Broken { rule }) = gave_way_to {
            self.made_smaller.fetch_add(1, Relaxed);
            self.rule.get_or_init(|| rule);
        }
    }
}
