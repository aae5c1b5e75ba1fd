//! A problem is a value: its inputs, its right answers, and whatever else it happens to have.

pub mod name;
pub mod submission;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::case::Case;
use crate::corpus::Source;
use crate::input::{Format, Inputs};
use crate::judge::comparison::Comparison;
use crate::judge::reference::{StoredAnswers, Trusted};
use crate::judge::{Judge, Reference};
use crate::mistake::{Mistake, OfCase};
use crate::online_judge::{OnlineJudge, TimeLimit};
use crate::subject::Subject;
use crate::system::parallel;
use submission::{Submission, is_file_of};

/// The solver that is tested when no subject is named.
pub const DEFAULT_SOLVER: &str = "core";

/// Loads the cases that come with a problem, to be tried before any generated one.
type FixedCases = Box<dyn Fn(&dyn Format) -> Result<Vec<Case>> + Send + Sync>;

pub struct Problem {
    /// The name in reports, and of the problem's folder in the corpus.
    pub name: String,
    /// How to find the problem again, unless its name is enough.
    pub source: Option<Source>,
    pub inputs: Inputs,
    /// The statement's sentences that may limit the input and were not understood. While there are
    /// any, a generated input may be illegal, so nobody is blamed on one.
    pub unread: Vec<String>,
    pub fixed_cases: FixedCases,
    /// Files of inputs to build on. Those that the problem lists are fixed cases too.
    pub samples: Vec<PathBuf>,
    /// Whether a program of the user's makes the cases.
    pub has_generator: bool,
    pub reference: Option<Arc<dyn Reference>>,
    /// The name of the right program in reports, if there is one.
    pub right_program: Option<String>,
    /// False if the user is content with what can be judged without right answers.
    pub needs_answers: bool,
    /// False if the text of an answer is only for show, so that no file keeps one.
    pub stores_answers: bool,
    pub comparison: Comparison,
    /// The judge's time limit.
    pub time_limit: Option<TimeLimit>,
    /// The judge's memory limit in bytes, before any extra for the language.
    pub memory_limit: Option<u64>,
    pub judge: Option<OnlineJudge>,
    /// The user's programs that the problem runs: its generator, validator, checker and right program.
    pub helpers: Vec<Arc<dyn Subject>>,
    /// The Python interpreter that the judge uses, and the folders of the headers that it provides.
    pub python: Option<String>,
    pub include_dirs: Vec<PathBuf>,
    /// What the user should know about how the problem was read.
    pub remarks: Vec<String>,
    /// The programs that come with a package.
    pub submissions: Vec<Submission>,
    pub solvers: Vec<Solver>,
    /// A function that names the events in the right simulation of a case.
    pub events: Option<OfCase<Vec<&'static str>>>,
    pub mistakes: Vec<Arc<Mistake>>,
}

/// A subject that comes with a problem.
pub struct Solver {
    pub name: String,
    pub about: String,
    pub judge: Arc<dyn Judge>,
}

impl Problem {
    /// A problem that has only a name and inputs.
    pub fn new(name: &str, inputs: Inputs) -> Self {
        Self {
            name: name.to_owned(),
            source: None,
            inputs,
            unread: Vec::new(),
            fixed_cases: Box::new(|_| Ok(Vec::new())),
            samples: Vec::new(),
            has_generator: false,
            reference: None,
            right_program: None,
            needs_answers: true,
            stores_answers: true,
            comparison: Comparison::default(),
            time_limit: None,
            memory_limit: None,
            judge: None,
            helpers: Vec::new(),
            python: None,
            include_dirs: Vec::new(),
            remarks: Vec::new(),
            submissions: Vec::new(),
            solvers: Vec::new(),
            events: None,
            mistakes: Vec::new(),
        }
    }

    pub fn reference(&self) -> Result<&Arc<dyn Reference>> {
        self.reference.as_ref().with_context(|| {
            format!("{} has no right program; name one with --ref, or with `reference` in a problem file", self.name)
        })
    }

    pub(crate) fn format(&self) -> &dyn Format {
        &*self.inputs.format
    }

    /// The user's right program, if the answers come from one.
    pub(crate) fn trusted(&self) -> Option<&Trusted> {
        self.reference.as_ref()?.trusted()
    }

    /// The right program's answers. With no right program, they are the answers stored with the cases.
    pub(crate) fn answers(&self) -> Arc<dyn Reference> {
        (self.reference.clone()).unwrap_or_else(|| Arc::new(StoredAnswers))
    }

    /// Fails if new cases would have no answers, unless the user has said that they need none.
    pub(crate) fn check_answers(&self) -> Result<()> {
        match self.reference() {
            Err(error) if self.needs_answers => {
                bail!("{error}; or test only what needs none, with --no-ref")
            }
            _ => Ok(()),
        }
    }

    /// The submission that the subject with this name is, if it is one.
    pub fn submission(&self, subject: &str) -> Option<&Submission> {
        (self.submissions.iter()).find(|it| is_file_of(subject, &it.path))
    }

    pub fn solver(&self, wanted: &str) -> Result<&Solver> {
        let name = &self.name;
        let solver = self.solvers.iter().find(|solver| solver.name == wanted);
        solver.with_context(|| match self.solvers.len() {
            0 => format!("{name} has no built-in solver; name a program to test"),
            _ => format!("{name} has no solver `{wanted}` on this machine; `sharkfuzz list` shows those that it has"),
        })
    }

    /// Builds the helpers side by side, since one that includes testlib.h takes seconds.
    pub fn warm_up(&self, jobs: usize) -> Result<()> {
        let builds = parallel::map(&self.helpers, self.helpers.len(), |it| it.warm_up(jobs));
        builds.into_iter().collect()
    }

    /// What the user should know about how the problem did in a run with these findings.
    pub(crate) fn remarks(&self, cases: &[&Case]) -> Vec<String> {
        let mut remarks = self.remarks.clone();
        remarks.extend(self.helpers.iter().flat_map(|it| it.remarks()));
        if let Comparison::Checker(checker) = &self.comparison {
            remarks.extend(checker.remark().filter(|_| self.reference.is_none()));
        }
        remarks.extend(self.inputs.format.remarks(cases));
        remarks.extend(self.inputs.generator.as_ref().and_then(|it| it.remark()));
        remarks
    }
}
