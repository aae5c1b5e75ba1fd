//! What decides whether an output is as good as the right one: rules for comparing them, or a checker.

use std::sync::Arc;

use anyhow::Result;

use crate::case::Case;
use crate::subject::execution::{Execution, Mode};
use crate::subject::panic;
use crate::text::same_tokens;
use crate::verdict::compare::Rules;

#[derive(Clone)]
pub enum Comparison {
    Rules(Rules),
    Checker(Arc<dyn Checker>),
}

/// A program of the user's that judges outputs, for a problem with several right answers.
pub trait Checker: Send + Sync {
    /// The checker's message if it rejects the output. The message may be empty.
    fn objection(
        &self,
        case: &Case,
        expected: Option<&str>,
        actual: &str,
        mode: Mode,
    ) -> Result<Option<String>>;

    /// Whether each run has ended well and is accepted in one warm batch. The list may end before the
    /// runs do.
    fn accepted(
        &self,
        _cases: &[Case],
        _answers: &[Option<String>],
        _runs: &[Execution],
    ) -> Result<Vec<bool>> {
        Ok(Vec::new())
    }

    /// Fails if the checker accepts nonsense on all of these cases, which come with their right
    /// answers.
    fn audit(&self, _passes: &[(&Case, String)]) -> Result<()> {
        Ok(())
    }

    /// Whether it can judge an output with no right answer.
    fn judges_alone(&self) -> bool {
        false
    }

    /// A remark, if the checker has been unable to judge some output without a right answer.
    fn remark(&self) -> Option<String> {
        None
    }
}

impl Default for Comparison {
    fn default() -> Self {
        Self::Rules(Rules::default())
    }
}

/// A function of the user's that says whether a right output and another agree.
struct Agreement<F>(F);

impl<F: Fn(&str, &str) -> bool + Send + Sync> Checker for Agreement<F> {
    fn objection(
        &self,
        _: &Case,
        right: Option<&str>,
        actual: &str,
        _: Mode,
    ) -> Result<Option<String>> {
        // The line break at the end of each text is not the function's own.
        let bare = |text| str::strip_suffix(text, '\n').unwrap_or(text);
        let agree = panic::catch(|| right.is_none_or(|it| self.0(bare(it), bare(actual))));
        Ok((!agree.map_err(|it| it.into_error("`agree_if`"))?).then(String::new))
    }
}

impl Comparison {
    pub(crate) fn by(agree: impl Fn(&str, &str) -> bool + Send + Sync + 'static) -> Self {
        Self::Checker(Arc::new(Agreement(agree)))
    }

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

    /// Whether an output that may be far off agrees with the right one. A checker that fails on it is
    /// taken to reject it.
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
