//! What a build of C or C++ depends on, besides its source and its command line.

use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use sharkfuzz_engine::regex;

use crate::build::Build;
use crate::build::dependency::Dependency;
use crate::build::key::Key;

const INCLUDE_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
const OTHER_VARIABLES: [&str; 8] = [
    "CCC_OVERRIDE_OPTIONS",
    "COMPILER_PATH",
    "GCC_EXEC_PREFIX",
    "LD_RUN_PATH",
    "LIBRARY_PATH",
    "NIX_CFLAGS_COMPILE",
    "NIX_LDFLAGS",
    "SDKROOT",
];

/// What the user has set for a build: flags, variables and folders of headers.
pub(super) struct UserSettings<'a> {
    pub(super) build: &'a Build,
    pub(super) flags: &'a [OsString],
}

impl UserSettings<'_> {
    pub(super) fn add_to(&self, key: Key) -> Key {
        let names = INCLUDE_VARIABLES.iter().chain(&OTHER_VARIABLES);
        let settings: Vec<_> = names
            .filter_map(|name| Some((name, env::var_os(name)?)))
            .collect();
        if settings.is_empty() && self.flags.is_empty() {
            // With no folder in the key, a copy of the program elsewhere needs no new build.
            return key;
        }
        // Any setting may hold a relative path, or one into the source's folder.
        let folders = (env::current_dir().ok(), &self.build.source.folder);
        key.with(format!("{settings:?} {folders:?}"))
    }

    /// What the compiler has listed in `makefile`, and what it would have read had it been there.
    pub(super) fn dependencies(&self, makefile: &Path, draft: &Path) -> Vec<Dependency> {
        let listed = Dependency::listed_in(makefile).into_iter();
        let read = listed.filter_map(|it| match it {
            Dependency::File(name) => Some(PathBuf::from(name)),
            Dependency::Variable(_) => None,
        });
        // A flag may name a file, such as an object file or a library.
        let named = self.flags.iter().map(|flag| flag.to_string_lossy());
        let named = named.map(|flag| PathBuf::from(flag.trim_start_matches('@')));
        let paths = read
            .chain(named.filter(|it| it.is_file()))
            .chain(self.places_searched());
        let paths = paths.filter_map(|it| path::absolute(it).ok());
        let source_folder = &self.build.source.folder;
        let dependency = |path: PathBuf| {
            let name = path.strip_prefix(source_folder).unwrap_or(&path);
            Dependency::File(name.to_string_lossy().into_owned())
        };
        let lasting = paths.filter(|it| !it.starts_with(draft));
        lasting.map(dependency).collect()
    }

    /// Where a new file could hide a header that the source includes.
    fn places_searched(&self) -> Vec<PathBuf> {
        let mut folders = self.build.options.include_dirs.clone();
        folders.push(self.build.source.folder.clone());
        for list in INCLUDE_VARIABLES.iter().filter_map(env::var_os) {
            folders.extend(env::split_paths(&list));
        }
        let flags = self.flags.join("\n".as_ref());
        let flags = flags.to_string_lossy();
        let options = regex!(r"(?m)^-(?:I|isystem|iquote)\n?(.+)").captures_iter(&flags);
        folders.extend(options.map(|found| PathBuf::from(&found[1])));
        let includes = regex!(r#"#\s*include\s*[<"]([^>"\n]+)"#).captures_iter(&self.build.text);
        let names: Vec<_> = includes.map(|found| found[1].to_owned()).collect();
        (folders.iter())
            .flat_map(|folder| names.iter().map(|name| folder.join(name)))
            .collect()
    }
}
