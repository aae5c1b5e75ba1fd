//! Gathers the inputs that a test set is chosen from, by a search in which nothing is under test.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, bail};
use sharkfuzz_engine::case::{Case, fingerprint};
use sharkfuzz_engine::guide::AnswerSummary;
use sharkfuzz_engine::input::Inputs;
use sharkfuzz_engine::judge::{Ask, Judge, Reference, Timed};
use sharkfuzz_engine::subject::execution::{Execution, Mode};
use sharkfuzz_engine::subject::{Overhead, Subject};
use sharkfuzz_engine::system::parallel::{self, lock};
use sharkfuzz_engine::system::{clock, deadline};
use sharkfuzz_engine::verdict::Verdict;

/// A case with more work than this is large: too dear to try hundreds of programs on.
const LARGE: u64 = 4096;

/// A case that takes the right program longer is too dear to try hundreds of copies on.
pub(crate) const QUICK: Duration = Duration::from_millis(20);

/// How many cases of one scale and one kind of answer are kept, if they are small and if they are large.
const KEPT: [usize; 2] = [150, 2];

/// The large cases that are kept for their kind of answer add up to no more work than this.
const MOST_WORK: u64 = 32 << 20;

/// How many of the cases that took the right program longest are kept, and of those with the greatest answers.
pub(crate) const RECORDS: usize = 2;

/// How many of the cases that the search did not wait for are kept.
const UNANSWERED: usize = 8;

#[derive(Clone)]
pub(crate) struct Candidate {
    pub(crate) case: Case,
    pub(crate) answer: Arc<str>,
    pub(crate) kind: u64,
    /// How great the numbers in the answer are. A wrong program's arithmetic overflows where they are greatest.
    pub(crate) magnitude: i128,
    /// About how long the right program took.
    pub(crate) time: Duration,
    /// The least and the greatest value of each of the problem's quantities, where the case has any.
    pub(crate) ranges: Vec<Option<[i128; 2]>>,
}

impl Candidate {
    pub(crate) fn new(case: Case, answer: &str, time: Duration, inputs: &Inputs) -> Self {
        let summary = AnswerSummary::coarse(&case.text(), answer);
        Self {
            kind: summary.kind,
            magnitude: summary.magnitude as i128,
            answer: answer.into(),
            ranges: ranges(&case, inputs),
            case,
            time,
        }
    }

    pub(crate) fn is_large(&self) -> bool {
        self.case.work() > LARGE
    }

    /// The order of magnitude of the case's size.
    pub(crate) fn scale(&self) -> u32 {
        self.case.work().max(1).ilog(4)
    }
}

fn ranges(case: &Case, inputs: &Inputs) -> Vec<Option<[i128; 2]>> {
    match inputs.description() {
        Some(_) => case.instance().ranges(),
        None => Vec::from_iter(inputs.measure(case).iter().map(|&it| Some([it.into(); 2]))),
    }
}

/// The numbers of the candidates that many programs can be tried on, in the order to try them. With no
/// deadline, that order owes nothing to the clock.
pub(crate) fn quick(candidates: &[Candidate], has_deadline: bool) -> Vec<usize> {
    let all = candidates.iter().enumerate();
    let quick = all.filter(|(_, it)| !it.is_large() && it.time < QUICK);
    match has_deadline {
        true => in_turn(quick.map(|(number, it)| (number, it.time))),
        false => quick.map(|it| it.0).collect(),
    }
}

/// A case that takes k times the usual time comes k times later, so a few dear ones cannot use up the time.
fn in_turn(times: impl Iterator<Item = (usize, Duration)>) -> Vec<usize> {
    let mut times = Vec::from_iter(times);
    times.sort_by_key(|it| it.1);
    let usual = times.get(times.len() / 2).map_or(Duration::ZERO, |it| it.1);
    times.sort_by_key(|&(number, time)| (time.max(usual) * (number as u32 + 1), number));
    times.into_iter().map(|it| it.0).collect()
}

/// What a case is kept for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Shelf {
    /// It is one of a fair choice among the cases of this scale and this kind of answer.
    Like(u32, u64),
    /// It goes furthest toward this extreme of the quantity with this number.
    Extreme(usize, Extreme),
    Costly,
    GreatestAnswer,
    Smallest,
    /// The guide has kept it.
    Rare,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Extreme {
    SomeLeast,
    AllLeast,
    SomeGreatest,
    AllGreatest,
}

