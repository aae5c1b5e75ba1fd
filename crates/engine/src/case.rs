//! One input, of any problem.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::quality::FixedState;
use sharkfuzz_describe::{Instance, Weight};

/// What a case holds. Each kind of inputs has a type of its own for that.
pub trait Content: Any + Send + Sync {
    /// The input as a program gets it.
    fn text(&self) -> Cow<'_, str>;

    /// The order in which shrinking goes down.
    fn weight(&self) -> Weight;

    /// Equal for equal inputs, and all but never for others.
    fn fingerprint(&self) -> u64 {
        fingerprint(&self.text())
    }

    /// A rough measure of how long the case takes to solve, to compare it with others.
    fn work(&self) -> u64 {
        self.text().len() as u64
    }
}

/// A hash that is the same in every run.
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
    pub origin: Origin,
    /// The answer that is stored with it, where that is wanted.
    pub answer: Option<String>,
    /// Whether it was stored for nothing but the time that it took.
    pub was_slow: bool,
}

/// Why a file is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// It is a fixed case.
    Problem,
    Corpus,
    /// The user has asked for it.
    User,
}

/// Why a pattern was made at the limits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grown {
    /// At a small size, it reached a greater index or depth than any that was grown before.
    ForOverflow,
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

    /// Stands for the input of a note that has none. It must not be run.
    pub(crate) fn empty() -> Self {
        struct Nothing;
        impl Content for Nothing {
            fn text(&self) -> Cow<'_, str> {
                Cow::Borrowed("")
            }
            fn weight(&self) -> Weight {
                Weight { numbers: 0, sum: 0 }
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

    pub(crate) fn with_grown(self, grown: Option<Grown>) -> Self {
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

    /// `None` for a case that was generated or shrunk.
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

    pub fn weight(&self) -> Weight {
        self.content.weight()
    }

    pub fn fingerprint(&self) -> u64 {
        self.content.fingerprint()
    }

    pub fn work(&self) -> u64 {
        self.content.work()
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
