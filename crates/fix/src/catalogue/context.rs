//! What the kinds of edit know of the whole program and of its problem, and the helpers they share.

use sharkfuzz_engine::regex;

use crate::edit::{CodeEdit, operand, replace, substitute};
use crate::syntax::NodeRole::*;
use crate::syntax::number::{spell, value, whole_value};
use crate::syntax::{LanguageSpec, NUMBER, Node, SourceVariable, Tree, Variables, is_stream};

/// The most variables that are tried at one place. The nearest come first.
const MOST_VARIABLES: usize = 16;

/// The edits of one kind at one node, or `None` if the kind does not apply there.
pub(super) type MaybeEdits = Option<Vec<CodeEdit>>;

/// Values that a fix may need, although the program does not hold them.
pub(crate) struct Hints {
    /// The constants of the right program.
    pub(crate) numbers: Vec<i128>,
    /// The strings of the right program, and the words of right answers.
    pub(crate) words: Vec<String>,
    /// The upper limits of the input's sizes and values.
    pub(crate) limits: Vec<i128>,
}

pub(super) struct Context<'a> {
    pub(super) language: &'static LanguageSpec,
    pub(super) variables: &'a Variables<'a>,
    pub(super) hints: &'a Hints,
    /// The program's own constants, sorted and each once.
    pub(super) numbers: Vec<i128>,
    pub(super) strings: Vec<Node<'a>>,
    /// The code for each modulus by which a result may have to be reduced.
    pub(super) moduli: Vec<String>,
    /// What the program's author puts around an operator.
    space: &'static str,
}

impl<'a> Context<'a> {
    pub(super) fn new(tree: &'a Tree, variables: &'a Variables<'a>, hints: &'a Hints) -> Self {
        let mut numbers = Vec::from_iter(tree.nodes().filter_map(whole_value));
        numbers.sort_unstable();
        numbers.dedup();
        let mut votes_for_space = 0;
        for (left, sign, _) in tree.nodes().filter_map(Node::operation) {
            if matches!(sign.text(), "+" | "-" | "*") {
                votes_for_space += if left.end() < sign.start() { 1 } else { -1 };
            }
        }
        Self {
            language: tree.language,
            variables,
            hints,
            strings: tree.nodes().filter(|it| it.is(Text)).collect(),
            moduli: moduli(tree, hints),
            numbers,
            space: if votes_for_space >= 0 { " " } else { "" },
        }
    }

    /// Writes an operation on two operands, spaced as the author would.
    pub(super) fn join(&self, left: &str, sign: &str, right: &str) -> String {
        format!("{left}{0}{sign}{0}{right}", self.space)
    }

    /// Turns an expression into the left operand of an operation.
    pub(super) fn extend(&self, node: Node<'_>, sign: &str, right: &str) -> CodeEdit {
        substitute(node, &self.join(&operand(node, sign), sign, right), sign)
    }

    /// Replaces an expression by a number, if the language has a literal for that.
    pub(super) fn with_value(&self, node: Node<'_>, number: i128) -> Option<CodeEdit> {
        let sign = if number < 0 { "-" } else { "" };
        Some(substitute(node, &spell(number, self.language)?, sign))
    }

    /// Adds to an expression, by changing the constant at its end if it has one.
    pub(super) fn add(&self, node: Node<'_>, amount: i128) -> Option<CodeEdit> {
        if node.is(Number) || (node.is(Unary) && value(node).is_some()) {
            return self.with_value(node, value(node)? + amount);
        }
        let last_term = node.operation().and_then(|it| value(it.2.only(Number)?));
        let (base, total) = match (node.operator(), last_term) {
            ("+", Some(old)) => (node.operation()?.0, amount + old),
            ("-", Some(old)) => (node.operation()?.0, amount - old),
            _ => (node, amount),
        };
        if total == 0 {
            return Some(replace(node, base.text()));
        }
        let sign = if total < 0 { "-" } else { "+" };
        let term = spell(total.abs(), self.language)?;
        let sum = self.join(&operand(base, sign), sign, &term);
        Some(substitute(node, &sum, sign))
    }

    /// Whether a node is an expression whose value is used, and which may be a number.
    pub(super) fn is_number(&self, node: Node<'a>) -> bool {
        is_read(node) && !node.is_condition() && self.variables.is_number(node)
    }

