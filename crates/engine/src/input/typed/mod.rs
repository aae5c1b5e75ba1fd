//! The inputs of a pair that takes the values of a Rust type.

mod generator;
mod sample;

use std::any::Any;
use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow, bail};
use sharkfuzz_describe::{Measure, Pass, Text};

use super::described::Described;
use super::{Alternatives, Format, Inputs};
use crate::case::Case;
use crate::subject::panic;
use crate::text::clip;
use crate::value::layout::Layout;
use crate::value::{Value, ValueType, shrink};
use sample::{Origin, Sample};

pub(crate) use sample::value_of;

/// Says whether a value is legal.
pub(crate) type Assumption = Arc<dyn Fn(&dyn Any) -> bool + Send + Sync>;

pub(crate) struct Typed {
    value_type: ValueType,
    assumptions: Vec<Assumption>,
    layout: OnceLock<Result<Layout, String>>,
    measures: [Measure; 1],
    small_cases: OnceLock<Vec<Case>>,
    /// Whether any drawn value was legal, and how many were drawn in vain.
    has_drawn: AtomicBool,
    rejected: AtomicU64,
}

/// The error for a file whose value `assume` rejects. It holds the name of the file.
#[derive(Debug)]
pub(crate) struct Rejected(String);

impl fmt::Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: `assume` rejects this value", self.0)
    }
}

impl std::error::Error for Rejected {}

impl Typed {
    pub(crate) fn inputs(value_type: ValueType, assumptions: Vec<Assumption>) -> Inputs {
        let typed = Arc::new(Self {
            value_type,
            assumptions,
            layout: OnceLock::new(),
            measures: [Measure::new("size")],
            small_cases: OnceLock::new(),
            has_drawn: AtomicBool::new(false),
            rejected: AtomicU64::new(0),
        });
        Inputs {
            generator: Some(Arc::clone(&typed) as _),
            format: typed,
        }
    }

    /// Calls code of the type's, or an assumption. Its panic is no fault of the subject.
    fn guarded<T>(&self, call: impl FnOnce() -> T) -> Result<T> {
        let who = || {
            format!(
                "`assume`, or the code that makes a {},",
                self.value_type.name
            )
        };
        panic::catch(call).map_err(|panic| panic.into_error(&who()))
    }

    fn layout(&self) -> Result<&Layout> {
        let learn = || self.guarded(|| Layout::learn(self.value_type));
        let layout = (self.layout).get_or_init(|| learn().map_err(|it| it.to_string()));
        layout.as_ref().map_err(|error| anyhow!("{error}"))
    }

    fn is_assumed(&self, value: &dyn Value) -> bool {
        self.assumptions.iter().all(|it| it(value))
    }

    /// The case of a tape, if that is legal.
    fn case(&self, tape: Vec<u8>, is_only_tape: bool) -> Result<Option<Case>> {
        let decode = || (self.value_type.decode(&tape)).filter(|it| self.is_assumed(&**it));
        let value = self.guarded(decode)?;
        Ok(value.map(|it| Sample::case(self.value_type, it, Origin::Tape(tape), is_only_tape)))
    }

    fn of_cases<'a>(&'a self, passes: Vec<Pass<'a, Vec<u8>>>) -> Vec<Pass<'a, Case>> {
        let case = |tape| self.case(tape, false).ok().flatten();
        passes.into_iter().map(|it| it.filter_map(case)).collect()
    }
}

impl Format for Typed {
    fn read(&self, text: &Text) -> Result<Case> {
        let written = text.as_written();
        let value = self.guarded(|| (self.value_type.read)(written))?;
        let value = value.map_err(|misfit| {
            let (name, cause) = (self.value_type.name, clip(&misfit.cause, 400));
            text.error(misfit.line, format!("this is no {name}: {cause}"))
        })?;
        if !self.guarded(|| self.is_assumed(&*value))? {
            bail!(Rejected(text.origin().to_owned()));
        }
        Ok(Sample::case(
            self.value_type,
            value,
            Origin::Text(written.to_owned()),
            false,
        ))
    }

    fn read_unchecked(&self, text: &Text) -> Option<Case> {
        self.read(text).ok()
    }

    /// No case of this format is ever made of an illegal value.
    fn admits(&self, _: &Case) -> Result<bool> {
        Ok(true)
    }

    fn decode(&self, bytes: &[u8]) -> Result<Option<Case>> {
        self.case(bytes.to_vec(), true)
    }

    fn encode(&self, case: &Case) -> Result<Vec<u8>> {
        let sample: &Sample = case.get();
        Ok(match &sample.origin {
            Origin::Tape(tape) => tape.clone(),
            // If the type's `Arbitrary` cannot give the value, this stands for one like it.
            Origin::Text(_) => self.layout()?.encode(sample.tree()),
        })
    }

    fn measures(&self) -> &[Measure] {
        &self.measures
    }

    fn measure(&self, case: &Case, values: &mut [u64]) {
        values[0] = case.work();
    }

    fn passes<'a>(&'a self, case: &'a Case) -> Vec<Pass<'a, Case>> {
        let (sample, Ok(layout)) = (case.get::<Sample>(), self.layout()) else {
            return Vec::new();
        };
        let tree = sample.tree();
        // If the layout does not know the value, an edit of its tree would give some other one.
        let again = || self.case(layout.encode(tree), false).ok().flatten();
        let is_editable = again().is_some_and(|it| it.get::<Sample>().tree() == tree);
        let mut passes = shrink::of_tree(layout, tree, is_editable);
        let tape = match &sample.origin {
            Origin::Tape(tape) if !(layout.is_exact && is_editable) => &tape[..],
            _ => &[],
        };
        passes.extend(shrink::of_bytes(tape));
        self.of_cases(passes)
    }

    fn alternatives<'a>(&'a self, case: &'a Case, most: usize) -> Alternatives<'a> {
        let tree = case.get::<Sample>().tree();
        let passes = self.layout().map(|it| shrink::alternatives(it, tree, most));
        Alternatives {
            passes: self.of_cases(passes.unwrap_or_default()),
            is_proof: false,
        }
    }

    fn described(&self) -> Option<&Described> {
        None
    }

    fn holds_values(&self) -> bool {
        true
    }

    fn remarks(&self, cases: &[&Case]) -> Vec<String> {
        let is_lost = |case: &&Case| {
            let read = self.guarded(|| (self.value_type.read)(&case.text()).ok());
            let (read, value) = (read.ok().flatten(), case.get::<Sample>().value());
            // The order of a hash table's `Debug` is chance, but its letters are not.
            let letters = |value: &dyn Value| {
                let mut bytes = format!("{value:?}").into_bytes();
                bytes.sort_unstable();
                bytes
            };
            read.is_none_or(|it| letters(&*it) != letters(&*value))
        };
        let name = self.value_type.name;
        let remark = || {
            format!(
                "serde does not give back the {name} that it was given, so the saved entry may not replay"
            )
        };
        Vec::from_iter(cases.iter().any(is_lost).then(remark))
    }
}
