//! A small change to a source, and the functions that make one.

use std::ops::Range;

use crate::syntax::NodeRole::*;
use crate::syntax::{Node, overlap};

/// A range of a text, and what takes its place.
pub(crate) type Change = (Range<usize>, String);

#[derive(Clone)]
pub(crate) struct CodeEdit {
    /// At least one change. They are in order and do not overlap.
    pub(crate) changes: Vec<Change>,
    /// The code that the edit is about. The changes reach beyond it only into space and comments.
    pub(crate) span: Range<usize>,
    /// How likely the edit is to be the fix, relative to other edits.
    pub(crate) weight: f64,
}

impl CodeEdit {
    /// Makes both edits at once, without those changes of the other that would overlap.
    pub(crate) fn and(mut self, other: Self) -> Self {
        merge(&mut self.changes, other.changes);
        self.span = self.span.start.min(other.span.start)..self.span.end.max(other.span.end);
        self
    }

    pub(crate) fn times(mut self, factor: f64) -> Self {
        self.weight *= factor;
        self
    }

    /// The range from the start of the first change to the end of the last.
    pub(crate) fn extent(&self) -> Range<usize> {
        self.changes[0].0.start..self.changes[self.changes.len() - 1].0.end
    }

    /// The line of the first change.
    pub(crate) fn line(&self, text: &str) -> usize {
        1 + text[..self.extent().start].matches('\n').count()
    }

    pub(crate) fn apply(&self, text: &str) -> String {
        apply(text, 0..text.len(), &self.changes)
    }
}

/// Puts `text` in the place of a range that belongs to the node `about`.
pub(crate) fn splice(about: Node<'_>, range: Range<usize>, text: &str) -> CodeEdit {
    CodeEdit {
        changes: vec![(range, text.to_owned())],
        span: about.range(),
        weight: 1.0,
    }
}

pub(crate) fn insert(about: Node<'_>, offset: usize, text: &str) -> CodeEdit {
    splice(about, offset..offset, text)
}

pub(crate) fn replace(node: Node<'_>, text: &str) -> CodeEdit {
    splice(node, node.range(), text)
}

pub(crate) fn swap(first: Node<'_>, second: Node<'_>) -> CodeEdit {
    replace(first, second.text()).and(replace(second, first.text()))
}

/// Puts an expression in the place of another, in parentheses if need be. `sign` is the
/// [`outermost`] operator of the new expression.
pub(crate) fn substitute(node: Node<'_>, text: &str, sign: &str) -> CodeEdit {
    let (parent, is_first) = (node.parent(), node.is_first_part());
    let outer = match parent.role() {
        Binary => {
            // Few readers know how shifts and bit operators bind, so their operands get
            // parentheses.
            let is_unclear = matches!(outermost(parent), "<<" | ">>" | "&" | "|" | "^");
            precedence(if is_unclear { "*" } else { outermost(parent) }) + u8::from(!is_first)
        }
        Unary | Cast => precedence("**"),
        Index | Member | Call if is_first => precedence(""),
        _ => 0,
    };
    match precedence(sign) < outer.min(precedence("")) {
        true => replace(node, &format!("({text})")),
        false => replace(node, text),
    }
}

/// Makes all the edits at once. Returns `None` if there are none.
pub(crate) fn combine(edits: impl IntoIterator<Item = CodeEdit>) -> Option<CodeEdit> {
    edits.into_iter().reduce(CodeEdit::and)
}

/// Adds each of the `others` that overlaps no change so far, and keeps the changes in order.
pub(crate) fn merge(changes: &mut Vec<Change>, others: Vec<Change>) {
    for other in others {
        if !(changes.iter()).any(|it| it.0 == other.0 || overlap(&it.0, &other.0)) {
            changes.push(other);
        }
    }
    changes.sort_by_key(|it| (it.0.start, it.0.end));
}

/// The changed form of a part of the text. The part is widened to hold all the changes.
pub(crate) fn apply(text: &str, part: Range<usize>, changes: &[Change]) -> String {
    let (mut changed, mut at) = (String::new(), part.start);
    for (range, new) in changes {
        changed.extend([&text[at.min(range.start)..range.start], new]);
        at = range.end;
    }
    changed + &text[at..part.end.max(at)]
}

/// The text of a node as an operand of `sign`, in parentheses if need be.
pub(crate) fn operand(node: Node<'_>, sign: &str) -> String {
    match precedence(outermost(node)) < precedence(sign) {
        true => format!("({})", node.text()),
        false => node.text().to_owned(),
    }
}

/// The operator of an expression that is applied last, or an empty string if there is none.
pub(crate) fn outermost(node: Node<'_>) -> &str {
    match node.role() {
        Binary => node.signs().next().map_or("", Node::text),
        Ternary | Assignment => "?",
        Unary if node.text().starts_with("not") => "not",
        Unary | Cast => "*",
        _ => "",
    }
}

/// How tightly an operator binds. The empty string stands for a name or a call, and binds tightest.
pub(crate) fn precedence(sign: &str) -> u8 {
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
