//! Takes the description of a package's input from its statement, if the package bears that out.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use sharkfuzz_describe::{Caps, Description, Magnitude, Rng, Text};
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::input::Validator;
use sharkfuzz_engine::text::same_tokens;
use sharkfuzz_statement::{Extras, Sample, Statement};

use super::Package;
use crate::helpers::validator::Validators;
use crate::problem::file;

/// The validator must accept one in four of this many small inputs that the description gives.
const DRAWS: u64 = 40;

/// The description, unless it may be wrong. `tests` are the package's own.
pub(crate) fn description(
    package: &Package,
    tests: &[Case],
    validators: Option<&Arc<Validators>>,
) -> Result<Option<Description>> {
    let is_sample = |it: &&Case| {
        it.file()
            .is_some_and(|it| it.path.iter().any(|it| it == "sample"))
    };
    let sample = |case: &Case| Sample {
        input: case.text().into_owned(),
        answer: case.file().and_then(|it| it.answer.clone()),
    };
    let mut extras = Extras::default();
    extras.samples = tests.iter().filter(is_sample).map(sample).collect();
    let Some((description, is_whole)) = package.statement.as_ref().and_then(|it| read(it, extras))
    else {
        return Ok(None);
    };
    // For a sentence that was not understood, only the validator can stand in. The reader then guesses
    // narrow bounds, which only secret tests can refute.
    let can_be_checked = validators.is_some() && package.has_secret_tests;
    if !is_whole && !can_be_checked {
        return Ok(None);
    }
    let fits = |test: &Case| {
        let read = |text| description.read(&Text::new("", text).ok()?).ok();
        let text = test.text();
        read(&text).is_some_and(|it| match validators {
            Some(_) => it.text() == text,
            None => same_tokens(it.text(), &text),
        })
    };
    if tests.is_empty() || !tests.iter().all(fits) {
        return Ok(None);
    }
    let mut legal = 0;
    for seed in 0..DRAWS {
        let Ok(drawn) =
            description.generate(&mut Rng::new(seed, 0), Magnitude::Small, &Caps::default())
        else {
            continue;
        };
        let objection = validators
            .map(|it| it.objection(&drawn.into()))
            .transpose()?;
        legal += u64::from(objection.flatten().is_none());
    }
    Ok((4 * legal >= DRAWS).then_some(description))
}

/// The description in a statement, and whether every sentence on the input was understood.
fn read(path: &Path, extras: Extras) -> Option<(Description, bool)> {
    let is_short = fs::metadata(path).ok()?.len() <= sharkfuzz_statement::SIZE_LIMIT;
    let statement = Statement::read(&is_short.then(|| fs::read(path))?.ok()?, extras).ok()?;
    statement.input.as_ref()?;
    let text = Text::new("", &statement.problem_file(&[])).ok()?;
    let description = file::parse(path, &text).ok()?.description?;
    Some((description, statement.unread.is_empty()))
}
