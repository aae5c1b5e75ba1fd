//! What a user's problem consists of, whether a file, a folder or the command line names the parts.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sharkfuzz_describe::Description;
use sharkfuzz_engine::online_judge::OnlineJudge;
use sharkfuzz_engine::verdict::compare::Rules;
use sharkfuzz_statement::Sample;

use super::package::Package;
use crate::helpers::checker::Objective;
use crate::helpers::helper::Contract;

#[derive(Default)]
pub(crate) struct ProblemParts {
    pub(super) name: Option<String>,
    /// The description of the input, if there is one.
    pub(crate) description: Option<Description>,
    /// The statement's sentences that may limit the input and were not understood.
    pub(super) unread: Vec<String>,
    pub(super) reference: Option<PathBuf>,
    pub(super) validators: Vec<Invocation>,
    /// The validators' arguments for each group of tests. An input is legal if it suits any group.
    pub(super) validator_arguments: Vec<Vec<String>>,
    pub(super) checker: Option<Invocation>,
    /// Which scores are better, if an ICPC checker writes any.
    pub(super) objective: Option<Objective>,
    pub(super) generators: Vec<Invocation>,
    pub(super) fixed: Vec<FixedCase>,
    /// The sample inputs, or `None` if none are listed and none were looked for.
    pub(super) samples: Option<Vec<PathBuf>>,
    pub(super) is_testcase_ac: bool,
    pub(super) rules: Rules,
    pub(super) time_limit: Option<Duration>,
    /// The limit on memory, in bytes.
    pub(super) memory_limit: Option<u64>,
    pub(super) judge: Option<OnlineJudge>,
    pub(super) package: Option<Package>,
}

/// A helper program, and how it is called.
#[derive(Clone, PartialEq)]
pub(super) struct Invocation {
    pub(super) path: PathBuf,
    pub(super) args: Vec<String>,
    /// The contract of a validator or a checker, if a package states it.
    pub(super) contract: Option<Contract>,
}

impl From<PathBuf> for Invocation {
    fn from(path: PathBuf) -> Self {
        Self {
            path,
            args: Vec::new(),
            contract: None,
        }
    }
}

/// A case that comes with the problem.
pub(super) struct FixedCase {
    /// The file of the input. If there is none, the path only names the case.
    pub(super) path: PathBuf,
    pub(super) input: FixedInput,
    pub(super) answer: Option<PathBuf>,
}

pub(super) enum FixedInput {
    File,
    Printed(Invocation),
    /// The input and its answer are in no file.
    Given(Sample),
}

impl FixedCase {
    pub(super) fn file(path: &Path, answer: Option<PathBuf>) -> Self {
        Self {
            path: path.to_owned(),
            input: FixedInput::File,
            answer,
        }
    }

    pub(super) fn given(name: String, sample: Sample) -> Self {
        Self {
            path: name.into(),
            input: FixedInput::Given(sample),
            answer: None,
        }
    }
}
