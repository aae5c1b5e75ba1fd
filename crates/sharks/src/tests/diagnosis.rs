use std::path::Path;
use std::sync::Arc;

use sharkfuzz_engine::finding::Finding;
use sharkfuzz_engine::input::file;
use sharkfuzz_engine::judge::Ask;
use sharkfuzz_engine::oracle::Oracle;
use sharkfuzz_engine::triage::diagnosis::diagnose;

use crate::registry;

/// The witnesses are diagnosed directly, since `shrink` would spend seconds on each to find nothing smaller.
#[test]
fn each_mistake_is_named_from_its_shipped_witness() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let manifest = std::fs::read_to_string(corpus.join("manifest.txt")).unwrap();
    let lines = Vec::from_iter(manifest.lines().filter_map(|line| line.split_once(' ')));
    for problem in registry::PROBLEMS.iter().map(|it| it.problem()) {
        for mistake in &problem.mistakes {
            let solver = format!("mistake:{}", mistake.name);
            let mut own = lines.iter().filter(|it| it.0.starts_with(&problem.name));
            let entry = own.find(|it| it.1 == solver).unwrap().0;
            let case =
                file::read(&*problem.inputs.format, &corpus.join(format!("{entry}.in"))).unwrap();

            let judge = Arc::clone(&problem.solver(&solver).unwrap().judge);
            let oracle = Oracle::new(problem, judge, None);
            let verdict = oracle.judge(&case, Ask::InFull).unwrap();
            let failure = verdict.failure().unwrap().clone();
            let witness = Finding::new(case, failure);
            let named = diagnose(&oracle, &witness.failure.identity, &[&witness]).unwrap();
            let names = Vec::from_iter(named.iter().map(|it| it.name));
            assert_eq!(names, [mistake.name], "{entry}");
        }
    }
}
