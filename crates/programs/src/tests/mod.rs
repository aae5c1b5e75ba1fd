//! What the command line cannot show. `tests/programs` covers the rest through the binary.

mod batches;
mod endings;
#[cfg(target_os = "linux")]
mod measures;
mod overflows;

use std::borrow::Cow;
use std::fs;
use std::path::Path;
use std::time::Duration;

use sharkfuzz_describe::Weight;
use sharkfuzz_engine::case::{Case, Content};
use sharkfuzz_engine::subject::execution::{End, Execution, Mode};
use sharkfuzz_engine::subject::{Inspector, Subject};

use crate::build::tool;
use crate::{Job, Options, Program, ProgramOrigin};

const JOB: Job<'_> = Job {
    stdin: "3 4\n",
    args: &[],
    files: &[],
    timeout: Duration::from_secs(60),
    keep: 1 << 10,
};

/// Builds a program, or gives `None` if the tool that it needs is missing.
fn prepare(name: &str, text: &str, options: &Options) -> Option<Program> {
    let tool = match name.rsplit('.').next() {
        Some("py") => "python3",
        Some("c") => "gcc",
        Some("cpp") => "g++",
        Some("java") => "javac",
        Some("js") => "node",
        _ => "rustc",
    };
    if tool::locate(Path::new(tool)).is_none() {
        assert!(std::env::var_os("CI").is_none(), "{tool} is missing");
        eprintln!("skipped: {tool} is missing");
        return None;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    let program = Program::prepare(&ProgramOrigin::File(path), options).unwrap();
    // The build in the background needs the folder too.
    assert!(
        !options.sanitize || program.sanitizer(true).is_some(),
        "{:?}",
        program.remarks()
    );
    Some(program)
}

fn outcome(program: &Program, job: &Job<'_>, mode: Mode) -> String {
    outcome_of(program.execute(job, mode).unwrap())
}

fn outcome_of(run: Execution) -> String {
    match run.end {
        End::Finished => run.stdout.head.trim().to_owned(),
        End::Crashed(crash) => match crash.line {
            Some(line) => format!("{} at {line}", crash.error),
            None => crash.error,
        },
        end => format!("{end:?}"),
    }
}

/// The input that tells a program what to do.
struct Choice(&'static str);

impl Content for Choice {
    fn text(&self) -> Cow<'_, str> {
        self.0.into()
    }

    fn weight(&self) -> Weight {
        Weight::default()
    }
}

fn stopped_at(program: &Program, choice: &'static str) -> Option<u32> {
    let place = program.stopped_at(&Case::new(Choice(choice))).unwrap();
    place.map(|(line, _)| line)
}
