//! A user's source file: its text in any usual encoding, its comments and its string literals.

pub(crate) mod constants;
pub(crate) mod own_files;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sharkfuzz_describe::decode;
use sharkfuzz_engine::regex;

#[derive(Clone)]
pub(crate) struct SourceFile {
    /// The path as the user gave it.
    pub(crate) name: String,
    /// The absolute path of the folder that holds the file.
    pub(crate) folder: PathBuf,
    pub(crate) path: PathBuf,
    /// The text, with no byte order mark and with plain line ends.
    pub(crate) text: String,
    /// The file as it was read.
    pub(crate) bytes: Vec<u8>,
    /// Whether the file was decoded by an encoding that it names itself.
    pub(crate) has_declared_encoding: bool,
}

impl SourceFile {
    /// `as_declared` gives the text of a file that names its own encoding.
    pub(crate) fn read(
        path: &Path,
        as_declared: impl FnOnce(&[u8]) -> Result<Option<String>>,
    ) -> Result<Self> {
        let name = path.display().to_string();
        let failed = || format!("cannot read {name}");
        let bytes = fs::read(path).with_context(failed)?;
        let path = fs::canonicalize(path).with_context(failed)?;
        let declared = as_declared(&bytes)?;
        let has_declared_encoding = declared.is_some();
        let text = declared.unwrap_or_else(|| decode(&bytes).into_owned());
        Ok(Self {
            bytes,
            has_declared_encoding,
            folder: path.parent().unwrap_or(&path).to_owned(),
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
            name,
            path,
        })
    }

    pub(crate) fn line(&self, number: u32) -> Option<String> {
        let line = self.text.lines().nth(number.checked_sub(1)? as usize)?;
        Some(line.trim().to_owned())
    }

    /// Puts the user's path wherever a tool named our copy of the source.
    pub(crate) fn restore_name(&self, text: &str) -> String {
        if !text.contains("Main.") && !text.contains("<anon>") {
            return text.to_owned();
        }
        let copy = regex!(r#"((file://)?/[^\s"(]*/|\./|\b)Main\.(py|[cm]?js|c|cpp)\b|<anon>"#);
        (copy.replace_all(text, regex_lite::NoExpand(&self.name))).into_owned()
    }
}

/// Whether the code seems to keep several numbers or bits in one word, and so drops bits on
/// purpose.
pub(crate) fn packs_numbers(code: &str) -> bool {
    regex!(r">>>?\s*(5|32)L?L?\b").is_match(code)
}

/// How a language writes comments and strings.
#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    /// Comments are `//` and `/* */`, and single quotes hold one character.
    C,
    /// Comments are as in C, and single quotes and backticks hold strings.
    JavaScript,
    Python,
}

/// A source text, parted into code and string literals.
pub(crate) struct Lexed {
    /// The text with spaces for comments and for the contents of literals. Offsets are unchanged.
    pub(crate) code: String,
    /// What stands between the quotes of each string.
    pub(crate) literals: Vec<Range<usize>>,
}

impl Syntax {
    pub(crate) fn lex(self, text: &str) -> Lexed {
        let tokens = match self {
            Self::C => regex!(
                r#"//.*|/\*(?s:.*?)\*/|"""(?s:.*?)"""|'(?:\\.|[^'\\])'|("(?:\\.|[^"\\\n])*")"#
            ),
            Self::JavaScript => regex!(
                r#"//.*|/\*(?s:.*?)\*/|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`)"#
            ),
            Self::Python => regex!(
                r#"#.*|"""(?s:.*?)"""|'''(?s:.*?)'''|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"#
            ),
        };
        let mut code = String::with_capacity(text.len());
        let mut literals = Vec::new();
        for token in tokens.captures_iter(text) {
            let blank = match (token.get(1), token.get(0)) {
                (Some(string), _) => {
                    literals.push(string.start() + 1..string.end() - 1);
                    string.start() + 1..string.end() - 1
                }
                (None, other) => other.expect("group 0 is the match").range(),
            };
            code.push_str(&text[code.len()..blank.start]);
            code.extend(blank.map(|_| ' '));
        }
        code.push_str(&text[code.len()..]);
        Lexed { code, literals }
    }
}
