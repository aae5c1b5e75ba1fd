//! The edited program as a file like the user's own.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sharkfuzz_engine::system::save;
use sharkfuzz_programs::Rebuilder;

use crate::patch;

/// Fails now for what would keep the copy from being written at the end.
pub(super) fn check_place(out: &Path, program: &Path) -> Result<()> {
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

/// With the file's own encoding and line ends.
fn bytes(rebuilder: &Rebuilder, text: &str) -> Result<Vec<u8>> {
    let file = rebuilder.text_with_line_ends();
    rebuilder.encode(&patch::with_line_ends(&file, rebuilder.text(), text))
}

pub(super) fn write(rebuilder: &Rebuilder, text: &str, out: &Path) -> Result<()> {
    let name = rebuilder.path().display();
    let bytes = bytes(rebuilder, text).with_context(|| format!("cannot write a copy of {name}"))?;
    // The copy is as private as the program.
    let mode = fs::metadata(rebuilder.path()).map_or(0o600, |it| it.mode() & 0o777);
    save::write_with_mode(out, &bytes, mode | 0o600)
}

/// From one edited text to the next.
pub(super) fn patch(rebuilder: &Rebuilder, old: &str, new: &str) -> Option<String> {
    let [old, new] = [old, new].map(|it| bytes(rebuilder, it).ok());
    patch::unified(rebuilder.path(), &old?, &new?)
}
