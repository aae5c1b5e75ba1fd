//! Asks the user's validator and checker, in testlib's conventions.

use std::time::Duration;

use anyhow::Result;

use super::helper::{Helper, last_words};
use super::shown;
use crate::program::{EXIT_CODE, End, Job, Mode, Run};

/// Errors that come from a program's own text, whatever its input.
const OWN_FAULTS: [&str; 5] = [
    "AttributeError",
    "ImportError",
    "ModuleNotFoundError",
    "NameError",
    "ReferenceError",
];

/// Why the validator refused an input in this run, if it did. Nearly any crash refuses, so that
/// `assert` will do for a validator.
pub(super) fn objection(validator: &Helper, run: &Run, input: &str) -> Result<Option<String>> {
    let crash = match &run.end {
        End::Finished => return Ok(None),
        End::Crashed(crash) if !OWN_FAULTS.contains(&crash.error.as_str()) => crash,
        _ => return Err(validator.failure(run, "on this input", Some(input))),
    };
    let printed = run
        .stdout
        .head
        .lines()
        .next_back()
        .map(|line| super::cut_short(line, 200));
    let words = last_words(run)
        .or(printed)
        .unwrap_or_else(|| crash.error.clone());
    let place = crash
        .line
        .map(|line| format!(" at its line {line}"))
        .unwrap_or_default();
    Ok(Some(format!(
        "{validator} rejects it{place}: {}",
        words.trim_start_matches("FAIL ")
    )))
}

/// Whether the validator accepts a shrinker's guess. One that hangs on a wrong count has said no.
pub(super) fn admits(validator: &Helper, input: &str) -> Result<bool> {
    // A second, and another for each megabyte.
    let timeout = Duration::from_micros(1_000_000 + input.len() as u64);
    let run = validator.run(
        &Job {
            timeout,
            ..validator.job(input)
        },
        Mode::Fastest,
    )?;
    Ok(run.end == End::Finished)
}

/// Whether the checker accepts an output.
pub(super) fn accepts(checker: &Helper, input: &str, expected: &str, actual: &str) -> Result<bool> {
    if verdict(checker, input, expected, actual)?.is_ok() {
        return Ok(true);
    }
    // A checker that rejects everything would condemn any program.
    match verdict(checker, input, expected, expected)? {
        Ok(()) => Ok(false),
        Err(run) => {
            let words = last_words(&run)
                .map(|words| format!("\nit said: {words}"))
                .unwrap_or_default();
            anyhow::bail!(
                "{checker} rejects the right program's own output on this input:\n{}{words}",
                shown(input)
            )
        }
    }
}

/// The inner error is the run that rejected the output.
fn verdict(checker: &Helper, input: &str, expected: &str, actual: &str) -> Result<Result<(), Run>> {
    /// Wrong answer, presentation error, extra output, missing output. 3 is the checker's failure.
    const REJECTIONS: [i32; 4] = [1, 2, 4, 8];
    let files = [
        ("case.in", input),
        ("actual.out", actual),
        ("expected.out", expected),
    ];
    let args = files.map(|(name, _)| name);
    let run = checker.run(
        &Job {
            args: &args,
            files: &files,
            ..checker.job("")
        },
        Mode::Fresh,
    )?;
    match &run.end {
        End::Finished => Ok(Ok(())),
        // An uncaught exception ends with 1 too, but is known by its name.
        End::Crashed(crash)
            if REJECTIONS
                .iter()
                .any(|code| crash.error == format!("{EXIT_CODE} {code}")) =>
        {
            Ok(Err(run))
        }
        _ => {
            let on = format!(
                "on the output `{}` for this input",
                super::excerpt(actual.trim())
            );
            Err(checker.failure(&run, &on, Some(input)))
        }
    }
}

/// Whether the outputs have the same tokens, but for numbers within the tolerance, absolute or relative.
pub(super) fn is_close(expected: &str, actual: &str, tolerance: f64) -> bool {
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