    /// The other variables that are visible at a node and pass `is_fit`. The weight of each falls
    /// with the number of lines to its nearest use.
    pub(super) fn near(
        &self,
        node: Node<'a>,
        is_fit: &dyn Fn(&SourceVariable<'a>) -> bool,
    ) -> Vec<(&'a str, f64)> {
        let weigh = |name: &'a str| {
            let mentions = self.variables.mentions(name).iter();
            let distance = mentions.map(|it| it.line().abs_diff(node.line())).min();
            (name, 1.0 / (1.0 + distance.unwrap_or(0) as f64 / 4.0))
        };
        let fit = self.variables.visible(node).filter(|it| is_fit(it));
        let names = fit.map(|it| it.name.text()).filter(|&it| it != node.text());
        let mut near = Vec::from_iter(names.map(weigh));
        near.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
        near.dedup();
        near.truncate(MOST_VARIABLES);
        near
    }

    pub(super) fn numbers_near(&self, node: Node<'a>, most: usize) -> Vec<(&'a str, f64)> {
        let mut near = self.near(node, &|it| it.type_name == NUMBER);
        near.truncate(most);
        near
    }
}

/// The program's large primes, by name where they have one. With none, the right program's are
/// taken.
fn moduli(tree: &Tree, hints: &Hints) -> Vec<String> {
    let is_modulus =
        |it: &i128| (10_007..1 << 31).contains(it) && machine_prime::is_prime(*it as u64);
    let code = |constant: Node<'_>| {
        whole_value(constant).filter(is_modulus)?;
        let holder = constant.parent();
        let name = (holder.bound_name()).filter(|it| it.is(Name) && !holder.is(Binary));
        Some(name.map_or_else(|| operand(constant, "**"), |it| it.text().to_owned()))
    };
    let mut moduli = Vec::from_iter(tree.nodes().filter_map(code));
    if moduli.is_empty() {
        let primes = hints.numbers.iter().filter(|it| is_modulus(it));
        moduli.extend(primes.map(i128::to_string));
    }
    moduli.sort();
    moduli.dedup();
    moduli.truncate(3);
    moduli
}

/// Whether a node is an expression whose value is used, so that another could stand in its place.
pub(super) fn is_read(node: Node<'_>) -> bool {
    let parent = node.parent();
    let is_expression = matches!(
        node.role(),
        Name | Number | Binary | Unary | Ternary | Call | Index | Member | Cast | Parentheses
    );
    let names_only =
        regex!("pattern|parameter|pointer_exp|delete|global|nonlocal|reference|scoped|qualified");
    let is_other = match (parent.role(), node.field()) {
        (_, "function" | "name" | "declarator" | "type" | "pattern" | "label" | "object") => true,
        (Assignment, "left") | (Update | Simple | Member, _) => true,
        (Index, _) => node.is_first_part(),
        (_, "left") if parent.kind().starts_with("for_") => true,
        (_, "left") if parent.kind() == "comma_expression" => {
            node.is(Name) && parent.parent().field() == "condition"
        }
        (_, "condition") => node.is(Parentheses),
        _ => names_only.is_match(parent.kind()),
    };
    let is_input = is_stream(parent) && (parent.operator() == ">>" || node.field() == "left");
    is_expression && !is_other && !is_input && !is_stream(node)
}

/// Whether a node is a statement that prints.
pub(super) fn prints(node: Node<'_>) -> bool {
    node.is(Simple) && regex!(r"^[\w.:]*(print|cout|puts|write|\.log)").is_match(node.text())
}

/// Whether an expression is printed or returned as it is.
pub(super) fn is_result(node: Node<'_>) -> bool {
    let parent = node.parent();
    parent.is(Return) || is_stream(parent) || (parent.is(List) && prints(parent.grandparent()))
}

/// Puts the code of a node in a template of a [`LanguageSpec`].
pub(super) fn fill(template: &str, node: Node<'_>) -> String {
    match template.contains("{})") {
        true => template.replace("{}", node.bare().text()),
        false => template.replace("{}", &operand(node, "")),
    }
}

/// Keeps the `most` edits of the greatest weight.
pub(super) fn likeliest(mut edits: Vec<CodeEdit>, most: usize) -> Vec<CodeEdit> {
    edits.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    edits.truncate(most);
    edits
}
