//! What must hold of any description, for tests and fuzz targets to check. Each function panics if
//! its property does not hold.

use std::collections::HashSet;

use crate::draw::caps::Caps;
use crate::draw::style::{Aim, Magnitude};
use crate::instance::Instance;
use crate::language::Description;

use crate::enumerate::space::Bound;
use crate::rng::Rng;
use crate::text::Text;

/// Asserts that the case reads back as itself. `made_by` says where it came from.
pub fn assert_legal(description: &Description, case: &Instance, made_by: &str) {
    let read = || description.read(&Text::new("case", case.text())?);
    let again = read().unwrap_or_else(|error| panic!("{error}, after {made_by}:\n{case}"));
    assert_eq!(
        (again.text(), again.weight()),
        (case.text(), case.weight()),
        "after {made_by}"
    );
}

/// Asserts that the case is legal, and that `count` random candidates of each pass are too.
pub fn assert_shrinks_legally(
    description: &Description,
    case: &Instance,
    count: usize,
    rng: &mut Rng,
) {
    assert_legal(description, case, "drawing");
    for pass in description.passes(case) {
        for candidate in (0..count).filter_map(|_| pass.candidate(rng.below(pass.count()))) {
            assert_legal(description, &candidate, pass.name());
        }
    }
}

/// Asserts that the case's bytes decode to the same case.
pub fn assert_round_trip(description: &Description, case: &Instance) {
    let again = description.decode(&description.encode(case));
    assert_eq!(again.map(|it| it.to_string()).ok(), Some(case.to_string()));
}

/// The texts of up to `most` inputs within the bound, which must be legal and all differ.
pub fn enumerated(description: &Description, bound: Bound, most: u128) -> HashSet<String> {
    let (space, mut texts) = (
        description.enumerate(bound, &Caps::default(), most),
        HashSet::new(),
    );
    for index in 0..space.count.min(most) as u64 {
        let case = (space.get)(index).expect("an input for each number below the count");
        assert_legal(description, &case, "enumerating");
        assert!(case.weight().numbers <= bound.numbers, "{case}");
        assert!(texts.insert(case.to_string()), "enumerated twice:\n{case}");
    }
    texts
}

/// Checks each property on a few cases. The description may have no legal case at all.
pub fn check_briefly(description: &Description, bytes: &[u8]) {
    let seed = bytes.len() as u64;
    let mut rng = Rng::new(seed, 0);
    let drawn = [Magnitude::Tiny, Magnitude::Aimed(Aim::MAX)]
        .map(|it| description.generate(&mut rng, it, &Caps::default()).ok());
    let tail = &bytes[rng.below(bytes.len())..];
    let decoded = [tail, &[]].map(|bytes| description.decode(bytes).ok());
    let cases: Vec<Instance> = (drawn
        .into_iter()
        .chain([description.sample(&mut rng)])
        .chain(decoded.clone()))
    .flatten()
    .collect();
    for case in &cases {
        assert_shrinks_legally(description, case, 1, &mut rng);
        let mutant = description.mutate(case, &cases[rng.below(cases.len())], &mut rng);
        assert_legal(description, &mutant, "mutating");
        // Fuzzing allows a walk few steps, and a larger case may need more than that to decode.
        if decoded[0].is_some() && mutant.work() < 100 {
            assert_round_trip(description, &mutant);
        }
    }
    let bound = Bound {
        numbers: 1 + rng.below(8),
        cell: Some(2),
        size: Some(3),
    };
    enumerated(description, bound, 20);
}
