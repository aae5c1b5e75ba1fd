//! The inputs of a pair that takes the values of a Rust type.

use std::any::Any;
use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow, bail, ensure};
use sharkfuzz_describe::{Measure, Pass, Rng, Text, Weight, grouped};

use super::described::Described;
use super::{
    Alternatives, Cases, DEFAULT_PROFILE, Format, Generator, Inputs, SizeAdvice, small_cases,
};
use crate::case::{Case, Content, fingerprint};
use crate::schedule::lane::Lane;
use crate::subject::panic;
use crate::text::{clip, wrapped};
use crate::value::draw::{Drawer, Scale};
use crate::value::layout::Layout;
use crate::value::node::Node;
use crate::value::{Value, ValueType, shrink};

const LANES: [(Lane, Scale); 5] = [
    (Lane::Small, Scale::Least),
    (Lane::Values, Scale::Small),
    (Lane::Medium, Scale::Medium),
    (Lane::Large, Scale::Large),
    (Lane::Small, Scale::Noise),
];

/// How many values are drawn for one place of a search, before it is left empty.
const ATTEMPTS: usize = 100;
/// If none of this many values is legal, there is no hope.
const HOPELESS: u64 = 100_000;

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

/// The content of a case. It holds the way to its value, since the value may not be `Send` or `Sync`.
struct Sample {
    value_type: ValueType,
    origin: Origin,
    /// A hash of the type and the origin.
    key: u64,
    fingerprint: u64,
    tree: OnceLock<Box<Node>>,
}

#[derive(Hash)]
enum Origin {
    Tape(Vec<u8>),
    Text(String),
}

thread_local! {
    /// The value that this thread has decoded last, with the key of its sample. A search runs each case
    /// as soon as it is drawn, and would otherwise decode it twice.
    static LATEST: Cell<Option<(u64, Box<dyn Value>)>> = const { Cell::new(None) };
}

impl Sample {
    fn value(&self) -> Box<dyn Value> {
        let value = match &self.origin {
            Origin::Tape(tape) => self.value_type.decode(tape),
            Origin::Text(text) => (self.value_type.read)(text).ok(),
        };
        value.expect("the same bytes or text must always give the same value")
    }

    fn tree(&self) -> &Node {
        let tree = || Box::new(self.value().tree().unwrap_or_default());
        self.tree.get_or_init(tree)
    }
}

/// The value of a case of a [`Typed`] format.
pub(crate) fn value_of(case: &Case) -> Box<dyn Value> {
    let sample: &Sample = case.get();
    match LATEST.take() {
        Some((key, value)) if key == sample.key => value,
        _ => sample.value(),
    }
}

