//! Edits that add to an expression, take from it, or rearrange it.

use sharkfuzz_engine::regex;

use super::context::{Context, fill, is_read, is_result};
use crate::edit::{Edit, operand, outermost};
use crate::syntax::dialect::Family;
use crate::syntax::number::value;
use crate::syntax::role::Role;
use crate::syntax::tree::Node;
use crate::syntax::variables::{NUMBER, is_stream};

/// Whether it is a number that is not just a term of a sum, where any change to it is one to the sum.
fn is_whole_sum<'a>(node: Node<'a>, context: &Context<'a>) -> bool {
    let parent = node.parent();
    context.is_number(node)
        && !matches!(parent.operator(), "+" | "-")
        && !parent.is(Role::Unary)
        && !node.is(Role::Parentheses)
}

/// Whether it is a whole value: one that is assigned, passed, printed, compared or used as an index.
fn is_whole<'a>(node: Node<'a>, context: &Context<'a>) -> bool {
    let outside = node.outward().skip(1).find(|it| !it.is(Role::Parentheses));
    is_whole_sum(node, context)
        && !outside.is_some_and(|it| context.variables.is_number(it) && it.is(Role::Binary))
}

fn is_comparison(node: Node<'_>) -> bool {
    regex!("^([<>]=?|[=!]==?)$").is_match(node.operator())
}

pub(super) fn off_by_one<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let parent = node.parent();
    // To add on the left of a comparison is to subtract on its right.
    let has_twin = is_comparison(parent) && node.field() != "right" && node.next().is_some();
    if !is_whole_sum(node, context) || node.is(Role::Number) || has_twin {
        return None;
    }
    let weight = match () {
        () if parent.parent().callee() == "range" || parent.kind().contains("dimensions") => 3.0,
        () if is_result(node) || parent.kind() == "slice" => 1.5,
        () if is_whole(node, context) => 1.0,
        () => 0.5,
    };
    let steps = [(1, 1.0), (-1, 0.8), (2, 0.04), (-2, 0.02)].into_iter();
    Some(
        steps
            .filter_map(|(step, share)| Some(context.add(node, step)?.times(weight * share)))
            .collect(),
    )
}

/// Reduces a result, a stored value or a part of a product.
pub(super) fn modulus<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    if let Some((left, _, right)) = node.operation().filter(|_| node.operator() == "%")
        && left.bare().operator() == "-"
        && !context.dialect.is_python()
    {
        edits.push(context.extend(left.bare(), "+", right.text()));
    }
    for modulus in &context.moduli {
        let reduced = |it: Node<'a>| context.join(&operand(it, "%"), "%", modulus);
        if let Some((left, sign, right)) = node.operation()
            && let Some(sign @ ("+" | "-" | "*")) = sign.text().strip_suffix('=')
        {
            let whole = context.join(left.text(), sign, &operand(right, "*"));
            let whole = context.join(&format!("({whole})"), "%", modulus);
            edits.push(Edit::replace(node, format!("{} = {whole}", left.text())).times(0.4));
        }
        if !context.is_number(node) || value(node).is_some() || node.text() == modulus {
            continue;
        }
        let is_stored = matches!(node.field(), "right" | "value")
            && !node.parent().is(Role::Binary)
            && !node.parent().is(Role::Index);
        let weight = match () {
            () if is_result(node) => 2.0,
            () if is_stored => 0.15,
            () if node.parent().operator() == "*" => 0.1,
            () if is_whole(node, context) && node.is(Role::Binary) => 0.03,
            () => continue,
        };
        if node.operator() != "%" {
            edits.push(Edit::substitute(node, &reduced(node), "%").times(weight));
        }
        if !context.dialect.is_python() && (is_result(node) || node.text().contains('-')) {
            let raised = format!(
                "({})",
                context.join(
                    &if node.operator() == "%" {
                        node.text().to_owned()
                    } else {
                        reduced(node)
                    },
                    "+",
                    modulus
                )
            );
            edits.push(
                Edit::substitute(node, &context.join(&raised, "%", modulus), "%")
                    .times(weight / 3.0),
            );
        }
    }
    Some(edits)
}

