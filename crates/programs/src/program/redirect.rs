//! Builds the library that redirects a program's absolute paths into its scratch folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sharkfuzz_engine::system::interrupt::Interrupted;

use crate::build::Build;
use crate::languages::redirecting_library;
use crate::source::own_files::OwnFiles;

/// The library, or `None` if the program names no absolute path or can do without it.
pub(super) fn library(build: &Build, files: &OwnFiles) -> Result<Option<PathBuf>> {
    let names = files.absolute_names();
    if names.is_empty() {
        return Ok(None);
    }
    let built = redirecting_library(build);
    match names.iter().find(|name| Path::new(name).is_file()) {
        // Without the library, the program would read a stale input there, or overwrite the user's
        // file.
        Some(name) => built.map(Some).with_context(|| {
            format!(
                "{} names {name}, and to keep it from that file takes Linux and a C compiler; use a relative path",
                build.source.name
            )
        }),
        None => match built {
            Err(error) if error.is::<Interrupted>() => Err(error),
            built => Ok(built.ok()),
        },
    }
}
