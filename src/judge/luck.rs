//! Finds a program that is right only by luck: one whose answer hangs on the order of a set.
//!
//! A search runs under one hash seed, so that it can be repeated. Some of its passes are then run
//! again under others.

use std::time::Duration;

use anyhow::Result;

use super::Judge;
use crate::case::Case;
use crate::parallel;
use crate::verdict::{Failure, Identity, Kind, Verdict, Witness};

/// Two elements come in the same order under all of these once in 4,096 times.
pub(crate) const HASH_SEEDS: u32 = 12;

const ERROR: &str = "hash seed";

pub(crate) struct Luck {
    /// For each other seed, with the setting that gives it. There are none if no seed can matter.
    judges: Vec<(Box<dyn Judge>, Option<String>)>,
}

impl Luck {
    pub(crate) fn new(judge: &dyn Judge) -> Self {
        let reseeded = |seed| {
            let (subject, setting) = judge.subject().with_hash_seed(seed)?;
            Some((judge.with_subject(subject)?, setting))
        };
        Self {
            judges: (1..=HASH_SEEDS).map_while(reseeded).collect(),
        }
    }

    pub(crate) fn may_matter(&self) -> bool {
        !self.judges.is_empty()
    }

    pub(crate) fn is_cause_of(identity: &Identity) -> bool {
        identity.kind == Kind::Flaky && identity.error == ERROR
    }

    /// A case among these passes that fails under another seed. Each seed gets through them until
    /// it has had this much CPU time.
    pub(crate) fn first_failure(
        &self,
        passes: &[Case],
        cpu: Duration,
        limit: Duration,
        jobs: usize,
    ) -> Result<Option<Witness>> {
        for judges in self.judges.chunks(jobs) {
            let found = parallel::map(judges, jobs, |(judge, setting)| {
                let found = first_failure(&**judge, passes, cpu, limit)?;
                anyhow::Ok(found.map(|Witness { case, failure }| Witness {
                    case,
                    failure: by_luck(failure, setting),
                }))
            });
            if let Some(found) = found.into_iter().find_map(Result::transpose) {
                return found.map(Some);
            }
        }
        Ok(None)
    }
}

fn first_failure(
    judge: &dyn Judge,
    mut passes: &[Case],
    mut cpu: Duration,
    limit: Duration,
) -> Result<Option<Witness>> {
    let fails = |it: &Verdict| it.failure().is_some() && !it.has_ended_well();
    let mut is_first = true;
    while !passes.is_empty() && !cpu.is_zero() {
        let runs = judge.judge_some(&passes[..passes.len().min(64)], limit)?;
        for (case, run) in passes.iter().zip(&runs) {
            if fails(&run.verdict) {
                // If only a warm run fails, this seed has nothing more to tell.
                let verdict = judge.confirm(case, &run.verdict, limit)?;
                let failure = verdict.failure().filter(|_| fails(&verdict)).cloned();
                return Ok(failure.map(|failure| Witness {
                    case: case.clone(),
                    failure,
                }));
            }
            // The first run also loads the program.
            if !std::mem::take(&mut is_first) {
                cpu = cpu.saturating_sub(run.cpu);
            }
        }
        passes = &passes[runs.len()..];
    }
    Ok(None)
}

fn by_luck(failure: Failure, setting: &Option<String>) -> Failure {
    let with = setting.as_deref().unwrap_or("another hash seed");
    Failure {
        identity: Identity {
            is_note: false,
            kind: Kind::Flaky,
            error: ERROR.to_owned(),
            line: None,
        },
        detail: format!(
            "its answer hangs on the order of a set or on a hash, which the judge's run draws anew; with {with}: {}",
            failure.detail
        ),
        setting: setting.clone(),
        ..failure
    }
}
