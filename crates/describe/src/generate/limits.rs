//! Takes the sizes to their limits: which large cases to make, and how large each size can be in them.

use crate::draw::caps::Caps;
use crate::draw::style::{Aim, NO_LIMIT, PLAIN_PATTERNS, Sizes};
use crate::language::expr::{Expr, Fold, Id};
use crate::language::{Description, MOST_VALUES, RuleKind, Size};
use crate::mutate::editor::Editor;
use crate::pattern::PatternSize;
use crate::pattern::sizes::Share;
use crate::rng::Rng;

impl Description {
    /// The cases at the limits that every search should try, with the likeliest to break a program
    /// first.
    pub fn limit_cases(&self) -> Vec<Aim> {
        let sizes: Vec<Id> = self.ids(|it| it.size.is_some()).collect();
        let aim = |sizes, number: usize| Aim {
            sizes,
            pattern: Some(PLAIN_PATTERNS[number]),
            ..Aim::MAX
        };
        // Where an input holds several tests, a single one is larger than any of many.
        let has_tests = sizes.len() > 1 && sizes.iter().any(|&id| self.columns[id].depth > 0);
        let tests = sizes.iter().find(|&&id| !self.counts_within(id).is_empty());
        let mut together =
            Vec::from_iter(has_tests.then(|| Sizes::AllBut(*tests.unwrap_or(&sizes[0]))));
        together.push(Sizes::All);

        let mut aims: Vec<Aim> = together.iter().map(|&it| aim(it, 0)).collect();
        aims.push(aim(together[0], 1));
        if sizes.len() > 1 {
            aims.extend(sizes.iter().map(|&id| aim(Sizes::Only(id), 1)));
        }
        aims.extend((2..PLAIN_PATTERNS.len()).map(|pattern| aim(together[0], pattern)));
        aims
    }

    /// The sizes of a random one of the [`Description::limit_cases`], with random values.
    pub fn any_limit_case(&self, rng: &mut Rng) -> Aim {
        rng.pick(&self.limit_cases()).with_any_values()
    }

    /// A case of the `max` profile. Every size is at its limit, or only some are if the input would
    /// otherwise be too large.
    pub fn largest_case(&self, rng: &mut Rng, caps: &Caps) -> Aim {
        match self.fits(&self.wanted(Aim::MAX, caps)) {
            true => Aim::MAX,
            false => self.any_limit_case(rng),
        }
    }

    /// Cases whose counts double from one to the next, up to the limits. Somewhere among them is
    /// the largest that a slow right program can answer.
    pub fn growing_cases(&self, caps: &Caps) -> Vec<Aim> {
        let first = self.limit_cases()[0].with_any_values();
        let values = |aim| self.with_sizes(&self.tops(aim, caps)).1;
        let at_limits = values(first);
        let aims = (6..20).map(|bits| Aim {
            most: 1 << bits,
            ..first
        });
        aims.take_while(|&aim| values(aim) < at_limits / 4 * 3)
            .collect()
    }

    /// For each size, its greatest value in a case of this aim.
    pub(crate) fn tops(&self, aim: Aim, caps: &Caps) -> Vec<i128> {
        let wanted = self.wanted(aim, caps);
        if self.fits(&wanted) {
            return wanted;
        }
        let share = |&top: &i128| {
            if top == -NO_LIMIT {
                Share::Least
            } else {
                Share::Full
            }
        };
        let fitting = Editor::new(self, caps).sizes(
            &Vec::from_iter(wanted.iter().map(share)),
            PatternSize::LIMIT,
        );
        wanted
            .into_iter()
            .zip(fitting)
            .map(|(wanted, fitting)| wanted.min(fitting))
            .collect()
    }

    /// Like [`Description::tops`], but ignores the limit on the values in an input.
    fn wanted(&self, aim: Aim, caps: &Caps) -> Vec<i128> {
        let top = |id: Id| match self.columns[id].size {
            Some(Size::Count) => self
                .most_by_totals(id)
                .map_or(aim.most, |it| it.min(aim.most)),
            _ => NO_LIMIT,
        };
        let mut tops: Vec<i128> = (0..self.columns.len()).map(top).collect();
        for &(id, most) in &caps.0 {
            tops[id] = tops[id].min(most);
        }
        match aim.sizes {
            Sizes::All => {}
            Sizes::AllBut(id) => tops[id] = -NO_LIMIT,
            // Another size stays large if this one needs it, as edges need vertices.
            Sizes::Only(only) => {
                for other in self.ids(|it| it.size.is_some()).filter(|&id| id != only) {
                    let before = self.with_sizes(&tops).0[only];
                    let top = std::mem::replace(&mut tops[other], -NO_LIMIT);
                    if self.with_sizes(&tops).0[only] < before {
                        tops[other] = top;
                    }
                }
            }
        }
        tops
    }

    /// Whether an input with these sizes is within [`MOST_VALUES`]. A rule on the sum of a count is
    /// assumed to ensure that, since it keeps an input far smaller than the bounds say.
    fn fits(&self, tops: &[i128]) -> bool {
        let mut counts = self.ids(|it| it.size == Some(Size::Count));
        self.with_sizes(tops).1 <= MOST_VALUES as i128 || counts.any(|id| self.total(id).is_some())
    }

    /// Whether [`MOST_VALUES`] keeps this size from reaching its own limit.
    pub(crate) fn is_too_large(&self, size: Id) -> bool {
        let sizes = Sizes::Only(size);
        !self.fits(&self.wanted(Aim { sizes, ..Aim::MAX }, &Caps::default()))
    }

    /// The counts that stand directly in the loops whose length this size decides.
    fn counts_within(&self, size: Id) -> Vec<Id> {
        let caps = Caps::default();
        let (owners, loops) = (
            Editor::new(self, &caps).owners,
            Vec::from_iter(self.loops_of(size).chain([size])),
        );
        let counts = self.ids(|it| it.size == Some(Size::Count));
        counts
            .filter(|&id| owners[id].is_some_and(|it| loops.contains(&it)))
            .collect()
    }

    /// The most repetitions that the rules on sums allow a size to count. With `sum(N) <= 300` and each
    /// N at least 3, there are at most 100 tests.
    pub(crate) fn most_by_totals(&self, size: Id) -> Option<i128> {
        let repetitions = |id: Id| self.total(id)?.checked_div(self.intervals()[id].0.max(0));
        // Most descriptions have no such rule, and the counts take a while to find.
        let has_totals = self
            .ids(|it| it.size.is_some())
            .any(|id| self.total(id).is_some());
        let inner = if has_totals {
            self.counts_within(size)
        } else {
            Vec::new()
        };
        inner.into_iter().filter_map(repetitions).min()
    }

    /// The most that a rule on a sum allows for one of a column's values, if none is negative.
    pub(crate) fn total(&self, column: Id) -> Option<i128> {
        self.rules.iter().find_map(|rule| {
            let RuleKind::Holds(condition) = &rule.kind else {
                return None;
            };
            match condition.comparison()? {
                (Expr::Fold(Fold::Sum, values), op, &Expr::Number(limit))
                    if values.column == column =>
                {
                    Some(op.solutions(limit)?.1).filter(|&most| most <= limit)
                }
                (Expr::Sum(sum), op, &Expr::Number(limit))
                    if sum.fields.iter().any(|it| it.0 == column) =>
                {
                    let most = Some(op.solutions(limit)?.1).filter(|&most| most <= limit)?;
                    Some(self.greatest_in_term(column, &sum.term, most))
                }
                _ => None,
            }
        })
    }
}
