//! C and C++. The fork server is linked in, so that warm and fresh runs use the very same binary.

use std::path::{self, Path};

use anyhow::Result;
use rustix::process::Signal;

use crate::program::build::{Build, Language, Recipe, key_of};
use crate::program::fault::{Fault, OUT_OF_MEMORY, number_after};
use crate::program::hang::Tracer;
use crate::program::launch::Launch;
use crate::program::os::IS_LINUX;
use crate::program::pattern::regex;
use crate::program::source::Syntax;
use crate::program::tool::Need;

pub(super) const C: Language = Language {
    extensions: &["c"],
    syntax: Syntax::C,
    variable: C_DIALECT.compiler.variable,
    allowance: |limit| limit,
    memory_allowance: |bytes| bytes,
    decode_as_declared: None,
    build: |build| optimised(build, &C_DIALECT),
    sanitized: Some(|build| sanitized(build, &C_DIALECT)),
    fault,
    tracer: Tracer {
        signal: Signal::ABORT,
        line: traced_line,
    },
};

pub(super) const CPP: Language = Language {
    extensions: &["cpp", "cc", "cxx", "c++", "C"],
    variable: CPP_DIALECT.compiler.variable,
    decode_as_declared: None,
    build: |build| optimised(build, &CPP_DIALECT),
    sanitized: Some(|build| sanitized(build, &CPP_DIALECT)),
    ..C
};

struct Dialect {
    compiler: Need,
    /// The judge offers several. They are tried in this order.
    standards: &'static [&'static str],
}

const C_DIALECT: Dialect = Dialect {
    compiler: Need {
        names: &["gcc", "cc", "clang"],
        variable: "CC",
        advice: "install a C compiler (`apt install gcc`)",
        print_path: None,
    },
    standards: &["-std=gnu11", "-std=gnu2x"],
};

const CPP_DIALECT: Dialect = Dialect {
    compiler: Need {
        names: &["g++", "c++", "clang++"],
        variable: "CXX",
        advice: "install a C++ compiler (`apt install g++`)",
        print_path: None,
    },
    standards: &["-std=gnu++17", "-std=gnu++20", "-std=gnu++14"],
};

fn optimised(build: &Build, dialect: &Dialect) -> Result<Recipe> {
    let fresh = compile(build, dialect, &["-O2"], IS_LINUX)?;
    let host = IS_LINUX.then(|| fresh.clone());
    Ok(Recipe::new(fresh, host))
}

fn sanitized(build: &Build, dialect: &Dialect) -> Result<Launch> {
    let mut flags = vec!["-O0", "-g1", "-fsanitize=address,undefined"];
    if IS_LINUX {
        // Older runtimes crash at random where the kernel places executables very freely.
        flags.push("-no-pie");
    }
    let options = "detect_leaks=0:alloc_dealloc_mismatch=0:allocator_may_return_null=1\
                   :handle_abort=1:handle_sigill=1:print_legend=0:color=never";
    let mut launch = compile(build, dialect, &flags, false)?
        .env("ASAN_OPTIONS", options)
        .env("UBSAN_OPTIONS", "print_stacktrace=1:color=never")
        .with_overhead(build.options.memory.saturating_add(1 << 30));
    // Its frames are several times larger.
    launch.stack = 1 << 30;
    Ok(launch)
}

fn compile(build: &Build, dialect: &Dialect, flags: &[&str], with_host: bool) -> Result<Launch> {
    let tool = dialect.compiler.find(None, &build.cache)?;
    let extension = build.language.extensions[0];
    let (main, host) = (format!("Main.{extension}"), format!("host.{extension}"));
    let mut files = vec![(&*main, &*build.text)];
    let mut common = (build.launch(&tool.command).args(flags)).args([
        "-w",
        "-DONLINE_JUDGE",
        "-DBOJ",
        "-pthread",
        "-o",
        "program",
    ]);
    if with_host {
        files.push((&host, include_str!("../hosts/fork_server.c")));
        common = common.arg(&host);
    }
    // The source comes last, so that its list of headers is the one that stays.
    common = common.args([&main, "-lm", "-MMD", "-MF", "headers"]);
    for folder in &build.options.include_dirs {
        common = common.arg("-I").arg(path::absolute(folder)?);
    }
    let compilers: Vec<_> = (dialect.standards.iter())
        .map(|standard| common.clone().arg(standard).args(&tool.flags))
        .collect();
    let entry = build.cached(key_of(&tool.key, &compilers), &files, |folder| {
        // Not part of the key: a copy of the program elsewhere needs no new build.
        let beside = |compiler: Launch| compiler.arg("-iquote").arg(&build.source.folder);
        let compilers: Vec<_> = compilers.into_iter().map(beside).collect();
        link(build, &compilers, folder, with_host)?;
        Ok(build.dependencies(&folder.join("headers")))
    })?;
    Ok(build.launch([entry.join("program")]))
}

