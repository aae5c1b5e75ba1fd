//! What holds for every problem's cases, however they are made.

use std::collections::HashSet;

use proptest::collection::vec;
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use sharkfuzz_problems::{
    Bound, Case, Rng, Scale, Space, Text, blizzard, firestorm, middle_school, resize,
};

/// The reader is the judge of what is legal.
fn assert_legal<C: Case>(case: &C) {
    let printed = case.to_string();
    let read = C::read(&Text::decode("case", printed.as_bytes()).unwrap());
    assert_eq!(read.as_ref(), Ok(case), "{printed}");
    assert_eq!(&C::decode(&case.encode()), case);
    let numbers = numbers(case);
    assert_eq!(case.weight().numbers, numbers.len());
    assert_eq!(
        case.weight().sum,
        numbers.iter().map(|n| u128::from(n.unsigned_abs())).sum()
    );
}

fn numbers(case: &impl Case) -> Vec<i32> {
    case.to_string()
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect()
}

fn generated<C: Case>(scales: &[Scale], each: usize) -> Vec<C> {
    let mut rng = Rng::new(1, 0);
    let mut cases = Vec::new();
    for scale in scales {
        for draw in C::SHAPES
            .iter()
            .map(|shape| shape.draw)
            .chain([C::uniform as _])
        {
            for _ in 0..each {
                let dims = scale.dims::<C>(&mut rng);
                let case: C = draw(&mut rng, dims);
                assert_eq!(case.dims(), dims);
                cases.push(case);
            }
        }
    }
    cases
}

const SCALES: [Scale; 7] = [
    Scale::Tiny,
    Scale::Small,
    Scale::Medium,
    Scale::Wide,
    Scale::Long,
    Scale::Any,
    Scale::Max,
];

macro_rules! properties {
    ($name:ident, $problem:ident, simplest: $simplest:expr, cells: $cells:expr) => {
        mod $name {
            use super::*;
            type C = sharkfuzz_problems::$problem::Case;

            #[test]
            fn any_bytes_decode_to_a_legal_case() {
                let config = Config {
                    rng_seed: RngSeed::Fixed(1),
                    failure_persistence: None,
                    ..Config::default()
                };
                for longest in [40, 6000] {
                    let property = |bytes: Vec<u8>| {
                        let case = C::decode(&bytes);
                        assert_legal(&case);
                        let typed = arbitrary::Arbitrary::arbitrary_take_rest(
                            arbitrary::Unstructured::new(&bytes),
                        );
                        assert_eq!(typed, Ok(case));
                        Ok(())
                    };
                    TestRunner::new(config.clone())
                        .run(&vec(any::<u8>(), 0..longest), property)
                        .unwrap();
                }
            }

            #[test]
            fn zeros_decode_to_the_simplest_case() {
                assert_eq!(C::decode(&[]).to_string(), $simplest);
                assert_eq!(C::decode(&[0; 99]).to_string(), $simplest);
            }

            #[test]
            fn resizing_bytes_changes_the_dimensions_alone() {
                let mut rng = Rng::new(3, 0);
                for case in generated::<C>(&SCALES, 2) {
                    let (mut bytes, dims) = (case.encode(), Scale::Any.dims::<C>(&mut rng));
                    resize::<C>(&mut bytes, dims);
                    assert_eq!(C::decode(&bytes).dims(), dims);
                    resize::<C>(&mut bytes, case.dims());
                    assert_eq!(C::decode(&bytes), case);
                }
            }

            #[test]
            fn generated_and_mutated_cases_are_legal() {
                let mut rng = Rng::new(2, 0);
                assert_legal(&C::busiest(&mut rng));
                for case in generated::<C>(&SCALES, 30) {
                    assert_legal(&case);
                    let mutant = case.mutate(&mut rng);
                    assert_legal(&mutant);
                    assert_eq!(mutant.dims(), case.dims());
                }
            }

            #[test]
            fn the_generator_reaches_every_bound() {
                let cases = generated::<C>(&SCALES, 30);
                let sides: HashSet<_> = cases.iter().map(|case| case.side()).collect();
                assert_eq!(sides, C::SIDES.iter().copied().collect());
                let steps: HashSet<_> = cases.iter().map(|case| case.dims().steps).collect();
                assert!(steps.contains(C::STEPS.start()) && steps.contains(C::STEPS.end()));
                let cells: HashSet<i8> = cases
                    .iter()
                    .flat_map(|case| case.cells())
                    .copied()
                    .collect();
                assert_eq!(cells, $cells.collect());
            }

            #[test]
            fn every_shrinking_step_stays_legal() {
                for case in generated::<C>(&[Scale::Tiny, Scale::Small, Scale::Wide], 3) {
                    for pass in case.passes() {
                        let indices = (0..pass.count()).step_by(1 + pass.count() / 100);
                        indices
                            .filter_map(|index| pass.candidate(index))
                            .for_each(|smaller| assert_legal(&smaller));
                    }
                }
            }
        }
    };
}

properties!(middle_school_cases, middle_school, simplest: "1 1\n0\n", cells: -1..=5);
properties!(blizzard_cases, blizzard, simplest: "3 1\n0 0 0\n0 0 0\n0 0 0\n1 1\n", cells: 0..=3);
properties!(firestorm_cases, firestorm, simplest: "2 1\n0 0 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n0\n", cells: 0..=100);

fn count<C: Case>(max_numbers: usize, max_cell: i8) -> u128 {
    Space::<C>::new(Bound {
        max_numbers,
        max_cell,
    })
    .count()
}

#[test]
fn spaces_have_the_sizes_worked_out_from_the_statements() {
    assert_eq!(count::<blizzard::Case>(13, 100), 34_528);
    assert_eq!(count::<blizzard::Case>(15, 100), 172_640);
    assert_eq!(count::<middle_school::Case>(6, 100), 4_684);
    assert_eq!(count::<middle_school::Case>(11, 100), 52_670_939);
    assert_eq!(count::<firestorm::Case>(19, 1), 196_608);
    assert_eq!(count::<firestorm::Case>(18, 1), 0);
    assert_eq!(count::<firestorm::Case>(usize::MAX, 100), u128::MAX);
}

fn assert_each_once<C: Case>(max_numbers: usize, max_cell: i8) {
    let space = Space::<C>::new(Bound {
        max_numbers,
        max_cell,
    });
    let cases: HashSet<C> = (0..).map_while(|index| space.get(index)).collect();
    assert_eq!(cases.len() as u128, space.count());
    cases.iter().step_by(7).for_each(assert_legal);
}

#[test]
fn a_space_gives_each_input_once() {
    assert_each_once::<blizzard::Case>(13, 100);
    assert_each_once::<blizzard::Case>(15, 2);
    assert_each_once::<blizzard::Case>(21, 0);
    assert_each_once::<middle_school::Case>(6, 100);
    assert_each_once::<middle_school::Case>(11, 0);
    assert_each_once::<firestorm::Case>(19, 1);
}
