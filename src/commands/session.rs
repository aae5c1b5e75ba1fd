//! What the commands that test a subject share.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::corpus::Corpus;
use crate::oracle::{Oracle, ProgramOracle, Subject};
use crate::problem::Problem;
use crate::program::Program;
use crate::report::{Finding, Run, command_line};
use crate::verdict::Witness;

pub(crate) struct Session {
    pub(crate) choice: Choice,
    /// The subject's name in reports.
    pub(crate) label: String,
    /// The options that make `replay` test the same subject in the same way.
    pub(crate) arguments: Vec<String>,
    pub(crate) corpus: Corpus,
    pub(crate) jobs: usize,
    pub(crate) strict: bool,
}

pub(crate) enum Choice {
    Solver(String),
    Program {
        program: Box<Program>,
        timeout: Duration,
    },
}

impl Session {
    pub(crate) fn oracle<'a, P: Problem>(&'a self, problem: &'a P) -> Result<Oracle<'a, P>> {
        let subject = match &self.choice {
            Choice::Program { program, timeout } => {
                Subject::Program(Box::new(ProgramOracle::new(problem, program, *timeout)))
            }
            Choice::Solver(name) => {
                let rules = problem.rules().with_context(|| {
                    format!(
                        "{} has no built-in solver; name a program to test",
                        problem.name()
                    )
                })?;
                Subject::Solver(rules.solver(name)?)
            }
        };
        Ok(Oracle { problem, subject })
    }

    pub(super) fn empty_run(&self, problem: &impl Problem) -> Run {
        Run {
            problem: problem.name().to_owned(),
            subject: self.label.clone(),
            ..Run::default()
        }
    }

    /// What a command line must start with for the program to be built in the same way.
    fn environment(&self) -> String {
        let setting = match &self.choice {
            Choice::Program { program, .. } => program.tool_override(),
            Choice::Solver(_) => None,
        };
        let assign = |(name, value): (_, String)| format!("{name}={} ", command_line([&*value]));
        setting.map(assign).unwrap_or_default()
    }

    /// A finding as far as the witness alone tells it. `path` is where its input can be replayed from.
    pub(super) fn finding<P: Problem>(
        &self,
        problem: &P,
        witness: Witness<P::Case>,
        path: Option<&Path>,
    ) -> Finding {
        let Witness { case, failure } = witness;
        let path = path.map(|path| path.display().to_string());
        let replay = path.as_deref().map(|path| {
            let path = if path.starts_with('-') {
                format!("./{path}")
            } else {
                path.to_owned()
            };
            let options = [problem.arguments(), self.arguments.clone()].concat();
            let words = ["sharkfuzz", "replay", &path].into_iter();
            self.environment() + &command_line(words.chain(options.iter().map(String::as_str)))
        });
        Finding {
            kind: failure.kind(),
            detail: failure.detail,
            input: case.to_string(),
            expected: failure.expected,
            actual: failure.actual,
            path,
            diagnosis: None,
            round: failure.round,
            line: failure.identity.line,
            source: failure.source,
            stderr: failure.stderr,
            numbers: problem.weight(&case).numbers,
            shrinking: None,
            clues: Vec::new(),
            replay,
            explanation: None,
        }
    }
}
