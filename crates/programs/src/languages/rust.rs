//! Rust, without Cargo.

use std::ffi::OsStr;
use std::path::PathBuf;

use anyhow::Result;
use rustix::process::Signal;
use sharkfuzz_engine::regex;

use super::c::{C_COMPILER, companion, native_host};
use crate::build::dependency::Dependency;
use crate::build::tool::ToolSpec;
use crate::build::{Build, DraftSettings, Language, Recipe, key_of, optional_host};
use crate::crash::fault::{Fault, OUT_OF_MEMORY, number_after};
use crate::crash::hang::Tracer;
use crate::process::launch::Launch;
use crate::process::os::IS_LINUX;
use crate::source::Syntax;
use crate::terms::Runtime;

pub(super) const RUST: Language = Language {
    extensions: &["rs"],
    syntax: Syntax::C,
    variable: RUSTC.variable,
    runtime: Runtime::Rust,
    declared_encoding: None,
    build: |build| with_host(build, &["-O"], EDITIONS),
    draft,
    sanitized: Some(with_overflow_checks),
    widened: Some(widened),
    may_vary: |code| regex!(r"\bHash(Map|Set)\b").is_match(code),
    observed: None,
    fault,
    tracer: Tracer {
        signal: Signal::USR1,
        line: traced_line,
    },
};

const RUSTC: ToolSpec = ToolSpec {
    names: &["rustc"],
    variable: "RUSTC",
    advice: "install Rust (https://rustup.rs)",
    print_path: None,
};

/// The variables that affect the compiler or its linker, besides those that the program asks for.
const VARIABLES: [&str; 2] = ["LIBRARY_PATH", "RUSTC_BOOTSTRAP"];

/// The flags of the builds that end at an overflow.
const CHECKED: [&str; 3] = ["-O", "-Coverflow-checks=on", "--cap-lints=allow"];

/// The editions, in the order in which they are tried.
const EDITIONS: &[&str] = &["2021", "2024", "2018"];

fn draft(build: &Build, draft: &DraftSettings) -> Result<Recipe> {
    let checks = match draft.is_sanitized {
        true => "-Coverflow-checks=on",
        false => "-Coverflow-checks=off",
    };
    let flags = [checks, "-Cdebug-assertions=off", "--error-format=short"];
    draft.under_one_of(EDITIONS, &|edition| with_host(build, &flags, edition))
}

fn with_host(build: &Build, flags: &[&str], editions: &[&str]) -> Result<Recipe> {
    let host = IS_LINUX
        .then(|| optional_host(host_object(build)))
        .transpose()?;
    let link = (host.iter().flatten()).map(|object| format!("-Clink-arg={}", object.display()));
    let flags = Vec::from_iter(flags.iter().map(|&it| it.to_owned()).chain(link));
    let program = compile(build, &flags, editions)?.env("RUST_BACKTRACE", "0");
    let host = host.map(|object| object.map(|_| native_host(build, &program)));
    Ok(Recipe::new(program, host))
}

/// The object file of C's warm host, compiled by the compiler that rustc links with.
fn host_object(build: &Build) -> Result<PathBuf> {
    let linker = C_COMPILER.find(Some("cc"), &build.cache)?;
    companion::compile(build, &linker, companion::HOST, &["-DRUST_RUNTIME"])
}

fn with_overflow_checks(build: &Build) -> Result<Recipe> {
    let flags = [&CHECKED[..], &["-Cdebuginfo=1"]].concat();
    let tracer = include_str!("../hosts/tracer.rs");
    let tracer = tracer.replace("SIGNAL_NUMBER", &RUST.tracer.signal.as_raw().to_string());
    let traceable = build.with_text(format!("{}\n{tracer}", build.text));
    // A compiler before 1.82 refuses the tracer.
    let program =
        compile(&traceable, &flags, EDITIONS).or_else(|_| compile(build, &flags, EDITIONS))?;
    // An overflow in `sum` or `pow` is at a line of the library, so only a backtrace has the
    // user's.
    let program = with_ample_stacks(program).env("RUST_BACKTRACE", "1");
    Ok(Recipe::new(program, None))
}

/// Widens the integer types that the source names. An overflow in any other type still ends the
/// run.
fn widened(build: &Build) -> Result<Recipe> {
    let mut text = build.text.clone();
    let code = build.code();
    let names = Vec::from_iter(regex!(r"(?:\b|[\d_])[iu](32|64)\b").captures_iter(&code));
    for bits in names.iter().rev().filter_map(|name| name.get(1)) {
        text.replace_range(bits.range(), "128");
    }
    let program = with_ample_stacks(compile(&build.with_text(text), &CHECKED, EDITIONS)?);
    Ok(Recipe::new(program.with_overhead(3 * build.memory()), None))
}

/// Gives each thread the main one's stack, for a checked build's large frames or for a helper.
fn with_ample_stacks(program: Launch) -> Launch {
    let stack = program.stack.to_string();
    program.env("RUST_MIN_STACK", stack)
}

fn compile(build: &Build, flags: &[impl AsRef<OsStr>], editions: &[&str]) -> Result<Launch> {
    let tool = RUSTC.find(None, &build.cache)?;
    // Given the source on stdin, rustc looks for its modules in the working directory.
    let mut rustc = build.launch(&tool.command).args(["-", "-Awarnings"]);
    rustc = (rustc.args(["--crate-name=program", "--emit=link,dep-info"])).args(flags);
    rustc.directory = Some(build.source.folder.clone());
    let with_edition = |it: &&str| rustc.clone().args(["--edition", it]).args(&tool.flags);
    let compilers = Vec::from_iter(editions.iter().map(with_edition));
    let key = key_of(&tool.key, &compilers).with(&build.text);
    let entry = build.cached(key, &[], &|folder| {
        let in_folder = |rustc: &Launch| rustc.clone().arg("--out-dir").arg(folder);
        build.compile(&Vec::from_iter(compilers.iter().map(in_folder)), folder)?;
        let mut read = Dependency::listed_in(&folder.join("program.d"));
        read.extend(VARIABLES.map(|name| Dependency::Variable(name.into())));
        Ok(read)
    })?;
    let program = build.launch_program(&[entry.join("program")]);
    Ok(match build.options.is_helper {
        true => with_ample_stacks(program),
        false => program,
    })
}

fn traced_line(stderr: &str) -> Option<u32> {
    let (_, trace) = stderr.split_once("stopped at:\n")?;
    // The first frame in our copy of the source is the tracer's own.
    let (_, trace) = trace.split_once("end of trace")?.0.split_once("<anon>:")?;
    number_after(trace, "<anon>:")
}

fn fault(stderr: &str) -> Option<Fault> {
    if stderr.contains("has overflowed its stack") {
        return Some(Fault::new("stack overflow", None));
    }
    if stderr.contains("memory allocation of ") {
        return Some(Fault::new(OUT_OF_MEMORY, None));
    }
    let (_, place) = stderr.split_once(" panicked at ")?;
    let overflow = regex!(r"^.*\n?attempt to (\w+)[\w ]* with overflow").captures(place);
    let error = match overflow.as_ref().map(|found| &found[1]) {
        Some("add") => "overflow in an addition",
        Some("subtract") => "overflow in a subtraction",
        Some("multiply") => "overflow in a multiplication",
        Some("negate") => "overflow in a negation",
        Some("shift") => "overflow in a shift",
        Some("exponentiate") => "overflow in a power",
        _ => "panic",
    };
    Some(Fault::new(error, number_after(place, "<anon>:")))
}
