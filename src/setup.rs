//! Turns options into a problem and a session.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use sharkfuzz_engine::cli::options::Common;
use sharkfuzz_engine::commands::replay::files_under;
use sharkfuzz_engine::commands::session::{Choice, ReplayCommand, Session};
use sharkfuzz_engine::online_judge::OnlineJudge;
use sharkfuzz_engine::problem::name::is_reserved;
use sharkfuzz_engine::problem::{DEFAULT_SOLVER, Problem};
use sharkfuzz_engine::progress::Progress;
use sharkfuzz_engine::text::{command_line, option};
use sharkfuzz_programs::problem::folder::may_be_problem;
use sharkfuzz_programs::problem::user::{self, Purpose};
use sharkfuzz_programs::{Options, Program, ProgramOrigin, is_source};
use sharkfuzz_sharks::registry::{self, Builtin};

use crate::args::{Running, Testing};

impl Running {
    fn options(&self, problem: Option<&Problem>) -> Options {
        Options {
            memory: self.memory.map(|it| it << 20),
            judge: self.judge.or(problem.and_then(|it| it.judge)),
            memory_limit: problem.and_then(|it| it.memory_limit),
            isolate: self.isolate,
            python: (self.python.clone()).or_else(|| problem?.python.clone()),
            include_dirs: problem.map_or(Vec::new(), |it| it.include_dirs.clone()),
            ..Options::default()
        }
    }

    pub(super) fn builtin(&self, name: &str) -> Option<&'static Builtin> {
        resolve(name, !self.helpers.is_empty())
    }

    /// Where scripts make up the problem, the first argument is no `name` of one but the first of the
    /// `programs`, and this moves it there. If the command `needs_program`, a lone file is one.
    pub(super) fn move_program(
        &self,
        name: &mut Option<String>,
        programs: &mut Vec<PathBuf>,
        needs_program: bool,
    ) {
        let is_program = |name: &mut String| {
            let path = Path::new(name);
            let is_only_file = needs_program && programs.is_empty() && !path.is_dir();
            let is_no_problem = !may_be_problem(path) && (programs.is_empty() || path.exists());
            self.helpers.names_scripts() && (is_source(path) || is_only_file || is_no_problem)
        };
        if let Some(program) = name.take_if(is_program) {
            programs.insert(0, program.into());
        }
    }

    /// Opens a problem to judge programs on.
    pub(super) fn open(&self, name: Option<&str>) -> Result<Arc<Problem>> {
        self.open_for(Purpose::Judge, name)
    }

    /// Opens a built-in problem, a problem file or a folder. With no name, the scripts that the
    /// options name make up the problem.
    pub(super) fn open_for(&self, purpose: Purpose, name: Option<&str>) -> Result<Arc<Problem>> {
        if let Some(name) = name
            && let Some(builtin) = self.builtin(name)
        {
            ensure!(
                self.helpers.is_empty(),
                "{name} is built in, and takes none of the options for your own problem; for a folder, write ./{name}"
            );
            return Ok(Arc::clone(builtin.problem()));
        }
        if let Some(name) = name.filter(|name| is_source(Path::new(name))) {
            bail!(
                "`{name}` is a program, and the problem comes first, as in `sharkfuzz stress blizzard {name}`"
            );
        }
        if let Some(name) = name.filter(|name| !Path::new(name).exists()) {
            let known = registry::PROBLEMS.iter();
            let known: Vec<_> = known.map(|it| format!("{} ({})", it.name, it.id)).collect();
            ensure!(
                name.parse::<u32>().is_err(),
                "problem {name} is not built in. To test it, describe its input in a problem file (`sharkfuzz init` writes one), \
                 or name its folder of testcase.ac, as in `sharkfuzz stress testcase/boj/{name} my.cpp`. Built in are {}",
                known.join(", ")
            );
            bail!(
                "`{name}` is no file, no folder and no built-in problem; those are {}",
                known.join(", ")
            );
        }
        let (path, options) = (name.map(Path::new), self.options(None));
        user::open(
            path,
            purpose,
            &self.helpers,
            self.rules,
            options,
            self.timeout,
        )
        .map(Arc::new)
    }

    /// The given options that affect a program's verdict, spelled for a command that repeats the
    /// run.
    fn arguments(&self) -> Vec<String> {
        let options = [
            (
                "--memory",
                self.memory.map(|mebibytes| format!("{mebibytes}M")),
            ),
            ("--python", self.python.clone()),
            ("--judge", self.judge.map(OnlineJudge::name)),
        ];
        options
            .into_iter()
            .flat_map(|(name, value)| value.map(|value| option(name, value)).unwrap_or_default())
            .collect()
    }
}

