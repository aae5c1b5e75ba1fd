//! Programs that need no build: executables and shell commands.

use std::path::{self, Path};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

use super::job::Options;
use super::launch::Launch;
use super::os::{self, Status};
use super::supervise::{Ending, Stop};
use super::{languages, tool};

pub(super) fn executable(path: &Path, options: &Options) -> Result<Launch> {
    let name = path.display();
    let file = fs::metadata(path).with_context(|| format!("cannot read {name}"))?;
    ensure!(!file.is_dir(), "{name} is a folder, not a program");
    ensure!(
        os::is_executable(path),
        "{name} is neither an executable nor a source file of a known kind ({}); \
         use --cmd to say how it is run",
        languages::extensions().join(", "),
    );
    Ok(Launch::new([path::absolute(path)?], options.memory))
}

pub(super) fn shell(line: &str, options: &Options) -> Result<Launch> {
    let words: Vec<_> = line.split_ascii_whitespace().collect();
    ensure!(!words.is_empty(), "the command is empty");
    let is_plain = |letter: char| letter.is_alphanumeric() || " _-+./,:".contains(letter);
    // A plain command needs no shell, which would cost time and blur how the program ended.
    let mut launch = match tool::locate(Path::new(words[0])) {
        Some(program) if line.chars().all(is_plain) => {
            Launch::new([program], options.memory).args(&words[1..])
        }
        _ => Launch::new([os::SHELL, "-c", line, "sh"], options.memory),
    };
    launch.directory = Some(env::current_dir().context("cannot find the working directory")?);
    Ok(launch)
}

/// Fails if a shell could not run its command, which is no fault of the program.
pub(super) fn check_started(launch: &Launch, ending: &Ending) -> Result<()> {
    if launch.argv[0] == os::SHELL
        && let Stop::Ended(Status::Exited(2 | 126 | 127)) = ending.stop
        && let Some(complaint) = ending.stderr.lines().find(|line| line.starts_with("sh: "))
    {
        bail!("cannot run the command: {complaint}");
    }
    Ok(())
}
