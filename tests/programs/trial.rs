//! Tests one program, which is most often a right solution with a small edit.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

use crate::support::{Desk, each, has_tool, in_checkout};

pub(crate) const MODES: [&str; 2] = ["", "--isolate"];
/// Options for a few small cases, which are enough to show that no run depends on the one before.
pub(crate) const FEW: &str = "--profile tiny --cases 4 --jobs 1";

/// The simplest input of blizzard. Its answer is 0.
pub(crate) const SIMPLEST_INPUT: &str = "3 1\n0 0 0\n0 0 0\n0 0 0\n1 1\n";
const SIMPLEST: &str = "simplest.in";

/// A right solution from `tests/fixtures/programs`. `blizzard.py` has no set, since a program with a
/// set is run again under a dozen hash seeds.
pub(crate) fn fixture(name: &str) -> String {
    fs::read_to_string(in_checkout(&format!("tests/fixtures/programs/{name}"))).unwrap()
}

#[track_caller]
pub(crate) fn edit(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no `{old}` in:\n{text}");
    text.replacen(old, new, 1)
}

/// The solution of blizzard in a language, with `main` for the statement that prints `solve(...)`.
pub(crate) fn blizzard(extension: &str, main: &str) -> String {
    let text = fixture(&format!("blizzard.{extension}"));
    let statement = text.lines().rfind(|line| line.contains("solve(")).unwrap();
    edit(&text, statement.trim(), main)
}

pub(crate) struct Trial {
    pub(crate) desk: Desk,
    /// The problem and the subject, as arguments.
    pub(crate) target: String,
    pub(crate) env: Vec<(&'static str, String)>,
}

impl Trial {
    /// Writes the program into the folder `src`. Returns `None` if its toolchain is missing.
    pub(crate) fn new(name: &str, text: impl AsRef<[u8]>) -> Option<Self> {
        let tool = match name.rsplit('.').next().unwrap() {
            "py" => "python3",
            "c" => "gcc",
            "cpp" => "g++",
            "java" => "javac",
            "js" => "node",
            "rs" => "rustc",
            _ => "sh",
        };
        let desk = Desk::new();
        let path = format!("src/{name}");
        desk.write(&path, text);
        fs::create_dir(desk.path("tmp")).unwrap();
        let target = format!("blizzard {}", shlex::try_quote(&path).unwrap());
        let env = Vec::new();
        has_tool(tool).then_some(Self { desk, target, env })
    }

    pub(crate) fn of(extension: &str, main: &str) -> Option<Self> {
        Self::new(&format!("a.{extension}"), blizzard(extension, main))
    }

    pub(crate) fn process(&self, arguments: &str) -> Command {
        let mut command = self.desk.process(arguments);
        command.env("TMPDIR", self.desk.path("tmp"));
        command.envs(self.env.iter().cloned());
        command
    }

    /// Runs sharkfuzz, and checks that it leaves nothing behind and the user's folder as it was.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &str) -> Output {
        let before = contents(&self.desk.path("src"));
        let output = self.process(arguments).output().unwrap();
        assert_eq!(contents(&self.desk.path("src")), before);
        self.assert_nothing_is_left();
        output
    }

    pub(crate) fn stress_arguments(&self, options: &str) -> String {
        match self.target.split_once(' ') {
            Some((_, subject)) if self.desk.path(SIMPLEST).exists() => {
                format!("shrink --ref ./zero {SIMPLEST} {subject} {options}")
            }
            _ => format!("stress {} --seed 1 --no-corpus {options}", self.target),
        }
    }

    /// Makes later runs try only the simplest input, against a script that prints its answer. That
    /// saves the hundreds of runs of shrinking and diagnosis.
    pub(crate) fn on_the_simplest_input(self) -> Self {
        self.desk.write(SIMPLEST, SIMPLEST_INPUT);
        self.desk.write_script("zero", "echo 0");
        self
    }

