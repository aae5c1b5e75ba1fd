//! The kinds of edit. To add one, write a function in one of these modules, and a row in [`KINDS`].

mod constants;
mod context;
mod expressions;
mod guards;
mod operators;
mod statements;
#[cfg(test)]
mod tests;
mod types;

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use sharkfuzz_engine::case::fingerprint;
use sharkfuzz_engine::regex;
use sharkfuzz_engine::system::interrupt::Watch;

use crate::edit::Edit;
use crate::syntax::role::Role;
use crate::syntax::tree::{Node, Tree};
use crate::syntax::variables::Variables;
use context::Context;

pub(super) use context::Hints;

pub(super) struct Kind {
    pub(super) name: &'static str,
    /// About how many in 10,000 wrong programs one edit of this kind mends.
    weight: f64,
    /// Its edits at one node.
    propose: for<'a> fn(Node<'a>, &Context<'a>) -> Option<Vec<Edit>>,
    /// Whether it only gives the program more room, and leaves its logic alone.
    pub(super) makes_room: bool,
}

const fn kind(
    name: &'static str,
    weight: f64,
    propose: for<'a> fn(Node<'a>, &Context<'a>) -> Option<Vec<Edit>>,
) -> Kind {
    Kind {
        name,
        weight,
        propose,
        makes_room: false,
    }
}

const fn makes_room(kind: Kind) -> Kind {
    Kind {
        makes_room: true,
        ..kind
    }
}

/// The weights follow the shares of real fixes, over the number of edits that each kind makes.
#[rustfmt::skip]
static KINDS: &[Kind] = &[
    makes_room(kind("deeper recursion", 200.0, statements::recursion_limit)),
    makes_room(kind("larger constant", 80.0, constants::larger)),
    makes_room(kind("wider type", 80.0, types::wider_variable)),
    makes_room(kind("wider arithmetic", 50.0, types::wider_arithmetic)),
    kind("string", 100.0, constants::string),
    kind("constant of the right program", 60.0, constants::of_right_program),
    kind("modulus", 60.0, expressions::modulus),
    kind("comparison", 50.0, operators::comparison),
    kind("sibling function", 40.0, operators::sibling),
    kind("constant off by one", 30.0, constants::off_by_one),
    kind("range", 25.0, constants::range),
    kind("division", 25.0, operators::division),
    kind("conversion", 25.0, expressions::conversion),
    kind("swapped operands", 15.0, expressions::swap),
    kind("deleted statement", 12.0, statements::delete),
    kind("expression off by one", 12.0, expressions::off_by_one),
    kind("logic", 12.0, operators::logic),
    kind("branch", 10.0, statements::branch),
    kind("dropped part", 10.0, expressions::drop_part),
    kind("arithmetic operator", 7.0, operators::arithmetic),
    kind("moved statement", 6.0, statements::shift),
    kind("added statement", 4.0, statements::add),
    kind("another variable", 4.0, expressions::variable),
    kind("grouping", 4.0, operators::grouping),
    kind("wrapped expression", 2.5, expressions::wrap),
    kind("guard on an index", 2.5, guards::on_index),
    kind("another constant", 1.3, constants::stock),
    kind("guard", 0.6, guards::on_condition),
    kind("added term", 0.25, expressions::term),
];

/// Every edit at the nodes that `is_wanted` accepts, once, and the likeliest first. At the
/// deadline, the kinds that are left are passed over.
pub(super) fn edits<'a>(
    tree: &'a Tree,
    variables: &'a Variables<'a>,
    hints: &'a Hints,
    is_wanted: impl Fn(&Node<'a>) -> bool,
) -> Vec<(&'static Kind, Edit)> {
    let context = Context::new(tree, variables, hints);
    let is_code = |node: &Node<'_>| {
        let is_other = regex!("import|include|package|using_|use_declaration|annotation|decorator");
        !node.outward().any(|it| is_other.is_match(it.kind()))
    };
    let nodes = tree
        .root()
        .inward()
        .skip(1)
        .filter(is_wanted)
        .filter(is_code);
    let nodes = Vec::from_iter(nodes.map(|it| (it, suspicion(it))));
    let (mut all, watch) = (Vec::new(), Watch::start());
    for kind in KINDS.iter().take_while(|_| watch.check().is_ok()) {
        let propose = |&(node, suspicion): &(Node<'a>, f64)| {
            let edits = (kind.propose)(node, &context)?.into_iter();
            Some(edits.map(move |it| it.times(suspicion)))
        };
        let own = nodes.iter().filter_map(propose);
        let own = Vec::from_iter(own.flatten());
        let own = repeated(tree, &own).into_iter().chain(own);
        all.extend(own.map(|edit| (kind, edit.times(kind.weight))));
    }
    all.sort_by(|a, b| b.1.weight.total_cmp(&a.1.weight));
    // Two kinds may come to the same text, and an edit may change nothing.
    let mut seen = HashSet::new();
    all.retain(|(_, edit)| {
        let lines = edit.lines(&tree.text);
        let edited = edit.apply_within(&tree.text, lines.clone());
        edited != tree.text[lines.clone()] && seen.insert(fingerprint(&(lines, edited)))
    });
    all
}

/// Code for reading and printing, and to a lesser degree any inner class, is mostly a template that
/// has served many programs.
fn suspicion(node: Node<'_>) -> f64 {
    let is_class = |it: &Node<'_>| it.kind().starts_with("class_") && !it.name().is_empty();
    let is_template = regex!(
        r"(?i)scanner|reader|writer|printer|stream|fast_?io|^(read|next)_?(int|long|byte|char|line)"
    );
    let mut definitions = node
        .outward()
        .filter(|it| it.is(Role::Function) || is_class(it));
    let has_main = |it: Node<'_>| it.text().contains(" main(") || it.text().contains(" solve(");
    match node.outward().find(is_class) {
        _ if definitions.any(|it| is_template.is_match(it.name())) => 0.05,
        Some(class) if !has_main(class) => 0.4,
        _ => 1.0,
    }
}

/// Code that was copied has its bug in each copy. So equal edits of equal code are also made together.
fn repeated(tree: &Tree, edits: &[Edit]) -> Vec<Edit> {
    let mut groups: IndexMap<_, Vec<&Edit>> = IndexMap::new();
    let mut surroundings = HashMap::new();
    for edit in edits.iter().filter(|it| it.changes.len() == 1) {
        let around = *surroundings.entry(edit.span.clone()).or_insert_with(|| {
            let node = tree.around(&edit.span);
            let is_long = node.range() != edit.span || node.text().len() > 2;
            if is_long { node } else { node.parent() }
        });
        let place = edit.changes[0].0.start.wrapping_sub(around.range().start);
        let key = (around.text(), place, &edit.changes[0].1);
        groups.entry(key).or_default().push(edit);
    }
    let groups = groups
        .into_values()
        .filter(|it| (2..=4).contains(&it.len()));
    let together = groups.filter_map(|group| Edit::all(group.into_iter().cloned()));
    together.map(|edit| edit.times(0.1)).collect()
}
