//! Turns a file, however it was saved, into plain text, and formats counts and excerpts for
//! messages.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use arbitrary::{Arbitrary, Unstructured};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The most bytes in an input.
pub const SIZE_LIMIT: u64 = 64 << 20;

/// The text of any file that sharkfuzz reads: UTF-8, CP949, or what a byte order mark says.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    guess(bytes).decode(bytes).0
}

/// The reverse of [`decode`]: a text in the encoding of these bytes, with their byte order mark.
/// `None` if the encoding lacks one of the text's characters.
pub fn encode_like(bytes: &[u8], text: &str) -> Option<Vec<u8>> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let units = text.encode_utf16();
    let encoded = match encoding.name() {
        // encoding_rs can read UTF-16 but cannot write it.
        "UTF-16LE" => units.flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => units.flat_map(u16::to_be_bytes).collect(),
        _ => Some(encoding.encode(text)).filter(|it| !it.2)?.0,
    };
    Some([&bytes[..mark], &encoded].concat())
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A short comment fits many code pages, and the judge's users mostly write Korean.
    detector.guess(Some(b"kr"), Utf8Detection::Allow)
}

/// An input's text, with LF line ends and ASCII spaces, and the name that errors call it by.
#[derive(Clone, Debug, Default)]
pub struct Text {
    origin: String,
    content: String,
    /// The text as it was written, or `None` if that is known to equal `content`.
    written: Option<String>,
}

/// Why an input is not legal, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputError {
    /// The file's name.
    pub origin: String,
    /// The line, counted from 1, or `None` if the fault is in the file as a whole.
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
    /// Reads a file of at most `limit` bytes. The outer error comes from the system, and the inner
    /// one from the content.
    pub fn load(path: &Path, limit: u64) -> std::io::Result<Result<Self, InputError>> {
        Self::read_from(&path.display().to_string(), File::open(path)?, limit)
    }

    /// Like [`Text::load`], from any stream. An endless one is read no further than the limit.
    pub fn read_from(
        origin: &str,
        stream: impl Read,
        limit: u64,
    ) -> std::io::Result<Result<Self, InputError>> {
        // With this capacity, most inputs take a single read.
        let mut bytes = Vec::with_capacity(1 << 15);
        stream.take(limit + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit {
            let cause = format!("this is over the size limit of {} MiB", limit >> 20);
            return Ok(Err(error(origin, None, cause)));
        }
        Ok(Self::decode(origin, &bytes))
    }

    /// The text of a file's bytes, by [`decode`]. Binary data is refused.
    pub fn decode(origin: &str, bytes: &[u8]) -> Result<Self, InputError> {
        Self::new(origin, &decode(bytes))
    }

    /// Gives a text plain line ends and spaces, and drops its invisible characters.
    pub fn new(origin: &str, text: &str) -> Result<Self, InputError> {
        let is_plain = |byte: u8| matches!(byte, b' '..=b'~' | b'\n');
        // With no early exit, the compiler checks many bytes at once.
        if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
            let (origin, content) = (origin.to_owned(), text.to_owned());
            return Ok(Self {
                origin,
                content,
                written: None,
            });
        }
        let mut content = String::with_capacity(text.len());
        let (mut written, mut after_return) = (String::with_capacity(text.len()), false);
        // Windows' `copy` ends a text file with Ctrl-Z.
        for next in text.strip_suffix('\x1a').unwrap_or(text).chars() {
            match next {
                '\n' | '\r' if after_return => {}
                '\r' => written.push('\n'),
                '\u{feff}' => {}
                _ => written.push(next),
            }
            match next {
                // A run of CRs before one LF is a line end that was converted twice.
                '\n' | '\r' if after_return => {}
                '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => content.push('\n'),
                '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => {}
                space if space.is_whitespace() => content.push(' '),
                _ if next.is_control() || next == char::REPLACEMENT_CHARACTER => {
                    let line = content.matches('\n').count() + 1;
                    let cause =
                        "this is binary data, or text in an unknown encoding; save it as UTF-8";
                    return Err(error(origin, Some(line), cause));
                }
                visible => content.push(visible),
            }
            after_return = next == '\r';
        }
        Ok(Self {
            origin: origin.to_owned(),
            content,
            written: Some(written),
        })
    }

    /// The name that errors call the text by.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The whole text.
    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// The whole text with plain line ends, but with its own tabs, spaces and invisible characters.
    pub fn as_written(&self) -> &str {
        self.written.as_ref().unwrap_or(&self.content)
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

/// The start of a text, fit to quote in one line of an error.
pub fn first_letters(text: &str, most: usize) -> String {
    let visible = |next: char| if next.is_control() { ' ' } else { next };
    let mut short: String = text.chars().take(most).map(visible).collect();
    if text.chars().nth(most).is_some() {
        short.push_str("...");
    }
    short
}

/// The start of a token or an output, to quote in an error message.
pub fn excerpt(text: &str) -> String {
    first_letters(text.trim_ascii(), 24)
}

/// Writes 61204 as "61,204".
pub fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    groups.join(",")
}

/// Writes a count with its noun, as in "1 case" and "1,000 cases".
pub fn counted(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

/// A fuzzer's bytes are the bytes of a file, so that real files can serve as its seeds.
impl<'a> Arbitrary<'a> for Text {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        Self::decode("fuzzed", bytes.bytes(bytes.len())?)
            .map_err(|_| arbitrary::Error::IncorrectFormat)
    }
}
