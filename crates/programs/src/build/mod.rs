//! Turns a source file into a [`Recipe`] for running it, by way of a cache.
//!
//! A [`Language`] is a table of functions. Each gets a [`Build`], which holds the source and the
//! means to run compilers and to keep what they make.

pub(crate) mod background;
pub(crate) mod cache;
pub(crate) mod dependency;
pub(crate) mod key;
pub(crate) mod tool;

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use sharkfuzz_engine::subject::JudgeAssumption;
use sharkfuzz_engine::subject::observation::BasicBlock;
use sharkfuzz_engine::system::interrupt::Interrupted;

use crate::crash::fault::{Fault, number_after};
use crate::crash::hang::Tracer;
use crate::options::Options;
use crate::process::launch::Launch;
use crate::process::os::ProcessStatus;
use crate::process::scratch::{LaidFile, ScratchLayout};
use crate::process::supervise::Stop;
use crate::process::{self, disk};
use crate::source::{SourceFile, Syntax};
use crate::terms::Runtime;
use crate::warm::HostPool;
use background::Background;
use cache::Cache;
use dependency::Dependency;
use key::Key;

const COMPILER_MEMORY: u64 = 4 << 30;

/// How to read and write a source that names its own encoding.
pub(crate) struct DeclaredEncoding {
    /// Gives the text, or `None` if the bytes name no encoding or are not in the one they name.
    pub(crate) decode: fn(&[u8], &Options, &Cache) -> Result<Option<String>>,
    /// Gives the bytes of a text, in the encoding that the text names.
    pub(crate) encode: fn(&str, &Options, &Cache) -> Result<Vec<u8>>,
}

/// Makes one of the builds of a program.
pub(crate) type BuildVariant = fn(&Build) -> Result<Recipe>;

pub(crate) type WithHeap = Box<dyn Fn(u64) -> Launch + Send + Sync>;

pub(crate) struct Language {
    /// The extensions of its source files. Our copy of a source gets the first.
    pub(crate) extensions: &'static [&'static str],
    pub(crate) syntax: Syntax,
    /// The environment variable that chooses the compiler or interpreter.
    pub(crate) variable: &'static str,
    /// The runtime. Of a language with several, this is the one that judges allow most memory.
    pub(crate) runtime: Runtime,
    pub(crate) declared_encoding: Option<DeclaredEncoding>,
    pub(crate) build: BuildVariant,
    /// The quickest build there is, for trying edits. No verdict ever comes from it.
    pub(crate) draft: fn(&Build, &DraftSettings) -> Result<Recipe>,
    /// A build that reports overflows, and whatever else the language has checks for.
    pub(crate) sanitized: Option<BuildVariant>,
    /// A build that prints what the program would if its integers were wider.
    pub(crate) widened: Option<BuildVariant>,
    /// Whether the answers of this code, given without comments, may depend on an order that each
    /// process draws anew.
    pub(crate) may_vary: fn(&str) -> bool,
    /// A build that prints a [`Trace`](sharkfuzz_engine::subject::observation::Trace) as it exits.
    pub(crate) observed: Option<BuildVariant>,
    /// Reads a crash from stderr.
    pub(crate) fault: fn(&str) -> Option<Fault>,
    pub(crate) tracer: Tracer,
}

/// How to run a program that has been built.
#[derive(Default)]
pub(crate) struct Recipe {
    pub(crate) fresh: Launch,
    /// How to start a warm host, if there is one. An error says why the program cannot be kept
    /// warm.
    pub(crate) host: Option<Result<Launch, String>>,
    /// A start that answers the [`Tracer`]'s signal. With none, the sanitizer build is used for
    /// that.
    pub(crate) traced: Option<Launch>,
    /// A start with a heap of so many bytes, for a runtime that takes more memory than it needs.
    pub(crate) with_heap: Option<WithHeap>,
    /// A start with the toolchain's default stack, for a runtime that sets the size by a flag.
    pub(crate) with_plain_stack: Option<Launch>,
    /// The files that must lie in the working directory.
    pub(crate) files: Vec<LaidFile>,
    /// The runtime, if it is not [`Language::runtime`].
    pub(crate) runtime: Option<Runtime>,
    pub(crate) assumptions: Vec<JudgeAssumption>,
    pub(crate) remarks: Vec<String>,
    /// Work that makes later builds quicker. It goes on until the recipe is dropped.
    pub(crate) background: Option<Background>,
    /// The blocks of code that an observed build counts.
    pub(crate) blocks: Vec<BasicBlock>,
}

impl Recipe {
    pub(crate) fn new(fresh: Launch, host: Option<Result<Launch, String>>) -> Self {
        Self {
            fresh,
            host,
            ..Self::default()
        }
    }

    /// A new pool of warm hosts, unless the program cannot or must not be kept warm.
    pub(crate) fn hosts(&self, options: &Options) -> Option<HostPool> {
        let host = self.host.clone()?.ok()?;
        (!options.isolate).then(|| HostPool::new(host))
    }

    /// The layout `base`, with the files that this build needs.
    pub(crate) fn layout(&self, base: &ScratchLayout) -> ScratchLayout {
        let mut layout = base.clone();
        layout.files.clone_from(&self.files);
        layout
    }
}

