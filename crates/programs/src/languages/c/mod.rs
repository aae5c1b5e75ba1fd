//! C and C++. The warm host is linked in, so that warm and fresh runs use the very same binary.

mod assembly;
pub(super) mod companion;
mod compile;
mod diagnostics;
mod narrowing;
mod precompiled;
mod settings;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::process::Signal;
use sharkfuzz_engine::regex;
use sharkfuzz_engine::subject::JudgeAssumption;

use crate::build::tool::ToolSpec;
use crate::build::{
    Build, CannotStart, DraftSettings, Language, Recipe, Refusal, key_of, optional_host,
};
use crate::crash::hang::Tracer;
use crate::crash::report;
use crate::process;
use crate::process::job::Job;
use crate::process::launch::Launch;
use crate::process::os::IS_LINUX;
use crate::process::scratch::{Scratch, ScratchLayout};
use crate::source::{Syntax, packs_numbers};
use crate::terms::Runtime;
use compile::{CCompiler, Compiled, Flavor, compile};
use precompiled::Wait;

pub(super) const C_COMPILER: ToolSpec = compile::C.compiler;

pub(super) const C: Language = Language {
    extensions: &["c"],
    syntax: Syntax::C,
    variable: compile::C.compiler.variable,
    runtime: Runtime::Native,
    declared_encoding: None,
    build: optimised,
    draft,
    sanitized: Some(|build| sanitized(build, &CCompiler::find(build)?, Wait::Never)),
    widened: Some(widened),
    may_vary,
    observed: Some(observed),
    fault: report::fault,
    tracer: Tracer {
        signal: Signal::ABORT,
        line: report::traced_line,
    },
};

pub(super) const CPP: Language = Language {
    extensions: &["cpp", "cc", "cxx", "c++", "C"],
    variable: compile::CPP.compiler.variable,
    ..C
};

const OPTIMISED: &[&str] = &["-O2", "-Wuninitialized", "-Wreturn-type"];

/// Most of `testlib.h` goes unused, and GCC drops that early if it knows that it has the whole program.
/// Such a build takes under half the time of an optimised one, and runs nearly as fast.
const WITH_TESTLIB: &[&str] = &["-O1", "-fwhole-program", "-Wuninitialized", "-Wreturn-type"];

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

fn optimised(build: &Build) -> Result<Recipe> {
    let compiler = &CCompiler::find(build)?;
    let has_testlib = || !compiler.tool.is_clang() && precompiled::testlib(build).is_some();
    match build.options.is_helper && has_testlib() {
        // A problem seldom has just one such helper.
        true => with_host(build, compiler, WITH_TESTLIB, Wait::Always),
        false => with_host(build, compiler, OPTIMISED, Wait::FromSecondUse),
    }
}

fn draft(build: &Build, draft: &DraftSettings) -> Result<Recipe> {
    let CCompiler { dialect, tool } = CCompiler::find(build)?;
    draft.under_one_of(dialect.standards, &|standards| {
        let (mut dialect, tool) = (dialect, tool.clone());
        dialect.standards = standards;
        let compiler = &CCompiler { dialect, tool };
        if !draft.is_sanitized {
            return with_host(build, compiler, DRAFT, Wait::Always);
        }
        // Looking up the lines of a report would take far longer than the run.
        let launch = (sanitized(build, compiler, Wait::Always)?.fresh)
            .env("ASAN_OPTIONS", format!("{ASAN_OPTIONS}:symbolize=0"))
            .env("UBSAN_OPTIONS", "halt_on_error=1:symbolize=0");
        Ok(Recipe::new(launch, None))
    })
}

/// Builds the program with these flags, and links the warm host in.
fn with_host(
    build: &Build,
    compiler: &CCompiler,
    flags: &'static [&'static str],
    wait: Wait,
) -> Result<Recipe> {
    let CCompiler { dialect, tool } = compiler;
    let object = || companion::compile(build, tool, companion::HOST, &["-x", dialect.name]);
    let host = IS_LINUX.then(|| optional_host(object())).transpose()?;
    let flavor = Flavor {
        flags,
        wait,
        companion: host.clone().and_then(Result::ok),
        prefers_static: IS_LINUX,
        ..Flavor::default()
    };
    let compiled = compile(build, compiler, &flavor)?;
    let fresh = build.launch_program(&[compiled.program]);
    let old_style =
        diagnostics::old_style(&compiled.printed).filter(|_| !build.options.terms().takes_old_c);
    let host = host.map(|object| object.map(|_| native_host(build, &fresh)));
    Ok(Recipe {
        remarks: diagnostics::warnings(&compiled.printed),
        assumptions: Vec::from_iter(old_style.as_deref().map(JudgeAssumption::old_c)),
        ..Recipe::new(fresh, host)
    })
}

/// How to start a program as its own host. The host can replace arguments but not add any, so it
/// gets dummies.
pub(super) fn native_host(build: &Build, program: &Launch) -> Launch {
    program.clone().args(vec!["-"; build.options.arguments])
}

