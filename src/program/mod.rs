//! Runs a program on one input.
//!
//! An entry of [`languages`] turns a source file into a [`Recipe`]: how to start the program afresh
//! and, if it can be kept warm, how to start its host. Nothing here judges an answer.

mod cache;
mod capture;
mod command;
mod crash;
mod languages;
mod os;
mod own_files;
mod process;
mod sanitizer;
mod scratch;
mod source;
#[cfg(test)]
mod tests;
mod tool;
mod warm;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result};

use self::cache::Cache;
use self::languages::{Build, Language, Recipe};
use self::own_files::OwnFiles;
use self::process::{Ending, Launch};
use self::sanitizer::Sanitizer;
use self::scratch::{Layout, Scratch};
use self::source::SourceFile;
use self::warm::Pool;

/// How the error of a [`Crash`] starts if nothing is known but its exit code.
pub(crate) const EXIT_CODE: &str = "exit code";

/// What to run.
pub(crate) enum Source {
    /// A source file, known by its extension, or any executable.
    File(PathBuf),
    /// A shell command, run in the user's working directory.
    Command(String),
}

#[derive(Clone)]
pub(crate) struct Options {
    /// The limit for one run, in bytes.
    pub(crate) memory: u64,
    /// Never keep the program warm.
    pub(crate) isolate: bool,
    /// For C and C++, start a sanitizer build in the background.
    pub(crate) sanitize: bool,
    /// The Python interpreter. Other tools are chosen through the environment.
    pub(crate) python: Option<String>,
    pub(crate) include_dirs: Vec<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            memory: 1024 << 20,
            isolate: false,
            sanitize: false,
            python: None,
            include_dirs: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Warm if possible.
    Fastest,
    Fresh,
    Sanitized,
}

