//! What a language must say of itself, and the means that it gets to build a program.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::background::Background;
use super::cache::Cache;
use super::dependency::Dependency;
use super::disk;
use super::fault::Fault;
use super::hang::Tracer;
use super::job::{Job, Options};
use super::key::Key;
use super::launch::Launch;
use super::os::Status;
use super::process;
use super::source::{SourceFile, Syntax};
use super::supervise::Stop;
use crate::interrupt::Interrupted;
use crate::observation::Block;

const COMPILER_MEMORY: u64 = 4 << 30;

type Decoder = fn(&[u8], &Options, &Cache) -> Result<Option<String>>;

/// Builds a program so that it prints a [`Trace`](crate::observation::Trace).
pub(super) type Instrument = fn(&Build) -> Result<(Recipe, Vec<Block>)>;

pub(super) type WithHeap = Box<dyn Fn(u64) -> Launch + Send + Sync>;

pub(super) struct Language {
    /// The first is the one that our copy of the source gets.
    pub(super) extensions: &'static [&'static str],
    pub(super) syntax: Syntax,
    /// The environment variable that chooses the compiler or interpreter.
    pub(super) variable: &'static str,
    /// The judge's time limit for this language, from the problem's.
    pub(super) allowance: fn(Duration) -> Duration,
    /// The same for its memory limit, in bytes.
    pub(super) memory_allowance: fn(u64) -> u64,
    /// The text of a source that names its own encoding, in a language where it can.
    pub(super) decode_as_declared: Option<Decoder>,
    pub(super) build: fn(&Build) -> Result<Recipe>,
    pub(super) sanitized: Option<fn(&Build) -> Result<Launch>>,
    pub(super) observed: Option<Instrument>,
    /// Reads a crash from stderr.
    pub(super) fault: fn(&str) -> Option<Fault>,
    pub(super) tracer: Tracer,
}

/// How to run a program that has been built.
pub(super) struct Recipe {
    pub(super) fresh: Launch,
    /// An error says why this program cannot be kept warm.
    pub(super) host: Option<Result<Launch, String>>,
    /// A start that answers the [`Tracer`]'s signal, unless the sanitizer build is the one.
    pub(super) traced: Option<Launch>,
    /// For a runtime that takes more memory than it needs: a start with a heap of so many bytes.
    pub(super) with_heap: Option<WithHeap>,
    /// The name and text of a file that must lie in the working directory.
    pub(super) script: Option<(String, String)>,
    pub(super) remarks: Vec<String>,
    /// Work that makes later builds quicker.
    pub(super) background: Option<Background>,
}

impl Recipe {
    pub(super) fn new(fresh: Launch, host: Option<Result<Launch, String>>) -> Self {
        Self {
            fresh,
            host,
            traced: None,
            with_heap: None,
            script: None,
            remarks: Vec::new(),
            background: None,
        }
    }
}

/// All that a language needs to build a program.
#[derive(Clone)]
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
    pub(super) fn launch(&self, argv: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Launch {
        Launch::new(argv, self.options.memory)
    }

    pub(super) fn in_background(&self, work: impl FnOnce(&Self) + Send + 'static) -> Background {
        let build = Self {
            cancel: Arc::default(),
            ..self.clone()
        };
        Background::start(Arc::clone(&build.cancel), move || work(&build))
    }

    /// The cache's folder for these `files`, on which `make` has worked. See [`Cache::entry`].
    pub(super) fn cached(
        &self,
        key: Key,
        files: &[(&str, &str)],
        make: impl FnOnce(&Path) -> Result<Vec<Dependency>>,
    ) -> Result<PathBuf> {
        let key = (files.iter()).fold(key, |key, (name, text)| key.with(name).with(text));
        self.cache.entry(&key, &self.source.folder, |folder| {
            for (name, text) in files {
                self.cache.write(&folder.join(name), text)?;
            }
            make(folder)
        })
    }

    /// Runs a compiler in `folder`. The inner result is what it printed, an error if it refused.
    pub(super) fn attempt(
        &self,
        compiler: &Launch,
        folder: &Path,
    ) -> Result<Result<String, String>> {
        let mut compiler = compiler.clone();
        compiler.memory = COMPILER_MEMORY;
        compiler.cancel = Some(Arc::clone(&self.cancel));
        let command = compiler.command(folder);
        let ending = process::run_command(command, &compiler, &Job::for_tool(&self.text))?;
        let printed = format!("{}{}", ending.stdout.head, ending.stderr);
        let printed = printed.replace(&format!("{}/", folder.display()), "");
        Ok(match ending.stop {
            Stop::Ended(Status::Exited(0)) => Ok(printed),
            Stop::Ended(_) if disk::is_full(folder, &printed) => {
                bail!(
                    "{}: its disk is full; make room, or set SHARKFUZZ_CACHE",
                    self.cache.unwritable()
                )
            }
            Stop::Ended(_) if !printed.trim().is_empty() => Err(printed),
            Stop::Ended(_) => Err(format!("{} failed silently", compiler.argv[0].display())),
            Stop::TimedOut => return Err(self.refusal("the compiler ran out of time")),
            Stop::OutOfMemory => return Err(self.refusal("the compiler ran out of memory")),
        })
    }

    /// Tries each command until one works. If none does, the first one's complaint is the error.
    pub(super) fn compile(&self, compilers: &[Launch], folder: &Path) -> Result<()> {
        let mut complaints = Vec::new();
        for compiler in compilers {
            match self.attempt(compiler, folder)? {
                Ok(_) => return Ok(()),
                Err(complaint) => complaints.push(complaint),
            }
        }
        Err(self.refusal(&complaints[0]))
    }

    pub(super) fn refusal(&self, complaint: &str) -> anyhow::Error {
        let complaint = self.source.restore_name(complaint.trim_end());
        anyhow!("{} does not compile:\n{complaint}", self.source.name)
    }
}

/// A key for what these commands build.
pub(super) fn key_of(tool: &Key, compilers: &[Launch]) -> Key {
    let words = compilers.iter().flat_map(|compiler| &compiler.argv);
    words.fold(tool.clone(), |key, word| key.with(word.as_encoded_bytes()))
}

/// A host that does not build only costs the warm runs. The inner error is for [`Recipe::host`].
pub(super) fn optional_host<T>(built: Result<T>) -> Result<Result<T, String>> {
    match built {
        Err(error) if error.is::<Interrupted>() => Err(error),
        built => Ok(built.map_err(|_| "its warm host does not compile".to_owned())),
    }
}
