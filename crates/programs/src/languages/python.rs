//! Python: CPython or PyPy.

use std::ffi::OsString;
use std::{env, fs};

use anyhow::{Context, Result};
use regex_lite::Regex;
use rustix::process::Signal;
use sharkfuzz_engine::regex;

use crate::build::cache::Cache;
use crate::build::tool::ToolSpec;
use crate::build::{Build, DeclaredEncoding, Language, Recipe};
use crate::crash::fault::{Fault, OUT_OF_MEMORY, number_after};
use crate::crash::hang::Tracer;
use crate::options::Options;
use crate::process;
use crate::process::job::Job;
use crate::process::launch::Launch;
use crate::process::scratch::{LaidFile, Scratch, ScratchLayout};
use crate::source::Syntax;
use crate::terms::Runtime;

pub(super) const PYTHON: Language = Language {
    extensions: &["py"],
    syntax: Syntax::Python,
    variable: INTERPRETER.variable,
    runtime: Runtime::PyPy,
    declared_encoding: Some(DeclaredEncoding {
        decode: decode_as_declared,
        encode: encode_as_declared,
    }),
    build,
    draft: |it, _| build(it),
    sanitized: None,
    widened: None,
    may_vary,
    observed: Some(observed),
    fault,
    tracer: Tracer {
        signal: Signal::ABORT,
        line: traced_line,
    },
};

const INTERPRETER: ToolSpec = ToolSpec {
    names: &["python3", "python", "pypy3"],
    variable: "PYTHON",
    advice: "install Python (`apt install python3`)",
    print_path: Some(&["-S", "-c", "import sys; print(sys.executable)"]),
};

/// Checks the syntax of a source, and leaves a file that is named after the implementation.
const CHECK_SYNTAX: &str = "import sys; sys.tracebacklimit = 0
compile(open('Main.py', 'rb').read(), 'Main.py', 'exec')
open(sys.implementation.name, 'w').close()";

/// Converts a source to UTF-8, in place. Python knows more names of encodings than any crate does.
const DECODE: &str = "import sys, importlib.util as util
text = util.decode_source(open(sys.argv[1], 'rb').read())
open(sys.argv[1], 'wb').write(text.encode())";

/// Converts a source from UTF-8 to the encoding that it declares, in place.
const ENCODE: &str = "import sys, tokenize
text = open(sys.argv[1], 'rb').read()
head = iter(text.decode().encode('ascii', 'ignore').splitlines(True))
encoding = tokenize.detect_encoding(head.__next__)[0]
open(sys.argv[1], 'wb').write(text.decode().encode(encoding))";

/// A coding declaration, as in `# coding: latin-1`. The group holds all before the name.
fn declaration() -> &'static Regex {
    regex!(r"^((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")
}

/// Gives `None` if nothing is declared, or if the bytes are not in the declared encoding, as when
/// an editor has converted the file and left the comment.
fn decode_as_declared(bytes: &[u8], options: &Options, cache: &Cache) -> Result<Option<String>> {
    if bytes.is_ascii() || !declaration().is_match(&String::from_utf8_lossy(bytes)) {
        return Ok(None);
    }
    let decoded = convert(DECODE, bytes, options, cache)?;
    Ok(decoded.and_then(|bytes| String::from_utf8(bytes).ok()))
}

fn encode_as_declared(text: &str, options: &Options, cache: &Cache) -> Result<Vec<u8>> {
    let encoded = convert(ENCODE, text.as_bytes(), options, cache)?;
    encoded.context("its declared encoding lacks a character")
}

/// What a script makes of a file with these bytes, or `None` if the script fails.
fn convert(script: &str, old: &[u8], options: &Options, cache: &Cache) -> Result<Option<Vec<u8>>> {
    let tool = INTERPRETER.find(options.python.as_deref(), cache)?;
    let scratch = Scratch::new(&ScratchLayout::default())?;
    let file = scratch.path().join("source");
    fs::write(&file, old)?;
    let python = Launch::new(&tool.command, options.most_memory(PYTHON.runtime));
    let python = python.args(["-S", "-c", script, "source"]);
    let ending = process::run(&python, &Job::for_tool(""), &scratch)?;
    Ok(ending.is_success().then_some(fs::read(file)?))
}

