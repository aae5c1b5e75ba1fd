//! C and C++. The warm host is linked in, so that warm and fresh runs use the very same binary.

mod assembly;
pub(super) mod companion;
mod compile;
mod diagnostics;
mod inputs;
mod precompiled;
pub(in crate::program) mod report;

use std::fs;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::process::Signal;

use self::compile::{Dialect, Flavor, compile};
use crate::observation::Block;
use crate::program::build::{Build, Draft, Language, Recipe, key_of, optional_host};
use crate::program::hang::Tracer;
use crate::program::job::Job;
use crate::program::launch::Launch;
use crate::program::os::{IS_LINUX, Status};
use crate::program::process;
use crate::program::sanitizer::CannotStart;
use crate::program::scratch::{Layout, Scratch};
use crate::program::source::Syntax;
use crate::program::supervise::Stop;
use crate::program::tool::Need;

pub(super) const C_COMPILER: Need = compile::C.compiler;

pub(super) const C: Language = Language {
    extensions: &["c"],
    syntax: Syntax::C,
    variable: compile::C.compiler.variable,
    allowance: |limit| limit,
    memory_allowance: |bytes| bytes,
    declared_encoding: None,
    build: |build| optimised(build, &compile::C),
    draft: |build, it| draft(build, it, &compile::C),
    sanitized: Some(|build| sanitized(build, &compile::C, &[])),
    observed: Some(|build| observed(build, &compile::C)),
    fault: report::fault,
    tracer: Tracer {
        signal: Signal::ABORT,
        line: report::traced_line,
    },
};

pub(super) const CPP: Language = Language {
    extensions: &["cpp", "cc", "cxx", "c++", "C"],
    variable: compile::CPP.compiler.variable,
    build: |build| optimised(build, &compile::CPP),
    draft: |build, it| draft(build, it, &compile::CPP),
    sanitized: Some(|build| sanitized(build, &compile::CPP, &[])),
    observed: Some(|build| observed(build, &compile::CPP)),
    ..C
};

const OPTIMISED: &[&str] = &["-O2", "-Wuninitialized", "-Wreturn-type"];

const DRAFT: &[&str] = &["-O0", "-w"];

const CHECKS: &str = "-fsanitize=address,undefined";
const SANITIZED: &[&str] = match IS_LINUX {
    // Older runtimes crash at random where the kernel places executables very freely.
    true => &["-O0", "-g1", "-w", CHECKS, "-no-pie"],
    false => &["-O0", "-g1", "-w", CHECKS],
};

const ASAN_OPTIONS: &str = "detect_leaks=0:alloc_dealloc_mismatch=0:allocator_may_return_null=1\
                            :handle_abort=1:handle_sigill=1:print_legend=0:color=never";

const OBSERVED: &[&str] = &[
    "-O0",
    "-g1",
    "-w",
    "-S",
    "-fsanitize-coverage=trace-pc,trace-cmp",
];

fn optimised(build: &Build, dialect: &Dialect) -> Result<Recipe> {
    let precompiles: &[_] = match build.options.sanitize {
        true => &[OPTIMISED, SANITIZED],
        false => &[OPTIMISED],
    };
    with_host(build, dialect, precompiles, false)
}

fn draft(build: &Build, draft: &Draft, dialect: &Dialect) -> Result<Recipe> {
    draft.under_one_of(dialect.standards, |standards| {
        let dialect = &Dialect {
            standards,
            ..*dialect
        };
        if !draft.is_sanitized {
            return with_host(build, dialect, &[DRAFT], true);
        }
        // To look up the lines of a report takes far longer than the run.
        let launch = sanitized(build, dialect, &[SANITIZED])?
            .env("ASAN_OPTIONS", format!("{ASAN_OPTIONS}:symbolize=0"))
            .env("UBSAN_OPTIONS", "halt_on_error=1:symbolize=0");
        Ok(Recipe::new(launch, None))
    })
}

