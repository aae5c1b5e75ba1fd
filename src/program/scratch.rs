//! The temporary folder that a program runs in.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::job::Job;
use super::own_files::{OwnFiles, looks_like_output};
use super::{capture, disk, os};
use crate::execution::Output;
use crate::pattern::regex;

/// What every scratch folder of a program holds.
#[derive(Clone, Default)]
pub(super) struct Layout {
    pub(super) own_files: OwnFiles,
    /// Whether those files hold the case. If not, only their folders are there.
    pub(super) supplied: bool,
    /// The name and text of an interpreted program. Run from here, it finds its input file beside
    /// itself, and writes nothing beside the original.
    pub(super) script: Option<(String, String)>,
}

impl Layout {
    pub(super) fn remark(&self) -> Option<String> {
        let mut names = self.own_files.names();
        names.retain(|name| self.supplied && !looks_like_output(name));
        let list = names.join(" and ");
        (!names.is_empty())
            .then(|| format!("it does not read stdin, so each case is supplied as {list}"))
    }
}

/// A folder that is removed when this is dropped.
pub(super) struct Scratch {
    _root: TempDir,
    work: PathBuf,
    /// The program's own files, each under its name in [`Self::work`].
    supplied: Vec<(PathBuf, File)>,
    script: Option<String>,
}

impl Scratch {
    pub(super) fn new(layout: &Layout) -> Result<Self> {
        Self::create(layout).with_context(|| {
            let parent = std::env::temp_dir();
            format!("cannot make a scratch folder in {}", parent.display())
        })
    }

    fn create(layout: &Layout) -> io::Result<Self> {
        let root = TempDir::with_prefix("sharkfuzz-")?;
        // Deep enough that a name such as `../input.txt` stays inside the root.
        let mut work = root.path().to_owned();
        for _ in 0..layout.own_files.levels_up() {
            work.push("work");
            fs::create_dir(&work)?;
        }
        let mut supplied = Vec::new();
        for name in layout.own_files.names() {
            let name = PathBuf::from(name.trim_start_matches("./").trim_start_matches('/'));
            let path = work.join(&name);
            fs::create_dir_all(path.parent().unwrap_or(&work))?;
            if layout.supplied {
                supplied.push((name, File::create(path)?));
            }
        }
        if let Some((name, text)) = &layout.script {
            fs::write(work.join(name), text)?;
        }
        Ok(Self {
            _root: root,
            work,
            supplied,
            script: layout.script.as_ref().map(|(name, _)| name.clone()),
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.work
    }

    /// Lays out the job's files and its input.
    pub(super) fn write_input(&self, job: &Job<'_>) -> Result<()> {
        for (name, text) in job.files {
            fs::write(self.work.join(name), text).with_context(|| self.unwritable())?;
        }
        self.supply(job.stdin)
    }

    pub(super) fn supplies_files(&self) -> bool {
        !self.supplied.is_empty()
    }

    /// Lays out an input under each name that the program may open.
    pub(super) fn supply(&self, input: &str) -> Result<()> {
        for (_, file) in &self.supplied {
            let written = os::overwrite(file, input.as_bytes());
            (written.and_then(|()| backdate(file))).with_context(|| self.unwritable())?;
        }
        Ok(())
    }

    fn unwritable(&self) -> String {
        format!("cannot write to {}", self.work.display())
    }

    /// Fails if a run may have gone wrong for want of room. `complaint` is its stderr, if it failed.
    pub(super) fn check_room(&self, complaint: &str) -> Result<()> {
        ensure!(
            !disk::is_full(&self.work, complaint),
            "the scratch disk, which holds {}, is full; make room, or set TMPDIR",
            std::env::temp_dir().display()
        );
        Ok(())
    }

    /// The name and text of the file that holds the answer, for a run that printed nothing: the
    /// only one that it wrote, logs apart.
    pub(super) fn answer_file(&self, job: &Job<'_>) -> Option<(String, Output)> {
        let is_laid = |name: &Path| {
            let mut laid = (job.files.iter().map(|file| file.0)).chain(self.script.as_deref());
            laid.any(|other| name == Path::new(other))
        };
        let entries = fs::read_dir(&self.work).ok()?.flatten();
        let mut names: Vec<PathBuf> = entries.map(|entry| entry.file_name().into()).collect();
        names.extend(self.supplied.iter().map(|(name, _)| name.clone()));
        names.sort();
        names.dedup();
        names.retain(|name| {
            let is_log = regex!(r"(?i)log|debug|err").is_match(&name.to_string_lossy());
            let file = fs::symlink_metadata(self.work.join(name));
            !is_laid(name)
                && !is_log
                && file.is_ok_and(|file| file.is_file() && file.len() > 0 && !is_backdated(&file))
        });
        let [name] = &names[..] else { return None };
        let output = capture::of_file(&self.work.join(name), job.keep).ok()?;
        Some((name.display().to_string(), output))
    }
}

/// Tells whether files have come or gone in a scratch folder.
pub(super) struct Seal(File);

impl Seal {
    pub(super) fn new(scratch: &Scratch) -> io::Result<Self> {
        let folder = File::open(scratch.path())?;
        backdate(&folder)?;
        Ok(Self(folder))
    }

    pub(super) fn is_intact(&self) -> bool {
        self.0.metadata().is_ok_and(|folder| is_backdated(&folder))
    }
}

/// Any change moves a time long past, while the clock may not move between now and that change.
const LONG_AGO: Duration = Duration::from_secs(1 << 30);

fn backdate(file: &File) -> io::Result<()> {
    file.set_modified(SystemTime::UNIX_EPOCH + LONG_AGO)
}

fn is_backdated(file: &fs::Metadata) -> bool {
    (file.modified()).is_ok_and(|time| time == SystemTime::UNIX_EPOCH + LONG_AGO)
}
