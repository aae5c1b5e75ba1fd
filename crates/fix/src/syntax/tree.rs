//! A syntax tree from tree-sitter, without its comments, in which each node knows its role.

use std::collections::HashMap;
use std::iter::successors;
use std::ops::Range;

use anyhow::{Context, Result};
use sharkfuzz_engine::regex;
use tree_sitter::Parser;

use super::dialect::{Dialect, Family};
use super::patience::count_step;
use super::role::Role;

/// What lies deeper is one node of this kind. Each edit of a sum of thousands of terms would copy it.
const DEEPEST: usize = 200;
const TOO_DEEP: &str = "too_deep";

pub(crate) struct Tree {
    pub(crate) text: String,
    pub(crate) dialect: &'static Dialect,
    /// In the order of the text, each before its children.
    entries: Vec<Entry>,
}

struct Entry {
    kind: String,
    role: Role,
    field: String,
    is_named: bool,
    has_error: bool,
    range: Range<usize>,
    line: usize,
    parent: Option<usize>,
    children: Vec<usize>,
    /// The number of the first entry that is not within it.
    after: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(crate) tree: &'a Tree,
    number: usize,
}

impl Tree {
    pub(crate) fn parse(text: &str, dialect: &'static Dialect) -> Result<Self> {
        let mut parser = Parser::new();
        parser.set_language(&(dialect.grammar)())?;
        let parsed = parser.parse(without_macros(text, dialect), None);
        let parsed = parsed.context("the parser gave up")?;
        let mut tree = Self {
            text: text.to_owned(),
            dialect,
            entries: Vec::new(),
        };
        let (mut roles, mut cursor) = (HashMap::new(), parsed.walk());
        let mut pending = vec![(parsed.root_node(), "", None, 0)];
        while let Some((node, field, parent, depth)) = pending.pop() {
            let role = *(roles.entry(node.kind_id())).or_insert_with(|| Role::of(node.kind()));
            tree.add(node, role, field, parent);
            let (start, number) = (pending.len(), tree.entries.len() - 1);
            if depth == DEEPEST {
                (tree.entries[number].role, tree.entries[number].kind) =
                    (Role::Other, TOO_DEEP.to_owned());
                continue;
            }
            cursor.reset(node);
            let mut has_child = cursor.goto_first_child();
            while has_child {
                if !cursor.node().kind().contains("comment") {
                    let field = cursor.field_name().unwrap_or_default();
                    pending.push((cursor.node(), field, Some(number), depth + 1));
                }
                has_child = cursor.goto_next_sibling();
            }
            pending[start..].reverse();
        }
        tree.close_entries();
        Ok(tree)
    }

    fn add(&mut self, node: tree_sitter::Node<'_>, role: Role, field: &str, parent: Option<usize>) {
        let (number, mut range) = (self.entries.len(), node.byte_range());
        let text = &self.text[range.clone()];
        let role = match node.kind() {
            _ if !node.is_named() => Role::Other,
            "if_statement" if !regex!(r"^if\b").is_match(text) => Role::For,
            // Its value is one token to the parser.
            "preproc_arg" => {
                let constant = regex!(r"^-?\d[\w.']*\b|^\(?-?\d[\d\s()<+*eL.]*").find_iter(text);
                let is_whole = |rest: &str| rest.trim().is_empty() || rest.trim().starts_with("//");
                match constant.take(1).find(|it| is_whole(&text[it.end()..])) {
                    Some(it) => {
                        range.end = range.start + it.as_str().trim_end().len();
                        Role::Number
                    }
                    None => Role::Other,
                }
            }
            _ => role,
        };
        if let Some(parent) = parent {
            self.entries[parent].children.push(number);
        }
        self.entries.push(Entry {
            kind: node.kind().to_owned(),
            role,
            field: field.to_owned(),
            is_named: node.is_named(),
            has_error: node.has_error(),
            range,
            line: node.start_position().row + 1,
            parent,
            children: Vec::new(),
            after: number + 1,
        });
    }

    fn close_entries(&mut self) {
        for number in (0..self.entries.len()).rev() {
            let (entry, children) = (&self.entries[number], &self.entries[number].children);
            let (Some(&first), Some(&last)) = (children.first(), children.last()) else {
                continue;
            };
            // A block of Python takes in the comments around it.
            let range = match regex!("statement|clause|block|definition").is_match(&entry.kind) {
                true => self.entries[first].range.start..self.entries[last].range.end,
                false => entry.range.clone(),
            };
            let after = self.entries[last].after;
            (self.entries[number].range, self.entries[number].after) = (range, after);
        }
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node {
            tree: self,
            number: 0,
        }
    }

