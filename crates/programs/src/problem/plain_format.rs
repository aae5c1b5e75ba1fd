//! The format of a problem with no description: any text, or any that its validator accepts.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use sharkfuzz_describe::{InputError, Measure, Pass, Text};
use sharkfuzz_engine::case::{Case, FileOrigin};
use sharkfuzz_engine::input::described::Described;
use sharkfuzz_engine::input::{Format, Inputs, Validator};

use crate::helpers::validator::Validators;
use crate::plain::infer;
use crate::plain::tokens::{MEASURES, Tokens};

#[derive(Default)]
pub(crate) struct PlainFormat {
    pub(crate) validator: Option<Arc<Validators>>,
    /// Whether to drop space at the end of each line and of the input. Such space may mean
    /// something, so it is dropped only for a validator that refuses it, as those of testcase.ac
    /// do.
    pub(crate) trims: AtomicBool,
}

impl PlainFormat {
    fn case(&self, text: &Text) -> Case {
        match self.trims.load(Relaxed) {
            true => trimmed(text),
            false => Tokens::case(text.as_written()),
        }
    }
}

fn trimmed(text: &Text) -> Case {
    let lines = text.as_written().trim_ascii_end().lines();
    Tokens::case(&Vec::from_iter(lines.map(str::trim_ascii_end)).join("\n"))
}

impl Format for PlainFormat {
    fn read(&self, text: &Text) -> Result<Case> {
        let case = self.case(text);
        let Some(validator) = &self.validator else {
            return Ok(case);
        };
        validator.check(case.clone(), text).or_else(|error| {
            let trimmed = trimmed(text);
            if !error.is::<InputError>() || trimmed.text() == case.text() {
                return Err(error);
            }
            validator
                .check(trimmed, text)
                .inspect(|_| self.trims.store(true, Relaxed))
        })
    }

    fn read_unchecked(&self, text: &Text) -> Option<Case> {
        Some(self.case(text))
    }

    fn measures(&self) -> &[Measure] {
        &*MEASURES
    }

    fn measure(&self, case: &Case, values: &mut [u64]) {
        case.get::<Tokens>().measure(values);
    }

    fn passes<'a>(&'a self, case: &'a Case) -> Vec<Pass<'a, Case>> {
        match self.validator {
            Some(_) => infer::passes(&case.get::<Tokens>().text),
            None => Vec::new(),
        }
    }

    fn admits(&self, case: &Case) -> Result<bool> {
        // A last blank line would be trimmed when the case is read back from the corpus.
        if self.trims.load(Relaxed) && case.text().ends_with("\n\n") {
            return Ok(false);
        }
        self.validator
            .as_ref()
            .map_or(Ok(true), |it| it.accepts_guess(case))
    }

    fn described(&self) -> Option<&Described> {
        None
    }

    fn remarks(&self, shrunk: &[&Case]) -> Vec<String> {
        if self.validator.is_some() || shrunk.iter().all(|it| it.text().is_empty()) {
            return Vec::new();
        }
        let unedited = "with no validator an edited input might be illegal, so only the generator's own were tried; \
                        to shrink further, add --validator FILE or describe the input (sharkfuzz init)";
        let mut files = shrunk.iter().filter_map(|case| case.file());
        let unchecked = files.find(|file| file.origin != FileOrigin::Problem).map(|file| {
            format!(
                "nothing shows that {} is a legal input; if a faulty generator left it in the corpus, delete it",
                file.path.display()
            )
        });
        [unedited.to_owned()].into_iter().chain(unchecked).collect()
    }
}

impl From<PlainFormat> for Inputs {
    fn from(plain: PlainFormat) -> Self {
        Self {
            format: Arc::new(plain),
            generator: None,
        }
    }
}
