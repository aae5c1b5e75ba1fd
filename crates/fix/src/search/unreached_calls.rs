//! Finds the calls that the unedited program never reaches, and sets a trap before each.
//!
//! An edit may lead into such a call, which may delete a file. So this is needed wherever the
//! kernel cannot confine a program.

use std::collections::HashSet;

use anyhow::Result;
use sharkfuzz_engine::regex;

use super::behavior::{LimitedCase, UneditedRuns};
use super::suite::Suite;
use crate::draft::{
    DraftSubject, DraftVariant, Drafter, SwitchSite, Traps, exit_statement, is_switchable,
};
use crate::edit::{Change, insert, replace};
use crate::syntax::LanguageId::{Cpp, Java, Python, Rust};
use crate::syntax::NodeRole::*;
use crate::syntax::{Node, Tree, overlap};

/// The most cases on which all probes are run before the traps are tried again.
const CASES_AT_ONCE: usize = 16;

pub(super) struct UnreachedCalls {
    unedited: DraftSubject,
    /// Each trap with its [probe](super::behavior). A trap whose probe does not compile always
    /// stays.
    traps: Vec<(Change, Option<DraftSubject>)>,
}

impl UnreachedCalls {
    /// Starts with all calls that are not known to be harmless.
    pub(super) fn all(drafter: &Drafter<'_>) -> Result<Self> {
        let (traps, probes): (Vec<_>, Vec<_>) = traps(&drafter.tree).into_iter().unzip();
        let draft = drafter.build_most(&Vec::from_iter(&probes))?;
        Ok(Self {
            unedited: draft.unedited,
            traps: traps.into_iter().zip(draft.variants).collect(),
        })
    }

    /// Forgets the calls that the suite reaches. Each probe costs a run for each case, so this
    /// takes the failing cases first, and then only the cases that run into a trap.
    pub(super) fn run_suite(&mut self, suite: &Suite<'_>, drafter: &mut Drafter<'_>) -> Result<()> {
        let mut cases = suite.failing();
        cases.truncate(CASES_AT_ONCE);
        while !cases.is_empty() && (self.run_cases(cases)? || drafter.traps.0.is_empty()) {
            drafter.traps = self.traps();
            let (false, Ok(trapped)) = (self.traps.is_empty(), drafter.build(&[])?) else {
                break;
            };
            let runs = UneditedRuns::new(&self.unedited, suite.cases())?;
            cases = runs.differing(&trapped.unedited, CASES_AT_ONCE)?;
        }
        Ok(())
    }

    /// Forgets the calls that these cases reach, and returns whether there were any.
    pub(super) fn run_cases(&mut self, cases: Vec<LimitedCase<'_>>) -> Result<bool> {
        let runs = UneditedRuns::new(&self.unedited, cases)?;
        let (count, mut next, mut last_unreached) = (self.traps.len(), 0, 0..0);
        while let Some(((range, _), probe)) = self.traps.get(next) {
            // A call within unreached code needs no probing.
            if !overlap(&last_unreached, range) {
                if probe.as_ref().map_or(Ok(false), |it| runs.reach(it))? {
                    self.traps.remove(next);
                    continue;
                }
                last_unreached = range.clone();
            }
            next += 1;
        }
        Ok(self.traps.len() < count)
    }

    pub(super) fn traps(&self) -> Traps {
        let mut traps = Vec::from_iter(self.traps.iter().map(|it| it.0.clone()));
        traps.dedup_by(|inner, outer| overlap(&inner.0, &outer.0));
        Traps(traps)
    }
}

