//! Reads a Checktestdata script.

use anyhow::{Result, anyhow};
use sharkfuzz_describe::{Text, excerpt};
use sharkfuzz_engine::regex;

use super::{Action, Command, Expr, NumberForm, Script, Value, Variable, float};

/// The binary operators, from those that bind least.
const OPERATORS: [&[&str]; 5] = [
    &["&&", "||"],
    &["<=", ">=", "==", "!=", "<", ">"],
    &["+", "-"],
    &["*", "/", "%"],
    &["^"],
];

/// Deeper nesting is refused, since it would overflow the stack.
const DEEPEST: usize = 200;

struct Parser<'a> {
    text: &'a Text,
    /// The tokens that are still to come, last first, each with its line.
    tokens: Vec<(&'a str, usize)>,
    /// The line of the token that was taken last.
    line: usize,
    names: Vec<&'a str>,
    depth: usize,
}

impl Script {
    pub(crate) fn parse(text: &Text) -> Result<Self> {
        let token = regex!(
            r#"(?s)#[^\n]*|"(?:\\.|[^"\\])*"|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|\w+|[<>=!]=|&&|\|\||\n|\S"#
        );
        let (mut tokens, mut line) = (Vec::new(), 1);
        for token in token.find_iter(text.as_str()).map(|it| it.as_str()) {
            tokens.extend((!token.starts_with(['#', '\n'])).then_some((token, line)));
            line += token.matches('\n').count();
        }
        tokens.reverse();
        let mut parser = Parser {
            text,
            tokens,
            line: 1,
            names: Vec::new(),
            depth: 0,
        };
        let mut commands = parser.block()?;
        parser.expect("")?;
        commands.push(Command {
            line: parser.line,
            action: Action::End,
        });
        Ok(Self {
            origin: text.origin().to_owned(),
            commands,
            variables: parser.names.len(),
        })
    }
}

