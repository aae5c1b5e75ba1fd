//! Keeps what was built, under a hash of all that went into it.
//!
//! An entry is a folder that is filled under a temporary name and then renamed, so processes that
//! share the cache need no lock and never see half of one. Each entry and each remembered text
//! carries its own checksum, and is as good as missing if that does not match.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use sharkfuzz_engine::regex;
use tempfile::{NamedTempFile, TempDir};

use super::dependency::Dependency;
use super::key::Key;
use crate::process::os;

const UNUSED_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// The file in each entry that holds the checksum of the others.
const CHECKSUM: &str = "checksum";

pub(crate) struct Cache {
    root: PathBuf,
    _temporary: Option<TempDir>,
}

impl Cache {
    pub(crate) fn open() -> Result<Self> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        if let Some(chosen) = variable("SHARKFUZZ_CACHE") {
            let failed = || {
                format!(
                    "cannot use {}, which SHARKFUZZ_CACHE names",
                    chosen.display()
                )
            };
            return Self::at(Path::new(&chosen)).with_context(failed);
        }
        let usual = (variable("XDG_CACHE_HOME").map(PathBuf::from))
            .or_else(|| Some(Path::new(&variable("HOME")?).join(".cache")));
        // Unit tests leave the user's cache alone.
        let usual = usual.filter(|_| !cfg!(test));
        if let Some(Ok(cache)) = usual.map(|folder| Self::at(&folder.join("sharkfuzz"))) {
            return Ok(cache);
        }
        Self::temporary()
    }

    /// A cache that is removed when it is dropped.
    pub(crate) fn temporary() -> Result<Self> {
        let temporary = os::temporary_folder().context("cannot make a cache folder")?;
        Ok(Self {
            root: temporary.path().to_owned(),
            _temporary: Some(temporary),
        })
    }

    fn at(folder: &Path) -> io::Result<Self> {
        // Old files are deleted from the cache, so it takes a folder that holds nothing of the
        // user's.
        let root = path::absolute(folder)?.join("builds");
        fs::create_dir_all(&root)?;
        os::make_private(&root)?;
        tempfile::tempfile_in(&root)?;
        Ok(Self {
            root,
            _temporary: None,
        })
    }

    pub(crate) fn recall(&self, key: &Key) -> Option<String> {
        let path = self.root.join(key.name()).with_extension("txt");
        let contents = touch(&path).then(|| fs::read_to_string(path).ok())??;
        let (checksum, text) = contents.split_once('\n')?;
        (checksum == key.clone().with(text).name()).then(|| text.to_owned())
    }

    pub(crate) fn remember(&self, key: &Key, text: &str) -> Result<()> {
        let write = || -> io::Result<()> {
            let mut file = NamedTempFile::new_in(&self.root)?;
            write!(file, "{}\n{text}", key.clone().with(text).name())?;
            file.persist(self.root.join(key.name()).with_extension("txt"))?;
            Ok(())
        };
        write().with_context(|| self.unwritable())
    }

    /// The folder for `key`, which `build` fills if need be.
    ///
    /// `build` returns what else it read, such as headers, absolute or relative to `base`. A change
    /// to any of that leads to another entry.
    pub(crate) fn entry(
        &self,
        key: &Key,
        base: &Path,
        build: &dyn Fn(&Path) -> Result<Vec<Dependency>>,
    ) -> Result<PathBuf> {
        let place = |dependencies: &[Dependency]| {
            let key = (dependencies.iter()).fold(key.clone(), |key, it| it.add_to(key, base));
            self.root.join(key.name())
        };
        let list = self.recall(key).unwrap_or_default();
        let known = serde_json::from_str::<Vec<_>>(&list).ok();
        let known = known.map(|dependencies| place(&dependencies));
        if let Some(entry) = known.filter(|entry| is_sound(entry) && touch(entry)) {
            return Ok(entry);
        }
        let draft = os::private_folder(&self.root, ".tmp").with_context(|| self.unwritable())?;
        let started = SystemTime::now();
        let dependencies = build(draft.path())?;
        let sum = checksum(draft.path()).with_context(|| self.unwritable())?;
        self.write(&draft.path().join(CHECKSUM), &sum)?;
        let entry = place(&dependencies);
        let has_changed = |it: &Dependency| it.has_changed_since(started, base);
        if dependencies.iter().any(has_changed) {
            // It is unknown which version of that file was read, so the build serves this run
            // alone.
            return Ok(draft.keep());
        }
        install(draft.path(), &entry).with_context(|| self.unwritable())?;
        self.remember(key, &serde_json::to_string(&dependencies)?)?;
        touch(&entry);
        self.forget_unused();
        Ok(entry)
    }

    fn forget_unused(&self) {
        for entry in fs::read_dir(&self.root).into_iter().flatten().flatten() {
            let used = entry.metadata().and_then(|entry| entry.modified());
            let is_ours = regex!(r"^([0-9a-f]{32}(\.txt)?|\.tmp\w+)$")
                .is_match(&entry.file_name().to_string_lossy());
            if is_ours && used.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > UNUSED_LIFETIME)) {
                remove(&entry.path());
            }
        }
    }

    /// Writes a file of an entry that is being built.
    pub(crate) fn write(&self, path: &Path, text: &str) -> Result<()> {
        fs::write(path, text).with_context(|| self.unwritable())
    }

    pub(crate) fn unwritable(&self) -> String {
        format!("cannot write to the cache in {}", self.root.display())
    }
}

