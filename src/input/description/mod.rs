//! The language in which a problem describes its input, and all that follows from it.
//!
//! An input is held as [`Columns`]: for each field, its values in the order of the text. One
//! [walk](walk) goes through the description, asks a source of choices for each value, and checks
//! every bound and rule. Only that source differs, so no two of these can disagree on what is legal:
//!
//! | Module | Its choices come from |
//! | --- | --- |
//! | [`read`] | a text |
//! | [`draw`] | a random generator |
//! | [`bytes`] | a fuzzer's bytes |
//! | [`mutate`] | one or two other inputs, with a random edit |
//! | [`vary`] | another input, whose values were edited with a purpose |
//! | [`pattern`] | a structure that holds at any size |
//! | [`edit`] | another input, with a shrinking step |
//! | [`enumerate`] | a counter that goes through them all |

pub(crate) mod bytes;
pub(crate) mod caps;
pub(crate) mod diagnostic;
mod domain;
mod draw;
mod edit;
pub(crate) mod editor;
mod enumerate;
mod expr;
pub(crate) mod fields;
mod generate;
mod guided;
mod interval;
mod limits;
mod local_search;
pub(crate) mod measures;
mod mutate;
mod notation;
mod parse;
mod passes;
pub(crate) mod pattern;
pub(crate) mod print;
mod read;
mod repair;
mod special;
mod state;
pub(crate) mod style;
mod totals;
pub(crate) mod vary;
mod walk;

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;

use expr::{Expr, Id, Index, Set, Sum, Values};
use notation::Notation;

/// The most values (numbers, letters and lengths) that one input may hold.
const MOST_VALUES: usize = 5_000_000;

/// A few seconds' work, and enough to generate the largest input.
const GENERATOR_STEPS: usize = 100_000_000;

/// For each column, its values. Wider than 64 bits, to hold both signed and unsigned ones.
type Columns = Vec<Vec<i128>>;

/// A parsed description of a problem's input.
#[derive(Default)]
pub(crate) struct Description {
    root: Block,
    columns: Vec<Column>,
    rules: Vec<Rule>,
    /// For each value that a walk keeps besides the columns, whether a statement changes it.
    variables: Vec<bool>,
    /// The columns that variables are worked out from.
    assigned: Vec<Id>,
    /// How much work may go into finding one legal case.
    pub(crate) most_steps: usize,
    /// Whether the text alone says when some loop of lines or of groups ends.
    has_open_block: bool,
    large_draws: LargeDraws,
}

/// How the draws of large cases have gone.
#[derive(Default)]
struct LargeDraws {
    all: AtomicUsize,
    made_smaller: AtomicUsize,
    /// The first rule that made one smaller.
    rule: OnceLock<usize>,
}

/// A field, or something that is recorded like one although the text does not show it.
#[derive(Default)]
struct Column {
    /// Empty for a constant, a `repeat` and an `either`.
    name: String,
    /// Where the problem file declares it.
    at: usize,
    role: Role,
    /// The letters or words that values stand for. Empty for numbers.
    symbols: IndexSet<String>,
    notation: Notation,
    /// Whether it goes on with the word before it. For letters, see the column of their lengths.
    is_joined: bool,
    /// Where its text ends. For letters, likewise.
    extent: Extent,
    /// The columns on which its bounds depend, or for a loop its length.
    depends_on: Vec<Id>,
    /// How many loops enclose it.
    depth: usize,
    size: Option<Size>,
    /// Whether any of its values will do, whatever the rest of the input is.
    is_free: bool,
    /// The `distinct` and `simple` rules whose keys end with this column.
    completes: Vec<usize>,
    /// The sums whose terms end with this column.
    sums: Vec<Arc<Sum>>,
}

/// How much of the text a field takes: the rest of a word or a line, or a part of a word.
#[derive(Default, PartialEq, Eq)]
enum Extent {
    #[default]
    Word,
    Line,
    /// So many characters.
    First(usize),
    AllBut(usize),
    /// One character, and any more up to one of these.
    Before(String),
}

impl Column {
    /// Whether the text shows its values.
    fn is_shown(&self) -> bool {
        matches!(self.role, Role::Token | Role::Letter)
    }

    /// Whether it holds the values of a field, and not a constant or a length.
    fn is_field(&self) -> bool {
        self.is_shown() && !self.name.is_empty()
    }

    /// Whether its text is only a part of a word.
    fn is_piece(&self) -> bool {
        self.is_joined || !matches!(self.extent, Extent::Word | Extent::Line)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Role {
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
enum Size {
    /// It decides the length of a loop, directly or through the bounds of another count.
    Count,
    /// It bounds the values in a loop, as the number of vertices does for the ends of edges.
    Bound,
}

#[derive(Default)]
struct Block {
    items: Vec<Item>,
    /// The columns declared inside.
    columns: Range<Id>,
}

enum Item {
    Value(Id, Set),
    Loop(Loop),
    Either(Id, Vec<Block>),
    Check(usize),
    Assign { slot: usize, value: Expr, at: usize },
    EndLine,
}

impl Item {
    /// Whether the text has nothing of it.
    fn is_silent(&self) -> bool {
        matches!(self, Self::Check(_) | Self::Assign { .. })
    }
}

struct Loop {
    column: Id,
    kind: LoopKind,
    lengths: Set,
    body: Block,
    /// The line of constants that ends an open `repeat`.
    until: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LoopKind {
    Lines,
    List,
    Word,
}

struct Rule {
    /// As the problem file has it.
    text: String,
    at: usize,
    /// The depth of the block in which it holds, anew for each repetition.
    depth: usize,
    /// The last column that it speaks of.
    last: Id,
    /// The first rule of its `distinct`, which has one for each list.
    first_rule: usize,
    kind: RuleKind,
}

enum RuleKind {
    Holds(Expr),
    /// A condition for every binding of the indices. One on single items has none.
    All(Vec<Index>, Expr),
    Distinct(Vec<Id>),
    Simple([Id; 2]),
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
    /// The columns that it speaks of. That of a word in `distinct` is the one of its length.
    fn mentions(&self) -> Vec<Id> {
        let mut found = Vec::new();
        match self {
            Self::Holds(condition) => condition.mentions(&mut found),
            Self::All(indices, condition) => {
                condition.mentions(&mut found);
                let parts = indices.iter().flat_map(|index| &index.set);
                parts.for_each(|part| part.mentions(&mut found));
            }
            Self::Distinct(key) => found.extend(key),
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
enum Violation {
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
    /// The columns for which `wanted` holds.
    fn ids(&self, wanted: impl Fn(&Column) -> bool) -> impl Iterator<Item = Id> {
        (0..self.columns.len()).filter(move |&id| wanted(&self.columns[id]))
    }

    fn explain(&self, violation: &Violation) -> String {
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
    fn label(&self, id: Id) -> String {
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
