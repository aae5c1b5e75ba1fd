//! What the kinds of edit know of the program as a whole, and of its problem.

use sharkfuzz_engine::regex;

use crate::edit::{Edit, operand};
use crate::syntax::dialect::Dialect;
use crate::syntax::number::{spell, value, whole_value};
use crate::syntax::role::Role;
use crate::syntax::tree::{Node, Tree};
use crate::syntax::variables::{NUMBER, Variable, Variables, is_stream};

/// So many variables are tried at one place, the nearest first.
const MOST_VARIABLES: usize = 16;

/// Values that a fix may need, and that the program need not hold.
#[derive(Default)]
pub(crate) struct Hints {
    /// Those of the right program.
    pub(crate) numbers: Vec<i128>,
    /// The strings of the right program, and the words of right answers.
    pub(crate) words: Vec<String>,
    /// Those of the input's sizes and values.
    pub(crate) limits: Vec<i128>,
}

pub(super) struct Context<'a> {
    pub(super) dialect: &'static Dialect,
    pub(super) variables: &'a Variables<'a>,
    pub(super) hints: &'a Hints,
    /// The program's own constants, each once.
    pub(super) numbers: Vec<i128>,
    pub(super) strings: Vec<Node<'a>>,
    /// What a result may have to be reduced by, as it would be written.
    pub(super) moduli: Vec<String>,
    /// What the author puts around an operator.
    space: &'static str,
}

impl<'a> Context<'a> {
    pub(super) fn new(tree: &'a Tree, variables: &'a Variables<'a>, hints: &'a Hints) -> Self {
        let nodes = || tree.root().inward();
        let mut numbers = Vec::from_iter(nodes().filter_map(whole_value));
        numbers.sort_unstable();
        numbers.dedup();
        let sums = nodes().filter(|it| matches!(it.operator(), "+" | "-" | "*"));
        let spacing = |it: Node<'_>| {
            it.operation()
                .map(|(a, b, _)| a.range().end < b.range().start)
        };
        let (spaced, tight): (Vec<_>, Vec<_>) = sums.filter_map(spacing).partition(|&it| it);
        Self {
            dialect: tree.dialect,
            variables,
            hints,
            strings: nodes().filter(|it| it.is(Role::Text)).collect(),
            moduli: moduli(tree, hints),
            numbers,
            space: if spaced.len() >= tight.len() { " " } else { "" },
        }
    }

    /// An operation on two operands, spaced as the author would.
    pub(super) fn join(&self, left: &str, sign: &str, right: &str) -> String {
        format!("{left}{0}{sign}{0}{right}", self.space)
    }

    /// Turns an expression into the left operand of an operation.
    pub(super) fn extend(&self, node: Node<'_>, sign: &str, right: &str) -> Edit {
        Edit::substitute(node, &self.join(&operand(node, sign), sign, right), sign)
    }

    /// Adds to an expression, by changing the constant at its end if it has one.
    pub(super) fn add(&self, node: Node<'_>, amount: i128) -> Option<Edit> {
        if node.is(Role::Number) || (node.is(Role::Unary) && value(node).is_some()) {
            let sum = spell(value(node)? + amount, self.dialect)?;
            return Some(Edit::substitute(
                node,
                &sum,
                if sum.starts_with('-') { "-" } else { "" },
            ));
        }
        let (base, total) = match node.operation() {
            Some((left, sign, right)) if right.is(Role::Number) => {
                match (sign.text(), value(right)) {
                    ("+", Some(old)) => (left, amount + old),
                    ("-", Some(old)) => (left, amount - old),
                    _ => (node, amount),
                }
            }
            _ => (node, amount),
        };
        let sign = if total < 0 { "-" } else { "+" };
        Some(match total {
            0 => Edit::replace(node, base.text()),
            _ => {
                let term = spell(total.abs(), self.dialect)?;
                Edit::substitute(node, &self.join(&operand(base, sign), sign, &term), sign)
            }
        })
    }

    /// Whether it is an expression whose value is used, and which may be a number.
    pub(super) fn is_number(&self, node: Node<'a>) -> bool {
        is_read(node) && !node.is_condition() && self.variables.is_number(node)
    }

    /// The variables at a node, each with a weight that falls with the lines to its nearest use.
    pub(super) fn near(
        &self,
        node: Node<'a>,
        is_fit: impl Fn(&Variable<'a>) -> bool,
    ) -> Vec<(&'a str, f64)> {
        let weigh = |variable: &Variable<'a>| {
            let mentions = self.variables.mentions(variable.name.text()).iter();
            let distance = mentions.map(|it| it.line().abs_diff(node.line())).min();
            (
                variable.name.text(),
                1.0 / (1.0 + distance.unwrap_or(0) as f64 / 4.0),
            )
        };
        let others = self
            .variables
            .visible(node)
            .filter(|it| it.name.text() != node.text());
        let mut near = Vec::from_iter(others.filter(|it| is_fit(it)).map(weigh));
        near.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
        near.dedup();
        near.truncate(MOST_VARIABLES);
        near
    }

    pub(super) fn numbers_near(&self, node: Node<'a>, most: usize) -> Vec<(&'a str, f64)> {
        let mut near = self.near(node, |it| it.type_name == NUMBER);
        near.truncate(most);
        near
    }
}

