//! A crash of optimised C or C++ has no line, so the sanitizer build supplies one.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{Class, Membership};
use crate::oracle::ProgramOracle;
use crate::problem::Problem;
use crate::program::EXIT_CODE;
use crate::verdict::{Failure, Identity, Kind, Verdict, Witness};

/// How many of a native crash's cases go through the sanitizer, in search of different lines.
const CRASHES_TO_LOCATE: usize = 16;

pub(super) fn is_native_crash(identity: &Identity) -> bool {
    identity.kind == Kind::Crash && identity.line.is_none() && identity.error != EXIT_CODE
}

pub(super) fn sanitizer_line<P: Problem>(
    program: &ProgramOracle<'_, P>,
    case: &P::Case,
) -> Result<Option<u32>> {
    Ok(program
        .sanitize(case)?
        .identity()
        .and_then(|identity| identity.line))
}

pub(super) fn split_by_line<'b, P: Problem>(
    program: &ProgramOracle<'_, P>,
    samples: &[&'b Witness<P::Case>],
) -> Result<Vec<Class<'b, P::Case>>> {
    let mut by_line = BTreeMap::<u32, Vec<_>>::new();
    if program.program.has_sanitizer(true) {
        for &witness in samples.iter().take(CRASHES_TO_LOCATE) {
            if let Some(line) = sanitizer_line(program, &witness.case)? {
                by_line.entry(line).or_default().push(witness);
            }
        }
    }
    Ok(by_line
        .into_iter()
        .map(|(line, samples)| Class {
            samples,
            membership: Membership::AtLine(line),
        })
        .collect())
}

/// Gives a crash of the optimised build the line that the sanitizer build reports.
pub(crate) fn locate<P: Problem>(
    program: &ProgramOracle<'_, P>,
    case: &P::Case,
    crash: &mut Failure,
) -> Result<()> {
    if is_native_crash(&crash.identity)
        && program.program.has_sanitizer(true)
        && let Verdict::Fail(report) = program.sanitize(case)?
    {
        let error = crash.identity.error.clone();
        let located = Failure {
            source: report.source,
            stderr: report.stderr,
            ..crash.clone()
        };
        *crash = located.raised(&error, report.identity.line);
    }
    Ok(())
}
