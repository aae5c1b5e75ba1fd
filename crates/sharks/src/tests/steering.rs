use sharkfuzz_engine::input::DEFAULT_PROFILE;
use sharkfuzz_reference::Log;

use crate::registry;

const SEED: u64 = 2;

/// For each problem, what each of its counts must reach.
const FLOORS: [(&str, &[u32]); 12] = [
    ("middle-school", &[110, 300, 400, 350, 18, 160_000, 150]),
    ("blizzard", &[500, 20, 4000, 2000, 4500, 33]),
    ("firestorm", &[4096, 400, 409_000, 1500, 1000, 200]),
    ("baby-shark", &[400, 190, 399, 6]),
    ("teenage-shark", &[120, 13, 60, 50]),
    ("adult-shark", &[1000, 1000, 100]),
    ("fishing-king", &[990_000, 6, 985_000, 9900]),
    ("fireball", &[2_500_000, 192, 8000, 500]),
    ("tornado", &[2_000_000, 5000]),
    ("elementary-school", &[1000, 200, 50]),
    ("rain-dance", &[550_000, 300, 2496]),
    ("duplication", &[990_000, 100, 200_000, 20]),
];

#[test]
fn a_few_blocks_reach_every_event_and_come_near_each_extreme() {
    assert_eq!(FLOORS.len(), registry::PROBLEMS.len());
    for (name, floors) in FLOORS {
        let builtin = registry::find(name).unwrap();
        let (problem, game) = (builtin.problem(), builtin.game());
        // The problems with shapes have rarer events, such as a long chain of explosions.
        let blocks = if game.shapes.is_some() { 12 } else { 2 };
        let mut unseen = Vec::from_iter(game.events.iter().enumerate());
        let mut unreached = Vec::from_iter(floors.iter().enumerate());
        let cases =
            (0..blocks).flat_map(|block| problem.inputs.block(DEFAULT_PROFILE, SEED, block));
        for case in cases.map(Result::unwrap) {
            let signals = game.signals(case.instance());
            unseen.retain(|(bit, _)| signals.events >> bit & 1 == 0);
            unreached.retain(|&(count, &floor)| signals.counts[count] < floor);
            if unseen.is_empty() && unreached.is_empty() {
                break;
            }
        }
        assert_eq!((unseen, unreached), (vec![], vec![]), "{name}");
    }
}

#[test]
fn the_search_meets_every_variant_of_every_mistake() {
    for builtin in &registry::PROBLEMS {
        let (problem, game) = (builtin.problem(), builtin.game());
        let mut unmet: Vec<_> = problem.mistakes.iter().collect();
        let cases = (0..20).flat_map(|block| problem.inputs.block(DEFAULT_PROFILE, SEED, block));
        for case in cases.map(Result::unwrap) {
            let answer = Some(
                game.solvers(case.instance())
                    .reference(None, &mut Log::Nothing)
                    .to_string(),
            );
            unmet.retain(|mistake| (mistake.output)(&case) == answer);
            if unmet.is_empty() {
                break;
            }
        }
        let names = Vec::from_iter(unmet.iter().map(|it| it.name));
        assert!(names.is_empty(), "{}: {names:?}", problem.name);
    }
}
