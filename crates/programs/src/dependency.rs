//! What a build has read besides its source. A change to any of it calls for a new build.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use sharkfuzz_engine::regex;

use crate::key::Key;

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Dependency {
    /// Absolute, or relative to the source's folder. It need not exist.
    File(String),
    Variable(String),
}

impl Dependency {
    /// What a compiler has listed in a makefile.
    pub(super) fn listed_in(makefile: &Path) -> Vec<Self> {
        Self::parse(&String::from_utf8_lossy(
            &fs::read(makefile).unwrap_or_default(),
        ))
    }

    fn parse(makefile: &str) -> Vec<Self> {
        let mut found = Vec::new();
        for rule in makefile.replace("\\\n", " ").lines() {
            if let Some(setting) = rule.strip_prefix("# env-dep:") {
                found.extend(
                    setting
                        .split('=')
                        .next()
                        .map(|it| Self::Variable(it.into())),
                );
            } else if let Some((_, names)) = rule.split_once(": ") {
                let names = regex!(r"(\\ |[^ ])+").find_iter(names);
                let unescape = |it: &str| {
                    it.replace("\\ ", " ")
                        .replace("\\#", "#")
                        .replace("$$", "$")
                };
                found.extend(names.map(|name| Self::File(unescape(name.as_str()))));
            }
        }
        found
    }

    /// Adds its present state to a key. `base` is the source's folder.
    pub(super) fn add_to(&self, key: Key, base: &Path) -> Key {
        match self {
            Self::Variable(name) => key.with(format!("{name}={:?}", env::var_os(name))),
            // There are hundreds of system headers, too many to read at every start.
            Self::File(path) if path.starts_with('/') => {
                let stamp =
                    fs::metadata(path).map(|it| (it.len(), it.modified().ok(), changed(&it)));
                key.with(format!("{path} {:?}", stamp.ok()))
            }
            Self::File(path) => key.with(path).with_file(&base.join(path)),
        }
    }

    pub(super) fn has_changed_since(&self, time: SystemTime, base: &Path) -> bool {
        let Self::File(path) = self else { return false };
        let file = fs::metadata(base.join(path));
        file.is_ok_and(|file| (time..=SystemTime::now()).contains(&changed(&file)))
    }
}

/// Unlike the time of modification, no tool sets this one back.
fn changed(file: &fs::Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
}

#[cfg(test)]
mod tests {
    use super::Dependency::{self, File, Variable};

    #[test]
    fn a_makefile_lists_files_and_variables() {
        let makefile = "out: a\\ b.h \\\n /c$$.h\n\na.h:\n# env-dep:SET=x: y\n# env-dep:UNSET\n";
        let expected = [
            File("a b.h".into()),
            File("/c$.h".into()),
            Variable("SET".into()),
            Variable("UNSET".into()),
        ];
        assert_eq!(Dependency::parse(makefile), expected);
    }
}
