//! Saved inputs. `docs/corpus.md` has the format.

mod home;
#[cfg(test)]
mod tests;

use std::env;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sharkfuzz_describe::SIZE_LIMIT;

use crate::system::save::{self, stage};
use crate::system::sort;
use crate::verdict::Kind;
use home::stable_hash;

pub use home::Home;

const FORMAT: u32 = 1;

#[derive(Clone)]
pub struct Corpus {
    pub root: PathBuf,
}

/// An entry's `.json`. Fields that this version does not know are kept.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    pub problem: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    #[serde(default)]
    sightings: Vec<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    home: Option<String>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// How to find a problem that is not built in.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Source {
    /// The options of `replay` that name the problem. They are shown to the user, and never acted on. A
    /// pair of Rust functions has none.
    pub arguments: Vec<String>,
    /// Whether the `.out` is the only right output.
    pub one_answer: bool,
    /// Whether the problem has unread sentences, so that only it can tell if the input is legal.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_unread: bool,
    #[serde(skip)]
    pub home: Home,
}

#[derive(Serialize)]
pub(crate) struct Sighting<'a> {
    pub(crate) subject: &'a str,
    pub(crate) kind: Kind,
    pub(crate) detail: &'a str,
    pub(crate) seed: Option<u64>,
}

pub(crate) struct NewEntry<'a> {
    pub(crate) problem: &'a str,
    pub(crate) source: Option<Source>,
    pub(crate) input: &'a str,
    /// The right answer. If it is `None`, an answer that is already stored is kept.
    pub(crate) answer: Option<&'a str>,
}

impl Record {
    /// The record beside an input file, if there is one.
    pub fn beside(input: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let path = input.with_extension("json");
        let read = || {
            let text = match save::read(&path, 16 << 20) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                loaded => loaded?,
            };
            let Versioned { format } = serde_json::from_str(&text)?;
            ensure!(
                format <= FORMAT,
                "it has format {format}, which needs a newer sharkfuzz"
            );
            let mut record: Self = serde_json::from_str(&text)?;
            if let Some(source) = &mut record.source {
                // An older record has no home. Its options then name the problem, relative to the
                // current folder.
                let named = |flag| source.arguments.iter().skip_while(|it| *it != flag).nth(1);
                source.home = match (&record.home, named("--problem").or(named("--ref"))) {
                    (Some(home), _) => Home::read(home, &path.with_file_name(".")),
                    (None, Some(named)) => Home::at(named.as_ref()),
                    (None, None) => Home::Unknown,
                };
            }
            Ok(Some(record))
        };
        read().with_context(|| format!("cannot read the corpus record {}", path.display()))
    }

    /// Like [`Self::beside`], but takes a damaged record for none.
    pub(crate) fn if_readable(input: &Path) -> Option<Self> {
        Self::beside(input).ok().flatten()
    }

    /// Whether the input was stored only because a run on it was slow.
    pub(crate) fn was_slow(&self) -> bool {
        let kinds = [Kind::Slow, Kind::Inconclusive].map(<&str>::from);
        let is_of_time = |it: &Value| kinds.iter().any(|kind| it["kind"] == *kind);
        !self.sightings.is_empty() && self.sightings.iter().all(is_of_time)
    }

    /// Whether the entry belongs to the problem with this source, as [`is_same_problem`] tells it.
    pub(crate) fn is_of(&self, source: Option<&Source>) -> Option<bool> {
        is_same_problem(self.source.as_ref(), source)
    }
}

impl Corpus {
    /// The folder in `SHARKFUZZ_CORPUS`, or `./corpus`.
    pub fn from_env() -> Self {
        let root = env::var_os("SHARKFUZZ_CORPUS").filter(|it| !it.is_empty());
        Self {
            root: root.unwrap_or_else(|| "corpus".into()).into(),
        }
    }

    /// The `.in` files of a problem, in order, less those that belong to another problem of the same
    /// name.
    pub fn inputs(&self, problem: &str, source: Option<&Source>) -> Result<Vec<PathBuf>> {
        let folder = self.root.join(problem);
        if !folder.is_dir() {
            return Ok(Vec::new());
        }
        let mut files = sorted_files(&folder)?;
        let is_of_namesake = |it: Record| it.problem == problem && it.is_of(source) == Some(false);
        files.retain(|it| is_input(it) && !Record::if_readable(it).is_some_and(is_of_namesake));
        Ok(files)
    }

