//! The temporary folder that a program runs in.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::own_files::OwnFiles;
use super::{Job, os};

/// What every scratch folder of a program holds.
#[derive(Default)]
pub(super) struct Layout {
    pub(super) own_files: OwnFiles,
    /// The name and text of an interpreted program. Run from here, it finds its input file beside
    /// itself, and writes nothing beside the original.
    pub(super) script: Option<(String, String)>,
}

/// A folder that is removed when this is dropped.
pub(super) struct Scratch {
    _root: TempDir,
    work: PathBuf,
    inputs: Vec<File>,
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
        let place = |name: &String| {
            let path = work.join(name.trim_start_matches('/'));
            fs::create_dir_all(path.parent().unwrap_or(&work)).map(|()| path)
        };
        let inputs = (layout.own_files.inputs.iter())
            .map(|name| File::create(place(name)?))
            .collect::<io::Result<_>>()?;
        if let Some(name) = &layout.own_files.output {
            os::link_to_stdout(&place(name)?)?;
        }
        if let Some((name, text)) = &layout.script {
            fs::write(work.join(name), text)?;
        }
        Ok(Self {
            _root: root,
            work,
            inputs,
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.work
    }

    /// Lays out the job's files, and its input under each name that the program opens.
    pub(super) fn supply(&self, job: &Job<'_>) -> Result<()> {
        let failed = || format!("cannot write to {}", self.work.display());
        for input in &self.inputs {
            os::overwrite(input, job.stdin.as_bytes()).with_context(failed)?;
        }
        for (name, text) in job.files {
            fs::write(self.work.join(name), text).with_context(failed)?;
        }
        Ok(())
    }
}

/// Tells whether files have come or gone in a scratch folder.
pub(super) struct Seal(File);

impl Seal {
    pub(super) fn new(scratch: &Scratch) -> io::Result<Self> {
        let folder = File::open(scratch.path())?;
        // A time long past, since the clock may not move between now and the first change.
        folder.set_modified(Self::time())?;
        Ok(Self(folder))
    }

    fn time() -> SystemTime {
        SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)
    }

    pub(super) fn is_intact(&self) -> bool {
        let modified = self.0.metadata().and_then(|folder| folder.modified());
        modified.is_ok_and(|time| time == Self::time())
    }
}
