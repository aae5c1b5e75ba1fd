//! Edits that add a condition.

use sharkfuzz_engine::regex;

use super::context::{Context, MaybeEdits, fill};
use crate::edit::{CodeEdit, operand, replace, substitute};
use crate::syntax::LanguageId::{Python, Rust};
use crate::syntax::Node;
use crate::syntax::NodeRole::*;
use crate::syntax::number::value;

/// Checks that an index is in range, or that a collection holds something, before it is used.
pub(super) fn on_index<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    if !(node.is_condition() || node.is(Simple) && node.is_in_block()) {
        return None;
    }
    let (language, mut edits) = (context.language, Vec::new());
    let divisor = if node.is_condition() { 1.0 } else { 3.0 };
    let mut guard = |test: String, weight| edits.push(only_if(&test, node).times(weight / divisor));
    for (collection, index) in node.inward().filter_map(access) {
        let Some(index) = index else {
            if context.variables.named(collection).is_some() || collection.is(Index) {
                (language.is_not_empty.iter()).for_each(|it| guard(fill(it, collection), 2.0));
            }
            continue;
        };
        let position = operand(index, "+");
        for length in language.length {
            guard(format!("{position} < {}", fill(length, collection)), 1.0);
        }
        let weight = if index.text().contains('-') { 2.0 } else { 0.5 };
        guard(format!("{position} >= 0"), weight);
        if language.is_python() {
            guard(format!("{position} in {}", collection.text()), 0.5);
        }
        for (name, _) in context.numbers_near(node, 8) {
            if matches!(name, "n" | "N" | "m" | "M") {
                guard(format!("{position} < {name}"), 0.5);
                guard(format!("{position} <= {name}"), 0.5);
            }
        }
    }
    Some(edits)
}

/// The collection that a node indexes or takes a member of, and the index if that is no constant.
fn access(node: Node<'_>) -> Option<(Node<'_>, Option<Node<'_>>)> {
    let first = (node.first_part()).filter(|_| matches!(node.role(), Index | Member));
    let collection = node.child("object").or(first)?;
    let index = node.only(Index).and_then(Node::last_part);
    // The grammar of C++ puts an index in a list.
    let list = index.filter(|it| it.kind().ends_with("list"));
    let index = list.and_then(Node::first_part).or(index);
    let index = index.filter(|it| it.kind() != "slice" && !regex!(r"^-*\d").is_match(it.text()));
    matches!(collection.role(), Name | Index).then_some((collection, index))
}

/// Makes a condition true, or a statement run, only if `test` holds.
fn only_if(test: &str, node: Node<'_>) -> CodeEdit {
    let (language, text) = (node.tree.language, node.text());
    let guarded = match language.id {
        _ if node.is_condition() => [test, language.and, &operand(node, language.and)].join(" "),
        Python => format!("if {test}: {text}"),
        Rust => format!("if {test} {{ {text} }}"),
        _ => format!("if ({test}) {text}"),
    };
    replace(node, &guarded)
}

/// Narrows or widens a condition by a test of a variable, or guards a statement in a loop with one.
pub(super) fn on_condition<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let (mut narrower, mut wider) = (Vec::new(), Vec::new());
    if node.is(Simple) && node.is_in_block() && node.outward().any(Node::is_loop) {
        for (name, weight) in context.numbers_near(node, 3) {
            narrower.extend(against_constants(name, weight * 0.3));
        }
    } else if node.is_condition() && !node.is(Boolean) {
        (narrower, wider) = tests_for_condition(node, context);
    }
    let or = context.language.or;
    let narrow = |(test, weight): (String, f64)| only_if(&test, node).times(weight);
    let widen = |(test, weight): (String, f64)| {
        replace(node, &format!("{} {or} {test}", operand(node, or))).times(weight)
    };
    let edits = narrower.into_iter().map(narrow);
    Some(edits.chain(wider.into_iter().map(widen)).collect())
}

/// The code of each test, with its weight.
type WeightedTests = Vec<(String, f64)>;

/// The tests that may narrow a condition, and those that may widen it.
fn tests_for_condition<'a>(
    node: Node<'a>,
    context: &Context<'a>,
) -> (WeightedTests, WeightedTests) {
    let (language, near) = (context.language, context.numbers_near(node, 5));
    let (mut narrower, mut wider) = (Vec::new(), Vec::new());
    for &(name, weight) in &near {
        narrower.extend(against_constants(name, weight));
        wider.extend(["0", "1"].map(|it| (format!("{name} == {it}"), weight / 2.0)));
        for &(other, share) in near.iter().filter(|it| it.0 != name) {
            let weight = weight * share;
            narrower.extend(["<", "<="].map(|it| (format!("{name} {it} {other}"), weight / 2.0)));
            if name < other {
                narrower.push((format!("{name} != {other}"), weight));
                wider.push((format!("{name} == {other}"), weight / 2.0));
            }
        }
    }
    // A cell that the condition compares may hold a value that stands for "none".
    let mut marks = vec!["-1", "0"];
    let is_defined = |it: &&str| !context.variables.mentions(it).is_empty();
    marks.extend(["INF", "inf"].into_iter().filter(is_defined));
    let cells = node.inward().filter(|it| it.is(Index));
    for cell in cells.filter(|&it| context.is_number(it)).map(Node::text) {
        for mark in &marks {
            narrower.push((format!("{cell} != {mark}"), 3.0));
            wider.push((format!("{cell} == {mark}"), 1.5));
        }
    }
    for (name, weight) in context.near(node, &|it| it.type_name.starts_with("bool")) {
        narrower.extend(["", language.not].map(|not| (format!("{not}{name}"), 3.0 * weight)));
    }
    let container =
        regex!("^(std::)?(collection|stack|queue|deque|priority|Deque|ArrayDeque|Stack|Queue)");
    let containers = context.near(node, &|it| container.is_match(&it.type_name));
    for (name, weight) in containers.into_iter().take(3) {
        for template in language.is_not_empty {
            let test = template.replace("{}", name);
            let negated = format!("{}{test}", language.not);
            let opposite = test.strip_prefix('!').map_or(negated, String::from);
            narrower.extend([(test, 3.0 * weight), (opposite, 3.0 * weight)]);
        }
    }
    (narrower, wider)
}

fn against_constants(name: &str, weight: f64) -> [(String, f64); 4] {
    [("> 0", 2.0), ("!= 0", 1.0), ("> 1", 0.7), (">= 0", 0.7)]
        .map(|(test, share)| (format!("{name} {test}"), weight * share))
}

/// Adds one value to those for which a comparison with a constant holds, or takes one away.
pub(super) fn special_case<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let (left, sign, right) = node.only(Binary)?.operation()?;
    let (tested, old) = value(right)
        .map(|it| (left, it))
        .or_else(|| Some((right, value(left)?)))?;
    let (may_widen, may_narrow) = match sign.text() {
        "==" => (true, false),
        "!=" => (false, true),
        "<" | "<=" | ">" | ">=" => (true, true),
        _ => return None,
    };
    let language = context.language;
    let ways = [
        (may_widen, language.or, "=="),
        (may_narrow, language.and, "!="),
    ];
    let mut edits = Vec::new();
    for (_, join, test) in ways.into_iter().filter(|it| it.0) {
        for (new, weight) in [(0, 1.0), (1, 1.0), (2, 0.4), (-old, 0.3), (old + 1, 0.2)] {
            let both = format!("{} {join} {} {test} {new}", node.text(), tested.text());
            edits.extend((new != old).then(|| substitute(node, &both, join).times(weight)));
        }
    }
    Some(edits)
}
