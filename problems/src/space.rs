//! Numbers every legal input up to a bound, so that threads can split them by index.

use std::marker::PhantomData;

use crate::case::{Case, Dims};

/// Which inputs to enumerate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    /// The most numbers that an input may hold.
    pub max_numbers: usize,
    /// The greatest value that a cell may have. The statement's own limit applies as well.
    pub max_cell: i8,
}

/// Every legal input within a [`Bound`], those with fewer numbers first.
#[derive(Debug)]
pub struct Space<C> {
    families: Vec<(Dims, u128)>,
    max_cell: i8,
    case: PhantomData<C>,
}

impl<C: Case> Space<C> {
    /// The inputs within the bound.
    pub fn new(bound: Bound) -> Self {
        let max_cell = bound.max_cell.max(0);
        let mut families: Vec<(Dims, u128)> = C::SIDES
            .iter()
            .flat_map(|&side| C::STEPS.map(move |steps| Dims { side, steps }))
            .filter(|&dims| C::numbers(dims) <= bound.max_numbers)
            .map(|dims| (dims, C::count(dims, max_cell)))
            .collect();
        families.sort_by_key(|&(dims, _)| C::numbers(dims));
        Self {
            families,
            max_cell,
            case: PhantomData,
        }
    }

    /// How many inputs there are. Saturates.
    pub fn count(&self) -> u128 {
        self.families
            .iter()
            .fold(0, |sum, family| sum.saturating_add(family.1))
    }

    /// The dimensions that they come in.
    pub fn dims(&self) -> impl Iterator<Item = Dims> {
        self.families.iter().map(|family| family.0)
    }

    /// The input with this number, or `None` past the last.
    pub fn get(&self, mut index: u64) -> Option<C> {
        for &(dims, count) in &self.families {
            if u128::from(index) < count {
                return Some(C::nth(dims, self.max_cell, index));
            }
            index -= count as u64;
        }
        None
    }
}

pub(crate) fn power(base: usize, exponent: usize) -> u128 {
    (base as u128).saturating_pow(exponent as u32)
}

/// Takes the lowest digit off `index`.
pub(crate) fn take_digit(index: &mut u64, base: usize) -> u8 {
    let digit = *index % base as u64;
    *index /= base as u64;
    digit as u8
}
