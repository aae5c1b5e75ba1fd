//! Java. The class may have any name and any package.

mod bytecode;
mod compile;
mod outline;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::process::Signal;
use sharkfuzz_engine::regex;

use crate::build::{Build, Draft, Language, Recipe, optional_host};
use crate::fault::{Fault, OUT_OF_MEMORY, number_after};
use crate::hang::Tracer;
use crate::launch::Launch;
use crate::source::Syntax;
use crate::terms::Runtime;
use bytecode::{DROPPING_BITS, OVERFLOWING, Operation, READING};
use compile::{checked, compile, find, host};
use outline::Outline;

pub(super) const JAVA: Language = Language {
    extensions: &["java"],
    syntax: Syntax::C,
    variable: "JAVA_HOME",
    runtime: Runtime::Java,
    declared_encoding: None,
    build: |build| recipe(build, Classes::of(build, None)?),
    draft,
    sanitized: Some(|build| {
        recipe(
            build,
            Classes::of(build, None)?.checked(build, &[], "report")?,
        )
    }),
    widened: Some(|build| {
        recipe(
            build,
            Classes::of(build, None)?.checked(build, READING, "widen")?,
        )
    }),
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

/// The JVM refuses a larger one.
const LARGEST_STACK: u64 = 1 << 30;

/// The classes that are loaded come straight from javac, or from [`bytecode`].
const UNVERIFIED: [&str; 2] = [
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
];

/// A compiled program.
struct Classes {
    folder: PathBuf,
    main: String,
    /// What the JVM needs to be told for these.
    flags: Vec<String>,
    stack: u64,
    heap: u64,
}

impl Classes {
    fn of(build: &Build, draft: Option<&Draft>) -> Result<Self> {
        let (code, name) = (build.code(), &build.source.name);
        let outline = Outline::of(&code);
        Ok(Self {
            folder: compile(build, &format!("{}.java", outline.file), &build.text, draft)?,
            main: (outline.main).with_context(|| format!("{name} has no class with a `main`"))?,
            flags: Vec::new(),
            stack: build.options.stack(Runtime::Java).min(LARGEST_STACK),
            heap: build.memory().clamp(16 << 20, LARGEST_HEAP),
        })
    }

    /// `mode` is one of `Checks.java`, which also gets the operations in `more`.
    fn checked(mut self, build: &Build, more: &[Operation], mode: &str) -> Result<Self> {
        let dropping = if build.packs_numbers() {
            &[]
        } else {
            DROPPING_BITS
        };
        self.folder = checked(build, &self.folder, &[OVERFLOWING, dropping, more].concat())?;
        self.flags.extend(UNVERIFIED.map(String::from));
        self.flags.extend([
            format!("-Dsharkfuzz.checks={mode}"),
            "-XX:-DontCompileHugeMethods".into(),
        ]);
        Ok(Self {
            stack: LARGEST_STACK,
            heap: 2 * self.heap,
            ..self
        })
    }
}

fn draft(build: &Build, draft: &Draft) -> Result<Recipe> {
    let mut classes = Classes::of(build, Some(draft))?;
    if draft.is_sanitized {
        classes = classes.checked(build, &[], "halt")?;
    }
    // The methods of a draft hold many edits, and run too briefly for the optimising compiler.
    classes
        .flags
        .extend(["-XX:-DontCompileHugeMethods", "-XX:TieredStopAtLevel=1"].map(String::from));
    recipe(build, classes)
}

fn recipe(build: &Build, classes: Classes) -> Result<Recipe> {
    let Classes {
        folder,
        main,
        flags,
        stack,
        heap,
    } = classes;
    let jvm = (Launch::new([find("java")?], heap).with_overhead(JVM_OVERHEAD + stack))
        .args([
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-XX:-OmitStackTraceInFastThrow",
        ])
        // With reserved pages, overflowing a stack this deep takes seconds and gigabytes.
        .args([
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:StackReservedPages=0",
        ])
        .args(["-Dfile.encoding=UTF-8", "-Djava.io.tmpdir=."])
        .args(build.options.terms().java_flags)
        .args(flags);
    let through_host = |host: &Path| {
        [
            host.as_os_str(),
            "sharkfuzz.Host".as_ref(),
            folder.as_os_str(),
            main.as_ref(),
        ]
        .map(ToOwned::to_owned)
        .to_vec()
    };
    let code = build.code();
    // Run once, the host sees to an error's trace and to the order of sets.
    let target = match code.contains("setErr") || may_vary(build) {
        true => through_host(&host(build)?),
        false => vec![folder.clone().into(), main.clone().into()],
    };
    let start = {
        let jvm = jvm.clone();
        move |flags: &[&str]| jvm.clone().args(flags).arg("-cp").args(&target)
    };
    let [stack_flag, heap_flag] = [
        format!("-Xss{}k", stack >> 10),
        format!("-Xmx{}k", heap >> 10),
    ];
    let host = match regex!(r"addShutdownHook|ProcessBuilder|\.exec\b").find(&code) {
        _ if build.options.isolate && !may_vary(build) => None,
        Some(call) => Some(Err(format!("it uses {}", call.as_str().trim_matches('.')))),
        None => Some(optional_host(host(build))?),
    };
    let warm = jvm.args(UNVERIFIED).args([&stack_flag, &heap_flag, "-cp"]);
    let host = host.map(|host| host.map(|host| warm.args(through_host(&host))));
    let mut recipe = Recipe::new(start(&[&stack_flag, &heap_flag]), host);
    recipe.with_plain_stack = Some(start(&[&heap_flag]));
    // The optimising compiler makes loops in which a thread cannot be stopped for a dump.
    recipe.traced = Some(start(&[
        &stack_flag,
        &heap_flag,
        "-XX:TieredStopAtLevel=1",
        "-XX:+DisplayVMOutputToStderr",
    ]));
    recipe.with_heap = Some(Box::new(move |bytes| {
        // An array must fit in one generation, so the young one comes on top.
        let old = bytes.clamp(8 << 20, LARGEST_HEAP) >> 10;
        let young = old / 16;
        let launch = start(&[
            &stack_flag,
            &format!("-Xmx{}k", old + young),
            &format!("-Xmn{young}k"),
        ]);
        Launch {
            memory: bytes,
            ..launch
        }
        .with_overhead(JVM_OVERHEAD + stack)
    }));
    Ok(recipe)
}

/// Each JVM draws the order of `Set.of`, and the hash of a key whose class defines none.
fn may_vary(build: &Build) -> bool {
    let code = build.code();
    let has_own_hash =
        regex!(r"^(Integer|Long|String|Character|Double|BigInteger|\w*List|\w*Set|[A-Z])$");
    let mut keys = regex!(r"\b(?:Hash)?(?:Set|Map)\s*<\s*([\w\[\]]+)").captures_iter(&code);
    regex!(r"\b(Set|Map)\.(of|copyOf|ofEntries)\b|[iI]dentityHash").is_match(&code)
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
