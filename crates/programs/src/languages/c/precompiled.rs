//! A precompiled `bits/stdc++.h`, which is most of the work of compiling a program that includes
//! it.
//!
//! Making one takes three times as long as compiling without it. So it is made in the background,
//! during the search of the first such program. If that search ends too soon, the next program
//! waits.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use sharkfuzz_engine::regex;

use super::settings::UserSettings;
use crate::build::key::Key;
use crate::build::tool::Tool;
use crate::build::{Build, key_of};
use crate::process::launch::Launch;

/// GCC reads this where it cannot use the precompiled form, as after a `#define` that matters.
const STAND_IN: &str = "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";

pub(super) struct Header {
    compiler: Launch,
    tool: Tool,
    key: Key,
}

impl Header {
    /// The header, or `None` if the program has no use for one. `compiler` has all flags of the
    /// program's build.
    pub(super) fn wanted(build: &Build, tool: &Tool, compiler: Launch) -> Option<Self> {
        let is_clang = (tool.command.iter()).any(|word| word.to_string_lossy().contains("clang"));
        let is_included = regex!(r"#\s*include\s*[<\x22]bits/stdc\+\+\.h").is_match(&build.text);
        let flags = &tool.flags;
        let key = key_of(&tool.key, std::slice::from_ref(&compiler)).with("precompiled");
        (is_included && !is_clang).then(|| Self {
            key: UserSettings { build, flags }.add_to(key),
            tool: tool.clone(),
            compiler,
        })
    }

    /// Whether no program has wanted this header before.
    pub(super) fn is_first_use(&self, build: &Build) -> bool {
        let key = self.key.clone().with("wanted");
        build.cache.recall(&key).is_none() && build.cache.remember(&key, "").is_ok()
    }

    /// The folder with the precompiled header, if that is in the cache.
    pub(super) fn if_made(&self, build: &Build) -> Option<PathBuf> {
        let refuse = |_: &Path| bail!("it is not made yet");
        build.shared().cached(self.key.clone(), &[], &refuse).ok()
    }

    /// The folder with the precompiled header, which is made if need be.
    pub(super) fn make(&self, build: &Build) -> Result<PathBuf> {
        let build = &build.shared();
        build.cached(self.key.clone(), &[], &|folder| {
            fs::create_dir(folder.join("bits"))?;
            let (header, listed) = (folder.join("bits/stdc++.h"), folder.join("headers"));
            build.cache.write(&header, STAND_IN)?;
            let compiler = (self.compiler.clone().args(["-c", "-MD", "-MF"])).arg(&listed);
            let compiler = compiler.args(["-x", "c++-header"]).arg(header);
            (build.attempt(&compiler, folder)?).map_err(|it| anyhow!(it))?;
            let flags = &self.tool.flags;
            Ok(UserSettings { build, flags }.dependencies(&listed, folder))
        })
    }
}
