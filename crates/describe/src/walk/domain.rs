//! The values that are legal at one place of an input.

use std::fmt;
use std::ops::RangeInclusive;

use crate::language::notation::Notation;
use crate::rng::Rng;
use smallvec::SmallVec;

/// `low`, `low + step`, and so on up to `high`, which is one of them.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub(crate) low: i128,
    pub(crate) high: i128,
    pub(crate) step: i128,
    /// Whether only the primes among them count. Both ends are prime then.
    only_primes: bool,
}

/// This function is not inlined, so that spans of plain numbers pay nothing for it.
#[inline(never)]
pub(crate) fn first_prime(mut values: impl Iterator<Item = i128>) -> Option<i128> {
    values.find(|&value| u64::try_from(value).is_ok_and(|it| machine_prime::is_prime(it)))
}

impl Span {
    fn count(&self) -> i128 {
        match self.step {
            1 => self.high - self.low + 1,
            step => (self.high - self.low) / step + 1,
        }
    }

    #[inline]
    fn contains(&self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
            && (self.is_range() || self.at_most(value) == Some(value))
    }

    fn is_range(&self) -> bool {
        self.step == 1 && !self.only_primes
    }

    #[inline]
    fn at_most(&self, limit: i128) -> Option<i128> {
        let limit = limit.min(self.high);
        if self.only_primes && limit < self.high {
            return first_prime((self.low..=limit).rev());
        }
        (limit >= self.low).then(|| match self.step {
            1 => limit,
            step => limit - (limit - self.low) % step,
        })
    }

    #[inline]
    fn at_least(&self, limit: i128) -> Option<i128> {
        let limit = limit.max(self.low);
        if self.only_primes && limit > self.low {
            return first_prime(limit..=self.high);
        }
        (limit <= self.high).then(|| match self.step {
            1 => limit,
            step => limit + (self.high - limit) % step,
        })
    }
}

/// A union of spans, which may overlap. Methods that return a value need a domain that has one.
#[derive(Clone, Default)]
pub(crate) struct Domain {
    pub(crate) spans: SmallVec<[Span; 1]>,
}

impl Domain {
    /// The numbers from 0 that are below `count`.
    pub(crate) fn below(count: usize) -> Self {
        let mut domain = Self::default();
        domain.add(0, count as i128 - 1, 1);
        domain
    }

    /// Adds a span, unless it is empty.
    #[inline]
    pub(crate) fn add(&mut self, low: i128, high: i128, step: i128) {
        let span = Span {
            low,
            high,
            step,
            only_primes: false,
        };
        if let Some(high) = span.at_most(high) {
            self.spans.push(Span { high, ..span });
        }
    }

    pub(crate) fn add_primes(&mut self, low: i128, high: i128) {
        if let Some(low) = first_prime(low.max(2)..=high) {
            let high = first_prime((low..=high).rev()).unwrap_or(low);
            self.spans.push(Span {
                low,
                high,
                step: 1,
                only_primes: true,
            });
        }
    }