/// What a language makes easy to forget.
pub(super) fn conversion<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let is_printed = is_result(node) && !node.parent().is(Role::Return);
    let templates: &[&str] = match (context.dialect.family, node.callee()) {
        (Family::Python, "max" | "min") => {
            let end = node.range().end - 1;
            let has_one = node.arguments().len() == 1;
            let with_default = |it| Edit::new(node, end..end, format!(", default={it}"));
            return has_one.then(|| vec![with_default(0), with_default(-1).times(0.3)]);
        }
        (Family::Python, "input" | "readline") if node.tree.text.contains("readline") => {
            &["{}.strip()"]
        }
        (Family::Python, "pop") if node.arguments().is_empty() => {
            return Some(vec![Edit::replace(node.child("arguments")?, "(0)")]);
        }
        (Family::Python, _) if is_printed && is_read(node) && !node.is(Role::Number) => {
            &["*{}", "''.join({})", "int({})"]
        }
        (Family::Java, "pow" | "sqrt" | "floor" | "ceil") => &["(long) {}", "(int) {}"],
        (Family::C | Family::Cpp, "pow" | "sqrt" | "floor" | "ceil") => &["(long long){}"],
        (Family::Cpp, "size" | "length") if node.parent().is(Role::Binary) => &["(int){}"],
        (Family::JavaScript, "sort") if node.arguments().is_empty() => {
            return Some(vec![Edit::replace(
                node.child("arguments")?,
                "((a, b) => a - b)",
            )]);
        }
        _ => return None,
    };
    Some(
        templates
            .iter()
            .map(|it| Edit::replace(node, fill(it, node)))
            .collect(),
    )
}

/// Two arguments, indices, operands or branches, or two variables throughout a statement.
pub(super) fn swap<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let parts = Vec::from_iter(node.parts());
    let index = |it: Node<'a>| it.only(Role::Index)?.parts().next_back();
    let pairs =
        match node.role() {
            Role::List
                if parts.len() <= 8
                    && !matches!(
                        node.parent().callee(),
                        "min" | "max" | "map" | "range" | "printf" | "scanf"
                    ) =>
            {
                let is_alike = |a, b| {
                    context
                        .variables
                        .type_of(a)
                        .zip(context.variables.type_of(b))
                        .is_none_or(|(a, b)| a == b)
                };
                let pairs = parts.windows(2).map(|it| (it[0], it[1]));
                pairs
                    .filter(|&(a, b)| is_alike(a, b) && b.kind() != "keyword_argument")
                    .collect()
            }
            Role::Index => vec![(index(parts[0])?, index(node)?)],
            Role::Ternary if context.dialect.is_python() => vec![(parts[0], *parts.last()?)],
            Role::Ternary => vec![(node.child("consequence")?, node.child("alternative")?)],
            Role::Binary if is_stream(node) && node.operator() == ">>" => {
                vec![(parts[0].operation()?.2, parts[1])]
            }
            Role::Binary
                if regex!(r"^([-/%]|//|\*\*|<<|>>|in|&&|and)$").is_match(node.operator())
                    && !is_stream(node) =>
            {
                let (left, sign, right) = node.operation()?;
                let swapped = Edit::replace(left, operand(right, sign.text()))
                    .and(Edit::substitute(right, left.text(), outermost(left)));
                return Some(vec![swapped.times(if right.is(Role::Number) {
                    0.1
                } else {
                    0.7
                })]);
            }
            _ => return None,
        };
    Some(pairs.into_iter().map(|(a, b)| Edit::swap(a, b)).collect())
}

