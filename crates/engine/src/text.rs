//! Compares, shortens and quotes text, and makes other people's text safe to print.

use std::fmt::Write;
use std::time::Duration;

/// The tokens, with single spaces between them.
pub fn one_line(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn same_tokens(a: &str, b: &str) -> bool {
    a == b || a.split_ascii_whitespace().eq(b.split_ascii_whitespace())
}

/// The head and tail of a text that is over about `limit` bytes.
pub fn clip(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let head = text.floor_char_boundary(limit / 2);
    let tail = text.ceil_char_boundary(text.len() - limit / 2);
    format!("{} [...] {}", &text[..head], &text[tail..])
}

/// The first and last lines of a text, about `most` in all, each clipped to a terminal's width.
pub(crate) fn clip_lines(text: &str, most: usize) -> Vec<String> {
    let mut lines: Vec<&str> = text.lines().collect();
    if lines.len() > most + 1 {
        lines.splice(most / 2..lines.len() - most / 2, ["[...]"]);
    }
    lines.into_iter().map(|line| clip(line, 200)).collect()
}

/// A value's `Debug`, with line breaks after some of its commas so that it fits a terminal.
pub(crate) fn wrapped(value: &str) -> String {
    let (mut text, mut rest) = (String::new(), value);
    while rest.len() > 100 {
        let line = &rest[..rest.floor_char_boundary(100)];
        let after_item = ["), ", "], ", "}, "]
            .iter()
            .flat_map(|it| Some(line.rfind(it)? + 1))
            .max();
        let Some(comma) = after_item.or(line.rfind(", ")).or(rest.find(", ")) else {
            break;
        };
        text.extend([&rest[..=comma], "\n"]);
        rest = &rest[comma + 1..];
    }
    text + rest
}

/// An input, clipped and indented for an error message.
pub fn indented(input: &str) -> String {
    let input = if input.is_empty() { "(nothing)" } else { input };
    format!("    {}", clip_lines(input, 20).join("\n    "))
}

/// Other people's sentences as a list for a terminal, each on one line.
pub(crate) fn listed(sentences: &[String]) -> String {
    let item = |it: &String| format!("   - {}", escape(&one_line(it)));
    Vec::from_iter(sentences.iter().map(item)).join("\n")
}

/// A time for a message, such as "10 s" or "0.25 s".
pub(crate) fn seconds(time: Duration) -> String {
    format!("{} s", (time.as_secs_f64() * 100.0).round() / 100.0)
}

/// Whether the character would move the cursor, recolour the terminal or reorder the text around it.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// Whether a reader would take the character for a space or for nothing, while a judge takes it for
/// part of a token.
fn looks_blank(c: char) -> bool {
    (c != ' ' && c.is_whitespace()) || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// The text as one line that a terminal shows and does not obey.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => escaped.push_str("    "),
            _ if is_unsafe(c) || looks_blank(c) => escaped.extend(c.escape_default()),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Like [`escape`], but the lines stay apart.
pub(crate) fn escape_lines(text: &str) -> String {
    text.lines().map(escape).collect::<Vec<_>>().join("\n")
}

/// A line that a shell splits back into these words.
pub fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// An option with its value, in words that are read back as that.
pub fn option(name: &str, value: String) -> Vec<String> {
    match value.starts_with('-') {
        true => vec![format!("{name}={value}")],
        false => vec![name.to_owned(), value],
    }
}

/// A path as a word that is not taken for an option.
pub fn path_argument(path: &str) -> String {
    match path.starts_with('-') {
        true => format!("./{path}"),
        false => path.to_owned(),
    }
}

fn quote(word: &str) -> String {
    if !word.contains(is_unsafe)
        && let Ok(quoted) = shlex::try_quote(word)
    {
        return quoted.into_owned();
    }
    // Ordinary quotes would leave the control characters on the terminal.
    let mut quoted = String::from("$'");
    for c in word.chars() {
        if is_unsafe(c) || c == '\'' || c == '\\' {
            c.to_string()
                .bytes()
                .for_each(|byte| _ = write!(quoted, "\\x{byte:02x}"));
        } else {
            quoted.push(c);
        }
    }
    quoted + "'"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_stay_text() {
        assert_eq!(escape("\x1b[2J상어\r\u{202e}"), r"\u{1b}[2J상어\r\u{202e}");
    }

    #[test]
    fn a_command_line_survives_the_shell() {
        let words = ["a b.py", "plain/x.in", "it's\n$(x)"];
        assert_eq!(
            command_line(words),
            r"'a b.py' plain/x.in $'it\x27s\x0a$(x)'"
        );
    }
}
