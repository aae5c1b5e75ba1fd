//! Edits that put one operator or function in the place of another.

use sharkfuzz_engine::regex;

use super::context::{Context, MaybeEdits, is_read};
use crate::edit::{CodeEdit, combine, insert, operand, precedence, replace, substitute};
use crate::syntax::NodeRole::*;
use crate::syntax::{LanguageId, Node, is_stream};

/// Each row has a token, the tokens that may have been meant, and the weight of those edits.
type TokenTable = &'static [(&'static str, &'static str, f64)];

#[rustfmt::skip]
const COMPARISONS: TokenTable = &[
    ("<", "<=", 2.0), ("<=", "<", 2.0), (">", ">=", 2.0), (">=", ">", 2.0),
    ("<", ">", 0.4), ("<=", ">=", 0.4), (">", "<", 0.4), (">=", "<=", 0.4),
    ("<", "== != >=", 0.1), ("<=", "== >", 0.1), (">", "== != <=", 0.1), (">=", "== <", 0.1),
    ("==", "!= <= >=", 0.5), ("==", "< >", 0.1), ("!=", "==", 0.5), ("!=", "< >", 0.3),
    ("===", "!== == <= >=", 0.5), ("!==", "=== < >", 0.3), ("is", "==", 1.0),
];

#[rustfmt::skip]
const ARITHMETIC: TokenTable = &[
    ("+", "-", 1.5), ("-", "+", 1.5), ("+", "*", 0.5), ("*", "+ %", 0.5), ("%", "*", 0.2), ("/", "% *", 0.5),
    ("//", "% *", 0.5), ("&", "| % ^", 0.7), ("|", "& ^", 0.7), ("^", "| &", 0.7), ("<<", ">>", 0.7), (">>", "<<", 0.7),
    ("**", "*", 0.5), ("+=", "= -=", 1.5), ("-=", "+=", 1.5), ("+=", "*=", 0.3), ("*=", "+= =", 0.7), ("=", "+=", 0.7),
    ("|=", "= ^= &=", 0.7), ("^=", "|=", 0.7), ("++", "--", 0.5), ("--", "++", 0.5),
];

#[rustfmt::skip]
const LOGIC: TokenTable = &[
    ("and", "or", 1.5), ("or", "and", 1.5), ("&&", "||", 1.5), ("||", "&&", 1.5),
    ("True", "False", 1.0), ("False", "True", 1.0), ("true", "false", 1.0), ("false", "true", 1.0),
    ("break", "continue", 2.0), ("continue", "break", 2.0),
];

const PYTHON_DIVISIONS: TokenTable = &[("/", "//", 2.0), ("/=", "//=", 2.0), ("//", "/", 0.5)];

/// Replaces each of a node's operators and keywords by its alternatives.
fn replace_signs(table: TokenTable, node: Node<'_>) -> Vec<CodeEdit> {
    let edits = node.signs().flat_map(|it| replace_token(table, it));
    edits.collect()
}

fn replace_token(table: TokenTable, token: Node<'_>) -> Vec<CodeEdit> {
    let mut edits = Vec::new();
    for &(_, others, weight) in table.iter().filter(|row| row.0 == token.text()) {
        edits.extend(others.split(' ').map(|it| replace(token, it).times(weight)));
    }
    edits
}

