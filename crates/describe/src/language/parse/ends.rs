//! Works out how a reader finds the end of a loop whose length is not in the input.

use super::Parser;
use crate::language::diagnostic::Diagnostic;
use crate::language::expr::Expr;
use crate::language::{Item, Loop, LoopKind, Role};

impl Parser<'_> {
    fn is_open(&self, of: &Loop) -> bool {
        self.made.columns[of.column].role == Role::OpenLength
    }

    /// Tells each open `repeat` among the items of a block what ends it.
    pub(crate) fn find_repeat_ends(&self, items: &mut [Item]) -> Result<(), Diagnostic> {
        for place in 0..items.len() {
            let (before, after) = items.split_at_mut(place + 1);
            let of = match &mut before[place] {
                Item::Loop(of) if of.kind == LoopKind::Lines && self.is_open(of) => of,
                _ => continue,
            };
            let error = |cause| Err(Diagnostic::new(self.made.columns[of.column].at, cause));
            if !shows_something(&of.body.items) && self.has_optional(&of.body.items) {
                return error(
                    "a reader could not count lines that may all be empty; put their number in the input, or a field that is never empty among them",
                );
            }
            of.until = self.made.constants(after).cloned().collect();
            let mut rest = after.iter().filter(|item| !item.is_silent());
            match rest.nth(of.until.len()) {
                Some(Item::EndLine) if !of.until.is_empty() => {}
                None if self.scopes.is_empty() => {}
                _ => {
                    return error(
                        "a `repeat` over a range must come last, or before a line of constants such as `0, 0`",
                    );
                }
            }
        }
        Ok(())
    }

    /// Whether the items hold an open list or word that may be empty.
    fn has_optional(&self, items: &[Item]) -> bool {
        items.iter().any(|item| match item {
            Item::Loop(of) if of.kind == LoopKind::Lines => self.has_optional(&of.body.items),
            Item::Loop(of) => self.is_open(of) && may_be_empty(of),
            _ => false,
        })
    }

    /// Tells each open list among the fields of a line or a group what ends it, and refuses the
    /// open lists and words whose end a reader could not find.
    pub(crate) fn find_field_ends(
        &mut self,
        items: &mut [Item],
        ends_line: bool,
    ) -> Result<(), Diagnostic> {
        for place in 0..items.len() {
            let (before, after) = items.split_at_mut(place + 1);
            let of = match &mut before[place] {
                Item::Loop(of) if self.is_open(of) => of,
                _ => continue,
            };
            let (column, is_last) = (&self.made.columns[of.column], ends_line && after.is_empty());
            let at = column.at;
            let error = |cause| Err(Diagnostic::new(at, cause));
            if of.kind == LoopKind::Word {
                if may_be_empty(of) && (!is_last || column.is_joined) {
                    return error(
                        "a word that may be empty must stand by itself at the end of its line; or start its length at a number, 1 or more",
                    );
                }
            } else if !is_last {
                let Some(constant) = self.made.constants(after).next().cloned() else {
                    return error(
                        "a list whose length is not in the input must end its line, or come before a constant such as `-1`",
                    );
                };
                let first = match of.body.items[0] {
                    Item::Value(id, _) if !self.made.columns[id].is_piece() => {
                        &mut self.made.columns[id]
                    }
                    _ => {
                        return error(
                            "the groups of a list that ends at a constant must start with a single value, with no `&`",
                        );
                    }
                };
                first.excluded = first.read(&constant);
                of.until = vec![constant];
            }
        }
        Ok(())
    }
}

fn may_be_empty(of: &Loop) -> bool {
    !(of.lengths.iter()).all(|part| matches!(part.low, Expr::Number(1..)))
}

/// Whether the items are sure to add more than blank lines to the text.
fn shows_something(items: &[Item]) -> bool {
    items.iter().any(|item| match item {
        Item::Value(..) | Item::Either(..) => true,
        Item::Loop(of) => !may_be_empty(of) && shows_something(&of.body.items),
        Item::Check(_) | Item::Assign { .. } | Item::EndLine => false,
    })
}