    /// Makes later runs search a problem file's boards of blizzard, on which nothing can score. A
    /// finding is still shrunk, but a problem file has no known mistakes to compare it with.
    pub(crate) fn on_small_boards(mut self) -> Self {
        let boards = "3, 1; 0, 0, 0; a: 0..3, 0, 0; 0, 0, 0; d: 1..4, 1";
        let problem = format!("format = 1\nreference = 'zero'\ninput = '{boards}'");
        self.desk.write("boards.toml", problem);
        self.desk.write_script("zero", "echo 0");
        self.target = self.target.replacen("blizzard", "boards.toml", 1);
        self
    }

    /// Runs a search, checks its exit code, and returns its stdout followed by its stderr.
    #[track_caller]
    pub(crate) fn text(&self, options: &str, code: i32) -> String {
        let output = self.run(&self.stress_arguments(options));
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{options}\n{text}");
        text
    }

    /// Checks the kinds of the findings and then of the notes, and returns the report.
    #[track_caller]
    pub(crate) fn expect(&self, options: &str, findings: &[&str], notes: &[&str]) -> Value {
        let text = self.text(
            &format!("{options} --json"),
            i32::from(!findings.is_empty()),
        );
        let report = serde_json::from_str::<Value>(&text).unwrap()["runs"][0].take();
        assert_eq!(each(&report["findings"], "kind"), findings, "{text}");
        assert_eq!(each(&report["notes"], "kind"), notes, "{text}");
        report
    }

    /// Like [`Self::expect`], warm and then with `--isolate`.
    #[track_caller]
    pub(crate) fn expect_both(
        &self,
        options: &str,
        findings: &[&str],
        notes: &[&str],
    ) -> [Value; 2] {
        MODES.map(|mode| self.expect(&format!("{options} {mode}"), findings, notes))
    }

    /// Checks that the program passes in both modes with just these remarks. A program that cannot be
    /// kept warm gets a remark, so this checks warmth too.
    #[track_caller]
    pub(crate) fn passes(&self, remarks: &[&str]) {
        self.passes_here(&[], remarks);
    }

    /// Like [`Self::passes`], but with `judge-dependent` notes whose details start with `notes`.
    #[track_caller]
    pub(crate) fn passes_here(&self, notes: &[&str], remarks: &[&str]) {
        for report in self.expect_both(FEW, &[], &vec!["judge-dependent"; notes.len()]) {
            assert_eq!(report["cases"], 4);
            assert_eq!(report["remarks"], Value::from(remarks));
            for (detail, start) in each(&report["notes"], "detail").into_iter().zip(notes) {
                assert!(detail.as_str().unwrap().starts_with(start), "{detail}");
            }
        }
    }

    /// The command lines of the processes that this trial has started, known by their `TMPDIR`.
    pub(crate) fn processes(&self) -> Vec<String> {
        let mark = self.desk.path("tmp").display().to_string();
        let read = |path: PathBuf| {
            String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
        };
        let cache = self.desk.path("cache").display().to_string();
        let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
        let is_ours = |process: &fs::DirEntry| {
            let environment = read(process.path().join("environ"));
            environment.contains(&mark) || environment.contains(&cache)
        };
        (processes
            .filter(is_ours)
            .map(|process| read(process.path().join("cmdline"))))
        .collect()
    }

    #[track_caller]
    pub(crate) fn assert_nothing_is_left(&self) {
        assert_eq!(self.processes(), [""; 0]);
        assert_eq!(contents(&self.desk.path("tmp")), []);
    }
}

/// Every path below a folder, and each file's bytes.
fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            found.extend(contents(&path));
        }
        found.push((path.clone(), fs::read(path).unwrap_or_default()));
    }
    found.sort();
    found
}

/// The trial, or an early return from a test whose toolchain is missing.
macro_rules! or_skip {
    ($trial:expr) => {
        match $trial {
            Some(trial) => trial,
            None => return,
        }
    };
}
pub(crate) use or_skip;
