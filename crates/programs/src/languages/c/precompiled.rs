//! Precompiled forms of `bits/stdc++.h` and `testlib.h`, which are most of the work of compiling a
//! program that includes one.
//!
//! Making one takes as long as two or three builds without it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, anyhow, bail};
use sharkfuzz_engine::regex;
use sharkfuzz_engine::system::parallel::lock;

use super::settings::UserSettings;
use crate::build::key::Key;
use crate::build::tool::Tool;
use crate::build::{Build, key_of};
use crate::process::launch::Launch;

const STANDARD: &str = "bits/stdc++.h";
const TESTLIB: &str = "testlib.h";

/// GCC reads this where it cannot use the precompiled form, as after a `#define` that matters.
const STAND_IN: &str = "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";

/// A lock for each of the two headers, so that programs which are built side by side make it once.
static MAKING: [Mutex<()>; 2] = [Mutex::new(()), Mutex::new(())];

/// When a build waits for its header to be precompiled. It uses one that is ready in any case.
#[derive(Clone, Copy, Default)]
pub(super) enum Wait {
    #[default]
    Never,
    /// Only if another program has wanted the same header before.
    FromSecondUse,
    Always,
}

pub(super) struct Header {
    name: &'static str,
    text: String,
    compiler: Launch,
    tool: Tool,
    key: Key,
}

/// The text of the `testlib.h` that the program includes, if it includes one.
pub(super) fn testlib(build: &Build) -> Option<String> {
    regex!(r#"#\s*include\s*"testlib\.h""#).find(&build.text)?;
    let folders = std::iter::once(&build.source.folder).chain(&build.options.include_dirs);
    let path = folders.map(|it| it.join(TESTLIB)).find(|it| it.is_file())?;
    fs::read_to_string(path).ok()
}

impl Header {
    /// The header, or `None` if the program has no use for one. `compiler` has all flags of the
    /// program's build.
    pub(super) fn wanted(build: &Build, tool: &Tool, compiler: Launch) -> Option<Self> {
        let has_standard = regex!(r"#\s*include\s*[<\x22]bits/stdc\+\+\.h").is_match(&build.text);
        // A copy of `testlib.h` is precompiled, so that all folders with the same one share it.
        let (name, text) = match testlib(build) {
            _ if tool.is_clang() => return None,
            Some(text) => (TESTLIB, text),
            None => has_standard.then(|| (STANDARD, STAND_IN.to_owned()))?,
        };
        let flags = &tool.flags;
        let key = key_of(&tool.key, std::slice::from_ref(&compiler)).with(&text);
        Some(Self {
            key: UserSettings { build, flags }.add_to(key),
            tool: tool.clone(),
            name,
            text,
            compiler,
        })
    }

    /// The flags that make the compiler use the precompiled header, if it can be had. Any trouble
    /// with it only makes the build slower.
    pub(super) fn flags(&self, build: &Build, wait: Wait) -> Option<[PathBuf; 3]> {
        let folder = match wait {
            Wait::Always => self.make(build),
            Wait::FromSecondUse if !self.is_first_use(build) => self.make(build),
            _ => self.cached(build, &|_| bail!("it is not made yet")),
        };
        let option = if self.name == TESTLIB {
            "-iquote"
        } else {
            "-I"
        };
        Some(["-fpch-deps".into(), option.into(), folder.ok()?])
    }

    fn is_first_use(&self, build: &Build) -> bool {
        let key = self.key.clone().with("wanted");
        build.cache.recall(&key).is_none() && build.cache.remember(&key, "").is_ok()
    }

    fn cached(&self, build: &Build, make: &dyn Fn(&Path) -> Result<()>) -> Result<PathBuf> {
        let (build, flags) = (&build.shared(), &self.tool.flags);
        build.cached(self.key.clone(), &[], &|folder| {
            make(folder)?;
            Ok(UserSettings { build, flags }.dependencies(&folder.join("headers"), folder))
        })
    }

    /// The folder with the precompiled header, which is made if need be.
    pub(super) fn make(&self, build: &Build) -> Result<PathBuf> {
        let _turn = lock(&MAKING[usize::from(self.name == TESTLIB)]);
        self.cached(build, &|folder| {
            let header = folder.join(self.name);
            fs::create_dir_all(header.parent().unwrap_or(folder))?;
            build.cache.write(&header, &self.text)?;
            let compiler = (self.compiler.clone().args(["-c", "-MD", "-MF"]))
                .arg(folder.join("headers"))
                .args(["-x", "c++-header"])
                .arg(header);
            let printed = build.shared().attempt(&compiler, folder)?;
            printed.map(drop).map_err(|it| anyhow!(it))
        })
    }
}
