//! Tells apart problems of one name, which share a folder of the corpus.

use std::path::{Path, PathBuf};

/// Where a user's problem comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    /// Its file, its folder or its right program, by a path with no links in it.
    Path(PathBuf),
    /// A hash of the description of a pair of functions.
    Description(u64),
    #[default]
    Unknown,
}

const DESCRIPTION: &str = "description:";

impl Home {
    pub fn at(path: &Path) -> Self {
        // A folder and its problem file are one problem.
        path.canonicalize()
            .map_or(Self::Unknown, |path| match path.parent() {
                Some(folder) if path.ends_with("problem.toml") => Self::Path(folder.to_owned()),
                _ => Self::Path(path),
            })
    }

    /// From a record in this folder.
    pub(super) fn read(text: &str, folder: &Path) -> Self {
        match text
            .strip_prefix(DESCRIPTION)
            .and_then(|it| u64::from_str_radix(it, 16).ok())
        {
            Some(hash) => Self::Description(hash),
            None => Self::at(&folder.join(text)),
        }
    }

    /// For a record in this folder. A path is relative, so that the two can be moved together.
    pub(super) fn write(&self, folder: &Path) -> Option<String> {
        match self {
            Self::Path(path) => {
                let folder = folder.canonicalize().ok()?;
                let (up, base) =
                    (folder.ancestors().enumerate()).find(|it| path.starts_with(it.1))?;
                Some("../".repeat(up) + path.strip_prefix(base).ok()?.to_str()?)
            }
            Self::Description(hash) => Some(format!("{DESCRIPTION}{hash:016x}")),
            Self::Unknown => None,
        }
    }

    /// `None` if there is no telling, as after a problem has moved or a description has changed.
    pub(super) fn is_same(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => None,
            (Self::Description(one), Self::Description(other)) if one != other => None,
            _ => Some(self == other),
        }
    }
}
