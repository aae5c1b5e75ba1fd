//! Writes the tests, and never over a file that is there.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sharkfuzz_engine::system::save;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Layout {
    /// 01.in and 01.out
    Plain,
    /// suite-01.in and suite-01.ans, in data/secret if the folder is a package
    Kattis,
}

/// Where the tests go.
pub(crate) struct Destination {
    pub(crate) folder: PathBuf,
    layout: Layout,
    /// How many digits a test's number has.
    width: usize,
}

impl Destination {
    /// Fails at once if any of this many tests would have the name of a file that is there.
    pub(crate) fn new(out: &Path, layout: Layout, count: usize) -> Result<Self> {
        let destination = Self {
            folder: match layout {
                Layout::Kattis if out.join("problem.yaml").is_file() => out.join("data/secret"),
                _ => out.to_owned(),
            },
            layout,
            width: count.to_string().len().max(2),
        };
        let mut paths = (1..=count).flat_map(|it| destination.paths(it));
        if let Some(taken) = paths.find(|it| it.symlink_metadata().is_ok()) {
            bail!(
                "{} exists, and suite writes over no file; delete it, or name another folder",
                taken.display()
            );
        }
        let folder = &destination.folder;
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(destination)
    }

    /// The files of the input and of the answer.
    fn paths(&self, number: usize) -> [PathBuf; 2] {
        let (prefix, answer) = match self.layout {
            Layout::Plain => ("", "out"),
            Layout::Kattis => ("suite-", "ans"),
        };
        ["in", answer].map(|it| {
            self.folder
                .join(format!("{prefix}{number:0width$}.{it}", width = self.width))
        })
    }

    pub(crate) fn write(&self, number: usize, input: &str, answer: &str) -> Result<[PathBuf; 2]> {
        let paths = self.paths(number);
        let end = if answer.is_empty() || answer.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        // An input without its answer would pass for a test that any output passes.
        save::create(&paths[1], format!("{answer}{end}"))?;
        save::create(&paths[0], input)?;
        Ok(paths)
    }
}
