//! What a built-in problem says in code, where the language cannot say it.

use super::{Description, Size};
use crate::draw::style::Magnitude;
use crate::instance::Instance;
use crate::instance::field::FieldValues;
use crate::numbers::Numbers;
use crate::rng::Rng;
use crate::shrink::pass::Pass;

type ShapeHook = Box<dyn Fn(&mut Rng, Magnitude) -> Option<Numbers> + Send + Sync>;
type PassesHook = fn(&Instance) -> Vec<Pass<'_, Numbers>>;

/// Code that a description calls. Each part is optional.
#[derive(Default)]
pub struct Hooks {
    /// The fields that are sizes although they count nothing, such as the rounds of a game.
    pub sizes: &'static [&'static str],
    /// The one field that a bound on cells applies to. Without it, all values but the sizes are cells.
    pub cells: Option<&'static str>,
    /// Roughly how many steps an input takes to solve. Without it, the length of the text stands in.
    pub work: Option<fn(FieldValues<'_>) -> u64>,
    /// Draws an input of a shape that the game calls for, or leaves that magnitude to the description.
    pub shape: Option<ShapeHook>,
    pub rule: Option<CodedRule>,
    /// Shrinking passes, which come before those of the description.
    pub passes: Option<PassesHook>,
}

/// A constraint on the input that is checked by code.
pub struct CodedRule {
    pub check: fn(FieldValues<'_>) -> Result<(), Illegal>,
    /// Turns an input that breaks the rule into the nearest one that keeps it.
    pub nearest: fn(&Instance) -> Numbers,
    /// The field that the rule speaks of, if there is just one. `check` must then also accept every
    /// prefix of a legal input's values, so that an enumeration can count the legal inputs exactly.
    pub field: Option<&'static str>,
}

/// Where and how an input breaks a [`CodedRule`].
pub struct Illegal {
    /// The line of the fault, counted from 0 and without blank lines.
    pub line: usize,
    pub cause: String,
}

impl Description {
    /// Adds code to a description that has just been parsed.
    pub fn with_hooks(self, hooks: Hooks) -> Self {
        self.amend(|grammar| {
            let ruled = hooks.rule.as_ref().and_then(|rule| rule.field);
            for column in &mut grammar.columns {
                if hooks.sizes.contains(&&*column.name) {
                    column.size = Some(Size::Count);
                }
                column.is_free &= ruled != Some(&column.name);
            }
            grammar.hooks = hooks;
        })
    }
}
