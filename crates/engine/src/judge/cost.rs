//! Learns on which cases a right program is slow, from the CPU time of its runs.
//!
//! A case has features: its measures, and the product of each two. When a run is slow, the features
//! to blame are those in which the fewest quicker runs were as large. Another case is taken to be as
//! slow only if it is as large in all of those.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::case::Case;
use crate::input::Inputs;
use crate::system::parallel::lock;

/// A run is slow if it takes this much longer than the quickest, and also twice as long.
const SLOW: Duration = Duration::from_millis(50);

/// Only this many measures are looked at. The sizes come first, so they are among them.
const MOST_MEASURES: usize = 12;
const MOST_SLOW_RUNS: usize = 128;
const MOST_RECENT_RUNS: usize = 256;

type Features = Vec<u128>;

pub(crate) struct Cost {
    inputs: Inputs,
    /// For each feature, the measures whose product it is.
    factors: Vec<Vec<usize>>,
    history: Mutex<RunHistory>,
    /// The wall time of the slow runs, in microseconds. It is atomic since a search reads it for every
    /// case.
    spent_on_slow: AtomicU64,
}

#[derive(Default)]
struct RunHistory {
    quickest: Option<Duration>,
    answered: u64,
    /// The latest runs that gave an answer, and the greatest in each feature of all such runs.
    recent: VecDeque<(Features, Duration)>,
    greatest: Features,
    slow: Vec<SlowRun>,
}

struct SlowRun {
    features: Features,
    /// The run's CPU time, or `None` if it gave no answer.
    cpu: Option<Duration>,
    /// Whether the case is small. Such a run may have hung, so it alone says nothing of larger cases.
    is_small: bool,
    /// For each feature, how many quicker runs were as large in it.
    rivals: Vec<u64>,
}

/// What a right program's time grows with.
pub(crate) struct Driver {
    /// The numbers of the measures whose product the feature is.
    pub(crate) measures: Vec<usize>,
    pub(crate) name: String,
    /// The least value of the feature at which the right program gave no answer.
    pub(crate) from: u128,
}

impl Cost {
    /// `startup` is what a run takes at least, if that is known.
    pub(super) fn new(inputs: Inputs, startup: Option<Duration>) -> Self {
        let count = inputs.measures().len().min(MOST_MEASURES);
        let pairs = (0..count).flat_map(|b| (0..b).map(move |a| vec![a, b]));
        let factors: Vec<_> = (0..count).map(|it| vec![it]).chain(pairs).collect();
        let history = Mutex::new(RunHistory {
            quickest: startup,
            greatest: vec![0; factors.len()],
            ..RunHistory::default()
        });
        Self {
            inputs,
            factors,
            history,
            spent_on_slow: AtomicU64::new(0),
        }
    }

    fn features(&self, case: &Case) -> Features {
        let values = self.inputs.measure(case);
        let product =
            |factors: &Vec<usize>| factors.iter().map(|&it| u128::from(values[it])).product();
        self.factors.iter().map(product).collect()
    }

    /// What a run takes at least, once that is known.
    pub(super) fn quickest(&self) -> Option<Duration> {
        lock(&self.history).quickest
    }

    /// The most that a run can take and not be slow.
    pub(super) fn slow_threshold(&self) -> Option<Duration> {
        self.quickest().map(slow_threshold)
    }

    pub(super) fn spent_on_slow_runs(&self) -> Duration {
        Duration::from_micros(self.spent_on_slow.load(Relaxed))
    }

    /// Records a run, and returns whether it was slow. `cpu` is `None` if the run gave no answer.
    pub(super) fn record(
        &self,
        case: &Case,
        is_small: bool,
        cpu: Option<Duration>,
        elapsed: Duration,
    ) -> bool {
        let (features, mut history) = (self.features(case), lock(&self.history));
        let is_slow =
            cpu.is_none_or(|cpu| history.quickest.is_some_and(|it| cpu > slow_threshold(it)));
        if is_slow {
            self.spent_on_slow
                .fetch_add(elapsed.as_micros() as u64, Relaxed);
            history.add_slow(features.clone(), cpu, is_small);
        }
        if let Some(cpu) = cpu {
            history.add_answered(features, cpu);
        }
        is_slow
    }

    /// Forgets the runs that gave no answer, once it is known that they were given too little time.
    pub(super) fn forget_failures(&self) {
        lock(&self.history).slow.retain(|run| run.cpu.is_some());
    }

    /// Whether there is evidence that the right program cannot answer the case.
    pub(super) fn is_hopeless(&self, case: &Case) -> bool {
        if lock(&self.history).failures().next().is_none() {
            return false;
        }
        let (features, history) = (self.features(case), lock(&self.history));
        // Any feature that fits every failure so far may be the true cause. A case that is far
        // smaller in it is run, and settles that.
        let is_open = |&it: &usize| {
            history
                .failures()
                .all(|run| run.rivals[it] == run.fewest_rivals())
        };
        let open: Vec<usize> = (0..self.factors.len()).filter(is_open).collect();
        history.failures().any(|run| {
            if open.iter().any(|&it| features[it] < run.features[it] / 8) {
                return false;
            }
            let blamed = self.blamed(run);
            let is_as_large = |other: &&SlowRun| covers(&other.features, &run.features, &blamed);
            if !covers(&features, &run.features, &blamed)
                || run.fewest_rivals() >= history.failures().filter(is_as_large).count() as u64
            {
                return false;
            }
            // Several slow runs that are no larger tell a growing cost from a hang at one size.
            let slow = history.slow.iter();
            let smaller = slow.filter(|it| covers(&features, &it.features, &blamed));
            let sizes: Vec<u128> = smaller.map(|it| it.features[blamed[0]]).collect();
            !run.is_small || sizes.len() >= 4 || sizes.iter().any(|&it| it != sizes[0])
        })
    }

