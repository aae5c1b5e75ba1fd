//! A syntax tree without comments, and the questions that can be asked of its nodes.

use std::iter::successors;
use std::ops::Range;

use sharkfuzz_engine::regex;

use super::cancel::count_step;
use super::language::{LanguageId, LanguageSpec};
use super::range::{covers, whole_lines};
use super::role::NodeRole::{self, *};

/// The kind of a node that stands for code which is nested too deeply to edit.
pub(super) const TOO_DEEP: &str = "too_deep";

pub(crate) struct Tree {
    pub(crate) text: String,
    pub(crate) language: &'static LanguageSpec,
    /// The nodes in the order of the text, each before its children.
    pub(super) all: Vec<NodeData>,
}

pub(super) struct NodeData {
    pub(super) kind: String,
    pub(super) role: NodeRole,
    pub(super) field: String,
    pub(super) is_named: bool,
    pub(super) has_error: bool,
    pub(super) range: Range<usize>,
    pub(super) line: usize,
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
    /// The number of the first later node that is not within this one.
    pub(super) after: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(crate) tree: &'a Tree,
    number: usize,
}

impl Tree {
    pub(crate) fn root(&self) -> Node<'_> {
        Node {
            tree: self,
            number: 0,
        }
    }

    /// All named nodes, in the order of the text.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().inward()
    }

    /// The innermost named node that covers the range.
    pub(crate) fn around(&self, range: &Range<usize>) -> Node<'_> {
        let mut node = self.root();
        while let Some(inner) = node.parts().find(|it| covers(&it.range(), range)) {
            node = inner;
        }
        node
    }
}