/// Renames a finished folder to its entry, unless another process has been quicker.
fn install(draft: &Path, entry: &Path) -> io::Result<()> {
    let attempt = || fs::rename(draft, entry).or_else(|it| is_sound(entry).then_some(()).ok_or(it));
    attempt().or_else(|_| {
        remove(entry);
        attempt()
    })
}

fn remove(path: &Path) {
    let _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
}

fn is_sound(entry: &Path) -> bool {
    let stored = fs::read_to_string(entry.join(CHECKSUM));
    stored.is_ok_and(|stored| checksum(entry).is_ok_and(|actual| actual == stored))
}

/// Hashes the name, the contents and the executable bit of everything in a folder.
fn checksum(folder: &Path) -> io::Result<String> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    let mut key = Key::new("checksum");
    for name in names.iter().filter(|&name| name != CHECKSUM) {
        let path = folder.join(name);
        key = key.with(name.as_encoded_bytes());
        key = match path.is_dir() {
            true => key.with(checksum(&path)?),
            false => (key.with([u8::from(os::is_executable(&path))])).with_contents(&path)?,
        };
    }
    Ok(key.name())
}

/// Marks a path as used just now, and tells whether it exists.
fn touch(path: &Path) -> bool {
    let file = File::open(path);
    (file.map(|file| file.set_modified(SystemTime::now()))).is_ok()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
        fs::set_permissions(path, fs::Permissions::from_mode(mode))
    }

    #[test]
    fn any_damage_is_mended_by_one_new_build() {
        let (cache, key, builds) = (Cache::open().unwrap(), Key::new("test"), Cell::new(0));
        let fetch = || {
            let build = |folder: &Path| {
                builds.set(builds.get() + 1);
                fs::create_dir(folder.join("in"))?;
                fs::write(folder.join("in/program"), "right")?;
                set_mode(&folder.join("in/program"), 0o755)?;
                Ok(vec![Dependency::File("header".into())])
            };
            cache.entry(&key, &cache.root, &build).unwrap()
        };
        let entry = fetch();
        let (program, index) = (
            entry.join("in/program"),
            cache.root.join(key.name() + ".txt"),
        );
        let damages: [&dyn Fn() -> io::Result<()>; 8] = [
            &|| fs::write(&program, ""),
            &|| fs::write(&program, "wrong"),
            &|| fs::remove_file(&program),
            &|| set_mode(&program, 0o644),
            &|| fs::remove_file(entry.join(CHECKSUM)),
            &|| fs::remove_dir_all(&entry).and_then(|()| fs::write(&entry, "")),
            &|| fs::write(&index, ""),
            &|| {
                fs::write(
                    &index,
                    fs::read_to_string(&index)?.replace("header", "other"),
                )
            },
        ];
        for (number, damage) in damages.iter().enumerate() {
            damage().unwrap();
            assert_eq!([fetch(), fetch()], [&*entry; 2]);
            assert_eq!(builds.get(), number + 2);
            assert_eq!(fs::read_to_string(&program).unwrap(), "right");
            assert!(os::is_executable(&program));
        }
    }

    #[test]
    fn a_build_during_which_a_header_was_edited_is_not_used_again() {
        let cache = Cache::open().unwrap();
        let build = |_: &Path| {
            // The times of files come from a coarse clock.
            std::thread::sleep(Duration::from_millis(30));
            fs::write(cache.root.join("header"), "new")?;
            Ok(vec![Dependency::File("header".into())])
        };
        let fetch = || cache.entry(&Key::new("test"), &cache.root, &build).unwrap();
        assert_ne!(fetch(), fetch());
    }
}
