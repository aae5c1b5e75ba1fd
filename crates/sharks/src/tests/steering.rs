use sharkfuzz_engine::input::DEFAULT_PROFILE;
use sharkfuzz_reference::{Log, Signals};

use crate::registry;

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
        let mut all = Signals::default();
        let is_reached = |all: &Signals| {
            let mut counts = all.counts.iter().zip(floors);
            all.events.count_ones() as usize == game.events.len()
                && counts.all(|(found, floor)| found >= floor)
        };
        let mut cases = (0..12).flat_map(|block| problem.inputs.block(DEFAULT_PROFILE, 2, block));
        while !is_reached(&all)
            && let Some(case) = cases.next()
        {
            let signals = game.signals(case.unwrap().instance());
            all.events |= signals.events;
            all.counts = std::array::from_fn(|count| all.counts[count].max(signals.counts[count]));
        }
        let events = game.events.iter().enumerate();
        let unseen = events.filter(|(bit, _)| all.events >> bit & 1 == 0);
        let unseen = Vec::from_iter(unseen.map(|it| it.1));
        assert!(is_reached(&all), "{name}: {all:?}, without {unseen:?}");
    }
}

#[test]
fn the_search_meets_every_variant_of_every_mistake() {
    for builtin in &registry::PROBLEMS {
        let (problem, game) = (builtin.problem(), builtin.game());
        let mut unmet: Vec<_> = problem.mistakes.iter().collect();
        let cases = (0..20).flat_map(|block| problem.inputs.block(DEFAULT_PROFILE, 2, block));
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