    /// The innermost named node that holds all of the range.
    pub(crate) fn around(&self, range: &Range<usize>) -> Node<'_> {
        let inward = successors(Some(self.root()), |it| {
            it.parts().find(|it| it.holds(range))
        });
        inward.last().unwrap_or(self.root())
    }
}

/// The lines that a range lies on, without the last line end.
pub(crate) fn whole_lines(text: &str, range: Range<usize>) -> Range<usize> {
    let start = text[..range.start].rfind('\n').map_or(0, |it| it + 1);
    let rest = text[range.end..].find('\n');
    start..rest.map_or(text.len(), |it| range.end + it)
}

/// Macros are not expanded, so the commonest are dressed as what they stand for. Offsets stay the same.
fn without_macros(text: &str, dialect: &Dialect) -> String {
    let mut dressed = text.to_owned();
    if dialect.family == Family::Rust {
        for call in regex!(r"\b(print|write|format)(ln)?!").find_iter(text) {
            dressed.replace_range(call.end() - 1..call.end(), " ");
        }
    } else if dialect.is_c_or_cpp() {
        let definitions = regex!(r"#\s*define\s+(\w\w+)\([^)]*\)[\s\\]*(for|rep|REP|FOR)\s*\(");
        let loops = Vec::from_iter(definitions.captures_iter(text).map(|it| it[1].to_owned()));
        for call in regex!(r"(?m)^\s*#.*|\b(\w+)\s*\(").captures_iter(text) {
            // `rep(i, n)` becomes `if (i, n)`, which has the same shape.
            if let Some(name) = call
                .get(1)
                .filter(|it| loops.iter().any(|l| l == it.as_str()))
            {
                dressed.replace_range(name.range(), &format!("{:1$}", "if", name.len()));
            }
        }
    }
    dressed
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        count_step();
        &self.tree.entries[self.number]
    }

    fn at(self, number: usize) -> Self {
        Self { number, ..self }
    }

    /// tree-sitter's name for it.
    pub(crate) fn kind(self) -> &'a str {
        &self.entry().kind
    }

    pub(crate) fn role(self) -> Role {
        self.entry().role
    }

    pub(crate) fn is(self, role: Role) -> bool {
        self.role() == role
    }

    /// The node itself, if it has this role.
    pub(crate) fn only(self, role: Role) -> Option<Self> {
        self.is(role).then_some(self)
    }

    /// What its parent calls it, or nothing.
    pub(crate) fn field(self) -> &'a str {
        &self.entry().field
    }

    pub(crate) fn is_too_deep(self) -> bool {
        self.kind() == TOO_DEEP
    }

    pub(crate) fn has_error(self) -> bool {
        self.entry().has_error
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.entry().range.clone()
    }

    pub(crate) fn holds(self, range: &Range<usize>) -> bool {
        self.range().start <= range.start && range.end <= self.range().end
    }

    pub(crate) fn text(self) -> &'a str {
        &self.tree.text[self.range()]
    }

    /// From 1.
    pub(crate) fn line(self) -> usize {
        self.entry().line
    }

    /// The root is its own parent.
    pub(crate) fn parent(self) -> Self {
        self.at(self.entry().parent.unwrap_or(0))
    }

    /// The node itself, and then all that it lies in.
    pub(crate) fn outward(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |it| Some(it.at(it.entry().parent?)))
    }

    /// Operators and brackets too.
    pub(crate) fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.entry().children.iter().map(move |&it| self.at(it))
    }

    /// Its children without operators, brackets and keywords.
    pub(crate) fn parts(self) -> impl DoubleEndedIterator<Item = Self> {
        self.children().filter(|it| it.entry().is_named)
    }

    /// The operators and keywords among its children.
    pub(crate) fn signs(self) -> impl Iterator<Item = Self> {
        self.children().filter(|it| !it.entry().is_named)
    }

    pub(crate) fn child(self, field: &str) -> Option<Self> {
        self.children().find(|it| it.field() == field)
    }

    /// The node itself, and all parts within it, in the order of the text.
    pub(crate) fn inward(self) -> impl Iterator<Item = Self> {
        let all = (self.number..self.entry().after).map(move |it| self.at(it));
        all.filter(|it| it.entry().is_named)
    }

    /// The next part of its parent.
    pub(crate) fn next(self) -> Option<Self> {
        self.parent().parts().find(|it| it.number > self.number)
    }

    /// The left operand, the operator and the right operand of a binary node or an assignment.
    pub(crate) fn operation(self) -> Option<(Self, Self, Self)> {
        let is_operation = matches!(self.role(), Role::Binary | Role::Assignment);
        match self.entry().children[..] {
            [left, sign, right] if is_operation => {
                Some((self.at(left), self.at(sign), self.at(right)))
            }
            _ => None,
        }
    }

    /// The operator of [`Self::operation`], or nothing.
    pub(crate) fn operator(self) -> &'a str {
        self.operation().map_or("", |(_, sign, _)| sign.text())
    }

    /// What stands within its parentheses, or the node itself.
    pub(crate) fn bare(self) -> Self {
        let inside = |it: &Self| it.only(Role::Parentheses)?.parts().next_back();
        successors(Some(self), inside).last().unwrap_or(self)
    }

    /// For a call, the last word of what is called. Otherwise nothing.
    pub(crate) fn callee(self) -> &'a str {
        let called = self.child("function").or(self.child("name"));
        let name = called
            .filter(|_| self.is(Role::Call))
            .map_or("", Self::text);
        name.rsplit(['.', ':']).next().unwrap_or(name)
    }

    /// For a function or a class, what it is called. Otherwise nothing.
    pub(crate) fn name(self) -> &'a str {
        let place = self.child("name").or(self.child("declarator"));
        let name = place.and_then(|it| it.inward().find(|it| it.kind().ends_with("identifier")));
        name.map_or("", Self::text)
    }

    pub(crate) fn arguments(self) -> Vec<Self> {
        let list = self.child("arguments").and_then(|it| it.only(Role::List));
        list.into_iter().flat_map(Self::parts).collect()
    }

    /// Whether it stands directly in a block, or at the top of a script.
    pub(crate) fn is_in_block(self) -> bool {
        let is_script = self.tree.dialect.family == Family::JavaScript;
        self.number > 0
            && (self.parent().is(Role::Block) || (is_script && self.parent().number == 0))
    }

    /// Whether it is a statement that declares nothing, or a block.
    pub(crate) fn is_statement(self) -> bool {
        use Role::{Block, For, Simple};
        let kind = self.kind();
        self.number > 0
            && (matches!(self.role(), Block | Simple)
                || kind.ends_with("_statement")
                || (self.is(For) && kind != "for_expression"))
            && !regex!("import|export|case|global|nonlocal").is_match(kind)
    }

    /// Whether it is the condition of a branch or a loop, less the brackets that those require.
    pub(crate) fn is_condition(self) -> bool {
        let has_brackets = |it: Self| {
            !matches!(self.tree.dialect.family, Family::Python | Family::Rust)
                && it.is(Role::Parentheses)
                && matches!(it.parent().role(), Role::If | Role::While)
        };
        let whole = Some(self.parent()).filter(|&it| has_brackets(it));
        let whole = whole.unwrap_or(self);
        let is_macro = whole.parent().is(Role::For) && whole.is(Role::Parentheses);
        whole.field() == "condition"
            && !has_brackets(self)
            && !is_macro
            && !regex!("declaration|let_|statement").is_match(self.kind())
            && !regex!("switch|preproc").is_match(whole.parent().kind())
    }

    /// The whole lines that it lies on, without the last line end.
    pub(crate) fn lines(self) -> Range<usize> {
        whole_lines(&self.tree.text, self.range())
    }

    /// Whether nothing else is on those lines, but for a comment.
    pub(crate) fn has_own_lines(self) -> bool {
        let (text, range, lines) = (&self.tree.text, self.range(), self.lines());
        text[lines.start..range.start].trim().is_empty()
            && regex!(r"^[\s;]*(#|//|$)").is_match(&text[range.end..lines.end])
    }

    /// The space at the start of its first line.
    pub(crate) fn indent(self) -> &'a str {
        let line = &self.tree.text[self.lines().start..self.range().start];
        &line[..line.len() - line.trim_start().len()]
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}