    /// Whether the file is in the folder of a problem's entries.
    pub(crate) fn holds(&self, problem: &str, file: &Path) -> bool {
        let folders = [self.root.join(problem), file.with_file_name(".")];
        matches!(folders.map(fs::canonicalize), [Ok(own), Ok(other)] if own == other)
    }

    /// Saves the entry, or adds the sighting to the one that is there. Returns the `.in` file.
    pub(crate) fn save(&self, entry: NewEntry<'_>, sighting: &Sighting<'_>) -> Result<PathBuf> {
        let folder = self.root.join(entry.problem);
        let hash = format!("{:016x}", stable_hash(entry.input));
        let mut input = folder.join(format!("{hash}.in"));
        let mut write = || {
            fs::create_dir_all(&folder)?;
            // Shards may share a corpus, so the folder is locked. Without locks, only a sighting can be
            // lost.
            let _lock = File::open(&folder).inspect(|folder| drop(folder.lock()));
            let mut others = (2..).map(|number| folder.join(format!("{hash}-{number}.in")));
            while !entry.may_go_to(&input) {
                input = others.next().context("no name is free")?;
            }
            let mut record = Record::beside(&input)?.unwrap_or_else(|| Record {
                format: FORMAT,
                problem: entry.problem.to_owned(),
                ..Record::default()
            });
            record.home =
                (entry.source.as_ref().and_then(|it| it.home.write(&folder))).or(record.home);
            record.source = entry.source.clone().or(record.source);
            let sighting = serde_json::to_value(sighting)?;
            if !record.sightings.contains(&sighting) {
                record.sightings.push(sighting);
            }
            // All three files are on the disk before any has its name. The `.in` makes the entry exist,
            // so it gets its name last.
            let json = serde_json::to_string_pretty(&record)? + "\n";
            let files = [
                ("out", entry.answer),
                ("json", Some(&json)),
                ("in", Some(entry.input)),
            ];
            let mut staged = Vec::new();
            for (extension, text) in files {
                // A file that has not changed is left alone, since Cargo would rebuild any crate that
                // embeds it.
                let old = fs::read_to_string(input.with_extension(extension)).ok();
                let Some(text) = text.filter(|&it| old.as_deref() != Some(it)) else {
                    continue;
                };
                let file = stage(&input, text)?;
                file.as_file().sync_data()?;
                staged.push((extension, file));
            }
            for (extension, file) in staged {
                file.persist(input.with_extension(extension))?;
            }
            Ok::<_, anyhow::Error>(())
        };
        write().with_context(|| format!("cannot save {}", input.display()))?;
        Ok(input)
    }
}

impl NewEntry<'_> {
    /// Whether the entry can be saved under this name without overwriting another input or another
    /// problem's answer.
    fn may_go_to(&self, input: &Path) -> bool {
        let Ok(record) = Record::beside(input) else {
            return false;
        };
        let fits = |path: &Path, text: &str| match save::read(path, 4 * SIZE_LIMIT) {
            Ok(old) => old == text.replace("\r\n", "\n"),
            Err(_) => !path.exists(),
        };
        let answer_fits = || {
            self.answer
                .is_none_or(|it| fits(&input.with_extension("out"), it))
        };
        let is_own = record.and_then(|it| it.is_of(self.source.as_ref()));
        fits(input, self.input) && is_own.unwrap_or_else(answer_fits)
    }
}

/// Whether two problems of one name, with these sources, are the same. `None` if that cannot be told. A
/// user's problem may be older than a built-in one of its name.
pub(crate) fn is_same_problem(one: Option<&Source>, other: Option<&Source>) -> Option<bool> {
    match (one, other) {
        (Some(one), Some(other)) => one.home.is_same(&other.home),
        _ => Some(one.is_none() && other.is_none()),
    }
}

pub(crate) fn is_input(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
}

/// Folders are searched no deeper than this, which also ends a loop of links.
pub const DEEPEST: usize = 8;

/// What a folder holds, less hidden files such as the `._*` that macOS leaves.
pub fn sorted_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = || {
        fs::read_dir(folder)?
            .map(|file| Ok(file?.path()))
            .collect::<std::io::Result<Vec<_>>>()
    };
    let mut paths = list().with_context(|| format!("cannot read {}", folder.display()))?;
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    paths.retain(|path| !path.file_name().is_some_and(is_hidden));
    sort::by_key(&mut paths, PathBuf::clone);
    Ok(paths)
}
