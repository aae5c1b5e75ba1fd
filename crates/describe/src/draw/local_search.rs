//! Repairs a rule that speaks of single items, by changing one item at a time.
//!
//! The rule is a condition for each binding of its names. Where the condition fails, an item that
//! it reads gets a new value: one that the item is compared with, one near that, or a random one.
//! The first passes prefer to change the last item in the text, which settles most rules on
//! neighbours. Later passes also refuse a change that leaves several other conditions failing.

use std::collections::HashMap;

use crate::language::MOST_VALUES;
use crate::language::expr::{Expr, Id, Index, Place, Values};
use crate::rng::Rng;
use crate::walk::domain::{Domain, shuffle};
use crate::walk::state::WalkState;

/// How many changes are tried for one failing condition in one pass.
const TRIES: usize = 48;
const GREEDY_PASSES: usize = 2;
/// The search ends after this many passes in a row that leave about as many conditions failing.
const IDLE_PASSES: usize = 3;

pub(crate) struct LocalSearch<'a> {
    pub(crate) indices: &'a [Index],
    pub(crate) condition: &'a Expr,
    /// For each column, the values that it may take.
    pub(crate) domains: &'a [Domain],
    /// For each column, whether its values should only change places, since another rule counts them.
    pub(crate) swaps: Vec<bool>,
    /// Only the items of blocks that are at least this deep may change.
    pub(crate) depth: usize,
    pub(crate) state: &'a mut WalkState,
    pub(crate) rng: &'a mut Rng,
}

impl LocalSearch<'_> {
    pub(crate) fn run(&mut self) -> Option<()> {
        let (mut values, mut count) = (Vec::new(), 0);
        let state = &*self.state;
        let listed = state.for_all(self.indices, &mut || {
            values.extend(self.indices.iter().map(|it| state.variables[it.slot].get()));
            count += 1;
            Ok(count <= MOST_VALUES)
        });
        (listed == Ok(true)).then_some(())?;
        let width = self.indices.len();
        let bindings = || (0..count).map(|it| &values[it * width..][..width]);

        let mut readers: HashMap<Place, Vec<&[i128]>> = HashMap::new();
        let (mut pass, mut idle, mut fewest) = (0, 0, usize::MAX);
        while idle < IDLE_PASSES && fewest > 0 {
            for binding in bindings().filter(|_| pass == GREEDY_PASSES) {
                for (place, _) in self.reads(binding).0 {
                    readers.entry(place).or_default().push(binding);
                }
                self.state.has_steps().then_some(())?;
            }
            let mut failing = 0;
            for binding in bindings() {
                if !self.holds(binding) {
                    failing += 1;
                    self.mend(binding, &readers)?;
                }
                self.state.has_steps().then_some(())?;
            }
            let is_idle = pass > GREEDY_PASSES && failing >= fewest - fewest / 8;
            idle = if is_idle { idle + 1 } else { 0 };
            (pass, fewest) = (pass + 1, fewest.min(failing));
        }
        Some(())
    }

    fn bind(&self, binding: &[i128]) {
        for (index, &value) in self.indices.iter().zip(binding) {
            self.state.variables[index.slot].set(value);
        }
    }

    fn holds(&self, binding: &[i128]) -> bool {
        self.bind(binding);
        self.state.eval(self.condition) == Ok(1)
    }

    /// The changeable items that the condition reads, in the order of the text, and all the values
    /// that it compares.
    fn reads(&self, binding: &[i128]) -> (Vec<(Place, Values)>, Vec<i128>) {
        self.bind(binding);
        let (mut places, mut compared) = (Vec::new(), Vec::new());
        self.condition.visit(&mut |expr| match expr {
            Expr::Item(item) if item.values.depth >= self.depth => {
                let place = self.state.place(item).ok();
                places.extend(place.map(|it| ((item.values.column, it), item.values)));
            }
            Expr::Binary(op, sides) if op.is_comparison() => {
                compared.extend(sides.iter().filter_map(|it| self.state.eval(it).ok()));
            }
            _ => {}
        });
        places.sort_unstable_by_key(|it| it.0);
        places.dedup_by_key(|it| it.0);
        (places, compared)
    }

    /// Tries to make the condition hold for one binding. Returns `None` if it reads no item that
    /// may change.
    fn mend(&mut self, binding: &[i128], readers: &HashMap<Place, Vec<&[i128]>>) -> Option<()> {
        let (places, mut hints) = self.reads(binding);
        let last = *places.last()?;
        let held: Vec<i128> = places.iter().map(|it| self.get(it.0)).collect();
        hints.extend(&held);
        let around = |hint: &i128| [-1, 0, 1].map(|step| hint.saturating_add(step));
        let mut near: Vec<i128> = hints.iter().flat_map(around).collect();
        shuffle(&mut near, self.rng);
        for tries in 0..TRIES {
            let is_greedy = readers.is_empty() && tries < TRIES / 2;
            let (place, values) = if is_greedy {
                last
            } else {
                self.rng.pick(&places)
            };
            let hint = near.get(tries % (near.len() + near.len() / 4)).copied();
            let (old, new) = (self.get(place), self.candidate(place.0, hint, &held));
            let partner = self.partner(values, new, tries);
            self.set(place, partner.map_or(new, |it| self.get(it)));
            partner.into_iter().for_each(|it| self.set(it, old));
            let others = [Some(place), partner].into_iter();
            let others = others.filter_map(|it| readers.get(&it?)).flatten();
            // One other condition may fail instead, so that the search can leave a dead end.
            if self.holds(binding) && others.filter(|it| !self.holds(it)).nth(1).is_none() {
                break;
            }
            partner
                .into_iter()
                .for_each(|it| self.set(it, self.get(place)));
            self.set(place, old);
        }
        Some(())
    }

    fn candidate(&mut self, column: Id, hint: Option<i128>, held: &[i128]) -> i128 {
        let legal = &self.domains[column];
        // The domain is that of the column's last value, and other places may allow more.
        let hint = hint.filter(|it| legal.contains(*it) || held.contains(it));
        hint.unwrap_or_else(|| legal.uniform(self.rng))
    }

    /// The place to swap with, if the column's values may only be swapped. The first tries take any
    /// place, since looking for one that holds `wanted` is slow.
    fn partner(&mut self, values: Values, wanted: i128, tries: usize) -> Option<Place> {
        let all = self.swaps[values.column].then(|| self.state.get(values))?;
        let start = self.rng.below(all.len());
        let mut places = (start..all.len()).chain(0..start);
        let place = match tries % 4 == 3 && tries > TRIES / 4 {
            true => places.find(|&it| all[it] == wanted),
            false => places.next(),
        };
        self.state.charge(all.len() - places.count());
        Some((values.column, self.state.start(values) + place?))
    }

    fn get(&self, (column, position): Place) -> i128 {
        self.state.columns[column][position]
    }

    fn set(&mut self, (column, position): Place, value: i128) {
        self.state.get_mut(Values { column, depth: 0 })[position] = value;
    }
}
