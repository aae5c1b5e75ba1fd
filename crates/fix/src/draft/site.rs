//! The piece of code that a draft holds twice for an edit: once as it is, and once edited.

use std::ops::Range;

use sharkfuzz_engine::regex;

use crate::edit::Edit;
use crate::syntax::dialect::{Dialect, Family};
use crate::syntax::role::Role;
use crate::syntax::tree::{Node, Tree};
use crate::syntax::variables::{NUMBER, Variables};

#[derive(Clone, PartialEq)]
pub(crate) enum Site {
    /// A statement that declares nothing, or a block.
    Statement(Range<usize>),
    /// An expression, with what must stand before and after each copy so that all have one type.
    Value(Range<usize>, [String; 2]),
    /// The edit needs a build of its own.
    Program,
}

impl Site {
    /// The smallest one that holds the edit.
    pub(crate) fn of<'a>(edit: &Edit, tree: &'a Tree, variables: &Variables<'a>) -> Self {
        let inner = tree.around(&edit.span);
        if tree.dialect.is_python() {
            return Self::Statement(inner.range());
        }
        let site = |node: Node<'a>| match conversion(node, variables) {
            Some(conversion) => Some(Self::Value(node.range(), conversion)),
            None => is_site(node).then(|| Self::Statement(node.range())),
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

/// For each statement, in the order of the text, an edit that ends the program there.
pub(crate) fn probes(tree: &Tree) -> Vec<(Node<'_>, Edit)> {
    let statements = tree.root().inward().filter(|&it| is_site(it));
    statements
        .map(|it| (it, Edit::replace(it, stop(tree.dialect))))
        .collect()
}

/// A statement that ends a program in a way that no other does.
pub(crate) fn stop(dialect: &Dialect) -> &'static str {
    match dialect.family {
        Family::Python => "raise SystemExit(77)",
        Family::C | Family::Cpp => "__builtin__Exit(77);",
        Family::Java => "throw new java.lang.UnknownError();",
        Family::JavaScript => "process.exit(77);",
        Family::Rust => "std::process::exit(77)",
    }
}

/// Whether a statement can be switched as a whole.
pub(crate) fn is_site(node: Node<'_>) -> bool {
    let parent = node.parent();
    // A label must stay next to its loop, and the cases of a switch in its block.
    let is_bound = matches!(parent.kind(), "labeled_statement" | "switch_statement")
        || node.field() == "initializer"
        || node.field() == "condition";
    let calls_constructor = node
        .parts()
        .any(|it| it.kind() == "explicit_constructor_invocation");
    let is_directive = node.is(Role::Simple) && node.parts().all(|it| it.is(Role::Text));
    node.is_statement()
        && (node.is(Role::Block) || !node.has_error())
        && !(is_bound || calls_constructor || is_directive || is_at_compile_time(node))
}

fn is_at_compile_time(node: Node<'_>) -> bool {
    let is_constant = |it: Node<'_>| {
        matches!(it.role(), Role::Function | Role::Declaration)
            && it
                .parts()
                .any(|it| matches!(it.text(), "constexpr" | "consteval"))
    };
    node.outward().any(|it| {
        is_constant(it)
            || regex!("^(const|static)_item").is_match(it.kind())
            || it.text().starts_with("const fn")
    })
}

/// For a condition, or the first value of a variable, what gives any edit of it the same type.
fn conversion<'a>(node: Node<'a>, variables: &Variables<'a>) -> Option<[String; 2]> {
    let around = |before: &str, after: &str| Some([before.to_owned(), after.to_owned()]);
    let family = node.tree.dialect.family;
    if node.has_error()
        || !(node.is_condition() || node.field() == "value")
        || is_at_compile_time(node)
    {
        return None;
    }
    if node.is_condition() {
        // Java must see that `while (true)` never ends.
        return around("!!(", ")").filter(|_| !node.is(Role::Boolean));
    }
    let declarator = node.parent();
    match (family, declarator.kind()) {
        (Family::JavaScript, "variable_declarator") | (Family::Rust, "let_declaration") => {
            return around("(", ")");
        }
        (_, "init_declarator" | "variable_declarator") if !node.is(Role::List) => {}
        _ => return None,
    }
    let variable = variables.named(declarator.parts().next()?.only(Role::Name)?)?;
    let (owner, written) = (variable.owner, variable.owner.child("type")?.text());
    let is_plain = variable.type_name == NUMBER
        || regex!("^(bool|boolean|char|[sS]tring)$").is_match(&variable.type_name);
    let is_static_c = family == Family::C
        && (!owner.is_in_block() && !owner.parent().is(Role::For)
            || owner.text().starts_with("static"));
    let needs_constant = |name: &Node<'_>| {
        let mut places = name
            .outward()
            .take_while(|it| !it.is_statement() || it.is(Role::For));
        *name != variable.name
            && places.any(|it| {
                regex!("array_declarator|template_argument|switch_label|enumerator|static_assert")
                    .is_match(it.kind())
                    || (it.field() == "value" && it.parent().kind() == "case_statement")
                    || (family != Family::Java
                        && it.is(Role::Declaration)
                        && it.text().contains("const"))
            })
    };
    let is_constant = regex!(r"\b(const|final)\b").is_match(owner.text());
    if !is_plain
        || is_static_c
        || matches!(written, "auto" | "var")
        || (is_constant
            && variables
                .mentions(variable.name.text())
                .iter()
                .any(needs_constant))
    {
        return None;
    }
    match family {
        // A cast would take values that the declaration refuses.
        Family::Java => around(&format!("new {written}[]{{"), "}[0]"),
        _ => around(&format!("({written})("), ")"),
    }
}
