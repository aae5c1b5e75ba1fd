//! Finds the piece of code that a draft holds twice for an edit: once as it is, and once edited.

use std::ops::Range;

use sharkfuzz_engine::regex;

use crate::edit::CodeEdit;
use crate::syntax::LanguageId::{C, Java, JavaScript, Rust};
use crate::syntax::NodeRole::*;
use crate::syntax::{NUMBER, Node, Tree, Variables};

#[derive(Clone, PartialEq)]
pub(crate) enum SwitchSite {
    /// A statement that declares nothing, or a block.
    Statement(Range<usize>),
    /// An expression, with what must stand before and after each copy so that all have one type.
    Value(Range<usize>, [String; 2]),
    /// The whole program, so that the edit needs a build of its own.
    Program,
}

impl SwitchSite {
    /// The smallest site that holds the edit.
    pub(crate) fn of<'a>(edit: &CodeEdit, tree: &'a Tree, variables: &Variables<'a>) -> Self {
        let inner = tree.around(&edit.span);
        if tree.language.is_python() {
            return Self::Statement(inner.range());
        }
        let site = |node: Node<'a>| match conversion(node, variables) {
            Some(conversion) => Some(Self::Value(node.range(), conversion)),
            None => is_switchable(node).then(|| Self::Statement(node.range())),
        };
        inner.outward().find_map(site).unwrap_or(Self::Program)
    }

    pub(crate) fn range(&self) -> Option<Range<usize>> {
        match self {
            Self::Statement(range) | Self::Value(range, _) => Some(range.clone()),
            Self::Program => None,
        }
    }
}

/// Whether a node is a statement that a draft can switch as a whole.
pub(crate) fn is_switchable(node: Node<'_>) -> bool {
    // A label must stay next to its loop, the cases of a switch in its block, and a loop's head
    // whole.
    let is_bound = matches!(
        node.parent().kind(),
        "labeled_statement" | "switch_statement"
    ) || matches!(node.field(), "initializer" | "condition");
    let calls_constructor = (node.parts()).any(|it| it.kind() == "explicit_constructor_invocation");
    let is_directive = node.is(Simple) && node.parts().all(|it| it.is(Text));
    node.is_statement()
        && (node.is(Block) || !node.has_error())
        && !(is_bound || calls_constructor || is_directive || is_at_compile_time(node))
}

fn is_at_compile_time(node: Node<'_>) -> bool {
    let is_keyword = |it: Node<'_>| matches!(it.text(), "constexpr" | "consteval");
    node.outward().any(|it| {
        (matches!(it.role(), Function | Declaration) && it.parts().any(is_keyword))
            || regex!("^(const|static)_item").is_match(it.kind())
            || it.text().starts_with("const fn")
    })
}

/// For a condition or the first value of a variable, the code before and after each copy that gives
/// all copies one type. Other nodes cannot be switched as values, and give `None`.
fn conversion<'a>(node: Node<'a>, variables: &Variables<'a>) -> Option<[String; 2]> {
    let around = |before: &str, after: &str| Some([before.to_owned(), after.to_owned()]);
    let (language, declarator) = (node.tree.language.id, node.parent());
    let is_value = node.is_condition() || node.field() == "value";
    if !is_value || node.has_error() || is_at_compile_time(node) {
        return None;
    }
    match (language, declarator.kind()) {
        // Java must see that `while (true)` never ends.
        _ if node.is_condition() => return around("!!(", ")").filter(|_| !node.is(Boolean)),
        (JavaScript, "variable_declarator") | (Rust, "let_declaration") => return around("(", ")"),
        (_, "init_declarator" | "variable_declarator") if !node.is(List) => {}
        _ => return None,
    }
    let variable = variables.named(declarator.first_part()?.only(Name)?)?;
    let (owner, written) = (variable.owner, variable.owner.child("type")?.text());
    let is_plain = variable.type_name == NUMBER
        || regex!("^(bool|boolean|char|[sS]tring)$").is_match(&variable.type_name);
    let is_global = !owner.is_in_block() && !owner.parent().is(For);
    let is_static_c = language == C && (is_global || owner.text().starts_with("static"));
    let mut mentions = variables.mentions(variable.name.text()).iter();
    let must_be_constant = regex!(r"\b(const|final)\b").is_match(owner.text())
        && mentions.any(|&it| it != variable.name && needs_constant(it));
    match language {
        _ if !is_plain || is_static_c || must_be_constant => None,
        _ if matches!(written, "auto" | "var") => None,
        // In Java a cast would accept values that the declaration refuses.
        Java => around(&format!("new {written}[]{{"), "}[0]"),
        _ => around(&format!("({written})("), ")"),
    }
}

/// Whether a name stands where the compiler may need to know its value.
fn needs_constant(name: Node<'_>) -> bool {
    let kinds = regex!("array_declarator|template_argument|switch_label|enumerator|static_assert");
    let mut places = (name.outward()).take_while(|it| !it.is_statement() || it.is(For));
    places.any(|it| {
        kinds.is_match(it.kind())
            || (it.field() == "value" && it.parent().kind() == "case_statement")
            || (it.tree.language.id != Java && it.is(Declaration) && it.text().contains("const"))
    })
}
