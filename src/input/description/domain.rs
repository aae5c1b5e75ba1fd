//! The values that are legal at one place of an input.

use std::fmt;

use sharkfuzz_problems::Rng;

/// `low`, `low + step`, and so on up to `high`, which is one of them.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) low: i128,
    pub(super) high: i128,
    pub(super) step: i128,
}

impl Span {
    fn count(&self) -> i128 {
        match self.step {
            1 => self.high - self.low + 1,
            step => (self.high - self.low) / step + 1,
        }
    }

    fn contains(&self, value: i128) -> bool {
        self.at_most(value) == Some(value)
    }

    fn at_most(&self, limit: i128) -> Option<i128> {
        let limit = limit.min(self.high);
        (limit >= self.low).then(|| match self.step {
            1 => limit,
            step => limit - (limit - self.low) % step,
        })
    }

    fn at_least(&self, limit: i128) -> Option<i128> {
        let limit = limit.max(self.low);
        (limit <= self.high).then(|| match self.step {
            1 => limit,
            step => limit + (self.high - limit) % step,
        })
    }
}

/// A union of spans, which may overlap. Methods that return a value need a domain that has one.
#[derive(Clone, Default)]
pub(super) struct Domain {
    pub(super) spans: Vec<Span>,
}

impl Domain {
    /// The numbers from 0 that are below `count`.
    pub(super) fn below(count: usize) -> Self {
        let mut domain = Self::default();
        domain.add(0, count as i128 - 1, 1);
        domain
    }

    /// Adds a span, unless it is empty.
    pub(super) fn add(&mut self, low: i128, high: i128, step: i128) {
        if let Some(high) = (Span { low, high, step }).at_most(high) {
            self.spans.push(Span { low, high, step });
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    pub(super) fn contains(&self, value: i128) -> bool {
        self.spans.iter().any(|span| span.contains(value))
    }

    pub(super) fn low(&self) -> i128 {
        self.spans.iter().map(|span| span.low).min().unwrap_or(0)
    }

    pub(super) fn high(&self) -> i128 {
        self.spans.iter().map(|span| span.high).max().unwrap_or(0)
    }

    /// The greatest value up to `limit`, or failing that the least of all.
    pub(super) fn floor(&self, limit: i128) -> i128 {
        let below = self.spans.iter().filter_map(|span| span.at_most(limit));
        below.max().unwrap_or_else(|| self.low())
    }

    /// The least value from `limit` on, or failing that the greatest of all.
    pub(super) fn ceiling(&self, limit: i128) -> i128 {
        let above = self.spans.iter().filter_map(|span| span.at_least(limit));
        above.min().unwrap_or_else(|| self.high())
    }

    /// The value itself if it is legal, or else its nearest neighbour on the side of zero.
    pub(super) fn snap(&self, value: i128) -> i128 {
        let (below, above) = (self.floor(value), self.ceiling(value));
        if below.abs() < above.abs() {
            below
        } else {
            above
        }
    }

    /// Keeps what lies in `low..=high`, or failing that the one value nearest to it.
    pub(super) fn narrow(&mut self, low: i128, high: i128) {
        let fallback = self.floor(high);
        self.restrict(low, high);
        if self.is_empty() {
            self.add(fallback, fallback, 1);
        }
    }

    /// Keeps what lies in `low..=high`, and returns whether anything was lost.
    pub(super) fn restrict(&mut self, low: i128, high: i128) -> bool {
        let loses = (self.spans.iter()).any(|span| span.low < low || span.high > high);
        self.spans
            .retain_mut(|span| match (span.at_least(low), span.at_most(high)) {
                (Some(low), Some(high)) if low <= high => {
                    (span.low, span.high) = (low, high);
                    true
                }
                _ => false,
            });
        loses
    }

    /// Every value once and in order, unless there are more than `most`.
    pub(super) fn members(&self, most: usize) -> Option<Vec<i128>> {
        let mut members = Vec::new();
        for span in &self.spans {
            if span.count() > most as i128 {
                return None;
            }
            members.extend((0..span.count()).map(|index| span.low + index * span.step));
            members.sort_unstable();
            members.dedup();
        }
        (members.len() <= most).then_some(members)
    }

    /// How many values there are. One that several spans hold counts for each.
    pub(super) fn count(&self) -> i128 {
        self.spans.iter().map(Span::count).sum()
    }

    /// The value with this number, below [`Domain::count`], and the spans before its own.
    fn locate(&self, mut index: i128) -> (i128, &[Span]) {
        for (place, span) in self.spans.iter().enumerate() {
            if index < span.count() {
                return (span.low + index * span.step, &self.spans[..place]);
            }
            index -= span.count();
        }
        (self.low(), &[])
    }

    pub(super) fn nth(&self, index: i128) -> i128 {
        self.locate(index).0
    }

    /// Like [`Domain::nth`], but `None` if a lower number gives the same value.
    pub(super) fn nth_once(&self, index: i128) -> Option<i128> {
        let (value, earlier) = self.locate(index);
        (!earlier.iter().any(|span| span.contains(value))).then_some(value)
    }

    /// False only if no value is in two spans.
    pub(super) fn may_overlap(&self) -> bool {
        let meets = |a: &Span, b: &Span| a.low <= b.high && b.low <= a.high;
        let mut spans = self.spans.iter().enumerate();
        spans.any(|(place, span)| self.spans[..place].iter().any(|other| meets(span, other)))
    }

    pub(super) fn uniform(&self, rng: &mut Rng) -> i128 {
        self.nth(below(rng, self.count()))
    }
}

/// A number in `0..limit`.
pub(super) fn below(rng: &mut Rng, limit: i128) -> i128 {
    match usize::try_from(limit) {
        Ok(limit) => rng.below(limit) as i128,
        Err(_) => (i128::from(rng.word() >> 1) << 64 | i128::from(rng.word())) % limit,
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Span { low, high, step }) in self.spans.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { ", or " })?;
            match step {
                _ if low == high => write!(f, "{low}")?,
                1 => write!(f, "from {low} to {high}")?,
                _ => write!(f, "from {low} to {high} in steps of {step}")?,
            }
        }
        Ok(())
    }
}
