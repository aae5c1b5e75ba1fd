//! Edits that put one operator or function for another.

use super::context::{Context, is_read};
use crate::edit::{Edit, operand, precedence};
use crate::syntax::dialect::Family;
use crate::syntax::role::Role;
use crate::syntax::tree::Node;
use crate::syntax::variables::is_stream;

/// Each sign, those that may have been meant, and how likely they are.
type Table = &'static [(&'static str, &'static str, f64)];

#[rustfmt::skip]
const COMPARISONS: Table = &[
    ("<", "<=", 2.0), ("<=", "<", 2.0), (">", ">=", 2.0), (">=", ">", 2.0),
    ("<", ">", 0.4), ("<=", ">=", 0.4), (">", "<", 0.4), (">=", "<=", 0.4),
    ("<", "== != >=", 0.1), ("<=", "== >", 0.1), (">", "== != <=", 0.1), (">=", "== <", 0.1),
    ("==", "!= <= >=", 0.5), ("==", "< >", 0.1), ("!=", "==", 0.5), ("!=", "< >", 0.3),
    ("===", "!== == <= >=", 0.5), ("!==", "=== < >", 0.3), ("is", "==", 1.0),
];

#[rustfmt::skip]
const ARITHMETIC: Table = &[
    ("+", "-", 1.5), ("-", "+", 1.5), ("+", "*", 0.5), ("*", "+ %", 0.5), ("%", "*", 0.2), ("/", "% *", 0.5),
    ("//", "% *", 0.5), ("&", "| % ^", 0.7), ("|", "& ^", 0.7), ("^", "| &", 0.7), ("<<", ">>", 0.7), (">>", "<<", 0.7),
    ("**", "*", 0.5), ("+=", "= -=", 1.5), ("-=", "+=", 1.5), ("+=", "*=", 0.3), ("*=", "+= =", 0.7), ("=", "+=", 0.7),
    ("|=", "= ^= &=", 0.7), ("^=", "|=", 0.7), ("++", "--", 0.5), ("--", "++", 0.5),
];

#[rustfmt::skip]
const LOGIC: Table = &[
    ("and", "or", 1.5), ("or", "and", 1.5), ("&&", "||", 1.5), ("||", "&&", 1.5),
    ("True", "False", 1.0), ("False", "True", 1.0), ("true", "false", 1.0), ("false", "true", 1.0),
    ("break", "continue", 2.0), ("continue", "break", 2.0),
];

fn by_table<'a>(table: Table, signs: impl Iterator<Item = Node<'a>>) -> Vec<Edit> {
    let edits = |sign: Node<'a>| {
        let rows = table.iter().filter(move |row| row.0 == sign.text());
        rows.flat_map(move |row| {
            row.1
                .split(' ')
                .map(move |it| Edit::replace(sign, it).times(row.2))
        })
    };
    signs.flat_map(edits).collect()
}

pub(super) fn comparison<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    if node.operator() == "=" && node.is_condition() {
        return Some(vec![Edit::replace(node.operation()?.1, "==").times(3.0)]);
    }
    let is_equality = matches!(node.operator(), "==" | "!=");
    let mut edits = by_table(COMPARISONS, node.only(Role::Binary)?.signs());
    if let Some((left, sign, right)) = node.operation() {
        let is_primitive = |it: Node<'_>| it.is(Role::Number) || it.text().starts_with('\'');
        let is_plain = |it: Node<'a>| {
            is_primitive(it) || (it.is(Role::Name) && context.variables.is_number(it))
        };
        if is_equality
            && context.dialect.family == Family::Java
            && !is_plain(left)
            && !is_plain(right)
        {
            let not = if sign.text() == "!=" { "!" } else { "" };
            let equals = format!("{not}{}.equals({})", operand(left, ""), right.text());
            edits.push(Edit::replace(node, equals).times(2.0));
        }
        match sign.text() {
            "in" => edits.push(Edit::replace(sign, "not in").times(0.3)),
            "not in" => edits.push(Edit::replace(sign, "in").times(0.3)),
            _ => {}
        }
    }
    Some(edits)
}

pub(super) fn arithmetic<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let is_fit = match node.role() {
        Role::Binary => !is_stream(node) && !node.parts().any(|it| it.is(Role::Text)),
        Role::Update => !node.parent().is(Role::For),
        Role::Assignment => {
            let (left, _, _) = node.operation()?;
            let is_new = context
                .variables
                .named(left)
                .is_some_and(|it| it.name == left);
            !is_new && context.variables.is_number(left)
        }
        _ => false,
    };
    let mut edits = by_table(ARITHMETIC, node.signs().filter(|_| is_fit));
    if let Some((left, sign, right)) = node.operation() {
        match sign.text() {
            "%" => edits.push(Edit::replace(sign, context.dialect.divide).times(0.5)),
            "^" if right.text() == "2" => {
                edits.push(Edit::replace(
                    node,
                    context.join(left.text(), "*", left.text()),
                ));
            }
            _ => {}
        }
    }
    Some(edits)
}

