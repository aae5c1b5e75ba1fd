//! How far a run got.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::input::Inputs;
use crate::search::Tally;

#[derive(Default, Serialize)]
pub struct Reach {
    pub(crate) distinct_inputs: u64,
    /// How many different right answers the compared cases had.
    pub distinct_answers: u64,
    /// How many cases ran with no right answer.
    pub(crate) unchecked: u64,
    /// For each size by name: its limit, the greatest value that was run, and the greatest that was compared.
    sizes: Map<String, Value>,
}

impl Reach {
    /// Adds how far another search got. The two may have shared inputs, so the greater counts are kept.
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.distinct_inputs = self.distinct_inputs.max(other.distinct_inputs);
        self.distinct_answers = self.distinct_answers.max(other.distinct_answers);
        self.unchecked += other.unchecked;
        for (name, size) in &other.sizes {
            let own = self.sizes.entry(name).or_insert(size.clone());
            for key in ["run", "compared"] {
                own[key] = own[key].as_u64().max(size[key].as_u64()).into();
            }
        }
    }

    /// `drivers` are the measures that a slow right program's time grows with. They count as sizes.
    pub(crate) fn new(inputs: &Inputs, tally: &Tally, drivers: &[usize]) -> Self {
        let (mut sizes, measures) = (Map::new(), inputs.measures());
        for (number, measure) in measures.iter().enumerate() {
            if measure.is_size || drivers.contains(&number) {
                // Fields in the branches of an `either` may share a name.
                let named = || (0..measures.len()).filter(|&it| measures[it].name == measure.name);
                let greatest = |values: &[Option<u64>]| named().filter_map(|it| values[it]).max();
                let limit = named().try_fold(0, |most, it| Some(measures[it].limit?.max(most)));
                let (run, compared) = (greatest(&tally.run), greatest(&tally.compared));
                let size = json!({ "limit": limit, "run": run, "compared": compared });
                sizes.insert(measure.name.clone(), size);
            }
        }
        Self {
            distinct_inputs: tally.inputs.count().min(tally.generated + tally.stored),
            distinct_answers: tally.answers.count().min(tally.generated + tally.stored),
            unchecked: tally.unchecked,
            sizes,
        }
    }
}