pub(super) fn comparison<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    if node.operator() == "=" && node.is_condition() {
        return Some(vec![replace(node.operation()?.1, "==").times(3.0)]);
    }
    let mut edits = replace_signs(COMPARISONS, node.only(Binary)?);
    // Both ends of a range may have been left out, or taken in.
    if !node.parent().is_logical() {
        for [from, to] in [[["<", ">"], ["<=", ">="]], [["<=", ">="], ["<", ">"]]] {
            let signs = node
                .inward()
                .filter(|it| it.is(Binary))
                .flat_map(Node::signs);
            let other = |it: Node<'a>| {
                Some(replace(
                    it,
                    to[from.iter().position(|&sign| sign == it.text())?],
                ))
            };
            let all = Vec::from_iter(signs.filter_map(other));
            edits.extend(
                (all.len() > 1)
                    .then(|| combine(all))
                    .flatten()
                    .map(|it| it.times(0.3)),
            );
        }
    }
    let Some((left, sign, right)) = node.operation() else {
        return Some(edits);
    };
    let is_primitive = |it: Node<'a>| {
        it.is(Number)
            || it.text().starts_with('\'')
            || (it.is(Name) && context.variables.is_number(it))
    };
    let is_java = context.language.id == LanguageId::Java;
    match sign.text() {
        "==" | "!=" if is_java && !is_primitive(left) && !is_primitive(right) => {
            let not = if sign.text() == "!=" { "!" } else { "" };
            let equals = format!("{not}{}.equals({})", operand(left, ""), right.text());
            edits.push(replace(node, &equals).times(2.0));
        }
        "in" => edits.push(replace(sign, "not in").times(0.3)),
        "not in" => edits.push(replace(sign, "in").times(0.3)),
        _ => {}
    }
    Some(edits)
}

pub(super) fn arithmetic<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let is_arithmetic = match node.role() {
        Binary => !is_stream(node) && !node.parts().any(|it| it.is(Text)),
        Update => !node.parent().is(For),
        Assignment => {
            let (left, ..) = node.operation()?;
            !context.variables.is_declared_at(left) && context.variables.is_number(left)
        }
        _ => false,
    };
    let mut edits = replace_signs(if is_arithmetic { ARITHMETIC } else { &[] }, node);
    if let Some((left, sign, right)) = node.operation() {
        match (sign.text(), right.text()) {
            ("%", _) => edits.push(replace(sign, context.language.divide).times(0.5)),
            ("=", _) if right.is_logical() || right.text().starts_with(context.language.not) => {
                edits.extend(["|=", "&="].map(|it| replace(sign, it)));
            }
            ("^", "2") => edits.push(replace(node, &context.join(left.text(), "*", left.text()))),
            _ => {}
        }
    }
    Some(edits)
}

/// Takes Python's other division, or makes a division round up.
pub(super) fn division<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let (left, sign, right) = node.operation()?;
    let mut edits = Vec::new();
    if context.language.is_python() {
        edits = replace_token(PYTHON_DIVISIONS, sign);
    }
    if sign.text() == context.language.divide {
        let plus = |term: &str| context.join(&operand(left, "+"), "+", term);
        let sum = match right.text() {
            "2" => plus("1"),
            _ => context.join(&plus(&operand(right, "+")), "-", "1"),
        };
        edits.push(replace(left, &format!("({sum})")).times(0.5));
    }
    Some(edits)
}

pub(super) fn logic<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    Some(match node.role() {
        Boolean if !node.is_condition() => replace_token(LOGIC, node),
        Binary | Jump => replace_signs(LOGIC, node),
        Name | Call | Index if node.is_condition() || node.parent().is_logical() => {
            vec![replace(node, &[context.language.not, node.text()].concat())]
        }
        _ => return None,
    })
}

/// Takes a function, a class or a constant that is easily mixed up with the one that is written.
pub(super) fn sibling<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let (variables, name) = (context.variables, node.text());
    if !node.kind().ends_with("identifier") || node.parent().is(Function) {
        return None;
    }
    if !node.is_member_name() && variables.named(node).is_some() {
        return None;
    }
    // Where Python imports this name, it must import the new one too.
    let import = variables.mentions(name).iter().find(|it| {
        it.grandparent().kind() == "import_from_statement" && it.parent().field() == "name"
    });
    let import = import.filter(|_| !node.is_member_name());
    // Nearly every program reads and prints with these, and seldom by mistake.
    let common = regex!("^(int|list|len|out|append|Integer|begin|next(Int|Long)?)$");
    let groups = context.language.siblings.iter().map(|it| it.split(' '));
    let mut edits = Vec::new();
    for other in groups
        .filter(|it| it.clone().any(|it| it == name))
        .flatten()
    {
        let mut edit = replace(node, other);
        if let Some(&import) = import.filter(|_| variables.mentions(other).is_empty()) {
            edit = edit.and(replace(import, &format!("{name}, {other}")));
        }
        edits.push(edit.times(if common.is_match(name) { 0.05 } else { 1.0 }));
    }
    Some(edits)
}

