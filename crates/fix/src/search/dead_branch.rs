//! Tells an edit that repairs a branch or a loop from one that only keeps it from ever running.

use anyhow::Result;

use super::behavior::UneditedRuns;
use super::suite::Suite;
use super::trials::GradedEdit;
use crate::draft::{DraftVariant, Drafter, SwitchSite, exit_statement, is_switchable};
use crate::edit::{CodeEdit, replace};
use crate::syntax::NodeRole::*;
use crate::syntax::{Node, Tree, covers};

/// The places in `graded` of the edits after which no case of the suite runs some code that they guard.
pub(super) fn deadening(
    graded: &[GradedEdit],
    drafter: &Drafter<'_>,
    suite: &Suite<'_>,
) -> Result<Vec<usize>> {
    let probes_of = |(place, it): (usize, &GradedEdit)| {
        let probes = probes(&it.candidate.variant.edit, &drafter.tree).unwrap_or_default();
        probes.into_iter().map(move |probe| (place, probe))
    };
    let probes = Vec::from_iter(graded.iter().enumerate().flat_map(probes_of));
    let mut dead = Vec::new();
    if probes.is_empty() {
        return Ok(dead);
    }
    let draft = drafter.build_most(&Vec::from_iter(probes.iter().map(|it| &it.1)))?;
    for (&(place, _), probe) in probes.iter().zip(draft.variants) {
        if let Some(probe) = probe.filter(|_| !dead.contains(&place))
            && !UneditedRuns::ever_differ(&graded[place].subject, &probe, suite.cases())?
        {
            dead.push(place);
        }
    }
    Ok(dead)
}

/// If the edit is in the head of a branch or a loop, a [probe](super::behavior) of the edited program
/// for each of its bodies.
fn probes(edit: &CodeEdit, tree: &Tree) -> Option<Vec<DraftVariant>> {
    let is_control = |it: &Node<'_>| it.is(If) || it.is_loop();
    let is_end = |it: &Node<'_>| is_control(it) || it.is_statement();
    let head = tree
        .around(&edit.span)
        .outward()
        .find(is_end)
        .filter(is_control)?;
    let site = head.outward().find(|&it| is_switchable(it))?;
    let other = head.child("alternative").filter(|it| !is_control(it));
    let other = other.and_then(|it| {
        if it.is_statement() {
            Some(it)
        } else {
            it.last_part()
        }
    });
    let bodies = [head.child("consequence").or(head.child("body")), other];
    let probe = |body: Node<'_>| {
        let first = if body.is(Block) {
            body.parts().find(|&it| is_switchable(it))?
        } else {
            body
        };
        let is_apart = !covers(&edit.span, &first.range()) && !is_control(&body);
        is_apart.then(|| DraftVariant {
            edit: edit
                .clone()
                .and(replace(first, exit_statement(tree.language.id))),
            site: SwitchSite::Statement(site.range()),
        })
    };
    Some(bodies.into_iter().flatten().filter_map(probe).collect())
}
