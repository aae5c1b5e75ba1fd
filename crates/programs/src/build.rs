//! What a language must say of itself, and the means that it gets to build a program.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use sharkfuzz_engine::regex;
use sharkfuzz_engine::subject::Reliance;
use sharkfuzz_engine::subject::observation::Block;
use sharkfuzz_engine::system::interrupt::Interrupted;

use crate::background::Background;
use crate::cache::Cache;
use crate::dependency::Dependency;
use crate::fault::{Fault, number_after};
use crate::hang::Tracer;
use crate::job::{Job, Options};
use crate::key::Key;
use crate::launch::Launch;
use crate::os::Status;
use crate::scratch::LaidFile;
use crate::source::{SourceFile, Syntax};
use crate::supervise::Stop;
use crate::terms::Runtime;
use crate::warm::Pool;
use crate::{disk, process};

const COMPILER_MEMORY: u64 = 4 << 30;

/// For a language in which a source can name its own encoding.
pub(super) struct DeclaredEncoding {
    /// `None` unless these bytes name one, and are in it.
    pub(super) decode: fn(&[u8], &Options, &Cache) -> Result<Option<String>>,
    /// The reverse, for a text that names one.
    pub(super) encode: fn(&str, &Options, &Cache) -> Result<Vec<u8>>,
}

/// Builds a program so that it prints a [`Trace`](sharkfuzz_engine::subject::observation::Trace).
pub(super) type Instrument = fn(&Build) -> Result<(Recipe, Vec<Block>)>;

pub(super) type Variant = fn(&Build) -> Result<Recipe>;

pub(super) type WithHeap = Box<dyn Fn(u64) -> Launch + Send + Sync>;

pub(super) struct Language {
    /// The first is the one that our copy of the source gets.
    pub(super) extensions: &'static [&'static str],
    pub(super) syntax: Syntax,
    /// The environment variable that chooses the compiler or interpreter.
    pub(super) variable: &'static str,
    /// Of several, the one that judges allow most memory.
    pub(super) runtime: Runtime,
    pub(super) declared_encoding: Option<DeclaredEncoding>,
    pub(super) build: fn(&Build) -> Result<Recipe>,
    /// The quickest build there is, for trying edits. No verdict ever comes from it.
    pub(super) draft: fn(&Build, &Draft) -> Result<Recipe>,
    /// A build that reports overflows, and whatever else the language has checks for.
    pub(super) sanitized: Option<Variant>,
    /// A build that prints what the program would if its integers were wider.
    pub(super) widened: Option<Variant>,
    /// Whether the answers of this code may hang on an order that each process draws anew.
    pub(super) may_vary: fn(&Build) -> bool,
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
    /// A start with the stack that the toolchain gives by itself, where that is not the process's.
    pub(super) with_plain_stack: Option<Launch>,
    /// What must lie in the working directory.
    pub(super) files: Vec<LaidFile>,
    /// Unless it is the language's.
    pub(super) runtime: Option<Runtime>,
    pub(super) reliances: Vec<Reliance>,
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
            with_plain_stack: None,
            files: Vec::new(),
            runtime: None,
            reliances: Vec::new(),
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
    /// What to compile: the source's text, or a draft or an instrumented form of it.
    pub(super) text: String,
    /// Whether a library of ours is to be loaded into it, which rules out a static build.
    pub(super) takes_preload: bool,
    pub(super) options: Options,
    pub(super) cache: Arc<Cache>,
    /// Where what is built from this text goes: the same, or for an edited text a temporary one.
    pub(super) own_cache: Arc<Cache>,
    pub(super) cancel: Arc<AtomicBool>,
}

impl Build {
    pub(super) fn launch(&self, argv: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Launch {
        Launch::new(argv, self.memory())
    }

    /// Like [`Self::launch`], for the program itself.
    pub(super) fn launch_program(
        &self,
        argv: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Launch {
        self.launch(argv)
            .with_stack(self.options.stack(self.language.runtime))
    }

    pub(super) fn memory(&self) -> u64 {
        self.options.most_memory(self.language.runtime)
    }

    /// The text without its comments and the contents of its strings.
    pub(super) fn code(&self) -> String {
        self.language.syntax.lex(&self.text).code
    }

    /// Whether it seems to keep several numbers or bits in one word, and so to drop bits on purpose.
    pub(super) fn packs_numbers(&self) -> bool {
        regex!(r">>>?\s*(5|32)L?L?\b").is_match(&self.code())
    }

    pub(super) fn in_background(&self, work: impl FnOnce(&Self) + Send + 'static) -> Background {
        let build = Self {
            cancel: Arc::default(),
            ..self.clone()
        };
        Background::start(Arc::clone(&build.cancel), move || work(&build))
    }

    /// For building what every program needs, such as a host.
    pub(super) fn for_all(&self) -> Self {
        Self {
            text: String::new(),
            own_cache: Arc::clone(&self.cache),
            ..self.clone()
        }
    }

    /// The cache's folder for these `files`, on which `make` has worked. See [`Cache::entry`].
    pub(super) fn cached(
        &self,
        key: Key,
        files: &[(&str, &str)],
        make: impl FnOnce(&Path) -> Result<Vec<Dependency>>,
    ) -> Result<PathBuf> {
        let key = (files.iter()).fold(key, |key, (name, text)| key.with(name).with(text));
        self.own_cache.entry(&key, &self.source.folder, |folder| {
            for (name, text) in files {
                self.own_cache.write(&folder.join(name), text)?;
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
                    self.own_cache.unwritable()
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
        anyhow::Error::new(Refusal {
            name: self.source.name.clone(),
            complaint: self.source.restore_name(complaint.trim_end()),
        })
    }
}

/// The error of a program that does not compile.
#[derive(Debug)]
pub struct Refusal {
    name: String,
    complaint: String,
}

impl Refusal {
    /// The lines of the program that the compiler speaks of.
    pub fn lines(&self) -> Vec<u32> {
        let place = format!("{}:", self.name);
        let lines = self.complaint.lines();
        lines.filter_map(|it| number_after(it, &place)).collect()
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} does not compile:\n{}", self.name, self.complaint)
    }
}

impl std::error::Error for Refusal {}

/// What the draft builds of one program share.
#[derive(Clone, Default)]
pub(super) struct Draft {
    /// Whether undefined behavior is to end a run.
    pub(super) is_sanitized: bool,
    /// The number of the standard or edition that took the first draft.
    standard: Arc<OnceLock<usize>>,
    /// For a language whose compiler can be kept warm.
    pub(super) compilers: Arc<OnceLock<Pool>>,
}

impl Draft {
    /// Most drafts have errors, so only the first is tried under more than one standard.
    pub(super) fn under_one_of<S, T>(
        &self,
        standards: &'static [S],
        build: impl Fn(&'static [S]) -> Result<T>,
    ) -> Result<T> {
        let mut number = self.standard.get().copied().unwrap_or(0);
        loop {
            let may_go_on = self.standard.get().is_none() && number + 1 < standards.len();
            match build(&standards[number..=number]) {
                Err(error) if may_go_on && error.is::<Refusal>() => number += 1,
                built => return built.inspect(|_| _ = self.standard.set(number)),
            }
        }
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
