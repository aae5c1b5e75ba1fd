//! The tasks of the shrinking challenge (github.com/jlink/shrinking-challenge, MIT), written anew. Each
//! is a claim that is false, and each tool gets its inputs in the way that its own users would.

use std::collections::BTreeSet;

use arbitrary::{Arbitrary, Unstructured};
use bolero::Driver;
use bolero::generator::{TypeGenerator, ValueGenerator};
use proptest::collection::vec;
use proptest::prelude::{BoxedStrategy, Just, Strategy, any, prop_oneof};
use serde::{Deserialize, Serialize};

use crate::{Runner, Task};

pub fn all() -> Vec<(&'static str, Runner)> {
    let sum = |list: &[i16]| list.iter().fold(0i16, |sum, &it| sum.wrapping_add(it));
    let distinct = |list: &[i32]| BTreeSet::from_iter(list.iter().copied());
    let lists = || vec(vec(any::<i32>(), 0..20), 0..20).boxed();
    let difference = |is_bad: fn(u32) -> bool, least: (u32, u32)| {
        Task::of(any::<(u32, u32)>, move |&(a, b)| {
            a < 10 || !is_bad(a.abs_diff(b))
        })
        .assume(|&(a, b)| a > 0 && b > 0)
        .least(move |it| *it == least)
    };
    vec![
        (
            "binheap",
            Task::of(
                || heaps(0, 4).prop_map(Heap),
                |it| wrongly_sorted(&it.0).is_sorted(),
            )
            .least(|it| sorted(keys(&it.0)) == [0, 0, 0, 1]),
        ),
        (
            "bound5",
            Task::of(
                || [(); 5].map(|()| vec(any::<i16>(), 0..10)),
                move |lists| sum(&lists.concat()) < 5 * 256,
            )
            .assume(move |lists| lists.iter().all(|it| sum(it) < 256))
            .least(|lists| sorted(lists.concat()) == [-32768, -1]),
        ),
        (
            "calculator",
            Task::of(terms, |it| it.value().is_some())
                .assume(|it| !it.divides_by_literal_zero())
                .least(|it| format!("{it:?}") == "Div(Int(0), Add(Int(0), Int(0)))"),
        ),
        (
            "coupling",
            Task::of(
                || vec((0..=10usize).prop_map(Index), 0..12),
                |list| (0..list.len()).all(|at| list[at].0 == at || list[list[at].0].0 != at),
            )
            .assume(|list| list.iter().all(|it| it.0 < list.len()))
            .least(|list| list.iter().map(|it| it.0).eq([1, 0])),
        ),
        (
            "deletion",
            Task::of(any::<(Vec<i32>, usize)>, |(list, at)| {
                let mut rest = list.clone();
                let removed = rest.remove(at % list.len());
                !rest.contains(&removed)
            })
            .assume(|it| !it.0.is_empty())
            .least(|it| *it == (vec![0, 0], 0)),
        ),
        ("difference, zero", difference(|it| it == 0, (10, 10))),
        (
            "difference, small",
            difference(|it| (1..=4).contains(&it), (10, 6)),
        ),
        ("difference, one", difference(|it| it == 1, (10, 9))),
        (
            "distinct",
            Task::of(any::<Vec<i32>>, move |list| distinct(list).len() < 3).least(|list| {
                [[-1, 0, 1], [0, 1, 2]]
                    .iter()
                    .any(|it| sorted(list.clone()) == it)
            }),
        ),
        (
            "large union list",
            Task::of(lists, move |lists| distinct(&lists.concat()).len() < 5)
                .least(|lists| lists.len() == 1 && sorted(lists.concat()) == [-2, -1, 0, 1, 2]),
        ),
        (
            "length list",
            Task::of(
                || {
                    (1..=100usize)
                        .prop_flat_map(|it| vec(0..=1000u32, it))
                        .prop_map(Counted)
                },
                |list| list.0.iter().all(|&it| it < 900),
            )
            .least(|list| list.0 == [900]),
        ),
        (
            "nested lists",
            Task::of(lists, |lists| lists.concat().len() <= 10).least(|lists| *lists == [[0; 11]]),
        ),
        (
            "reverse",
            Task::of(any::<Vec<i32>>, |list| list.iter().eq(list.iter().rev()))
                .least(|list| sorted(list.clone()) == [0, 1]),
        ),
    ]
}

fn sorted<T: Ord>(mut list: Vec<T>) -> Vec<T> {
    list.sort();
    list
}

#[derive(Arbitrary, TypeGenerator, Serialize, Deserialize, Clone, Debug)]
struct Index(
    #[arbitrary(with = |it: &mut Unstructured| it.int_in_range(0..=10))]
    #[generator(0..=10)]
    usize,
);