pub(crate) struct Job<'a> {
    pub(crate) stdin: &'a str,
    /// Any argument or file forces a fresh process.
    pub(crate) args: &'a [&'a str],
    /// Names and texts to lay in the scratch folder first.
    pub(crate) files: &'a [(&'a str, &'a str)],
    /// By the wall clock.
    pub(crate) timeout: Duration,
    /// Stdout is whole up to twice this many bytes. Beyond that, this many stay at each end.
    pub(crate) keep: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) end: End,
    pub(crate) stdout: Output,
    pub(crate) stderr_tail: String,
    pub(crate) elapsed: Duration,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Output {
    /// All of the output, if nothing is omitted.
    pub(crate) head: String,
    pub(crate) omitted: u64,
    pub(crate) tail: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Finished,
    Crashed(Crash),
    TimedOut,
    OutOfMemory,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Crash {
    /// The same warm or fresh: `IndexError`, `SIGSEGV`, `exit code 3`.
    pub(crate) error: String,
    /// The innermost line in the user's file.
    pub(crate) line: Option<u32>,
    pub(crate) line_text: Option<String>,
    pub(crate) exit_code: Option<i32>,
}

/// A program that is ready to run, from any number of threads.
pub(crate) struct Program {
    /// `None` for an executable or a command.
    origin: Option<(&'static Language, SourceFile)>,
    fresh: Launch,
    layout: Layout,
    hosts: Option<Pool>,
    sanitizer: Option<Sanitizer>,
    remarks: Vec<String>,
    /// The first file that an answer was read from.
    answer_file: OnceLock<String>,
    /// May be a temporary folder, which has to outlive the runs.
    _cache: Option<Arc<Cache>>,
}

impl Program {
    /// Compiles the program or takes it from the cache. An error's text is ready to print.
    pub(crate) fn prepare(source: &Source, options: &Options) -> Result<Self> {
        let fresh = match source {
            Source::File(path) => match Language::of(path) {
                Some(language) => return Self::build(language, SourceFile::read(path)?, options),
                None => command::executable(path, options)?,
            },
            Source::Command(line) => command::shell(line, options)?,
        };
        Ok(Self {
            origin: None,
            fresh,
            layout: Layout::default(),
            hosts: None,
            sanitizer: None,
            remarks: Vec::new(),
            answer_file: OnceLock::new(),
            _cache: None,
        })
    }

    fn build(language: &'static Language, source: SourceFile, options: &Options) -> Result<Self> {
        let cache = Arc::new(Cache::open()?);
        let mut layout = Layout {
            own_files: OwnFiles::find(&source.text, language.syntax),
            ..Layout::default()
        };
        let mut build = Build {
            language,
            source: source.clone(),
            text: layout.own_files.confine(&source.text),
            options: options.clone(),
            cache: Arc::clone(&cache),
            cancel: Arc::default(),
        };
        let recipe = fit_own_files(&mut build, &mut layout)?;
        let mut remarks = recipe.remarks;
        remarks.extend(layout.remark());
        if source.text.trim().is_empty() {
            remarks.push("the file is empty".to_owned());
        }
        let sanitized = language.sanitized.filter(|_| options.sanitize);
        Ok(Self {
            origin: Some((language, source)),
            fresh: recipe.fresh,
            layout,
            hosts: recipe.host.filter(|_| !options.isolate).map(Pool::new),
            sanitizer: sanitized.map(|compile| Sanitizer::start(build, compile)),
            remarks,
            answer_file: OnceLock::new(),
            _cache: Some(cache),
        })
    }

    /// Starts `count` warm hosts ahead of time, if the program can be kept warm.
    pub(crate) fn warm_up(&self, count: usize) -> Result<()> {
        match &self.hosts {
            Some(hosts) => hosts.fill(count, &self.layout),
            None => Ok(()),
        }
    }

    /// Fails only for sharkfuzz's own trouble, or with [`crate::interrupt::Interrupted`].
    pub(crate) fn run(&self, job: &Job<'_>, mode: Mode) -> Result<Run> {
        let launch = match mode {
            Mode::Sanitized => (self.sanitizer.as_ref())
                .and_then(|sanitizer| sanitizer.launch(true))
                .context("this program has no sanitizer build")?,
            Mode::Fastest | Mode::Fresh => &self.fresh,
        };
        if mode == Mode::Fastest
            && job.args.is_empty()
            && job.files.is_empty()
            && let Some(hosts) = &self.hosts
            && let Some(ending) = hosts.run(job, &self.layout)?
        {
            return Ok(self.describe(ending, mode));
        }
        let scratch = Scratch::new(&self.layout)?;
        let ending = process::run(launch, job, &scratch)?;
        command::check_started(launch, &ending)?;
        Ok(self.describe(ending, mode))
    }

    fn describe(&self, ending: Ending, mode: Mode) -> Run {
        let origin = self.origin.as_ref();
        if let Some(name) = &ending.answer_file {
            self.answer_file.get_or_init(|| name.clone());
        }
        Run {
            end: crash::classify(&ending, origin, mode),
            stderr_tail: crash::stderr_tail(&ending, origin),
            stdout: ending.stdout,
            elapsed: ending.elapsed,
        }
    }

    /// Whether [`Mode::Fastest`] is warm at present.
    pub(crate) fn is_warm(&self) -> bool {
        self.hosts.as_ref().is_some_and(Pool::is_open)
    }

    /// From now on [`Mode::Fastest`] means a fresh process. `reason` joins the remarks.
    pub(crate) fn fall_back(&self, reason: &str) {
        if let Some(hosts) = &self.hosts {
            hosts.close(reason);
        }
    }

    /// Whether [`Mode::Sanitized`] can be used. With `wait`, blocks until its build has ended.
    pub(crate) fn has_sanitizer(&self, wait: bool) -> bool {
        (self.sanitizer.as_ref()).is_some_and(|sanitizer| sanitizer.launch(wait).is_some())
    }

    /// The judge's time limit with its allowance for this language.
    pub(crate) fn extended_limit(&self, limit: Duration) -> Duration {
        match &self.origin {
            Some((language, _)) => (language.allowance)(limit),
            None => limit,
        }
    }

    /// The variable that chose the compiler or interpreter, with its value.
    pub(crate) fn tool_override(&self) -> Option<(&'static str, String)> {
        self.origin.as_ref()?.0.tool?.setting()
    }

    /// What the user should know about how the program is run.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut remarks = self.remarks.clone();
        let sent = |name| format!("it sends its output to {name}, so that is read as its answer");
        remarks.extend(self.answer_file.get().map(sent));
        remarks.extend(self.hosts.as_ref().and_then(Pool::remark));
        remarks.extend(self.sanitizer.as_ref().and_then(Sanitizer::remark));
        remarks
    }
}

/// Whether the file's extension is that of a known language.
pub(crate) fn is_source(path: &Path) -> bool {
    Language::of(path).is_some()
}

/// Builds the program, and supplies its own files only if it does not read stdin without them.
/// The judge has no such files, and their presence may well turn on a program's debug prints.
fn fit_own_files(build: &mut Build, layout: &mut Layout) -> Result<Recipe> {
    let compile = |build: &Build, layout: &mut Layout| {
        let mut recipe = (build.language.build)(build)?;
        layout.script = recipe.script.take();
        anyhow::Ok(recipe)
    };
    let recipe = compile(build, layout)?;
    if layout.own_files.names().is_empty() {
        return Ok(recipe);
    }
    layout.supplied = !process::reads_stdin(&recipe.fresh, &Scratch::new(layout)?)?;
    if layout.supplied {
        return Ok(recipe);
    }
    layout.own_files.keep_only_test_inputs();
    let text = layout.own_files.confine(&build.source.text);
    if text == build.text {
        return Ok(recipe);
    }
    build.text = text;
    compile(build, layout)
}

/// Compiles a pattern once.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("a valid pattern"));
        &*REGEX
    }};
}
use regex;
