//! Programs that need no build, executables and shell commands, and programs that fail to start.

use std::ffi::OsStr;
use std::path::{self, Path};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use sharkfuzz_engine::regex;
use sharkfuzz_engine::text::one_line;

use super::shebang;
use crate::build::tool;
use crate::languages;
use crate::options::Options;
use crate::process::launch::Launch;
use crate::process::os::{self, ProcessStatus};
use crate::process::supervise::{RawEnding, Stop};
use crate::terms::Runtime;

fn launch(argv: impl IntoIterator<Item = impl AsRef<OsStr>>, options: &Options) -> Launch {
    Launch::new(argv, options.most_memory(Runtime::Native))
        .with_stack(options.stack(Runtime::Native))
}

pub(super) fn executable(path: &Path, options: &Options) -> Result<Launch> {
    let name = path.display();
    let file = fs::metadata(path).with_context(|| format!("cannot read {name}"))?;
    ensure!(!file.is_dir(), "{name} is a folder, not a program");
    let advice = match options.is_helper {
        true => "name an executable script that runs it",
        false => "use --cmd to say how it is run",
    };
    ensure!(
        os::is_executable(path),
        "{name} is neither an executable nor a source file of a known kind ({}); {advice}",
        languages::extensions().join(", "),
    );
    shebang::check(path)?;
    Ok(launch([path::absolute(path)?], options))
}

pub(super) fn shell(line: &str, options: &Options) -> Result<Launch> {
    let words: Vec<_> = line.split_ascii_whitespace().collect();
    ensure!(!words.is_empty(), "the command is empty");
    let is_plain = |letter: char| letter.is_alphanumeric() || " _-+./,:".contains(letter);
    // A plain command needs no shell, which would cost time and blur how the program ended.
    let mut launch = match tool::locate(Path::new(words[0])) {
        Some(program) if line.chars().all(is_plain) => {
            shebang::check(&program)?;
            launch([program], options).args(&words[1..])
        }
        _ => launch([os::SHELL, "-c", line, "sh"], options),
    };
    launch.directory = Some(env::current_dir().context("cannot find the working directory")?);
    Ok(launch)
}

/// Fails if a shell, the loader or a runtime gave up before the program could run.
pub(super) fn check_started(launch: &Launch, ending: &RawEnding) -> Result<()> {
    if ending.is_success() {
        return Ok(());
    }
    if launch.argv[0] == os::SHELL
        && let Stop::Ended(ProcessStatus::Exited(2 | 126 | 127)) = ending.stop
    {
        if regex!(r"(?m)^(sh|(/\S*/)?env): ").is_match(&ending.stderr) {
            let words = shlex::split(&launch.argv[2].to_string_lossy()).unwrap_or_default();
            let mut scripts = words.iter().filter_map(|word| tool::locate(word.as_ref()));
            scripts.try_for_each(|script| shebang::check(&script))?;
        }
        if let Some(complaint) = ending.stderr.lines().find(|line| line.starts_with("sh: ")) {
            bail!("cannot run the command: {complaint}");
        }
    }
    let refusal = regex!(concat!(
        r"^(Error occurred during initialization of VM\n.*|\S+: error while loading shared libraries.*",
        r"|(/\S*/)?env: .*No such file.*)",
    ));
    // The JVM prints its refusal on stdout.
    match [&ending.stderr, &ending.stdout.head].map(|it| refusal.find(it)) {
        [Some(cause), _] | [_, Some(cause)] => {
            bail!("{}: {}", launch.failed_to_start(), one_line(cause.as_str()))
        }
        _ => Ok(()),
    }
}
