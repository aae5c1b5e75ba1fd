//! The values of one column of an input: a list, or the tokens at one place of some like lines.

use std::collections::HashSet;

use sharkfuzz_describe::Rng;

use super::{Material, shuffle};
use crate::plain::infer::counts::Formula;
use crate::plain::tokens::integer;

#[derive(Clone)]
pub(super) struct Column {
    /// `None` keeps the tokens that the input had.
    pub(super) shape: Option<Shape>,
    order: Order,
    /// The least and the greatest value of a column of numbers.
    pub(super) bounds: [Bound; 2],
    /// The letters of a column of words, which stand for the values from 0. Numbers have none.
    pub(super) letters: Vec<char>,
    /// The size that gives each word's length, if one does.
    pub(super) length: Option<(usize, Formula)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bound {
    Fixed(i128),
    /// The value of the size with this number, and what is added to it.
    Size(usize, i128),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Uniform,
    /// Each number of digits is as likely as any other.
    AnyScale,
    Least,
    Greatest,
    Ends,
    Few,
    Runs,
    Consecutive,
    Distinct,
    /// No value is further from the least than its place is, as with the parents in a tree.
    Earlier,
}

#[derive(Clone, Copy)]
enum Order {
    AsDrawn,
    Rising,
    Falling,
    Shuffled,
}

impl Bound {
    pub(super) fn value(self, sizes: &[usize]) -> i128 {
        match self {
            Self::Fixed(value) => value,
            Self::Size(number, more) => sizes[number] as i128 + more,
        }
    }

    /// The bounds that follow one of this many sizes.
    pub(super) fn of_sizes(count: usize) -> impl Iterator<Item = Self> {
        (0..count).flat_map(|number| [Self::Size(number, -1), Self::Size(number, 0)])
    }
}

/// The whole part of a number, and how many decimals it has.
pub(super) fn decimal(token: &str) -> Option<(i128, usize)> {
    let (whole, decimals) = token.split_once('.').unwrap_or((token, ""));
    let whole = if whole == "-0" { "0" } else { whole };
    (decimals.bytes().all(|it| it.is_ascii_digit())).then_some((integer(whole)?, decimals.len()))
}

impl Column {
    /// The column that holds these tokens. Digits may be the letters of a word too.
    pub(super) fn of(tokens: &[&str], is_of_words: bool) -> Self {
        let numbers = Option::<Vec<i128>>::from_iter(tokens.iter().map(|it| Some(decimal(it)?.0)));
        let numbers = numbers.filter(|_| !is_of_words).unwrap_or_default();
        let mut letters = Vec::from_iter(tokens.iter().flat_map(|it| it.chars()));
        letters.retain(|_| numbers.is_empty());
        letters.sort_unstable();
        letters.dedup();
        let ends = [numbers.iter().min(), numbers.iter().max()];
        Self {
            shape: None,
            order: Order::AsDrawn,
            bounds: ends.map(|it| Bound::Fixed(it.copied().unwrap_or(0))),
            letters,
            length: None,
        }
    }

    /// Changes the shape, the order, a bound or the letters. The input has this many `sizes`.
    pub(super) fn vary(&mut self, sizes: usize, material: &Material, rng: &mut Rng) {
        use Shape::*;
        let shapes = [
            Uniform,
            Uniform,
            AnyScale,
            Least,
            Greatest,
            Ends,
            Few,
            Runs,
            Consecutive,
            Distinct,
            Earlier,
        ];
        if self.shape.is_none() || rng.chance(50) {
            self.shape = Some(rng.pick(&shapes));
            let orders = [Order::Rising, Order::Falling, Order::Shuffled];
            self.order = *orders.get(rng.below(6)).unwrap_or(&Order::AsDrawn);
        }
        let tied = Vec::from_iter(Bound::of_sizes(sizes));
        match rng.below(6) {
            0 | 1 if !self.letters.is_empty() => self.vary_letters(rng),
            0 if !tied.is_empty() => {
                self.bounds = [Bound::Fixed(rng.below(2) as i128), rng.pick(&tied)];
            }
            0..3 => self.bounds[1] = Bound::Fixed(material.number(rng)),
            3 => {
                let lows = [0, 1, -material.number(rng)];
                self.bounds[0] = Bound::Fixed(rng.pick(&lows));
            }
            _ => {}
        }
    }

    /// Takes some or all letters of the kind that the column has.
    fn vary_letters(&mut self, rng: &mut Rng) {
        let kinds = ['0'..='9', 'a'..='z', 'A'..='Z'];
        let letter = rng.pick(&self.letters);
        if let Some(kind) = kinds.into_iter().find(|it| it.contains(&letter)) {
            self.letters = kind.take(rng.pick(&[2, 3, 26, 26])).collect();
        }
    }

