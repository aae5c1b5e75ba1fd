//! Traps: code that ends a program before it runs a call that is not known to be safe. They stand
//! in drafts and edited programs where the kernel cannot confine those.

use std::ops::Range;

use crate::edit::{Change, CodeEdit, apply, merge};
use crate::syntax::{LanguageId, covers, overlap};

/// Each range of trapped code, with the code that takes its place. They are in order and do not
/// overlap.
#[derive(Clone, Default)]
pub(crate) struct Traps(pub(crate) Vec<Change>);

impl Traps {
    /// A part of the text with its traps, and with the edit if there is one.
    pub(crate) fn apply(&self, text: &str, part: Range<usize>, edit: Option<&CodeEdit>) -> String {
        let mut changes = edit.map_or(Vec::new(), |it| it.changes.clone());
        let within = self.0.iter().filter(|it| covers(&part, &it.0));
        merge(&mut changes, within.cloned().collect());
        apply(text, part, &changes)
    }

    /// Where an offset of the text lies once the traps are in place.
    pub(super) fn moved(&self, offset: usize) -> usize {
        moved(offset, &self.0)
    }

    /// The same traps, for the text that the edit gives.
    pub(crate) fn after(&self, edit: &CodeEdit) -> Self {
        let follow = |(range, text): &Change| {
            let start = moved(range.start, &edit.changes);
            (start..start + range.len(), text.clone())
        };
        Self(self.0.iter().map(follow).collect())
    }

    /// Whether the edit leaves all trapped code alone, and makes no copy of it.
    pub(crate) fn allow(&self, edit: &CodeEdit, text: &str) -> bool {
        self.0.iter().all(|(trap, _)| {
            let touches =
                |(range, new): &Change| overlap(range, trap) || new.contains(&text[trap.clone()]);
            !covers(trap, &edit.span) && !edit.changes.iter().any(touches)
        })
    }
}

fn moved(offset: usize, changes: &[Change]) -> usize {
    let before = changes.iter().take_while(|it| it.0.end <= offset);
    before.fold(offset, |it, (range, new)| it + new.len() - range.len())
}

/// A statement that ends a program in a way that no solution would.
pub(crate) fn exit_statement(language: LanguageId) -> &'static str {
    match language {
        LanguageId::Python => "raise SystemExit(77)",
        LanguageId::C | LanguageId::Cpp => "__builtin__Exit(77);",
        LanguageId::Java => "throw new java.lang.UnknownError();",
        LanguageId::JavaScript => "process.exit(77);",
        LanguageId::Rust => "std::process::exit(77)",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn traps_follow_an_edit_and_refuse_one_of_their_own_code() {
        let (text, traps) = ("a; f(); b;", Traps(vec![(3..7, "stop; f();".into())]));
        let edit = |range: Range<usize>, new: &str| CodeEdit {
            changes: vec![(range.clone(), new.into())],
            span: range,
            weight: 1.0,
        };
        let longer = edit(0..1, "aaa");
        assert_eq!(
            traps.apply(text, 0..10, Some(&longer)),
            "aaa; stop; f(); b;"
        );
        assert_eq!(
            traps.after(&longer).apply(&longer.apply(text), 0..12, None),
            "aaa; stop; f(); b;"
        );
        assert!(traps.allow(&longer, text));
        assert!(!traps.allow(&edit(3..4, "g"), text) && !traps.allow(&edit(8..10, "f();"), text));
    }
}
