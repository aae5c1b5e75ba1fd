//! What must hold for every problem file, however odd.

use std::path::Path;

use sharkfuzz_problems::{Rng, Text};

use super::Case;
use super::description::{Caps, Description, Scale};
use super::file::ProblemFile;

/// Parses the bytes as a problem file. If they are one, panics unless its generated cases and their
/// shrinking steps are legal. Runs no program and touches no file.
pub(crate) fn fuzz_parser(bytes: &[u8]) {
    let Ok(text) = Text::decode("fuzz.toml", bytes) else {
        return;
    };
    let Ok(parts) = ProblemFile::new(Path::new("fuzz.toml"), text).parse() else {
        return;
    };
    let Some(mut description) = parts.description else {
        return;
    };
    description.most_steps = 20_000;
    let mut rng = Rng::new(bytes.len() as u64, 0);
    for scale in [Scale::Tiny, Scale::Small, Scale::Max] {
        if let Ok(case) = description.generate(&mut rng, scale, &Caps::default()) {
            assert_legal_with_steps(&description, &case, &mut rng, 2);
        }
    }
}

/// Panics unless the case reads back as itself, and so do `samples` candidates of each pass.
pub(super) fn assert_legal_with_steps(
    description: &Description,
    case: &Case,
    rng: &mut Rng,
    samples: usize,
) {
    assert_reads_back(description, case);
    for pass in description.passes(case.columns().expect("a described case has columns")) {
        for candidate in (0..samples).filter_map(|_| pass.candidate(rng.below(pass.count()))) {
            assert_reads_back(description, &candidate);
        }
    }
}

fn assert_reads_back(description: &Description, case: &Case) {
    let again =
        Text::decode("case", case.text().as_bytes()).and_then(|text| description.read(&text));
    let again = again.unwrap_or_else(|error| panic!("{error}, in:\n{case}"));
    assert_eq!((again.text(), again.weight()), (case.text(), case.weight()));
    assert_eq!(again.columns(), case.columns(), "in:\n{case}");
}
