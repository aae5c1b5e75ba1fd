//! Names a user's problem after its files.

use std::path::Path;

use sharkfuzz_engine::problem::name::{LONGEST_NAME, check_name, is_safe};

/// The nearest legal name to the words joined by hyphens.
pub(crate) fn name_from<'a>(words: impl IntoIterator<Item = &'a std::ffi::OsStr>) -> String {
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
pub(super) fn name_of_file(path: &Path) -> String {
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
