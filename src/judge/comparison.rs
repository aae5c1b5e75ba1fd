//! Who says whether an output is as good as the right one: rules for comparing them, or a checker.

use anyhow::Result;

use super::checker::Checker;
use crate::case::Case;
use crate::compare::Rules;
use crate::execution::Mode;
use crate::text::same_tokens;

#[derive(Clone)]
pub(crate) enum Comparison {
    Rules(Rules),
    Checker(Checker),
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
                .objection(case, expected, actual, Mode::Fastest)?
                .is_none()),
        }
    }

    /// Like [`Comparison::accepts`], for an output that may be far off. A checker may fail on that.
    pub(crate) fn agrees(&self, case: &Case, expected: &str, other: &str) -> bool {
        self.accepts(case, expected, other).unwrap_or(false)
    }

    /// Like [`Comparison::agrees`], for an answer in a file, whose spacing an editor may have changed.
    pub(crate) fn agrees_with_stored(&self, case: &Case, right: &str, stored: &str) -> bool {
        same_tokens(right, stored) || self.agrees(case, right, stored)
    }

    /// Whether the right output is the only one, but for its spacing.
    pub(crate) fn is_plain(&self) -> bool {
        matches!(self, Self::Rules(rules) if rules.are_plain())
    }
}
