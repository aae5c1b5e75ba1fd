//! Python: CPython or PyPy.

use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};
use regex_lite::Regex;
use rustix::process::Signal;

use crate::observation::Block;
use crate::pattern::regex;
use crate::program::build::{Build, DeclaredEncoding, Language, Recipe};
use crate::program::cache::Cache;
use crate::program::fault::{Fault, OUT_OF_MEMORY, number_after};
use crate::program::hang::Tracer;
use crate::program::job::{Job, Options};
use crate::program::launch::Launch;
use crate::program::os::Status;
use crate::program::process;
use crate::program::scratch::{Layout, Scratch};
use crate::program::source::Syntax;
use crate::program::supervise::Stop;
use crate::program::tool::Need;

pub(super) const PYTHON: Language = Language {
    extensions: &["py"],
    syntax: Syntax::Python,
    variable: INTERPRETER.variable,
    allowance: |limit| limit * 3 + Duration::from_secs(2),
    memory_allowance: |bytes| bytes.saturating_mul(2).saturating_add(32 << 20),
    declared_encoding: Some(DeclaredEncoding {
        decode: decode_as_declared,
        encode: encode_as_declared,
    }),
    build,
    draft: |it, _| build(it),
    sanitized: None,
    observed: Some(observed),
    fault,
    tracer: Tracer {
        signal: Signal::ABORT,
        line: traced_line,
    },
};

const INTERPRETER: Need = Need {
    names: &["python3", "python", "pypy3"],
    variable: "PYTHON",
    advice: "install Python (`apt install python3`)",
    print_path: Some(&["-S", "-c", "import sys; print(sys.executable)"]),
};

const CHECK_SYNTAX: &str =
    "import sys; sys.tracebacklimit = 0; compile(open('Main.py', 'rb').read(), 'Main.py', 'exec')";

/// Python's own reading of a source. It knows more names of encodings than any crate does.
const PRINT_DECODED: &str = "import sys, importlib.util as util
sys.stdout.buffer.write(util.decode_source(open(sys.argv[1], 'rb').read()).encode())";

/// The reverse, in place.
const ENCODE: &str = "import sys, tokenize
text = open(sys.argv[1], 'rb').read()
head = iter(text.decode().encode('ascii', 'ignore').splitlines(True))
encoding = tokenize.detect_encoding(head.__next__)[0]
open(sys.argv[1], 'wb').write(text.decode().encode(encoding))";

/// A coding declaration, as in `# coding: latin-1`. The group holds all before the name.
fn declaration() -> &'static Regex {
    regex!(r"^((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")
}

/// `None` if nothing is declared, or if the bytes are not in the declared encoding, as when an
/// editor has converted the file and left the comment.
fn decode_as_declared(bytes: &[u8], options: &Options, cache: &Cache) -> Result<Option<String>> {
    if bytes.is_ascii() || !declaration().is_match(&String::from_utf8_lossy(bytes)) {
        return Ok(None);
    }
    let decoded = convert(PRINT_DECODED, bytes, options, cache)?;
    Ok(decoded.map(|(printed, _)| printed))
}

fn encode_as_declared(text: &str, options: &Options, cache: &Cache) -> Result<Vec<u8>> {
    let encoded = convert(ENCODE, text.as_bytes(), options, cache)?;
    Ok(encoded
        .context("its declared encoding lacks a character")?
        .1)
}

/// Runs a script on a file with these bytes. Gives what it prints and leaves there, unless it fails.
fn convert(
    script: &str,
    bytes: &[u8],
    options: &Options,
    cache: &Cache,
) -> Result<Option<(String, Vec<u8>)>> {
    let tool = INTERPRETER.find(options.python.as_deref(), cache)?;
    let scratch = Scratch::new(&Layout::default())?;
    let file = scratch.path().join("source");
    fs::write(&file, bytes)?;
    let python = Launch::new(&tool.command, options.memory);
    let python = python.args(["-S", "-c", script, "source"]);
    let job = Job {
        keep: 4 * bytes.len(),
        ..Job::for_tool("")
    };
    let ending = process::run(&python, &job, &scratch)?;
    let has_worked = ending.stop == Stop::Ended(Status::Exited(0));
    Ok(has_worked.then_some((ending.stdout.head, fs::read(file)?)))
}