impl<'a> Node<'a> {
    fn data(self) -> &'a NodeData {
        count_step();
        &self.tree.all[self.number]
    }

    fn at(self, number: usize) -> Self {
        Self { number, ..self }
    }

    /// The name that tree-sitter has for this kind of node.
    pub(crate) fn kind(self) -> &'a str {
        &self.data().kind
    }

    pub(crate) fn role(self) -> NodeRole {
        self.data().role
    }

    pub(crate) fn is(self, role: NodeRole) -> bool {
        self.role() == role
    }

    /// The node itself, if it has this role.
    pub(crate) fn only(self, role: NodeRole) -> Option<Self> {
        self.is(role).then_some(self)
    }

    /// The name of the parent's field that holds this node, or an empty string.
    pub(crate) fn field(self) -> &'a str {
        &self.data().field
    }

    pub(crate) fn is_too_deep(self) -> bool {
        self.kind() == TOO_DEEP
    }

    pub(crate) fn has_error(self) -> bool {
        self.data().has_error
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.data().range.clone()
    }

    pub(crate) fn start(self) -> usize {
        self.data().range.start
    }

    pub(crate) fn end(self) -> usize {
        self.data().range.end
    }

    /// Whether the other node lies within this one.
    pub(crate) fn holds(self, other: Self) -> bool {
        covers(&self.range(), &other.range())
    }

    pub(crate) fn text(self) -> &'a str {
        &self.tree.text[self.range()]
    }

    /// The line on which the node starts, counted from 1.
    pub(crate) fn line(self) -> usize {
        self.data().line
    }

    /// The root is its own parent.
    pub(crate) fn parent(self) -> Self {
        self.at(self.data().parent.unwrap_or(0))
    }

    pub(crate) fn grandparent(self) -> Self {
        self.parent().parent()
    }

    /// The innermost node with this role that holds this one. That may be the node itself.
    pub(crate) fn enclosing(self, role: NodeRole) -> Option<Self> {
        self.outward().find(|it| it.is(role))
    }

    /// The node itself, and then its ancestors.
    pub(crate) fn outward(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |it| Some(it.at(it.data().parent?)))
    }

    /// All children, including operators, brackets and keywords.
    fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.data().children.iter().map(move |&it| self.at(it))
    }

    /// The named children, which are all but operators, brackets and keywords.
    pub(crate) fn parts(self) -> impl DoubleEndedIterator<Item = Self> {
        self.children().filter(|it| it.data().is_named)
    }

    pub(crate) fn first_part(self) -> Option<Self> {
        self.parts().next()
    }

    pub(crate) fn last_part(self) -> Option<Self> {
        self.parts().next_back()
    }

    pub(crate) fn is_first_part(self) -> bool {
        self.parent().first_part() == Some(self)
    }

    /// The operators, brackets and keywords among the children.
    pub(crate) fn signs(self) -> impl Iterator<Item = Self> {
        self.children().filter(|it| !it.data().is_named)
    }

    pub(crate) fn child(self, field: &str) -> Option<Self> {
        self.children().find(|it| it.field() == field)
    }

    /// The node itself, and all parts within it, in the order of the text.
    pub(crate) fn inward(self) -> impl Iterator<Item = Self> {
        let all = (self.number..self.data().after).map(move |it| self.at(it));
        all.filter(|it| it.data().is_named)
    }

    /// The part of the parent that follows this node.
    pub(crate) fn next(self) -> Option<Self> {
        self.parent().parts().find(|it| it.number > self.number)
    }

    /// The left operand, the operator and the right operand of a binary node or an assignment.
    pub(crate) fn operation(self) -> Option<(Self, Self, Self)> {
        let is_operation = matches!(self.role(), Binary | Assignment);
        match self.data().children[..] {
            [left, sign, right] if is_operation => {
                Some((self.at(left), self.at(sign), self.at(right)))
            }
            _ => None,
        }
    }

    /// The operator of [`Self::operation`], or an empty string.
    pub(crate) fn operator(self) -> &'a str {
        self.operation().map_or("", |(_, sign, _)| sign.text())
    }

    /// Whether the node is an "and" or an "or".
    pub(crate) fn is_logical(self) -> bool {
        matches!(self.operator(), "and" | "or" | "&&" | "||")
    }

    /// The value that an assignment or a declarator gives.
    pub(crate) fn given_value(self) -> Option<Self> {
        self.child("right").or(self.child("value"))
    }

    /// Whether the node may be the [`Self::given_value`] of its parent.
    pub(crate) fn is_given_value(self) -> bool {
        matches!(self.field(), "right" | "value")
    }

    /// What an assignment or a declarator gives a value to.
    pub(crate) fn bound_name(self) -> Option<Self> {
        let fields = ["left", "declarator", "name", "pattern"];
        fields.iter().find_map(|it| self.child(it))
    }

    /// The first name within the node.
    pub(crate) fn first_name(self) -> Option<Self> {
        self.inward().find(|it| it.is(Name))
    }

    /// Whether the node is the `b` of `a.b`.
    pub(crate) fn is_member_name(self) -> bool {
        self.parent().is(Member) && self.next().is_none()
    }

    pub(crate) fn is_loop(self) -> bool {
        matches!(self.role(), For | While)
    }

    pub(crate) fn is_python(self) -> bool {
        self.tree.language.is_python()
    }

    /// The node without any parentheses around it.
    pub(crate) fn bare(self) -> Self {
        let inside = |it: &Self| it.only(Parentheses)?.last_part();
        successors(Some(self), inside).last().unwrap_or(self)
    }

    /// The last word of what a call calls, or an empty string for another node.
    pub(crate) fn callee(self) -> &'a str {
        let called = self.child("function").or(self.child("name"));
        let name = called.filter(|_| self.is(Call)).map_or("", Self::text);
        name.rsplit(['.', ':']).next().unwrap_or(name)
    }

    /// The name of a function or a class, or an empty string.
    pub(crate) fn name(self) -> &'a str {
        let place = self.child("name").or(self.child("declarator"));
        let name = place.and_then(|it| it.inward().find(|it| it.kind().ends_with("identifier")));
        name.map_or("", Self::text)
    }

    pub(crate) fn arguments(self) -> Vec<Self> {
        let list = self.child("arguments").and_then(|it| it.only(List));
        list.into_iter().flat_map(Self::parts).collect()
    }

    /// Whether the node stands directly in a block, or at the top of a script.
    pub(crate) fn is_in_block(self) -> bool {
        let is_script = self.tree.language.id == LanguageId::JavaScript;
        self.number > 0 && (self.parent().is(Block) || (is_script && self.parent().number == 0))
    }

    /// Whether the node is a statement that declares nothing, or a block.
    pub(crate) fn is_statement(self) -> bool {
        let kind = self.kind();
        self.number > 0
            && (matches!(self.role(), Block | Simple)
                || kind.ends_with("_statement")
                || (self.is(For) && kind != "for_expression"))
            && !regex!("import|export|case|global|nonlocal").is_match(kind)
    }

    /// Whether the node is the condition of a branch or a loop, without the brackets that those
    /// require.
    pub(crate) fn is_condition(self) -> bool {
        let has_brackets = |it: Self| {
            !matches!(self.tree.language.id, LanguageId::Python | LanguageId::Rust)
                && it.is(Parentheses)
                && matches!(it.parent().role(), If | While)
        };
        let whole = Some(self.parent()).filter(|&it| has_brackets(it));
        let whole = whole.unwrap_or(self);
        let is_macro = whole.parent().is(For) && whole.is(Parentheses);
        whole.field() == "condition"
            && !has_brackets(self)
            && !is_macro
            && !regex!("declaration|let_|statement").is_match(self.kind())
            && !regex!("switch|preproc").is_match(whole.parent().kind())
    }

    /// The whole lines that the node lies on, without the last line end.
    pub(crate) fn lines(self) -> Range<usize> {
        whole_lines(&self.tree.text, self.range())
    }

    /// Whether nothing else is on the node's lines, but for a comment.
    pub(crate) fn has_own_lines(self) -> bool {
        let (text, range, lines) = (&self.tree.text, self.range(), self.lines());
        text[lines.start..range.start].trim().is_empty()
            && regex!(r"^[\s;]*(#|//|$)").is_match(&text[range.end..lines.end])
    }

    /// The space at the start of the node's first line.
    pub(crate) fn indent(self) -> &'a str {
        let line = &self.tree.text[self.lines().start..self.start()];
        &line[..line.len() - line.trim_start().len()]
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}
