//! Builds edited texts of a program in its place, and encodes them as its file is.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use sharkfuzz_describe::{decode, encode_like};

use super::Program;
use crate::build::cache::Cache;
use crate::build::{Build, DraftSettings};
use crate::process::scratch::ScratchLayout;

/// Makes programs of edited texts, whose builds are deleted with them. A text that does not compile
/// gives a [`Refusal`](crate::Refusal).
pub struct Rebuilder {
    original: Build,
    layout: ScratchLayout,
    draft: DraftSettings,
}

impl Rebuilder {
    /// How many arguments each run of a draft has.
    pub const ARGUMENTS: usize = 2;

    /// Gives `None` for an executable or a command, which has no source.
    pub fn new(program: &Program) -> Option<Self> {
        Some(Self {
            original: program.build.clone()?,
            layout: program.layout.clone(),
            draft: DraftSettings::default(),
        })
    }

    /// The usual extension of the program's language.
    pub fn extension(&self) -> &'static str {
        self.original.language.extensions[0]
    }

    /// The path of the source, as the user gave it.
    pub fn path(&self) -> &Path {
        Path::new(&self.original.source.name)
    }

    /// The source's text, with no byte order mark and with plain line ends.
    pub fn text(&self) -> &str {
        &self.original.source.text
    }

    /// The source's text with the file's own line ends. Other characters may be misread.
    pub fn text_with_line_ends(&self) -> String {
        decode(&self.original.source.bytes).into_owned()
    }

    /// Builds the text just as the user's file was built.
    pub fn build(&self, text: &str) -> Result<Program> {
        let mut build = self.temporary()?;
        text.clone_into(&mut build.source.text);
        Program::build(build)
    }

    /// The quickest build of a text. A run gets `memory` bytes, or what the user allows if that is
    /// less.
    pub fn draft(&self, text: String, is_sanitized: bool, memory: u64) -> Result<Program> {
        let mut build = self.temporary()?;
        build.text = text;
        build.options.memory = Some(memory.min(self.original.memory()));
        build.options.sanitize = false;
        build.options.arguments = Self::ARGUMENTS;
        let mut draft = self.draft.clone();
        draft.is_sanitized = is_sanitized;
        let recipe = (build.language.draft)(&build, &draft)?;
        Ok(Program::new(build, &self.layout, recipe))
    }

    /// The text in the encoding of the user's file.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>> {
        let (build, source) = (&self.original, &self.original.source);
        if let Some(encoding) = &build.language.declared_encoding
            && source.has_declared_encoding
        {
            return (encoding.encode)(text, &build.options, &build.cache);
        }
        let encode = |text: &str| encode_like(&source.bytes, text);
        ensure!(
            encode(&decode(&source.bytes)).as_ref() == Some(&source.bytes),
            "some of its bytes are not text in its own encoding"
        );
        encode(text).context("its encoding lacks a character of the edit")
    }

    fn temporary(&self) -> Result<Build> {
        Ok(Build {
            own_cache: Arc::new(Cache::temporary()?),
            ..self.original.clone()
        })
    }
}