/// Builds with the first flags of [`Flavor::precompiles`].
fn with_host(
    build: &Build,
    dialect: &Dialect,
    precompiles: &'static [&'static [&'static str]],
    is_one_of_many: bool,
) -> Result<Recipe> {
    let tool = dialect.compiler.find(None, &build.cache)?;
    let object = || companion::compile(build, &tool, companion::HOST, &["-x", dialect.name]);
    let host = IS_LINUX.then(|| optional_host(object())).transpose()?;
    let flavor = Flavor {
        flags: precompiles[0],
        precompiles,
        is_one_of_many,
        companion: host.clone().and_then(Result::ok),
        prefers_static: IS_LINUX,
    };
    let compiled = compile(build, &tool, dialect, &flavor)?;
    let fresh = build.launch([compiled.program]);
    let host = host.map(|object| object.map(|_| native_host(build, &fresh)));
    Ok(Recipe {
        remarks: diagnostics::warnings(&compiled.printed),
        background: compiled.background,
        ..Recipe::new(fresh, host)
    })
}

/// How to start a program into which the host is linked. It can replace its arguments, but not add any.
pub(super) fn native_host(build: &Build, program: &Launch) -> Launch {
    program.clone().args(vec!["-"; build.options.arguments])
}

fn observed(build: &Build, dialect: &Dialect) -> Result<(Recipe, Vec<Block>)> {
    ensure!(
        IS_LINUX && cfg!(target_arch = "x86_64"),
        "only x86-64 Linux is observed"
    );
    let tool = dialect.compiler.find(None, &build.cache)?;
    let flavor = Flavor {
        flags: OBSERVED,
        precompiles: &[],
        is_one_of_many: false,
        companion: None,
        prefers_static: false,
    };
    let assembly = fs::read(compile(build, &tool, dialect, &flavor)?.program)?;
    let code = Syntax::C.lex(&build.text).code;
    let (assembly, blocks) = assembly::instrument(&String::from_utf8_lossy(&assembly), &code);
    let objects = [
        companion::compile(build, &tool, companion::HOST, &["-x", dialect.name])?,
        companion::compile(build, &tool, companion::OBSERVE, &["-x", "c"])?,
    ];
    let linker = (build.launch(&tool.command).args(objects))
        .args(["Main.s", "-pthread", "-lm", "-o", "program"])
        .args(&tool.flags);
    let linkers = [linker.clone().arg("-static"), linker];
    let entry = build.cached(
        key_of(&tool.key, &linkers),
        &[("Main.s", &assembly)],
        |folder| build.compile(&linkers, folder).map(|()| Vec::new()),
    )?;
    let fresh = build.launch([entry.join("program")]);
    let host = native_host(build, &fresh);
    Ok((Recipe::new(fresh, Some(Ok(host))), blocks))
}

fn sanitized(
    build: &Build,
    dialect: &Dialect,
    precompiles: &'static [&'static [&'static str]],
) -> Result<Launch> {
    let tool = dialect.compiler.find(None, &build.cache)?;
    let start_check = companion::compile(build, &tool, companion::START_CHECK, &["-x", "c"])?;
    let flavor = Flavor {
        flags: SANITIZED,
        precompiles,
        is_one_of_many: !precompiles.is_empty(),
        companion: Some(start_check),
        prefers_static: false,
    };
    let mut launch = (build.launch([compile(build, &tool, dialect, &flavor)?.program]))
        .env("ASAN_OPTIONS", ASAN_OPTIONS)
        .env("UBSAN_OPTIONS", "print_stacktrace=1:color=never")
        .with_overhead(build.options.memory.saturating_add(1 << 30));
    // Its frames are several times larger.
    launch.stack = 1 << 30;
    check_start(build, &launch)?;
    Ok(launch)
}

/// The sanitizer needs terabytes of address space, and its library must be the first one loaded.
fn check_start(build: &Build, launch: &Launch) -> Result<()> {
    let mut check = launch.clone().env("SHARKFUZZ_START_CHECK", "1");
    check.cancel = Some(build.cancel.clone());
    let job = Job {
        timeout: Duration::from_secs(10),
        ..Job::for_tool("")
    };
    let ending = process::run(&check, &job, &Scratch::new(&Layout::default())?)?;
    let cause =
        report::trouble(&ending.stderr).or_else(|| ending.stderr.lines().next().map(String::from));
    ensure!(
        ending.stop == Stop::Ended(Status::Exited(0)),
        CannotStart(cause.unwrap_or_else(|| "it gives no reason".to_owned()))
    );
    Ok(())
}
