//! Java. The class may have any name and any package.

mod compile;
mod outline;

use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::Signal;

use self::compile::{compile, find, host};
use self::outline::Outline;
use crate::pattern::regex;
use crate::program::build::{Build, Draft, Language, Recipe, optional_host};
use crate::program::fault::{Fault, OUT_OF_MEMORY, number_after};
use crate::program::hang::Tracer;
use crate::program::launch::Launch;
use crate::program::source::Syntax;

pub(super) const JAVA: Language = Language {
    extensions: &["java"],
    syntax: Syntax::C,
    variable: "JAVA_HOME",
    allowance: |limit| limit * 2 + Duration::from_secs(1),
    memory_allowance: |bytes| bytes.saturating_mul(2).saturating_add(16 << 20),
    declared_encoding: None,
    build: |it| build(it, None),
    draft: |it, draft| build(it, Some(draft)),
    sanitized: None,
    observed: None,
    fault,
    tracer: Tracer {
        signal: Signal::QUIT,
        line: traced_line,
    },
};

/// Memory that the JVM needs besides its heap and its stack.
const JVM_OVERHEAD: u64 = 512 << 20;
const LARGEST_HEAP: u64 = 1 << 36;

fn build(build: &Build, draft: Option<&Draft>) -> Result<Recipe> {
    let code = Syntax::C.lex(&build.text).code;
    let outline = Outline::of(&code);
    let file = format!("{}.java", outline.file);
    let classes = compile(build, &file, &build.text, draft)?;
    let name = &build.source.name;
    let main = (outline.main).with_context(|| format!("{name} has no class with a `main`"))?;

    let jvm = build.launch([find("java")?]);
    let stack = jvm.stack;
    let jvm = (jvm.with_overhead(JVM_OVERHEAD + stack))
        .arg(format!("-Xss{}k", stack >> 10))
        .args(["-XX:+UseSerialGC", "-XX:-UsePerfData"])
        .arg("-XX:-OmitStackTraceInFastThrow")
        // With reserved pages, overflowing a stack this deep takes seconds and gigabytes.
        .args([
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:StackReservedPages=0",
        ])
        .args(["-Dfile.encoding=UTF-8", "-DONLINE_JUDGE=1", "-DBOJ=1"])
        // The methods of a draft hold many edits, and run too briefly for the optimising compiler.
        .args(
            draft
                .iter()
                .flat_map(|_| ["-XX:-DontCompileHugeMethods", "-XX:TieredStopAtLevel=1"]),
        );
    let heap = format!(
        "-Xmx{}k",
        build.options.memory.clamp(16 << 20, LARGEST_HEAP) >> 10
    );
    let start = {
        let (jvm, classes, main) = (jvm.clone(), classes.clone(), main.clone());
        move |flags: &[&str]| jvm.clone().args(flags).arg("-cp").arg(&classes).arg(&main)
    };
    let mut recipe = Recipe::new(start(&[&heap]), None);
    // The optimising compiler makes loops in which a thread cannot be stopped for a dump.
    let to_trace = [
        &heap,
        "-XX:TieredStopAtLevel=1",
        "-XX:+DisplayVMOutputToStderr",
    ];
    recipe.traced = Some(start(&to_trace));
    recipe.with_heap = Some(Box::new(move |bytes| {
        // An array must fit in one generation, so the young one comes on top.
        let old = bytes.clamp(8 << 20, LARGEST_HEAP) >> 10;
        let young = old / 16;
        let launch = start(&[&format!("-Xmx{}k", old + young), &format!("-Xmn{young}k")]);
        Launch {
            memory: bytes,
            ..launch
        }
        .with_overhead(JVM_OVERHEAD + stack)
    }));
    if build.options.isolate {
        return Ok(recipe);
    }
    let unwarmable = regex!(r"addShutdownHook|ProcessBuilder|\.exec\b").find(&code);
    let host = match unwarmable {
        Some(call) => Err(format!("it uses {}", call.as_str().trim_matches('.'))),
        None => optional_host(host(build))?,
    };
    // The host loads the classes for every case, and they come straight from javac.
    let jvm = jvm.args([
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:-BytecodeVerificationRemote",
    ]);
    let jvm = jvm.arg(heap).arg("-cp");
    recipe.host = Some(host.map(|host| jvm.arg(host).arg("sharkfuzz.Host").arg(classes).arg(main)));
    Ok(recipe)
}

fn fault(stderr: &str) -> Option<Fault> {
    let (_, trace) = stderr.rsplit_once("Exception in thread \"")?;
    let (_, trace) = trace.split_once("\" ")?;
    let (mut exception, mut line) = ("", None);
    for cause in trace.split("\nCaused by: ") {
        exception = cause.split([':', '\n']).next()?.rsplit(['.', '$']).next()?;
        line = own_lines(cause).next().or(line);
    }
    Some(match exception {
        "OutOfMemoryError" => Fault::new(OUT_OF_MEMORY, line),
        "StackOverflowError" => Fault::recursion(exception, own_lines(trace)),
        _ => Fault::new(exception, line),
    })
}

/// Reads a thread dump. A thread at work tells more than one that waits for it, and so does a newer.
fn traced_line(stderr: &str) -> Option<u32> {
    let (_, dump) = stderr.split_once("Full thread dump")?;
    let threads = dump.split_once("JNI global ref")?.0.split("\n\n");
    let places =
        threads.filter_map(|it| Some((it.contains("State: RUNNABLE"), own_lines(it).next()?)));
    Some(places.max_by_key(|&(is_at_work, _)| is_at_work)?.1)
}

/// The lines of a stack trace that lie in the user's file, innermost first.
fn own_lines(trace: &str) -> impl Iterator<Item = u32> {
    // A frame of the JDK starts with its module: `java.base/java.util.ArrayList.get(...)`.
    let is_library = |frame: &str| {
        frame.contains('/')
            || ["java.", "sun.", "sharkfuzz."]
                .iter()
                .any(|it| frame.starts_with(it))
    };
    (trace.lines().filter_map(|line| line.strip_prefix("\tat ")))
        .filter(move |frame| !is_library(frame))
        .filter_map(|frame| number_after(frame, ".java:"))
}