/// All that a language needs to build a program.
#[derive(Clone)]
pub(crate) struct Build {
    pub(crate) language: &'static Language,
    pub(crate) source: SourceFile,
    /// What to compile: the source's text, or a draft or an instrumented form of it.
    pub(crate) text: String,
    /// Whether a library of ours is to be loaded into the program, which rules out a static build.
    pub(crate) takes_preload: bool,
    pub(crate) options: Options,
    pub(crate) cache: Arc<Cache>,
    /// The cache for what is built from this text: `cache`, or a temporary one for an edited text.
    pub(crate) own_cache: Arc<Cache>,
    pub(crate) cancel: Arc<AtomicBool>,
}

impl Build {
    pub(crate) fn launch(&self, argv: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Launch {
        Launch::new(argv, self.memory())
    }

    /// Like [`Self::launch`], but with the stack that the judge gives the program.
    pub(crate) fn launch_program(&self, argv: &[impl AsRef<OsStr>]) -> Launch {
        let stack = self.options.stack(self.language.runtime);
        self.launch(argv).with_stack(stack)
    }

    pub(crate) fn memory(&self) -> u64 {
        self.options.most_memory(self.language.runtime)
    }

    /// The text without its comments and the contents of its strings.
    pub(crate) fn code(&self) -> String {
        self.language.syntax.lex(&self.text).code
    }

    /// The same build of another text.
    pub(crate) fn with_text(&self, text: String) -> Self {
        Self {
            text,
            ..self.clone()
        }
    }

    pub(crate) fn in_background(&self, work: impl FnOnce(&Self) + Send + 'static) -> Background {
        let mut build = self.clone();
        build.cancel = Arc::default();
        Background::start(Arc::clone(&build.cancel), Box::new(move || work(&build)))
    }

    /// A build for what all programs share, such as a host. Its results go to the lasting cache.
    pub(crate) fn shared(&self) -> Self {
        let mut build = self.with_text(String::new());
        build.own_cache = Arc::clone(&self.cache);
        build
    }

    /// The cache's folder that holds `files` and what `make` has made of them. See
    /// [`Cache::entry`].
    pub(crate) fn cached(
        &self,
        key: Key,
        files: &[(&str, &str)],
        make: &dyn Fn(&Path) -> Result<Vec<Dependency>>,
    ) -> Result<PathBuf> {
        let key = (files.iter()).fold(key, |key, (name, text)| key.with(name).with(text));
        self.own_cache.entry(&key, &self.source.folder, &|folder| {
            for (name, text) in files {
                self.own_cache.write(&folder.join(name), text)?;
            }
            make(folder)
        })
    }

    /// Like [`Self::cached`], for `compilers` that read nothing but `files`.
    pub(crate) fn compiled(
        &self,
        key: Key,
        files: &[(&str, &str)],
        compilers: &[Launch],
    ) -> Result<PathBuf> {
        let make = |folder: &Path| self.compile(compilers, folder).map(|()| Vec::new());
        self.cached(key, files, &make)
    }

    /// Runs a compiler in `folder`. The inner result is what it printed, an error if it refused.
    pub(crate) fn attempt(
        &self,
        compiler: &Launch,
        folder: &Path,
    ) -> Result<Result<String, String>> {
        let mut compiler = compiler.clone().with_memory(COMPILER_MEMORY);
        compiler.cancel = Some(Arc::clone(&self.cancel));
        let ending = process::run_tool(&compiler, folder, &self.text)?;
        let printed = format!("{}{}", ending.stdout.head, ending.stderr);
        let printed = printed.replace(&format!("{}/", folder.display()), "");
        Ok(match ending.stop {
            Stop::Ended(ProcessStatus::Exited(0)) => Ok(printed),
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
    pub(crate) fn compile(&self, compilers: &[Launch], folder: &Path) -> Result<()> {
        let mut complaints = Vec::new();
        for compiler in compilers {
            match self.attempt(compiler, folder)? {
                Ok(_) => return Ok(()),
                Err(complaint) => complaints.push(complaint),
            }
        }
        Err(self.refusal(&complaints[0]))
    }

    pub(crate) fn refusal(&self, complaint: &str) -> anyhow::Error {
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
    /// The numbers of the lines that the compiler complains of.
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

/// The error of a sanitizer build that compiles but cannot run on this machine. It holds the cause.
#[derive(Debug)]
pub(crate) struct CannotStart(pub(super) String);

impl fmt::Display for CannotStart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What the draft builds of one program share.
#[derive(Clone, Default)]
pub(crate) struct DraftSettings {
    /// Whether undefined behavior is to end a run.
    pub(crate) is_sanitized: bool,
    /// The index of the standard or edition under which the first draft compiled.
    standard: Arc<OnceLock<usize>>,
    /// Warm compilers, for a language that has them.
    pub(crate) compilers: Arc<OnceLock<HostPool>>,
}

impl DraftSettings {
    /// Builds under one of the `standards`. Most drafts have errors, so only the first tries
    /// several.
    pub(crate) fn under_one_of(
        &self,
        standards: &'static [&'static str],
        build: &dyn Fn(&'static [&'static str]) -> Result<Recipe>,
    ) -> Result<Recipe> {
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
pub(crate) fn key_of(tool: &Key, compilers: &[Launch]) -> Key {
    let words = compilers.iter().flat_map(|compiler| &compiler.argv);
    words.fold(tool.clone(), |key, word| key.with(word.as_encoded_bytes()))
}

/// Makes a value for [`Recipe::host`]. A host that does not build is no error: it only costs warm
/// runs.
pub(crate) fn optional_host<T>(built: Result<T>) -> Result<Result<T, String>> {
    match built {
        Err(error) if error.is::<Interrupted>() => Err(error),
        built => Ok(built.map_err(|_| "its warm host does not compile".to_owned())),
    }
}
