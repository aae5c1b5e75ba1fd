//! Checktestdata, the language in which many Kattis and ICPC packages state their input's format.
//! Few machines have its interpreter, so a `.ctd` file is run here.

mod parse;
mod run;
#[cfg(test)]
mod tests;

use num_bigint::BigInt;
use num_rational::BigRational;

/// The most bytes in a script.
pub(crate) const SIZE_LIMIT: u64 = 1 << 20;

pub(crate) struct Script {
    origin: String,
    commands: Vec<Command>,
    /// How many different variables the script names.
    variables: usize,
}

struct Command {
    line: usize,
    action: Action,
}

enum Action {
    Literal(Expr),
    End,
    Number {
        bounds: [Expr; 2],
        form: NumberForm,
        target: Option<Variable>,
    },
    Regex(Expr, Option<Variable>),
    Assert(Expr),
    Set(Vec<(Variable, Expr)>),
    Unset(Vec<usize>),
    Loop {
        counter: Option<Variable>,
        /// A number of rounds, or a test for whether to go on.
        extent: Expr,
        separator: Option<Box<Command>>,
        body: Vec<Command>,
    },
    If(Expr, Vec<Command>, Vec<Command>),
}

enum NumberForm {
    Integer,
    Float {
        /// The least and the greatest number of decimals.
        decimals: Option<[Expr; 2]>,
        /// Whether an exponent must be there or must not, unless both will do.
        has_exponent: Option<bool>,
    },
}

struct Variable {
    number: usize,
    indices: Vec<Expr>,
}

enum Expr {
    Constant(Value),
    Variable(Variable),
    Binary(&'static str, Box<[Expr; 2]>),
    Not(Box<Expr>),
    Length(Box<Expr>),
    Match(Box<Expr>),
    IsEnd,
    Unique(Vec<usize>),
    InArray(Box<Expr>, usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Value {
    Integer(BigInt),
    Float(BigRational),
    Text(String),
    Truth(bool),
}

/// No float of a contest has a greater exponent, and a power far beyond it would fill the memory.
const GREATEST_EXPONENT: u32 = 100_000;

/// The exact value of a number such as `-1.50e3`.
fn float(text: &str) -> Option<BigRational> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: BigInt = format!("{whole}{fraction}").parse().ok()?;
    let exponent = (exponent.parse::<i32>().ok()?).checked_sub(fraction.len() as i32)?;
    let scale = || BigRational::from(BigInt::from(10)).pow(exponent);
    (exponent.unsigned_abs() <= GREATEST_EXPONENT).then(|| scale() * digits)
}
