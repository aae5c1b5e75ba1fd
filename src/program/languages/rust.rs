//! Rust, without Cargo.

use anyhow::Result;
use rustix::process::Signal;

use crate::program::build::{Build, Language, Recipe, key_of};
use crate::program::fault::{Fault, OUT_OF_MEMORY, number_after};
use crate::program::hang::Tracer;
use crate::program::source::Syntax;
use crate::program::tool::Need;

pub(super) const RUST: Language = Language {
    extensions: &["rs"],
    syntax: Syntax::C,
    variable: RUSTC.variable,
    allowance: |limit| limit,
    memory_allowance: |bytes| bytes,
    decode_as_declared: None,
    build,
    sanitized: None,
    fault,
    tracer: Tracer {
        signal: Signal::ABORT,
        line: |_| None,
    },
};

const RUSTC: Need = Need {
    names: &["rustc"],
    variable: "RUSTC",
    advice: "install Rust (https://rustup.rs)",
    print_path: None,
};

fn build(build: &Build) -> Result<Recipe> {
    let tool = RUSTC.find(None, &build.cache)?;
    // Given the source on stdin, rustc looks for its modules in the working directory.
    let mut rustc = build.launch(&tool.command).args(["-", "-O", "-Awarnings"]);
    rustc = rustc.args(["--crate-name=program", "--emit=link,dep-info"]);
    rustc.directory = Some(build.source.folder.clone());
    let editions = ["2021", "2024", "2018"];
    let compilers = editions.map(|it| rustc.clone().args(["--edition", it]).args(&tool.flags));
    let key = key_of(&tool.key, &compilers).with(&build.text);
    let entry = build.cached(key, &[], |folder| {
        let compilers = compilers.map(|rustc| rustc.arg("--out-dir").arg(folder));
        build.compile(&compilers, folder)?;
        Ok(build.dependencies(&folder.join("program.d")))
    })?;
    let program = build.launch([entry.join("program")]);
    let stack = program.stack.to_string();
    let program = program.env("RUST_MIN_STACK", stack);
    Ok(Recipe::new(program.env("RUST_BACKTRACE", "0"), None))
}

fn fault(stderr: &str) -> Option<Fault> {
    if stderr.contains("has overflowed its stack") {
        return Some(Fault::new("stack overflow", None));
    }
    if stderr.contains("memory allocation of ") {
        return Some(Fault::new(OUT_OF_MEMORY, None));
    }
    let (_, place) = stderr.split_once(" panicked at ")?;
    Some(Fault::new("panic", number_after(place, "<anon>:")))
}
