//! The text that a description was written in, and errors that point into it.

use anyhow::anyhow;
use sharkfuzz_problems::Text;

/// An error at a byte offset of the problem file.
#[derive(Debug)]
pub(crate) struct Diagnostic {
    pub(crate) at: usize,
    pub(crate) cause: String,
}

impl Diagnostic {
    pub(crate) fn new(at: usize, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { at, cause }
    }

    /// An error that shows its line of the text, with a mark under its place.
    pub(crate) fn in_text(&self, text: &Text) -> anyhow::Error {
        const CONTEXT: usize = 60;
        let (name, text) = (text.origin(), text.as_str());
        let (before, after) = text.split_at(text.floor_char_boundary(self.at));
        let line = before.matches('\n').count() + 1;
        let left: Vec<char> = before.rsplit('\n').next().unwrap_or("").chars().collect();
        let right = after.chars().take_while(|&next| next != '\n');
        let right: String = right.take(CONTEXT).collect();
        let column = left.len() + 1;
        let left: String = left[left.len().saturating_sub(CONTEXT)..].iter().collect();
        let (indent, cause) = (" ".repeat(left.chars().count()), &self.cause);
        anyhow!("{name}:{line}:{column}: {cause}\n    {left}{right}\n    {indent}^")
    }
}

/// The value of a string in the problem file.
pub(crate) struct Snippet<'a> {
    pub(crate) text: &'a str,
    /// Where it starts in the file.
    pub(crate) start: usize,
    /// False if the file has it with escapes, so that offsets into it mean nothing there.
    pub(crate) is_verbatim: bool,
}

impl<'a> Snippet<'a> {
    /// A description that is a whole text, with no problem file around it.
    pub(crate) fn whole(text: &'a Text) -> Self {
        Self {
            text: text.as_str(),
            start: 0,
            is_verbatim: true,
        }
    }

    pub(super) fn place(&self, offset: usize) -> usize {
        self.start + if self.is_verbatim { offset } else { 0 }
    }
}