impl Extreme {
    pub(crate) const ALL: [Self; 4] = [
        Self::SomeLeast,
        Self::AllLeast,
        Self::SomeGreatest,
        Self::AllGreatest,
    ];

    /// A number that is lowest for the values that go furthest.
    pub(crate) fn rank(self, [least, greatest]: [i128; 2]) -> i128 {
        match self {
            Self::SomeLeast => least,
            Self::AllLeast => greatest,
            Self::SomeGreatest => -greatest,
            Self::AllGreatest => -least,
        }
    }
}

/// Cases by a rank of which the lowest stay.
type Ranked<T> = BTreeMap<(i128, u64), T>;

fn keep<T: Clone>(kept: &mut Ranked<T>, room: usize, rank: (i128, u64), case: &T) {
    kept.entry(rank).or_insert_with(|| case.clone());
    if kept.len() > room {
        kept.pop_last();
    }
}

/// The judge of the search. It asks for each case's answer, keeps the case if it adds to the variety, and
/// passes it.
pub(crate) struct Collector {
    inputs: Inputs,
    reference: Arc<dyn Reference>,
    shelves: Mutex<BTreeMap<Shelf, Ranked<Arc<Candidate>>>>,
    /// Of the cases with no answer yet, those that go furthest in all quantities together.
    unanswered: Mutex<Ranked<Case>>,
    /// How long each case took, if that was a millisecond or more. A second look at its answer takes no time.
    times: Mutex<HashMap<u64, Duration>>,
}

impl Collector {
    pub(crate) fn new(inputs: Inputs, reference: Arc<dyn Reference>) -> Self {
        Self {
            inputs,
            reference,
            shelves: Mutex::default(),
            unanswered: Mutex::default(),
            times: Mutex::default(),
        }
    }

    /// Keeps those of the guide's cases whose answers are still known. They come with the rarest first.
    pub(crate) fn add_rare(&self, cases: &[Case]) -> Result<()> {
        for (place, case) in (0..).zip(cases.iter().take(KEPT[0] * 4)) {
            let Some(answer) = self.reference.answer(case, Ask::Known)? else {
                continue;
            };
            let known = self.candidate(case, &answer, Duration::ZERO);
            lock(&self.shelves)
                .entry(Shelf::Rare)
                .or_default()
                .insert((place, 0), Arc::new(known));
        }
        Ok(())
    }

    /// A search waits only briefly for an answer, but a test set needs its largest inputs. So this gives
    /// some of those the whole timeout, until the deadline or until that does not help.
    pub(crate) fn answer_largest(&self, jobs: usize) -> Result<()> {
        let cases = Vec::from_iter(lock(&self.unanswered).values().cloned());
        let ask = |case: &Case| {
            let judge = || self.judge(case, Mode::Fastest, Duration::MAX, Ask::InFull);
            deadline::attempt(None, judge)
        };
        for batch in cases.chunks(jobs) {
            let runs = Result::<Vec<_>>::from_iter(parallel::map(batch, jobs, ask))?;
            if runs.iter().flatten().all(|it| it.answer.is_none()) {
                break;
            }
        }
        Ok(())
    }

    fn candidate(&self, case: &Case, answer: &str, mut time: Duration) -> Candidate {
        let (id, mut times) = (case.fingerprint(), lock(&self.times));
        time = times.get(&id).copied().unwrap_or(time);
        times.extend((time.as_millis() > 0).then_some((id, time)));
        drop(times);
        Candidate::new(case.clone(), answer, time, &self.inputs)
    }

