//! The files that the jobs of a batch name in their arguments, such as a checker's three.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::process::job::Job;
use crate::process::os;

/// The files of one host. They lie outside its scratch folder, and stay open from batch to batch.
#[derive(Default)]
pub(super) struct JobFiles {
    folder: Option<TempDir>,
    open: HashMap<String, File>,
}

impl JobFiles {
    /// Writes the files of the job at this place of a batch, and gives its arguments with their
    /// paths.
    pub(super) fn arguments(&mut self, place: usize, job: &Job<'_>) -> Result<Vec<Vec<u8>>> {
        let argument = |arg: &&str| match job.files.iter().find(|(name, _)| name == arg) {
            Some((name, text)) => self.write(format!("{place}-{name}"), text),
            None => Ok(arg.as_bytes().to_vec()),
        };
        let arguments: io::Result<_> = job.args.iter().map(argument).collect();
        arguments.with_context(|| format!("cannot write to {}", std::env::temp_dir().display()))
    }

    fn write(&mut self, name: String, text: &str) -> io::Result<Vec<u8>> {
        let folder = match &mut self.folder {
            Some(folder) => folder,
            none => none.insert(os::temporary_folder()?),
        };
        let path = folder.path().join(&name);
        let file = match self.open.entry(name) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(File::create(&path)?),
        };
        os::overwrite(file, text.as_bytes())?;
        Ok(path.into_os_string().into_encoded_bytes())
    }
}
