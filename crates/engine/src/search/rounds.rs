//! The guided cases of a search, in rounds that any workers can share.
//!
//! A round is made from what was seen in all earlier rounds but the latest. So two rounds can run at a
//! time, and the cases are the same in whatever order they end.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use sharkfuzz_describe::Rng;

use super::dealer::Queue;
use super::plan::{CasePosition, Plan};
use crate::case::Case;
use crate::guide::{Guide, GuideSetup, GuidedCase, Interest, Large, Observation, observe};
use crate::input::Cases;
use crate::oracle::Oracle;
use crate::schedule::account::{self, Part};
use crate::schedule::lane::Lane;
use crate::subject::observation::Coverage;
use crate::system::parallel::lock;

const ROUND: u64 = 32;
const UNDER_WAY: u64 = 2;

/// The number of a shard's drawn case among all its cases. A round follows every [`ROUND`] drawn ones.
pub(super) fn among_guided(index: u64) -> u64 {
    index + index / ROUND * ROUND
}

pub(super) struct GuidedRounds<'a> {
    setup: GuideSetup<'a>,
    oracle: &'a Oracle<'a>,
    plan: &'a Plan,
    state: Mutex<RoundsState<'a>>,
    /// The large cases that wait for a turn. Each has the last place of its round, and no later round
    /// waits for it.
    large: Mutex<VecDeque<WaitingCase<'a>>>,
    /// How many rounds, from the first on, have been observed in full.
    ended: AtomicU64,
}

struct WaitingCase<'a> {
    position: CasePosition,
    lane: Lane,
    /// Only a budget of cases promises the same cases on every run. With none, the case is chosen when
    /// its turn comes, from all that the guide has learned by then.
    chosen: Option<Large<'a>>,
}

#[derive(Default)]
struct RoundsState<'a> {
    /// The guide is made for the first round, which a short search never gets to.
    guide: Option<Guide<'a>>,
    /// The rounds that the guide has not learned from yet, and the number of the first of them.
    open: VecDeque<GuidedRound>,
    first: u64,
}

struct GuidedRound {
    /// Each case with its result, which is `None` until the case has run, and `Some(None)` if nothing
    /// was observed.
    candidates: Vec<(GuidedCase, Option<Option<Observation>>)>,
}

impl<'a> GuidedRounds<'a> {
    pub(super) fn new(setup: GuideSetup<'a>, oracle: &'a Oracle<'a>, plan: &'a Plan) -> Self {
        Self {
            setup,
            oracle,
            plan,
            state: Mutex::default(),
            large: Mutex::default(),
            ended: AtomicU64::new(0),
        }
    }

    fn position(&self, round: u64, place: u64) -> CasePosition {
        self.plan.position((2 * round + 1) * ROUND + place)
    }

    /// The number of the round that holds the position, and the place within it.
    fn locate(&self, position: CasePosition) -> (u64, usize) {
        let index = self.plan.index(position);
        (index / (2 * ROUND), (index % ROUND) as usize)
    }

