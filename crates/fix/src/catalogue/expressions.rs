//! Edits that add to an expression, take from it, or rearrange it.

use sharkfuzz_engine::regex;

use super::context::{Context, MaybeEdits, fill, is_read, is_result};
use crate::edit::{
    self, CodeEdit, combine, insert, operand, outermost, replace, splice, substitute,
};
use crate::syntax::LanguageId::{C, Cpp, Java, JavaScript, Python};
use crate::syntax::NodeRole::*;
use crate::syntax::number::value;
use crate::syntax::{NUMBER, Node, is_stream};

/// Whether a node is a number, but no term of a sum. To add to a term is to add to the sum.
fn is_whole_sum<'a>(node: Node<'a>, context: &Context<'a>) -> bool {
    let parent = node.parent();
    let is_term = matches!(parent.operator(), "+" | "-") || parent.is(Unary);
    context.is_number(node) && !is_term && !node.is(Parentheses)
}

/// Whether a node is a number that is assigned, passed, printed, compared or used as an index.
fn is_whole<'a>(node: Node<'a>, context: &Context<'a>) -> bool {
    let outside = node.outward().skip(1).find(|it| !it.is(Parentheses));
    is_whole_sum(node, context)
        && !outside.is_some_and(|it| context.variables.is_number(it) && it.is(Binary))
}

fn is_comparison(node: Node<'_>) -> bool {
    regex!("^([<>]=?|[=!]==?)$").is_match(node.operator())
}

/// Puts a node in each of the templates.
fn wrapped(node: Node<'_>, templates: &[&str], weight: f64) -> Vec<CodeEdit> {
    let edit = |template: &&str| replace(node, &fill(template, node)).times(weight);
    templates.iter().map(edit).collect()
}

/// Takes the greater of a node and `other`, and then the lesser.
fn extremes(node: Node<'_>, other: &str, weight: f64) -> impl Iterator<Item = CodeEdit> {
    let templates = node.tree.language.extremes.iter();
    templates.flat_map(move |it| wrapped(node, &[&it.replace("{other}", other)], weight))
}

pub(super) fn off_by_one<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let parent = node.parent();
    // To add on the left of a comparison is to subtract on its right.
    let is_left_side = is_comparison(parent) && node.field() != "right" && node.next().is_some();
    if !is_whole_sum(node, context) || node.is(Number) || is_left_side {
        return None;
    }
    let weight = match () {
        () if parent.parent().callee() == "range" || parent.kind().contains("dimensions") => 3.0,
        () if is_result(node) || parent.kind() == "slice" => 1.5,
        () if is_whole(node, context) => 1.0,
        () => 0.5,
    };
    let edit = |&(step, share): &(i128, f64)| Some(context.add(node, step)?.times(weight * share));
    let steps = [(1, 1.0), (-1, 0.8), (2, 0.04), (-2, 0.02)];
    Some(steps.iter().filter_map(edit).collect())
}

/// Reduces a result, a stored value or a factor by a modulus, or keeps a remainder from being
/// negative.
pub(super) fn modulus<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let (parent, is_reduced) = (node.parent(), node.operator() == "%");
    let mut edits = Vec::new();
    if let Some((left, _, right)) = node.operation().filter(|_| is_reduced && !node.is_python())
        && left.bare().operator() == "-"
    {
        edits.push(context.extend(left.bare(), "+", right.text()));
    }
    for modulus in &context.moduli {
        let reduce = |sum: String| context.join(&format!("({sum})"), "%", modulus);
        if let Some((left, sign, right)) = node.operation()
            && let Some(sign @ ("+" | "-" | "*")) = sign.text().strip_suffix('=')
        {
            let whole = reduce(context.join(left.text(), sign, &operand(right, "*")));
            edits.push(replace(node, &format!("{} = {whole}", left.text())).times(0.4));
        }
        let weight = match () {
            () if !context.is_number(node) || value(node).is_some() => continue,
            () if node.text() == modulus => continue,
            () if is_result(node) => 2.0,
            () if node.is_given_value() && !matches!(parent.role(), Binary | Index) => 0.15,
            () if parent.operator() == "*" => 0.1,
            () if is_whole(node, context) && node.is(Binary) => 0.03,
            () => continue,
        };
        let mut remainder = node.text().to_owned();
        if !is_reduced {
            remainder = context.join(&operand(node, "%"), "%", modulus);
            edits.push(substitute(node, &remainder, "%").times(weight));
        }
        if !node.is_python() && (is_result(node) || node.text().contains('-')) {
            let positive = reduce(context.join(&remainder, "+", modulus));
            edits.push(substitute(node, &positive, "%").times(weight / 3.0));
        }
    }
    Some(edits)
}

