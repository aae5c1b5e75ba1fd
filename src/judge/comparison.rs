//! Whether an output is as good as the right one: by tokens, within a tolerance, or by a checker.

use std::sync::Arc;

use anyhow::Result;

use crate::case::Case;
use crate::execution::{End, Execution, Mode};
use crate::program::{Helper, Job};
use crate::text::{excerpt, indented, same_tokens};

#[derive(Clone, Default)]
pub(crate) enum Comparison {
    #[default]
    Tokens,
    /// Numbers may differ by this much, absolutely or relatively.
    Tolerance(f64),
    /// A program in testlib's conventions.
    Checker(Arc<Helper>),
}

impl Comparison {
    pub(crate) fn accepts(&self, case: &Case, expected: &str, actual: &str) -> Result<bool> {
        match self {
            _ if same_tokens(expected, actual) => Ok(true),
            Self::Tokens => Ok(false),
            Self::Tolerance(tolerance) => Ok(is_close(expected, actual, *tolerance)),
            Self::Checker(checker) => checker_accepts(checker, &case.text(), expected, actual),
        }
    }
}

fn checker_accepts(checker: &Helper, input: &str, expected: &str, actual: &str) -> Result<bool> {
    if verdict(checker, input, expected, actual)?.is_ok() {
        return Ok(true);
    }
    // A checker that rejects everything would condemn any program.
    match verdict(checker, input, expected, expected)? {
        Ok(()) => Ok(false),
        Err(run) => anyhow::bail!(
            "{checker} rejects the right program's own output on this input:\n{}{}",
            indented(input),
            run.quote()
        ),
    }
}

/// The inner error is the run that rejected the output.
fn verdict(
    checker: &Helper,
    input: &str,
    expected: &str,
    actual: &str,
) -> Result<Result<(), Execution>> {
    /// Wrong answer, presentation error, extra output, missing output. 3 is the checker's failure.
    const REJECTIONS: [i32; 4] = [1, 2, 4, 8];
    let files = [
        ("case.in", input),
        ("actual.out", actual),
        ("expected.out", expected),
    ];
    let args = files.map(|(name, _)| name);
    let run = checker.execute(
        &Job {
            args: &args,
            files: &files,
            ..checker.job("")
        },
        Mode::Fresh,
    )?;
    match &run.end {
        End::Finished => Ok(Ok(())),
        End::Crashed(crash)
            if crash
                .exit_code
                .is_some_and(|code| REJECTIONS.contains(&code)) =>
        {
            Ok(Err(run))
        }
        _ => {
            let on = format!("on the output `{}` for this input", excerpt(actual));
            Err(run.error(checker, &on, Some(input)))
        }
    }
}

/// Whether the outputs have the same tokens, but for numbers within the tolerance, absolute or relative.
fn is_close(expected: &str, actual: &str, tolerance: f64) -> bool {
    let number = |token: &str| {
        token
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
    };
    let mut actual = actual.split_whitespace();
    let all_match = expected.split_whitespace().all(|right| {
        actual
            .next()
            .is_some_and(|given| match (number(right), number(given)) {
                // The slack keeps an error of exactly the tolerance from failing by rounding.
                (Some(right), Some(given)) => {
                    (right - given).abs() <= tolerance * right.abs().max(1.0) * (1.0 + 1e-9)
                }
                _ => right == given,
            })
    });
    all_match && actual.next().is_none()
}

#[cfg(test)]
mod tests {
    use super::is_close;

    #[test]
    fn a_tolerance_is_absolute_or_relative_and_spares_words() {
        assert!(is_close("Case 0.5 1000000", "Case 0.501\n1001000", 1e-3));
        for wrong in [
            "Case 0.502 1000000",
            "case 0.5 1000000",
            "Case nan 1000000",
            "Case 0.5",
            "Case 0.5 1000000 1",
        ] {
            assert!(!is_close("Case 0.5 1000000", wrong, 1e-3), "{wrong}");
        }
    }
}