/// The names of the program's large primes, or else those primes themselves, its own or the right program's.
fn moduli(tree: &Tree, hints: &Hints) -> Vec<String> {
    let is_modulus =
        |it: i128| (10_007..1 << 31).contains(&it) && machine_prime::is_prime(it as u64);
    let constants = tree
        .root()
        .inward()
        .filter(|&it| whole_value(it).is_some_and(is_modulus));
    let spelling = |constant: Node<'_>| {
        let holder = constant.parent();
        let name = ["left", "declarator", "name", "pattern"]
            .iter()
            .find_map(|it| holder.child(it));
        match name.filter(|it| it.is(Role::Name) && !holder.is(Role::Binary)) {
            Some(name) => name.text().to_owned(),
            None => operand(constant, "**"),
        }
    };
    let mut moduli = Vec::from_iter(constants.map(spelling));
    if moduli.is_empty() {
        moduli.extend(
            hints
                .numbers
                .iter()
                .filter(|&&it| is_modulus(it))
                .map(i128::to_string),
        );
    }
    moduli.sort();
    moduli.dedup();
    moduli.truncate(3);
    moduli
}

/// Whether it is an expression whose value is used, so that another could stand in its place.
pub(super) fn is_read(node: Node<'_>) -> bool {
    use Role::{Assignment, Index, Member, Simple, Update};
    let parent = node.parent();
    let is_expression = {
        use Role::{Binary, Call, Cast, Name, Number, Parentheses, Ternary, Unary};
        matches!(
            node.role(),
            Name | Number | Binary | Unary | Ternary | Call | Index | Member | Cast | Parentheses
        )
    };
    let is_other = match (parent.role(), node.field()) {
        (_, "function" | "name" | "declarator" | "type" | "pattern" | "label" | "object") => true,
        (Assignment, "left") | (Update | Simple | Member, _) => true,
        (Index, _) => parent.parts().next() == Some(node),
        (_, "left") if parent.kind().starts_with("for_") => true,
        (_, "left") if parent.kind() == "comma_expression" => {
            node.is(Role::Name) && parent.parent().field() == "condition"
        }
        (_, "condition") => node.is(Role::Parentheses),
        _ => regex!(
            "pattern|parameter|pointer_exp|delete|global|nonlocal|reference|scoped|qualified"
        )
        .is_match(parent.kind()),
    };
    let is_input = is_stream(parent) && (parent.operator() == ">>" || node.field() == "left");
    is_expression && !is_other && !is_input && !is_stream(node)
}

/// Whether it is a statement that prints.
pub(super) fn prints(statement: Node<'_>) -> bool {
    statement.is(Role::Simple)
        && regex!(r"^[\w.:]*(print|cout|puts|write|\.log)").is_match(statement.text())
}

/// Whether an expression is printed or returned as it is.
pub(super) fn is_result(node: Node<'_>) -> bool {
    let parent = node.parent();
    parent.is(Role::Return)
        || is_stream(parent)
        || (parent.is(Role::List) && prints(parent.parent().parent()))
}

/// Fills a template of a [`Dialect`].
pub(super) fn fill(template: &str, node: Node<'_>) -> String {
    match template.contains("{})") {
        true => template.replace("{}", node.bare().text()),
        false => template.replace("{}", &operand(node, "")),
    }
}
