//! One input, of any problem.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::quality::FixedState;
use sharkfuzz_describe::{Instance, Weight};

const MOST_BATCHED_WORK: u64 = 20_000;

/// What a case holds. Each input format has its own type of content.
pub trait Content: Any + Send + Sync {
    /// The input as a program gets it.
    fn text(&self) -> Cow<'_, str>;

    /// The input as a report shows it.
    fn shown(&self) -> Cow<'_, str> {
        self.text()
    }

    /// What a report calls the things that [`Weight::numbers`] counts.
    fn unit(&self) -> &'static str {
        "number"
    }

    /// The key by which shrinking orders inputs. A lower weight is a simpler input.
    fn weight(&self) -> Weight;

    /// A hash that is equal for equal inputs, and almost never for different ones.
    fn fingerprint(&self) -> u64 {
        fingerprint(&self.text())
    }

    /// A rough measure of how long the case takes to solve, to compare it with others.
    fn work(&self) -> u64 {
        self.text().len() as u64
    }
}

/// A quick hash that is the same in every run of one build. It must not be stored, since it may differ
/// on another platform or in another version.
pub fn fingerprint(value: &(impl Hash + ?Sized)) -> u64 {
    FixedState::default().hash_one(value)
}

/// A legal input. Its content's type is hidden, so the engine is the same code for every problem.
#[derive(Clone)]
pub struct Case {
    content: Arc<dyn Content>,
    file: Option<Arc<CaseFile>>,
    grown: Option<Grown>,
}

/// The file that a case was read from.
pub struct CaseFile {
    pub path: PathBuf,
    pub origin: FileOrigin,
    /// The answer that is stored beside the input, if the reader asked for it.
    pub answer: Option<String>,
    /// Whether the input was stored only because a run on it was slow.
    pub was_slow: bool,
}

/// Why a file is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileOrigin {
    /// The file is one of the problem's fixed cases.
    Problem,
    /// The file is a corpus entry, or a sample that the problem does not list.
    Corpus,
    /// The user has named the file on the command line.
    User,
}

/// Why a pattern was made at the limits.
// As a single byte it would leave padding in `Case`, which makes every move of a case slow.
#[repr(usize)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grown {
    /// At a small size, the pattern reached a greater index or depth than any that was grown before.
    ForOverflow,
    /// The pattern stood out in its work or its answer, or was drawn in spare time.
    ForSize,
}

impl Case {
    pub fn new(content: impl Content) -> Self {
        Self {
            content: Arc::new(content),
            file: None,
            grown: None,
        }
    }

    /// The input of a note that is about no particular input. It must not be run.
    pub(crate) fn empty() -> Self {
        struct Nothing;
        impl Content for Nothing {
            fn text(&self) -> Cow<'_, str> {
                Cow::Borrowed("")
            }
            fn weight(&self) -> Weight {
                Weight::default()
            }
        }
        Self::new(Nothing)
    }

    pub fn with_file(self, file: CaseFile) -> Self {
        Self {
            file: Some(Arc::new(file)),
            ..self
        }
    }

    pub fn with_grown(self, grown: Option<Grown>) -> Self {
        Self { grown, ..self }
    }

    pub(crate) fn is_grown(&self) -> bool {
        self.grown.is_some()
    }

    pub(crate) fn is_grown_for_overflow(&self) -> bool {
        self.grown == Some(Grown::ForOverflow)
    }

    /// The content, for the problem that made the case and so knows its type.
    pub fn get<T: Content>(&self) -> &T {
        let content: &dyn Any = &*self.content;
        content
            .downcast_ref()
            .expect("a case stays with its problem")
    }

    /// The content of a case whose problem has a description.
    pub fn instance(&self) -> &Instance {
        self.get()
    }

    /// The file that the case was read from, or `None` if it was generated or shrunk.
    pub fn file(&self) -> Option<&CaseFile> {
        self.file.as_deref()
    }

    /// See [`CaseFile::was_slow`].
    pub(crate) fn was_slow(&self) -> bool {
        self.file().is_some_and(|file| file.was_slow)
    }

    pub fn text(&self) -> Cow<'_, str> {
        self.content.text()
    }

    pub(crate) fn shown(&self) -> Cow<'_, str> {
        self.content.shown()
    }

    pub(crate) fn unit(&self) -> &'static str {
        self.content.unit()
    }

    pub fn weight(&self) -> Weight {
        self.content.weight()
    }

    pub fn fingerprint(&self) -> u64 {
        self.content.fingerprint()
    }

    pub fn work(&self) -> u64 {
        self.content.work()
    }

    /// Whether the case gains from running in a batch with others.
    pub(crate) fn is_light(&self) -> bool {
        self.file.is_none() && self.work() < MOST_BATCHED_WORK
    }
}

impl Content for Instance {
    fn text(&self) -> Cow<'_, str> {
        Cow::Borrowed(self.text())
    }

    fn weight(&self) -> Weight {
        self.weight()
    }

    fn fingerprint(&self) -> u64 {
        self.fingerprint()
    }

    fn work(&self) -> u64 {
        self.work()
    }
}

impl From<Instance> for Case {
    fn from(instance: Instance) -> Self {
        Self::new(instance)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())
    }
}