    /// The least and the greatest value, if the domain is all that lies between two that fit 64 bits.
    pub(crate) fn as_range(&self) -> Option<RangeInclusive<i64>> {
        let [span] = &*self.spans else { return None };
        span.is_range()
            .then_some(span.low.try_into().ok()?..=span.high.try_into().ok()?)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    #[inline]
    pub(crate) fn contains(&self, value: i128) -> bool {
        self.spans.iter().any(|span| span.contains(value))
    }

    pub(crate) fn low(&self) -> i128 {
        self.spans.iter().map(|span| span.low).min().unwrap_or(0)
    }

    pub(crate) fn high(&self) -> i128 {
        self.spans.iter().map(|span| span.high).max().unwrap_or(0)
    }

    /// The greatest value up to `limit`, or failing that the least of all.
    pub(crate) fn floor(&self, limit: i128) -> i128 {
        let below = self.spans.iter().filter_map(|span| span.at_most(limit));
        below.max().unwrap_or_else(|| self.low())
    }

    /// The least value from `limit` on, or failing that the greatest of all.
    pub(crate) fn ceiling(&self, limit: i128) -> i128 {
        let above = self.spans.iter().filter_map(|span| span.at_least(limit));
        above.min().unwrap_or_else(|| self.high())
    }

    /// The value itself if it is legal, or else its nearest neighbour on the side of zero.
    #[inline]
    pub(crate) fn snap(&self, value: i128) -> i128 {
        match self.contains(value) {
            true => value,
            false => self.neighbour(value),
        }
    }

    fn neighbour(&self, value: i128) -> i128 {
        let (below, above) = (self.floor(value), self.ceiling(value));
        if below.abs() < above.abs() {
            below
        } else {
            above
        }
    }

    /// Keeps what lies in `low..=high`, or failing that the one value nearest to it.
    pub(crate) fn narrow(&mut self, low: i128, high: i128) {
        let fallback = self.floor(high);
        self.restrict(low, high);
        if self.is_empty() {
            self.add(fallback, fallback, 1);
        }
    }

    /// Keeps what lies in `low..=high`, and returns whether anything was lost.
    pub(crate) fn restrict(&mut self, low: i128, high: i128) -> bool {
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

    pub(crate) fn remove(&mut self, value: i128) {
        if self.contains(value) {
            let mut above = self.clone();
            above.restrict(value + 1, self.high());
            self.restrict(self.low(), value - 1);
            self.spans.extend(above.spans);
        }
    }

    /// Drops the odd values, except among primes.
    pub(crate) fn keep_even(&mut self) {
        for span in std::mem::take(&mut self.spans) {
            match (span.low % 2 == 0, span.step % 2 == 0) {
                _ if span.only_primes => self.spans.push(span),
                (true, true) => self.spans.push(span),
                (false, true) => {}
                (true, false) => self.add(span.low, span.high, 2 * span.step),
                (false, false) => self.add(span.low + span.step, span.high, 2 * span.step),
            }
        }
    }

    /// Every value once and in order, unless there are more than `most`.
    pub(crate) fn members(&self, most: usize) -> Option<Vec<i128>> {
        let mut members = Vec::new();
        for span in &self.spans {
            if span.count() > most as i128 && !span.only_primes {
                return None;
            }
            let all = std::iter::successors(Some(span.low), |last| span.at_least(last + 1));
            members.extend(all.take(most.saturating_add(1)));
            members.sort_unstable();
            members.dedup();
        }
        (members.len() <= most).then_some(members)
    }

    /// How many values there are at most. One that several spans hold counts for each, and so do
    /// the numbers between primes.
    pub(crate) fn count(&self) -> i128 {
        self.spans.iter().map(Span::count).sum()
    }

    /// The value with this number, below [`Domain::count`], and whether no lower number gives it.
    fn locate(&self, mut index: i128) -> (i128, bool) {
        for (place, span) in self.spans.iter().enumerate() {
            if index < span.count() {
                let exact = span.low + index * span.step;
                let value = span.at_most(exact).unwrap_or(exact);
                let is_repeat = self.spans[..place].iter().any(|it| it.contains(value));
                return (value, value == exact && !is_repeat);
            }
            index -= span.count();
        }
        (self.low(), true)
    }

    pub(crate) fn nth(&self, index: i128) -> i128 {
        self.locate(index).0
    }

    /// Like [`Domain::nth`], but `None` if a lower number gives the same value.
    pub(crate) fn nth_once(&self, index: i128) -> Option<i128> {
        let (value, is_first) = self.locate(index);
        is_first.then_some(value)
    }

    /// Returns false only if [`Domain::nth`] gives another value for each index.
    pub(crate) fn may_repeat(&self) -> bool {
        let meets = |a: &Span, b: &Span| a.low <= b.high && b.low <= a.high;
        let mut spans = self.spans.iter().enumerate();
        spans.any(|(place, span)| {
            span.only_primes || self.spans[..place].iter().any(|other| meets(span, other))
        })
    }

    pub(crate) fn uniform(&self, rng: &mut Rng) -> i128 {
        self.nth(below(rng, self.count()))
    }

    pub(crate) fn show(&self, notation: Notation) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            for (index, span) in self.spans.iter().enumerate() {
                f.write_str(if index == 0 { "" } else { ", or " })?;
                let [low, high, step] =
                    [span.low, span.high, span.step].map(|it| notation.show(it));
                match span.step {
                    _ if span.low == span.high => write!(f, "{low}")?,
                    _ if span.only_primes => write!(f, "a prime from {low} to {high}")?,
                    1 => write!(f, "from {low} to {high}")?,
                    _ => write!(f, "from {low} to {high} in steps of {step}")?,
                }
            }
            Ok(())
        })
    }
}

/// A number in `0..limit`.
pub(crate) fn below(rng: &mut Rng, limit: i128) -> i128 {
    match usize::try_from(limit) {
        Ok(limit) => rng.below(limit) as i128,
        Err(_) => (i128::from(rng.word() >> 1) << 64 | i128::from(rng.word())) % limit,
    }
}

pub(crate) fn shuffle<T>(items: &mut [T], rng: &mut Rng) {
    for last in (1..items.len()).rev() {
        items.swap(last, rng.below(last + 1));
    }
}