fn build(build: &Build) -> Result<Recipe> {
    let tool = INTERPRETER.find(build.options.python.as_deref(), &build.cache)?;
    // Our copy is UTF-8, whatever the original declared.
    let text = declaration().replace(&build.text, "${1}utf-8").into_owned();
    // With a fixed hash seed, a set of strings has the same order in every run.
    let seed = env::var_os("PYTHONHASHSEED").unwrap_or_else(|| "0".into());
    let mut python = (build.launch(&tool.command).args(&tool.flags))
        .env("PYTHONHASHSEED", seed)
        .env("PYTHONIOENCODING", "utf-8")
        .env("PYTHONUNBUFFERED", "");
    let files = [
        ("Main.py", &*text),
        ("host.py", include_str!("../hosts/host.py")),
    ];
    let entry = build.cached(tool.key, &files, |folder| {
        let check = python.clone().args(["-S", "-c", CHECK_SYNTAX]);
        build.compile(&[check], folder).map(|()| Vec::new())
    })?;
    let mut host = python.clone().arg(entry.join("host.py")).arg("Main.py");
    if imports_a_neighbour(build) {
        let inherited = env::var_os("PYTHONPATH").filter(|path| !path.is_empty());
        let inherited = inherited.iter().flat_map(env::split_paths);
        let folders = [build.source.folder.clone()].into_iter().chain(inherited);
        python = python.env("PYTHONPATH", env::join_paths(folders)?);
        host = host.arg(&build.source.folder);
    }
    let fresh = python.arg("Main.py");
    Ok(Recipe {
        traced: Some(fresh.clone().env("PYTHONFAULTHANDLER", "1")),
        script: Some(("Main.py".to_owned(), text)),
        ..Recipe::new(fresh, Some(Ok(host)))
    })
}

/// A short script takes the program's place, and has observe.py run it.
fn observed(build: &Build) -> Result<(Recipe, Vec<Block>)> {
    let mut recipe = self::build(build)?;
    let (name, text) = recipe.script.take().unwrap_or_default();
    let tool = INTERPRETER.find(build.options.python.as_deref(), &build.cache)?;
    let files = [
        (&*name, &*text),
        ("sharkfuzz_observe.py", include_str!("../hosts/observe.py")),
    ];
    let entry = build.cached(tool.key, &files, |folder| {
        let list = build
            .launch(&tool.command)
            .args(["sharkfuzz_observe.py", "blocks.json"]);
        build.compile(&[list], folder).map(|()| Vec::new())
    })?;
    // A warm host loads the module once, and keeps it.
    let script = format!(
        "import sys\nsys.path.append({})\nimport sharkfuzz_observe\nsharkfuzz_observe.run(globals())\n",
        serde_json::to_string(&entry)?
    );
    recipe.script = Some((name, script));
    Ok((
        recipe,
        serde_json::from_slice(&fs::read(entry.join("blocks.json"))?)?,
    ))
}

/// Only then is the user's folder searched, where a stray `queue.py` could hide the real one.
fn imports_a_neighbour(build: &Build) -> bool {
    let code = Syntax::Python.lex(&build.source.text).code;
    let statements = regex!(r"\bfrom\s+([^\s.]+)\S*\s+import\b|\bimport\s+(.+)");
    statements.captures_iter(&code).any(|statement| {
        let names = statement.get(1).or(statement.get(2));
        let names = names.map_or("", |names| names.as_str());
        let mut names = names
            .split([',', '.', ' ', ';'])
            .filter(|it| !it.is_empty());
        names.any(|name| {
            let module = build.source.folder.join(format!("{name}.py"));
            (module.is_file() && module != build.source.path)
                || build.source.folder.join(name).is_dir()
        })
    })
}

/// Reads what `faulthandler` prints: the stack of each thread, newest thread first.
fn traced_line(stderr: &str) -> Option<u32> {
    let (_, threads) = stderr.split_once("Fatal Python error: Aborted")?;
    let frame = regex!(r#"Main\.py", line (\d+) in "#).captures(threads)?;
    frame[1].parse().ok()
}

fn fault(stderr: &str) -> Option<Fault> {
    let (_, traceback) = stderr.rsplit_once("Traceback (most recent call last):\n")?;
    let is_frame = |text: &&str| text.starts_with(' ') || text.is_empty();
    let frames = traceback.lines().take_while(is_frame);
    let lines = frames.filter_map(|frame| number_after(frame, "Main.py\", line "));
    let message = traceback.lines().find(|text| !is_frame(text))?;
    Some(match message.split(':').next()?.rsplit('.').next()? {
        "MemoryError" => Fault::new(OUT_OF_MEMORY, None),
        exception @ "RecursionError" => Fault::recursion(exception, lines),
        exception => Fault::new(exception, lines.last()),
    })
}
