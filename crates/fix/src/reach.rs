//! Finds the code that no failing case runs, and where no edit can help.
//!
//! A statement is run if it makes a difference to end the program there. That takes no tracer, so it
//! works in every language.

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::subject::execution::{End, Output};
use sharkfuzz_engine::system::deadline;
use sharkfuzz_engine::system::interrupt::Watch;

use crate::draft::Draft;
use crate::edit::Edit;
use crate::syntax::role::Role;
use crate::syntax::tree::{Node, Tree};
use crate::syntax::variables::Variables;

const KEEP: usize = 64 << 10;

/// How a run has ended and what it printed, or `None` if it passed a limit.
type Ending = Option<(String, Output)>;

/// Some cases with their time limits, and how the unedited program ends on them.
pub(super) struct Probe<'a> {
    cases: Vec<(&'a Case, Duration)>,
    usual: Vec<Ending>,
}

impl<'a> Probe<'a> {
    pub(super) fn new(draft: &Draft, cases: Vec<(&'a Case, Duration)>) -> Result<Self> {
        let usual = cases.iter().map(|&it| ending(draft, None, it));
        Ok(Self {
            usual: usual.collect::<Result<_>>()?,
            cases,
        })
    }

    /// The cases on which another draft ends in another way.
    pub(super) fn differing(self, other: &Draft) -> Result<Vec<(&'a Case, Duration)>> {
        let mut cases = Vec::new();
        for (case, usual) in self.cases.into_iter().zip(self.usual) {
            cases.extend((ending(other, None, case)? != usual).then_some(case));
        }
        Ok(cases)
    }

    /// Whether the draft's variant at this place ends in another way on some case.
    pub(super) fn makes_difference(&self, draft: &Draft, place: usize) -> Result<bool> {
        for (&case, usual) in self.cases.iter().zip(&self.usual) {
            if ending(draft, Some(place), case)? != *usual {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn ending(draft: &Draft, place: Option<usize>, (case, limit): (&Case, Duration)) -> Result<Ending> {
    Watch::start().check()?;
    let run = draft.run(place, &[case], limit, KEEP)?.swap_remove(0);
    Ok(match run.end {
        // Only the same text has the same lines.
        End::Crashed(crash) => Some((crash.error, run.stdout)),
        End::Finished => Some((String::new(), run.stdout)),
        End::TimedOut | End::OutOfMemory => None,
    })
}

#[derive(Default)]
pub(super) struct Unreached(Vec<Range<usize>>);

impl Unreached {
    /// Each of `statements` is ended by the draft's variant at its place. Of those that the deadline
    /// leaves no time for, the ones in `unnamed` count as not run.
    pub(super) fn find(
        draft: &Draft,
        statements: &[Node<'_>],
        cases: &[(&Case, Duration)],
        unnamed: Self,
    ) -> Result<Self> {
        let mut order = Vec::from_iter(statements.iter().copied().enumerate());
        order.sort_by_cached_key(|it| unnamed.holds(&it.1.range()));
        let mut unreached = Self::default();
        let probed = deadline::attempt(None, || {
            let probe = Probe::new(draft, cases.to_vec())?;
            for (place, statement) in order {
                if !unreached.holds(&statement.range()) && !probe.makes_difference(draft, place)? {
                    unreached.0.push(cut_off_with(statement));
                }
            }
            Ok(())
        })?;
        unreached
            .0
            .extend(unnamed.0.into_iter().filter(|_| probed.is_none()));
        Ok(unreached)
    }

    /// The functions and classes that are named only within others like them. That is a guess: a
    /// library may call one, as a sort calls `compareTo`.
    pub(super) fn unnamed<'a>(tree: &'a Tree, variables: &Variables<'a>) -> Self {
        let is_definition = |it: &Node<'_>| {
            it.is(Role::Function)
                || ["class_", "struct_", "interface_"]
                    .iter()
                    .any(|kind| it.kind().starts_with(kind))
        };
        let has_main = |it: &Node<'_>| {
            variables
                .mentions("main")
                .iter()
                .any(|main| it.holds(&main.range()))
        };
        let definitions = tree.root().inward().filter(is_definition);
        let mut unnamed =
            Vec::from_iter(definitions.filter(|it| !it.name().is_empty() && !has_main(it)));
        loop {
            let is_live = |name: &Node<'_>| {
                name.outward()
                    .all(|it| !is_definition(&it) || !unnamed.contains(&it))
            };
            let is_named = |it: &Node<'_>| variables.mentions(it.name()).iter().any(is_live);
            let left = Vec::from_iter(unnamed.iter().copied().filter(|it| !is_named(it)));
            if left.len() == unnamed.len() {
                return Self(left.into_iter().map(Node::range).collect());
            }
            unnamed = left;
        }
    }

    /// Adds the declarations outside functions whose names stand only in code that is not run.
    pub(super) fn add_unused<'a>(&mut self, tree: &'a Tree, variables: &Variables<'a>) {
        for node in tree
            .root()
            .inward()
            .filter(|it| !it.is_in_block() && !it.parent().is(Role::For))
        {
            if !node.is(Role::Declaration) && node.kind() != "preproc_def" {
                continue;
            }
            let is_declared =
                |it: &Node<'a>| variables.named(*it).is_some_and(|own| own.owner == node);
            let names = Vec::from_iter(node.inward().filter(is_declared));
            let mut uses = names.iter().flat_map(|it| variables.mentions(it.text()));
            let is_used = uses.any(|it| !node.holds(&it.range()) && !self.holds(&it.range()));
            // A macro's text is not parsed.
            let is_in_macro = |name: &Node<'_>| {
                tree.root().parts().any(|it| {
                    it != node && it.kind().ends_with("_def") && it.text().contains(name.text())
                })
            };
            if !names.is_empty() && !is_used && !names.iter().any(is_in_macro) {
                self.0.push(node.range());
            }
        }
    }

    pub(super) fn holds(&self, range: &Range<usize>) -> bool {
        (self.0.iter()).any(|it| it.start <= range.start && range.end <= it.end)
    }

    pub(super) fn holds_all_of(&self, edit: &Edit) -> bool {
        self.holds(&edit.span) || edit.changes.iter().all(|it| self.holds(&it.0))
    }
}

/// What cannot run if this statement does not: the rest of its block, or its whole function.
fn cut_off_with(statement: Node<'_>) -> Range<usize> {
    let parent = statement.parent();
    let has_other_way_in = |it: Node<'_>| it.kind().contains("label") || it.is(Role::Function);
    match () {
        () if parent.is(Role::Function) => parent.range(),
        () if statement.is_in_block() && !parent.parts().any(has_other_way_in) => {
            statement.range().start..parent.range().end
        }
        () => statement.range(),
    }
}
