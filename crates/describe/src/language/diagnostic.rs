//! Errors that point into the text in which a description was written.

use anyhow::anyhow;

use crate::text::Text;

/// An error at a byte offset of the problem file.
#[derive(Debug)]
pub struct Diagnostic {
    pub at: usize,
    pub(crate) cause: String,
}

impl Diagnostic {
    pub fn new(at: usize, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { at, cause }
    }

    /// An error that shows its line of the text, with a mark under its place.
    pub fn in_text(&self, text: &Text) -> anyhow::Error {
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
pub struct Snippet<'a> {
    pub text: &'a str,
    /// The byte offset at which the string starts in the file.
    pub start: usize,
    /// False if the file spells the string with escapes, so that offsets into it do not match the
    /// file.
    pub is_verbatim: bool,
}

impl Snippet<'_> {
    pub(crate) fn place(&self, offset: usize) -> usize {
        self.start + if self.is_verbatim { offset } else { 0 }
    }
}
