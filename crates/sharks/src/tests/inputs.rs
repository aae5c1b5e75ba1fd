//! What must hold of the built-in inputs with their hooks, however they are made.

use std::collections::HashSet;

use sharkfuzz_describe::properties::{
    assert_legal, assert_round_trip, assert_shrinks_legally, enumerated,
};
use sharkfuzz_describe::{Aim, Bound, Caps, Description, Magnitude, Numbers, Rng};

use crate::registry::{Builtin, PROBLEMS, find};

fn description(name: &str) -> &'static Description {
    find(name).unwrap().description()
}

fn bound(numbers: usize, cell: u64) -> Bound {
    Bound {
        numbers,
        cell: Some(cell),
        size: None,
    }
}

/// Some inputs of each shape at each magnitude.
fn shaped(builtin: &Builtin) -> Vec<Numbers> {
    use Magnitude::{Aimed, Ample, Large, Medium, Small, Tiny};
    let (shapes, mut rng, mut all) = (builtin.game().shapes.unwrap(), Rng::new(1, 0), Vec::new());
    for (magnitude, count) in [
        (Tiny, 30),
        (Small, 30),
        (Medium, 30),
        (Ample, 10),
        (Large, 20),
        (Aimed(Aim::MAX), 3),
    ] {
        for draw in shapes
            .named
            .iter()
            .map(|it| it.draw)
            .chain([shapes.uniform])
        {
            for _ in 0..count {
                let dims = shapes.dims(&mut rng, magnitude);
                all.push(draw(&mut rng, dims));
            }
        }
    }
    all
}

#[test]
fn shapes_need_no_repair_and_reach_every_bound() {
    for (name, sides, second, cells) in [
        ("middle-school", 20, [1, 5], -1..=5),
        ("blizzard", 24, [1, 100], 0..=3),
        ("firestorm", 5, [1, 1000], 0..=100),
    ] {
        let (all, mut values) = (shaped(find(name).unwrap()), HashSet::new());
        for numbers in &all {
            let instance = description(name).assemble(numbers).unwrap();
            assert_eq!(&instance.numbers(), numbers, "{name}");
            values.extend(instance.fields().nth(2).unwrap().iter().copied());
        }
        let seen = |place: usize| HashSet::<i32>::from_iter(all.iter().map(|it| it[place]));
        assert_eq!((seen(0).len(), values), (sides, cells.collect()), "{name}");
        assert!(second.iter().all(|it| seen(1).contains(it)), "{name}");
    }
}

#[test]
fn an_extreme_needs_no_repair() {
    let extremes = PROBLEMS
        .iter()
        .flat_map(|it| (it.game().extremes.iter()).map(|make| (it.description(), make())));
    let checked = extremes.map(|(description, numbers)| {
        assert_eq!(description.assemble(&numbers).unwrap().numbers(), numbers)
    });
    assert_eq!(checked.count(), 6);
}

#[test]
fn whatever_is_drawn_mutated_shrunk_or_decoded_is_legal() {
    let rng = &mut Rng::new(2, 0);
    for builtin in &PROBLEMS {
        let description = builtin.description();
        for round in 0..60 {
            let magnitude = [Magnitude::Tiny, Magnitude::Small, Magnitude::Medium][round % 3];
            let case = description
                .generate(rng, magnitude, &Caps::default())
                .unwrap();
            assert_shrinks_legally(description, &case, usize::from(round < 20), rng);
            assert_round_trip(description, &case);
            assert_legal(
                description,
                &description.mutate(&case, &case, rng),
                "mutating",
            );
            let bytes = Vec::from_iter((0..rng.below(100 * round)).map(|_| rng.word() as u8));
            assert_legal(
                description,
                &description.decode(&bytes).unwrap(),
                "decoding",
            );
        }
    }
}

#[test]
fn zeros_decode_to_the_simplest_input() {
    for (name, simplest) in [
        ("middle-school", "1 1\n0\n"),
        ("blizzard", "3 1\n0 0 0\n0 0 0\n0 0 0\n1 1\n"),
        ("firestorm", "2 1\n0 0 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n0\n"),
    ] {
        assert_eq!(description(name).decode(&[0; 99]).unwrap().text(), simplest);
    }
}

#[test]
fn the_counts_are_those_worked_out_from_the_statements() {
    for (name, numbers, cell, count) in [
        ("blizzard", 13, 100, 34_528),
        ("blizzard", 15, 100, 172_640),
        ("middle-school", 6, 100, 4_684),
        ("middle-school", 11, 100, 52_670_939),
        ("firestorm", 19, 1, 196_608),
        ("firestorm", 18, 1, 0),
    ] {
        let space = description(name).enumerate(bound(numbers, cell), &Caps::default(), u128::MAX);
        assert_eq!((space.count, space.is_complete), (count, true), "{name}");
    }
}

#[test]
fn an_enumeration_gives_each_legal_input_once() {
    for (name, numbers, cell, count) in [
        ("blizzard", 13, 3, 34_528),
        ("blizzard", 15, 1, 80),
        ("middle-school", 6, 5, 4_684),
    ] {
        assert_eq!(
            enumerated(description(name), bound(numbers, cell), u128::MAX).len(),
            count
        );
    }
}

#[test]
fn a_problem_goes_by_its_korean_title_however_that_is_spaced() {
    for word in [
        "마법사 상어와 블리자드",
        "마법사상어와블리자드",
        "마법사-상어와-블리자드",
        "블리자드",
    ] {
        assert_eq!(find(word).unwrap().name, "blizzard");
    }
    assert!(
        PROBLEMS
            .iter()
            .all(|it| find(it.titles[1]).unwrap().id == it.id)
    );
    assert!(
        ["상어", "마법사 상어와", ""]
            .iter()
            .all(|it| find(it).is_none())
    );
}
