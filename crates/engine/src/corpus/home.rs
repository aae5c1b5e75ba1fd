//! Tells apart problems of one name, which share a folder of the corpus.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

/// Where a user's problem comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Home {
    /// The problem's file, folder or right program, by a path with no symbolic links in it.
    Path(PathBuf),
    /// A hash of the description of a pair of functions.
    Description(u64),
    #[default]
    Unknown,
}

const DESCRIPTION: &str = "description:";

/// The start of a text's SHA-256. Unlike a fingerprint, it is the same on every platform and in every
/// version, so it may be stored.
pub(super) fn stable_hash(text: &str) -> u64 {
    let digest = Sha256::digest(text);
    u64::from_be_bytes(std::array::from_fn(|at| digest[at]))
}

impl Home {
    pub(crate) fn of_description(description: &str) -> Self {
        Self::Description(stable_hash(description))
    }
    pub fn at(path: &Path) -> Self {
        // A folder and its problem file are one problem.
        path.canonicalize()
            .map_or(Self::Unknown, |path| match path.parent() {
                Some(folder) if path.ends_with("problem.toml") => Self::Path(folder.to_owned()),
                _ => Self::Path(path),
            })
    }

    /// Reads the `home` field of a record that is in this folder.
    pub(super) fn read(text: &str, folder: &Path) -> Self {
        let hash = text.strip_prefix(DESCRIPTION);
        match hash.and_then(|it| u64::from_str_radix(it, 16).ok()) {
            Some(hash) => Self::Description(hash),
            None => Self::at(&folder.join(text)),
        }
    }

    /// The `home` field for a record in this folder. A path is relative, so that the problem and the
    /// corpus can be moved together.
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

    /// Whether both are the same problem, or `None` if that cannot be told, as after a problem has
    /// moved or its description has changed.
    pub(super) fn is_same(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => None,
            (Self::Description(one), Self::Description(other)) if one != other => None,
            _ => Some(self == other),
        }
    }
}
