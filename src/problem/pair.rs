//! Makes a problem of a description and two Rust functions.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use sharkfuzz_problems::Text;

use super::Problem;
use super::name::check_name;
use crate::case::{Case, fingerprint};
use crate::compare::Rules;
use crate::corpus::{Home, Source};
use crate::input::described::Described;
use crate::input::description::Description;
use crate::input::description::diagnostic::Snippet;
use crate::judge::comparison::Comparison;
use crate::judge::reference::Trusted;
use crate::subject::function::{Calls, Function};

/// Answers a case of the description.
pub(crate) type Solve = Arc<dyn Fn(&Description, &Case) -> String + Send + Sync>;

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
        ensure!(
            self.rules
                .tolerance
                .is_none_or(|it| (0.0..=1.0).contains(&it)),
            "the tolerance of {name} must be from 0 to 1"
        );
        let text = Text::new(name, &self.description)?;
        let description = Description::parse(&Snippet::whole(&text), &[]);
        let description = Arc::new(description.map_err(|error| error.in_text(&text))?);
        let function = |role: &str, solve: &Option<Solve>| {
            let solve = solve
                .clone()
                .ok_or_else(|| anyhow!("{name} has no {role}; give it one with `.{role}(...)`"))?;
            let description = Arc::clone(&description);
            anyhow::Ok(Function::new(
                move |case| solve(&description, case),
                calls.clone(),
            ))
        };
        let right = Arc::new(function("reference", &self.reference)?);
        let subject = function("subject", &self.subject)?;
        let caps = description.caps(caps)?;
        let inputs = Arc::new(Described::new(description, text, caps, None));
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
                home: Home::Description(fingerprint(&self.description)),
            }),
            reference: Some(Arc::new(reference)),
            right_program: Some(title.into()),
            comparison: Comparison::Rules(self.rules),
            ..Problem::new(name, inputs)
        };
        Ok((problem, subject))
    }
}