impl Testing {
    /// The options of a command that names its programs in other ways.
    pub(super) fn of(common: Common, running: Running) -> Self {
        Self {
            solver: None,
            program: None,
            cmd: None,
            common,
            running,
        }
    }

    /// Makes the session, and compiles the subject if it is a program. `bare` is the positional
    /// SUBJECT.
    pub(super) fn session(
        &self,
        bare: Option<PathBuf>,
        problem: Option<&Problem>,
    ) -> Result<Session> {
        Ok(self.session_and_program(bare, problem)?.0)
    }

    /// The session of one program among many, whose build is not shown.
    pub(super) fn quiet_session(&self, path: &Path, problem: &Problem) -> Result<Session> {
        Ok(self
            .prepare(Some(path.to_owned()), Some(problem), |_| Progress::hidden())?
            .0)
    }

    pub(super) fn session_and_program(
        &self,
        bare: Option<PathBuf>,
        problem: Option<&Problem>,
    ) -> Result<(Session, Option<Arc<Program>>)> {
        self.prepare(bare, problem, Progress::new)
    }

    fn prepare(
        &self,
        bare: Option<PathBuf>,
        problem: Option<&Problem>,
        progress: fn(&str) -> Progress,
    ) -> Result<(Session, Option<Arc<Program>>)> {
        let named = [
            bare.is_some(),
            self.program.is_some(),
            self.cmd.is_some(),
            self.solver.is_some(),
        ];
        ensure!(
            named.iter().filter(|&&given| given).count() <= 1,
            "name only one subject to test"
        );
        let (flag, label, source) = match (bare.or_else(|| self.program.clone()), &self.cmd) {
            (Some(path), _) => (
                "--program",
                path.display().to_string(),
                Some(ProgramOrigin::File(path)),
            ),
            (None, Some(command)) => (
                "--cmd",
                command.clone(),
                Some(ProgramOrigin::Command(command.clone())),
            ),
            (None, None) => (
                "--solver",
                self.solver.clone().unwrap_or_else(|| DEFAULT_SOLVER.into()),
                None,
            ),
        };
        let mut start = "sharkfuzz".to_owned();
        let program = match source {
            None => None,
            Some(origin) => {
                if let Some(cause) = problem.and_then(|it| it.submission(&label)?.refusal.as_ref())
                {
                    bail!("{label}: {cause}");
                }
                let progress = progress(&label);
                progress.doing("compiling");
                let options = Options {
                    sanitize: true,
                    ..self.running.options(problem)
                };
                let program = Program::prepare(&origin, &options)?;
                // A replay must build the program in the same way.
                if let Some((name, value)) = program.tool_override() {
                    start = format!("{name}={} {start}", command_line([&*value]));
                }
                Some(Arc::new(program))
            }
        };
        let choice = match program.clone() {
            Some(program) => Choice::Program(program),
            None => Choice::Solver(label.clone()),
        };
        let command = ReplayCommand {
            start,
            subject: option(flag, label.clone()),
            options: self.running.arguments(),
        };
        let session = Session {
            rules: self.running.rules,
            ..self
                .common
                .session(choice, label, command, self.running.timeout)
        };
        Ok((session, program))
    }
}

/// The files among `paths`, and the source files in the folders among them, each once.
pub(super) fn programs_among(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut programs: Vec<PathBuf> = Vec::new();
    for path in paths {
        let found = match path.is_dir() {
            true => files_under(path, &is_source)?,
            false => vec![path.clone()],
        };
        ensure!(
            !found.is_empty(),
            "{} is a folder, and holds no source file in a known language",
            path.display()
        );
        programs.extend(Vec::from_iter(
            found.into_iter().filter(|it| !programs.contains(it)),
        ));
    }
    Ok(programs)
}

/// The built-in problem that a word on the command line stands for, if any. A user's file or folder
/// of the same name wins unless the name is reserved, since it may be older than the built-in
/// problem. If helper programs are given, any existing path counts as the user's problem.
fn resolve(word: &str, has_helpers: bool) -> Option<&'static Builtin> {
    let path = Path::new(word);
    let is_users = || has_helpers && path.exists() || may_be_problem(path);
    registry::find(word).filter(|_| is_reserved(word) || !is_users())
}
