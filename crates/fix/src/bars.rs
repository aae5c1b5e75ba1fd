//! Where the kernel cannot confine a program: stops an edited one before any call that the unedited
//! one never reached, and keeps edits away from the paths that it names.

use std::collections::HashSet;
use std::ops::Range;
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::regex;

use crate::draft::{Draft, Drafter, Site, Variant, is_site, stop};
use crate::edit::{Edit, overlap};
use crate::reach::Probe;
use crate::suite::Suite;
use crate::syntax::dialect::Family;
use crate::syntax::role::Role;
use crate::syntax::tree::{Node, Tree};

const CASES_AT_ONCE: usize = 16;

/// Code that is not to be run, and what takes its place. The ranges are in order, and do not overlap.
#[derive(Clone, Default)]
pub(crate) struct Bars(Vec<(Range<usize>, String)>);

impl Bars {
    /// A part of the text with its bars, and with the edit if there is one.
    pub(super) fn apply(&self, text: &str, part: Range<usize>, edit: Option<&Edit>) -> String {
        let is_within =
            |it: &&(Range<usize>, String)| part.start <= it.0.start && it.0.end <= part.end;
        let bars = Edit {
            changes: self.0.iter().filter(is_within).cloned().collect(),
            span: part.clone(),
            weight: 1.0,
        };
        match edit.cloned().map_or(bars.clone(), |it| it.and(bars)) {
            all if all.changes.is_empty() => text[part].to_owned(),
            all => all.apply_within(text, part),
        }
    }

    /// Where a place of the text is once it has its bars.
    pub(super) fn moved(&self, place: usize) -> usize {
        moved(place, &self.0)
    }

    /// The bars of the text that the edit gives.
    pub(super) fn after(&self, edit: &Edit) -> Self {
        let follow = |(range, text): &(Range<usize>, String)| {
            let start = moved(range.start, &edit.changes);
            (start..start + range.len(), text.clone())
        };
        Self(self.0.iter().map(follow).collect())
    }

    pub(super) fn holds(&self, range: &Range<usize>) -> bool {
        (self.0.iter()).any(|it| it.0.start <= range.start && range.end <= it.0.end)
    }

    /// Whether the edit leaves all barred code alone, and makes no copy of it.
    pub(super) fn allow(&self, edit: &Edit, text: &str) -> bool {
        !self.holds(&edit.span)
            && self.0.iter().all(|(bar, _)| {
                let touches = |(range, new): &(Range<usize>, String)| {
                    overlap(range, bar) || new.contains(&text[bar.clone()])
                };
                !edit.changes.iter().any(touches)
            })
    }
}

fn moved(place: usize, changes: &[(Range<usize>, String)]) -> usize {
    let before = changes.iter().take_while(|it| it.0.end <= place);
    before.fold(place, |place, (range, new)| place + new.len() - range.len())
}

/// A place where a bar may go: the innermost code around a call that runs as a whole, or not at all.
pub(super) struct Gate {
    bar: (Range<usize>, String),
    /// It ends the program there, and so tells whether that is reached.
    pub(super) probe: Variant,
}

/// The gates that the unedited program has not been seen to reach.
pub(super) struct Unpassed {
    /// Each with the place of its probe in the draft. One that has none stays barred.
    pub(super) gates: Vec<(Gate, Option<usize>)>,
    pub(super) draft: Draft,
}

impl Unpassed {
    /// Each gate costs a run for each case. So only the failing cases come first, and then those that
    /// stop at a bar.
    pub(super) fn try_suite(&mut self, suite: &Suite<'_>, drafter: &mut Drafter<'_>) -> Result<()> {
        let mut cases = suite.failing();
        while !cases.is_empty() {
            cases.truncate(CASES_AT_ONCE);
            if !self.try_cases(cases)? && !drafter.bars.0.is_empty() {
                break;
            }
            drafter.bars = self.bars();
            let (false, Ok(barred)) = (self.gates.is_empty(), drafter.build(&[])?) else {
                break;
            };
            cases = Probe::new(&self.draft, suite.cases())?.differing(&barred)?;
        }
        Ok(())
    }

