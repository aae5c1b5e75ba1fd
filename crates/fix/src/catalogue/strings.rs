//! Edits of string and character literals.

use std::ops::Range;

use sharkfuzz_engine::regex;
use similar::TextDiff;

use super::context::{Context, MaybeEdits, likeliest};
use crate::edit::{splice, swap};
use crate::syntax::Node;
use crate::syntax::NodeRole::*;

/// The most strings that are tried in the place of one. The most alike come first.
const MOST_STRINGS: usize = 12;

/// Strings that are easy to mistype.
const ALPHABETS: [&str; 3] = [
    "abcdefghijklmnopqrstuvwxyz",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "0123456789",
];

/// What stands between the quotes of a short literal, and its range in the source.
fn contents(literal: Node<'_>) -> Option<(&str, Range<usize>)> {
    let quoted = regex!(r#"^\w?["']([^\n]{0,60})["']$"#);
    let inside = quoted.captures(literal.text())?.get(1)?;
    let start = literal.start() + inside.start();
    Some((inside.as_str(), start..start + inside.len()))
}

pub(super) fn string<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let (old, range) = contents(node.only(Text).filter(|it| !it.parent().is(Simple))?)?;
    let words = &context.hints.words;
    let edit = |text: &str| splice(node, range.clone(), text);

    let is_right = words.iter().any(|it| it == old.trim_end_matches("\\n"));
    let doubt = if is_right { 0.15 } else { 1.0 };
    let mut edits = Vec::new();
    let mut consider = |new: &str, weight: f64| {
        let fits = !regex!(r#"["'\n]|\\$"#).is_match(new)
            && (!node.kind().starts_with("char") || regex!(r"^\\?.$").is_match(new));
        if fits && new != old {
            let likeness = TextDiff::from_chars(old.to_lowercase(), new.to_lowercase()).ratio();
            edits.push(edit(new).times(weight * doubt * (0.2 + 2.0 * f64::from(likeness))));
        }
    };
    let has_line_end = old.len() > 2 && old.ends_with("\\n");
    let line_end = if has_line_end { "\\n" } else { "" };
    for word in words {
        consider(&[word.trim_end_matches(line_end), line_end].concat(), 1.0);
    }
    for (own, _) in context.strings.iter().filter_map(|&it| contents(it)) {
        consider(own, 0.3);
    }
    for alphabet in ALPHABETS
        .iter()
        .filter(|it| it.len().abs_diff(old.len()) <= 2)
    {
        consider(alphabet, 1.0);
    }
    for separator in ["", " ", "\\n"] {
        consider(separator, if old.len() < 3 { 0.5 } else { 0.1 });
    }
    for tidied in [&old.to_lowercase(), &old.to_uppercase(), old.trim()] {
        consider(tidied, 0.1);
    }
    let mut edits = likeliest(edits, MOST_STRINGS);

    // A format such as `%.3f` may have the wrong number of decimal places.
    let format = regex!(r"[%:]\d*\.(\d+)l?f").captures(old);
    if let Some(places) = format.and_then(|it| it.get(1)) {
        let places = range.start + places.start()..range.start + places.end();
        let edit = |new| splice(node, places.clone(), new).times(0.5);
        edits.extend(["1", "2", "3", "4", "6", "12"].map(edit));
    }
    // Two answers, such as "Yes" and "No", may have changed places or both be misspelled.
    if let Some(&next) = context.strings.iter().find(|it| it.start() > node.start())
        && let Some((other, range)) = contents(next).filter(|_| next.kind() == node.kind())
    {
        edits.push(swap(node, next).times(0.15));
        let respelled =
            |text: &str| (words.iter()).find(|it| it.eq_ignore_ascii_case(text) && *it != text);
        if let (Some(first), Some(second)) = (respelled(old), respelled(other)) {
            edits.push(edit(first).and(splice(next, range, second)).times(2.0));
        }
    }
    Some(edits)
}
