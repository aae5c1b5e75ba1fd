//! A program that is ready to run: built once, then run warm, afresh or sanitized.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result};

use super::background::Background;
use super::build::{Build, Language, Recipe, WithHeap};
use super::cache::Cache;
use super::constants::constants;
use super::crash::SourceCode;
use super::job::{Job, Options};
use super::launch::Launch;
use super::observer::LazyObserver;
use super::own_files::OwnFiles;
use super::process;
use super::sanitizer::Sanitizer;
use super::scratch::{Layout, Scratch};
use super::source::SourceFile;
use super::supervise::Ending;
use super::warm::{Pool, fresh_remark};
use super::{command, crash, hang, languages, os, tool};
use crate::case::Case;
use crate::execution::{End, Execution, Mode};
use crate::observation::{Constants, Observer};
use crate::subject::{Overhead, Subject};

/// Where a program comes from.
pub(crate) enum Origin {
    /// A source file, known by its extension, or any executable.
    File(PathBuf),
    /// A shell command, run in the user's working directory.
    Command(String),
}

/// A program that is ready to run, from any number of threads.
pub(crate) struct Program {
    fresh: Launch,
    traced: Option<Launch>,
    with_heap: Option<WithHeap>,
    layout: Layout,
    hosts: Option<Pool>,
    /// How many a warm run has.
    arguments: usize,
    sanitizer: Option<Sanitizer>,
    observer: Option<LazyObserver>,
    remarks: Vec<String>,
    /// The first file that an answer was read from.
    answer_file: OnceLock<String>,
    _background: Option<Background>,
    /// `None` for an executable or a command. Its caches may be temporary folders, which have to outlive the runs.
    build: Option<Build>,
}

impl Program {
    /// Compiles the program or takes it from the cache. An error's text is ready to print.
    pub(crate) fn prepare(origin: &Origin, options: &Options) -> Result<Self> {
        let fresh = match origin {
            Origin::File(path) => match languages::of(path) {
                Some(language) => return Self::read(language, path, options),
                None => command::executable(path, options)?,
            },
            Origin::Command(line) => command::shell(line, options)?,
        };
        Ok(Self {
            fresh,
            traced: None,
            with_heap: None,
            layout: Layout::default(),
            hosts: None,
            arguments: 0,
            sanitizer: None,
            observer: None,
            remarks: Vec::new(),
            answer_file: OnceLock::new(),
            _background: None,
            build: None,
        })
    }

    fn read(language: &'static Language, path: &Path, options: &Options) -> Result<Self> {
        let cache = Arc::new(Cache::open()?);
        let source = SourceFile::read(path, |bytes| match &language.declared_encoding {
            Some(encoding) => (encoding.decode)(bytes, options, &cache),
            None => Ok(None),
        })?;
        Self::build(Build {
            language,
            source,
            text: String::new(),
            options: options.clone(),
            own_cache: Arc::clone(&cache),
            cache,
            cancel: Arc::default(),
        })
    }

    /// Builds the source of `build`, whatever its text is so far.
    pub(super) fn build(mut build: Build) -> Result<Self> {
        let mut layout = Layout {
            own_files: OwnFiles::find(&build.source.text, build.language.syntax),
            ..Layout::default()
        };
        build.text = layout.own_files.confine(&build.source.text);
        let recipe = fit_own_files(&mut build, &mut layout)?;
        Ok(Self::new(build, layout, recipe))
    }

    pub(super) fn new(build: Build, layout: Layout, recipe: Recipe) -> Self {
        let Build {
            language,
            source,
            options,
            ..
        } = &build;
        let mut remarks = recipe.remarks;
        let host = recipe.host.filter(|_| !options.isolate).and_then(|host| {
            let host = host.inspect_err(|cause| remarks.push(fresh_remark(cause)));
            host.ok()
        });
        remarks.extend(layout.remark());
        if source.text.trim().is_empty() {
            remarks.push("the file is empty".to_owned());
        }
        let sanitized = language.sanitized.filter(|_| options.sanitize);
        let observer = |instrument| LazyObserver::new(build.clone(), layout.clone(), instrument);
        Self {
            observer: language.observed.map(observer),
            fresh: recipe.fresh,
            traced: recipe.traced,
            with_heap: recipe.with_heap,
            layout,
            hosts: host.map(Pool::new),
            arguments: options.arguments,
            sanitizer: sanitized.map(|compile| Sanitizer::start(&build, compile)),
            remarks,
            answer_file: OnceLock::new(),
            _background: recipe.background,
            build: Some(build),
        }
    }

    /// How it was built and is laid out, unless it is an executable or a command.
    pub(super) fn making(&self) -> Option<(&Build, &Layout)> {
        Some((self.build.as_ref()?, &self.layout))
    }