/// A term, a clause, an argument, a call or a slice.
pub(super) fn drop_part<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let parts = Vec::from_iter(node.parts());
    let kept = match node.role() {
        Role::List
            if parts.len() >= 2 && node.field() == "arguments" && context.dialect.is_python() =>
        {
            let without = |it: &[Node<'a>]| {
                Edit::new(node, it[0].range().end..it[1].range().end, "").times(0.3)
            };
            return Some(parts.windows(2).map(without).collect());
        }
        // An f-string that labels the answer.
        Role::Text => parts
            .iter()
            .filter_map(|it| it.child("expression"))
            .collect(),
        _ if !is_read(node) && node.field() != "object" && !node.parent().is(Role::Member) => {
            return None;
        }
        Role::Binary if parts.len() > 2 => {
            let (first, last) = (
                parts[0].range().start..parts[1].range().start,
                parts[1].range().end..node.range().end,
            );
            return Some(vec![Edit::new(node, first, ""), Edit::new(node, last, "")]);
        }
        Role::Binary if is_comparison(node) || node.operator().ends_with("in") => return None,
        Role::Binary => parts
            .into_iter()
            .filter(|it| !it.is(Role::Number))
            .collect(),
        Role::Unary | Role::Cast => vec![*parts.last()?],
        Role::Ternary => parts,
        Role::Index if parts.last()?.kind() == "slice" => vec![parts[0]],
        Role::Call => {
            let object = node
                .child("object")
                .or_else(|| node.child("function")?.only(Role::Member)?.parts().next());
            let is_same_type = regex!(
                "^(min|max|abs|int|round|floor|ceil|sorted|reversed|set|list|.?strip|reverse|trim|replace|lower|upper|mod.*)$"
            );
            let kept = node
                .arguments()
                .into_iter()
                .chain(object.filter(|it| it.text() != "Math"));
            kept.filter(|it| {
                is_same_type.is_match(node.callee()) && it.kind() != "keyword_argument"
            })
            .collect()
        }
        _ => return None,
    };
    let weight = if matches!(node.operator(), "and" | "or" | "&&" | "||") {
        1.5
    } else {
        0.7
    };
    Some(
        kept.into_iter()
            .map(|it| Edit::substitute(node, it.text(), outermost(it)).times(weight))
            .collect(),
    )
}

/// One variable for another of its type, at one place or throughout a line.
pub(super) fn variable<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let parent = node.parent();
    let is_member = parent.is(Role::Member) && node.next().is_none();
    if is_member && parent.field() != "function" {
        // The fields of a struct are declared side by side.
        let declared = context
            .variables
            .mentions(node.text())
            .iter()
            .find_map(|&it| context.variables.named(it))?;
        let fields = context.near(declared.name, |it| {
            it.owner.parent() == declared.owner.parent() && it.type_name == declared.type_name
        });
        let later = declared
            .owner
            .parent()
            .inward()
            .filter(|it| it.kind() == "field_identifier" && it.field() == "declarator");
        let names = fields
            .into_iter()
            .map(|it| it.0)
            .chain(later.map(Node::text));
        return Some(names.take(6).map(|it| Edit::replace(node, it)).collect());
    }
    let old = context.variables.named(
        node.only(Role::Name)
            .filter(|it| !is_member && it.field() != "name")?,
    )?;
    if old.name == node || context.variables.mentions(node.text()).len() < 2 {
        return None;
    }
    // Without types, the guess at one is weak wherever any value would do.
    let takes_any = !context.dialect.has_types()
        && !matches!(parent.role(), Role::Index | Role::Member | Role::Binary);
    let takes_any = takes_any || is_result(node);
    let on_line = |it: &&Node<'a>| it.line() == node.line() && **it != old.name;
    let twins = Vec::from_iter(
        context
            .variables
            .mentions(node.text())
            .iter()
            .filter(on_line),
    );
    let mut edits = Vec::new();
    for (name, weight) in context.near(node, |it| it.type_name == old.type_name) {
        // One that is set and never used was most likely meant to be, unless it is a list's length.
        let is_unused =
            context.variables.mentions(name).len() == 1 && !matches!(name, "n" | "N" | "_");
        let weight =
            if is_unused { 4.0 } else { weight } * if old.type_name == NUMBER { 1.0 } else { 1.5 };
        edits.push(Edit::replace(node, name).times(weight));
        if twins.len() > 1 && *twins[0] == node {
            edits.extend(
                Edit::all(twins.iter().map(|&&it| Edit::replace(it, name)))
                    .map(|it| it.times(weight / 2.0)),
            );
        }
    }
    let others = context
        .near(node, |it| takes_any && it.type_name != old.type_name)
        .into_iter();
    edits.extend(
        others
            .take(4)
            .map(|(name, weight)| Edit::replace(node, name).times(weight / 4.0)),
    );
    Some(edits)
}

