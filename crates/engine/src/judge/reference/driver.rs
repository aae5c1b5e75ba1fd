//! Finds what a right program's time grows with, so that the report can name it.
//!
//! A case has features: its measures, and the product of each two. A feature explains a run with no
//! answer if no case that was answered is as large in it.

use std::sync::Mutex;

use crate::case::Case;
use crate::input::Inputs;
use crate::system::parallel::lock;

/// Only this many measures are looked at. The sizes come first, so they are among them.
const MOST_MEASURES: usize = 12;
const MOST_FAILURES: usize = 256;

type Features = Vec<u128>;

/// What a right program's time grows with.
pub(crate) struct Driver {
    /// The numbers of the measures whose product the feature is.
    pub(crate) measures: Vec<usize>,
    pub(crate) name: String,
    /// The least value of the feature from which on the right program gave no answer.
    pub(crate) from: u128,
}

/// How large the cases were that a right program has answered, and those that it has not.
pub(crate) struct AnswerRecord {
    inputs: Inputs,
    /// For each feature, the measures whose product it is. The likeliest causes come first.
    factors: Vec<Vec<usize>>,
    /// The greatest in each feature of all cases that were answered.
    greatest: Mutex<Features>,
    failures: Mutex<Vec<Features>>,
}

impl AnswerRecord {
    pub(super) fn new(inputs: Inputs) -> Self {
        let measures = inputs.measures();
        let count = measures.len().min(MOST_MEASURES);
        let pairs = (0..count).flat_map(|b| (0..b).map(move |a| vec![a, b]));
        let mut factors: Vec<_> = (0..count).map(|it| vec![it]).chain(pairs).collect();
        factors.sort_by_key(|it| it.iter().any(|&it| !measures[it].is_size));
        Self {
            greatest: Mutex::new(vec![0; factors.len()]),
            failures: Mutex::default(),
            inputs,
            factors,
        }
    }

    fn features(&self, case: &Case) -> Features {
        let values = self.inputs.measure(case);
        let product =
            |factors: &Vec<usize>| factors.iter().map(|&it| u128::from(values[it])).product();
        self.factors.iter().map(product).collect()
    }

    pub(super) fn add_answer(&self, case: &Case) {
        let features = self.features(case);
        for (most, value) in lock(&self.greatest).iter_mut().zip(features) {
            *most = value.max(*most);
        }
    }

    pub(super) fn add_failure(&self, case: &Case) {
        let mut failures = lock(&self.failures);
        if failures.len() < MOST_FAILURES {
            failures.push(self.features(case));
        }
    }

    /// Whether the right program has answered cases that were as large as this one, in each feature.
    pub(super) fn has_answered_larger(&self, case: &Case) -> bool {
        let features = self.features(case);
        (features.iter().zip(&*lock(&self.greatest))).all(|(it, most)| it <= most)
    }

    /// The feature that explains the most runs with no answer, if it explains any.
    pub(crate) fn driver(&self) -> Option<Driver> {
        let (greatest, failures) = (lock(&self.greatest), lock(&self.failures));
        let explained = |feature: usize| {
            let (values, most) = (
                failures.iter().map(move |it| it[feature]),
                greatest[feature],
            );
            values.filter(move |&it| it > most)
        };
        let features = (0..self.factors.len()).rev();
        let feature = features.max_by_key(|&it| explained(it).count())?;
        let measures = self.factors[feature].clone();
        let names = measures.iter().map(|&it| &*self.inputs.measures()[it].name);
        Some(Driver {
            from: explained(feature).min()?,
            name: names.collect::<Vec<_>>().join(" × "),
            measures,
        })
    }
}
