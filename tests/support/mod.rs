//! Runs the binary as a user would, in a folder of its own.

#[cfg(target_os = "linux")]
pub(crate) mod landlock;

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value;
use snapbox::cmd::{Command, OutputAssert};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_sharkfuzz");

/// The search path, led by a Python without the machine's packages, some of which slow every start.
static PATH: LazyLock<OsString> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let bare = folder.join("bare-python");
    if !bare.exists() {
        let draft = tempfile::tempdir_in(folder).unwrap();
        let mut python = std::process::Command::new("python3");
        let made = python
            .args(["-m", "venv", "--without-pip"])
            .arg(draft.path())
            .output();
        if made.is_ok_and(|made| made.status.success()) {
            // The rename fails if another test process has made the folder meanwhile.
            _ = fs::rename(draft.path(), &bare);
        }
    }
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    std::env::join_paths(
        [bare.join("bin")]
            .into_iter()
            .chain(std::env::split_paths(&inherited)),
    )
    .unwrap()
});

/// A path in the checkout.
pub(crate) fn in_checkout(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// An empty working folder. The default corpus, `./corpus`, lands in it.
pub(crate) struct Desk {
    folder: tempfile::TempDir,
    is_confined: bool,
}

impl Desk {
    pub(crate) fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            is_confined: true,
        }
    }

    /// Hides Landlock from later runs, as on an older kernel, so that a program can write a log.
    pub(crate) fn unconfine(&mut self) {
        self.is_confined = false;
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Writes an executable shell script, which starts far quicker than an interpreter.
    pub(crate) fn write_script(&self, name: &str, commands: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{commands}"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A run of sharkfuzz in this folder. `arguments` are split as a shell would split them.
    pub(crate) fn process(&self, arguments: &str) -> std::process::Command {
        self.process_of(BINARY.as_ref(), arguments)
    }

    pub(crate) fn process_of(&self, binary: &Path, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(binary);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.folder.path());
        command
            .env_remove("SHARKFUZZ_CORPUS")
            .env_remove("CLICOLOR_FORCE");
        // The tests start thousands of interpreters, and none needs packages or certificates.
        command
            .env("PATH", &*PATH)
            .env_remove("NODE_EXTRA_CA_CERTS");
        command.env(
            "SHARKFUZZ_CACHE",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        #[cfg(target_os = "linux")]
        if !self.is_confined {
            landlock::take_away(&mut command);
        }
        command
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        Command::from_std(self.process(arguments))
    }

    #[track_caller]
    pub(crate) fn run(&self, arguments: &str) -> OutputAssert {
        self.command(arguments).assert()
    }

    /// The first run of the `--json` report, after checking the exit code.
    #[track_caller]
    pub(crate) fn report(&self, arguments: &str, code: i32) -> Value {
        let run = self.run(&format!("{arguments} --json")).code(code);
        serde_json::from_slice::<Value>(&run.get_output().stdout).unwrap()["runs"][0].take()
    }
}

/// One field of each item of a list, such as the `kind` of each of a run's `findings`.
pub(crate) fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| &item[field])
        .collect()
}

/// Whether the tool is installed. A test without it is skipped, except in CI.
pub(crate) fn has_tool(tool: &str) -> bool {
    let mut candidates = std::env::split_paths(&*PATH).map(|folder| folder.join(tool));
    let found = candidates.find(|it| it.is_file()).is_some_and(|path| {
        // A version manager keeps shims even for the versions that are not selected, and those fail.
        let is_shim = path.parent().is_some_and(|it| it.ends_with("shims"));
        let mut command = std::process::Command::new(path);
        !is_shim || (command.arg("--version").output()).is_ok_and(|it| it.status.success())
    });
    if !found {
        assert!(
            std::env::var_os("CI").is_none(),
            "{tool} must be installed in CI"
        );
        // The test harness would hide what `eprintln!` prints.
        std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped: {tool} is not installed\n").as_bytes(),
        )
        .unwrap();
    }
    found
}
