//! Turns an edited text into a file with the encoding, line ends and permissions of the user's own.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sharkfuzz_engine::system::save;
use sharkfuzz_programs::Rebuilder;

use super::patch;

/// Fails before any work is done if the copy could not be written to `out` at the end.
pub(crate) fn check_place(out: &Path, program: &Path) -> Result<()> {
    let file = |path| fs::metadata(path).ok().map(|it| (it.dev(), it.ino()));
    let name = out.display();
    ensure!(
        file(out) != file(program),
        "--out {name} is the program itself, which is never changed; name another file"
    );
    ensure!(!out.is_dir(), "--out {name} is a folder; name a file");
    let folder = out.parent().filter(|it| !it.as_os_str().is_empty());
    ensure!(
        folder.is_none_or(Path::is_dir),
        "--out {name} is in a folder that does not exist"
    );
    Ok(())
}

/// The text with the encoding and the line ends of the user's file.
fn bytes(rebuilder: &Rebuilder, text: &str) -> Result<Vec<u8>> {
    let file = rebuilder.text_with_line_ends();
    rebuilder.encode(&patch::with_line_ends(&file, rebuilder.text(), text))
}

pub(crate) fn write(rebuilder: &Rebuilder, text: &str, out: &Path) -> Result<()> {
    let name = rebuilder.path().display();
    let bytes = bytes(rebuilder, text).with_context(|| format!("cannot write a copy of {name}"))?;
    // The copy is as private as the program.
    let mode = fs::metadata(rebuilder.path()).map_or(0o600, |it| it.mode() & 0o777);
    save::write_with_mode(out, &bytes, mode | 0o600)
}

/// The patch that leads from one edited text to the next, for a file like the user's.
pub(crate) fn patch(rebuilder: &Rebuilder, old: &str, new: &str) -> Option<String> {
    let [old, new] = [old, new].map(|it| bytes(rebuilder, it).ok());
    patch::unified(rebuilder.path(), &old?, &new?)
}
