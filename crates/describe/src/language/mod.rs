//! The description language: the columns, blocks and rules that a description consists of, the
//! parser that makes them ([`parse`]), and the bounds that follow from them ([`interval`]).
//!
//! A *column* holds the values of one field, or of something that the text does not show, such as
//! the lengths of a loop. A *block* lists what comes in the text, in order.

pub(crate) mod brackets;
pub(crate) mod diagnostic;
pub(crate) mod expr;
pub(crate) mod hooks;
pub(crate) mod interval;
pub(crate) mod notation;
mod parse;

use std::ops::{Deref, Range};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;

use crate::bytes::Layout;
use crate::text::Text;
use brackets::Brackets;
use expr::{Expr, Id, Index, Set, Sum, Values};
use hooks::Hooks;
use notation::Notation;

/// The most values (numbers, letters and lengths) that one input may hold.
pub(crate) const MOST_VALUES: usize = 5_000_000;

/// The default limit on the steps for finding one legal case. It is a few seconds' work, and enough
/// for the largest input.
const GENERATOR_STEPS: usize = 100_000_000;

/// For each column, its values. They are `i128`, to hold both signed and unsigned 64-bit numbers.
pub(crate) type Columns = Vec<Vec<i128>>;

/// Says which inputs of a problem are legal. Clones are cheap, since they share their data.
#[derive(Clone)]
pub struct Description(pub(crate) Arc<Grammar>);

impl Deref for Description {
    type Target = Grammar;

    fn deref(&self) -> &Grammar {
        &self.0
    }
}

/// What the parser makes of a description.
// Each instance changes the count of the `Arc`, so the fields must not share its cache line.
#[repr(align(128))]
#[derive(Default)]
pub struct Grammar {
    /// The text that holds the description, for errors to point into.
    pub(crate) source: Text,
    pub(crate) root: Block,
    pub(crate) columns: Vec<Column>,
    pub(crate) rules: Vec<Rule>,
    /// For each value that a walk keeps besides the columns, whether a statement changes it.
    pub(crate) variables: Vec<bool>,
    /// The columns that variables are worked out from.
    assigned: Vec<Id>,
    /// How much work may go into finding one legal case.
    pub(crate) most_steps: usize,
    /// Whether the text alone says when some loop of lines or of groups ends.
    pub(crate) has_open_block: bool,
    pub(crate) large_draws: LargeDraws,
    pub(crate) hooks: Hooks,
    pub(crate) layout: OnceLock<Layout>,
    /// The values of the simplest input, or the error that the search for it ended with.
    pub(crate) simplest: OnceLock<Result<Columns, String>>,
}

/// How the draws of large cases have gone.
#[derive(Default)]
pub(crate) struct LargeDraws {
    pub(crate) all: AtomicUsize,
    pub(crate) made_smaller: AtomicUsize,
    /// The first rule that forced a large case to be drawn smaller.
    pub(crate) rule: OnceLock<usize>,
}

/// A field, or something that is recorded like one although the text does not show it.
#[derive(Default)]
pub(crate) struct Column {
    /// The field's name. It is empty for a constant, a `repeat` and an `either`.
    pub(crate) name: String,
    /// The byte offset of the declaration in the problem file.
    pub(crate) at: usize,
    pub(crate) role: Role,
    /// The letters or words that values stand for. Empty for numbers.
    pub(crate) symbols: IndexSet<String>,
    pub(crate) notation: Notation,
    /// Whether `&` joins the field to the one before it. For letters, this is set on the column of
    /// their lengths.
    pub(crate) is_joined: bool,
    /// Where the field's text ends. For letters, this is set on the column of their lengths.
    pub(crate) extent: Extent,
    /// The value that the field cannot have, since it would read as the constant that ends its list.
    pub(crate) excluded: Option<i128>,
    /// Whether an open length must be even, since a balanced word has only brackets.
    pub(crate) is_even: bool,
    /// The columns that the bounds of the values, or of a loop's length, depend on.
    pub(crate) depends_on: Vec<Id>,
    /// How many loops and branches enclose the column.
    pub(crate) depth: usize,
    pub(crate) size: Option<Size>,
    /// Whether no bound, rule or variable depends on the column, so that any of its values will do.
    pub(crate) is_free: bool,
    /// Whether the bounds are the same throughout an input, so that a walk works them out once.
    pub(crate) has_steady_bounds: bool,
    /// The `distinct` and `simple` rules whose keys end with this column, and before them the
    /// `balanced` rule of the word whose length this is.
    pub(crate) completes: Vec<usize>,
    /// The sums whose terms end with this column.
    pub(crate) sums: Vec<Arc<Sum>>,
}

