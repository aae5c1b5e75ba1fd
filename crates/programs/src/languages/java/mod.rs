//! Java. The class may have any name and any package.

mod bytecode;
mod compile;
mod outline;

use std::path::PathBuf;

use anyhow::{Context, Result};
use rustix::process::Signal;
use sharkfuzz_engine::regex;

use crate::build::{Build, DraftSettings, Language, Recipe, optional_host};
use crate::crash::fault::{Fault, OUT_OF_MEMORY, number_after};
use crate::crash::hang::Tracer;
use crate::process::launch::Launch;
use crate::source::{Syntax, packs_numbers};
use crate::terms::Runtime;
use bytecode::{DROPPING_BITS, OVERFLOWING, READING};
use compile::{checked, compile, find, host};
use outline::JavaOutline;

pub(super) const JAVA: Language = Language {
    extensions: &["java"],
    syntax: Syntax::C,
    variable: "JAVA_HOME",
    runtime: Runtime::Java,
    declared_encoding: None,
    build: |build| recipe(build, Classes::of(build, None)?),
    draft,
    sanitized: Some(|build| with_checks(build, "report")),
    widened: Some(|build| with_checks(build, "widen")),
    may_vary,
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

/// The JVM refuses a larger stack than this.
const LARGEST_STACK: u64 = 1 << 30;

/// The flags that skip verification. The classes come straight from javac, or from [`bytecode`].
const UNVERIFIED: [&str; 2] = [
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
];

/// The flags that every run of a program has.
const FLAGS: [&str; 7] = [
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:+IgnoreUnrecognizedVMOptions",
    // With reserved pages, overflowing a deep stack takes seconds and gigabytes.
    "-XX:StackReservedPages=0",
    "-Dfile.encoding=UTF-8",
    "-Djava.io.tmpdir=.",
];

/// A compiled program.
struct Classes {
    folder: PathBuf,
    main: String,
    /// The source without its comments and the contents of its strings.
    code: String,
    /// The JVM's flags that these classes need, besides [`FLAGS`].
    flags: Vec<String>,
    stack: u64,
    heap: u64,
}

impl Classes {
    fn of(build: &Build, draft: Option<&DraftSettings>) -> Result<Self> {
        let (code, name) = (build.code(), &build.source.name);
        let outline = JavaOutline::of(&code);
        Ok(Self {
            folder: compile(build, &format!("{}.java", outline.file), &build.text, draft)?,
            main: (outline.main).with_context(|| format!("{name} has no class with a `main`"))?,
            code,
            flags: Vec::new(),
            stack: build.options.stack(Runtime::Java).min(LARGEST_STACK),
            heap: build.memory().clamp(16 << 20, LARGEST_HEAP),
        })
    }

    /// Makes the classes do their arithmetic through `Checks.java`, in one of its modes.
    fn checked(mut self, build: &Build, mode: &str) -> Result<Self> {
        let (mut operations, is_packing) = (OVERFLOWING.to_vec(), packs_numbers(&self.code));
        operations.extend(DROPPING_BITS.iter().filter(|_| !is_packing));
        operations.extend(READING.iter().filter(|_| mode == "widen"));
        self.folder = checked(build, &self.folder, &operations)?;
        self.flags.extend(UNVERIFIED.map(String::from));
        self.flags.push(format!("-Dsharkfuzz.checks={mode}"));
        self.flags.push("-XX:-DontCompileHugeMethods".into());
        (self.stack, self.heap) = (LARGEST_STACK, 2 * self.heap);
        Ok(self)
    }

    /// The end of a command line that has the host in the folder `host` start these classes.
    fn through_host(&self, host: PathBuf) -> Vec<PathBuf> {
        let (folder, main) = (self.folder.clone(), self.main.clone());
        vec![host, "sharkfuzz.Host".into(), folder, main.into()]
    }
}

fn with_checks(build: &Build, mode: &str) -> Result<Recipe> {
    recipe(build, Classes::of(build, None)?.checked(build, mode)?)
}

fn draft(build: &Build, draft: &DraftSettings) -> Result<Recipe> {
    let mut classes = Classes::of(build, Some(draft))?;
    if draft.is_sanitized {
        classes = classes.checked(build, "halt")?;
    }
    // The methods of a draft hold many edits, and run too briefly for the optimising compiler.
    let flags = ["-XX:-DontCompileHugeMethods", "-XX:TieredStopAtLevel=1"];
    classes.flags.extend(flags.map(String::from));
    recipe(build, classes)
}

fn recipe(build: &Build, classes: Classes) -> Result<Recipe> {
    let (code, may_vary) = (&classes.code, may_vary(&classes.code));
    let overhead = JVM_OVERHEAD + classes.stack;
    let jvm = (Launch::new([find("java")?], classes.heap).with_overhead(overhead))
        .args(FLAGS)
        .args(build.options.terms().java_flags)
        .args(&classes.flags);
    let stack = format!("-Xss{}k", classes.stack >> 10);
    let heap = format!("-Xmx{}k", classes.heap >> 10);
    // Even a fresh run needs the host to get a trace past `setErr`, or to vary the order of sets.
    let target = match code.contains("setErr") || may_vary {
        true => classes.through_host(host(build)?),
        false => vec![classes.folder.clone(), classes.main.clone().into()],
    };
    let host = match regex!(r"addShutdownHook|ProcessBuilder|\.exec\b").find(code) {
        _ if build.options.isolate && !may_vary => None,
        Some(call) => Some(Err(format!("it uses {}", call.as_str().trim_matches('.')))),
        None => Some(optional_host(host(build))?),
    };
    let warm = jvm.clone().args(UNVERIFIED).args([&stack, &heap, "-cp"]);
    let host = host.map(|host| host.map(|host| warm.args(classes.through_host(host))));
    let start = move |flags: &[&str]| jvm.clone().args(flags).arg("-cp").args(&target);
    let mut recipe = Recipe::new(start(&[&stack, &heap]), host);
    recipe.with_plain_stack = Some(start(&[&heap]));
    // The optimising compiler makes loops in which a thread cannot be stopped for a dump.
    let (no_optimiser, to_stderr) = ("-XX:TieredStopAtLevel=1", "-XX:+DisplayVMOutputToStderr");
    recipe.traced = Some(start(&[&stack, &heap, no_optimiser, to_stderr]));
    recipe.with_heap = Some(Box::new(move |bytes| {
        // An array must fit in one generation, so the young one comes on top.
        let old = bytes.clamp(8 << 20, LARGEST_HEAP) >> 10;
        let young = old / 16;
        let (heap, young) = (format!("-Xmx{}k", old + young), format!("-Xmn{young}k"));
        let launch = start(&[&stack, &heap, &young]);
        launch.with_memory(bytes).with_overhead(overhead)
    }));
    Ok(recipe)
}

/// Each JVM draws the order of `Set.of`, and the hash of a key whose class defines none.
fn may_vary(code: &str) -> bool {
    let has_own_hash =
        regex!(r"^(Integer|Long|String|Character|Double|BigInteger|\w*List|\w*Set|[A-Z])$");
    let mut keys = regex!(r"\b(?:Hash)?(?:Set|Map)\s*<\s*([\w\[\]]+)").captures_iter(code);
    regex!(r"\b(Set|Map)\.(of|copyOf|ofEntries)\b|[iI]dentityHash").is_match(code)
        || (code.contains("Hash") && keys.any(|key| !has_own_hash.is_match(&key[1])))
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

/// Reads a thread dump. It prefers a thread at work to one that waits, and then the newest.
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
    let packages = ["java.", "sun.", "sharkfuzz."];
    let is_library =
        move |frame: &str| frame.contains('/') || packages.iter().any(|it| frame.starts_with(it));
    (trace.lines().filter_map(|line| line.strip_prefix("\tat ")))
        .filter(move |frame| !is_library(frame))
        .filter_map(|frame| number_after(frame, ".java:"))
}
