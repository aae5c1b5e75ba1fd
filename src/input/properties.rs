//! What must hold of any inputs, for tests and fuzz targets to check. Each function panics if not.

use std::collections::HashSet;

use sharkfuzz_problems::{Rng, Text};

use super::space::Bound;
use super::{Inputs, Structure};
use crate::case::Case;

/// The case must read back as itself. `made_by` says where it came from.
pub(crate) fn assert_legal(inputs: &dyn Inputs, case: &Case, made_by: &str) {
    let read = || inputs.read(&Text::new("case", &case.text())?);
    let again = read().unwrap_or_else(|error| panic!("{error}, after {made_by}:\n{case}"));
    assert_eq!(
        (again.text(), again.weight()),
        (case.text(), case.weight()),
        "after {made_by}"
    );
}

/// The case must be legal, and so must `count` candidates of each pass.
pub(crate) fn assert_shrinks_legally(
    inputs: &dyn Inputs,
    case: &Case,
    count: usize,
    rng: &mut Rng,
) {
    assert_legal(inputs, case, "drawing");
    for pass in inputs.passes(case) {
        for candidate in (0..count).filter_map(|_| pass.candidate(rng.below(pass.count()))) {
            assert_legal(inputs, &candidate, pass.name());
        }
    }
}

/// The case's bytes must decode to it.
pub(crate) fn assert_round_trip(structure: &dyn Structure, case: &Case) {
    let again = structure.decode(&structure.encode(case));
    assert_eq!(again.map(|it| it.to_string()).ok(), Some(case.to_string()));
}

/// The texts of up to `most` inputs within the bound, which must be legal and all differ.
pub(crate) fn enumerated(
    inputs: &dyn Inputs,
    structure: &dyn Structure,
    bound: Bound,
    most: u128,
) -> HashSet<String> {
    let (space, mut texts) = (structure.enumerate(bound, most), HashSet::new());
    for index in 0..space.count.min(most) as u64 {
        let case = (space.get)(index).expect("an input for each number below the count");
        assert_legal(inputs, &case, "enumerating");
        assert!(case.weight().numbers <= bound.numbers, "{case}");
        assert!(texts.insert(case.to_string()), "enumerated twice:\n{case}");
    }
    texts
}

/// A little of everything, for inputs that may have no legal case at all.
pub(crate) fn check_briefly(inputs: &dyn Inputs, bytes: &[u8]) {
    let Some(structure) = inputs.structure() else {
        return;
    };
    let seed = bytes.len() as u64;
    let mut rng = Rng::new(seed, 0);
    let drawn = ["tiny", "max"].map(|profile| inputs.block(profile, seed, 0).next()?.ok());
    let tail = &bytes[rng.below(bytes.len())..];
    let decoded = [tail, &[]].map(|bytes| structure.decode(bytes).ok());
    let cases: Vec<Case> = (drawn
        .into_iter()
        .chain([structure.sample(&mut rng)])
        .chain(decoded.clone()))
    .flatten()
    .collect();
    for case in &cases {
        assert_shrinks_legally(inputs, case, 1, &mut rng);
        let mutant = structure.mutate(case, &cases[rng.below(cases.len())], &mut rng);
        assert_legal(inputs, &mutant, "mutating");
        // Fuzzing allows a walk few steps, and a larger case may need more than that to decode.
        if decoded[0].is_some() && mutant.work() < 100 {
            assert_round_trip(structure, &mutant);
        }
    }
    let bound = Bound {
        numbers: 1 + rng.below(8),
        cell: Some(2),
        size: Some(3),
    };
    enumerated(inputs, structure, bound, 20);
}
