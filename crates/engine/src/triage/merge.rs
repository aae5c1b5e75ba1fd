//! One bug may show as several findings. This module keeps the gravest of them.

use std::collections::HashSet;

use crate::finding::Finding;
use crate::system::sort;
use crate::verdict::Kind;

/// Drops the findings that repeat another, and returns the rest in the order of the report.
pub(crate) fn merge(mut all: Vec<Finding>) -> Vec<Finding> {
    sort::by_key(&mut all, |it| {
        let cause = (it.cause.is_none(), it.diagnosis());
        (it.identity().clone(), cause, it.case.weight())
    });
    let mut keys = HashSet::new();
    all.retain(|it| keys.insert(it.key()));
    let mut kept: Vec<Finding> = Vec::new();
    for finding in all {
        if !kept.iter().any(|graver| is_same_bug(graver, &finding)) {
            kept.push(finding);
        }
    }
    kept
}

fn is_same_bug(graver: &Finding, other: &Finding) -> bool {
    let reported = |it: &Finding| it.sanitizer.as_ref().and_then(|it| it.identity.line);
    let is_same = |line: Option<u32>, other: Option<u32>| line.is_some() && line == other;
    let (first, second) = (graver.identity(), other.identity());
    let is_signal = |error: &str| error.starts_with("SIG");
    match (first.kind, second.kind) {
        _ if other.cause.is_some() => false,
        // It is chance which signal a stray pointer causes.
        (Kind::Crash, Kind::Crash) => {
            is_same(first.line, second.line) && is_signal(&first.error) && is_signal(&second.error)
        }
        (_, Kind::Timeout | Kind::Flaky) | (Kind::Crash | Kind::Timeout, Kind::WrongAnswer) => {
            is_same(first.line.or(reported(graver)), reported(other))
        }
        (_, Kind::UndefinedBehavior) => {
            is_same(first.line, second.line) || is_same(reported(graver), second.line)
        }
        // A loop that never ends fills the memory on some inputs before the time is up.
        (Kind::Timeout, Kind::Memory) => graver.case.text() == other.case.text(),
        (Kind::Timeout | Kind::Slow, Kind::Slow | Kind::Inconclusive)
        | (Kind::Memory, Kind::MemoryLimit) => true,
        _ => false,
    }
}
