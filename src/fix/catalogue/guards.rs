//! Edits that add a condition.

use super::context::{Context, fill};
use crate::fix::edit::{Edit, operand};
use crate::fix::syntax::role::Role;
use crate::fix::syntax::tree::Node;

/// Checks that an index is in range, or that a collection holds something, before it is used.
pub(super) fn on_index<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    if !node.is_condition() && !(node.is(Role::Simple) && node.is_in_block()) {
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
    use crate::fix::syntax::dialect::Family::{Python, Rust};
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

/// Narrows or widens a condition by a test of a variable.
pub(super) fn on_condition<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let is_statement = node.is(Role::Simple)
        && node
            .outward()
            .any(|it| matches!(it.role(), Role::For | Role::While));
    if !(node.is_condition() && !node.is(Role::Boolean) || is_statement && node.is_in_block()) {
        return None;
    }
    let dialect = context.dialect;
    let near = context.numbers_near(node, if is_statement { 3 } else { 6 });
    let mut edits = Vec::new();
    for &(name, weight) in &near {
        let mut tests = vec![
            (format!("{name} > 0"), 2.0),
            (format!("{name} != 0"), 1.0),
            (format!("{name} > 1"), 0.7),
            (format!("{name} >= 0"), 0.7),
        ];
        for &(other, share) in near.iter().filter(|it| it.0 != name && !is_statement) {
            tests.extend(["<", "<="].map(|sign| (format!("{name} {sign} {other}"), share / 2.0)));
            tests.extend((name < other).then(|| (format!("{name} != {other}"), share)));
        }
        for (test, share) in tests {
            let edit = match is_statement {
                true => only_if(&test, node, context).times(0.3),
                false => Edit::replace(
                    node,
                    format!("{test} {} {}", dialect.and, operand(node, dialect.and)),
                ),
            };
            edits.push(edit.times(weight * share));
        }
        let cases = ["0", "1"]
            .into_iter()
            .chain(near.iter().map(|it| it.0).filter(|&it| name < it))
            .filter(|_| !is_statement);
        edits.extend(cases.map(|it| {
            Edit::replace(
                node,
                format!(
                    "{} {} {name} == {it}",
                    operand(node, dialect.or),
                    dialect.or
                ),
            )
            .times(weight / 2.0)
        }));
    }
    let flags = context
        .near(node, |it| it.type_name.starts_with("bool"))
        .into_iter()
        .filter(|_| !is_statement);
    for (name, weight) in flags {
        let with = |not| {
            Edit::replace(
                node,
                format!("{not}{name} {} {}", dialect.and, operand(node, dialect.and)),
            )
            .times(3.0 * weight)
        };
        edits.extend([with(""), with(dialect.not)]);
    }
    Some(edits)
}
