//! A small change to a source.

use std::ops::Range;

use crate::syntax::role::Role;
use crate::syntax::tree::{Node, whole_lines};

#[derive(Clone)]
pub(super) struct Edit {
    /// Each range, and what takes its place. They are in order, and do not overlap.
    pub(super) changes: Vec<(Range<usize>, String)>,
    /// The code that it is about. The changes reach beyond that only into space and comments.
    pub(super) span: Range<usize>,
    /// How likely it is to be the fix, next to other edits.
    pub(super) weight: f64,
}

impl Edit {
    /// `about` is the node that the range belongs to.
    pub(super) fn new(about: Node<'_>, range: Range<usize>, text: impl Into<String>) -> Self {
        Self {
            changes: vec![(range, text.into())],
            span: about.range(),
            weight: 1.0,
        }
    }

    pub(super) fn replace(node: Node<'_>, text: impl Into<String>) -> Self {
        Self::new(node, node.range(), text)
    }

    /// Puts an expression in the place of another, in parentheses if need be. `sign` is its
    /// outermost operator, or nothing.
    pub(super) fn substitute(node: Node<'_>, text: &str, sign: &str) -> Self {
        let parent = node.parent();
        let is_first = parent.parts().next() == Some(node);
        let outer = match parent.role() {
            Role::Binary => {
                let sign = parent.signs().next().map_or("", Node::text);
                // Parentheses next to a shift or a bit operator spare the reader a doubt.
                let is_unclear = matches!(sign, "<<" | ">>" | "&" | "|" | "^");
                precedence(if is_unclear { "*" } else { sign }) + u8::from(!is_first)
            }
            Role::Unary | Role::Cast => precedence("**"),
            Role::Index | Role::Member | Role::Call if is_first => precedence(""),
            _ => 0,
        };
        match precedence(sign) < outer.min(precedence("")) {
            true => Self::replace(node, format!("({text})")),
            false => Self::replace(node, text),
        }
    }

    pub(super) fn swap(first: Node<'_>, second: Node<'_>) -> Self {
        Self::replace(first, second.text()).and(Self::replace(second, first.text()))
    }

    /// Both at once, less those changes of the other that would overlap.
    pub(super) fn and(mut self, other: Self) -> Self {
        for change in other.changes {
            if !(self.changes.iter()).any(|it| it.0 == change.0 || overlap(&it.0, &change.0)) {
                self.changes.push(change);
            }
        }
        self.changes.sort_by_key(|it| (it.0.start, it.0.end));
        self.span = self.span.start.min(other.span.start)..self.span.end.max(other.span.end);
        self
    }

    /// `None` if there are none.
    pub(super) fn all(edits: impl IntoIterator<Item = Self>) -> Option<Self> {
        edits.into_iter().reduce(Self::and)
    }

    pub(super) fn times(mut self, factor: f64) -> Self {
        self.weight *= factor;
        self
    }

    /// The line of the first change.
    pub(super) fn line(&self, text: &str) -> usize {
        1 + text[..self.changes[0].0.start].matches('\n').count()
    }

    /// The whole lines from the first change to the last.
    pub(super) fn lines(&self, text: &str) -> Range<usize> {
        let last = &self.changes[self.changes.len() - 1];
        whole_lines(text, self.changes[0].0.start..last.0.end)
    }

    pub(super) fn apply(&self, text: &str) -> String {
        self.apply_within(text, 0..text.len())
    }

    /// The edited form of a part of the text, which is widened to hold all changes.
    pub(super) fn apply_within(&self, text: &str, part: Range<usize>) -> String {
        let (mut edited, mut at) = (String::new(), part.start.min(self.changes[0].0.start));
        for (range, new) in &self.changes {
            edited += &text[at..range.start];
            edited += new;
            at = range.end;
        }
        edited + &text[at..part.end.max(at)]
    }
}

pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// The text of a node as an operand of `sign`, in parentheses if need be.
pub(super) fn operand(node: Node<'_>, sign: &str) -> String {
    match precedence(outermost(node)) < precedence(sign) {
        true => format!("({})", node.text()),
        false => node.text().to_owned(),
    }
}

/// The operator of an expression that is applied last, or nothing.
pub(super) fn outermost(node: Node<'_>) -> &str {
    match node.role() {
        Role::Binary => node.signs().next().map_or("", Node::text),
        Role::Ternary | Role::Assignment => "?",
        Role::Unary if node.text().starts_with("not") => "not",
        Role::Unary | Role::Cast => "*",
        _ => "",
    }
}

/// Nothing, as of a name or a call, binds tightest.
pub(super) fn precedence(sign: &str) -> u8 {
    match sign {
        "?" => 1,
        "or" | "||" => 2,
        "and" | "&&" => 3,
        "not" => 4,
        // The languages differ on these, and this order errs towards more parentheses.
        "&" | "|" | "^" | "<<" | ">>" | ">>>" => 5,
        "+" | "-" => 7,
        "*" | "/" | "//" | "%" => 8,
        "**" => 10,
        "" => 12,
        _comparison => 6,
    }
}
