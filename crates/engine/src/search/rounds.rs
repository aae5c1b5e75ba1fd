//! The guided cases of a search, in rounds that any workers can share.
//!
//! A round is made from what was seen in all earlier rounds but the latest. So two rounds can run at a
//! time, and the cases are the same in whatever order they end.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::plan::{CasePosition, Plan};
use crate::case::Case;
use crate::guide::{Guide, GuideSetup, GuidedCase, Interest, Large, Observation, observe};
use crate::input::{BLOCK, Cases};
use crate::judge::timing::pacer::Pacer;
use crate::oracle::Oracle;
use crate::subject::observation::Coverage;
use crate::system::clock;
use crate::system::parallel::lock;

pub(super) const ROUND: u64 = 32;
const UNDER_WAY: u64 = 2;

pub(super) struct GuidedRounds<'a> {
    setup: GuideSetup<'a>,
    oracle: &'a Oracle<'a>,
    plan: &'a Plan,
    pacer: &'a Pacer<'a>,
    state: Mutex<RoundsState<'a>>,
    /// How many rounds, from the first on, have been observed in full.
    ended: AtomicU64,
}

#[derive(Default)]
struct RoundsState<'a> {
    /// The guide is made for the first round, which a short search never gets to.
    guide: Option<Guide<'a>>,
    /// The rounds that the guide has not learned from yet, and the number of the first of them.
    open: VecDeque<GuidedRound<'a>>,
    first: u64,
}

struct GuidedRound<'a> {
    /// Each case with its result, which is `None` until the case has run, and `Some(None)` if nothing
    /// was observed.
    candidates: Vec<(GuidedCase, Option<Option<Observation>>)>,
    /// A large case that takes the last place of the round. No later round waits for it.
    large: Option<Large<'a>>,
}

impl<'a> GuidedRounds<'a> {
    pub(super) fn new(
        setup: GuideSetup<'a>,
        oracle: &'a Oracle<'a>,
        plan: &'a Plan,
        pacer: &'a Pacer<'a>,
    ) -> Self {
        Self {
            setup,
            oracle,
            plan,
            pacer,
            state: Mutex::default(),
            ended: AtomicU64::new(0),
        }
    }

    /// The position of a round's first case. A shard's blocks are drawn and guided in turn.
    pub(super) fn start(&self, round: u64) -> u64 {
        let (block, within) = (round * ROUND / BLOCK, round * ROUND % BLOCK);
        self.plan
            .block(2 * block + 1)
            .saturating_mul(BLOCK)
            .saturating_add(within)
    }

    /// The number of the round that holds the position, and the place within it.
    fn locate(&self, position: CasePosition) -> (u64, usize) {
        let (block, within) = (position as u64 / BLOCK, position as u64 % BLOCK);
        let guided = block / self.plan.shard.map_or(1, |it| it.count) / 2 * BLOCK + within;
        (guided / ROUND, (guided % ROUND) as usize)
    }

    pub(super) fn is_ready(&self, round: u64) -> bool {
        round < self.ended.load(Relaxed) + UNDER_WAY
    }

    /// The cases of a round that is ready. They are made when the first is asked for.
    pub(super) fn cases(&self, round: u64) -> Cases<'_> {
        let cases = move |()| -> Cases<'_> {
            match self.make(round) {
                Ok((cases, large)) => {
                    let large = large.into_iter().map(|it| self.make_large(&it));
                    Box::new(cases.into_iter().map(Ok).chain(large))
                }
                Err(error) => Box::new(std::iter::once(Err(error))),
            }
        };
        Box::new(std::iter::once(()).flat_map(cases))
    }

    fn make(&self, number: u64) -> Result<(Vec<Case>, Option<Large<'a>>)> {
        let mut state = lock(&self.state);
        let RoundsState { guide, open, first } = &mut *state;
        let guide = guide.get_or_insert_with(|| {
            let right = self
                .oracle
                .right_program()
                .map(|it| it.inspector().constants());
            let own = self.oracle.inspector().constants();
            let constants = own.merge(right.unwrap_or_default());
            Guide::new(self.setup, constants, self.plan.block(0))
        });
        while *first + open.len() as u64 <= number {
            if open.len() as u64 == UNDER_WAY
                && let Some(round) = open.pop_front()
            {
                round.teach(guide);
                *first += 1;
            }
            let large = guide.next_large(self.pacer.may_grow());
            let candidates = (u64::from(large.is_some())..ROUND).map(|_| Ok((guide.next()?, None)));
            let candidates = candidates.collect::<Result<_>>()?;
            open.push_back(GuidedRound { candidates, large });
        }
        let round = &mut open[(number - *first) as usize];
        let cases = round.candidates.iter().map(|it| it.0.case.clone());
        Ok((cases.collect(), round.large.take()))
    }

    fn make_large(&self, large: &Large<'_>) -> Result<Case> {
        let started = clock::now();
        let case = large.make(self.setup.inputs);
        if large.grown.is_some() {
            self.pacer.charge_growth(clock::since(started));
        }
        case
    }

    /// Observes the cases from `start` on, which have been run. `passed` says for each whether it has
    /// passed.
    pub(super) fn report(&self, start: CasePosition, passed: &[bool]) -> Result<()> {
        let ((number, offset), state) = (self.locate(start), lock(&self.state));
        let places = offset..offset + passed.len();
        let candidates =
            (state.round(number).into_iter()).flat_map(|it| it.candidates.iter().skip(offset));
        let (wanted, cases): (Vec<usize>, Vec<_>) = (places.clone().zip(passed).zip(candidates))
            .filter(|((_, passed), (it, _))| **passed && it.interest != Interest::None)
            .map(|((place, _), (it, _))| (place, (it.case.clone(), it.interest)))
            .unzip();
        drop(state);
        // Only a budget of cases promises the same cases on every run.
        let seen = observe(self.oracle, &cases, self.plan.cases.is_some())?;

        let mut state = lock(&self.state);
        let index = number.checked_sub(state.first);
        if let Some(round) = index.and_then(|it| state.open.get_mut(it as usize)) {
            let candidates = round.candidates.iter_mut().take(places.end).skip(offset);
            candidates.for_each(|it| it.1 = Some(None));
            for (place, seen) in wanted.into_iter().zip(seen) {
                round.candidates[place].1 = Some(Some(seen));
            }
        }
        let has_ended = |it: &&GuidedRound<'_>| it.candidates.iter().all(|it| it.1.is_some());
        let ended = state.open.iter().take_while(has_ended).count();
        self.ended.store(state.first + ended as u64, Relaxed);
        Ok(())
    }

    /// What the subject has reached in all rounds.
    pub(super) fn coverage(&self) -> Coverage {
        let RoundsState { guide, open, .. } = std::mem::take(&mut *lock(&self.state));
        let Some(mut guide) = guide else {
            return Coverage::default();
        };
        open.into_iter().for_each(|round| round.teach(&mut guide));
        guide.coverage
    }
}

impl RoundsState<'_> {
    fn round(&self, number: u64) -> Option<&GuidedRound<'_>> {
        self.open.get(number.checked_sub(self.first)? as usize)
    }
}

impl GuidedRound<'_> {
    fn teach(self, guide: &mut Guide<'_>) {
        for (candidate, seen) in self.candidates {
            guide.learn(candidate, seen.flatten());
        }
    }
}
