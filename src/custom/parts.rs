//! What a problem consists of, whether a file, a folder or the command line names the parts.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sharkfuzz_problems::{Case, TimeLimit, blizzard, firestorm, middle_school};

use super::Args;
use super::description::Description;
use super::file::ProblemFile;
use super::folder::{self, Fixed};

const LONGEST_NAME: usize = 64;

#[derive(Default)]
pub(super) struct Parts {
    pub(super) name: Option<String>,
    /// The problem file, to point into.
    pub(super) file: Option<ProblemFile>,
    pub(super) description: Option<Description>,
    pub(super) reference: Option<PathBuf>,
    pub(super) validator: Option<PathBuf>,
    pub(super) checker: Option<PathBuf>,
    pub(super) generators: Vec<PathBuf>,
    pub(super) fixed: Vec<Fixed>,
    pub(super) is_testcase_ac: bool,
    pub(super) tolerance: Option<f64>,
    pub(super) time_limit: Option<TimeLimit>,
}

impl Parts {
    /// A helper on the command line replaces the problem's own.
    pub(super) fn gather(path: Option<&Path>, args: &Args) -> Result<Self> {
        let mut parts = match path {
            Some(path) if path.is_dir() => folder::read(path, args)?,
            Some(path) => ProblemFile::load(path)?.parse()?,
            None => Self::default(),
        };
        parts.reference = args.reference.clone().or(parts.reference);
        parts.validator = args.validator.clone().or(parts.validator);
        parts.checker = args.checker.clone().or(parts.checker);
        if let Some(generator) = &args.generator {
            parts.generators = vec![generator.clone()];
        }
        if parts.name.is_none() {
            let named_after = path
                .or(args.reference.as_deref())
                .or(args.generator.as_deref());
            parts.name = named_after.map(name_of_file);
        }
        Ok(parts)
    }

    pub(super) fn helpers(&self) -> impl Iterator<Item = &PathBuf> {
        self.generators
            .iter()
            .chain(&self.reference)
            .chain(&self.validator)
            .chain(&self.checker)
    }
}

/// The folder that holds `testlib.h`: the one given, or the nearest above one of the helpers.
pub(super) fn find_testlib(given: Option<&Path>, parts: &Parts) -> Result<Option<PathBuf>> {
    let holds_it = |folder: &PathBuf| folder.join("testlib.h").is_file();
    let places = |folder: &Path| [folder.to_owned(), folder.join("third_party/testlib")];
    if let Some(given) = given {
        let path = given
            .canonicalize()
            .with_context(|| format!("cannot read --testlib {}", given.display()))?;
        let folder = path.parent().filter(|_| path.is_file()).unwrap_or(&path);
        let Some(found) = places(folder).into_iter().find(holds_it) else {
            bail!("--testlib {}: there is no testlib.h here", given.display());
        };
        return Ok(Some(found));
    }
    let mut helpers = parts
        .helpers()
        .filter_map(|helper| helper.canonicalize().ok());
    Ok(helpers.find_map(|helper| helper.ancestors().skip(1).flat_map(places).find(holds_it)))
}

fn is_built_in(name: &str) -> bool {
    fn is<C: Case>(name: &str) -> bool {
        name.replace('_', "-").eq_ignore_ascii_case(C::NAME) || name == C::ID.to_string()
    }
    is::<middle_school::Case>(name) || is::<blizzard::Case>(name) || is::<firestorm::Case>(name)
}

fn is_safe(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '-' | '_')
}

/// A name is also that of a folder in the corpus.
pub(super) fn check_name(name: &str) -> Result<(), String> {
    if !name.starts_with(char::is_alphanumeric)
        || !name.chars().all(is_safe)
        || name.len() > LONGEST_NAME
    {
        return Err(format!(
            "a name is up to {LONGEST_NAME} bytes of letters, digits, `-` and `_`, and starts with a letter or digit"
        ));
    }
    if is_built_in(name) {
        return Err(format!(
            "`{name}` is the name of a built-in problem; choose another"
        ));
    }
    Ok(())
}

/// The nearest legal name to the words joined by hyphens.
pub(super) fn name_from<'a>(words: impl IntoIterator<Item = &'a std::ffi::OsStr>) -> String {
    let words: Vec<_> = words
        .into_iter()
        .map(|word| word.to_string_lossy())
        .collect();
    let joined = words.join("-").replace(|letter| !is_safe(letter), "-");
    // Keep the end, which tells one problem from the next.
    let name = joined[joined.ceil_char_boundary(joined.len().saturating_sub(LONGEST_NAME))..]
        .trim_matches(['-', '_']);
    match check_name(name) {
        Ok(()) => name.to_owned(),
        Err(_) if name.is_empty() => "problem".to_owned(),
        Err(_) => format!("my-{name}"),
    }
}

/// Files called `problem.toml` or `brute.py` are told apart by their folders.
fn name_of_file(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = whole.parent().and_then(Path::file_name);
    let stem = whole.file_stem();
    match (
        path.extension()
            .is_some_and(|extension| extension == "toml"),
        stem,
    ) {
        (true, Some(stem)) if stem == "problem" => name_from(folder),
        (true, _) => name_from(stem),
        (false, _) => name_from(folder.into_iter().chain(stem)),
    }
}
