//! The names of users' problems.

pub const LONGEST_NAME: usize = 64;

/// The problems of the first release. This list never grows: users may have taken any other name.
const RESERVED: [&str; 6] = [
    "middle-school",
    "21609",
    "blizzard",
    "21611",
    "firestorm",
    "20058",
];

pub fn is_reserved(name: &str) -> bool {
    RESERVED.contains(&name.replace('_', "-").to_ascii_lowercase().as_str())
}

pub fn is_safe(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '-' | '_')
}

/// Checks a problem's name, which must also serve as the name of a folder in the corpus.
pub fn check_name(name: &str) -> Result<(), String> {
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
