//! Turns a file, however it was saved, into plain text.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// An input's text, with LF line ends and ASCII spaces, and the name that errors call it by.
#[derive(Clone, Debug)]
pub struct Text {
    origin: String,
    content: String,
}

/// Why an input is not legal, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputError {
    /// The file's name.
    pub origin: String,
    /// Counted from 1. `None` if the fault is in the file as a whole.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.origin, self.cause),
            None => write!(f, "{}: {}", self.origin, self.cause),
        }
    }
}

impl std::error::Error for InputError {}

impl Text {
    /// Reads a file of at most `limit` bytes. The outer error is the system's, the inner one the
    /// content's.
    pub fn load(path: &Path, limit: u64) -> std::io::Result<Result<Self, InputError>> {
        Self::read_from(&path.display().to_string(), File::open(path)?, limit)
    }

    /// Like [`Text::load`], from any stream. An endless one is read no further than the limit.
    pub fn read_from(
        origin: &str,
        stream: impl Read,
        limit: u64,
    ) -> std::io::Result<Result<Self, InputError>> {
        let mut bytes = Vec::new();
        stream.take(limit + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit {
            let cause = format!("this is over the size limit of {} MiB", limit >> 20);
            return Ok(Err(error(origin, None, cause)));
        }
        Ok(Self::decode(origin, &bytes))
    }

    /// Decodes UTF-8 or UTF-16, with or without a byte order mark, and refuses binary data.
    pub fn decode(origin: &str, bytes: &[u8]) -> Result<Self, InputError> {
        let mut content = String::with_capacity(bytes.len());
        let mut after_return = false;
        for decoded in characters(without_end_mark(bytes)) {
            match decoded {
                Some('\n') if after_return => {}
                Some('\r') if after_return => {}
                Some('\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}') => content.push('\n'),
                Some('\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}') => {}
                Some(space) if space.is_whitespace() => content.push(' '),
                Some(visible) if !visible.is_control() => content.push(visible),
                _ => {
                    let line = content.matches('\n').count() + 1;
                    let cause = "this is binary data, or text that is neither UTF-8 nor UTF-16";
                    return Err(error(origin, Some(line), cause));
                }
            }
            // A run of CRs before one LF is a line end that was converted twice.
            after_return = decoded == Some('\r');
        }
        let origin = origin.to_owned();
        Ok(Self { origin, content })
    }

    /// The name that errors call it by.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The whole text.
    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// The lines that hold anything, trimmed, with their numbers.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..)
            .zip(self.content.lines().map(str::trim))
            .filter(|(_, line)| !line.is_empty())
    }

    /// An error at a line of this text.
    pub fn error(&self, line: usize, cause: impl Into<String>) -> InputError {
        error(&self.origin, Some(line), cause)
    }
}

fn error(origin: &str, line: Option<usize>, cause: impl Into<String>) -> InputError {
    InputError {
        origin: origin.to_owned(),
        line,
        cause: cause.into(),
    }
}

/// Windows' `copy` ends a text file with Ctrl-Z.
fn without_end_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_suffix(b"\x1a").unwrap_or(bytes)
}

/// The characters of the bytes, with `None` for what does not decode.
fn characters(bytes: &[u8]) -> Box<dyn Iterator<Item = Option<char>> + '_> {
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => u16::from_be_bytes,
        _ => return Box::new(bytes.utf8_chunks().flat_map(utf8_characters)),
    };
    let (pairs, odd_byte) = bytes.as_chunks();
    let decoded = char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok);
    Box::new(decoded.chain(odd_byte.iter().map(|_| None)))
}

fn utf8_characters(chunk: std::str::Utf8Chunk<'_>) -> impl Iterator<Item = Option<char>> + '_ {
    // A lone 0xA0 is the no-break space of a file saved in a Windows code page.
    let stray = |&byte: &u8| (byte == 0xa0).then_some(' ');
    let valid = chunk.valid().chars().map(Some);
    valid.chain(chunk.invalid().iter().map(stray))
}