    /// Forgets the gates that these cases reach, and tells whether there were any.
    pub(super) fn try_cases(&mut self, cases: Vec<(&Case, Duration)>) -> Result<bool> {
        let probe = Probe::new(&self.draft, cases)?;
        let (count, mut next) = (self.gates.len(), 0);
        let mut last_barred = 0..0;
        while let Some((gate, place)) = self.gates.get(next) {
            let is_behind_bar = overlap(&last_barred, &gate.bar.0);
            match place.filter(|_| !is_behind_bar) {
                Some(place) if probe.makes_difference(&self.draft, place)? => {
                    drop(self.gates.remove(next))
                }
                _ => {
                    last_barred = if is_behind_bar {
                        last_barred
                    } else {
                        gate.bar.0.clone()
                    };
                    next += 1;
                }
            }
        }
        Ok(self.gates.len() < count)
    }

    pub(super) fn bars(&self) -> Bars {
        let mut bars = Vec::from_iter(self.gates.iter().map(|it| it.0.bar.clone()));
        bars.dedup_by(|inner, outer| overlap(&inner.0, &outer.0));
        Bars(bars)
    }
}

/// In the order of the text, each before those within it.
pub(super) fn gates(tree: &Tree) -> Vec<Gate> {
    let nodes = || tree.root().inward();
    let own: HashSet<&str> = nodes()
        .filter(|it| it.is(Role::Function))
        .map(Node::name)
        .collect();
    let is_harmless = |call: &Node<'_>| {
        let is_own = own.contains(call.callee()) && call.text().starts_with(call.callee());
        let only_prints = regex!(
            r"^(print|printf|puts|min|max|abs|len|exit|System\.out\.print\w*|console\.log|Math\.\w+)\s*\("
        );
        (is_own && call.is(Role::Call) && !call.callee().is_empty())
            || only_prints.is_match(call.text())
    };
    let calls = nodes()
        .filter(|&it| is_call(it))
        .filter(|it| !is_harmless(it));
    let mut gates = Vec::from_iter(calls.filter_map(|call| call.outward().find_map(gate)));
    gates.sort_by_key(|it| (it.bar.0.start, usize::MAX - it.bar.0.end));
    gates.dedup_by(|a, b| a.bar.0 == b.bar.0);
    gates
}

fn is_call(node: Node<'_>) -> bool {
    let constructs = node.tree.dialect.family == Family::Cpp
        && node.is(Role::Declaration)
        && node
            .child("type")
            .is_some_and(|it| it.kind() != "primitive_type")
        && node.text().contains(['(', '{']);
    let is_other = regex!("^(object_creation_expression|new_expression|macro_invocation)$")
        .is_match(node.kind());
    node.is(Role::Call) || constructs || is_other || node.is_too_deep()
}

/// The gate around this very node, if it can have one.
fn gate(node: Node<'_>) -> Option<Gate> {
    let (family, parent, code) = (node.tree.dialect.family, node.parent(), node.text());
    let (stop, range) = (stop(node.tree.dialect), node.range());
    let is_first = parent.parts().next() == Some(node);
    let is_conditional = match (parent.role(), node.field()) {
        (Role::Binary, _) => !is_first && matches!(parent.operator(), "&&" | "||" | "??"),
        (Role::Ternary, _) => !is_first,
        (Role::Function, "body") => !node.is(Role::Block) && family != Family::Java,
        (_, field) => parent.kind() == "match_arm" && field == "value",
    };
    let stop_before = Edit::new(node, range.start..range.start, stop);
    let (barred, edit, site) = if family == Family::Python || is_conditional {
        let barred = match family {
            Family::Python => format!("(__import__('sys').exit(77) or {code})"),
            Family::Java => format!("((new boolean[0])[0] ? {code} : {code})"),
            Family::Rust => format!("(if true {{ {stop} }} else {{ {code} }})"),
            _ => format!("({}, {code})", stop.trim_end_matches(';')),
        };
        (
            barred.clone(),
            Edit::replace(node, barred),
            Site::Value(range.clone(), ["(".into(), ")".into()]),
        )
    } else if node.is_in_block()
        && !node.is(Role::Function)
        && !regex!("label|case|_item|class|constructor").is_match(node.kind())
    {
        (
            format!("if (1 > 0) {{ {stop} }} {code}"),
            stop_before,
            Site::Statement(range.start..range.start),
        )
    } else if is_site(node) {
        (
            format!("{{ if (1 > 0) {{ {stop} }} {code} }}"),
            Edit::replace(node, stop),
            Site::Statement(range.clone()),
        )
    } else {
        return None;
    };
    Some(Gate {
        bar: (range, barred),
        probe: Variant { edit, site },
    })
}

