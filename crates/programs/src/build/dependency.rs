//! What a build has read besides its source. A change to any of it calls for a new build.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use sharkfuzz_engine::regex;

use super::key::Key;

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Dependency {
    /// A path that is absolute, or relative to the source's folder. The file need not exist.
    File(String),
    Variable(String),
}

impl Dependency {
    /// The dependencies that a compiler has listed in a makefile.
    pub(crate) fn listed_in(makefile: &Path) -> Vec<Self> {
        let bytes = fs::read(makefile).unwrap_or_default();
        Self::parse(&String::from_utf8_lossy(&bytes))
    }

    fn parse(makefile: &str) -> Vec<Self> {
        let mut found = Vec::new();
        for rule in makefile.replace("\\\n", " ").lines() {
            if let Some(setting) = rule.strip_prefix("# env-dep:") {
                let name = setting.split_once('=').map_or(setting, |(name, _)| name);
                found.push(Self::Variable(name.into()));
            } else if let Some((_, names)) = rule.split_once(": ") {
                let names = regex!(r"(\\ |[^ ])+").find_iter(names);
                let unescape = |it: &str| regex!(r"\\([ #])|\$(\$)").replace_all(it, "$1$2").into();
                found.extend(names.map(|name| Self::File(unescape(name.as_str()))));
            }
        }
        found
    }

    /// Adds the dependency's present state to a key. `base` is the source's folder.
    pub(crate) fn add_to(&self, key: Key, base: &Path) -> Key {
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

    pub(crate) fn has_changed_since(&self, time: SystemTime, base: &Path) -> bool {
        let Self::File(path) = self else { return false };
        let file = fs::metadata(base.join(path));
        file.is_ok_and(|file| (time..=SystemTime::now()).contains(&changed(&file)))
    }
}

/// The time of a file's last change of status, which no tool sets back as it may that of
/// modification.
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
