//! Who says whether an output is as good as the right one: rules for comparing them, or a checker.

use std::sync::Arc;

use anyhow::Result;

use crate::case::Case;
use crate::subject::execution::{Execution, Mode};
use crate::text::same_tokens;
use crate::verdict::compare::Rules;

#[derive(Clone)]
pub enum Comparison {
    Rules(Rules),
    Checker(Arc<dyn Checker>),
}

/// A program of the user's that judges outputs, for a problem with several right answers.
pub trait Checker: Send + Sync {
    /// Its message, which may be empty, if it rejects the output.
    fn objection(
        &self,
        case: &Case,
        expected: Option<&str>,
        actual: &str,
        mode: Mode,
    ) -> Result<Option<String>>;

    /// For the first of these runs, whether each has ended well and one warm batch accepts it.
    fn accepted(
        &self,
        cases: &[Case],
        answers: &[Option<String>],
        runs: &[Execution],
    ) -> Result<Vec<bool>>;

    /// Fails if it accepts nonsense on all of these cases, which come with their right answers.
    fn audit(&self, passes: &[(&Case, String)]) -> Result<()>;

    /// Says so if it has been unable to judge some output without a right answer.
    fn remark(&self) -> Option<String>;
}

impl Default for Comparison {
    fn default() -> Self {
        Self::Rules(Rules::default())
    }
}

impl Comparison {
    /// Whether two outputs that are both meant to be right agree.
    pub(crate) fn accepts(&self, case: &Case, expected: &str, actual: &str) -> Result<bool> {
        match self {
            _ if expected == actual => Ok(true),
            Self::Rules(rules) => Ok(rules.accept(expected, actual)),
            Self::Checker(checker) => Ok(checker
                .objection(case, Some(expected), actual, Mode::Fastest)?
                .is_none()),
        }
    }

    /// Like [`Comparison::accepts`], for an output that may be far off. A checker may fail on that.
    pub fn agrees(&self, case: &Case, expected: &str, other: &str) -> bool {
        self.accepts(case, expected, other).unwrap_or(false)
    }

    /// Like [`Comparison::agrees`], for an answer in a file, whose spacing an editor may have changed.
    pub(crate) fn agrees_with_stored(&self, case: &Case, right: &str, stored: &str) -> bool {
        same_tokens(right, stored) || self.agrees(case, right, stored)
    }

    /// Whether the right output is the only one, but for its spacing.
    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Rules(rules) if rules.are_plain())
    }
}