/// Adds a cast, a conversion or an argument that the language makes easy to forget.
pub(super) fn conversion<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let is_printed = is_result(node) && !node.parent().is(Return);
    let with_arguments = |list| Some(vec![replace(node.child("arguments")?, list)]);
    let templates: &[&str] = match (context.language.id, node.callee()) {
        (Python, "max" | "min") => {
            let with_default = |it| insert(node, node.end() - 1, &format!(", default={it}"));
            let has_one = node.arguments().len() == 1;
            return has_one.then(|| vec![with_default(0), with_default(-1).times(0.3)]);
        }
        (Python, "input" | "readline") if node.tree.text.contains("readline") => &["{}.strip()"],
        (Python, "pop") if node.arguments().is_empty() => return with_arguments("(0)"),
        (Python, _) if is_printed && node.kind() == "list_splat" => {
            let list = node.last_part()?.text();
            return Some(vec![replace(node, &format!("''.join({list})"))]);
        }
        (Java, _) if is_printed && node.grandparent().callee() == "print" => &["{} + \" \""],
        (Python, _) if is_printed && is_read(node) && !node.is(Number) => {
            &["*{}", "''.join({})", "int({})"]
        }
        (Java, "pow" | "sqrt" | "floor" | "ceil") => &["(long) {}", "(int) {}"],
        (C | Cpp, "pow" | "sqrt" | "floor" | "ceil") => &["(long long){}"],
        (Cpp, "size" | "length") if node.parent().is(Binary) => &["(int){}"],
        (JavaScript, "sort") if node.arguments().is_empty() => {
            return with_arguments("((a, b) => a - b)");
        }
        _ => return None,
    };
    Some(wrapped(node, templates, 1.0))
}

/// Swaps two arguments, indices, operands or branches.
pub(super) fn swap<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let parts = Vec::from_iter(node.parts());
    let index = |it: Node<'a>| it.only(Index)?.last_part();
    let is_left_alone = regex!("^(min|max|map|range|printf|scanf)$");
    let is_ordered = regex!(r"^([-/%]|//|\*\*|<<|>>|in|&&|and)$");
    let (first, second) = match node.role() {
        List if parts.len() <= 8 && !is_left_alone.is_match(node.parent().callee()) => {
            let swap = |pair: &[Node<'a>]| {
                let [a, b] = [pair[0], pair[1]].map(|it| context.variables.type_of(it));
                let are_alike = a.zip(b).is_none_or(|(a, b)| a == b);
                let is_fit = are_alike && pair[1].kind() != "keyword_argument";
                is_fit.then(|| edit::swap(pair[0], pair[1]))
            };
            return Some(parts.windows(2).filter_map(swap).collect());
        }
        Index => (index(parts[0])?, index(node)?),
        Ternary if node.is_python() => (parts[0], *parts.last()?),
        Ternary => (node.child("consequence")?, node.child("alternative")?),
        Binary if is_stream(node) && node.operator() == ">>" => (parts[0].operation()?.2, parts[1]),
        Binary if !is_stream(node) && is_ordered.is_match(node.operator()) => {
            let (left, sign, right) = node.operation()?;
            let weight = if right.is(Number) { 0.1 } else { 0.7 };
            let new_left = replace(left, &operand(right, sign.text()));
            let new_right = substitute(right, left.text(), outermost(left));
            return Some(vec![new_left.and(new_right).times(weight)]);
        }
        _ => return None,
    };
    Some(vec![edit::swap(first, second)])
}

