//! What a user's problem consists of, whether a file, a folder or the command line names the parts.

use std::path::PathBuf;
use std::time::Duration;

use sharkfuzz_describe::Description;
use sharkfuzz_engine::online_judge::OnlineJudge;
use sharkfuzz_engine::verdict::compare::Rules;
use sharkfuzz_statement::Sample;

#[derive(Default)]
pub(crate) struct ProblemParts {
    pub(super) name: Option<String>,
    /// The description of the input, if there is one.
    pub(crate) description: Option<Description>,
    /// The statement's sentences that may limit the input and were not understood.
    pub(super) unread: Vec<String>,
    pub(super) reference: Option<PathBuf>,
    pub(super) validator: Option<PathBuf>,
    pub(super) checker: Option<PathBuf>,
    pub(super) generators: Vec<PathBuf>,
    pub(super) fixed: Vec<FixedCase>,
    /// The sample inputs, or `None` if none are listed and none were looked for.
    pub(super) samples: Option<Vec<PathBuf>>,
    pub(super) is_testcase_ac: bool,
    pub(super) rules: Rules,
    pub(super) time_limit: Option<Duration>,
    /// The limit on memory, in bytes.
    pub(super) memory_limit: Option<u64>,
    pub(super) judge: Option<OnlineJudge>,
}

/// A case that comes with the problem.
pub(super) struct FixedCase {
    /// The input, or a program that prints it.
    pub(super) path: PathBuf,
    /// The input and its answer, if they are in no file. The path then only names the case.
    pub(super) content: Option<Sample>,
    pub(super) is_program: bool,
    pub(super) answer: Option<PathBuf>,
}
