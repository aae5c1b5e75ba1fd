//! What the command line cannot show. `tests/programs` covers the rest through the binary.

mod endings;
#[cfg(target_os = "linux")]
mod measures;

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::{Job, Options, Origin, Program, tool};
use crate::execution::{End, Mode};

const JOB: Job<'_> = Job {
    stdin: "3 4\n",
    args: &[],
    files: &[],
    timeout: Duration::from_secs(60),
    keep: 1 << 10,
};

/// `None` if the tool that it needs is missing.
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
    Some(Program::prepare(&Origin::File(path), options).unwrap())
}

fn outcome(program: &Program, job: &Job<'_>, mode: Mode) -> String {
    let run = program.execute(job, mode).unwrap();
    match run.end {
        End::Finished => run.stdout.head.trim().to_owned(),
        End::Crashed(crash) => match crash.line {
            Some(line) => format!("{} at {line}", crash.error),
            None => crash.error,
        },
        end => format!("{end:?}"),
    }
}
