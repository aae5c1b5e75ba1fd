//! Runs a Checktestdata script on an input.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock, Mutex};

use anyhow::{Result, anyhow, bail, ensure};
use num_bigint::BigInt;
use num_rational::BigRational;
use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, MatchKind};
use sharkfuzz_describe::excerpt;
use sharkfuzz_engine::regex;
use sharkfuzz_engine::system::interrupt::{Cancellation, Interrupted};
use sharkfuzz_engine::system::parallel::lock;

use super::{Action, Command, Expr, GREATEST_EXPONENT, NumberForm, Script, Value, Variable, float};

/// A script that runs this many commands without reading anything is taken to run for ever.
const MOST_IDLE_STEPS: u32 = 100_000_000;

/// Why an input is illegal.
pub(crate) struct Rejection {
    /// The line of the input.
    pub(crate) line: usize,
    pub(crate) cause: String,
}

struct Machine<'a> {
    /// The input that is still to be read.
    rest: &'a str,
    variables: Vec<Array>,
    /// The line of the script that is being run.
    line: usize,
    idle_steps: u32,
    cancellation: Cancellation,
}

/// The values of a variable by their indices. A plain variable has no index.
#[derive(Clone, Default)]
struct Array {
    values: HashMap<Vec<Value>, Value>,
    /// How often each value occurs. It is kept only once `INARRAY` has asked.
    counts: Option<HashMap<Value, usize>>,
}

impl Script {
    /// As with any validator, whatever goes wrong in the script rejects the input.
    pub(crate) fn rejection(&self, input: &str) -> Result<Option<Rejection>> {
        let mut machine = Machine {
            rest: input,
            variables: vec![Array::default(); self.variables],
            line: 1,
            idle_steps: 0,
            cancellation: Cancellation::start(),
        };
        match machine.block(&self.commands) {
            Ok(()) => Ok(None),
            Err(error) if error.is::<Interrupted>() => Err(error),
            Err(error) => {
                let read = &input[..input.len() - machine.rest.len()];
                let (origin, line) = (&self.origin, machine.line);
                Ok(Some(Rejection {
                    line: 1 + read.matches('\n').count(),
                    cause: format!("the validator {origin} rejects it at its line {line}: {error}"),
                }))
            }
        }
    }
}

impl<'a> Machine<'a> {
    fn block(&mut self, commands: &[Command]) -> Result<()> {
        commands.iter().try_for_each(|it| self.command(it))
    }

    fn step(&mut self, line: usize) -> Result<()> {
        (self.line, self.idle_steps) = (line, self.idle_steps + 1);
        if self.idle_steps.is_multiple_of(1 << 12) {
            self.cancellation.check()?;
            ensure!(self.idle_steps < MOST_IDLE_STEPS, "it never ends");
        }
        Ok(())
    }

    fn command(&mut self, command: &Command) -> Result<()> {
        self.step(command.line)?;
        match &command.action {
            Action::Literal(text) => {
                let text = self.text(text)?;
                let length = self.rest.starts_with(&text).then_some(text.len());
                self.read(length, || format!("{text:?}"))?;
            }
            Action::End => _ = self.read(self.rest.is_empty().then_some(0), || "the end".into())?,
            Action::Number {
                bounds: [low, high],
                form,
                target,
            } => {
                let (token, value) = self.number(form)?;
                let is_within = compare(&self.value(low)?, &value)?.is_le()
                    && compare(&value, &self.value(high)?)?.is_le();
                ensure!(is_within, "{} is out of range", excerpt(token));
                self.assign(target.as_ref(), value)?;
            }
            Action::Regex(pattern, target) => {
                let pattern = self.text(pattern)?;
                let start = Input::new(self.rest).anchored(Anchored::Yes);
                let end = compiled(&pattern)?
                    .search_half(&start)
                    .map(|it| it.offset());
                let end = end.filter(|&it| self.rest.is_char_boundary(it));
                let text = self.read(end, || format!("a match of {pattern:?}"))?;
                self.assign(target.as_ref(), Value::Text(text.to_owned()))?;
            }
            Action::Assert(test) => ensure!(self.holds(test)?, "the assertion fails"),
            Action::Set(assignments) => {
                for (variable, value) in assignments {
                    let value = self.value(value)?;
                    self.assign(Some(variable), value)?;
                }
            }
            Action::Unset(names) => {
                (names.iter()).for_each(|&it| self.variables[it] = Array::default())
            }
            Action::If(test, then, otherwise) => match self.holds(test)? {
                true => self.block(then)?,
                false => self.block(otherwise)?,
            },
            Action::Loop {
                counter,
                extent,
                separator,
                body,
            } => {
                let mut rounds = None;
                for round in 0_u64.. {
                    self.step(command.line)?;
                    self.assign(counter.as_ref(), Value::Integer(round.into()))?;
                    let goes_on = match rounds {
                        Some(rounds) => round < rounds,
                        None => match self.value(extent)? {
                            Value::Truth(holds) => holds,
                            count => round < *rounds.insert(natural(&count)?),
                        },
                    };
                    if !goes_on {
                        break;
                    } else if let Some(separator) = separator.as_ref().filter(|_| round > 0) {
                        self.command(separator)?;
                    }
                    self.block(body)?;
                }
            }
        }
        Ok(())
    }

