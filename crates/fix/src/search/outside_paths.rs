//! Keeps edits away from paths outside the working directory, where the kernel cannot confine a
//! program.

use std::collections::HashSet;
use std::ops::Range;

use sharkfuzz_engine::regex;

use crate::edit::CodeEdit;
use crate::syntax::NodeRole::{Block, Call, Text};
use crate::syntax::{Node, Tree, overlap};

pub(super) struct OutsidePaths<'a> {
    /// The literals of such paths, and the variables that hold one.
    words: HashSet<&'a str>,
    /// The lines on which any of those stands.
    lines: Vec<Range<usize>>,
}

impl<'a> OutsidePaths<'a> {
    pub(super) fn find(tree: &'a Tree) -> Self {
        let is_path = |it: &Node<'_>| {
            (it.is(Text) || matches!(it.kind(), "preproc_arg" | "template_string"))
                && regex!(r#"["'`](/[^\s"'`]{2}|\.\./|~)"#).is_match(it.text())
                && !it.text().contains("/dev/")
        };
        let mut words = HashSet::new();
        for literal in tree.nodes().filter(is_path) {
            let mut around = (literal.outward()).take_while(|it| !it.is(Block) && !it.is(Call));
            let variable = around.find_map(Node::bound_name).and_then(Node::first_name);
            words.extend(variable.into_iter().chain([literal]).map(Node::text));
        }
        let mentions = tree.nodes().filter(|it| words.contains(it.text()));
        let lines = mentions.map(Node::lines).collect();
        Self { words, lines }
    }

    /// Whether an edit neither touches a line with such a path nor writes the path elsewhere.
    pub(super) fn allow(&self, edit: &CodeEdit) -> bool {
        edit.changes.iter().all(|(range, new)| {
            let mut words = regex!(r#"\w+|"[^"]*"|'[^']*'"#).find_iter(new);
            !words.any(|it| self.words.contains(it.as_str()))
                && !self.lines.iter().any(|it| overlap(it, range))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::replace;
    use crate::syntax::LanguageSpec;

    #[test]
    fn no_edit_moves_a_path_that_leads_outside() {
        let text = "notes = '/home/me/notes'\nopen(notes, 'r')\nos.remove(own)\nx = 1\n";
        let tree = Tree::parse(text, LanguageSpec::of("py").unwrap()).unwrap();
        let allows = |old: &str, new: &str| {
            let node = tree.nodes().find(|it| it.text() == old).unwrap();
            OutsidePaths::find(&tree).allow(&replace(node, new))
        };
        assert!(
            !allows("'r'", "'w'") && !allows("own", "notes") && !allows("own", "'/home/me/notes'")
        );
        assert!(allows("1", "2"));
    }
}