    fn source(&self) -> SourceCode<'_> {
        self.build.as_ref().map(|it| (it.language, &it.source))
    }

    /// Fails only for sharkfuzz's own trouble, or with [`crate::interrupt::Interrupted`].
    pub(super) fn execute(&self, job: &Job<'_>, mode: Mode) -> Result<Execution> {
        let launch = match mode {
            Mode::Fastest => return Ok(self.execute_some(&[*job])?.swap_remove(0)),
            Mode::Fresh => &self.fresh,
            Mode::Sanitized => (self.sanitizer.as_ref())
                .and_then(|sanitizer| sanitizer.launch(true))
                .context("this program has no sanitizer build")?,
        };
        self.run_afresh(launch, job, mode)
    }

    /// Runs the first job by the fastest way, and with it as many of the next as take little time.
    /// All must have the same limits.
    pub(crate) fn execute_some(&self, jobs: &[Job<'_>]) -> Result<Vec<Execution>> {
        let mut runs = Vec::new();
        if let Some(hosts) = self
            .hosts
            .as_ref()
            .filter(|_| jobs[0].args.len() == self.arguments)
        {
            let batch = hosts.run(jobs, &self.layout)?;
            let endings = batch.endings.into_iter();
            runs.extend(endings.map(|it| self.describe(it, Mode::Fastest)));
            if !batch.next_needs_process {
                return Ok(runs);
            }
        }
        runs.push(self.run_afresh(&self.fresh, &jobs[runs.len()], Mode::Fastest)?);
        Ok(runs)
    }

    fn run_afresh(&self, launch: &Launch, job: &Job<'_>, mode: Mode) -> Result<Execution> {
        let scratch = Scratch::new(&self.layout)?;
        let ending = process::run(launch, job, &scratch)?;
        if mode == Mode::Sanitized
            && let Some(sanitizer) = &self.sanitizer
            && let Some(cause) = languages::report::trouble(ending.complaint())
        {
            // It has nothing to say against the program.
            sanitizer.note_trouble(cause);
            return Ok(Execution {
                end: End::Finished,
                ..self.describe(ending, mode)
            });
        }
        command::check_started(launch, &ending)?;
        Ok(self.describe(ending, mode))
    }

    fn describe(&self, ending: Ending, mode: Mode) -> Execution {
        let source = self.source();
        if let Some(name) = &ending.answer_file {
            self.answer_file.get_or_init(|| name.clone());
        }
        Execution {
            end: crash::classify(&ending, source, mode),
            stderr_tail: crash::stderr_tail(&ending, source, mode),
            stdout: ending.stdout,
            elapsed: ending.elapsed,
            cpu: match os::IS_LINUX {
                true => ending.usage.cpu.min(ending.elapsed),
                false => ending.elapsed,
            },
            memory: ending.usage.memory,
        }
    }

    /// Why it is no longer kept warm.
    pub(super) fn fallback_remark(&self) -> Option<String> {
        self.hosts.as_ref().and_then(Pool::remark)
    }

    /// The variable that chose the compiler or interpreter, with its value.
    pub(crate) fn tool_override(&self) -> Option<(&'static str, String)> {
        let variable = self.source()?.0.variable;
        Some((variable, tool::setting(variable)?))
    }
}

impl Subject for Program {
    fn run(&self, case: &Case, mode: Mode, timeout: Duration, keep: usize) -> Result<Execution> {
        let job = Job {
            stdin: &case.text(),
            args: &[],
            files: &[],
            timeout,
            keep,
        };
        self.execute(&job, mode)
    }

    fn run_some(&self, cases: &[Case], limit: Duration, keep: usize) -> Result<Vec<Execution>> {
        let inputs: Vec<_> = cases.iter().map(Case::text).collect();
        let job = |stdin| Job {
            timeout: limit,
            keep,
            ..Job::for_tool(stdin)
        };
        self.execute_some(&Vec::from_iter(inputs.iter().map(|it| job(it))))
    }

    fn overhead(&self) -> Overhead {
        match self.hosts.as_ref().is_some_and(Pool::is_open) {
            true => Overhead::Warm,
            false => Overhead::Process,
        }
    }

    fn warm_up(&self, jobs: usize) -> Result<()> {
        (self.hosts.iter()).try_for_each(|hosts| hosts.fill(jobs, &self.layout))
    }

    fn fall_back(&self) {
        if let Some(hosts) = &self.hosts {
            hosts.close("it behaved differently when it was kept warm");
        }
    }

    fn has_sanitizer(&self, wait: bool) -> bool {
        (self.sanitizer.as_ref()).is_some_and(|it| it.launch(wait).is_some())
    }

    fn constants(&self) -> Constants {
        let find =
            |(language, source): (&Language, &SourceFile)| constants(&source.text, language.syntax);
        self.source().map(find).unwrap_or_default()
    }

    fn observer(&self, wait: bool) -> Option<&dyn Observer> {
        Some(self.observer.as_ref()?.get(wait)?)
    }

    fn extend_limit(&self, limit: Duration) -> Duration {
        self.source()
            .map_or(limit, |(language, _)| (language.allowance)(limit))
    }

    fn extend_memory(&self, bytes: u64) -> u64 {
        self.source()
            .map_or(bytes, |(language, _)| (language.memory_allowance)(bytes))
    }

    fn needs_more_memory(&self, case: &Case, bytes: u64, limit: Duration) -> Result<bool> {
        let launch = match &self.with_heap {
            Some(with_heap) => with_heap(bytes),
            None => Launch {
                memory: bytes,
                ..self.fresh.clone()
            },
        };
        let input = case.text();
        let job = Job {
            timeout: limit,
            ..Job::for_tool(&input)
        };
        let run = self.run_afresh(&launch, &job, Mode::Fresh)?;
        Ok(run.end == End::OutOfMemory || run.memory > launch.memory)
    }

    fn stopped_at(&self, case: &Case) -> Result<Option<(u32, String)>> {
        let launch = (self.traced.as_ref()).or_else(|| self.sanitizer.as_ref()?.launch(true));
        let (Some((language, source)), Some(launch)) = (self.source(), launch) else {
            return Ok(None);
        };
        let input = case.text();
        let job = Job {
            timeout: hang::HEAD_START,
            ..Job::for_tool(&input)
        };
        let line = (language.tracer).stop(launch, &job, &Scratch::new(&self.layout)?)?;
        Ok(line.and_then(|line| Some((line, source.line(line)?))))
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks = self.remarks.clone();
        let sent = |name| format!("it sends its output to {name}, so that is read as its answer");
        remarks.extend(self.answer_file.get().map(sent));
        remarks.extend(self.fallback_remark());
        remarks.extend(self.sanitizer.as_ref().and_then(Sanitizer::remark));
        remarks
    }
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