    /// Takes this many bytes of the input, or says what was `wanted` if there is no length.
    fn read(&mut self, length: Option<usize>, wanted: impl Fn() -> String) -> Result<&'a str> {
        let Some(length) = length else {
            let line = self.rest.split_inclusive('\n').next().unwrap_or("");
            let found = &line[..line.floor_char_boundary(24)];
            bail!("expected {}, found {found:?}", wanted());
        };
        let (read, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.idle_steps *= u32::from(length == 0);
        Ok(read)
    }

    fn number(&mut self, form: &NumberForm) -> Result<(&'a str, Value)> {
        let NumberForm::Float {
            decimals,
            has_exponent,
        } = form
        else {
            let digits = self.rest.strip_prefix('-').unwrap_or(self.rest);
            let count = digits.bytes().take_while(u8::is_ascii_digit).count();
            let length = self.rest.len() - digits.len() + count;
            let is_plain = count > 0 && (length == 1 || !digits.starts_with('0'));
            let token = self.read(is_plain.then_some(length), || "an integer".into())?;
            // Most numbers fit a machine's word, which is far quicker to read.
            let number = (token.parse::<i64>().map(BigInt::from)).or_else(|_| token.parse())?;
            return Ok((token, Value::Integer(number)));
        };
        let is_part = |it: &u8| it.is_ascii_digit() || b"+-.eE".contains(it);
        let start = &self.rest[..self.rest.bytes().take_while(is_part).count()];
        let parts = regex!(r"^-?(0|[1-9]\d*)(?:\.(\d+))?([eE][-+]?\d+)?").captures(start);
        let parts = parts.filter(|it| has_exponent.is_none_or(|has| has == it.get(3).is_some()));
        let token = self.read(parts.as_ref().map(|it| it[0].len()), || "a float".into())?;
        if let (Some([least, most]), Some(parts)) = (decimals, parts) {
            let count = parts.get(2).map_or(0, |it| it.len() as u64);
            let allowed = natural(&self.value(least)?)?..=natural(&self.value(most)?)?;
            let is_normal = parts.get(3).is_none() || regex!("^[1-9]$").is_match(&parts[1]);
            let token = excerpt(token);
            ensure!(
                allowed.contains(&count) && is_normal,
                "{token} has the wrong number of digits"
            );
        }
        let value = float(token).ok_or_else(|| anyhow!("{} is out of range", excerpt(token)))?;
        Ok((token, Value::Float(value)))
    }

    fn indices(&mut self, variable: &Variable) -> Result<Vec<Value>> {
        variable.indices.iter().map(|it| self.value(it)).collect()
    }

    fn assign(&mut self, variable: Option<&Variable>, value: Value) -> Result<()> {
        let Some(variable) = variable else {
            return Ok(());
        };
        let indices = self.indices(variable)?;
        let Array { values, counts } = &mut self.variables[variable.number];
        if let Some(counts) = counts {
            *counts.entry(value.clone()).or_default() += 1;
            if let Some(count) = values.get(&indices).and_then(|old| counts.get_mut(old)) {
                *count -= 1;
            }
        }
        values.insert(indices, value);
        Ok(())
    }

    fn text(&mut self, expr: &Expr) -> Result<String> {
        match self.value(expr)? {
            Value::Text(text) => Ok(text),
            _ => bail!("the script needs a string here"),
        }
    }

    fn holds(&mut self, test: &Expr) -> Result<bool> {
        match self.value(test)? {
            Value::Truth(holds) => Ok(holds),
            _ => bail!("the script needs a test here"),
        }
    }

