//! A program that is ready to run: built once, then run warm, afresh or sanitized.

mod command;
mod lazy_build;
mod observer;
pub(crate) mod rebuild;
mod redirect;
mod sanitizer;
mod shebang;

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
    Facts, Inspector, JudgeAssumption, Overhead, Resource, Sanitizes, Subject,
};

use crate::build::cache::Cache;
use crate::build::{Build, Language, Recipe, tool};
use crate::crash::{EndingReader, report};
use crate::options::Options;
use crate::process::job::Job;
use crate::process::launch::Launch;
use crate::process::scratch::{Scratch, ScratchLayout};
use crate::process::supervise::RawEnding;
use crate::source::SourceFile;
use crate::source::constants::constants;
use crate::source::own_files::{OwnFiles, redirects_stdout};
use crate::terms::Runtime;
use crate::warm::{HostPool, fresh_remark};
use crate::{languages, process};
use lazy_build::LazyBuild;
use sanitizer::Sanitizer;

/// What `ulimit -s` is on most systems.
const PLAIN_STACK: u64 = 8 << 20;

/// The line that `widened.c` and `Checks.java` print when they give up for too many large numbers.
const TABLE_IS_FULL: &str = "sharkfuzz: the table of wide numbers is full";

/// Where a program comes from.
pub enum ProgramOrigin {
    /// A source file, known by its extension, or any executable.
    File(PathBuf),
    /// A shell command, run in the user's working directory.
    Command(String),
}

/// A program that is ready to run, from any number of threads.
pub struct Program {
    hosts: Option<HostPool>,
    recipe: Recipe,
    layout: ScratchLayout,
    runtime: Runtime,
    extra: Extra,
    sanitizer: Option<Sanitizer>,
    widened: Option<LazyBuild>,
    observed: Option<LazyBuild>,
    /// The first file that an answer was read from.
    answer_file: OnceLock<String>,
    may_vary: OnceLock<bool>,
    /// Whether some run has failed for lack of a permission.
    was_refused_a_write: AtomicBool,
    /// How the program was built, or `None` for an executable or a command. This field comes last,
    /// since its caches may be temporary folders, which have to outlive the hosts.
    build: Option<Build>,
}

impl Program {
    /// Compiles the program or takes it from the cache. An error's text is ready to print.
    pub fn prepare(origin: &ProgramOrigin, options: &Options) -> Result<Self> {
        let fresh = match origin {
            ProgramOrigin::File(path) => match languages::of(path) {
                Some(language) => return Self::read(language, path, options),
                None => command::executable(path, options)?,
            },
            ProgramOrigin::Command(line) => command::shell(line, options)?,
        };
        // A command or a script may start a program in any language, so it gets the largest extra.
        let extra = match origin {
            ProgramOrigin::File(path) if !shebang::is_script(path) => Extra::NONE,
            _ => options.terms().extra(Runtime::PyPy),
        };
        Ok(Self {
            extra,
            layout: ScratchLayout::default().with_links(options.links),
            ..Self::bare(Recipe::new(fresh, None))
        })
    }

