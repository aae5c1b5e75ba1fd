//! How far a run got.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::input::Inputs;
use crate::search::Tally;

#[derive(Default, Serialize)]
pub struct Reach {
    pub(crate) distinct_inputs: u64,
    /// Of the cases that were compared.
    pub distinct_answers: u64,
    /// The cases that ran with no right answer.
    pub(crate) unchecked: u64,
    sizes: BTreeMap<String, Size>,
}

#[derive(Serialize)]
struct Size {
    limit: Option<u64>,
    run: Option<u64>,
    compared: Option<u64>,
}

impl Reach {
    /// `drivers` are the measures that a slow right program's time grows with. They count as sizes.
    pub(crate) fn new(inputs: &Inputs, tally: &Tally, drivers: &[usize]) -> Self {
        let measures = inputs.format.measures().iter().enumerate();
        let sizes = measures.filter(|(number, it)| it.is_size || drivers.contains(number));
        let sizes = sizes.map(|(number, measure)| {
            let size = Size {
                limit: measure.limit,
                run: tally.run[number],
                compared: tally.compared[number],
            };
            (measure.name.clone(), size)
        });
        Self {
            distinct_inputs: tally.inputs.count().min(tally.generated + tally.stored),
            distinct_answers: tally.answers.count().min(tally.generated + tally.stored),
            unchecked: tally.unchecked,
            sizes: sizes.collect(),
        }
    }
}
