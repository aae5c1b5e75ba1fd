//! What follows for each column from the bounds and rules that speak of it.

use crate::language::{Block, Column, Grammar, Item, LoopKind, Role, RuleKind, Size};

impl Grammar {
    pub(crate) fn find_sizes(&mut self) {
        // Columns depend only on earlier ones, so one sweep backwards sees every chain.
        for id in (0..self.columns.len()).rev() {
            if self.columns[id].role == Role::OpenLength {
                self.columns[id].size = Some(Size::Count);
            }
            let Column {
                role, size, depth, ..
            } = self.columns[id];
            for other in self.columns[id].depends_on.clone() {
                let other = &mut self.columns[other];
                if other.role != Role::Token
                    || other.notation.places > 0
                    || !other.symbols.is_empty()
                {
                    continue;
                }
                if role == Role::Length || size == Some(Size::Count) {
                    other.size = Some(Size::Count);
                } else if other.depth < depth && other.completes.is_empty() {
                    // A column that must be distinct holds labels and needs all its values, so it
                    // is not a size.
                    other.size.get_or_insert(Size::Bound);
                }
            }
        }
    }

    pub(crate) fn find_free_columns(&mut self) {
        let columns = &self.columns;
        let mut is_free: Vec<bool> = columns.iter().map(Column::is_shown).collect();
        let bounds = columns.iter().flat_map(|column| &column.depends_on);
        for &id in bounds.chain(&self.assigned) {
            is_free[id] = false;
        }
        for rule in &self.rules {
            for id in rule.kind.mentions() {
                let is_word = matches!(rule.kind, RuleKind::Distinct(_) | RuleKind::Balanced(..))
                    && !columns[id].is_shown();
                is_free[id + usize::from(is_word)] = false;
            }
        }
        bind_before_closing_lines(&self.root, &mut is_free);
        for (column, is_free) in self.columns.iter_mut().zip(is_free) {
            column.is_free = is_free;
        }
    }
}

/// Marks the columns of a loop that a line of constants ends as not free, since their values must
/// not spell that line.
fn bind_before_closing_lines(block: &Block, is_free: &mut [bool]) {
    for item in &block.items {
        match item {
            Item::Loop(of) if of.kind == LoopKind::Lines && !of.until.is_empty() => {
                is_free[of.body.columns.clone()].fill(false)
            }
            Item::Loop(of) => bind_before_closing_lines(&of.body, is_free),
            Item::Either(_, branches) => branches
                .iter()
                .for_each(|it| bind_before_closing_lines(it, is_free)),
            _ => {}
        }
    }
}