/// Adds parentheses, or moves a division behind a multiplication.
pub(super) fn grouping<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let (left, sign, right) = node.only(Binary).filter(|&it| is_read(it))?.operation()?;
    let is_arithmetic = |it: Node<'_>| precedence(it.operator()) != precedence("<");
    let is_bitwise = precedence(sign.text()) == precedence("&");
    let can_regroup =
        |it: Node<'_>| it.is(Binary) && ((is_arithmetic(it) && is_arithmetic(node)) || is_bitwise);
    let enclose = |first: Node<'_>, last: Node<'_>| {
        insert(node, first.start(), "(").and(insert(node, last.end(), ")"))
    };
    let mut edits = Vec::new();
    if let Some((first, inner, second)) = left.operation().filter(|_| can_regroup(left)) {
        if inner.text() != sign.text() || matches!(inner.text(), "-" | "/" | "//") {
            edits.push(enclose(second, right));
        }
        if matches!(inner.text(), "/" | "//") && sign.text() == "*" {
            let product = context.join(first.text(), "*", right.text());
            let quotient = context.join(&product, inner.text(), second.text());
            edits.push(replace(node, &quotient).times(3.0));
        }
    }
    if let Some((first, ..)) = right.operation().filter(|_| can_regroup(right)) {
        edits.push(enclose(left, first));
    }
    Some(edits)
}

/// Moves a bracket of a call, an index or a group past one operand, so that `f(a, b + c)` becomes
/// `f(a, b) + c`, or the other way round.
pub(super) fn moved_bracket<'a>(node: Node<'a>, _: &Context<'a>) -> MaybeEdits {
    let list = match node.role() {
        Call => node.child("arguments")?.only(List)?,
        Index => node
            .last_part()
            .filter(|it| it.kind().ends_with("list"))
            .unwrap_or(node),
        Parentheses => node,
        _ => return None,
    };
    let (last, end) = (list.last_part().filter(|_| is_read(node))?, node.end() - 1);
    let (text, parent) = (&node.tree.text, node.parent());
    let (head, bracket) = (&text[node.start()..last.start()], &text[end..node.end()]);
    let is_arithmetic =
        |it: &Node<'_>| it.is(Binary) && precedence(it.operator()) > precedence("<");
    let is_single = list.parts().count() == 1 || node.is(Index);
    let mut edits = Vec::new();
    if let Some((left, sign, right)) = last.operation().filter(|_| is_arithmetic(&last)) {
        let [before, after] =
            [left.start()..right.start(), left.end()..right.end()].map(|it| &text[it]);
        let closed = format!("{head}{}{bracket}{after}", left.text());
        edits.push(substitute(node, &closed, sign.text()));
        let opened = format!("{before}{head}{}{bracket}", right.text());
        edits.extend(is_single.then(|| substitute(node, &opened, sign.text()).times(0.5)));
    }
    if let Some((left, sign, right)) = parent.operation().filter(|_| is_arithmetic(&parent)) {
        let inner = operand(last, sign.text());
        let moved = match left == node {
            true => format!("{head}{inner}{}{bracket}", &text[node.end()..right.end()]),
            false => format!(
                "{head}{}{inner}{bracket}",
                &text[left.start()..node.start()]
            ),
        };
        edits.extend((left == node || is_single).then(|| replace(parent, &moved)));
    }
    Some(edits)
}
