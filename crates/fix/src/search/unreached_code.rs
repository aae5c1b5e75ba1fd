//! Finds the code that no failing case runs. No edit of it can help.

use std::ops::Range;
use std::time::Instant;

use anyhow::Result;
use sharkfuzz_engine::regex;
use sharkfuzz_engine::system::deadline;

use super::behavior::{LimitedCase, UneditedRuns};
use crate::draft::{
    DraftSubject, DraftVariant, Drafter, SwitchSite, exit_statement, is_switchable,
};
use crate::edit::{CodeEdit, replace};
use crate::syntax::NodeRole::{Declaration, For, Function};
use crate::syntax::{Node, Tree, Variables, covers};

/// A draft with a [probe](super::behavior) for each statement.
pub(super) struct StatementProbes<'a> {
    pub(super) unedited: DraftSubject,
    probes: Vec<(Node<'a>, DraftSubject)>,
}

impl<'a> StatementProbes<'a> {
    pub(super) fn build(drafter: &Drafter<'_>, tree: &'a Tree) -> Result<Self> {
        let trapped = UnreachedCode(drafter.traps.0.iter().map(|it| it.0.clone()).collect());
        let statements = tree.nodes().filter(|&it| is_switchable(it));
        let statements = Vec::from_iter(statements.filter(|it| !trapped.holds(&it.range())));
        let variants = Vec::from_iter(statements.iter().map(|&it| DraftVariant {
            edit: replace(it, exit_statement(tree.language.id)),
            site: SwitchSite::Statement(it.range()),
        }));
        let draft = drafter.build_most(&Vec::from_iter(&variants))?;
        let probes = statements.into_iter().zip(draft.variants);
        Ok(Self {
            unedited: draft.unedited,
            probes: probes.filter_map(|it| Some((it.0, it.1?))).collect(),
        })
    }

    /// Finds the statements that none of the cases reaches. Those in `unnamed` are probed last, and
    /// all count as unreached if the probing is not done by `end`.
    pub(super) fn find_unreached(
        mut self,
        cases: Vec<LimitedCase<'_>>,
        unnamed: UnreachedCode,
        end: Option<Instant>,
    ) -> Result<UnreachedCode> {
        (self.probes).sort_by_cached_key(|it| unnamed.holds(&it.0.range()));
        let mut unreached = UnreachedCode(Vec::new());
        let probed = deadline::attempt(end, || {
            let runs = UneditedRuns::new(&self.unedited, cases)?;
            for (statement, probe) in &self.probes {
                if !unreached.holds(&statement.range()) && !runs.reach(probe)? {
                    unreached.0.push(cut_off_with(*statement));
                }
            }
            Ok(())
        })?;
        if probed.is_none() {
            unreached.0.extend(unnamed.0);
        }
        Ok(unreached)
    }
}

pub(super) struct UnreachedCode(Vec<Range<usize>>);

impl UnreachedCode {
    /// The functions and classes that are named only within others like them. It is only a guess
    /// that they never run: a library may call one, as a sort calls `compareTo`.
    pub(super) fn unnamed<'a>(tree: &'a Tree, variables: &Variables<'a>) -> Self {
        let class = regex!("^(class|struct|interface)_");
        let is_definition = |it: &Node<'_>| it.is(Function) || class.is_match(it.kind());
        let mut unnamed = Vec::from_iter(tree.nodes().filter(is_definition));
        unnamed.retain(|&it| !it.name().is_empty() && !variables.is_mentioned_in("main", it));
        loop {
            let is_dead = |it: Node<'_>| is_definition(&it) && unnamed.contains(&it);
            let is_live = |name: &Node<'_>| !name.outward().any(is_dead);
            let is_named = |it: &Node<'_>| variables.mentions(it.name()).iter().any(is_live);
            let left = Vec::from_iter(unnamed.iter().copied().filter(|it| !is_named(it)));
            if left.len() == unnamed.len() {
                return Self(left.into_iter().map(Node::range).collect());
            }
            unnamed = left;
        }
    }

    /// Adds the declarations outside functions whose names stand only in unreached code.
    pub(super) fn add_unused<'a>(&mut self, tree: &'a Tree, variables: &Variables<'a>) {
        for node in tree.nodes() {
            let declares = node.is(Declaration) || node.kind() == "preproc_def";
            if !declares || node.is_in_block() || node.parent().is(For) {
                continue;
            }
            let is_declared =
                |&it: &Node<'a>| variables.named(it).is_some_and(|it| it.owner == node);
            let names = Vec::from_iter(node.inward().filter(is_declared).map(Node::text));
            let mut uses = names.iter().flat_map(|it| variables.mentions(it));
            let is_used = uses.any(|&it| !node.holds(it) && !self.holds(&it.range()));
            // The body of a macro is not parsed, so it is searched as text.
            let mut macros = (tree.root().parts()).filter(|it| it.kind().ends_with("_def"));
            let may_use =
                |it: Node<'a>| it != node && names.iter().any(|name| it.text().contains(name));
            if !names.is_empty() && !is_used && !macros.any(may_use) {
                self.0.push(node.range());
            }
        }
    }

    pub(super) fn holds(&self, range: &Range<usize>) -> bool {
        self.0.iter().any(|it| covers(it, range))
    }

    pub(super) fn holds_all_of(&self, edit: &CodeEdit) -> bool {
        self.holds(&edit.span) || edit.changes.iter().all(|it| self.holds(&it.0))
    }
}

/// The code that cannot run if this statement does not: the rest of its block, or its whole
/// function.
fn cut_off_with(statement: Node<'_>) -> Range<usize> {
    let parent = statement.parent();
    let has_other_way_in = |it: Node<'_>| it.kind().contains("label") || it.is(Function);
    match () {
        () if parent.is(Function) => parent.range(),
        () if !statement.is_in_block() || parent.parts().any(has_other_way_in) => statement.range(),
        () => statement.start()..parent.end(),
    }
}
