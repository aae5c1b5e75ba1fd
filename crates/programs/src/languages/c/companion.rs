//! Code of ours that is linked into a program. It is compiled once for each compiler.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use sharkfuzz_engine::regex;

use crate::build::tool::Tool;
use crate::build::{Build, key_of};

/// The names and texts of a companion's source, and then of its headers.
pub(crate) type Companion = &'static [(&'static str, &'static str)];

pub(crate) const HOST: Companion = &[
    ("host.c", include_str!("../../hosts/host.c")),
    ("snapshot.h", include_str!("../../hosts/snapshot.h")),
];

pub(super) const SANITIZED: Companion = &[("sanitized.c", include_str!("../../hosts/sanitized.c"))];

pub(super) const WIDENED: Companion = &[("widened.c", include_str!("../../hosts/widened.c"))];

pub(super) const OBSERVE: Companion = &[("observe.c", include_str!("../../hosts/observe.c"))];

/// Compiles a companion, and gives its object file.
pub(crate) fn compile(
    build: &Build,
    tool: &Tool,
    files: Companion,
    flags: &[&str],
) -> Result<PathBuf> {
    // Of the user's flags, the object needs only those that choose the machine.
    let chooses_machine = regex!(r"^(-m32|-mx32|--target=|--sysroot=)");
    let machine = (tool.flags.iter()).filter(|it| chooses_machine.is_match(&it.to_string_lossy()));
    let mut compiler = build.launch(&tool.command);
    compiler = (compiler.args(["-O2", "-fPIC", "-w", "-c"]).args(flags)).args(machine);
    compiler.directory = Some(".".into());
    let key = key_of(&tool.key, std::slice::from_ref(&compiler));
    let entry = build.shared().cached(key, files, &|folder| {
        let compiler = compiler.clone().arg(folder.join(files[0].0));
        let outcome = build.attempt(&compiler.arg("-o").arg(folder.join("object.o")), folder)?;
        outcome.map_err(|complaint| anyhow!("{} does not compile:\n{complaint}", files[0].0))?;
        Ok(Vec::new())
    })?;
    Ok(entry.join("object.o"))
}