    /// A program of which nothing is known but its recipe.
    fn bare(recipe: Recipe) -> Self {
        Self {
            hosts: None,
            recipe,
            layout: ScratchLayout::default(),
            runtime: Runtime::Native,
            extra: Extra::NONE,
            sanitizer: None,
            widened: None,
            observed: None,
            answer_file: OnceLock::new(),
            may_vary: OnceLock::new(),
            was_refused_a_write: AtomicBool::new(false),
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

    /// Builds `build.source` as the judge would. Any earlier `build.text` is replaced.
    fn build(mut build: Build) -> Result<Self> {
        build.text.clone_from(&build.source.text);
        let own_files = OwnFiles::find(&build.text, build.language.syntax);
        let code = build.code();
        // Python's processes lock each other out through files in shared memory.
        let shares_memory = regex!("multiprocessing|ProcessPool").is_match(&code);
        let mut layout = ScratchLayout {
            preload: redirect::library(&build, &own_files)?,
            own_files,
            writable: Some(if shares_memory { &["/dev/shm"] } else { &[] }),
            answers_by_file: redirects_stdout(&code),
            ..ScratchLayout::default()
        };
        build.takes_preload = layout.preload.is_some();
        let recipe = (build.language.build)(&build)?;
        // Input files are supplied only to a program that reads no stdin. The judge has none, and
        // their presence may well turn on a program's debug prints.
        layout.supplied = !layout.own_files.inputs().is_empty()
            && !process::reads_stdin(&recipe.fresh, &Scratch::new(&recipe.layout(&layout))?)?;
        if !layout.supplied {
            layout.own_files.forget_data_files();
        }
        Ok(Self::new(build, &layout, recipe))
    }

    fn new(build: Build, layout: &ScratchLayout, mut recipe: Recipe) -> Self {
        let (language, options) = (build.language, &build.options);
        if let Some(Err(cause)) = recipe.host.as_ref().filter(|_| !options.isolate) {
            recipe.remarks.push(fresh_remark(cause));
        }
        if build.source.text.trim().is_empty() {
            recipe.remarks.push("the file is empty".to_owned());
        }
        if layout.supplied {
            let names = layout.own_files.inputs().join(" and ");
            recipe.assumptions.push(JudgeAssumption::input_file(&names));
        }
        let runtime = recipe.runtime.unwrap_or(language.runtime);
        let lazy = |compile| LazyBuild::new(compile, &build, layout);
        Self {
            hosts: recipe.hosts(options),
            layout: recipe.layout(layout).with_links(options.links),
            runtime,
            extra: options.terms().extra(runtime),
            sanitizer: (language.sanitized).map(|it| Sanitizer::new(lazy(it), options)),
            widened: language.widened.map(lazy),
            observed: language.observed.map(lazy),
            build: Some(build),
            ..Self::bare(recipe)
        }
    }

    /// Runs one job. An error is sharkfuzz's own trouble or an interrupt, and never a fault of the
    /// program.
    pub(crate) fn execute(&self, job: &Job<'_>, mode: Mode) -> Result<Execution> {
        match mode {
            Mode::Fastest => Ok(self.execute_some(&[*job])?.swap_remove(0)),
            Mode::Fresh => self.run_afresh(&self.recipe.fresh, job, mode),
            Mode::Sanitized => {
                let build = self.sanitizer.as_ref().and_then(|it| it.get(true));
                let build = build.context("this program has no sanitizer build")?;
                let batch = build.hosts.as_ref().map(|it| it.run(&[*job], &self.layout));
                match batch.transpose()?.and_then(|mut it| it.endings.pop()) {
                    Some(ending) => Ok(self.execution(ending, mode)),
                    None => self.run_afresh(&build.fresh, job, mode),
                }
            }
        }
    }

    fn run_case(&self, launch: &Launch, case: &Case, limit: Duration) -> Result<Execution> {
        let input = case.text();
        let job = Job::new(&input, limit, OUTPUT_LIMIT / 2);
        self.run_afresh(launch, &job, Mode::Fresh)
    }

    /// Runs the first job by the fastest way, and with it as many of the next as take little time.
    /// All jobs must have the same limits.
    pub fn execute_some(&self, jobs: &[Job<'_>]) -> Result<Vec<Execution>> {
        let mut runs = Vec::new();
        if let (Some(hosts), Some(build)) = (&self.hosts, &self.build)
            && jobs[0].args.len() == build.options.arguments
        {
            let batch = hosts.run(jobs, &self.layout)?;
            let endings = batch.endings.into_iter();
            runs.extend(endings.map(|it| self.execution(it, Mode::Fastest)));
            if !batch.next_needs_process {
                return Ok(runs);
            }
        }
        runs.push(self.execute(&jobs[runs.len()], Mode::Fresh)?);
        Ok(runs)
    }

    fn run_afresh(&self, launch: &Launch, job: &Job<'_>, mode: Mode) -> Result<Execution> {
        let ending = process::run(launch, job, &Scratch::new(&self.layout)?)?;
        if mode == Mode::Sanitized
            && let Some(sanitizer) = &self.sanitizer
            && let Some(cause) = report::sanitizer_failure(ending.complaint())
        {
            // The sanitizer itself has failed, which says nothing against the program.
            sanitizer.note_trouble(cause);
            return Ok(Execution {
                end: End::Finished,
                reports: Vec::new(),
                ..self.execution(ending, mode)
            });
        }
        command::check_started(launch, &ending)?;
        Ok(self.execution(ending, mode))
    }

    /// Puts an ending in the engine's terms, and notes what it shows of the program's habits.
    fn execution(&self, ending: RawEnding, mode: Mode) -> Execution {
        let build = self.build.as_ref();
        let is_refused = |it: &str| it.contains("Permission denied") || it.contains("EACCES");
        if build.is_some() && is_refused(ending.complaint()) {
            self.was_refused_a_write.store(true, Relaxed);
        }
        if let Some(name) = &ending.answer_file {
            self.answer_file.get_or_init(|| name.clone());
        }
        let reader = EndingReader {
            source: build.map(|it| &it.source),
            runtime_fault: build.map_or(languages::any_fault, |it| it.language.fault),
            checks_may_crash: self.runtime != Runtime::Java,
        };
        reader.read(ending, mode)
    }

    /// Whether the case crashes only with a plain toolchain's stack. Where the judge's stack is
    /// known, every run has that one, and this is not tried.
    fn needs_more_stack(&self, case: &Case, limit: Duration) -> Result<bool> {
        let is_known = |it: &Options| it.judge.and(it.judges_stack(self.runtime)).is_some();
        if self.build.as_ref().is_none_or(|it| is_known(&it.options)) {
            return Ok(false);
        }
        let (usual, plain) = (&self.recipe.fresh, self.recipe.with_plain_stack.clone());
        let plain = plain.unwrap_or_else(|| usual.clone().with_stack(PLAIN_STACK));
        let crashes = |launch| {
            let run = self.run_case(launch, case, limit);
            run.map(|run| matches!(run.end, End::Crashed(_)))
        };
        Ok(crashes(&plain)? && !crashes(usual)?)
    }

    fn needs_more_memory(&self, case: &Case, bytes: u64, limit: Duration) -> Result<bool> {
        let launch = match &self.recipe.with_heap {
            Some(with_heap) => with_heap(bytes),
            None => self.recipe.fresh.clone().with_memory(bytes),
        };
        let run = self.run_case(&launch, case, limit)?;
        Ok(run.end == End::OutOfMemory || run.memory > launch.memory)
    }

    /// Says why the program is no longer kept warm, if it is not.
    pub(crate) fn fallback_remark(&self) -> Option<String> {
        self.hosts.as_ref().and_then(HostPool::remark)
    }

    /// The variable that chose the compiler or interpreter, with its value.
    pub fn tool_override(&self) -> Option<(&'static str, String)> {
        let variable = self.build.as_ref()?.language.variable;
        Some((variable, tool::setting(variable)?))
    }
}

impl Subject for Program {
    fn run(&self, case: &Case, mode: Mode, timeout: Duration, keep: usize) -> Result<Execution> {
        self.execute(&Job::new(&case.text(), timeout, keep), mode)
    }

    fn run_some(&self, cases: &[Case], limit: Duration, keep: usize) -> Result<Vec<Execution>> {
        let inputs: Vec<_> = cases.iter().map(Case::text).collect();
        let jobs: Vec<_> = inputs.iter().map(|it| Job::new(it, limit, keep)).collect();
        self.execute_some(&jobs)
    }

    fn overhead(&self) -> Overhead {
        match self.hosts.as_ref().is_some_and(HostPool::is_open) {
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
        let mut remarks = self.recipe.remarks.clone();
        if self.was_refused_a_write.load(Relaxed) {
            let rule =
                "a program may write only in its scratch folder, which is its working directory";
            remarks.push(rule.to_owned());
        }
        remarks.extend(self.fallback_remark());
        remarks.extend(self.sanitizer.as_ref().and_then(Sanitizer::remark));
        remarks
    }
}

impl Inspector for Program {
    fn facts(&self) -> Facts {
        let command = Path::new(&self.recipe.fresh.argv[0]);
        let interpreter = command.file_name().unwrap_or_default().display();
        let advice_on_speed = match self.runtime {
            Runtime::CPython => Some(format!(
                "it ran under {interpreter}, so if the judge offers PyPy, try --python pypy3"
            )),
            Runtime::PyPy => Some(format!("it ran under {interpreter}")),
            _ => None,
        };
        let mut assumptions = self.recipe.assumptions.clone();
        assumptions.extend(
            self.answer_file
                .get()
                .map(|it| JudgeAssumption::output_file(it)),
        );
        Facts {
            extra: self.extra,
            advice_on_speed,
            assumptions,
        }
    }

    fn sanitizer(&self, wait: bool) -> Option<Sanitizes> {
        self.sanitizer.as_ref()?.get(wait)?;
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
        let Some(widened) = self.widened.as_ref().and_then(|it| it.get(true)) else {
            return Ok(None);
        };
        let mut run = self.run_case(&widened.fresh, case, limit)?;
        if run.stderr_tail.contains(TABLE_IS_FULL) {
            run.end = End::OutOfMemory;
        }
        Ok(Some(run))
    }

    fn with_hash_seed(&self, seed: u32) -> Option<(Arc<dyn Subject>, Option<String>)> {
        let build = self.build.as_ref()?;
        let may_vary = || (build.language.may_vary)(&build.code());
        if !self.may_vary.get_or_init(may_vary) {
            return None;
        }
        let variable = match self.runtime {
            Runtime::CPython | Runtime::PyPy => "PYTHONHASHSEED",
            _ => "SHARKFUZZ_HASH_SEED",
        };
        let seeded = |launch: &Launch| launch.clone().env(variable, seed.to_string());
        let mut recipe = Recipe::new(seeded(&self.recipe.fresh), None);
        recipe.traced = self.recipe.traced.as_ref().map(seeded);
        // A warm run only picks the cases that are worth a fresh one, so --isolate has no say here.
        let host = self.recipe.host.iter().flatten().next();
        let program = Self {
            hosts: host.map(seeded).map(HostPool::new),
            layout: self.layout.clone(),
            runtime: self.runtime,
            build: Some(build.clone()),
            ..Self::bare(recipe)
        };
        let setting = (self.runtime != Runtime::Rust).then(|| format!("{variable}={seed}"));
        Some((Arc::new(program), setting))
    }

    fn constants(&self) -> Constants {
        let find = |it: &Build| constants(&it.source.text, it.language.syntax);
        self.build.as_ref().map(find).unwrap_or_default()
    }

    fn observer(&self, wait: bool) -> Option<&dyn Observer> {
        let observed = self.observed.as_ref()?;
        observed.start();
        Some(observed.get(wait)?)
    }

    fn stopped_at(&self, case: &Case) -> Result<Option<(u32, String)>> {
        let sanitized = || Some(&self.sanitizer.as_ref()?.get(true)?.fresh);
        let launch = self.recipe.traced.as_ref().or_else(sanitized);
        let (Some(build), Some(launch)) = (&self.build, launch) else {
            return Ok(None);
        };
        let line = (build.language.tracer).hanging_line(launch, &case.text(), &self.layout)?;
        Ok(line.and_then(|line| Some((line, build.source.line(line)?))))
    }
}
