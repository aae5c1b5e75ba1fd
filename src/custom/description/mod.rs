//! The language in which a problem file describes its input, and all that follows from it.
//!
//! An input is held as [`Columns`]: for each field, its values in the order of the text. One
//! [walk](walk) goes through the description, asks a source for each value and checks every bound
//! and rule. Reading, generating and shrinking differ only in that source, so they cannot disagree
//! on what is legal.

mod caps;
mod domain;
mod draw;
mod expr;
mod generate;
mod mend;
mod parse;
mod print;
mod read;
mod redo;
mod shrink;
mod state;
mod style;
mod walk;

use std::ops::Range;

use indexmap::IndexSet;

pub(super) use caps::Caps;
use expr::{Expr, Set, Values};
pub(super) use parse::{Mistake, Snippet};
pub(super) use style::Scale;

/// The most values (numbers, letters and lengths) that one input may hold.
const MOST_VALUES: usize = 5_000_000;

/// A few seconds' work, and enough to generate the largest input.
const GENERATOR_STEPS: usize = 100_000_000;

/// For each column, its values. Wider than 64 bits, to hold both signed and unsigned ones.
pub(super) type Columns = Vec<Vec<i128>>;

/// The number of a column. Columns are numbered in the order of the description.
type Id = usize;

/// A parsed description of a problem's input.
#[derive(Default)]
pub(super) struct Description {
    root: Block,
    columns: Vec<Column>,
    rules: Vec<Rule>,
    /// How much work may go into finding one legal case.
    pub(super) most_steps: usize,
    large_draws: generate::LargeDraws,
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
    /// The columns on which its bounds depend, or for a loop its length.
    depends_on: Vec<Id>,
    /// How many loops enclose it.
    depth: usize,
    size: Option<Size>,
    /// The `distinct` and `simple` rules whose keys end with this column.
    completes: Vec<usize>,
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
    EndLine,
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
    kind: RuleKind,
}

enum RuleKind {
    Holds(Expr),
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

/// Why a walk found no legal input.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Fault {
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
    Misfit(String),
}

impl Description {
    fn explain(&self, fault: &Fault) -> String {
        match fault {
            Fault::Broken { rule } => format!("`{}` does not hold", self.rules[*rule].text),
            Fault::NoValue { column } => {
                format!(
                    "the values so far leave {} no legal value",
                    self.label(*column)
                )
            }
            Fault::Arithmetic { why, .. } => format!("an expression of the problem file {why}"),
            Fault::TooLarge => {
                format!(
                    "the input is over the limit of {MOST_VALUES} values, or takes too long to check"
                )
            }
            Fault::Misfit(cause) => cause.clone(),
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