    fn offer(&self, case: &Case, answer: Option<String>, time: Duration) -> Timed {
        let Some(answer) = answer else {
            let bits = |it: &[i128; 2]| i128::from(it[1].max(1).ilog2());
            let reach: i128 = ranges(case, &self.inputs).iter().flatten().map(bits).sum();
            let rank = (-reach, case.fingerprint());
            keep(&mut lock(&self.unanswered), UNANSWERED, rank, case);
            return Verdict::Unchecked.into();
        };
        let candidate = Arc::new(self.candidate(case, &answer, time));
        let (id, is_large, shelves) = (
            case.fingerprint(),
            candidate.is_large(),
            &mut *lock(&self.shelves),
        );
        let has_room = !is_large || {
            let kept = shelves
                .values()
                .flat_map(BTreeMap::values)
                .filter(|it| it.is_large());
            kept.map(|it| it.case.work()).sum::<u64>() < MOST_WORK
        };
        let mut put =
            |shelf, room, rank| keep(shelves.entry(shelf).or_default(), room, rank, &candidate);
        if has_room {
            put(
                Shelf::Like(candidate.scale(), candidate.kind),
                KEPT[usize::from(is_large)],
                (0, id),
            );
        }
        // Of the cases with one extreme the smallest stays, since the scale leads the tie's key.
        let tie = u64::from(candidate.scale()) << 56 | id >> 8;
        for (number, range) in candidate.ranges.iter().enumerate() {
            for (extreme, range) in Extreme::ALL
                .into_iter()
                .filter_map(|it| Some((it, (*range)?)))
            {
                put(
                    Shelf::Extreme(number, extreme),
                    1,
                    (extreme.rank(range), tie),
                );
            }
        }
        let weight = case.weight();
        put(
            Shelf::Smallest,
            KEPT[0],
            (
                ((weight.numbers as i128) << 64) + weight.sum.min(1 << 63) as i128,
                id,
            ),
        );
        put(Shelf::GreatestAnswer, RECORDS, (-candidate.magnitude, tie));
        put(Shelf::Costly, RECORDS, (-(time.as_micros() as i128), id));
        Timed {
            answer: Some(fingerprint(&answer)),
            ..Verdict::Pass.into()
        }
    }

    /// The cases that were kept. The shelves take turns, so that any first few are varied.
    pub(crate) fn take(&self) -> Vec<Candidate> {
        let shelves = std::mem::take(&mut *lock(&self.shelves));
        let mut kept = Vec::from_iter(shelves.into_iter().flat_map(|(shelf, cases)| {
            // These two hold most of the corner cases, so they give more at each turn.
            let pace = if matches!(shelf, Shelf::Smallest | Shelf::Rare) {
                8
            } else {
                1
            };
            (0..).map(move |it| it / pace).zip(cases.into_values())
        }));
        kept.sort_by_cached_key(|(turn, it)| (it.case.fingerprint(), *turn));
        kept.dedup_by_key(|it| it.1.case.fingerprint());
        kept.sort_by_key(|it| it.0);
        kept.into_iter()
            .map(|it| Arc::unwrap_or_clone(it.1))
            .collect()
    }
}

impl Judge for Collector {
    fn subject(&self) -> &dyn Subject {
        self
    }

    fn judge(&self, case: &Case, _: Mode, _: Duration, ask: Ask) -> Result<Timed> {
        let started = clock::now();
        let answer = self.reference.answer(case, ask)?;
        Ok(self.offer(case, answer, clock::since(started)))
    }

    fn judge_some(&self, cases: &[Case], _: Duration) -> Result<Vec<Timed>> {
        let started = clock::now();
        let answers = self.reference.answer_some(cases)?;
        let time = clock::since(started) / answers.len().max(1) as u32;
        Ok(Vec::from_iter(
            cases
                .iter()
                .zip(answers)
                .map(|(case, answer)| self.offer(case, answer, time)),
        ))
    }

    fn confirm(&self, _: &Case, seen: &Verdict, _: Duration) -> Result<Verdict> {
        Ok(seen.clone())
    }
}

/// The search paces itself as for a warm program, which the right program mostly is.
impl Subject for Collector {
    fn run(&self, _: &Case, _: Mode, _: Duration, _: usize) -> Result<Execution> {
        bail!("no program is under test while cases are gathered")
    }

    fn overhead(&self) -> Overhead {
        Overhead::Warm
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dear_candidate_is_tried_after_many_usual_ones() {
        let times = [300, 9000, 100, 100, 90, 100, 100].map(Duration::from_micros);
        assert_eq!(
            in_turn(times.into_iter().enumerate()),
            [0, 2, 3, 4, 5, 6, 1]
        );
    }
}
