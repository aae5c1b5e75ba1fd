//! C and C++. The warm host is linked in, so that warm and fresh runs use the very same binary.

mod assembly;
pub(super) mod companion;
mod compile;
mod diagnostics;
mod inputs;
mod narrowing;
mod precompiled;
pub(crate) mod report;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::process::Signal;
use sharkfuzz_engine::regex;
use sharkfuzz_engine::subject::Reliance;
use sharkfuzz_engine::subject::observation::Block;

use crate::build::{Build, Draft, Language, Recipe, Refusal, key_of, optional_host};
use crate::hang::Tracer;
use crate::job::Job;
use crate::launch::Launch;
use crate::os::{IS_LINUX, Status};
use crate::process;
use crate::sanitizer::CannotStart;
use crate::scratch::{Layout, Scratch};
use crate::source::Syntax;
use crate::supervise::Stop;
use crate::terms::Runtime;
use crate::tool::{Need, Tool};
use compile::{Compiled, Dialect, Flavor, compile};

pub(super) const C_COMPILER: Need = compile::C.compiler;

pub(super) const C: Language = Language {
    extensions: &["c"],
    syntax: Syntax::C,
    variable: compile::C.compiler.variable,
    runtime: Runtime::Native,
    declared_encoding: None,
    build: |build| optimised(build, &compile::C),
    draft: |build, it| draft(build, it, &compile::C),
    sanitized: Some(|build| sanitized(build, &compile::C, &[])),
    widened: Some(|build| widened(build, &compile::C)),
    may_vary,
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
    widened: Some(|build| widened(build, &compile::CPP)),
    observed: Some(|build| observed(build, &compile::CPP)),
    ..C
};

const OPTIMISED: &[&str] = &["-O2", "-Wuninitialized", "-Wreturn-type"];

const DRAFT: &[&str] = &["-O0", "-w"];

const CHECKS: &str = "-fsanitize=address,undefined,float-cast-overflow";
const SANITIZED: &[&str] = match IS_LINUX {
    // Older runtimes crash at random where the kernel places executables very freely.
    true => &["-O0", "-g1", CHECKS, "-no-pie"],
    false => &["-O0", "-g1", CHECKS],
};

const ASAN_OPTIONS: &str = "detect_leaks=0:alloc_dealloc_mismatch=0:allocator_may_return_null=1\
                            :handle_abort=1:handle_sigill=1:print_legend=0:color=never:verify_asan_link_order=0";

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
        let launch = (sanitized(build, dialect, &[SANITIZED])?.fresh)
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
        more_flags: &[],
        companion: host.clone().and_then(Result::ok),
        prefers_static: IS_LINUX,
    };
    let compiled = compile(build, &tool, dialect, &flavor)?;
    let fresh = build.launch_program([compiled.program]);
    let old_style =
        diagnostics::old_style(&compiled.printed).filter(|_| !build.options.terms().takes_old_c);
    let host = host.map(|object| object.map(|_| native_host(build, &fresh)));
    Ok(Recipe {
        remarks: diagnostics::warnings(&compiled.printed),
        reliances: Vec::from_iter(old_style.as_deref().map(Reliance::old_c)),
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
        ..Flavor::default()
    };
    let assembly = fs::read(compile(build, &tool, dialect, &flavor)?.program)?;
    let (assembly, blocks) =
        assembly::instrument(&String::from_utf8_lossy(&assembly), &build.code());
    let objects = [
        companion::compile(build, &tool, companion::HOST, &["-x", dialect.name])?,
        companion::compile(build, &tool, companion::OBSERVE, &["-x", "c"])?,
    ];
    let linker = (build.launch(&tool.command).args(objects))
        .args(["Main.s", "-pthread", "-lm", "-o", "program"])
        .args(&tool.flags);
    let linkers = [linker.clone().arg("-static"), linker];
    let linkers = &linkers[usize::from(build.takes_preload)..];
    let entry = build.cached(
        key_of(&tool.key, linkers),
        &[("Main.s", &assembly)],
        |folder| build.compile(linkers, folder).map(|()| Vec::new()),
    )?;
    let fresh = build.launch_program([entry.join("program")]);
    let host = native_host(build, &fresh);
    Ok((Recipe::new(fresh, Some(Ok(host))), blocks))
}

