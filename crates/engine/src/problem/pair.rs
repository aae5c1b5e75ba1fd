//! Makes a problem of a description and two Rust functions.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use sharkfuzz_describe::Description;

use super::Problem;
use super::name::check_name;
use crate::case::Case;
use crate::corpus::{Home, Source};
use crate::input::Inputs;
use crate::input::described::Described;
use crate::judge::comparison::Comparison;
use crate::judge::reference::Trusted;
use crate::subject::function::{Calls, Function};
use crate::verdict::compare::Rules;

/// Answers a case of the description.
pub(crate) type Solve = Arc<dyn Fn(&Case) -> String + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Pair {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) reference: Option<Solve>,
    pub(crate) subject: Option<Solve>,
    pub(crate) rules: Rules,
}

impl Pair {
    /// The problem, and the function to test on it.
    pub(crate) fn open(
        &self,
        calls: Calls,
        caps: &[(String, i128)],
        timeout: Duration,
    ) -> Result<(Problem, Function)> {
        let name = &self.name;
        check_name(name).map_err(|cause| anyhow!("`{name}` cannot name a problem: {cause}"))?;
        let tolerance = self.rules.tolerance.unwrap_or(0.0);
        ensure!(
            (0.0..=1.0).contains(&tolerance),
            "the tolerance of {name} must be from 0 to 1"
        );
        let description = Description::new(name, &self.description)?;
        let function = |role: &str, solve: &Option<Solve>| {
            let missing = || anyhow!("{name} has no {role}; give it one with `.{role}(...)`");
            let solve = solve.clone().ok_or_else(missing)?;
            anyhow::Ok(Function::new(move |case| solve(case), calls.clone()))
        };
        let right = Arc::new(function("reference", &self.reference)?);
        let subject = function("subject", &self.subject)?;
        let caps = description.caps(caps)?;
        let inputs = Inputs::from(Described::new(description, caps, None));
        // A function takes no time to start.
        let (title, startup) = ("the reference", Some(Duration::ZERO));
        let reference = Trusted::new(
            title.into(),
            right,
            inputs.clone(),
            Comparison::Rules(self.rules),
            timeout,
            startup,
        );
        let problem = Problem {
            source: Some(Source {
                arguments: Vec::new(),
                one_answer: self.rules.are_plain(),
                home: Home::of_description(&self.description),
            }),
            reference: Some(Arc::new(reference)),
            right_program: Some(title.into()),
            comparison: Comparison::Rules(self.rules),
            ..Problem::new(name, inputs)
        };
        Ok((problem, subject))
    }
}
