//! Audits the user's right program and checker, before a subject is blamed or passed on their word.

use anyhow::{Result, bail};

use super::Ask;
use super::comparison::Comparison;
use super::sanitizer::HarmlessReports;
use crate::case::{Case, FileOrigin};
use crate::finding::Finding;
use crate::oracle::Oracle;
use crate::subject::Subject;
use crate::system::interrupt::Interrupted;
use crate::text::indented;
use crate::verdict::Kind;

/// An audit runs at most this many passes, since each takes a process.
const PASSES: usize = 16;

/// Removes the findings that may be the right program's fault, and tests the checker if only notes
/// are left. Returns a message for each fault of a helper. `right_passes` are the passes whose answer
/// was compared.
pub(crate) fn audit_helpers(
    oracle: &Oracle<'_>,
    findings: &mut Vec<Finding>,
    passes: &[Case],
    right_passes: &[Case],
) -> Vec<String> {
    let mut faults = Vec::new();
    let mut is_sound = |audit: Result<()>| {
        let fault = audit.err().filter(|error| !error.is::<Interrupted>());
        faults.extend(fault.iter().map(|error| format!("{error:#}")));
        fault.is_none()
    };
    findings.retain(|it| is_sound(audit_right_program(oracle, it, right_passes)));
    if findings.iter().all(Finding::is_note) {
        is_sound(audit_checker(oracle, passes));
    }
    faults
}

/// The right program, if only its word stands behind the failure.
fn sole_witness<'a>(
    oracle: &'a Oracle<'_>,
    Finding { case, failure, .. }: &Finding,
) -> Option<&'a dyn Subject> {
    let rests_on_answer =
        matches!(failure.kind(), Kind::WrongAnswer | Kind::StrayOutput) && !failure.is_unchecked;
    let is_borne_out = case
        .file()
        .is_some_and(|it| it.origin == FileOrigin::Problem && it.answer.is_some());
    oracle
        .right_program()
        .filter(|_| rests_on_answer && !is_borne_out)
}

/// Starts the sanitized build that this finding's audit needs, so that the report need not wait for it.
pub(crate) fn prepare_audit(oracle: &Oracle<'_>, finding: &Finding) {
    if let Some(right) = sole_witness(oracle, finding) {
        right.inspector().sanitizer(false);
    }
}

/// Fails if the right program's other runs, or the sanitizer, show that a wrong answer may be its
/// fault. `passes` are cases on which the two programs agree.
fn audit_right_program(oracle: &Oracle<'_>, finding: &Finding, passes: &[Case]) -> Result<()> {
    let (case, right) = (&finding.case, sole_witness(oracle, finding));
    if let Some(trusted) = right.and(oracle.reference.trusted()) {
        trusted.audit()?;
    }
    let Some(program) = right.filter(|it| it.inspector().sanitizer(true).is_some()) else {
        return Ok(());
    };
    let (reports, mut sanitized) = (HarmlessReports::default(), oracle.sanitized());
    sanitized.program = program;
    let mut open = reports.on(sanitized, case, false)?;
    for pass in passes.iter().take(PASSES) {
        if open.iter().all(|it| it.identity.is_note) {
            break;
        }
        reports.on(sanitized, pass, true)?;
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
fn audit_checker(oracle: &Oracle<'_>, passes: &[Case]) -> Result<()> {
    let Comparison::Checker(checker) = &oracle.problem.comparison else {
        return Ok(());
    };
    let mut answered = Vec::new();
    for case in passes.iter().take(PASSES) {
        answered.push((case, oracle.expected(case, Ask::Known)?));
    }
    checker.audit(&answered)
}