fn sanitized(
    build: &Build,
    dialect: &Dialect,
    precompiles: &'static [&'static [&'static str]],
) -> Result<Recipe> {
    let tool = dialect.compiler.find(None, &build.cache)?;
    let flavor = Flavor {
        flags: SANITIZED,
        precompiles,
        is_one_of_many: !precompiles.is_empty(),
        companion: Some(companion::compile(
            build,
            &tool,
            companion::SANITIZED,
            &["-x", "c"],
        )?),
        ..Flavor::default()
    };
    let launch = unoptimised(
        build,
        compile_with_narrowing_checks(build, &tool, dialect, &flavor)?,
    )
    .env("ASAN_OPTIONS", ASAN_OPTIONS)
    .env("UBSAN_OPTIONS", "print_stacktrace=1:color=never");
    check_start(build, &launch)?;
    Ok(Recipe::new(launch, None))
}

fn widened(build: &Build, dialect: &Dialect) -> Result<Recipe> {
    let tool = dialect.compiler.find(None, &build.cache)?;
    let flavor = Flavor {
        flags: &["-O0", "-w", "-ftrapv"],
        companion: Some(companion::compile(
            build,
            &tool,
            companion::WIDENED,
            &["-x", "c", "-fwrapv"],
        )?),
        ..Flavor::default()
    };
    let compiled = compile_with_narrowing_checks(build, &tool, dialect, &flavor)?;
    Ok(Recipe::new(unoptimised(build, compiled), None))
}

/// Its frames are several times larger than those of the judge's build.
fn unoptimised(build: &Build, compiled: Compiled) -> Launch {
    let launch = build.launch([compiled.program]).with_stack(1 << 30);
    launch.with_overhead(build.memory().saturating_add(1 << 30))
}

/// A check that the compiler refuses is left out.
fn compile_with_narrowing_checks(
    build: &Build,
    tool: &Tool,
    dialect: &Dialect,
    flavor: &Flavor,
) -> Result<Compiled> {
    let with_text = |text| Build {
        text,
        ..build.clone()
    };
    let listing = Flavor {
        flags: SANITIZED,
        more_flags: narrowing::FLAGS,
        companion: None,
        ..*flavor
    };
    let listed = compile(
        &with_text(narrowing::with_plain_columns(&build.text)),
        tool,
        dialect,
        &listing,
    );
    let warnings = listed.map(|it| it.printed).unwrap_or_default();
    let mut places = narrowing::find(&build.code(), &warnings, build.packs_numbers());
    loop {
        let checked = compile(
            &with_text(narrowing::with_checks(&build.text, &places)),
            tool,
            dialect,
            flavor,
        );
        let refusal = checked
            .as_ref()
            .err()
            .and_then(|it| it.downcast_ref::<Refusal>());
        let Some(lines) = refusal.filter(|_| !places.is_empty()).map(Refusal::lines) else {
            return checked;
        };
        let count = places.len();
        places.retain(|it| {
            !lines.contains(&(build.text[..it.start].matches('\n').count() as u32 + 1))
        });
        if places.len() == count {
            places.clear();
        }
    }
}

/// A table may be seeded by the clock, or keyed by addresses, which each process draws anew.
fn may_vary(build: &Build) -> bool {
    let code = build.code();
    regex!(r"unordered_\w+\s*<[^,>]*\*").is_match(&code)
        || (regex!(r"unordered_|hash_table").is_match(&code)
            && regex!(r"_clock\b|random_device|\btime\s*\(").is_match(&code))
}

/// The library of `redirect.c`.
pub(crate) fn redirecting_library(build: &Build) -> Result<PathBuf> {
    ensure!(IS_LINUX, "this is not Linux");
    let tool = C_COMPILER.find(None, &build.cache)?;
    let compiler = [build.launch(&tool.command).args([
        "-shared",
        "-fPIC",
        "-O2",
        "-w",
        "redirect.c",
        "-ldl",
        "-o",
        "redirect.so",
    ])];
    let files = [("redirect.c", include_str!("../../hosts/redirect.c"))];
    let make = |folder: &_| build.compile(&compiler, folder).map(|()| Vec::new());
    Ok(build
        .for_all()
        .cached(key_of(&tool.key, &compiler), &files, make)?
        .join("redirect.so"))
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
