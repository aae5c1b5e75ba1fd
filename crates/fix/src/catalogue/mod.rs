//! The kinds of edit. To add one, write a function in one of these modules, add a row to [`KINDS`],
//! and add an example to `tests.rs`.

mod constants;
mod context;
mod expressions;
mod first_values;
mod guards;
mod operators;
mod statements;
mod strings;
#[cfg(test)]
mod tests;
mod types;

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use sharkfuzz_engine::case::fingerprint;
use sharkfuzz_engine::regex;
use sharkfuzz_engine::system::interrupt::Cancellation;

use crate::edit::{CodeEdit, apply, combine};
use crate::syntax::{Node, NodeRole, Tree, Variables, whole_lines};
use context::{Context, MaybeEdits};

pub(crate) use context::Hints;

/// Lists the edits of one kind at one node.
type Propose = for<'a> fn(Node<'a>, &Context<'a>) -> MaybeEdits;

pub(crate) struct EditKind {
    pub(crate) name: &'static str,
    /// About how many in 10,000 wrong programs one edit of this kind mends.
    weight: f64,
    propose: Propose,
    /// Whether the edit only raises a size, a type or a limit, and leaves the logic alone.
    pub(crate) only_enlarges: bool,
}

const fn kind(name: &'static str, weight: f64, propose: Propose) -> EditKind {
    EditKind {
        name,
        weight,
        propose,
        only_enlarges: false,
    }
}

const fn enlarging(mut kind: EditKind) -> EditKind {
    kind.only_enlarges = true;
    kind
}

const FIRST_VALUE: EditKind = kind("first value", 200.0, first_values::first_value);

/// A kind's weight is its share of real fixes, divided by the number of edits that it makes.
#[rustfmt::skip]
static KINDS: &[EditKind] = &[
    enlarging(kind("deeper recursion", 200.0, statements::recursion_limit)),
    enlarging(kind("larger constant", 80.0, constants::larger)),
    enlarging(kind("wider type", 80.0, types::wider_variable)),
    enlarging(kind("wider arithmetic", 50.0, types::wider_arithmetic)),
    FIRST_VALUE,
    kind("unused value", 150.0, statements::unused_value),
    kind("string", 100.0, strings::string),
    kind("constant of the right program", 60.0, constants::of_right_program),
    kind("modulus", 60.0, expressions::modulus),
    kind("comparison", 50.0, operators::comparison),
    kind("sibling function", 40.0, operators::sibling),
    kind("constant off by one", 30.0, constants::off_by_one),
    kind("range", 25.0, constants::range),
    kind("division", 25.0, operators::division),
    kind("conversion", 25.0, expressions::conversion),
    kind("restored comment", 20.0, statements::restore),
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
    kind("moved bracket", 4.0, operators::moved_bracket),
    kind("special case", 3.0, guards::special_case),
    kind("wrapped expression", 2.5, expressions::wrap),
    kind("guard on an index", 2.5, guards::on_index),
    kind("another constant", 1.3, constants::common),
    kind("index", 1.0, expressions::index),
    kind("guard", 0.6, guards::on_condition),
    kind("variable for an expression", 0.3, expressions::variable_for_whole),
    kind("added term", 0.25, expressions::term),
];

/// Lists every edit at the nodes that `is_wanted` accepts, each once and the likeliest first. At
/// the deadline, the kinds that are left are passed over.
pub(crate) fn edits<'a>(
    tree: &'a Tree,
    variables: &'a Variables<'a>,
    hints: &'a Hints,
    is_wanted: &dyn Fn(&Node<'a>) -> bool,
) -> Vec<(&'static EditKind, CodeEdit)> {
    let context = Context::new(tree, variables, hints);
    let directive = regex!("import|include|package|using_|use_declaration|annotation|decorator");
    let is_code = |node: &Node<'_>| !node.outward().any(|it| directive.is_match(it.kind()));
    let nodes = tree.nodes().skip(1).filter(is_wanted).filter(is_code);
    let nodes = Vec::from_iter(nodes.map(|it| (it, suspiciousness(it))));
    let (mut all, cancellation) = (Vec::new(), Cancellation::start());
    for kind in KINDS.iter().take_while(|_| cancellation.check().is_ok()) {
        let mut own = Vec::new();
        for &(node, suspiciousness) in &nodes {
            let edits = (kind.propose)(node, &context).unwrap_or_default();
            own.extend(edits.into_iter().map(|it| it.times(suspiciousness)));
        }
        let own = repeated(tree, &own).into_iter().chain(own);
        all.extend(own.map(|edit| (kind, edit.times(kind.weight))));
    }
    all.sort_by(|a, b| b.1.weight.total_cmp(&a.1.weight));
    // Two kinds may come to the same text, and an edit may change nothing.
    let mut seen = HashSet::new();
    all.retain(|(_, edit)| {
        let lines = whole_lines(&tree.text, edit.extent());
        let edited = apply(&tree.text, lines.clone(), &edit.changes);
        edited != tree.text[lines.clone()] && seen.insert(fingerprint(&(lines, edited)))
    });
    all
}

/// The edit that gives a first value to each variable that is read before it has one.
pub(crate) fn missing_first_values<'a>(
    tree: &'a Tree,
    variables: &Variables<'a>,
) -> Option<(&'static EditKind, CodeEdit)> {
    let edits = tree
        .nodes()
        .filter_map(|it| first_values::zeroed(it, variables));
    Some((
        &FIRST_VALUE,
        combine(edits.filter(|it| it.1).map(|it| it.0))?,
    ))
}

/// How likely the bug is to be at a node. Code for reading and printing, and to a lesser degree any
/// helper class, has mostly been copied from programs in which it worked.
fn suspiciousness(node: Node<'_>) -> f64 {
    let is_class = |it: &Node<'_>| it.kind().starts_with("class_") && !it.name().is_empty();
    let io_name = regex!(
        r"(?i)scanner|reader|writer|printer|stream|fast_?io|^(read|next)_?(int|long|byte|char|line)"
    );
    let is_io =
        |it: Node<'_>| (it.is(NodeRole::Function) || is_class(&it)) && io_name.is_match(it.name());
    let has_main = |it: Node<'_>| it.text().contains(" main(") || it.text().contains(" solve(");
    match node.outward().find(is_class) {
        _ if node.outward().any(is_io) => 0.05,
        Some(class) if !has_main(class) => 0.4,
        _ => 1.0,
    }
}

/// Joins equal edits of equal code, since code that was copied has its bug in each copy.
fn repeated(tree: &Tree, edits: &[CodeEdit]) -> Vec<CodeEdit> {
    let mut groups: IndexMap<_, Vec<&CodeEdit>> = IndexMap::new();
    let mut surroundings = HashMap::new();
    for edit in edits.iter().filter(|it| it.changes.len() == 1) {
        let around = *surroundings.entry(edit.span.clone()).or_insert_with(|| {
            let node = tree.around(&edit.span);
            let is_long = node.range() != edit.span || node.text().len() > 2;
            if is_long { node } else { node.parent() }
        });
        let (range, new) = &edit.changes[0];
        let key = (around.text(), range.start.wrapping_sub(around.start()), new);
        groups.entry(key).or_default().push(edit);
    }
    let groups = groups.values().filter(|it| (2..=4).contains(&it.len()));
    let together = groups.filter_map(|group| combine(group.iter().copied().cloned()));
    together.map(|edit| edit.times(0.1)).collect()
}