/// A static binary is what the judge runs, and forks faster, but not every system can link one.
fn link(build: &Build, compilers: &[Launch], folder: &Path, prefer_static: bool) -> Result<()> {
    if prefer_static {
        let statics: Vec<_> = compilers
            .iter()
            .map(|it| it.clone().arg("-static"))
            .collect();
        let lacks_library = regex!(r"cannot find -l|unable to find library|-static");
        match build.compile(&statics, folder) {
            Err(error) if lacks_library.is_match(&error.to_string()) => {}
            outcome => return outcome,
        }
    }
    build.compile(compilers, folder)
}

fn line_in_main(text: &str) -> Option<u32> {
    number_after(text, "Main.cpp:").or_else(|| number_after(text, "Main.c:"))
}

fn traced_line(stderr: &str) -> Option<u32> {
    let (_, report) = stderr.split_once("ERROR: AddressSanitizer: ABRT")?;
    line_in_main(report.split_once("SUMMARY: ")?.0)
}

fn fault(stderr: &str) -> Option<Fault> {
    stderr.lines().rev().take(8).find_map(|line| {
        let uncaught = regex!(r"throwing an instance of '(.+)'|uncaught exception of type (\S*\w)");
        if let Some(found) = uncaught.captures(line) {
            return Some(match found.get(1).or(found.get(2))?.as_str() {
                "std::bad_alloc" => Fault::new(OUT_OF_MEMORY, None),
                exception => Fault::new(exception, None),
            });
        }
        (line.contains("Assertion ") && line.contains("failed"))
            .then(|| Fault::new("assertion failure", line_in_main(line)))
    })
}

/// The error that stopped AddressSanitizer, or else the first that UBSan let pass.
pub(in crate::program) fn sanitizer_fault(stderr: &str) -> Option<Fault> {
    if let Some((before, report)) = stderr.split_once("ERROR: AddressSanitizer: ") {
        let summary = report.split_once("SUMMARY: AddressSanitizer: ");
        let kind = summary.map_or(report, |(_, summary)| summary);
        let error = match kind.split_whitespace().next()?.trim_end_matches(':') {
            "ABRT" => fault(before).map_or_else(|| "SIGABRT".to_owned(), |fault| fault.error),
            signal @ ("SEGV" | "FPE" | "BUS" | "ILL") => format!("SIG{signal}"),
            "out-of-memory" | "allocation-size-too-big" => OUT_OF_MEMORY.to_owned(),
            kind => kind.to_owned(),
        };
        let first_stack = report.split("\n\n").next()?;
        return Some(Fault::new(&error, line_in_main(first_stack)));
    }
    let found = stderr.find(": runtime error: ")?;
    let report = &stderr[stderr[..found].rfind('\n').map_or(0, |end| end + 1)..];
    let message = stderr[found..].lines().next()?;
    // The messages hold the values at fault, which would make each input's error a new one.
    let kinds = [
        ("signed integer overflow", "signed integer overflow"),
        ("negation of", "signed integer overflow"),
        ("out of bounds", "index out of bounds"),
        ("division by zero", "division by zero"),
        ("shift", "invalid shift"),
        ("null pointer", "null pointer"),
        ("misaligned", "misaligned address"),
        ("not a valid value", "invalid value"),
        ("without returning a value", "missing return"),
        ("variable length array", "invalid array length"),
        ("pointer", "pointer overflow"),
    ];
    let kind = kinds.iter().find(|(words, _)| message.contains(words));
    let error = kind.map_or("undefined behavior", |(_, error)| error);
    Some(Fault::new(error, line_in_main(report)))
}