/// The other division of Python, or one that rounds up.
pub(super) fn division<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let (left, sign, right) = node.operation()?;
    let mut edits = match context.dialect.is_python() {
        true => by_table(
            &[("/", "//", 2.0), ("/=", "//=", 2.0), ("//", "/", 0.5)],
            node.signs(),
        ),
        false => Vec::new(),
    };
    if sign.text() == context.dialect.divide {
        let sum = context.join(&operand(left, "+"), "+", &operand(right, "+"));
        let sum = match right.text() {
            "2" => context.join(&operand(left, "+"), "+", "1"),
            _ => context.join(&sum, "-", "1"),
        };
        edits.push(Edit::replace(left, format!("({sum})")).times(0.5));
    }
    Some(edits)
}

pub(super) fn logic<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    Some(match node.role() {
        Role::Boolean if !node.is_condition() => by_table(LOGIC, [node].into_iter()),
        Role::Binary | Role::Jump => by_table(LOGIC, node.signs()),
        Role::Name | Role::Call | Role::Index if is_truth(node) => {
            vec![Edit::replace(
                node,
                format!("{}{}", context.dialect.not, node.text()),
            )]
        }
        _ => return None,
    })
}

/// Whether an expression is taken as true or false.
fn is_truth(node: Node<'_>) -> bool {
    node.is_condition() || matches!(node.parent().operator(), "and" | "or" | "&&" | "||")
}

pub(super) fn sibling<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    if !node.kind().ends_with("identifier") || node.parent().is(Role::Function) {
        return None;
    }
    let is_member = node.parent().is(Role::Member) && node.next().is_none();
    if !is_member && context.variables.named(node).is_some() {
        return None;
    }
    // Python must import the other one too.
    let mentions = context.variables.mentions(node.text()).iter();
    let import = mentions.copied().find(|it| {
        it.parent().parent().kind() == "import_from_statement" && it.parent().field() == "name"
    });
    let edit = |other: &str| match import
        .filter(|_| !is_member && context.variables.mentions(other).is_empty())
    {
        Some(it) => {
            Edit::replace(node, other).and(Edit::replace(it, format!("{}, {other}", it.text())))
        }
        None => Edit::replace(node, other),
    };
    let groups = context.dialect.siblings.iter().map(|it| it.split(' '));
    let others = groups
        .filter(|it| it.clone().any(|name| name == node.text()))
        .flatten();
    // Nearly every program reads and prints, and seldom by the wrong function.
    let is_common = matches!(
        node.text(),
        "int"
            | "list"
            | "len"
            | "out"
            | "append"
            | "Integer"
            | "begin"
            | "nextInt"
            | "nextLong"
            | "next"
    );
    let weight = if is_common { 0.05 } else { 1.0 };
    Some(others.map(|other| edit(other).times(weight)).collect())
}

/// Parentheses where there were none, or a division that is made last.
pub(super) fn grouping<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let (left, sign, right) = node
        .only(Role::Binary)
        .filter(|&it| is_read(it))?
        .operation()?;
    let is_arithmetic =
        |it: Node<'_>| it.is(Role::Binary) && precedence(it.operator()) != precedence("<");
    let is_like = |it: Node<'_>| {
        it.is(Role::Binary)
            && ((is_arithmetic(it) && is_arithmetic(node))
                || precedence(sign.text()) == precedence("&"))
    };
    let enclose = |first: Node<'_>, last: Node<'_>| {
        let (start, end) = (first.range().start, last.range().end);
        Edit::new(node, start..start, "(").and(Edit::new(node, end..end, ")"))
    };
    let mut edits = Vec::new();
    if let Some((first, inner, second)) = left.operation().filter(|_| is_like(left)) {
        if inner.text() != sign.text() || matches!(inner.text(), "-" | "/" | "//") {
            edits.push(enclose(second, right));
        }
        if matches!(inner.text(), "/" | "//") && sign.text() == "*" {
            let product = context.join(first.text(), "*", right.text());
            edits.push(
                Edit::replace(node, context.join(&product, inner.text(), second.text())).times(3.0),
            );
        }
    }
    if let Some((first, ..)) = right.operation().filter(|_| is_like(right)) {
        edits.push(enclose(left, first));
    }
    Some(edits)
}