fn observed(build: &Build) -> Result<Recipe> {
    let is_supported = IS_LINUX && cfg!(target_arch = "x86_64");
    ensure!(is_supported, "only x86-64 Linux is observed");
    let compiler = CCompiler::find(build)?;
    let CCompiler { dialect, tool } = &compiler;
    let flavor = Flavor {
        flags: OBSERVED,
        ..Flavor::default()
    };
    let assembly = fs::read(compile(build, &compiler, &flavor)?.program)?;
    let (assembly, blocks) =
        assembly::instrument(&String::from_utf8_lossy(&assembly), &build.code());
    let objects = [
        companion::compile(build, tool, companion::HOST, &["-x", dialect.name])?,
        companion::compile(build, tool, companion::OBSERVE, &["-x", "c"])?,
    ];
    let linker = (build.launch(&tool.command).args(objects))
        .args(["Main.s", "-pthread", "-lm", "-o", "program"])
        .args(&tool.flags);
    let linkers = [linker.clone().arg("-static"), linker];
    let linkers = &linkers[usize::from(build.takes_preload)..];
    let key = key_of(&tool.key, linkers);
    let entry = build.compiled(key, &[("Main.s", &assembly)], linkers)?;
    let fresh = build.launch_program(&[entry.join("program")]);
    let host = native_host(build, &fresh);
    let recipe = Recipe::new(fresh, Some(Ok(host)));
    Ok(Recipe { blocks, ..recipe })
}

fn sanitized(build: &Build, compiler: &CCompiler, wait: Wait) -> Result<Recipe> {
    let object = companion::compile(build, &compiler.tool, companion::SANITIZED, &["-x", "c"])?;
    let flavor = Flavor {
        flags: SANITIZED,
        wait,
        // The user is likely to build the program again, and by now the search is under way.
        precompiles_after: build.options.sanitize.then_some(OPTIMISED),
        companion: Some(object),
        ..Flavor::default()
    };
    let mut compiled = compile_with_narrowing_checks(build, compiler, &flavor)?;
    let background = compiled.background.take();
    let launch = unoptimised(build, compiled)
        .env("ASAN_OPTIONS", ASAN_OPTIONS)
        .env("UBSAN_OPTIONS", "print_stacktrace=1:color=never");
    check_start(build, &launch)?;
    Ok(Recipe {
        background,
        ..Recipe::new(launch, None)
    })
}

fn widened(build: &Build) -> Result<Recipe> {
    let compiler = CCompiler::find(build)?;
    let flags = ["-x", "c", "-fwrapv"];
    let object = companion::compile(build, &compiler.tool, companion::WIDENED, &flags)?;
    let flavor = Flavor {
        flags: &["-O0", "-w", "-ftrapv"],
        companion: Some(object),
        ..Flavor::default()
    };
    let compiled = compile_with_narrowing_checks(build, &compiler, &flavor)?;
    Ok(Recipe::new(unoptimised(build, compiled), None))
}

/// How to start an unoptimised build, whose frames are several times larger than those of the
/// judge's.
fn unoptimised(build: &Build, compiled: Compiled) -> Launch {
    let launch = build.launch([compiled.program]).with_stack(1 << 30);
    launch.with_overhead(build.memory().saturating_add(1 << 30))
}

/// Compiles the program with the checks of [`narrowing`], less any that the compiler refuses.
fn compile_with_narrowing_checks(
    build: &Build,
    compiler: &CCompiler,
    flavor: &Flavor,
) -> Result<Compiled> {
    let compile = |text, flavor| compile(&build.with_text(text), compiler, flavor);
    let listing = Flavor {
        // These flags are the likeliest to have a precompiled header.
        flags: match flavor.wait {
            Wait::Always => flavor.flags,
            _ => OPTIMISED,
        },
        more_flags: narrowing::FLAGS,
        wait: flavor.wait,
        ..Flavor::default()
    };
    let listed = compile(narrowing::with_plain_columns(&build.text), &listing);
    let (code, warnings) = (build.code(), listed.map(|it| it.printed));
    let mut places = narrowing::find(&code, &warnings.unwrap_or_default(), packs_numbers(&code));
    loop {
        let checked = compile(narrowing::with_checks(&build.text, &places), flavor);
        let refusal: Option<&Refusal> = checked.as_ref().err().and_then(|it| it.downcast_ref());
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
fn may_vary(code: &str) -> bool {
    regex!(r"unordered_\w+\s*<[^,>]*\*").is_match(code)
        || (regex!(r"unordered_|hash_table").is_match(code)
            && regex!(r"_clock\b|random_device|\btime\s*\(").is_match(code))
}

/// Builds the library of `redirect.c`.
pub(crate) fn redirecting_library(build: &Build) -> Result<PathBuf> {
    ensure!(IS_LINUX, "this is not Linux");
    let tool = C_COMPILER.find(None, &build.cache)?;
    let compiler = [(build.launch(&tool.command))
        .args(["-shared", "-fPIC", "-O2", "-w"])
        .args(["redirect.c", "-ldl", "-o", "redirect.so"])];
    let files = [("redirect.c", include_str!("../../hosts/redirect.c"))];
    let key = key_of(&tool.key, &compiler);
    let entry = build.shared().compiled(key, &files, &compiler)?;
    Ok(entry.join("redirect.so"))
}

/// Fails if the sanitizer cannot start. It needs terabytes of address space, and its library must
/// be the first one loaded.
fn check_start(build: &Build, launch: &Launch) -> Result<()> {
    let mut check = launch.clone().env("SHARKFUZZ_START_CHECK", "1");
    check.cancel = Some(build.cancel.clone());
    let job = Job::for_tool("").with_timeout(Duration::from_secs(10));
    let ending = process::run(&check, &job, &Scratch::new(&ScratchLayout::default())?)?;
    let cause = report::sanitizer_failure(&ending.stderr)
        .or_else(|| ending.stderr.lines().next().map(String::from));
    ensure!(
        ending.is_success(),
        CannotStart(cause.unwrap_or_else(|| "it gives no reason".to_owned()))
    );
    Ok(())
}