impl<'a> Parser<'a> {
    /// The next token, which is empty at the end.
    fn peek(&self) -> &'a str {
        self.tokens.last().map_or("", |it| it.0)
    }

    fn next(&mut self) -> &'a str {
        let (token, line) = self.tokens.pop().unwrap_or(("", self.line));
        self.line = line;
        token
    }

    fn take(&mut self, wanted: &str) -> bool {
        self.peek() == wanted && self.next() == wanted
    }

    fn error<T>(&self, cause: &str) -> Result<T> {
        Err(anyhow!("{}:{}: {cause}", self.text.origin(), self.line))
    }

    fn unexpected<T>(&self, wanted: &str, found: &str) -> Result<T> {
        match found {
            "" => self.error(&format!("expected {wanted}, but the script ends")),
            _ => self.error(&format!("expected {wanted}, found `{}`", excerpt(found))),
        }
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        match self.next() {
            found if found == wanted => Ok(()),
            found if wanted.is_empty() => self.unexpected("a command", found),
            found => self.unexpected(&format!("`{wanted}`"), found),
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return self.error("this is nested too deeply");
        }
        read(self).inspect(|_| self.depth -= 1)
    }

    fn in_brackets<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let inner = self.nested(read)?;
        self.expect(")").map(|()| inner)
    }

    fn list<T>(&mut self, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![read(self)?];
        while self.take(",") {
            items.push(read(self)?);
        }
        Ok(items)
    }

    /// Reads an argument that may be left out.
    fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.take(",").then(|| read(self)).transpose()
    }

    fn block(&mut self) -> Result<Vec<Command>> {
        let mut commands = Vec::new();
        while !matches!(self.peek(), "" | "END" | "ELSE") {
            commands.push(self.nested(Self::command)?);
        }
        Ok(commands)
    }

    fn command(&mut self) -> Result<Command> {
        let (name, line) = (self.next(), self.line);
        let literal = |text: &str| Action::Literal(Expr::Constant(Value::Text(text.into())));
        let action = match name {
            "SPACE" => literal(" "),
            "NEWLINE" => literal("\n"),
            "EOF" => Action::End,
            "STRING" => Action::Literal(self.in_brackets(Self::expr)?),
            "ASSERT" => Action::Assert(self.in_brackets(Self::expr)?),
            "INT" | "FLOAT" | "FLOATP" => self.in_brackets(|it| it.number(name))?,
            "REGEX" => {
                self.in_brackets(|it| Ok(Action::Regex(it.expr()?, it.optional(Self::variable)?)))?
            }
            "SET" => Action::Set(self.in_brackets(|it| it.list(Self::assignment))?),
            "UNSET" => Action::Unset(self.in_brackets(|it| it.list(Self::name))?),
            "REP" | "REPI" | "WHILE" | "WHILEI" => self.repetition(name.ends_with('I'))?,
            "IF" => {
                let (test, then) = (self.in_brackets(Self::expr)?, self.block()?);
                let otherwise = self.take("ELSE").then(|| self.block()).transpose()?;
                self.expect("END")?;
                Action::If(test, then, otherwise.unwrap_or_default())
            }
            other => return self.unexpected("a command", other),
        };
        Ok(Command { line, action })
    }

    fn pair(&mut self) -> Result<[Expr; 2]> {
        let first = self.expr()?;
        self.expect(",")?;
        Ok([first, self.expr()?])
    }

    fn number(&mut self, command: &str) -> Result<Action> {
        let bounds = self.pair()?;
        let decimals = (command == "FLOATP").then(|| self.expect(",").and_then(|()| self.pair()));
        let (decimals, target) = (decimals.transpose()?, self.optional(Self::variable)?);
        let has_exponent = |it: &mut Self| match it.next() {
            "FIXED" => Ok(false),
            "SCIENTIFIC" => Ok(true),
            other => it.unexpected("FIXED or SCIENTIFIC", other),
        };
        let form = match command {
            "INT" => NumberForm::Integer,
            _ => NumberForm::Float {
                decimals,
                has_exponent: self.optional(has_exponent)?,
            },
        };
        Ok(Action::Number {
            bounds,
            form,
            target,
        })
    }

    fn repetition(&mut self, has_counter: bool) -> Result<Action> {
        self.expect("(")?;
        let counter = has_counter.then(|| self.variable()).transpose()?;
        if has_counter {
            self.expect(",")?;
        }
        let extent = self.expr()?;
        let separator = self.optional(|it| it.nested(Self::command))?.map(Box::new);
        self.expect(")")?;
        let body = self.block()?;
        self.expect("END")?;
        Ok(Action::Loop {
            counter,
            extent,
            separator,
            body,
        })
    }

    fn assignment(&mut self) -> Result<(Variable, Expr)> {
        let variable = self.variable()?;
        self.expect("=")?;
        Ok((variable, self.expr()?))
    }

    fn name(&mut self) -> Result<usize> {
        let name = self.next();
        if !name.starts_with(|it: char| it.is_ascii_lowercase()) {
            return self.unexpected("a variable", name);
        }
        let known = self.names.iter().position(|it| *it == name);
        self.names.extend(known.is_none().then_some(name));
        Ok(known.unwrap_or(self.names.len() - 1))
    }

    fn variable(&mut self) -> Result<Variable> {
        let (number, mut indices) = (self.name()?, Vec::new());
        if self.take("[") {
            indices = self.nested(|it| it.list(Self::expr))?;
            self.expect("]")?;
        }
        Ok(Variable { number, indices })
    }

    fn expr(&mut self) -> Result<Expr> {
        self.binary(0)
    }

    /// An expression whose operators are those of this `level` or bind more tightly.
    fn binary(&mut self, level: usize) -> Result<Expr> {
        let (depth, mut left) = (self.depth, self.operand()?);
        let operators = (level..OPERATORS.len())
            .flat_map(|level| OPERATORS[level].iter().map(move |&sign| (sign, level)));
        while let Some((sign, level)) = operators.clone().find(|it| self.take(it.0)) {
            // Each operator of a chain makes the tree one deeper.
            self.depth += 1;
            let right = self.nested(|it| it.binary(level + 1))?;
            left = Expr::Binary(sign, Box::new([left, right]));
        }
        self.depth = depth;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expr> {
        if self.peek() == "(" {
            return self.in_brackets(Self::expr);
        } else if self.peek().starts_with(|it: char| it.is_ascii_lowercase()) {
            return self.variable().map(Expr::Variable);
        }
        Ok(match self.next() {
            "!" => Expr::Not(Box::new(self.nested(|it| it.binary(1))?)),
            // A power binds more tightly than a sign, as in `-10^9`.
            "-" => {
                let zero = Expr::Constant(Value::Integer(0.into()));
                Expr::Binary("-", Box::new([zero, self.nested(|it| it.binary(4))?]))
            }
            "STRLEN" => Expr::Length(Box::new(self.in_brackets(Self::expr)?)),
            "MATCH" => Expr::Match(Box::new(self.in_brackets(Self::expr)?)),
            "ISEOF" => Expr::IsEnd,
            "UNIQUE" => Expr::Unique(self.in_brackets(|it| it.list(Self::name))?),
            "INARRAY" => self.in_brackets(|it| {
                let value = Box::new(it.expr()?);
                it.expect(",")?;
                Ok(Expr::InArray(value, it.name()?))
            })?,
            token => match constant(token) {
                Some(value) => Expr::Constant(value),
                None => return self.unexpected("a value", token),
            },
        })
    }
}

fn constant(token: &str) -> Option<Value> {
    let Some(quoted) = token.strip_prefix('"') else {
        let integer = token.parse().ok().map(Value::Integer);
        return integer.or_else(|| float(token).map(Value::Float));
    };
    let unescaped = |escape: &regex_lite::Captures<'_>| match &escape[1] {
        "n" => "\n".to_owned(),
        "t" => "\t".to_owned(),
        "r" => "\r".to_owned(),
        "b" => "\x08".to_owned(),
        "\n" => String::new(),
        other => u8::from_str_radix(other, 8).map_or(other.into(), |it| char::from(it).into()),
    };
    let escape = regex!(r#"\\([0-7]{1,3}|[ntrb\n"\\])"#);
    let text = escape.replace_all(quoted.strip_suffix('"')?, unescaped);
    Some(Value::Text(text.into_owned()))
}
