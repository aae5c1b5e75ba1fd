//! The temporary folder that a program runs in.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::{DirBuilderExt, symlink};
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};
use std::{env, io};

use anyhow::{Context, Result, ensure};
use sharkfuzz_engine::regex;
use tempfile::TempDir;

use super::job::Job;
use super::launch::Launch;
use super::supervise::RawEnding;
use super::{capture, confine, disk, os};
use crate::source::own_files::{OwnFiles, looks_like_output, place};

/// The name in the folder of the library that redirects paths. `LD_PRELOAD` cannot hold its full
/// path, which may have spaces.
const PRELOAD: &str = "./.redirect.so";

/// What every scratch folder of a program holds.
#[derive(Clone, Default)]
pub(crate) struct ScratchLayout {
    pub(crate) own_files: OwnFiles,
    /// Whether the inputs among `own_files` hold the case. If not, only their folders are there.
    pub(crate) supplied: bool,
    /// The library that redirects the absolute paths among `own_files` into the folder.
    pub(crate) preload: Option<PathBuf>,
    /// The files of the build, such as the copy of an interpreted program. Run from here, that copy
    /// finds its input file beside itself, and writes nothing beside the original.
    pub(crate) files: Vec<LaidFile>,
    /// What the program may write besides this folder, or `None` if it is not confined.
    pub(crate) writable: Option<&'static [&'static str]>,
    /// Whether any file that the program writes may be its answer, and not only one named like an
    /// output.
    pub(crate) answers_by_file: bool,
    /// Whether some run has printed to stdout. No file is the answer of such a program.
    pub(crate) has_printed: Arc<AtomicBool>,
}

#[derive(Clone)]
pub(crate) enum LaidFile {
    Text { name: String, text: String },
    Link { name: String, target: PathBuf },
}

impl LaidFile {
    pub(crate) fn text(name: &str, text: &str) -> Self {
        let (name, text) = (name.to_owned(), text.to_owned());
        Self::Text { name, text }
    }

    fn name(&self) -> &str {
        let (Self::Text { name, .. } | Self::Link { name, .. }) = self;
        name
    }
}

impl ScratchLayout {
    pub(crate) fn with_links(mut self, links: &[(&str, &str)]) -> Self {
        self.files
            .extend(links.iter().map(|&(name, target)| LaidFile::Link {
                name: name.to_owned(),
                target: target.into(),
            }));
        self
    }

    /// How far above the working directory a name may reach.
    fn levels_up(&self) -> usize {
        let is_up = |part: &Component<'_>| *part == Component::ParentDir;
        let names = self.own_files.names().into_iter();
        let names = names.chain(self.files.iter().map(LaidFile::name));
        let levels = names.map(|name| Path::new(name).components().filter(is_up).count());
        levels.max().unwrap_or(0)
    }
}

/// A folder that is removed when this is dropped.
pub(crate) struct Scratch {
    root: TempDir,
    work: PathBuf,
    /// The program's own files, each with whether it is an input. The outputs are laid out empty,
    /// so that writing one leaves a warm host's folder as it was.
    supplied: Vec<(File, bool)>,
    /// The folders in which the program's own files lie.
    folders: BTreeSet<PathBuf>,
    layout: ScratchLayout,
}

impl Scratch {
    pub(crate) fn new(layout: &ScratchLayout) -> Result<Self> {
        Self::create(layout).with_context(|| {
            let parent = env::temp_dir();
            format!("cannot make a scratch folder in {}", parent.display())
        })
    }

