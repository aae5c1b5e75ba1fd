//! The user's limits on what any program is given.

use anyhow::{Result, bail};

use crate::instance::Instance;
use crate::language::expr::{Expr, Id, Set};
use crate::language::{Block, Column, Description, Item, Role};

/// The greatest value that `--max` allows, for each column that it names.
#[derive(Default)]
pub struct Caps(pub(crate) Vec<(Id, i128)>);

impl Caps {
    /// The first column in which the input has a value over its cap.
    pub(crate) fn first_broken(&self, case: &Instance) -> Option<Id> {
        let is_broken = |it: &&(Id, i128)| case.columns()[it.0].iter().any(|&value| value > it.1);
        self.0.iter().find(is_broken).map(|it| it.0)
    }

    pub fn allow(&self, case: &Instance) -> bool {
        self.first_broken(case).is_none()
    }
}

impl Description {
    /// Turns the names in `--max` into columns. A name means a field's values, or its length if the
    /// input is free to choose that. It means each field of that name, if several branches have one.
    pub fn caps(&self, wanted: &[(String, i128)]) -> Result<Caps> {
        let can_cap = |column: &Column| {
            let is_number = column.role == Role::Token && column.symbols.is_empty();
            !column.name.is_empty() && (is_number || column.role == Role::OpenLength)
        };
        let mut caps = Vec::new();
        for (name, most) in wanted {
            let ids = Vec::from_iter(self.ids(|it| can_cap(it) && it.name == *name));
            if ids.is_empty() {
                let names = self.names(can_cap);
                bail!(
                    "--max {name}={most}: the problem has no number called {name}; it has {names}"
                );
            }
            // A list's values come right after its length.
            for &id in ids.iter().filter(|&&id| !ids.iter().any(|it| it + 1 == id)) {
                let notation = self.columns[id].notation;
                let cap = most.saturating_mul(notation.unit());
                if let Some(least) = least(&self.root, id).filter(|&least| least > cap) {
                    let (label, least) = (self.label(id), notation.show(least));
                    bail!("--max {name}={most}: {label} is at least {least}");
                }
                caps.push((id, cap));
            }
        }
        Ok(Caps(caps))
    }
}

/// The least value of a column, if that is a constant.
pub(crate) fn least(block: &Block, column: Id) -> Option<i128> {
    let of_set = |set: &Set| {
        let lows = set.iter().map(|part| {
            if let Expr::Number(low) = part.low {
                Some(low)
            } else {
                None
            }
        });
        lows.min().flatten()
    };
    block.items.iter().find_map(|item| match item {
        Item::Value(id, set) if *id == column => of_set(set),
        Item::Loop(of) if of.column == column => of_set(&of.lengths),
        Item::Loop(of) => least(&of.body, column),
        Item::Either(_, branches) => branches.iter().find_map(|branch| least(branch, column)),
        _ => None,
    })
}