/// A list whose length is drawn first.
#[derive(Serialize, Deserialize, Clone, Debug)]
struct Counted(Vec<u32>);

impl Arbitrary<'_> for Counted {
    fn arbitrary(bytes: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        let items = (0..bytes.int_in_range(1..=100)?).map(|_| bytes.int_in_range(0..=1000));
        items.collect::<Result<_, _>>().map(Self)
    }
}

impl TypeGenerator for Counted {
    fn generate<D: Driver>(driver: &mut D) -> Option<Self> {
        let items = (0..(1..=100).generate(driver)?).map(|_| (0..=1000).generate(driver));
        items.collect::<Option<_>>().map(Self)
    }
}

#[derive(Arbitrary, TypeGenerator, Serialize, Deserialize, Clone, Debug)]
enum Term {
    Int(i32),
    Add(Box<Term>, Box<Term>),
    Div(Box<Term>, Box<Term>),
}

fn terms() -> impl Strategy<Value = Term> {
    any::<i32>()
        .prop_map(Term::Int)
        .prop_recursive(8, 64, 2, |term| {
            let two = || {
                (
                    term.clone().prop_map(Box::new),
                    term.clone().prop_map(Box::new),
                )
            };
            prop_oneof![
                two().prop_map(|(a, b)| Term::Add(a, b)),
                two().prop_map(|(a, b)| Term::Div(a, b)),
            ]
        })
}

impl Term {
    fn value(&self) -> Option<i128> {
        match self {
            Self::Int(number) => Some((*number).into()),
            Self::Add(a, b) => Some(a.value()? + b.value()?),
            Self::Div(a, b) => a.value()?.checked_div(b.value()?),
        }
    }

    fn divides_by_literal_zero(&self) -> bool {
        match self {
            Self::Int(_) => false,
            Self::Div(_, b) if matches!(**b, Self::Int(0)) => true,
            Self::Add(a, b) | Self::Div(a, b) => {
                a.divides_by_literal_zero() || b.divides_by_literal_zero()
            }
        }
    }
}

/// A tree in which no key is less than the one above it. Each generator makes only such trees.
#[derive(Serialize, Deserialize, Clone, Debug)]
struct Heap(Tree);

type Tree = Option<Box<Branch>>;

#[derive(Serialize, Deserialize, Clone, Debug)]
struct Branch(u32, Tree, Tree);

/// `draw` gives a number within two bounds.
fn heap(least: u32, depth: u32, draw: &mut dyn FnMut(u32, u32) -> Option<u32>) -> Option<Tree> {
    if depth == 0 || draw(0, 1)? == 0 {
        return Some(None);
    }
    let key = draw(least, u32::MAX)?;
    let (left, right) = (heap(key, depth - 1, draw)?, heap(key, depth - 1, draw)?);
    Some(Some(Box::new(Branch(key, left, right))))
}

impl Arbitrary<'_> for Heap {
    fn arbitrary(bytes: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        let tree = heap(0, 4, &mut |least, most| {
            bytes.int_in_range(least..=most).ok()
        });
        tree.map(Self).ok_or(arbitrary::Error::IncorrectFormat)
    }
}

impl TypeGenerator for Heap {
    fn generate<D: Driver>(driver: &mut D) -> Option<Self> {
        heap(0, 4, &mut |least, most| (least..=most).generate(driver)).map(Self)
    }
}

fn heaps(least: u32, depth: u32) -> BoxedStrategy<Tree> {
    if depth == 0 {
        return Just(None).boxed();
    }
    let branch = (least..=u32::MAX)
        .prop_flat_map(move |key| (Just(key), heaps(key, depth - 1), heaps(key, depth - 1)))
        .prop_map(|(key, left, right)| Box::new(Branch(key, left, right)));
    proptest::option::of(branch).boxed()
}

/// Each key before those below it, and the right side before the left.
fn keys(tree: &Tree) -> Vec<u32> {
    tree.as_ref().map_or(Vec::new(), |it| {
        [vec![it.0], keys(&it.2), keys(&it.1)].concat()
    })
}

fn merged(one: &Tree, other: &Tree) -> Tree {
    let (Some(a), Some(b)) = (one, other) else {
        return one.clone().or(other.clone());
    };
    let (top, rest) = if a.0 <= b.0 { (a, other) } else { (b, one) };
    Some(Box::new(Branch(top.0, merged(&top.2, rest), top.1.clone())))
}

/// Takes the least key, and then forgets to go on taking the least.
fn wrongly_sorted(tree: &Tree) -> Vec<u32> {
    tree.as_ref().map_or(Vec::new(), |it| {
        [vec![it.0], keys(&merged(&it.1, &it.2))].concat()
    })
}
