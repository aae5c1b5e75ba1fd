//! JavaScript, on Node.

use std::fs;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::process::Signal;
use sharkfuzz_engine::regex;

use crate::build::tool::ToolSpec;
use crate::build::{Build, Language, Recipe};
use crate::crash::fault::{Fault, OUT_OF_MEMORY};
use crate::crash::hang::Tracer;
use crate::process::job::Job;
use crate::process::launch::Launch;
use crate::process::scratch::{LaidFile, Scratch, ScratchLayout};
use crate::process::{self, os};
use crate::source::{Lexed, Syntax};
use crate::terms::Runtime;

pub(super) const JAVASCRIPT: Language = Language {
    extensions: &["js", "cjs", "mjs"],
    syntax: Syntax::JavaScript,
    variable: NODE.variable,
    runtime: Runtime::Node,
    declared_encoding: None,
    build,
    draft: |it, _| build(it),
    sanitized: None,
    widened: None,
    may_vary: |_| false,
    observed: None,
    fault,
    tracer: Tracer {
        signal: Signal::INT,
        line: traced_line,
    },
};

const NODE: ToolSpec = ToolSpec {
    names: &["node", "nodejs"],
    variable: "NODE",
    advice: "install Node.js (`apt install nodejs`)",
    print_path: Some(&["-p", "process.execPath"]),
};

/// Memory that Node needs besides its heap.
const NODE_OVERHEAD: u64 = 128 << 20;
/// Memory that Node needs besides its heap, when its young generation is kept small.
const LEAST_OVERHEAD: u64 = 64 << 20;
/// The stack that Node needs besides the program's.
const NATIVE_FRAMES: u64 = 8 << 20;

fn build(build: &Build) -> Result<Recipe> {
    let tool = NODE.find(None, &build.cache)?;
    let lexed = Syntax::JavaScript.lex(&build.text);
    let is_module = build.source.path.extension().is_some_and(|it| it == "mjs")
        || regex!(r#"(?m)^\s*(import[\s{*"']|export\s)"#).is_match(&lexed.code);
    let name = if is_module { "Main.mjs" } else { "Main.cjs" };
    let text = &build.text;
    let files = [
        (name, &**text),
        ("preload.cjs", include_str!("../hosts/preload.cjs")),
        ("host.cjs", include_str!("../hosts/host.cjs")),
    ];
    let node = build.launch(&tool.command);
    if os::is_address_space_limited() {
        check_start(&node)?;
    }
    let check = node.clone().args(&tool.flags).args(["--check", name]);
    let entry = build.compiled(tool.key, &files, &[check])?;
    let node = node.arg("--require").arg(entry.join("preload.cjs"));
    let with_plain_stack = node.clone().args(&tool.flags).arg(name);
    // Node's own frames come on top of the program's.
    let node = node.with_stack(build.options.stack(Runtime::Node) + NATIVE_FRAMES);
    let stack = node.stack - NATIVE_FRAMES.min(node.stack / 2);
    let node = node.arg(format!("--stack-size={}", stack >> 10));
    let start = move |memory: u64, flags: &[&str]| {
        let heap = format!("--max-old-space-size={}", (memory >> 20).clamp(16, 1 << 20));
        let node = node.clone().with_memory(memory);
        node.arg(heap).args(flags).args(&tool.flags)
    };
    let usual = |flags| start(build.memory(), flags).with_overhead(NODE_OVERHEAD);
    // Optimised code knows only the line on which its function begins.
    let traced = usual(&["--trace-sigint", "--jitless"]).arg(name);
    let fresh = usual(&[]).arg(name);
    let host = match why_not_warm(text, is_module) {
        Some(cause) => Err(cause),
        None => Ok(usual(&[]).arg(entry.join("host.cjs")).arg(name)),
    };
    let with_heap = move |bytes| {
        let node = start(bytes, &["--max-semi-space-size=1"]).arg(name);
        node.with_overhead(LEAST_OVERHEAD)
    };
    let mut files = vec![LaidFile::text(name, text)];
    files.extend(neighbours(build, &lexed));
    Ok(Recipe {
        files,
        with_plain_stack: Some(with_plain_stack),
        traced: Some(traced),
        with_heap: Some(Box::new(with_heap)),
        ..Recipe::new(fresh, os::IS_LINUX.then_some(host))
    })
}

/// Links to the modules that the program may import by a relative path, since our copy lies
/// elsewhere.
fn neighbours(build: &Build, lexed: &Lexed) -> Vec<LaidFile> {
    let mut links = Vec::new();
    for literal in &lexed.literals {
        // A path may lack its extension, or be completed at run time.
        let path = regex!(r"^(\.\.?/(?:[^$]*/)?)([^/$]*)").captures(&build.text[literal.clone()]);
        let Some(path) = path else { continue };
        let entries = fs::read_dir(build.source.folder.join(&path[1]));
        for entry in entries.into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let target = entry.path();
            let is_meant = name.strip_prefix(&path[2]).is_some_and(|rest| {
                regex!(r"\.([cm]?js|json)$").is_match(&name) || (rest.is_empty() && target.is_dir())
            });
            if is_meant {
                let name = format!("{}{name}", &path[1]);
                links.push(LaidFile::Link { name, target });
            }
        }
    }
    links
}

/// What keeps the host from running a program as a fresh process would.
fn why_not_warm(text: &str, is_module: bool) -> Option<String> {
    if is_module {
        return Some("it is an ES module".to_owned());
    }
    let call = regex!(r"\b(child_process|worker_threads|unref|chdir|beforeExit|import\s*\()")
        .find(text)?;
    let call = call.as_str().trim_end_matches(['(', ' ']);
    Some(format!("it uses {call}"))
}

/// Short of address space, Node hangs or crashes before it reads the program.
fn check_start(node: &Launch) -> Result<()> {
    let job = Job::for_tool("").with_timeout(Duration::from_secs(3));
    let check = node.clone().args(["-e", "0"]);
    let ending = process::run(&check, &job, &Scratch::new(&ScratchLayout::default())?)?;
    ensure!(
        ending.is_success(),
        "{}: its address space is limited (ulimit -v)",
        node.failed_to_start()
    );
    Ok(())
}

fn traced_line(stderr: &str) -> Option<u32> {
    let (_, stack) = stderr.split_once("KEYBOARD_INTERRUPT")?;
    let frame = regex!(r"Main\.[cm]js:(\d+):").captures(stack)?;
    frame[1].parse().ok()
}

fn fault(stderr: &str) -> Option<Fault> {
    if stderr.contains("JavaScript heap out of memory") {
        return Some(Fault::new(OUT_OF_MEMORY, None));
    }
    // Node quotes the line that threw and marks it, then prints the exception and its stack.
    let (quote, report) = stderr.rsplit_once("^\n")?;
    let name = regex!(r"(?m)^(\w*(?:Error|Exception))\b").captures(report);
    let place = regex!(r"Main\.[cm]js:(\d+)");
    let mut quoted = quote.lines().rev().take(3);
    let line = (place.captures(report))
        .or_else(|| quoted.find_map(|it| place.captures(it)))
        .and_then(|found| found[1].parse().ok());
    match name {
        Some(name) => Some(Fault::new(&name[1], line)),
        None => line.map(|_| Fault::new("uncaught exception", line)),
    }
}