/// How much of the text a field takes: the rest of a word or a line, or a part of a word.
#[derive(Default, PartialEq, Eq)]
pub(crate) enum Extent {
    #[default]
    Word,
    Line,
    /// The first so many characters.
    First(usize),
    AllBut(usize),
    /// One character, and any more up to one of these.
    Before(String),
}

impl Column {
    /// Whether the text shows the column's values.
    pub(crate) fn is_shown(&self) -> bool {
        matches!(self.role, Role::Token | Role::Letter)
    }

    /// Whether the column holds the values of a field, and not a constant or a length.
    #[inline]
    pub(crate) fn is_field(&self) -> bool {
        self.is_shown() && !self.name.is_empty()
    }

    /// The value that a token or a letter stands for, whatever the bounds.
    pub(crate) fn read(&self, token: &str) -> Option<i128> {
        match self.symbols.is_empty() {
            true => self.notation.read(token),
            false => self.symbols.get_index_of(token).map(|index| index as i128),
        }
    }

    /// Whether a rule or a sum must see each of the column's values as it comes.
    pub(crate) fn is_tracked(&self) -> bool {
        !self.completes.is_empty() || !self.sums.is_empty()
    }

    /// Whether the column's text is only a part of a word.
    pub(crate) fn is_piece(&self) -> bool {
        self.is_joined || !matches!(self.extent, Extent::Word | Extent::Line)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// A token of the text.
    #[default]
    Token,
    /// A part of a token. The column before it holds the words' lengths.
    Letter,
    /// The length of a loop that earlier values determine.
    Length,
    /// The length of a loop that the input is free to choose.
    OpenLength,
    /// Which branch of an `either` was taken.
    Choice,
}

/// How a column makes an input large.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Size {
    /// The column decides the length of a loop, directly or through the bounds of another count.
    Count,
    /// The column bounds the values in a loop, as the number of vertices does for the ends of
    /// edges.
    Bound,
}

#[derive(Default)]
pub(crate) struct Block {
    pub(crate) items: Vec<Item>,
    /// The columns declared inside.
    pub(crate) columns: Range<Id>,
}

pub(crate) enum Item {
    Value(Id, Set),
    Loop(Loop),
    Either(Id, Vec<Block>),
    Check(usize),
    Assign { slot: usize, value: Expr, at: usize },
    EndLine,
}

impl Item {
    /// Whether the item adds nothing to the text.
    fn is_silent(&self) -> bool {
        matches!(self, Self::Check(_) | Self::Assign { .. })
    }
}

