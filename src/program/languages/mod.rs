//! The languages. Each is one [`Language`] in a file of its own, and one name in [`ALL`].

mod c;
mod java;
mod javascript;
mod python;
mod rust;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

pub(super) use self::c::sanitizer_fault;
use super::cache::{Cache, Key};
use super::crash::{self, Fault};
use super::os::Status;
use super::process::{self, Launch, Stop};
use super::source::{SourceFile, Syntax};
use super::tool::Need;
use super::{Job, Options};

const ALL: [&Language; 6] = [
    &python::PYTHON,
    &c::C,
    &c::CPP,
    &java::JAVA,
    &javascript::JAVASCRIPT,
    &rust::RUST,
];
const COMPILER_MEMORY: u64 = 4 << 30;

pub(super) struct Language {
    /// The first is the one that our copy of the source gets.
    extensions: &'static [&'static str],
    pub(super) syntax: Syntax,
    /// The compiler or interpreter, if a variable can give it flags.
    pub(super) tool: Option<&'static Need>,
    /// The judge's time limit for this language, from the problem's.
    pub(super) allowance: fn(Duration) -> Duration,
    pub(super) build: fn(&Build) -> Result<Recipe>,
    pub(super) sanitized: Option<fn(&Build) -> Result<Launch>>,
    /// Reads a crash from stderr.
    pub(super) fault: fn(&str) -> Option<Fault>,
}

impl Language {
    pub(super) fn of(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?.to_str()?;
        let find = |wanted: &str| ALL.into_iter().find(|it| it.extensions.contains(&wanted));
        find(extension).or_else(|| find(&extension.to_lowercase()))
    }
}

pub(super) fn extensions() -> Vec<String> {
    Vec::from(ALL.map(|language| format!(".{}", language.extensions[0])))
}

/// Reads a crash from the stderr of a program in an unknown language.
pub(super) fn any_fault(stderr: &str) -> Option<Fault> {
    ALL.iter().find_map(|language| (language.fault)(stderr))
}

/// How to run a program that has been built.
pub(super) struct Recipe {
    pub(super) fresh: Launch,
    pub(super) host: Option<Launch>,
    /// The name and text of a file that must lie in the working directory.
    pub(super) script: Option<(String, String)>,
    pub(super) remarks: Vec<String>,
}

impl Recipe {
    fn new(fresh: Launch, host: Option<Launch>) -> Self {
        Self {
            fresh,
            host,
            script: None,
            remarks: Vec::new(),
        }
    }
}

/// All that a language needs to build a program.
pub(super) struct Build {
    pub(super) language: &'static Language,
    pub(super) source: SourceFile,
    /// What to compile in place of the user's file. Its lines have the same numbers.
    pub(super) text: String,
    pub(super) options: Options,
    pub(super) cache: Arc<Cache>,
    pub(super) cancel: Arc<AtomicBool>,
}

impl Build {
    fn launch(&self, argv: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Launch {
        Launch::new(argv, self.options.memory)
    }

    /// The cache's folder for these `files`, on which `make` has worked. See [`Cache::entry`].
    fn cached(
        &self,
        key: Key,
        files: &[(&str, &str)],
        make: impl FnOnce(&Path) -> Result<Vec<String>>,
    ) -> Result<PathBuf> {
        let key = (files.iter()).fold(key, |key, (name, text)| key.with(name).with(text));
        self.cache.entry(&key, &self.source.folder, |folder| {
            for (name, text) in files {
                let path = folder.join(name);
                fs::write(&path, text)
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
            make(folder)
        })
    }

    /// Runs a compiler in `folder`. The inner error is what it printed, if it refused.
    fn attempt(&self, compiler: &Launch, folder: &Path) -> Result<Result<(), String>> {
        let mut compiler = compiler.clone();
        compiler.memory = COMPILER_MEMORY;
        compiler.cancel = Some(Arc::clone(&self.cancel));
        let command = compiler.command(folder);
        let ending = process::run_command(command, &compiler, &Job::chore(&self.text))?;
        let printed = format!("{}{}", ending.stdout.head, ending.stderr);
        Ok(match ending.stop {
            Stop::Ended(Status::Exited(0)) => Ok(()),
            Stop::Ended(_) if !printed.trim().is_empty() => Err(printed),
            Stop::Ended(_) => Err(format!("{} failed silently", compiler.argv[0].display())),
            Stop::TimedOut => return Err(self.refusal("the compiler ran out of time")),
            Stop::OutOfMemory => return Err(self.refusal("the compiler ran out of memory")),
        })
    }

    /// Tries each command until one works. If none does, the first one's complaint is the error.
    fn compile(&self, compilers: &[Launch], folder: &Path) -> Result<()> {
        let mut complaints = Vec::new();
        for compiler in compilers {
            match self.attempt(compiler, folder)? {
                Ok(()) => return Ok(()),
                Err(complaint) => complaints.push(complaint),
            }
        }
        Err(self.refusal(&complaints[0]))
    }

    fn refusal(&self, complaint: &str) -> anyhow::Error {
        let complaint = crash::restore_name(complaint.trim_end(), &self.source);
        anyhow!("{} does not compile:\n{complaint}", self.source.name)
    }

    /// The files that a compiler listed as read, relative to the source's folder if they are in it.
    fn dependencies(&self, makefile: &Path) -> Vec<String> {
        let rules = fs::read(makefile).unwrap_or_default();
        let rules = String::from_utf8_lossy(&rules).replace("\\\n", " ");
        let folder = format!("{}/", self.source.folder.display());
        let prerequisites = rules.lines().filter_map(|rule| rule.split_once(": "));
        prerequisites
            .flat_map(|(_, names)| super::regex!(r"(\\ |[^ ])+").find_iter(names))
            .map(|name| name.as_str().replace("\\ ", " "))
            .map(|name| name.replace("\\#", "#").replace("$$", "$"))
            .filter(|name| !name.starts_with("Main."))
            .map(|name| name.strip_prefix(&folder).unwrap_or(&name).to_owned())
            .collect()
    }
}

/// A key for what these commands build.
fn key_of(tool: &Key, compilers: &[Launch]) -> Key {
    let words = compilers.iter().flat_map(|compiler| &compiler.argv);
    words.fold(tool.clone(), |key, word| key.with(word.as_encoded_bytes()))
}
