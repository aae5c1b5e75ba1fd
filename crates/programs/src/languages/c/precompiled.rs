//! A precompiled `bits/stdc++.h`, which is most of the work of compiling a program that includes it.
//!
//! To make one takes three times as long as to compile without it. So it is made beside the search
//! of the first such program. If that ends too soon, the next program waits for it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use sharkfuzz_engine::regex;

use super::inputs::Inputs;
use crate::build::{Build, key_of};
use crate::key::Key;
use crate::launch::Launch;
use crate::tool::Tool;

/// GCC reads this where it cannot use the precompiled form, as after a `#define` that matters.
const STAND_IN: &str = "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";

pub(super) struct Header {
    compiler: Launch,
    tool: Tool,
    key: Key,
}

impl Header {
    /// `None` if the program has no use for one. `compiler` has all flags of the program's build.
    pub(super) fn wanted(build: &Build, tool: &Tool, compiler: Launch) -> Option<Self> {
        let is_clang = (tool.command.iter()).any(|word| word.to_string_lossy().contains("clang"));
        let is_included = regex!(r"#\s*include\s*[<\x22]bits/stdc\+\+\.h").is_match(&build.text);
        let flags = &tool.flags;
        let key = key_of(&tool.key, std::slice::from_ref(&compiler)).with("precompiled");
        (is_included && !is_clang).then(|| Self {
            key: Inputs { build, flags }.add_to(key),
            tool: tool.clone(),
            compiler,
        })
    }

    /// Whether no program has wanted it before.
    pub(super) fn is_first_use(&self, build: &Build) -> bool {
        let key = self.key.clone().with("wanted");
        build.cache.recall(&key).is_none() && build.cache.remember(&key, "").is_ok()
    }

    /// The folder to search for headers, if it is in the cache.
    pub(super) fn if_made(&self, build: &Build) -> Option<PathBuf> {
        let refuse = |_: &_| bail!("it is not made yet");
        build.for_all().cached(self.key.clone(), &[], refuse).ok()
    }

    /// The folder to search for headers, which is made if need be.
    pub(super) fn make(&self, build: &Build) -> Result<PathBuf> {
        let build = &build.for_all();
        build.cached(self.key.clone(), &[], |folder| {
            fs::create_dir(folder.join("bits"))?;
            let (header, listed) = (folder.join("bits/stdc++.h"), folder.join("headers"));
            build.cache.write(&header, STAND_IN)?;
            let compiler = self
                .compiler
                .clone()
                .args(["-c", "-MD", "-MF"])
                .arg(&listed);
            let compiler = compiler.args(["-x", "c++-header"]).arg(header);
            build
                .attempt(&compiler, folder)?
                .map_err(|it| anyhow!(it))?;
            let flags = &self.tool.flags;
            Ok(Inputs { build, flags }.dependencies(&listed, folder))
        })
    }
}
