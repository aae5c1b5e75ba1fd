//! Keeps a search from passing a subject on too few cases. A search whose time is up goes on until it
//! has run the user's stored cases and enough others.

use std::time::Duration;

use anyhow::anyhow;
use sharkfuzz_describe::counted;

use super::plan::Plan;
use super::retained::Retained;
use super::run::{self, SearchContext, SearchOutcome};
use super::tally::HANDFUL;
use crate::case::Case;
use crate::input::Cases;
use crate::input::source::CaseSource;
use crate::schedule::budget::Budget;
use crate::schedule::lane::Lane;
use crate::system::interrupt;
use crate::text::seconds;

/// No search within its budget gets as far as the block with this number.
const LATE_BLOCKS: u64 = 1 << 20;

/// The cases of a source from some block on.
struct Late<'a> {
    source: &'a dyn CaseSource,
    first_block: u64,
}

impl CaseSource for Late<'_> {
    fn lanes(&self) -> Vec<Lane> {
        self.source.lanes()
    }

    fn cases(&self, lane: usize, block: u64) -> (Vec<u64>, Cases<'_>) {
        self.source.cases(lane, self.first_block + block)
    }
}

/// Tries the stored cases, and then those of the source.
pub(crate) fn search<'a>(
    context: SearchContext<'a>,
    stored: &'a [Case],
    source: &dyn CaseSource,
) -> SearchOutcome {
    let (oracle, plan, budget) = (context.oracle, context.plan, context.budget);
    let (inputs, retained) = (
        oracle.inputs(),
        Retained::new(!oracle.problem.mistakes.is_empty()),
    );
    let mut outcome = run::search(context, stored, source, retained);
    let counts = |it: &_| match plan.first {
        true => plan.counts(it),
        false => plan.surely_counts(it),
    };
    let is_pass = |it: &SearchOutcome| {
        it.error.is_none() && !interrupt::requested() && !it.retained.identities().any(counts)
    };
    let go_on = |outcome: &mut SearchOutcome, stored: &[Case], cases, time, first_block: u64| {
        let plan = &Plan {
            cases: Some(cases),
            time,
            shard: None,
            ..*plan
        };
        let context = SearchContext {
            plan,
            budget: Budget::start(time),
            guide: None,
            ..context
        };
        let late = Late {
            source,
            first_block,
        };
        let retained = std::mem::take(&mut outcome.retained);
        let more = run::search(context, stored, &late, retained);
        (outcome.retained, outcome.error) = (more.retained, more.error);
        outcome.elapsed += more.elapsed;
        outcome.tally.merge(more.tally);
    };

    if let Some(overtime) = plan.overtime.filter(|_| plan.time.is_some()) {
        let is_left = |it: &&Case| {
            it.file().is_some() && !outcome.tally.stored_inputs.contains(&it.fingerprint())
        };
        let left = Vec::from_iter(stored.iter().filter(is_left).cloned());
        if !left.is_empty() && is_pass(&outcome) {
            context
                .progress
                .doing("running the rest of the stored cases");
            go_on(&mut outcome, &left, 0, None, 0);
        }

        let missing = |it: &SearchOutcome| {
            let (tally, most) = (&it.tally, plan.cases.unwrap_or(u64::MAX));
            let missing = HANDFUL
                .saturating_sub(tally.inputs.count())
                .min(most.saturating_sub(tally.generated));
            let has_more = || {
                !(tally.generated >= HANDFUL && tally.has_repeats() || tally.has_tried_all(inputs))
            };
            // A shard that has run its share of the cases is done.
            let is_cut_short = plan.shard.is_none() || budget.is_spent();
            Some(missing)
                .filter(|&missing| missing > 0 && is_cut_short && is_pass(it) && has_more())
        };
        let mut first_block = LATE_BLOCKS + plan.block(0);
        while let Some(missing) = missing(&outcome) {
            let left = overtime.saturating_sub(budget.elapsed());
            if left < Duration::from_secs(1) {
                // If the sanitizer has a finding, the report shows that in place of an error.
                let is_silent = outcome.retained.identities().all(|it| it.is_note);
                outcome.error = is_silent.then(|| too_few(&outcome));
                break;
            }
            go_on(&mut outcome, &[], missing, Some(left), first_block);
            first_block += LATE_BLOCKS;
        }
    }
    (outcome.tally.longest, outcome.tally.greatest_memory) =
        (oracle.timer.longest_cpu(), outcome.retained.greatest_memory);
    outcome
}

fn too_few(outcome: &SearchOutcome) -> anyhow::Error {
    let (count, cause) = (
        outcome.tally.inputs.count(),
        outcome.tally.account.slowest(),
    );
    anyhow!(
        "only {} ran in {}, and a pass takes {HANDFUL}: {cause}; raise --time, or keep to smaller inputs with --max or --profile tiny",
        counted(count, "distinct input"),
        seconds(outcome.elapsed)
    )
}
