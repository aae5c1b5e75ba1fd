//! Code of ours that is linked into a program. It is compiled once for each compiler.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::build::{Build, key_of};
use crate::tool::Tool;

/// The source, and then its headers.
pub(crate) type Companion = &'static [(&'static str, &'static str)];

pub(crate) const HOST: Companion = &[
    ("host.c", include_str!("../../hosts/host.c")),
    ("snapshot.h", include_str!("../../hosts/snapshot.h")),
];

pub(super) const SANITIZED: Companion = &[("sanitized.c", include_str!("../../hosts/sanitized.c"))];

pub(super) const WIDENED: Companion = &[("widened.c", include_str!("../../hosts/widened.c"))];

pub(super) const OBSERVE: Companion = &[("observe.c", include_str!("../../hosts/observe.c"))];

/// The object file.
pub(crate) fn compile(
    build: &Build,
    tool: &Tool,
    files: Companion,
    flags: &[&str],
) -> Result<PathBuf> {
    // Of the user's flags, it needs those that choose the machine.
    let chooses_machine = |flag: &&std::ffi::OsString| {
        let flag = flag.to_string_lossy();
        ["-m32", "-mx32", "--target=", "--sysroot="]
            .iter()
            .any(|it| flag.starts_with(it))
    };
    let mut compiler = (build
        .launch(&tool.command)
        .args(["-O2", "-fPIC", "-w", "-c"]))
    .args(flags)
    .args(tool.flags.iter().filter(chooses_machine));
    compiler.directory = Some(".".into());
    let key = key_of(&tool.key, std::slice::from_ref(&compiler));
    let entry = build.for_all().cached(key, files, |folder| {
        let compiler = compiler.arg(folder.join(files[0].0));
        let outcome = build.attempt(&compiler.arg("-o").arg(folder.join("object.o")), folder)?;
        outcome.map_err(|complaint| anyhow!("{} does not compile:\n{complaint}", files[0].0))?;
        Ok(Vec::new())
    })?;
    Ok(entry.join("object.o"))
}