fn build(build: &Build) -> Result<Recipe> {
    let tool = INTERPRETER.find(build.options.python.as_deref(), &build.cache)?;
    // Our copy is UTF-8, whatever the original declared.
    let text = declaration().replace(&build.text, "${1}utf-8");
    // With a fixed hash seed, a set of strings has the same order in every run.
    let seed = env::var_os("PYTHONHASHSEED").unwrap_or_else(|| "0".into());
    let mut python = (build.launch_program(&tool.command))
        .args(build.options.terms().python_flags)
        .args(&tool.flags)
        .env("PYTHONHASHSEED", seed)
        .env("PYTHONIOENCODING", "utf-8")
        .env("PYTHONUNBUFFERED", "");
    let files = [
        ("Main.py", &*text),
        ("host.py", include_str!("../hosts/host.py")),
    ];
    let check = python.clone().args(["-S", "-c", CHECK_SYNTAX]);
    let entry = build.compiled(tool.key.with(CHECK_SYNTAX), &files, &[check])?;
    let mut path = OsString::from(".");
    if let Some(inherited) = env::var_os("PYTHONPATH").filter(|it| !it.is_empty()) {
        path.extend([":".into(), inherited]);
    }
    python = python.env("PYTHONPATH", path);
    if imports_a_neighbour(build) {
        python = python.env("SHARKFUZZ_MODULES", &build.source.folder);
    }
    let host = python.clone().arg(entry.join("host.py")).arg("Main.py");
    let fresh = python.arg("Main.py");
    let prelude = include_str!("../hosts/sitecustomize.py");
    Ok(Recipe {
        traced: Some(fresh.clone().env("PYTHONFAULTHANDLER", "1")),
        files: vec![
            LaidFile::text("Main.py", &text),
            LaidFile::text("sitecustomize.py", prelude),
        ],
        runtime: (!entry.join("pypy").exists()).then_some(Runtime::CPython),
        ..Recipe::new(fresh, Some(Ok(host)))
    })
}

/// Puts a short script in the program's place, which has `observe.py` run the program.
fn observed(build: &Build) -> Result<Recipe> {
    let mut recipe = self::build(build)?;
    let text = declaration().replace(&build.text, "${1}utf-8");
    let tool = INTERPRETER.find(build.options.python.as_deref(), &build.cache)?;
    let files = [
        ("Main.py", &*text),
        ("sharkfuzz_observe.py", include_str!("../hosts/observe.py")),
    ];
    let list = (build.launch(&tool.command)).args(["sharkfuzz_observe.py", "blocks.json"]);
    let entry = build.compiled(tool.key, &files, &[list])?;
    // A warm host loads the module once, and keeps it.
    let script = format!(
        "import sys\nsys.path.append({})\nimport sharkfuzz_observe\nsharkfuzz_observe.run(globals())\n",
        serde_json::to_string(&entry)?
    );
    recipe.files[0] = LaidFile::text("Main.py", &script);
    recipe.blocks = serde_json::from_slice(&fs::read(entry.join("blocks.json"))?)?;
    Ok(recipe)
}

/// A set of strings is ordered by a hash whose seed each process draws, unless the user has fixed
/// that seed. Dictionaries keep their order, and so do the usual modules.
fn may_vary(code: &str) -> bool {
    let makes_set = regex!(concat!(
        r"\b(set|frozenset|hash)\b|\{[^:{}]*[^:{}\s][^:{}]*\}|\{[^:{}]*\[[^\]]*:",
        r"|(keys|items)\(\)\s*[-&|^]|[-&|^]\s*\S+\.(keys|items)\(\)",
    ));
    let keeps_order = regex!(concat!(
        r"^(array|atexit|bisect|collections|copy|decimal|fractions|functools|heapq|io|itertools",
        r"|math|numpy|operator|os|queue|random|re|string|sys|threading|time|typing)$",
    ));
    env::var_os("PYTHONHASHSEED").is_none()
        && (makes_set.is_match(code) || imported(code).any(|name| !keeps_order.is_match(name)))
}

/// The first word of each module that is imported.
fn imported(code: &str) -> impl Iterator<Item = &str> {
    let statements = regex!(r"\bfrom\s+(\S+)\s+import\b|\bimport\s+([^;\n]+)");
    statements.captures_iter(code).flat_map(|statement| {
        let names = statement.get(1).or(statement.get(2));
        let names = names.map_or("", |names| names.as_str()).split(',');
        names.filter_map(|name| name.split(['.', ' ']).find(|word| !word.is_empty()))
    })
}

/// Whether the program imports a module from its own folder. Only then is that folder searched,
/// since a stray `queue.py` there could hide the real one.
fn imports_a_neighbour(build: &Build) -> bool {
    imported(&Syntax::Python.lex(&build.source.text).code).any(|name| {
        let module = build.source.folder.join(format!("{name}.py"));
        (module.is_file() && module != build.source.path) || build.source.folder.join(name).is_dir()
    })
}

/// Reads what `faulthandler` prints: the stack of each thread, newest thread first.
fn traced_line(stderr: &str) -> Option<u32> {
    let (_, threads) = stderr.split_once("Fatal Python error: Aborted")?;
    let threads = threads.split("approximate line numbers").next()?;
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
