//! Finds a program whose answer depends on the order of a set, and so on the hash seed.
//!
//! A search runs under one hash seed, so that it can be repeated. Some of its passes are then run
//! again under others.

use std::time::Duration;

use anyhow::Result;

use super::{Ask, Judge};
use crate::case::Case;
use crate::finding::Finding;
use crate::subject::execution::Mode;
use crate::system::parallel;
use crate::verdict::{Failure, Identity, Kind};

/// How many other seeds are tried. Two elements keep their order under all of them once in 4,096 times.
pub(crate) const HASH_SEEDS: u32 = 12;

const ERROR: &str = "hash seed";

pub(crate) struct HashSeeds {
    /// A judge for each other seed, with the variable setting that gives the seed. There are none if no
    /// seed can matter.
    judges: Vec<(Box<dyn Judge>, Option<String>)>,
}

impl HashSeeds {
    pub(crate) fn new(judge: &dyn Judge) -> Self {
        let reseeded = |seed| {
            let (subject, setting) = judge.subject().inspector().with_hash_seed(seed)?;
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

    /// A case among these passes that fails under another seed. Each seed runs the passes in order,
    /// until it has used `cpu` of CPU time.
    pub(crate) fn first_failure(
        &self,
        passes: &[Case],
        cpu: Duration,
        limit: Duration,
        jobs: usize,
    ) -> Result<Option<Finding>> {
        for judges in self.judges.chunks(jobs) {
            let suspects =
                parallel::map(judges, jobs, |it| first_suspect(&*it.0, passes, cpu, limit));
            for suspect in suspects {
                if let Some(case) = suspect?
                    && let Some(failure) = self.fresh_failure(case, limit)?
                {
                    return Ok(Some(Finding::new(case.clone(), failure)));
                }
            }
        }
        Ok(None)
    }

    /// A fresh process need not have the order of a warm one, so this tries every seed.
    fn fresh_failure(&self, case: &Case, limit: Duration) -> Result<Option<Failure>> {
        for (judge, setting) in &self.judges {
            let seen = judge.judge(case, Mode::Fresh, limit, Ask::Briefly)?.verdict;
            if seen.has_failed()
                && let verdict = judge.confirm(case, &seen, limit)?
                && let Some(failure) = verdict.failure().filter(|_| verdict.has_failed())
            {
                return Ok(Some(seed_dependent(failure.clone(), setting)));
            }
        }
        Ok(None)
    }
}

fn first_suspect<'a>(
    judge: &dyn Judge,
    mut passes: &'a [Case],
    mut cpu: Duration,
    limit: Duration,
) -> Result<Option<&'a Case>> {
    while !passes.is_empty() && !cpu.is_zero() {
        let runs = judge.judge_some(&passes[..passes.len().min(64)], limit)?;
        if let Some(place) = runs.iter().position(|it| it.verdict.has_failed()) {
            return Ok(Some(&passes[place]));
        }
        // A tenth of the wall time counts too, so that a program which sleeps uses up its share.
        cpu = cpu.saturating_sub(runs.iter().map(|it| it.cpu.max(it.elapsed / 10)).sum());
        passes = &passes[runs.len()..];
    }
    Ok(None)
}

fn seed_dependent(failure: Failure, setting: &Option<String>) -> Failure {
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
