//! A hash of all that goes into something that is cached.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

#[derive(Clone)]
pub(crate) struct Key(Sha256);

impl Key {
    pub(crate) fn new(purpose: &str) -> Self {
        let key = Self(Sha256::new());
        key.with(env!("CARGO_PKG_VERSION")).with(purpose)
    }

    pub(crate) fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    /// Adds a file's contents piece by piece, since a precompiled header has 100 MB.
    pub(crate) fn with_contents(mut self, path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        self.0.update(file.metadata()?.len().to_le_bytes());
        let mut file = BufReader::with_capacity(64 << 10, file);
        while let piece @ [_, ..] = file.fill_buf()? {
            let length = piece.len();
            self.0.update(piece);
            file.consume(length);
        }
        Ok(self)
    }

    /// Adds a file's contents, or the fact that it is missing.
    pub(crate) fn with_file(self, path: &Path) -> Self {
        match fs::read(path) {
            Ok(contents) => self.with("file").with(contents),
            Err(_) => self.with("no file"),
        }
    }

    pub(crate) fn name(&self) -> String {
        let hash = self.0.clone().finalize();
        let digits = hash[..16].iter().map(|byte| format!("{byte:02x}"));
        digits.collect()
    }
}