pub(crate) struct Loop {
    pub(crate) column: Id,
    pub(crate) kind: LoopKind,
    pub(crate) lengths: Set,
    pub(crate) body: Block,
    /// The line of constants that ends an open `repeat`, or the constant that ends an open list.
    pub(crate) until: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LoopKind {
    Lines,
    List,
    Word,
}

pub(crate) struct Rule {
    /// The rule as the problem file spells it.
    pub(crate) text: String,
    pub(crate) at: usize,
    /// The depth of the block in which the rule holds, anew for each repetition.
    pub(crate) depth: usize,
    /// The last column that the rule speaks of.
    pub(crate) last: Id,
    /// The first of the rules that were parsed from the same text. `distinct(a | b)` makes a rule
    /// for each list, and they share one set of keys under this number.
    pub(crate) first_rule: usize,
    pub(crate) kind: RuleKind,
}

pub(crate) enum RuleKind {
    Holds(Expr),
    /// A condition that must hold for every binding of the indices. A condition on single items,
    /// such as `a[1] > 0`, has no indices.
    All(Vec<Index>, Expr),
    Distinct(Vec<Id>),
    Simple([Id; 2]),
    Balanced(Id, Brackets),
    Sorted {
        values: Values,
        descending: bool,
    },
    Once(Values, Set),
    Connected {
        ends: [Values; 2],
        vertices: Set,
        tree: bool,
    },
}

impl RuleKind {
    /// The columns that the rule speaks of. In `distinct` and `balanced`, a word is given by the
    /// column of its length.
    pub(crate) fn mentions(&self) -> Vec<Id> {
        let mut found = Vec::new();
        match self {
            Self::Holds(condition) => condition.mentions(&mut found),
            Self::All(indices, condition) => {
                condition.mentions(&mut found);
                let parts = indices.iter().flat_map(|index| &index.set);
                parts.for_each(|part| part.mentions(&mut found));
            }
            Self::Distinct(key) => found.extend(key),
            Self::Balanced(word, _) => found.push(*word),
            Self::Simple(ends) => found.extend(ends),
            Self::Sorted { values, .. } | Self::Once(values, _) => found.push(values.column),
            Self::Connected { ends, .. } => found.extend(ends.map(|end| end.column)),
        }
        if let Self::Once(_, set) | Self::Connected { vertices: set, .. } = self {
            set.iter().for_each(|part| part.mentions(&mut found));
        }
        found
    }
}

/// Why a walk found no legal input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Violation {
    Broken {
        rule: usize,
    },
    NoValue {
        column: Id,
    },
    Arithmetic {
        at: usize,
        why: &'static str,
    },
    TooLarge,
    /// The values on offer do not have the described form.
    Malformed(String),
}

impl Description {
    pub(crate) fn explain(&self, violation: &Violation) -> String {
        match violation {
            Violation::Broken { rule } => format!("`{}` does not hold", self.rules[*rule].text),
            Violation::NoValue { column } => {
                format!(
                    "the values so far leave {} no legal value",
                    self.label(*column)
                )
            }
            Violation::Arithmetic { why, .. } => format!("an expression of the problem file {why}"),
            Violation::TooLarge => {
                format!(
                    "the input is over the limit of {MOST_VALUES} values, or takes too long to check"
                )
            }
            Violation::Malformed(cause) => cause.clone(),
        }
    }

    /// What messages call a column.
    pub(crate) fn label(&self, id: Id) -> String {
        let column = &self.columns[id];
        match (column.role, column.name.as_str()) {
            (Role::Token, "") => "a constant".to_owned(),
            (_, "") => "the count of a `repeat`".to_owned(),
            (Role::Length | Role::OpenLength, name) => format!("the length of {name}"),
            (Role::Letter, name) => format!("a letter of {name}"),
            (_, name) => name.to_owned(),
        }
    }
}

impl Grammar {
    /// The columns for which `wanted` holds.
    pub(crate) fn ids(&self, wanted: impl Fn(&Column) -> bool) -> impl Iterator<Item = Id> {
        (0..self.columns.len()).filter(move |&id| wanted(&self.columns[id]))
    }

    /// The names of the columns for which `wanted` holds, as a message lists them.
    pub(crate) fn names(&self, wanted: impl Fn(&Column) -> bool) -> String {
        let names: IndexSet<&str> = self.ids(wanted).map(|id| &*self.columns[id].name).collect();
        Vec::from_iter(names).join(", ")
    }

    /// The constants with which the items begin.
    pub(crate) fn constants<'a>(&'a self, items: &'a [Item]) -> impl Iterator<Item = &'a String> {
        let items = items.iter().filter(|item| !item.is_silent());
        items.map_while(|item| match item {
            Item::Value(id, _)
                if self.columns[*id].name.is_empty() && !self.columns[*id].is_piece() =>
            {
                self.columns[*id].symbols.first()
            }
            _ => None,
        })
    }
}
