//! Python: CPython or PyPy.

use std::env;
use std::time::Duration;

use anyhow::Result;

use super::{Build, Language, Recipe};
use crate::program::crash::{Fault, OUT_OF_MEMORY, number_after};
use crate::program::regex;
use crate::program::source::Syntax;
use crate::program::tool::Need;

pub(super) const PYTHON: Language = Language {
    extensions: &["py"],
    syntax: Syntax::Python,
    tool: Some(&INTERPRETER),
    allowance: |limit| limit * 3 + Duration::from_secs(2),
    build,
    sanitized: None,
    fault,
};

const INTERPRETER: Need = Need {
    names: &["python3", "python", "pypy3"],
    variable: "PYTHON",
    advice: "install Python (`apt install python3`)",
    print_path: Some(&["-S", "-c", "import sys; print(sys.executable)"]),
};

const CHECK_SYNTAX: &str =
    "import sys; sys.tracebacklimit = 0; compile(open('Main.py', 'rb').read(), 'Main.py', 'exec')";

fn build(build: &Build) -> Result<Recipe> {
    let tool = INTERPRETER.find(build.options.python.as_deref(), &build.cache)?;
    // Our copy is UTF-8, whatever the original declared.
    let declaration = regex!(r"^((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+");
    let text = declaration.replace(&build.text, "${1}utf-8").into_owned();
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
    Ok(Recipe {
        script: Some(("Main.py".to_owned(), text)),
        ..Recipe::new(python.arg("Main.py"), Some(host))
    })
}

/// Only then is the user's folder searched, where a stray `queue.py` could hide the real one.
fn imports_a_neighbour(build: &Build) -> bool {
    let code = Syntax::Python.lex(&build.text).code;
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