    fn value(&mut self, expr: &Expr) -> Result<Value> {
        Ok(Value::Truth(match expr {
            Expr::Constant(value) => return Ok(value.clone()),
            Expr::Variable(variable) => {
                let indices = self.indices(variable)?;
                let value = self.variables[variable.number].values.get(&indices);
                return (value.cloned()).ok_or_else(|| anyhow!("a variable has no value"));
            }
            Expr::Length(text) => return Ok(Value::Integer(self.text(text)?.len().into())),
            Expr::Binary("&&", sides) => self.holds(&sides[0])? && self.holds(&sides[1])?,
            Expr::Binary("||", sides) => self.holds(&sides[0])? || self.holds(&sides[1])?,
            Expr::Binary(sign, sides) => {
                return apply(sign, self.value(&sides[0])?, self.value(&sides[1])?);
            }
            Expr::Not(test) => !self.holds(test)?,
            Expr::IsEnd => self.rest.is_empty(),
            Expr::Match(letters) => {
                let letters = self.text(letters)?;
                self.rest.starts_with(|it| letters.contains(it))
            }
            Expr::Unique(names) => {
                let arrays = Vec::from_iter(names.iter().map(|&it| &self.variables[it].values));
                let tuple = |key| Option::<Vec<_>>::from_iter(arrays.iter().map(|it| it.get(key)));
                let tuples: HashSet<_> = arrays[0].keys().filter_map(tuple).collect();
                arrays.iter().all(|it| it.len() == tuples.len())
            }
            Expr::InArray(value, name) => {
                let value = self.value(value)?;
                let Array { values, counts } = &mut self.variables[*name];
                let counts = counts.get_or_insert_with(|| {
                    let mut counts = HashMap::new();
                    (values.values()).for_each(|it| *counts.entry(it.clone()).or_default() += 1);
                    counts
                });
                counts.get(&value).is_some_and(|&it| it > 0)
            }
        }))
    }
}

/// A pattern that takes the longest match, as those of POSIX do. Each is compiled only once.
fn compiled(pattern: &str) -> Result<Arc<Regex>> {
    static KNOWN: LazyLock<Mutex<HashMap<String, Arc<Regex>>>> = LazyLock::new(Mutex::default);
    if let Some(known) = lock(&KNOWN).get(pattern) {
        return Ok(Arc::clone(known));
    }
    let syntax = syntax::Config::new().unicode(false).utf8(false);
    let config = Regex::config().match_kind(MatchKind::All).utf8_empty(false);
    let regex = (Regex::builder().syntax(syntax.dot_matches_new_line(true)))
        .configure(config.nfa_size_limit(Some(1 << 28)))
        .build(pattern);
    let regex = Arc::new(regex.map_err(|error| anyhow!("its pattern is of no use: {error}"))?);
    lock(&KNOWN).insert(pattern.to_owned(), Arc::clone(&regex));
    Ok(regex)
}

fn natural(value: &Value) -> Result<u64> {
    match value {
        Value::Integer(number) if let Ok(number) = number.try_into() => Ok(number),
        _ => bail!("a count or an exponent must be a whole number from 0"),
    }
}

fn rational(value: &Value) -> Result<BigRational> {
    match value {
        Value::Integer(number) => Ok(number.clone().into()),
        Value::Float(number) => Ok(number.clone()),
        _ => bail!("the script needs a number here"),
    }
}

fn compare(left: &Value, right: &Value) -> Result<Ordering> {
    Ok(match (left, right) {
        (Value::Integer(left), Value::Integer(right)) => left.cmp(right),
        (Value::Text(left), Value::Text(right)) => left.cmp(right),
        _ => rational(left)?.cmp(&rational(right)?),
    })
}

fn apply(sign: &str, left: Value, right: Value) -> Result<Value> {
    use Value::{Float, Integer, Truth};
    let order = || compare(&left, &right);
    Ok(match (sign, &left, &right) {
        ("<", ..) => Truth(order()?.is_lt()),
        ("<=", ..) => Truth(order()?.is_le()),
        (">", ..) => Truth(order()?.is_gt()),
        (">=", ..) => Truth(order()?.is_ge()),
        ("==", ..) => Truth(order()?.is_eq()),
        ("!=", ..) => Truth(order()?.is_ne()),
        ("/" | "%", ..) if compare(&right, &Integer(0.into()))?.is_eq() => {
            bail!("the script divides by zero")
        }
        ("^", ..) if natural(&right)? > GREATEST_EXPONENT.into() => bail!("a power is too large"),
        ("^", Integer(base), _) => Integer(base.pow(natural(&right)? as u32)),
        ("^", ..) => Float(rational(&left)?.pow(natural(&right)? as i32)),
        ("+", Integer(left), Integer(right)) => Integer(left + right),
        ("-", Integer(left), Integer(right)) => Integer(left - right),
        ("*", Integer(left), Integer(right)) => Integer(left * right),
        ("/", Integer(left), Integer(right)) => Integer(left / right),
        ("%", Integer(left), Integer(right)) => Integer(left % right),
        ("+", ..) => Float(rational(&left)? + rational(&right)?),
        ("-", ..) => Float(rational(&left)? - rational(&right)?),
        ("*", ..) => Float(rational(&left)? * rational(&right)?),
        ("/", ..) => Float(rational(&left)? / rational(&right)?),
        _ => bail!("only integers have a remainder"),
    })
}
