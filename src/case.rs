//! One input, of any problem.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use sharkfuzz_problems::Weight;

/// What a case holds. Each kind of inputs has a type of its own for that.
pub(crate) trait Content: Any + Send + Sync {
    /// The input as a program gets it.
    fn text(&self) -> Cow<'_, str>;

    /// The order in which shrinking goes down.
    fn weight(&self) -> Weight;

    /// A rough measure of how long the case takes to solve, to compare it with others.
    fn work(&self) -> u64 {
        self.text().len() as u64
    }
}

/// A legal input. Its content's type is hidden, so the engine is the same code for every problem.
#[derive(Clone)]
pub(crate) struct Case {
    content: Arc<dyn Content>,
    file: Option<Arc<CaseFile>>,
}

/// The file that a case was read from.
pub(crate) struct CaseFile {
    pub(crate) path: PathBuf,
    /// Whether it is part of the problem, and not the user's choice or a corpus entry.
    pub(crate) is_fixed: bool,
    /// The answer that came with a fixed case.
    pub(crate) answer: Option<String>,
}

impl Case {
    pub(crate) fn new(content: impl Content) -> Self {
        Self {
            content: Arc::new(content),
            file: None,
        }
    }

    pub(crate) fn with_file(self, file: CaseFile) -> Self {
        Self {
            file: Some(Arc::new(file)),
            ..self
        }
    }

    /// The content, for the problem that made the case and so knows its type.
    pub(crate) fn get<T: Content>(&self) -> &T {
        let content: &dyn Any = &*self.content;
        content
            .downcast_ref()
            .expect("a case stays with its problem")
    }

    /// `None` for a case that was generated or shrunk.
    pub(crate) fn file(&self) -> Option<&CaseFile> {
        self.file.as_deref()
    }

    pub(crate) fn text(&self) -> Cow<'_, str> {
        self.content.text()
    }

    pub(crate) fn weight(&self) -> Weight {
        self.content.weight()
    }

    pub(crate) fn work(&self) -> u64 {
        self.content.work()
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())
    }
}
