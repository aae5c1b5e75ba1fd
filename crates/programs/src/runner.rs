//! A program that is ready to run: built once, then run warm, afresh or sanitized.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result};
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::online_judge::Extra;
use sharkfuzz_engine::regex;
use sharkfuzz_engine::subject::execution::{End, Execution, Mode, OUTPUT_LIMIT};
use sharkfuzz_engine::subject::observation::{Constants, Observer};
use sharkfuzz_engine::subject::{
    Facts, Inspector, Overhead, Reliance, Resource, Sanitizes, Subject,
};

use crate::background::Background;
use crate::build::{Build, Language, Recipe, WithHeap};
use crate::cache::Cache;
use crate::constants::constants;
use crate::crash::{self, SourceCode};
use crate::job::{Job, Options};
use crate::launch::Launch;
use crate::observer::LazyObserver;
use crate::own_files::{OwnFiles, redirects_stdout};
use crate::sanitizer::Sanitizer;
use crate::scratch::{Layout, Scratch};
use crate::source::SourceFile;
use crate::supervise::Ending;
use crate::terms::Runtime;
use crate::warm::{Pool, fresh_remark};
use crate::{command, hang, languages, os, process, redirect, shebang, tool};

/// What `ulimit -s` is on most systems.
const PLAIN_STACK: u64 = 8 << 20;

/// Where a program comes from.
pub enum Origin {
    /// A source file, known by its extension, or any executable.
    File(PathBuf),
    /// A shell command, run in the user's working directory.
    Command(String),
}

/// A program that is ready to run, from any number of threads.
pub struct Program {
    fresh: Launch,
    traced: Option<Launch>,
    with_heap: Option<WithHeap>,
    /// Where the judge's stack is not known: a start with the one that the toolchain gives.
    with_plain_stack: Option<Launch>,
    runtime: Runtime,
    extra: Extra,
    reliances: Vec<Reliance>,
    layout: Layout,
    /// How to start a warm host, even if none is wanted.
    host: Option<Launch>,
    hosts: Option<Pool>,
    /// How many a warm run has.
    arguments: usize,
    sanitizer: Option<Sanitizer>,
    observer: Option<LazyObserver>,
    remarks: Vec<String>,
    /// The first file that an answer was read from.
    answer_file: OnceLock<String>,
    may_vary: OnceLock<bool>,
    /// Whether some run has failed for lack of a permission.
    was_refused_a_write: AtomicBool,
    _background: Option<Background>,
    /// `None` for an executable or a command. Its caches may be temporary folders, which have to outlive the runs.
    build: Option<Build>,
}

impl Program {
    /// Compiles the program or takes it from the cache. An error's text is ready to print.
    pub fn prepare(origin: &Origin, options: &Options) -> Result<Self> {
        let fresh = match origin {
            Origin::File(path) => match languages::of(path) {
                Some(language) => return Self::read(language, path, options),
                None => command::executable(path, options)?,
            },
            Origin::Command(line) => command::shell(line, options)?,
        };
        // What a command or a script starts may be in any language, so it gets the most that any does.
        let extra = match origin {
            Origin::File(path) if !shebang::is_script(path) => Extra::NONE,
            _ => options.terms().extra(Runtime::PyPy),
        };
        Ok(Self {
            extra,
            ..Self::plain(fresh)
        })
    }