    /// This many values of the column's shape, or none if it keeps its tokens.
    pub(super) fn values(
        &self,
        count: usize,
        sizes: &[usize],
        material: &Material,
        rng: &mut Rng,
    ) -> Vec<i128> {
        let Some(shape) = self.shape.filter(|_| count > 0) else {
            return Vec::new();
        };
        let [low, high] = match self.letters.len() {
            0 => self.bounds.map(|it| material.clamp(it.value(sizes))),
            letters => [0, letters as i128 - 1],
        };
        let (low, span) = (low.min(high), (high - low).max(0) + 1);
        let below = |rng: &mut Rng, limit: i128| match usize::try_from(limit) {
            Ok(limit) => rng.below(limit) as i128,
            Err(_) => ((i128::from(rng.word()) << 32) ^ i128::from(rng.word())) % limit,
        };
        let (few, mut run) = ([(); 3].map(|()| below(rng, span)), below(rng, span));
        let (stratum, run_length) = (span / count as i128, 1 + rng.below(count.isqrt()));
        let offset = |place: usize| match shape {
            Shape::Uniform => below(rng, span),
            Shape::AnyScale => {
                let bits = rng.below(span.ilog2() as usize + 1);
                below(rng, span >> bits)
            }
            Shape::Least => 0,
            Shape::Greatest => span - 1,
            Shape::Ends => rng.pick(&[0, span - 1]),
            Shape::Few => rng.pick(&few),
            Shape::Runs => {
                if rng.below(run_length + 1) == 0 {
                    run = below(rng, span);
                }
                run
            }
            Shape::Distinct if stratum > 0 => place as i128 * stratum + below(rng, stratum),
            Shape::Consecutive | Shape::Distinct => place as i128 % span,
            Shape::Earlier => below(rng, span.min(place as i128 + 1)),
        };
        let mut values = Vec::from_iter((0..count).map(offset).map(|it| low + it));
        // With both bounds among the values, the validator's consent shows that all between are legal.
        if shape == Shape::Uniform && count > 2 {
            values[rng.below(count)] = low;
            values[rng.below(count)] = low + span - 1;
        }
        match self.order {
            Order::AsDrawn => {}
            Order::Rising => values.sort_unstable(),
            Order::Falling => values.sort_unstable_by(|one, other| other.cmp(one)),
            Order::Shuffled => shuffle(&mut values, rng),
        }
        values
    }
}

/// How two columns of the same lines belong together.
#[derive(Clone, Copy)]
pub(super) enum Pairing {
    /// They are the ends of a range, the lesser first.
    Range,
    /// They are the edges of a simple graph, the first of which make a tree.
    Graph {
        vertices: Bound,
        /// What the first vertex is called.
        base: i128,
        /// How far before a vertex its parent may be. With 1 the tree is a path, and with 0 a star.
        reach: usize,
        is_relabelled: bool,
    },
}

impl Pairing {
    pub(super) fn random(sizes: usize, rng: &mut Rng) -> Self {
        match sizes == 0 || rng.chance(30) {
            true => Self::Range,
            false => Self::Graph {
                vertices: Bound::Size(rng.below(sizes), 0),
                base: rng.chance(80).into(),
                reach: rng.pick(&[0, 1, 3, usize::MAX, usize::MAX]),
                is_relabelled: rng.chance(50),
            },
        }
    }

    /// Rewrites the values of both columns.
    pub(super) fn apply(self, [left, right]: [&mut Vec<i128>; 2], sizes: &[usize], rng: &mut Rng) {
        let pairs = left.iter_mut().zip(right);
        let Self::Graph {
            vertices,
            base,
            reach,
            is_relabelled,
        } = self
        else {
            return pairs.for_each(|(from, to)| (*from, *to) = (*from.min(to), *from.max(to)));
        };
        // A count of vertices may be far greater than the edges could ever name.
        let vertices = (vertices.value(sizes) as usize).clamp(2, 2 * pairs.len() + 2);
        let mut labels = Vec::from_iter((base..).take(vertices));
        if is_relabelled {
            shuffle(&mut labels, rng);
        }
        let (mut edges, most) = (HashSet::new(), vertices * (vertices - 1) / 2);
        for (child, (from, to)) in (1..).zip(pairs) {
            let mut edge = match reach {
                0 => (0, child),
                _ => (child - 1 - rng.below(reach.min(child)), child),
            };
            while edge.1 >= vertices || (edges.len() < most && !edges.insert(edge)) {
                let (one, other) = (rng.below(vertices), rng.below(vertices - 1));
                edge = if other < one {
                    (other, one)
                } else {
                    (one, other + 1)
                };
            }
            (*from, *to) = (labels[edge.0], labels[edge.1]);
        }
    }
}