/// Drops a term, a clause, an argument, a call or a slice.
pub(super) fn drop_part<'a>(node: Node<'a>, _: &Context<'a>) -> MaybeEdits {
    let mut parts = Vec::from_iter(node.parts());
    match node.role() {
        List if parts.len() >= 2 && node.field() == "arguments" && node.is_python() => {
            let without = |it: &[Node<'a>]| splice(node, it[0].end()..it[1].end(), "").times(0.3);
            return Some(parts.windows(2).map(without).collect());
        }
        // An f-string may wrap the answer in a label.
        Text => parts = Vec::from_iter(node.parts().filter_map(|it| it.child("expression"))),
        _ if !is_read(node) && node.field() != "object" && !node.parent().is(Member) => {
            return None;
        }
        Binary if parts.len() > 2 => {
            let (first, rest) = (
                parts[0].start()..parts[1].start(),
                parts[1].end()..node.end(),
            );
            return Some(vec![splice(node, first, ""), splice(node, rest, "")]);
        }
        Binary if is_comparison(node) || node.operator().ends_with("in") => return None,
        Binary => parts.retain(|it| !it.is(Number)),
        Unary | Cast => parts = vec![*parts.last()?],
        Ternary => {}
        Index if parts.last()?.kind() == "slice" => parts.truncate(1),
        Call if keeps_type(node.callee()) => {
            let receiver = || node.child("function")?.only(Member)?.first_part();
            let object = node.child("object").or_else(receiver);
            parts = node.arguments();
            parts.extend(object.filter(|it| it.text() != "Math"));
            parts.retain(|it| it.kind() != "keyword_argument");
        }
        _ => return None,
    }
    let weight = if node.is_logical() { 1.5 } else { 0.7 };
    let keep = |it: Node<'a>| substitute(node, it.text(), outermost(it)).times(weight);
    Some(parts.into_iter().map(keep).collect())
}

/// Whether a function's argument can stand in the place of its result.
fn keeps_type(function: &str) -> bool {
    let names = regex!(concat!(
        "^(min|max|abs|int|round|floor|ceil|sorted|reversed?|set|list|.?strip|trim|replace|",
        "lower|upper|mod.*)$"
    ));
    names.is_match(function)
}

/// Replaces a variable by another of its type, at one place or throughout a line.
pub(super) fn variable<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let (variables, parent) = (context.variables, node.parent());
    if node.is_member_name() {
        return other_field(node, context).filter(|_| parent.field() != "function");
    }
    let old = variables.named(node.only(Name).filter(|it| it.field() != "name")?)?;
    let mentions = variables.mentions(node.text());
    if old.name == node || mentions.len() < 2 {
        return None;
    }
    let mut on_line = mentions.to_vec();
    on_line.retain(|&it| it.line() == node.line() && it != old.name);
    let mut edits = Vec::new();
    for (name, weight) in context.near(node, &|it| it.type_name == old.type_name) {
        // A variable that is set and never used was most likely meant to be, unless it is a length.
        let is_unused = variables.mentions(name).len() == 1 && !matches!(name, "n" | "N" | "_");
        let share = if old.type_name == NUMBER { 1.0 } else { 1.5 };
        let weight = if is_unused { 4.0 } else { weight } * share;
        edits.push(replace(node, name).times(weight));
        if on_line.len() > 1 && on_line[0] == node {
            edits.push(combine(on_line.iter().map(|&it| replace(it, name)))?.times(weight / 2.0));
        }
    }
    // Where any value would do, the guess at a type is too weak to rule a variable out.
    let needs_type =
        context.language.has_types() || matches!(parent.role(), Index | Member | Binary);
    if !needs_type || is_result(node) {
        let others = context.near(node, &|it| it.type_name != old.type_name);
        for &(name, weight) in others.iter().take(4) {
            edits.push(replace(node, name).times(weight / 4.0));
        }
    }
    Some(edits)
}