    /// One of which nothing is known but how to start it.
    fn plain(fresh: Launch) -> Self {
        Self {
            fresh,
            traced: None,
            with_heap: None,
            with_plain_stack: None,
            runtime: Runtime::Native,
            extra: Extra::NONE,
            reliances: Vec::new(),
            layout: Layout::default(),
            host: None,
            hosts: None,
            arguments: 0,
            sanitizer: None,
            observer: None,
            remarks: Vec::new(),
            answer_file: OnceLock::new(),
            may_vary: OnceLock::new(),
            was_refused_a_write: AtomicBool::new(false),
            _background: None,
            build: None,
        }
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
            takes_preload: false,
            options: options.clone(),
            own_cache: Arc::clone(&cache),
            cache,
            cancel: Arc::default(),
        })
    }

    /// Builds the source of `build`, whatever its text is so far.
    pub(super) fn build(mut build: Build) -> Result<Self> {
        build.text.clone_from(&build.source.text);
        let (own_files, code) = (
            OwnFiles::find(&build.text, build.language.syntax),
            build.code(),
        );
        let mut layout = Layout {
            preload: redirect::library(&build, &own_files)?,
            own_files,
            // Python's processes lock each other out through files in shared memory.
            writable: Some(
                match regex!("multiprocessing|ProcessPool").is_match(&code) {
                    true => &["/dev/shm"],
                    false => &[],
                },
            ),
            answers_by_file: redirects_stdout(&code),
            ..Layout::default()
        };
        build.takes_preload = layout.preload.is_some();
        let recipe = (build.language.build)(&build)?;
        layout.files.clone_from(&recipe.files);
        // The judge has no such files, and their presence may well turn on a program's debug prints.
        layout.supplied = !layout.own_files.inputs().is_empty()
            && !process::reads_stdin(&recipe.fresh, &Scratch::new(&layout)?)?;
        if !layout.supplied {
            layout.own_files.forget_data_files();
        }
        Ok(Self::new(build, layout, recipe))
    }

    pub(super) fn new(build: Build, mut layout: Layout, recipe: Recipe) -> Self {
        layout.files = recipe.files;
        let Build {
            language,
            source,
            options,
            ..
        } = &build;
        let mut remarks = recipe.remarks;
        if let Some(Err(cause)) = recipe.host.as_ref().filter(|_| !options.isolate) {
            remarks.push(fresh_remark(cause));
        }
        let host = recipe.host.and_then(Result::ok);
        let mut reliances = recipe.reliances;
        if layout.supplied {
            reliances.push(Reliance::input_file(
                &layout.own_files.inputs().join(" and "),
            ));
        }
        let runtime = recipe.runtime.unwrap_or(language.runtime);
        let with_plain_stack = (recipe.with_plain_stack)
            .unwrap_or_else(|| recipe.fresh.clone().with_stack(PLAIN_STACK));
        if source.text.trim().is_empty() {
            remarks.push("the file is empty".to_owned());
        }

        let observer = |instrument| LazyObserver::new(build.clone(), layout.clone(), instrument);
        Self {
            observer: language.observed.map(observer),
            fresh: recipe.fresh,
            traced: recipe.traced,
            with_heap: recipe.with_heap,
            with_plain_stack: (options.judge.and(options.judges_stack(runtime)).is_none())
                .then_some(with_plain_stack),
            runtime,
            extra: options.terms().extra(runtime),
            reliances,
            layout,
            hosts: host.clone().filter(|_| !options.isolate).map(Pool::new),
            host,
            arguments: options.arguments,
            sanitizer: (language.sanitized).map(|compile| Sanitizer::new(&build, compile)),
            remarks,
            answer_file: OnceLock::new(),
            may_vary: OnceLock::new(),
            was_refused_a_write: AtomicBool::new(false),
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

    /// Fails only for sharkfuzz's own trouble, or with [`sharkfuzz_engine::system::interrupt::Interrupted`].
    pub(super) fn execute(&self, job: &Job<'_>, mode: Mode) -> Result<Execution> {
        match mode {
            Mode::Fastest => Ok(self.execute_some(&[*job])?.swap_remove(0)),
            Mode::Fresh => self.run_afresh(&self.fresh, job, mode),
            Mode::Sanitized => {
                let build = self.sanitizer.as_ref().and_then(|it| it.sanitized(true));
                let build = build.context("this program has no sanitizer build")?;
                let batch = build.hosts.as_ref().map(|it| it.run(&[*job], &self.layout));
                match batch.transpose()?.and_then(|mut it| it.endings.pop()) {
                    Some(ending) => Ok(self.describe(ending, mode)),
                    None => self.run_afresh(&build.fresh, job, mode),
                }
            }
        }
    }

    fn run_case(&self, launch: &Launch, case: &Case, limit: Duration) -> Result<Execution> {
        let input = case.text();
        let job = Job {
            timeout: limit,
            keep: OUTPUT_LIMIT / 2,
            ..Job::for_tool(&input)
        };
        self.run_afresh(launch, &job, Mode::Fresh)
    }

    /// Runs the first job by the fastest way, and with it as many of the next as take little time.
    /// All must have the same limits.
    pub fn execute_some(&self, jobs: &[Job<'_>]) -> Result<Vec<Execution>> {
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
                reports: Vec::new(),
                ..self.describe(ending, mode)
            });
        }
        command::check_started(launch, &ending)?;
        Ok(self.describe(ending, mode))
    }

    fn describe(&self, ending: Ending, mode: Mode) -> Execution {
        let source = self.source();
        let is_refused = |it: &str| it.contains("Permission denied") || it.contains("EACCES");
        if source.is_some() && is_refused(ending.complaint()) {
            self.was_refused_a_write.store(true, Relaxed);
        }
        if let Some(name) = &ending.answer_file {
            self.answer_file.get_or_init(|| name.clone());
        }
        let reports = match mode {
            Mode::Sanitized => crash::reports(&ending, source),
            _ => Vec::new(),
        };
        Execution {
            end: crash::classify(&ending, source, mode),
            reports,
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

    fn needs_more_stack(&self, case: &Case, limit: Duration) -> Result<bool> {
        let Some(launch) = &self.with_plain_stack else {
            return Ok(false);
        };
        let crashes = |launch| {
            anyhow::Ok(matches!(
                self.run_case(launch, case, limit)?.end,
                End::Crashed(_)
            ))
        };
        Ok(crashes(launch)? && !crashes(&self.fresh)?)
    }

    pub(crate) fn needs_more_memory(
        &self,
        case: &Case,
        bytes: u64,
        limit: Duration,
    ) -> Result<bool> {
        let launch = match &self.with_heap {
            Some(with_heap) => with_heap(bytes),
            None => Launch {
                memory: bytes,
                ..self.fresh.clone()
            },
        };
        let run = self.run_case(&launch, case, limit)?;
        Ok(run.end == End::OutOfMemory || run.memory > launch.memory)
    }

    /// Why it is no longer kept warm.
    pub(super) fn fallback_remark(&self) -> Option<String> {
        self.hosts.as_ref().and_then(Pool::remark)
    }

    /// The variable that chose the compiler or interpreter, with its value.
    pub fn tool_override(&self) -> Option<(&'static str, String)> {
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

    fn inspector(&self) -> &dyn Inspector {
        self
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks = self.remarks.clone();
        if self.was_refused_a_write.load(Relaxed) {
            remarks.push(
                "a program may write only in its scratch folder, which is its working directory"
                    .to_owned(),
            );
        }
        remarks.extend(self.fallback_remark());
        remarks.extend(self.sanitizer.as_ref().and_then(Sanitizer::remark));
        remarks
    }
}

impl Inspector for Program {
    fn facts(&self) -> Facts {
        let interpreter = Path::new(&self.fresh.argv[0])
            .file_name()
            .unwrap_or_default()
            .display();
        let advice_on_speed = match self.runtime {
            Runtime::CPython => Some(format!(
                "it ran under {interpreter}, so if the judge offers PyPy, try --python pypy3"
            )),
            Runtime::PyPy => Some(format!("it ran under {interpreter}")),
            _ => None,
        };
        let output = self
            .answer_file
            .get()
            .map(|name| Reliance::output_file(name));
        Facts {
            extra: self.extra,
            advice_on_speed,
            reliances: self.reliances.iter().cloned().chain(output).collect(),
        }
    }

    fn sanitizer(&self, wait: bool) -> Option<Sanitizes> {
        self.sanitizer.as_ref()?.sanitized(wait)?;
        Some(match self.runtime {
            Runtime::Java => Sanitizes::OverflowsOnly,
            _ => Sanitizes::MemoryToo,
        })
    }

    fn needs_more_than(&self, resource: Resource, case: &Case, limit: Duration) -> Result<bool> {
        match resource {
            Resource::PlainStack => self.needs_more_stack(case, limit),
            Resource::Memory(bytes) => self.needs_more_memory(case, bytes, limit),
        }
    }

    fn run_widened(&self, case: &Case, limit: Duration) -> Result<Option<Execution>> {
        let launch = self.sanitizer.as_ref().and_then(Sanitizer::widened);
        launch.map(|it| self.run_case(it, case, limit)).transpose()
    }

    fn with_hash_seed(&self, seed: u32) -> Option<(Arc<dyn Subject>, Option<String>)> {
        let build = self
            .build
            .as_ref()
            .filter(|it| *self.may_vary.get_or_init(|| (it.language.may_vary)(it)))?;
        let variable = match self.runtime {
            Runtime::CPython | Runtime::PyPy => "PYTHONHASHSEED",
            _ => "SHARKFUZZ_HASH_SEED",
        };
        let seeded = |launch: &Launch| launch.clone().env(variable, seed.to_string());

        let program = Self {
            traced: self.traced.as_ref().map(seeded),
            layout: self.layout.clone(),
            // A warm run only picks the cases that are worth a fresh one, so --isolate has no say here.
            hosts: self.host.as_ref().map(|it| Pool::new(seeded(it))),
            runtime: self.runtime,
            build: Some(build.clone()),
            ..Self::plain(seeded(&self.fresh))
        };
        let setting = (self.runtime != Runtime::Rust).then(|| format!("{variable}={seed}"));
        Some((Arc::new(program), setting))
    }

    fn constants(&self) -> Constants {
        let find =
            |(language, source): (&Language, &SourceFile)| constants(&source.text, language.syntax);
        self.source().map(find).unwrap_or_default()
    }

    fn observer(&self, wait: bool) -> Option<&dyn Observer> {
        Some(self.observer.as_ref()?.get(wait)?)
    }

    fn stopped_at(&self, case: &Case) -> Result<Option<(u32, String)>> {
        let sanitized = || Some(&self.sanitizer.as_ref()?.sanitized(true)?.fresh);
        let launch = self.traced.as_ref().or_else(sanitized);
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
}
