//! Compiles C and C++ under the first of the judge's standards that takes the program.

use std::cell::Cell;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::Result;
use sharkfuzz_engine::regex;

use super::diagnostics::{self, errors};
use super::precompiled::{Header, Wait};
use super::settings::UserSettings;
use crate::build::background::Background;
use crate::build::tool::{Tool, ToolSpec};
use crate::build::{Build, key_of};
use crate::process::launch::Launch;

#[derive(Clone, Copy)]
pub(super) struct CDialect {
    /// The language's name, as the compiler's `-x` takes it.
    pub(super) name: &'static str,
    pub(super) compiler: ToolSpec,
    /// The standards, in the order in which they are tried.
    pub(super) standards: &'static [&'static str],
    /// Flags that let pass what an older compiler does, or that make Clang as lenient as GCC.
    pub(super) leniency: &'static [&'static str],
}

pub(super) const C: CDialect = CDialect {
    name: "c",
    compiler: ToolSpec {
        names: &["gcc", "cc", "clang"],
        variable: "CC",
        advice: "install a C compiler (`apt install gcc`)",
        print_path: None,
    },
    standards: &["-std=gnu11", "-std=gnu2x"],
    leniency: &[
        "-Wno-error=implicit-int",
        "-Wno-error=implicit-function-declaration",
        "-Wno-error=int-conversion",
        "-Wno-error=incompatible-pointer-types",
        "-Wno-return-mismatch",
        "-Wno-declaration-missing-parameter-type",
        "-Wimplicit-int",
        "-Wimplicit-function-declaration",
    ],
};

pub(super) const CPP: CDialect = CDialect {
    name: "c++",
    compiler: ToolSpec {
        names: &["g++", "c++", "clang++"],
        variable: "CXX",
        advice: "install a C++ compiler (`apt install g++`)",
        print_path: None,
    },
    // More compilers know C++23 as `2b` than as `23`.
    standards: &["-std=gnu++17", "-std=gnu++2b", BETWEEN, "-std=gnu++14"],
    leniency: &["-Wno-c++11-narrowing"],
};

/// This standard is skipped if those before and after it find the same errors.
const BETWEEN: &str = "-std=gnu++20";

/// The compiler that the user has for a dialect.
pub(super) struct CCompiler {
    pub(super) dialect: CDialect,
    pub(super) tool: Tool,
}

impl CCompiler {
    pub(super) fn find(build: &Build) -> Result<Self> {
        let is_c = build.language.extensions == ["c"];
        let dialect = if is_c { C } else { CPP };
        let tool = dialect.compiler.find(None, &build.cache)?;
        Ok(Self { dialect, tool })
    }
}

/// What sets one build of a program apart from the others.
#[derive(Default)]
pub(super) struct Flavor {
    pub(super) flags: &'static [&'static str],
    /// Flags that have no bearing on a precompiled header.
    pub(super) more_flags: &'static [&'static str],
    pub(super) wait: Wait,
    /// The flags of another build, whose header is precompiled in the background after this one.
    pub(super) precompiles_after: Option<&'static [&'static str]>,
    /// An object file of ours to link in.
    pub(super) companion: Option<PathBuf>,
    /// Whether to try a static binary first. The judge runs one, and it forks faster.
    pub(super) prefers_static: bool,
}

pub(super) struct Compiled {
    pub(super) program: PathBuf,
    /// What the compiler printed when it made the program.
    pub(super) printed: String,
    pub(super) background: Option<Background>,
}

pub(super) fn compile(build: &Build, compiler: &CCompiler, flavor: &Flavor) -> Result<Compiled> {
    let CCompiler { dialect, tool } = compiler;
    let main = format!("Main.{}", build.language.extensions[0]);
    let mut folders = Vec::new();
    for folder in &build.options.include_dirs {
        folders.extend(["-I".into(), path::absolute(folder)?]);
    }
    let with_flags = |flags: &[&str]| Launch {
        // In the user's working directory, relative paths in flags and variables mean what the user
        // meant.
        directory: Some(".".into()),
        ..(build.launch(&tool.command).args(flags))
            .args(dialect.leniency)
            .args(build.options.terms().c_flags)
            .arg("-pthread")
    };
    let common = (with_flags(flavor.flags).args(flavor.more_flags)).args(&folders);
    let is_chosen = (tool.flags.iter()).any(|flag| flag.as_encoded_bytes().starts_with(b"-std="));
    let standards = match is_chosen {
        true => &dialect.standards[..1],
        false => dialect.standards,
    };
    let flags = &tool.flags;
    let settings = UserSettings { build, flags };
    let whole_command = common.clone().args(standards).args(&flavor.companion);
    let key = settings.add_to(key_of(&tool.key, &[whole_command]));
    let prefers_static = flavor.prefers_static && !build.takes_preload;
    let background = Cell::new(None);
    let entry = build.cached(key, &[(&main, &build.text)], &|folder| {
        let header = |own: &[&str]| {
            Header::wanted(build, tool, with_flags(own).arg(standards[0]).args(flags))
        };
        let precompiled = header(flavor.flags).and_then(|it| it.flags(build, flavor.wait));
        let compiler = (common.clone().args(&flavor.companion))
            .arg(folder.join(&main))
            .args(["-lm", "-MD", "-MF"])
            .arg(folder.join("headers"))
            .arg("-o")
            .arg(folder.join("program"));
        let printed = first_that_works(build, standards, |standard| {
            let compiler =
                (compiler.clone().arg(standard).args(flags)).args(precompiled.iter().flatten());
            let compiler = (compiler.args(["-Wno-error", "-iquote"])).arg(&build.source.folder);
            link(build, compiler, folder, prefers_static)
        })?;
        build.cache.write(&folder.join("printed"), &printed)?;
        if let Some(header) = flavor.precompiles_after.and_then(header) {
            let make = move |build: &Build| drop(header.make(build));
            background.set(Some(build.in_background(make)));
        }
        Ok(settings.dependencies(&folder.join("headers"), folder))
    })?;
    Ok(Compiled {
        program: entry.join("program"),
        printed: fs::read_to_string(entry.join("printed")).unwrap_or_default(),
        background: background.take(),
    })
}

fn first_that_works(
    build: &Build,
    standards: &[&str],
    attempt: impl Fn(&str) -> Result<Result<String, String>>,
) -> Result<String> {
    let mut complaints: Vec<String> = Vec::new();
    for &standard in standards {
        if standard == BETWEEN
            && let [before, after] = &complaints[..]
            && errors(before) == errors(after)
        {
            continue;
        }
        match attempt(standard)? {
            Ok(printed) => return Ok(printed),
            Err(complaint) => complaints.push(diagnostics::without_warnings(&complaint)),
        }
    }
    Err(build.refusal(diagnostics::most_helpful(&complaints)))
}

fn link(
    build: &Build,
    compiler: Launch,
    folder: &Path,
    prefers_static: bool,
) -> Result<Result<String, String>> {
    if prefers_static {
        let lacks_library = regex!(r"cannot find -l|unable to find library|-static");
        match build.attempt(&compiler.clone().arg("-static"), folder)? {
            Err(complaint) if lacks_library.is_match(&complaint) => {}
            outcome => return Ok(outcome),
        }
    }
    build.attempt(&compiler, folder)
}
