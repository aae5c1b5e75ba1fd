//! Loads the cases that come with a problem.

use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use sharkfuzz_describe::{SIZE_LIMIT, Text};
use sharkfuzz_engine::case::{Case, CaseFile, FileOrigin};
use sharkfuzz_engine::input::Format;
use sharkfuzz_engine::input::described::OverCap;
use sharkfuzz_engine::input::file::{answer_in, load_part};
use sharkfuzz_engine::subject::execution::Mode;
use sharkfuzz_engine::system::parallel::{self, lock};

use super::package::Package;
use super::parts::{FixedCase, FixedInput};
use crate::helpers::generator::read_or_blame;
use crate::helpers::helper::{Helper, HelperRole, HelperSet, borrowed};

pub(super) struct FixedCases {
    /// Each case, with the program that prints it if there is one.
    listed: Vec<(FixedCase, Option<Arc<Helper>>)>,
    /// The package whose tests these are. They are legal by its word, and may take long to validate.
    /// It also keeps the headers that its programs are built with.
    package: Option<Arc<Package>>,
    loaded: Mutex<Option<Vec<Case>>>,
}

impl FixedCases {
    pub(super) fn new(
        cases: Vec<FixedCase>,
        package: Option<Arc<Package>>,
        helpers: &mut HelperSet,
    ) -> Self {
        let with_program = |case: FixedCase| {
            let program = match &case.input {
                FixedInput::Printed(it) if package.is_some() => {
                    Some(helpers.get(HelperRole::Generator, &it.path, it.args.len()))
                }
                FixedInput::Printed(it) => Some(helpers.apart(HelperRole::Generator, &it.path, 0)),
                _ => None,
            };
            (case, program)
        };
        Self {
            listed: cases.into_iter().map(with_program).collect(),
            package,
            loaded: Mutex::default(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    /// The cases, less those that are over `--max`. They are read only once.
    pub(super) fn get(&self, format: &dyn Format) -> Result<Vec<Case>> {
        let mut loaded = lock(&self.loaded);
        if let Some(cases) = &*loaded {
            return Ok(cases.clone());
        }
        let load =
            |(case, program): &(_, Option<Arc<_>>)| self.load(case, program.as_deref(), format);
        let cases = parallel::map(&self.listed, parallel::all_cores(), load).into_iter();
        let is_over_cap = |it: &Result<Case>| it.as_ref().is_err_and(|it| it.is::<OverCap>());
        let cases = cases.filter(|it| !is_over_cap(it)).collect::<Result<_>>()?;
        Ok(loaded.insert(cases).clone())
    }

    /// Has the cases read anew, by another format.
    pub(super) fn forget(&self) {
        *lock(&self.loaded) = None;
    }

    fn load(
        &self,
        fixed: &FixedCase,
        program: Option<&Helper>,
        format: &dyn Format,
    ) -> Result<Case> {
        let (load, path) = (
            |path: &Path| load_part(path, SIZE_LIMIT),
            fixed.path.clone(),
        );
        let mut answer = fixed
            .answer
            .as_deref()
            .map(load)
            .transpose()?
            .map(|it| answer_in(format, &it));
        let text = match (&fixed.input, program) {
            (FixedInput::Given(sample), _) => {
                answer.clone_from(&sample.answer);
                sample.input.clone()
            }
            (FixedInput::Printed(call), Some(program)) => {
                let args = borrowed(&call.args);
                let run = program.execute(&program.job("").with_args(&args), Mode::Fresh)?;
                run.output(program, "when run", None)?
            }
            _ => load(&path)?.as_written().to_owned(),
        };
        let blame = || format!("the fixed case {} is illegal", path.display());
        let case = match self.package.is_some() {
            true => format
                .read_unchecked(&Text::new("", &text).with_context(blame)?)
                .with_context(blame)?,
            false => read_or_blame(format, &text, blame)?,
        };
        Ok(case.with_file(CaseFile {
            was_slow: false,
            path,
            origin: FileOrigin::Problem,
            answer,
        }))
    }
}
