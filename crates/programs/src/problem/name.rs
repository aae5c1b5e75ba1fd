//! Names a user's problem after its files.

use std::ffi::OsStr;
use std::path::Path;

use sharkfuzz_engine::problem::name::{LONGEST_NAME, check_name, is_safe};

/// The nearest legal name to the words joined by hyphens.
pub(crate) fn name_from(words: &[&OsStr]) -> String {
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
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

/// Names a problem after a file. The folder tells apart files that are called `problem.toml` or
/// `brute.py`.
pub(super) fn name_of_file(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = whole.parent().and_then(Path::file_name);
    let stem = whole.file_stem();
    let is_problem_file = path.extension().is_some_and(|it| it == "toml");
    let words = match stem {
        Some(stem) if is_problem_file && stem == "problem" => [folder, None],
        _ if is_problem_file => [None, stem],
        _ => [folder, stem],
    };
    name_from(&Vec::from_iter(words.into_iter().flatten()))
}
