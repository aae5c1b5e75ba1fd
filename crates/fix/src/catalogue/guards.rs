//! Edits that add a condition.

use sharkfuzz_engine::regex;

use super::context::{Context, fill};
use crate::edit::{Edit, operand};
use crate::syntax::dialect::Family::{Python, Rust};
use crate::syntax::role::Role;
use crate::syntax::tree::Node;
use crate::syntax::variables::Variable;

/// Checks that an index is in range, or that a collection holds something, before it is used.
pub(super) fn on_index<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let is_statement = node.is(Role::Simple) && node.is_in_block();
    if !node.is_condition() && !is_statement {
        return None;
    }
    let dialect = context.dialect;
    let mut guards: Vec<(String, f64)> = Vec::new();
    for part in node.inward() {
        let first = part
            .child("object")
            .or(part.parts().next())
            .filter(|it| it.is(Role::Name) || it.is(Role::Index));
        let Some(collection) = first.filter(|_| {
            matches!(part.role(), Role::Index | Role::Member) || part.child("object").is_some()
        }) else {
            continue;
        };
        let index = part.only(Role::Index).and_then(|it| it.parts().next_back());
        // C++ has a list of indices.
        let index = index.map(|it| {
            if it.kind().ends_with("list") {
                it.parts().next().unwrap_or(it)
            } else {
                it
            }
        });
        match index.filter(|it| {
            it.kind() != "slice"
                && !it
                    .text()
                    .trim_start_matches('-')
                    .starts_with(|c: char| c.is_ascii_digit())
        }) {
            Some(index) => {
                let position = operand(index, "+");
                guards.extend(
                    dialect
                        .length
                        .iter()
                        .map(|it| (format!("{position} < {}", fill(it, collection)), 1.0)),
                );
                guards.push((
                    format!("{position} >= 0"),
                    if index.text().contains('-') { 2.0 } else { 0.5 },
                ));
                guards.extend(
                    dialect
                        .is_python()
                        .then(|| (format!("{position} in {}", collection.text()), 0.5)),
                );
                let limits = context
                    .numbers_near(node, 8)
                    .into_iter()
                    .filter(|it| it.0.eq_ignore_ascii_case("n") || it.0.eq_ignore_ascii_case("m"));
                guards.extend(limits.flat_map(|(name, _)| {
                    ["<", "<="].map(|sign| (format!("{position} {sign} {name}"), 0.5))
                }));
            }
            None if context.variables.named(collection).is_some() || collection.is(Role::Index) => {
                guards.extend(
                    dialect
                        .is_not_empty
                        .iter()
                        .map(|it| (fill(it, collection), 2.0)),
                );
            }
            None => {}
        }
    }
    let edit = |(guard, weight): (String, f64)| match node.is_condition() {
        true => Edit::replace(
            node,
            format!("{guard} {} {}", dialect.and, operand(node, dialect.and)),
        )
        .times(weight),
        false => only_if(&guard, node, context).times(weight / 3.0),
    };
    Some(guards.into_iter().map(edit).collect())
}

fn only_if(guard: &str, statement: Node<'_>, context: &Context<'_>) -> Edit {
    let text = statement.text();
    Edit::replace(
        statement,
        match context.dialect.family {
            Python => format!("if {guard}: {text}"),
            Rust => format!("if {guard} {{ {text} }}"),
            _ => format!("if ({guard}) {text}"),
        },
    )
}

/// Narrows or widens a condition by a test of a variable, or makes a statement in a loop depend on one.
pub(super) fn on_condition<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let is_in_loop = node
        .outward()
        .any(|it| matches!(it.role(), Role::For | Role::While));
    if node.is(Role::Simple) && node.is_in_block() && is_in_loop {
        let near = context.numbers_near(node, 3).into_iter();
        let tests = near.flat_map(|(name, weight)| against_constants(name, weight * 0.3));
        return Some(
            tests
                .map(|(test, weight)| only_if(&test, node, context).times(weight))
                .collect(),
        );
    }
    if !node.is_condition() || node.is(Role::Boolean) {
        return None;
    }
    let (dialect, near) = (context.dialect, context.numbers_near(node, 5));
    let (mut narrower, mut wider) = (Vec::new(), Vec::new());
    for &(name, weight) in &near {
        narrower.extend(against_constants(name, weight));
        wider.extend(["0", "1"].map(|it| (format!("{name} == {it}"), weight / 2.0)));
        for &(other, share) in near.iter().filter(|it| it.0 != name) {
            narrower.extend(
                ["<", "<="].map(|it| (format!("{name} {it} {other}"), weight * share / 2.0)),
            );
            if name < other {
                narrower.push((format!("{name} != {other}"), weight * share));
                wider.push((format!("{name} == {other}"), weight * share / 2.0));
            }
        }
    }
    // A value that it compares may be a mark for "none".
    for cell in node
        .inward()
        .filter(|&it| it.is(Role::Index) && context.is_number(it))
    {
        let marks = ["-1", "0"].into_iter().chain(
            ["INF", "inf"]
                .into_iter()
                .filter(|it| !context.variables.mentions(it).is_empty()),
        );
        for mark in marks {
            narrower.push((format!("{} != {mark}", cell.text()), 3.0));
            wider.push((format!("{} == {mark}", cell.text()), 1.5));
        }
    }
    for (name, weight) in context.near(node, |it| it.type_name.starts_with("bool")) {
        narrower.extend(["", dialect.not].map(|not| (format!("{not}{name}"), 3.0 * weight)));
    }
    let is_container = |it: &Variable<'a>| {
        regex!("^(std::)?(collection|stack|queue|deque|priority|Deque|ArrayDeque|Stack|Queue)")
            .is_match(&it.type_name)
    };
    for (name, weight) in context.near(node, is_container).into_iter().take(3) {
        for test in dialect.is_not_empty.iter().map(|it| it.replace("{}", name)) {
            let opposite = test
                .strip_prefix('!')
                .map_or(format!("{}{test}", dialect.not), String::from);
            narrower.extend([(test, 3.0 * weight), (opposite, 3.0 * weight)]);
        }
    }
    let (and, or) = (dialect.and, dialect.or);
    let narrower = narrower
        .into_iter()
        .map(|(test, weight)| (format!("{test} {and} {}", operand(node, and)), weight));
    let wider = wider
        .into_iter()
        .map(|(test, weight)| (format!("{} {or} {test}", operand(node, or)), weight));
    Some(
        narrower
            .chain(wider)
            .map(|(text, weight)| Edit::replace(node, text).times(weight))
            .collect(),
    )
}

fn against_constants(name: &str, weight: f64) -> [(String, f64); 4] {
    [("> 0", 2.0), ("!= 0", 1.0), ("> 1", 0.7), (">= 0", 0.7)]
        .map(|(test, share)| (format!("{name} {test}"), weight * share))
}
