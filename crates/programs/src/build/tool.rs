//! Finds a compiler or an interpreter, and tells one version of it from another.

use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, anyhow, ensure};
use sharkfuzz_engine::regex;

use super::cache::Cache;
use super::key::Key;
use crate::process::launch::Launch;
use crate::process::{self, os};

/// The files through which version managers choose a version for a folder and all below it.
const VERSION_FILES: [&str; 7] = [
    ".python-version",
    ".node-version",
    ".nvmrc",
    ".tool-versions",
    "mise.toml",
    ".mise.toml",
    ".config/mise/config.toml",
];

/// How to find a compiler or an interpreter.
#[derive(Clone, Copy)]
pub(crate) struct ToolSpec {
    /// The commands to look for, best first.
    pub(crate) names: &'static [&'static str],
    /// The environment variable that overrides `names`.
    pub(crate) variable: &'static str,
    /// How to install the tool.
    pub(crate) advice: &'static str,
    /// Arguments that make the tool print its own path, to get past a version manager's shim.
    pub(crate) print_path: Option<&'static [&'static str]>,
}

#[derive(Clone)]
pub(crate) struct Tool {
    /// The executable, and any words before the first flag, as in `ccache g++`.
    pub(crate) command: Vec<OsString>,
    /// The user's flags. They go after ours, and so win.
    pub(crate) flags: Vec<OsString>,
    /// A hash that changes when the tool does.
    pub(crate) key: Key,
}

impl Tool {
    pub(crate) fn is_clang(&self) -> bool {
        (self.command.iter()).any(|word| word.to_string_lossy().contains("clang"))
    }
}

impl ToolSpec {
    /// Finds the tool: `chosen` if given, else as the environment says, else by its usual names.
    pub(crate) fn find(&self, chosen: Option<&str>, cache: &Cache) -> Result<Tool> {
        let from_environment = setting(self.variable);
        let chosen = chosen.or(from_environment.as_deref());
        let (mut program, words) = match chosen.filter(|line| !line.trim().is_empty()) {
            Some(line) => self.parse(line)?,
            None => {
                let found = self.names.iter().find_map(|name| locate(Path::new(name)));
                (found.ok_or_else(|| self.missing(self.names[0]))?, vec![])
            }
        };
        if let Some(arguments) = self.print_path.filter(|_| is_shim(&program)) {
            program = behind_shim(&program, arguments, cache)?;
        }
        let first_flag = words.iter().position(|word| word.starts_with('-'));
        let (prefix, flags) = words.split_at(first_flag.unwrap_or(words.len()));
        let mut key = identity(&program)?.with(words.join("\0"));
        for wrapped in prefix.iter().filter_map(|word| locate(Path::new(word))) {
            key = stamp(key, &wrapped);
        }
        let mut command = vec![program.into_os_string()];
        command.extend(prefix.iter().map(OsString::from));
        let flags = flags.iter().map(OsString::from).collect();
        Ok(Tool {
            command,
            flags,
            key,
        })
    }

    fn parse(&self, line: &str) -> Result<(PathBuf, Vec<String>)> {
        if let Some(program) = locate(Path::new(line)) {
            return Ok((program, Vec::new()));
        }
        let words = shlex::split(line).unwrap_or_default();
        let (name, rest) = words.split_first().ok_or_else(|| self.missing(line))?;
        let program = locate(Path::new(name)).ok_or_else(|| self.missing(name))?;
        Ok((program, rest.to_vec()))
    }

    pub(crate) fn missing(&self, name: &str) -> anyhow::Error {
        let (advice, variable) = (self.advice, self.variable);
        anyhow!("cannot find `{name}`; {advice}, or set {variable}")
    }
}

/// The value of a variable, unless it is blank.
pub(crate) fn setting(variable: &str) -> Option<String> {
    env::var(variable).ok().filter(|it| !it.trim().is_empty())
}

/// The absolute path of a command, found as a shell would find it.
pub(crate) fn locate(command: &Path) -> Option<PathBuf> {
    let candidates = match command.components().count() {
        1 => (env::split_paths(&env::var_os("PATH")?))
            .map(|folder| folder.join(command))
            .collect(),
        _ => vec![command.to_owned()],
    };
    path::absolute(candidates.iter().find(|path| os::is_executable(path))?).ok()
}

pub(crate) fn identity(program: &Path) -> Result<Key> {
    let key = stamp(Key::new("tool"), program);
    let target = fs::canonicalize(program).unwrap_or_default();
    // A shim, ccache and a proxy stay the same while the tool behind them changes.
    if is_shim(program) || target.ends_with("ccache") || is_rustup_proxy(program) {
        return Ok(key.with(ask(program, &["--version"])?));
    }
    Ok(key)
}

fn stamp(key: Key, program: &Path) -> Key {
    let file = fs::metadata(program).map(|file| (file.len(), file.modified().ok()));
    key.with(format!("{program:?} {:?}", file.ok()))
}

fn is_shim(program: &Path) -> bool {
    program.parent().and_then(Path::file_name) == Some(OsStr::new("shims"))
}

fn is_rustup_proxy(program: &Path) -> bool {
    program.ends_with("rustc") && program.with_file_name("rustup").exists()
}

/// The executable that a shim starts. Asking costs a tenth of a second, so the answer is cached
/// under everything that can change it.
fn behind_shim(shim: &Path, arguments: &[&str], cache: &Cache) -> Result<PathBuf> {
    let mut key = stamp(Key::new("shim"), shim);
    let mut variables: Vec<_> = env::vars_os().collect();
    variables.sort();
    for (name, value) in variables {
        let sways = regex!(r"^(PATH$|VIRTUAL_ENV|PYENV|NODENV|ASDF|MISE|RYE|PROTO)");
        if sways.is_match(&name.to_string_lossy()) {
            key = key.with(format!("{name:?}={value:?}"));
        }
    }
    let here = env::current_dir().unwrap_or_default();
    let folders = here.ancestors().map(Path::to_owned).chain(env::home_dir());
    for file in folders.flat_map(|folder| VERSION_FILES.map(|name| folder.join(name))) {
        if file.exists() {
            key = key.with(format!("{file:?}")).with_file(&file);
        }
    }
    if let Some(manager) = shim.ancestors().nth(2) {
        key = stamp(key, &manager.join("versions")).with_file(&manager.join("version"));
    }
    if let Some(known) = cache.recall(&key)
        && os::is_executable(known.as_ref())
    {
        return Ok(known.into());
    }
    let answer = ask(shim, arguments)?;
    if !os::is_executable(answer.as_ref()) {
        return Ok(shim.to_owned());
    }
    cache.remember(&key, &answer)?;
    Ok(answer.into())
}

/// What a tool prints when it is run in the user's working directory.
fn ask(program: &Path, arguments: &[&str]) -> Result<String> {
    let mut launch = Launch::new([program], u64::MAX).args(arguments);
    launch.directory = Some(".".into());
    let ending = process::run_tool(&launch, &env::temp_dir(), "")?;
    let (name, complaint) = (program.display(), ending.stderr.trim());
    ensure!(ending.is_success(), "{name} does not work:\n{complaint}");
    Ok(ending.stdout.head.trim().to_owned())
}
