//! Keeps what was built, under a hash of all that went into it.
//!
//! An entry is a folder that is filled under a temporary name and then renamed, so processes that
//! share the cache need no lock and never see half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use tempfile::{NamedTempFile, TempDir};

use super::pattern::regex;

const UNUSED_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Clone)]
pub(super) struct Key(Sha256);

impl Key {
    pub(super) fn new(purpose: &str) -> Self {
        let key = Self(Sha256::new());
        key.with(env!("CARGO_PKG_VERSION")).with(purpose)
    }

    pub(super) fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    /// Adds a file's contents, or the fact that it is missing.
    pub(super) fn with_file(self, path: &Path) -> Self {
        match fs::read(path) {
            Ok(contents) => self.with("file").with(contents),
            Err(_) => self.with("no file"),
        }
    }

    fn name(&self) -> String {
        let hash = self.0.clone().finalize();
        hash[..16]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect()
    }
}

pub(super) struct Cache {
    root: PathBuf,
    _temporary: Option<TempDir>,
}

impl Cache {
    pub(super) fn open() -> Result<Self> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        if let Some(chosen) = variable("SHARKFUZZ_CACHE") {
            return Self::at(Path::new(&chosen)).with_context(|| {
                format!(
                    "cannot use {}, which SHARKFUZZ_CACHE names",
                    chosen.display()
                )
            });
        }
        let usual = (variable("XDG_CACHE_HOME").map(PathBuf::from))
            .or_else(|| Some(Path::new(&variable("HOME")?).join(".cache")));
        // Unit tests leave the user's cache alone.
        let usual = usual.filter(|_| !cfg!(test));
        if let Some(Ok(cache)) = usual.map(|folder| Self::at(&folder.join("sharkfuzz"))) {
            return Ok(cache);
        }
        let temporary = TempDir::with_prefix("sharkfuzz-").context("cannot make a cache folder")?;
        Ok(Self {
            root: temporary.path().to_owned(),
            _temporary: Some(temporary),
        })
    }

    fn at(folder: &Path) -> io::Result<Self> {
        // A folder of our own, since old files are deleted from it.
        let root = path::absolute(folder)?.join("builds");
        fs::create_dir_all(&root)?;
        tempfile::tempfile_in(&root)?;
        Ok(Self {
            root,
            _temporary: None,
        })
    }

    pub(super) fn recall(&self, key: &Key) -> Option<String> {
        let path = self.root.join(key.name()).with_extension("txt");
        touch(&path).then(|| fs::read_to_string(path).ok())?
    }

    pub(super) fn remember(&self, key: &Key, text: &str) -> Result<()> {
        let write = || -> io::Result<()> {
            let mut file = NamedTempFile::new_in(&self.root)?;
            file.write_all(text.as_bytes())?;
            file.persist(self.root.join(key.name()).with_extension("txt"))?;
            Ok(())
        };
        write().with_context(|| self.unwritable())
    }

    /// The folder for `key`, which `build` fills if need be.
    ///
    /// `build` returns the other files that it read, such as headers, absolute or relative to
    /// `base`. A change to any of them leads to another entry.
    pub(super) fn entry(
        &self,
        key: &Key,
        base: &Path,
        build: impl FnOnce(&Path) -> Result<Vec<String>>,
    ) -> Result<PathBuf> {
        let place = |dependencies: &str| {
            let add = |key: Key, name| key.with(name).with_file(&base.join(name));
            (self.root).join(dependencies.lines().fold(key.clone(), add).name())
        };
        let known = self.recall(key).map(|dependencies| place(&dependencies));
        if let Some(entry) = known.filter(|entry| touch(entry)) {
            return Ok(entry);
        }
        let draft = TempDir::new_in(&self.root).with_context(|| self.unwritable())?;
        let dependencies = build(draft.path())?.join("\n");
        let entry = place(&dependencies);
        match fs::rename(draft.path(), &entry) {
            // Another process may have been quicker.
            Err(error) if !entry.is_dir() => return Err(error).context(self.unwritable()),
            _ => self.remember(key, &dependencies)?,
        }
        touch(&entry);
        self.forget_unused();
        Ok(entry)
    }

    fn forget_unused(&self) {
        for entry in fs::read_dir(&self.root).into_iter().flatten().flatten() {
            let used = entry.metadata().and_then(|entry| entry.modified());
            let is_ours = regex!(r"^([0-9a-f]{32}(\.txt)?|\.tmp\w+)$")
                .is_match(&entry.file_name().to_string_lossy());
            if is_ours && used.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > UNUSED_LIFETIME)) {
                let _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
            }
        }
    }

    fn unwritable(&self) -> String {
        format!("cannot write to the cache in {}", self.root.display())
    }
}

/// Marks a path as used just now, and tells whether it exists.
fn touch(path: &Path) -> bool {
    let file = File::open(path);
    (file.map(|file| file.set_modified(SystemTime::now()))).is_ok()
}