    fn create(layout: &ScratchLayout) -> io::Result<Self> {
        let root = os::temporary_folder()?;
        // The working directory lies so deep that a name such as `../input.txt` stays inside the
        // root.
        let mut work = root.path().to_owned();
        for _ in 0..layout.levels_up() {
            work.push("work");
            DirBuilder::new().mode(0o700).create(&work)?;
        }
        let make_room = |name: &str| -> io::Result<PathBuf> {
            let path = work.join(place(name));
            fs::create_dir_all(path.parent().unwrap_or(&work))?;
            Ok(path)
        };
        let (names, inputs) = (layout.own_files.names(), layout.own_files.inputs());
        let (mut folders, mut supplied) = (BTreeSet::from([work.clone()]), Vec::new());
        for name in names {
            let path = make_room(name)?;
            folders.extend(path.parent().map(Path::to_owned));
            if layout.supplied {
                supplied.push((File::create(path)?, inputs.contains(&name)));
            }
        }
        // All folders are made before any link, so that none is made in a folder of the user's.
        let paths = layout.files.iter().map(|file| make_room(file.name()));
        let paths: Vec<PathBuf> = paths.collect::<io::Result<_>>()?;
        for (file, path) in layout.files.iter().zip(paths) {
            match file {
                LaidFile::Text { text, .. } => fs::write(path, text)?,
                LaidFile::Link { .. } if path.exists() => {}
                LaidFile::Link { target, .. } => symlink(target, path)?,
            }
        }
        if let Some(library) = &layout.preload {
            symlink(library, work.join(PRELOAD))?;
        }
        Ok(Self {
            root,
            work,
            supplied,
            folders,
            layout: layout.clone(),
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.work
    }

    /// The command that starts a program here.
    pub(crate) fn command(&self, launch: &Launch) -> Result<Command> {
        let mut command = launch.command(&self.work);
        if self.layout.preload.is_some() {
            let paths = self.layout.own_files.absolute_names().join("\n");
            let mut libraries = OsString::from(format!("{PRELOAD} "));
            libraries.extend(env::var_os("LD_PRELOAD"));
            command.env("LD_PRELOAD", libraries);
            command.env("SHARKFUZZ_PATHS", format!("\n{paths}\n"));
            command.env("SHARKFUZZ_SCRATCH", &self.work);
        }
        if let Some(others) = self.layout.writable {
            let writable = Vec::from_iter(others.iter().map(Path::new).chain([self.root.path()]));
            confine::restrict(&mut command, &writable)
                .context("cannot confine the program to its scratch folder")?;
        }
        Ok(command)
    }

    /// Lays out the job's files and its input.
    pub(crate) fn write_input(&self, job: &Job<'_>) -> Result<()> {
        for (name, text) in job.files {
            fs::write(self.work.join(name), text).with_context(|| self.unwritable())?;
        }
        self.supply(job.stdin)
    }

    pub(crate) fn supplies_files(&self) -> bool {
        !self.supplied.is_empty()
    }

    /// Lays out an input under each name that the program may open.
    pub(crate) fn supply(&self, input: &str) -> Result<()> {
        for (file, is_input) in &self.supplied {
            let written = os::overwrite(file, if *is_input { input.as_bytes() } else { &[] });
            (written.and_then(|()| backdate(file))).with_context(|| self.unwritable())?;
        }
        Ok(())
    }

    fn unwritable(&self) -> String {
        format!("cannot write to {}", self.work.display())
    }

    /// Fails if a run may have gone wrong for want of room. `complaint` is its stderr, if it
    /// failed.
    pub(crate) fn check_room(&self, complaint: &str) -> Result<()> {
        ensure!(
            !disk::is_full(&self.work, complaint),
            "the scratch disk, which holds {}, is full; make room, or set TMPDIR",
            env::temp_dir().display()
        );
        Ok(())
    }

    /// Takes the answer from a file, if the program has never printed and has written just one that
    /// fits.
    pub(crate) fn take_answer(&self, job: &Job<'_>, ending: &mut RawEnding) {
        if !ending.stdout.head.is_empty() {
            self.layout.has_printed.store(true, Relaxed);
        } else if !self.layout.has_printed.load(Relaxed)
            && let [name] = &self.possible_answers(job)[..]
            && let Ok(output) = capture::of_file(&self.work.join(name), job.keep)
        {
            let own_names = self.layout.own_files.names();
            let spelled = own_names.into_iter().find(|it| place(it) == name);
            ending.answer_file =
                Some(spelled.map_or_else(|| name.display().to_string(), String::from));
            ending.stdout = output;
        }
    }

    fn possible_answers(&self, job: &Job<'_>) -> Vec<PathBuf> {
        let layout = &self.layout;
        let is_laid = |name: &Path| {
            let laid = job.files.iter().map(|file| file.0);
            let mut laid = laid.chain(layout.files.iter().map(LaidFile::name));
            laid.any(|other| name == Path::new(other))
        };
        let entries = fs::read_dir(&self.work).into_iter().flatten().flatten();
        let mut names: BTreeSet<PathBuf> = entries.map(|entry| entry.file_name().into()).collect();
        let own_names = layout.own_files.names();
        names.extend(own_names.iter().map(|it| place(it).to_owned()));
        let is_answer = |name: &PathBuf| {
            let last = name.file_name().unwrap_or_default().to_string_lossy();
            let file = fs::symlink_metadata(self.work.join(name));
            (layout.answers_by_file || layout.supplied || looks_like_output(&last))
                && !is_laid(name)
                && !regex!(r"(?i)log|debug|err").is_match(&last)
                && file.is_ok_and(|file| file.is_file() && file.len() > 0 && !is_backdated(&file))
        };
        names.into_iter().filter(is_answer).collect()
    }
}

/// Tells whether files have come or gone in a scratch folder.
pub(crate) struct Seal(Vec<File>);

impl Seal {
    pub(crate) fn new(scratch: &Scratch) -> io::Result<Self> {
        let seal = |path| File::open(path).and_then(|folder| backdate(&folder).map(|()| folder));
        let folders = scratch.folders.iter().map(seal);
        Ok(Self(folders.collect::<io::Result<_>>()?))
    }

    pub(crate) fn is_intact(&self) -> bool {
        (self.0.iter()).all(|folder| folder.metadata().is_ok_and(|it| is_backdated(&it)))
    }
}

/// A time to backdate files to. A change then always shows in the time of modification, which it
/// might not if that were the present, since the clock of files is coarse.
const LONG_AGO: Duration = Duration::from_secs(1 << 30);

fn backdate(file: &File) -> io::Result<()> {
    file.set_modified(SystemTime::UNIX_EPOCH + LONG_AGO)
}

fn is_backdated(file: &fs::Metadata) -> bool {
    (file.modified()).is_ok_and(|time| time == SystemTime::UNIX_EPOCH + LONG_AGO)
}
