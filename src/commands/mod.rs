//! What each command does, for any problem. Printing and exit codes are the CLI's.

mod explain;
mod files;
mod hunt;
mod replay;
mod session;
mod stored;
mod verify;

use std::any::Any;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sharkfuzz_problems::Text;

pub(crate) use explain::Form;
pub(crate) use files::{Generate, load};
pub(crate) use hunt::{Stress, report_failure};
pub(crate) use replay::{Input, collect_inputs};
pub(crate) use session::{Choice, Session};
pub(crate) use stored::StoredAnswers;
pub(crate) use verify::Verify;

use crate::problem::{DEFAULT_PROFILE, Problem};
use crate::report::Run;
use crate::rules::{Listing, Rules};

/// A [`Problem`] with its case type hidden, so that the CLI can choose one at run time.
pub(crate) trait AnyProblem: Any + Sync {
    fn folder_name(&self) -> String;
    fn listing(&self) -> Option<Listing>;
    /// Panics unless the text is refused, or is read with nothing lost.
    fn check_reader(&self, text: &Text);
    fn generate(&self, request: &Generate) -> Result<()>;
    fn solve(&self, file: &Path, solver: Option<&str>) -> Result<String>;
    fn validate(&self, file: &Path) -> Result<()>;
    fn explain(&self, file: &Path, form: Form<'_>) -> Result<()>;
    fn stress(&self, session: &Session, request: &Stress) -> Result<Run>;
    fn shrink(&self, session: &Session, file: &Path) -> Result<Run>;
    fn replay(&self, session: &Session, inputs: &[Input]) -> Result<Run>;
    fn verify(&self, session: &Session, request: Verify) -> Result<Run>;
}

impl<P: Problem + 'static> AnyProblem for P {
    fn listing(&self) -> Option<Listing> {
        self.rules().map(Rules::listing)
    }

    fn folder_name(&self) -> String {
        self.name().to_owned()
    }

    fn check_reader(&self, text: &Text) {
        files::check_reader(self, text);
    }

    fn generate(&self, request: &Generate) -> Result<()> {
        files::generate(self, request)
    }

    fn solve(&self, file: &Path, solver: Option<&str>) -> Result<String> {
        files::solve(self, file, solver)
    }

    fn validate(&self, file: &Path) -> Result<()> {
        files::read(self, file).map(drop)
    }

    fn explain(&self, file: &Path, form: Form<'_>) -> Result<()> {
        explain::explain(self, file, form)
    }

    fn stress(&self, session: &Session, request: &Stress) -> Result<Run> {
        hunt::stress(self, session, request)
    }

    fn shrink(&self, session: &Session, file: &Path) -> Result<Run> {
        hunt::shrink(self, session, file)
    }

    fn replay(&self, session: &Session, inputs: &[Input]) -> Result<Run> {
        replay::replay(self, session, inputs)
    }

    fn verify(&self, session: &Session, request: Verify) -> Result<Run> {
        verify::verify(self, session, request)
    }
}

/// The problem's rules, which `purpose` cannot do without.
fn rules_for<'a, P: Problem>(problem: &'a P, purpose: &str) -> Result<&'a dyn Rules<P::Case>> {
    problem.rules().with_context(|| {
        format!(
            "{purpose} needs a built-in problem, and {} is not one",
            problem.name()
        )
    })
}

fn checked_profile<'a>(problem: &impl Problem, profile: Option<&'a str>) -> Result<&'a str> {
    let profile = profile.unwrap_or(DEFAULT_PROFILE);
    let known: Vec<&str> = problem
        .profiles()
        .into_iter()
        .map(|profile| profile.0)
        .collect();
    ensure!(
        known.contains(&profile),
        "{} has no profile `{profile}`; it has {}",
        problem.name(),
        known.join(", ")
    );
    Ok(profile)
}
