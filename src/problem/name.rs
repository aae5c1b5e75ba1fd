//! The names of users' problems.

use std::path::Path;

const LONGEST_NAME: usize = 64;

/// The problems of the first release. This list never grows: users may have taken any other name.
const RESERVED: [&str; 6] = [
    "middle-school",
    "21609",
    "blizzard",
    "21611",
    "firestorm",
    "20058",
];

pub(crate) fn is_reserved(name: &str) -> bool {
    RESERVED.contains(&name.replace('_', "-").to_ascii_lowercase().as_str())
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
    if is_reserved(name) {
        return Err(format!(
            "`{name}` is the name of a built-in problem; choose another"
        ));
    }
    Ok(())
}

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
