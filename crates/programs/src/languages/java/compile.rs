//! Compiles Java: with `javac`, or for a draft in a JVM that is kept warm.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use super::bytecode::{Operation, rewrite};
use crate::build::dependency::Dependency;
use crate::build::key::Key;
use crate::build::{Build, DraftSettings, key_of, tool};
use crate::process::job::Job;
use crate::process::launch::Launch;
use crate::process::os::ProcessStatus;
use crate::process::scratch::ScratchLayout;
use crate::process::supervise::Stop;
use crate::warm::HostPool;

/// The variables that can hold options for the compiler.
const VARIABLES: [&str; 3] = ["JDK_JAVAC_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"];

/// The flags of the JVM that the compiler runs in.
const QUICK_START: [&str; 3] = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
];

const FLAGS: [&str; 5] = [
    // Without this flag, each `+` on strings generates classes at run time, for every case anew.
    "-XDstringConcat=inline",
    "-nowarn",
    "-proc:none",
    "-encoding",
    "UTF-8",
];

/// Compiles a file with this name and text, and gives the folder of its classes.
pub(super) fn compile(
    build: &Build,
    name: &str,
    text: &str,
    draft: Option<&DraftSettings>,
) -> Result<PathBuf> {
    let javac = find("javac")?;
    let compiler = (build.launch([&javac]))
        .args(QUICK_START.map(|flag| format!("-J{flag}")))
        .args(FLAGS)
        .args(["-cp", ".", "-d", ".", name]);
    let key = key_of(&tool::identity(&javac)?, std::slice::from_ref(&compiler));
    build.cached(key, &[(name, text)], &|folder| {
        let warm = draft.map(|it| compile_warm(build, it, folder, name));
        let outcome = match warm.transpose()?.flatten() {
            Some(outcome) => outcome,
            None => build.attempt(&compiler, folder)?.map(drop),
        };
        // `SourceFile::restore_name` knows the name `Main.c`, and puts the user's path in its
        // place.
        let rename = |text: String| text.replace(&format!("{name}:"), "Main.c:");
        outcome.map_err(|complaint| build.refusal(&rename(complaint)))?;
        Ok(Vec::from(
            VARIABLES.map(|it| Dependency::Variable(it.into())),
        ))
    })
}

/// The folder of the warm host's classes.
pub(super) fn host(build: &Build) -> Result<PathBuf> {
    let text = include_str!("../../hosts/Host.java");
    compile(&build.shared(), "Host.java", text, None)
}

/// A folder with the classes, rewritten to call `Checks.java` for these operations.
pub(super) fn checked(build: &Build, classes: &Path, operations: &[Operation]) -> Result<PathBuf> {
    let text = include_str!("../../hosts/Checks.java");
    let checks = compile(&build.shared(), "Checks.java", text, None)?;
    let key = Key::new("checked").with(format!("{classes:?} {checks:?} {operations:?}"));
    build.cached(key.with(include_str!("bytecode.rs")), &[], &|folder| {
        copy_classes(&checks, folder, &|class| Ok(class.to_vec()))?;
        copy_classes(classes, folder, &|class| {
            rewrite(class, operations)
                .ok_or_else(|| build.refusal("a method is too large to be checked"))
        })?;
        Ok(Vec::new())
    })
}

fn copy_classes(from: &Path, to: &Path, change: &dyn Fn(&[u8]) -> Result<Vec<u8>>) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_classes(&from, &to, change)?;
        } else if from.extension().is_some_and(|it| it == "class") {
            fs::write(to, change(&fs::read(from)?)?)?;
        }
    }
    Ok(())
}

/// Like [`Build::attempt`], but gives `None` if the warm compiler did not get to the end.
fn compile_warm(
    build: &Build,
    draft: &DraftSettings,
    folder: &Path,
    name: &str,
) -> Result<Option<Result<(), String>>> {
    let compilers = match draft.compilers.get() {
        Some(compilers) => compilers,
        None => {
            let launch = warm_compiler(build)?;
            draft.compilers.get_or_init(|| HostPool::new(launch))
        }
    };
    let (file, folder) = (folder.join(name), folder.to_string_lossy());
    let file = file.to_string_lossy();
    let places = ["-Xmaxerrs", "9999", "-cp", &folder, "-d", &folder, &file];
    let args = [&FLAGS[..], &places].concat();
    let job = Job::for_tool("").with_args(&args);
    let ending = compilers
        .run(&[job], &ScratchLayout::default())?
        .endings
        .pop();
    Ok(ending.and_then(|ending| match ending.stop {
        Stop::Ended(ProcessStatus::Exited(0)) => Some(Ok(())),
        Stop::Ended(ProcessStatus::Exited(1)) => Some(Err(ending.stderr)),
        _ => None,
    }))
}

/// To the host, the compiler is one more program, whose cases are its arguments.
fn warm_compiler(build: &Build) -> Result<Launch> {
    let text = include_str!("../../hosts/Compiler.java");
    let classes = compile(&build.shared(), "Compiler.java", text, None)?;
    let jvm = Launch::new([find("java")?], 2 << 30).args(QUICK_START);
    Ok((jvm.args(["-Xss64m", "-Xmx1g", "-cp"]).arg(host(build)?))
        .arg("sharkfuzz.Host")
        .arg(classes)
        .arg("Compiler"))
}

pub(super) fn find(name: &str) -> Result<PathBuf> {
    let command = match env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        Some(home) => Path::new(&home).join("bin").join(name),
        None => name.into(),
    };
    tool::locate(&command).with_context(|| {
        let command = command.display();
        format!(
            "cannot find `{command}`; install a JDK (`apt install default-jdk`), or set JAVA_HOME"
        )
    })
}