impl Content for Sample {
    fn text(&self) -> Cow<'_, str> {
        let value = self.value();
        // The entry is then refused when it is read, but a person can still see what has failed.
        let instead = |error| format!("// It could not be serialized: {error}\n{value:?}\n");
        value.text().unwrap_or_else(instead).into()
    }

    fn shown(&self) -> Cow<'_, str> {
        wrapped(&format!("{:?}", self.value())).into()
    }

    fn unit(&self) -> &'static str {
        "part"
    }

    fn weight(&self) -> Weight {
        self.tree().weight()
    }

    fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    fn work(&self) -> u64 {
        // A number takes about this many bytes of a tape or a text.
        const BYTES: u64 = 8;
        match &self.origin {
            Origin::Tape(tape) => tape.len() as u64 / BYTES,
            Origin::Text(text) => text.len() as u64 / BYTES,
        }
    }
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

    /// The case of a tape, if that is legal. A tape that is the only one for its value serves as the
    /// fingerprint, which spares making the tree.
    fn case(&self, tape: Vec<u8>, is_only_tape: bool) -> Result<Option<Case>> {
        let decode = || (self.value_type.decode(&tape)).filter(|it| self.is_assumed(&**it));
        let value = self.guarded(decode)?;
        Ok(value.map(|it| self.case_of(it, Origin::Tape(tape), is_only_tape)))
    }

    fn case_of(&self, value: Box<dyn Value>, origin: Origin, is_only_tape: bool) -> Case {
        let key = fingerprint(&(self.value_type.name.as_ptr(), &origin));
        let mut sample = Sample {
            value_type: self.value_type,
            origin,
            key,
            fingerprint: key,
            tree: OnceLock::new(),
        };
        if !is_only_tape && let Ok(tree) = value.tree() {
            sample.fingerprint = fingerprint(&tree);
            sample.tree = OnceLock::from(Box::new(tree));
        }
        LATEST.set(Some((key, value)));
        Case::new(sample)
    }

    /// A legal value for one place. Small ones are likelier to be legal, so half of the attempts are.
    fn draw(&self, drawer: &mut Drawer<'_>, mut rng: Rng, scale: Scale) -> Result<Option<Case>> {
        for attempt in 0..ATTEMPTS {
            let scale = match attempt < ATTEMPTS / 2 && (attempt < 4 || scale != Scale::Large) {
                true => scale,
                false => rng.pick(&[Scale::Least, Scale::Small]),
            };
            if let Some(case) = self.case(drawer.draw(&mut rng, scale), drawer.is_exact(scale))? {
                // Writing for every case would make the threads of a search wait for each other.
                if !self.has_drawn.load(Relaxed) {
                    self.has_drawn.store(true, Relaxed);
                }
                return Ok(Some(case));
            }
        }
        let rejected = self.rejected.fetch_add(ATTEMPTS as u64, Relaxed);
        ensure!(
            rejected < HOPELESS || self.has_drawn.load(Relaxed),
            "none of {} drawn values is legal, since `assume` or the `Arbitrary` of {} rejects them; give the type an `Arbitrary` that makes legal values",
            grouped(HOPELESS),
            self.value_type.name
        );
        Ok(None)
    }

    fn of_cases<'a>(&'a self, passes: Vec<Pass<'a, Vec<u8>>>) -> Vec<Pass<'a, Case>> {
        let case = |tape| self.case(tape, false).ok().flatten();
        passes.into_iter().map(|it| it.filter_map(case)).collect()
    }

    /// The bytes that decode to a case's value, or to one like it if the value was read from a text.
    fn tape<'a>(&self, sample: &'a Sample) -> Result<Cow<'a, [u8]>> {
        Ok(match &sample.origin {
            Origin::Tape(tape) => tape.into(),
            Origin::Text(_) => self.layout()?.encode(sample.tree()).into(),
        })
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
        Ok(self.case_of(value, Origin::Text(written.to_owned()), false))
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
        Ok(self.tape(case.get())?.into())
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
        let mut passes = shrink::of_tree(layout, tree);
        let again = || self.case(layout.encode(tree), false).ok().flatten();
        let is_editable = again().is_some_and(|it| it.get::<Sample>().tree() == tree);
        if !is_editable {
            // The layout does not know this value, so an edit of its tree would give some other one.
            passes
                .iter_mut()
                .for_each(|it| *it = Pass::new(0, |_| None));
        }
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

impl Generator for Typed {
    fn lanes(&self, profile: &str) -> Vec<Lane> {
        match profile {
            DEFAULT_PROFILE => LANES.iter().map(|it| it.0).collect(),
            _ => vec![Lane::Small],
        }
    }

    /// A search by cases starts with the least values, and each block has a large one and one of noise.
    fn lane_at(&self, profile: &str, position: u64) -> usize {
        match position {
            _ if profile != DEFAULT_PROFILE => 0,
            ..16 => 0,
            _ if position % super::BLOCK == super::BLOCK - 1 => 3,
            _ if position % super::BLOCK == super::BLOCK / 2 => 4,
            _ => [0, 1, 2, 1, 2, 1, 2, 2][position as usize % 8],
        }
    }

    fn cases(&self, profile: &str, seed: u64, positions: Vec<u64>) -> Cases<'_> {
        let mut drawer = match self.layout() {
            Ok(layout) => Drawer::new(layout),
            Err(error) => return Box::new(std::iter::once(Err(error))),
        };
        let scale = match profile {
            "tiny" => Scale::Least,
            "max" => Scale::Large,
            _ => LANES[self.lane_at(profile, positions.first().copied().unwrap_or(0))].1,
        };
        let draw = move |place| {
            self.draw(&mut drawer, Rng::new(seed, place), scale)
                .transpose()
        };
        Box::new(positions.into_iter().filter_map(draw))
    }

    fn small_cases(&self) -> &[Case] {
        self.small_cases.get_or_init(|| {
            small_cases::collect(|seed| {
                let mut drawer = Drawer::new(self.layout().ok()?);
                let case = self.draw(&mut drawer, Rng::new(0, seed.into()), Scale::Least);
                case.ok().flatten()
            })
        })
    }

    fn advice(&self, _: usize) -> SizeAdvice {
        SizeAdvice {
            to_grow: None,
            to_shrink: "keep to smaller values with `assume`".to_owned(),
        }
    }
}