    /// Whether there is evidence that the case would be slow.
    pub(super) fn is_slow(&self, case: &Case) -> bool {
        let (features, history) = (self.features(case), lock(&self.history));
        let mut telling = history.slow.iter().filter(|it| history.is_telling(it));
        telling.any(|run| covers(&features, &run.features, &self.blamed(run)))
    }

    /// Whether the right program has answered cases that were as large as this one, in each feature.
    pub(super) fn has_answered_larger(&self, case: &Case) -> bool {
        let (features, history) = (self.features(case), lock(&self.history));
        let mut pairs = features.iter().zip(&history.greatest);
        history.answered > 0 && pairs.all(|(it, most)| it <= most)
    }

    /// The feature that is to blame for the most runs with no answer, if any sets them apart.
    pub(crate) fn driver(&self) -> Option<Driver> {
        let history = lock(&self.history);
        // For each feature, this holds its values in the runs that it is blamed for.
        let mut blames = vec![Vec::new(); self.factors.len()];
        for run in history.failures().filter(|it| history.is_telling(it)) {
            for feature in self.blamed(run) {
                blames[feature].push(run.features[feature]);
            }
        }
        let feature = (0..blames.len()).rev().max_by_key(|&it| blames[it].len())?;
        let measures = self.factors[feature].clone();
        let names = measures.iter().map(|&it| &*self.inputs.measures()[it].name);
        Some(Driver {
            from: *blames[feature].iter().min()?,
            name: names.collect::<Vec<_>>().join(" × "),
            measures,
        })
    }

    /// The features to blame for a slow run. Of those that fit best, sizes are the likeliest cause, and
    /// then their products.
    fn blamed(&self, run: &SlowRun) -> Vec<usize> {
        let (fewest, measures) = (run.fewest_rivals(), self.inputs.measures());
        let rank = |feature: usize| {
            let factors = &self.factors[feature];
            let has_value = factors.iter().any(|&it| !measures[it].is_size);
            (has_value, factors.len())
        };
        let fitting = (0..run.rivals.len()).filter(|&it| run.rivals[it] == fewest);
        let best = fitting.clone().map(rank).min();
        fitting.filter(|&it| Some(rank(it)) == best).collect()
    }
}

fn slow_threshold(quickest: Duration) -> Duration {
    (quickest + SLOW).max(2 * quickest)
}

/// Large values that differ by under a fiftieth count as equal.
fn is_as_large(value: u128, other: u128) -> bool {
    value >= other - other / 50
}

fn covers(features: &[u128], others: &[u128], blamed: &[usize]) -> bool {
    let is_covered = |&it: &usize| is_as_large(features[it], others[it]);
    !blamed.is_empty() && blamed.iter().all(is_covered)
}

impl SlowRun {
    fn fewest_rivals(&self) -> u64 {
        self.rivals.iter().copied().min().unwrap_or(u64::MAX / 2)
    }

    fn compare_with(&mut self, features: &[u128], cpu: Duration) {
        if self.cpu.is_none_or(|own| cpu < own / 2) {
            for ((rivals, &own), &other) in self.rivals.iter_mut().zip(&self.features).zip(features)
            {
                *rivals += u64::from(is_as_large(other, own));
            }
        }
    }
}

impl RunHistory {
    fn failures(&self) -> impl Iterator<Item = &SlowRun> {
        self.slow.iter().filter(|run| run.cpu.is_none())
    }

    /// Whether some feature sets the run apart from most of those that gave an answer.
    fn is_telling(&self, run: &SlowRun) -> bool {
        2 * run.fewest_rivals() < self.answered
    }

    fn add_slow(&mut self, features: Features, cpu: Option<Duration>, is_small: bool) {
        // Half of the room is kept for the runs with no answer, which say more.
        if self.slow.len() >= MOST_SLOW_RUNS / if cpu.is_some() { 2 } else { 1 } {
            return;
        }
        let mut run = SlowRun {
            rivals: vec![0; features.len()],
            features,
            cpu,
            is_small,
        };
        for (features, cpu) in &self.recent {
            run.compare_with(features, *cpu);
        }
        if cpu.is_none() && self.answered > self.recent.len() as u64 {
            for ((rivals, &own), &most) in
                run.rivals.iter_mut().zip(&run.features).zip(&self.greatest)
            {
                *rivals = (*rivals).max(is_as_large(most, own).into());
            }
        }
        self.slow.push(run);
    }

    fn add_answered(&mut self, features: Features, cpu: Duration) {
        self.answered += 1;
        self.quickest = Some(self.quickest.map_or(cpu, |it| it.min(cpu)));
        for run in &mut self.slow {
            run.compare_with(&features, cpu);
        }
        for (most, &value) in self.greatest.iter_mut().zip(&features) {
            *most = value.max(*most);
        }
        if self.recent.len() == MOST_RECENT_RUNS {
            self.recent.pop_front();
        }
        self.recent.push_back((features, cpu));
    }
}
