//! Doubts the user's helpers, before a program is blamed or passed on their word.

use anyhow::{Result, bail};

use super::Ask;
use super::comparison::Comparison;
use super::sanitizer::{Reports, Sanitized};
use crate::case::{Case, Origin};
use crate::finding::Finding;
use crate::oracle::Oracle;
use crate::text::indented;
use crate::verdict::Kind;

/// So many passes are enough to learn from, since each takes a process.
const PASSES: usize = 16;

/// Fails if a wrong answer may be the right program's own. `passes` are cases on which the two agree.
pub(crate) fn doubt_right_program(
    oracle: &Oracle<'_>,
    Finding { case, failure, .. }: &Finding,
    passes: &[Case],
) -> Result<()> {
    let rests_on_answer =
        matches!(failure.kind(), Kind::WrongAnswer | Kind::StrayOutput) && !failure.is_unchecked;
    let is_borne_out = case
        .file()
        .is_some_and(|it| it.origin == Origin::Problem && it.answer.is_some());
    let right = oracle
        .reference
        .trusted()
        .map(|it| &*it.subject)
        .filter(|_| rests_on_answer && !is_borne_out);
    let Some(program) = right.filter(|it| it.inspector().sanitizer(true).is_some()) else {
        return Ok(());
    };
    let (reports, program) = (
        Reports::default(),
        Sanitized {
            program,
            ..oracle.sanitized()
        },
    );
    let mut open = reports.on(program, case, false)?;
    for pass in passes.iter().take(PASSES) {
        if open.iter().all(|it| it.identity.is_note) {
            break;
        }
        reports.on(program, pass, true)?;
        open.iter_mut().for_each(|it| reports.revise(it));
    }
    let Some(report) = open.iter().find(|it| !it.identity.is_note) else {
        return Ok(());
    };
    bail!(
        "the two programs differ on this input, but the right program {} has {} there: {}\n{}\nmend it, or keep to smaller inputs with --max",
        oracle.problem.right_program.as_deref().unwrap_or_default(),
        report.detail,
        report.source.as_deref().unwrap_or_default(),
        indented(&case.text()),
    )
}

/// Fails if the checker takes nonsense for an answer on all of these cases, which have passed.
pub(crate) fn doubt_checker<'a>(
    oracle: &Oracle<'_>,
    passes: impl Iterator<Item = &'a Case>,
) -> Result<()> {
    let Comparison::Checker(checker) = &oracle.problem.comparison else {
        return Ok(());
    };
    let answered = |case| {
        Ok((
            case,
            oracle
                .reference
                .answer(case, Ask::Known)?
                .unwrap_or_default(),
        ))
    };
    checker.audit(
        &passes
            .take(PASSES)
            .map(answered)
            .collect::<Result<Vec<_>>>()?,
    )
}