/// Replaces a field of a struct by another that is declared beside it.
fn other_field<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let mentions = context.variables.mentions(node.text());
    let old = mentions
        .iter()
        .find_map(|&it| context.variables.named(it))?;
    let body = old.owner.parent();
    let alike = context.near(old.name, &|it| {
        it.owner.parent() == body && it.type_name == old.type_name
    });
    let is_field = |it: &Node<'_>| it.kind() == "field_identifier" && it.field() == "declarator";
    let all = body.inward().filter(is_field).map(Node::text);
    let names = alike.into_iter().map(|it| it.0).chain(all);
    Some(names.take(6).map(|it| replace(node, it)).collect())
}

/// Puts a value in `abs`, `max`, `sorted` or the like, or scales it.
pub(super) fn wrap<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let (language, text) = (context.language, node.text());
    if !is_whole_sum(node, context) || node.is(Number) {
        let is_value = matches!(node.role(), Name | Call) && is_read(node) && !node.is_condition();
        let is_input = node.grandparent().callee() == "map" || node.callee() == "range";
        let is_collection = is_value && !is_input && !context.variables.is_number(node);
        return is_collection.then(|| wrapped(node, language.around_collection, 0.5));
    }
    let weight = match () {
        () if is_result(node) => 2.0,
        () if is_whole(node, context) => 0.6,
        () => 0.2,
    };
    let absolute = language.around_number.get(..1).unwrap_or_default();
    let share = if node.operator() == "-" { 6.0 } else { 1.0 };
    let mut edits = wrapped(node, absolute, weight * share);
    if text.contains(['/', '.']) || text.contains("sqrt") {
        edits.extend(wrapped(node, language.around_number, weight));
    }
    if text.contains('-') || is_result(node) {
        let mut at_least =
            |floor, share| edits.extend(extremes(node, floor, weight * share).next());
        at_least("0", 3.0);
        at_least("1", 0.7);
        if language.is_c_or_cpp() {
            at_least("0LL", 3.0);
        }
    }
    if let Some((target, sign, _)) = node.parent().operation()
        && sign.text() == "="
        && !context.variables.is_declared_at(target)
    {
        edits.extend(extremes(node, target.text(), 3.0));
    }
    let halved = context.extend(node, language.divide, "2");
    edits.extend([
        substitute(node, &format!("-{}", operand(node, "**")), "-").times(weight / 2.0),
        context.extend(node, "*", "2").times(weight / 2.0),
        halved.times(weight / 3.0),
    ]);
    Some(edits)
}

/// Brings another variable into a value.
pub(super) fn term<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let (most, share) = match () {
        () if !is_whole(node, context) || node.is(Number) => return None,
        () if is_result(node) => (16, 12.0),
        () => (5, 1.0),
    };
    let mut edits = Vec::new();
    for (name, weight) in context.numbers_near(node, most) {
        let weight = weight * share;
        for (sign, share) in [("+", 1.0), ("-", 1.0), ("*", 0.6), ("%", 0.8)] {
            edits.push(context.extend(node, sign, name).times(weight * share));
        }
        edits.extend(extremes(node, name, weight * 0.6));
    }
    Some(edits)
}

/// Takes the item of a list at a position in the place of that position, or the other way round.
pub(super) fn index<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    if !context.is_number(node) {
        return None;
    }
    if let Some(position) = node.only(Index).and_then(Node::last_part) {
        let position = position.inward().find(|it| it.is(Name))?;
        return Some(vec![replace(node, position.text()).times(0.5)]);
    }
    let is_list = regex!(r"^(collection|number\[\])$");
    let lists = context.near(node.only(Name)?, &|it| is_list.is_match(&it.type_name));
    let item = |&(list, weight): &(&str, f64)| {
        replace(node, &format!("{list}[{}]", node.text())).times(weight)
    };
    Some(lists.iter().take(4).map(item).collect())
}

/// Puts a variable in the place of a whole calculation.
pub(super) fn variable_for_whole<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let is_fit = matches!(node.role(), Binary | Index | Call) && is_whole(node, context);
    let names = is_fit.then(|| context.numbers_near(node, 5))?;
    Some(
        names
            .iter()
            .map(|it| replace(node, it.0).times(it.1))
            .collect(),
    )
}
