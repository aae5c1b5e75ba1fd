//! Writes a file whole or not at all, so that a full disk leaves no empty or half file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

/// The text in a temporary file beside `path`, which is deleted unless it is persisted.
pub(crate) fn stage(path: &Path, text: impl AsRef<[u8]>) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    // `File::create_new` gives the usual permissions, where a temporary file would be private.
    let mut file = tempfile::Builder::new()
        .suffix(".tmp")
        .make_in(folder, |path| File::create_new(path))?;
    file.as_file_mut().write_all(text.as_ref())?;
    Ok(file)
}

/// Replaces any file that is there.
pub(crate) fn write(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    let write = || match fs::symlink_metadata(path) {
        // Such as /dev/stdout, which must not be replaced.
        Ok(other) if !other.is_file() => fs::write(path, text),
        _ => stage(path, text)?
            .persist(path)
            .map(drop)
            .map_err(Into::into),
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