/// Puts a value in `abs`, `max`, `sorted` or the like, or scales it.
pub(super) fn wrap<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let dialect = context.dialect;
    let around = |templates: &[&str], weight: f64| {
        Vec::from_iter(
            templates
                .iter()
                .map(|it| Edit::replace(node, fill(it, node)).times(weight)),
        )
    };
    if !is_whole_sum(node, context) || node.is(Role::Number) {
        let is_collection =
            is_read(node) && matches!(node.role(), Role::Name | Role::Call) && !node.is_condition();
        let is_input = node.parent().parent().callee() == "map" || node.callee() == "range";
        return (is_collection && !is_input && !context.variables.is_number(node))
            .then(|| around(dialect.around_collection, 0.5));
    }
    let is_difference = node.operator() == "-";
    let weight = if is_result(node) {
        2.0
    } else if is_whole(node, context) {
        0.6
    } else {
        0.2
    };
    let mut edits = around(
        &dialect.around_number[..dialect.around_number.len().min(1)],
        weight * if is_difference { 6.0 } else { 1.0 },
    );
    if node.text().contains(['/', '.']) || node.text().contains("sqrt") {
        edits.extend(around(dialect.around_number, weight));
    }
    let extremes = |other: &str, weight: f64| {
        let templates = Vec::from_iter(
            dialect
                .extremes
                .iter()
                .map(|it| it.replace("{other}", other)),
        );
        Vec::from_iter(
            templates
                .iter()
                .map(|it| Edit::replace(node, fill(it, node)).times(weight)),
        )
    };
    if node.text().contains('-') || is_result(node) {
        let floors = ["0", "1", "0LL"]
            .into_iter()
            .filter(|it| !it.ends_with('L') || dialect.is_c_or_cpp());
        edits.extend(floors.filter_map(|it| {
            extremes(it, weight * if it == "1" { 0.7 } else { 3.0 })
                .into_iter()
                .next()
        }));
    }
    if let Some((target, ..)) = node
        .parent()
        .operation()
        .filter(|_| node.parent().operator() == "=")
    {
        let is_new = context
            .variables
            .named(target)
            .is_some_and(|it| it.name == target);
        edits.extend(extremes(target.text(), 3.0).into_iter().filter(|_| !is_new));
    }
    let negated = format!("-{}", operand(node, "**"));
    edits.extend([
        Edit::substitute(node, &negated, "-").times(weight / 2.0),
        context.extend(node, "*", "2").times(weight / 2.0),
        context
            .extend(node, dialect.divide, "2")
            .times(weight / 3.0),
    ]);
    Some(edits)
}

/// Brings another variable into a value.
pub(super) fn term<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    if !is_whole(node, context) || node.is(Role::Number) {
        return None;
    }
    let mut edits = Vec::new();
    let (most, share) = if is_result(node) {
        (16, 12.0)
    } else {
        (5, 1.0)
    };
    for (name, weight) in context.numbers_near(node, most) {
        let weight = weight * share;
        let signs = [("+", 1.0), ("-", 1.0), ("*", 0.6), ("%", 0.8)];
        edits.extend(
            signs.map(|(sign, share)| context.extend(node, sign, name).times(weight * share)),
        );
        let extremes = context
            .dialect
            .extremes
            .iter()
            .map(|it| fill(&it.replace("{other}", name), node));
        edits.extend(extremes.map(|it| Edit::replace(node, it).times(weight * 0.6)));
    }
    Some(edits)
}
