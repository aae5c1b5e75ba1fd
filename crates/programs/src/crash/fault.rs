//! What a language's runtime says when a program crashes.

/// The error of a [`Fault`] that means that memory ran out.
pub(crate) const OUT_OF_MEMORY: &str = "out of memory";

/// What a runtime said about a crash.
pub(crate) struct Fault {
    pub(crate) error: String,
    pub(crate) line: Option<u32>,
}

impl Fault {
    pub(crate) fn new(error: &str, line: Option<u32>) -> Self {
        let error = error.to_owned();
        Self { error, line }
    }

    /// Where a stack runs out is chance, and would split one failure into many. So the line is that
    /// of a recursive call: the lowest one that the stack trace repeats.
    pub(crate) fn recursion(error: &str, frames: impl Iterator<Item = u32>) -> Self {
        let mut lines: Vec<_> = frames.collect();
        lines.sort_unstable();
        let repeated = lines.chunk_by(u32::eq).find(|same| same.len() >= 3);
        Self::new(error, repeated.map(|same| same[0]))
    }
}

/// The number after the first `marker` in `text`.
pub(crate) fn number_after(text: &str, marker: &str) -> Option<u32> {
    let (_, rest) = text.split_once(marker)?;
    let mut numbers = rest.split(|letter: char| !letter.is_ascii_digit());
    numbers.next()?.parse().ok()
}

/// The first line number that `text` gives for our copy of a C or C++ source.
pub(crate) fn line_in_main(text: &str) -> Option<u32> {
    number_after(text, "Main.cpp:").or_else(|| number_after(text, "Main.c:"))
}
