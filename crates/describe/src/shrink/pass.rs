//! Shrinking passes, and the order of simplicity. A pass only proposes, and the shrinker decides.

use std::ops::Range;

/// The order of simplicity: fewer numbers, then a smaller sum of absolute values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weight {
    /// How many numbers (or words) the input holds.
    pub numbers: usize,
    /// The sum of their absolute values.
    pub sum: u128,
    /// What decides between inputs that are equal in both. It is 0 for text.
    pub order: u128,
}

/// One kind of simplification, as a numbered list of candidates.
///
/// Candidates are made on demand and by number, so that after a success the shrinker can go on
/// from the same place instead of trying the earlier ones again.
pub struct Pass<'a, C> {
    name: &'static str,
    count: usize,
    make: Box<dyn Fn(usize) -> Option<C> + 'a>,
}

impl<'a, C: 'a> Pass<'a, C> {
    /// A pass of `count` candidates. `make` returns `None` for one that would be illegal.
    pub fn new(count: usize, make: impl Fn(usize) -> Option<C> + 'a) -> Self {
        let make = Box::new(make);
        Self {
            name: "",
            count,
            make,
        }
    }

    /// A pass with one candidate for each of the edits.
    pub fn over<E: 'a>(
        edits: impl IntoIterator<Item = E>,
        make: impl Fn(&E) -> Option<C> + 'a,
    ) -> Self {
        let edits: Vec<E> = edits.into_iter().collect();
        Self::new(edits.len(), move |index| make(&edits[index]))
    }

    /// Gives the pass a name that says what it does, such as `crop`.
    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// The same pass with each candidate converted, or dropped if it cannot be.
    pub fn filter_map<D: 'a>(self, convert: impl Fn(C) -> Option<D> + 'a) -> Pass<'a, D> {
        Pass::new(self.count, move |index| convert((self.make)(index)?)).named(self.name)
    }

    /// The name of the pass, which is empty if it was given none.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// How many candidates there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The candidate with this number, if there is a legal one. It need not be simpler.
    pub fn candidate(&self, index: usize) -> Option<C> {
        (index < self.count).then(|| (self.make)(index)).flatten()
    }
}

/// Stretches of `0..len` to cut or clear: the whole, its halves, its quarters, down to single
/// items. Those of one length come last to first, since a tail is the safest thing to lose.
pub fn chunks(len: usize) -> impl Iterator<Item = Range<usize>> {
    let lengths = std::iter::successors((len > 0).then_some(len), |&n| {
        (n > 1).then(|| n.div_ceil(2))
    });
    lengths.flat_map(move |length| {
        let starts = (0..len).step_by(length).rev();
        starts.map(move |start| start..len.min(start + length))
    })
}
