//! C and C++. The fork server is linked in, so that warm and fresh runs use the very same binary.

mod compile;
mod diagnostics;
mod inputs;
pub(in crate::program) mod report;

use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::process::Signal;

use self::compile::{Dialect, Flavor, compile};
use crate::program::build::{Build, Language, Recipe};
use crate::program::hang::Tracer;
use crate::program::job::Job;
use crate::program::launch::Launch;
use crate::program::os::{IS_LINUX, Status};
use crate::program::process;
use crate::program::sanitizer::CannotStart;
use crate::program::scratch::{Layout, Scratch};
use crate::program::source::Syntax;
use crate::program::supervise::Stop;

pub(super) const C: Language = Language {
    extensions: &["c"],
    syntax: Syntax::C,
    variable: compile::C.compiler.variable,
    allowance: |limit| limit,
    memory_allowance: |bytes| bytes,
    decode_as_declared: None,
    build: |build| optimised(build, &compile::C),
    sanitized: Some(|build| sanitized(build, &compile::C)),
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
    sanitized: Some(|build| sanitized(build, &compile::CPP)),
    ..C
};

fn optimised(build: &Build, dialect: &Dialect) -> Result<Recipe> {
    let flavor = Flavor {
        flags: &["-O2", "-Wuninitialized", "-Wreturn-type"],
        companion: IS_LINUX.then_some(include_str!("../../hosts/fork_server.c")),
        prefers_static: IS_LINUX,
    };
    let (program, printed) = compile(build, dialect, &flavor)?;
    let fresh = build.launch([program]);
    let host = IS_LINUX.then(|| fresh.clone());
    Ok(Recipe {
        remarks: diagnostics::warnings(&printed),
        ..Recipe::new(fresh, host)
    })
}

fn sanitized(build: &Build, dialect: &Dialect) -> Result<Launch> {
    const CHECKS: &str = "-fsanitize=address,undefined";
    let flavor = Flavor {
        flags: match IS_LINUX {
            // Older runtimes crash at random where the kernel places executables very freely.
            true => &["-O0", "-g1", "-w", CHECKS, "-no-pie"],
            false => &["-O0", "-g1", "-w", CHECKS],
        },
        companion: Some(include_str!("../../hosts/start_check.c")),
        prefers_static: false,
    };
    let options = "detect_leaks=0:alloc_dealloc_mismatch=0:allocator_may_return_null=1\
                   :handle_abort=1:handle_sigill=1:print_legend=0:color=never";
    let mut launch = (build.launch([compile(build, dialect, &flavor)?.0]))
        .env("ASAN_OPTIONS", options)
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