/// The lines that name a path outside the working directory, and the words that stand for such paths.
#[derive(Default)]
pub(super) struct Paths<'a> {
    lines: Vec<Range<usize>>,
    words: HashSet<&'a str>,
}

impl<'a> Paths<'a> {
    pub(super) fn find(tree: &'a Tree) -> Self {
        let is_path = |it: &Node<'_>| {
            (it.is(Role::Text) || matches!(it.kind(), "preproc_arg" | "template_string"))
                && regex!(r#"["'`](/[^\s"'`]{2}|\.\./|~)"#).is_match(it.text())
                && !it.text().contains("/dev/")
        };
        let mut paths = Self::default();
        for literal in tree.root().inward().filter(is_path) {
            let name = |it: Node<'a>| {
                ["left", "declarator", "name", "pattern"]
                    .iter()
                    .find_map(|field| it.child(field))
            };
            let holder = literal
                .outward()
                .take_while(|it| !it.is(Role::Block) && !it.is(Role::Call))
                .find_map(name);
            let holder = holder.and_then(|it| it.inward().find(|it| it.is(Role::Name)));
            paths
                .words
                .extend(holder.into_iter().chain([literal]).map(Node::text));
        }
        let mentions = tree
            .root()
            .inward()
            .filter(|it| paths.words.contains(it.text()));
        paths.lines = mentions.map(Node::lines).collect();
        paths
    }

    pub(super) fn allow(&self, edit: &Edit) -> bool {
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
    use crate::syntax::dialect::Dialect;

    fn barred(extension: &str, text: &str) -> Vec<String> {
        let tree = Tree::parse(text, Dialect::of(extension).unwrap()).unwrap();
        gates(&tree)
            .into_iter()
            .map(|it| text[it.bar.0].to_owned())
            .collect()
    }

    #[test]
    fn every_call_that_is_not_known_to_be_harmless_has_a_gate() {
        let python = "def own(): pass\nown()\nprint(1)\nDEBUG and o.unlink(p)\n";
        assert_eq!(barred("py", python), ["o.unlink(p)"]);
        let cpp = "int main() { if (a) f(); b + 1 && g(); ofstream out(path); int x = 1; }";
        assert_eq!(barred("cpp", cpp), ["f();", "g()", "ofstream out(path);"]);
        let java = "class A { void m() { Writer w = new FileWriter(p); } }";
        assert_eq!(barred("java", java), ["Writer w = new FileWriter(p);"]);
    }

    #[test]
    fn bars_follow_an_edit_and_refuse_one_of_their_own_code() {
        let (text, bars) = ("a; f(); b;", Bars(vec![(3..7, "stop; f();".into())]));
        let edit = |range: Range<usize>, new: &str| Edit {
            changes: vec![(range.clone(), new.into())],
            span: range,
            weight: 1.0,
        };
        let longer = edit(0..1, "aaa");
        assert_eq!(bars.apply(text, 0..10, Some(&longer)), "aaa; stop; f(); b;");
        assert_eq!(
            bars.after(&longer).apply(&longer.apply(text), 0..12, None),
            "aaa; stop; f(); b;"
        );
        assert!(bars.allow(&longer, text));
        assert!(!bars.allow(&edit(3..4, "g"), text) && !bars.allow(&edit(8..10, "f();"), text));
    }

    #[test]
    fn no_edit_moves_a_path_that_leads_outside() {
        let text = "notes = '/home/me/notes'\nopen(notes, 'r')\nos.remove(own)\nx = 1\n";
        let tree = Tree::parse(text, Dialect::of("py").unwrap()).unwrap();
        let allows = |old: &str, new: &str| {
            let node = tree.root().inward().find(|it| it.text() == old).unwrap();
            Paths::find(&tree).allow(&Edit::replace(node, new))
        };
        assert!(
            !allows("'r'", "'w'") && !allows("own", "notes") && !allows("own", "'/home/me/notes'")
        );
        assert!(allows("1", "2"));
    }
}