    /// The cases of a round, if it is ready. They are made when the first is asked for.
    pub(super) fn round(&self, number: u64) -> Option<Queue<'_>> {
        let cases = move |()| -> Cases<'_> {
            match self.make(number) {
                Ok(cases) => Box::new(cases.into_iter().map(Ok)),
                Err(error) => Box::new(std::iter::once(Err(error))),
            }
        };
        (number < self.ended.load(Relaxed) + UNDER_WAY).then(|| Queue {
            positions: (0..ROUND).map(|it| self.position(number, it)).collect(),
            cases: Box::new(std::iter::once(()).flat_map(cases)),
        })
    }

    /// Learns nothing from the case at this position. With a budget of cases, a drawn one takes its
    /// place.
    pub(super) fn leave_out(&self, position: CasePosition) -> Result<Option<Case>> {
        if self.plan.cases.is_none() {
            return self.report(&[(position, false)]).map(|()| None);
        }
        let (number, place) = self.locate(position);
        lock(&self.state).round(number).candidates[place].0.interest = Interest::None;
        let mut rng = Rng::new(!self.setup.seed, position as u64);
        self.setup.inputs.draw_least(&mut rng).map(Some)
    }

    pub(super) fn next_large(&self, lane: Lane) -> Option<Queue<'_>> {
        let mut waiting = lock(&self.large);
        let place = waiting.iter().position(|it| it.lane == lane)?;
        let WaitingCase {
            position, chosen, ..
        } = waiting.remove(place)?;
        let choose = move || {
            lock(&self.state)
                .guide
                .as_mut()?
                .next_large(lane == Lane::Grown)
        };
        let make = move || Some(chosen.or_else(choose)?.make(self.setup.inputs));
        Some(Queue {
            positions: [position].into(),
            cases: Box::new(std::iter::once_with(make).flatten()),
        })
    }

    fn make(&self, number: u64) -> Result<Vec<Case>> {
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
            let chosen = self.plan.cases.and_then(|_| guide.next_large(true));
            let has_room = |&lane: &Lane| lock(&self.large).iter().all(|it| it.lane != lane);
            let free = || [Lane::Grown, Lane::Patterned].into_iter().find(has_room);
            let lane = chosen.as_ref().map(Large::lane).or_else(free);
            let large = lane.filter(|_| guide.has_large());
            let candidates = (u64::from(large.is_some())..ROUND).map(|_| Ok((guide.next()?, None)));
            let candidates = candidates.collect::<Result<_>>()?;
            let position = self.position(*first + open.len() as u64, ROUND - 1);
            lock(&self.large).extend(large.map(|lane| WaitingCase {
                position,
                lane,
                chosen,
            }));
            open.push_back(GuidedRound { candidates });
        }
        let candidates = &open[(number - *first) as usize].candidates;
        Ok(candidates.iter().map(|it| it.0.case.clone()).collect())
    }

    /// Observes cases of one round that have had their turn, given whether each has passed.
    pub(super) fn report(&self, results: &[(CasePosition, bool)]) -> Result<()> {
        let Some(&(first, _)) = results.first() else {
            return Ok(());
        };
        let (number, place) = (self.locate(first).0, |position| self.locate(position).1);
        let mut state = lock(&self.state);
        let candidates = &state.round(number).candidates;
        let passed = results.iter().filter(|it| it.1).map(|it| place(it.0));
        let (wanted, cases): (Vec<usize>, Vec<_>) = (passed.map(|it| (it, &candidates[it].0)))
            .filter(|(_, it)| it.interest != Interest::None)
            .map(|(place, it)| (place, (it.case.clone(), it.interest)))
            .unzip();
        drop(state);
        let wait = self.plan.cases.is_some();
        let seen = account::charge(Part::Tracing, || observe(self.oracle, &cases, wait))?;

        let mut state = lock(&self.state);
        let candidates = &mut state.round(number).candidates;
        (results.iter()).for_each(|it| candidates[place(it.0)].1 = Some(None));
        for (place, seen) in wanted.into_iter().zip(seen) {
            candidates[place].1 = Some(Some(seen));
        }
        let has_ended = |it: &&GuidedRound| it.candidates.iter().all(|it| it.1.is_some());
        let ended = state.open.iter().take_while(has_ended).count();
        self.ended.store(state.first + ended as u64, Relaxed);
        Ok(())
    }

    /// What the subject has reached in all rounds, and the rare cases that the guide has kept.
    pub(super) fn finish(&self) -> (Coverage, Vec<Case>) {
        let RoundsState { guide, open, .. } = std::mem::take(&mut *lock(&self.state));
        let Some(mut guide) = guide else {
            return Default::default();
        };
        open.into_iter().for_each(|round| round.teach(&mut guide));
        let rare = guide.rare_cases();
        (guide.coverage, rare)
    }
}

impl RoundsState<'_> {
    /// A round that has cases under way, and so cannot have ended.
    fn round(&mut self, number: u64) -> &mut GuidedRound {
        &mut self.open[(number - self.first) as usize]
    }
}

impl GuidedRound {
    fn teach(self, guide: &mut Guide<'_>) {
        for (candidate, seen) in self.candidates {
            guide.learn(candidate, seen.flatten());
        }
    }
}