/// A trap and a probe for each call that may do harm. They are in the order of the text, each
/// before those within it. A trap takes in the innermost code around its call that runs whole or
/// not at all.
fn traps(tree: &Tree) -> Vec<(Change, DraftVariant)> {
    let functions = tree.nodes().filter(|it| it.is(Function));
    let own: HashSet<&str> = functions.map(Node::name).collect();
    let only_prints_or_computes = regex!(
        r"^(print|printf|puts|min|max|abs|len|exit|System\.out\.print\w*|console\.log|Math\.\w+)\s*\("
    );
    let is_harmless = |call: Node<'_>| {
        let name = call.callee();
        let is_own = !name.is_empty() && own.contains(name) && call.text().starts_with(name);
        is_own || only_prints_or_computes.is_match(call.text())
    };
    let calls = tree.nodes().filter(|&it| is_call(it) && !is_harmless(it));
    let mut traps = Vec::from_iter(calls.filter_map(|call| call.outward().find_map(trap)));
    traps.sort_by_key(|((range, _), _)| (range.start, usize::MAX - range.end));
    traps.dedup_by_key(|((range, _), _)| range.clone());
    traps
}

fn is_call(node: Node<'_>) -> bool {
    let declared = node.only(Declaration).and_then(|it| it.child("type"));
    let constructs = node.tree.language.id == Cpp
        && declared.is_some_and(|it| it.kind() != "primitive_type")
        && node.text().contains(['(', '{']);
    let other_calls = regex!("^(object_creation_expression|new_expression|macro_invocation)$");
    node.is(Call) || constructs || other_calls.is_match(node.kind()) || node.is_too_deep()
}

/// The trap around exactly this node and its probe, if the node can have them.
fn trap(node: Node<'_>) -> Option<(Change, DraftVariant)> {
    let (language, parent, code) = (node.tree.language.id, node.parent(), node.text());
    let (stop, start) = (exit_statement(language), node.start());
    let is_conditional = match (parent.role(), node.field()) {
        (Binary, _) => !node.is_first_part() && matches!(parent.operator(), "&&" | "||" | "??"),
        (Ternary, _) => !node.is_first_part(),
        (Function, "body") => !node.is(Block) && language != Java,
        (_, field) => parent.kind() == "match_arm" && field == "value",
    };
    let has_other_way_in = regex!("label|case|_item|class|constructor");
    let guarded = format!("if (1 > 0) {{ {stop} }} {code}");
    let (trapped, edit, site) = if language == Python || is_conditional {
        let trapped = match language {
            Python => format!("(__import__('sys').exit(77) or {code})"),
            Java => format!("((new boolean[0])[0] ? {code} : {code})"),
            Rust => format!("(if true {{ {stop} }} else {{ {code} }})"),
            _ => format!("({}, {code})", stop.trim_end_matches(';')),
        };
        let site = SwitchSite::Value(node.range(), ["(".into(), ")".into()]);
        (trapped.clone(), replace(node, &trapped), site)
    } else if node.is_in_block() && !node.is(Function) && !has_other_way_in.is_match(node.kind()) {
        let site = SwitchSite::Statement(start..start);
        (guarded, insert(node, start, stop), site)
    } else if is_switchable(node) {
        let site = SwitchSite::Statement(node.range());
        (format!("{{ {guarded} }}"), replace(node, stop), site)
    } else {
        return None;
    };
    Some(((node.range(), trapped), DraftVariant { edit, site }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::LanguageSpec;

    fn trapped<'a>(extension: &str, text: &'a str) -> Vec<&'a str> {
        let tree = Tree::parse(text, LanguageSpec::of(extension).unwrap()).unwrap();
        Vec::from_iter(traps(&tree).into_iter().map(|((range, _), _)| &text[range]))
    }

    #[test]
    fn every_call_that_is_not_known_to_be_harmless_has_a_trap() {
        let python = "def own(): pass\nown()\nprint(1)\nDEBUG and o.unlink(p)\n";
        assert_eq!(trapped("py", python), ["o.unlink(p)"]);
        let cpp = "int main() { if (a) f(); b + 1 && g(); ofstream out(path); int x = 1; }";
        assert_eq!(trapped("cpp", cpp), ["f();", "g()", "ofstream out(path);"]);
        let java = "class A { void m() { Writer w = new FileWriter(p); } }";
        assert_eq!(trapped("java", java), ["Writer w = new FileWriter(p);"]);
    }
}
