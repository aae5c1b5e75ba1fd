//! Writes a file whole or not at all, so that a full disk leaves no empty or half file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use sharkfuzz_describe::decode;
use tempfile::NamedTempFile;

/// Writes the text to a temporary file beside `path`, which is deleted unless it is persisted.
pub(crate) fn stage(path: &Path, text: impl AsRef<[u8]>) -> io::Result<NamedTempFile> {
    stage_with_mode(path, text.as_ref(), USUAL_MODE)
}

/// The permissions of a new file, less those that the umask takes away.
const USUAL_MODE: u32 = 0o666;

#[cfg_attr(not(unix), expect(unused_variables))]
fn stage_with_mode(path: &Path, bytes: &[u8], mode: u32) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    let mut file = builder
        .suffix(".tmp")
        .tempfile_in(path.parent().unwrap_or(path))?;
    file.as_file_mut().write_all(bytes)?;
    Ok(file)
}

/// Writes a new file, and fails if one is already there.
pub fn create(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    let create = || io::Result::Ok(stage(path, text)?.persist_noclobber(path).map(drop)?);
    create().with_context(|| format!("cannot create {}", path.display()))
}

/// Writes a file, and replaces any that is there. It is only for files that sharkfuzz owns, or that the
/// user has named as the output.
pub fn write(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    write_with_mode(path, text.as_ref(), USUAL_MODE)
}

pub fn write_with_mode(path: &Path, bytes: &[u8], mode: u32) -> Result<()> {
    let write = || match fs::symlink_metadata(path) {
        // A device or a link, such as /dev/stdout, is written to and must not be replaced.
        Ok(other) if !other.is_file() => fs::write(path, bytes),
        _ => Ok(stage_with_mode(path, bytes, mode)?
            .persist(path)
            .map(drop)?),
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// The text of a file that sharkfuzz has saved, of at most `limit` bytes. Git or an editor may have
/// changed its encoding and its line ends since.
pub(crate) fn read(path: &Path, limit: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    match bytes.len() as u64 <= limit {
        true => Ok(decode(&bytes).replace("\r\n", "\n")),
        false => Err(io::Error::other(format!(
            "this is over the size limit of {} MiB",
            limit >> 20
        ))),
    }
}
