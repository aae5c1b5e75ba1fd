//! The user's limits on what any program is given.

use anyhow::{Result, anyhow};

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
    /// input is free to choose that.
    pub fn caps(&self, wanted: &[(String, i128)]) -> Result<Caps> {
        let can_cap = |column: &Column| {
            let is_number = column.role == Role::Token && column.symbols.is_empty();
            !column.name.is_empty() && (is_number || column.role == Role::OpenLength)
        };
        let ids = || self.ids(can_cap);
        let cap = |(name, most): &(String, i128)| {
            let Some(id) = ids().find(|&id| self.columns[id].name == *name) else {
                let names: Vec<&str> = ids().map(|id| self.columns[id].name.as_str()).collect();
                return Err(anyhow!(
                    "--max {name}={most}: the problem has no number called {name}; it has {}",
                    names.join(", ")
                ));
            };
            let notation = self.columns[id].notation;
            let cap = most.saturating_mul(notation.unit());
            match least(&self.root, id) {
                Some(least) if least > cap => Err(anyhow!(
                    "--max {name}={most}: {} is at least {}",
                    self.label(id),
                    notation.show(least)
                )),
                _ => Ok((id, cap)),
            }
        };
        wanted.iter().map(cap).collect::<Result<_, _>>().map(Caps)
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
