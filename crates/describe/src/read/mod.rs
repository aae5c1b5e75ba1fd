//! Takes a walk's values from a text, and words what is wrong with them.

mod scan;

use std::iter::Peekable;

use crate::instance::Instance;
use crate::language::expr::Id;
use crate::language::hooks::Illegal;
use crate::language::{
    Block, Description, Extent, Item, Loop, LoopKind, Role, RuleKind, Violation,
};
use crate::text::{InputError, Text, excerpt};
use crate::walk::domain::Domain;
use crate::walk::state::WalkState;
use crate::walk::{Choices, Walk};

impl Description {
    /// Reads a case, or says why the text is not one.
    pub fn read(&self, text: &Text) -> Result<Instance, InputError> {
        let mut reader = Reader {
            description: self,
            lines: text.lines().peekable(),
            line: 0,
            blanks: 0,
            rest: None,
            letters: "",
        };
        let mut walk = Walk::new(self, &mut reader);
        let walked = walk
            .run()
            .map_err(|it| self.explain(&it) + &self.binding(&it, &walk.state));
        let columns = walked.map_err(|cause| text.error(reader.line.max(1), cause))?;
        if let Some((line, rest)) = reader.lines.next() {
            let (last, rest) = (reader.line, excerpt(rest));
            return Err(text.error(
                line,
                format!("the input is complete at line {last}, but `{rest}` follows"),
            ));
        }
        let instance = self.instance(columns);
        if let Some(rule) = &self.hooks.rule
            && let Err(Illegal { line, cause }) = (rule.check)(instance.fields())
        {
            return Err(text.error(text.lines().nth(line).map_or(1, |it| it.0), cause));
        }
        Ok(instance)
    }

    /// If an `all` rule is broken, words the values of its indices at which it fails.
    fn binding(&self, violation: &Violation, state: &WalkState) -> String {
        let &Violation::Broken { rule } = violation else {
            return String::new();
        };
        let RuleKind::All(indices, _) = &self.rules[rule].kind else {
            return String::new();
        };
        let leads = std::iter::once(" for").chain(std::iter::repeat(","));
        let values = leads.zip(indices);
        values
            .map(|(lead, it)| format!("{lead} {} = {}", it.name, state.variables[it.slot].get()))
            .collect()
    }
}

struct Reader<'a, L: Iterator> {
    description: &'a Description,
    lines: Peekable<L>,
    /// The number of the line begun last.
    line: usize,
    /// How many lines since then the description has left blank.
    blanks: usize,
    /// What is left of the present line. A line is begun by its first token, since blank ones are skipped.
    rest: Option<&'a str>,
    /// What is left of the present word.
    letters: &'a str,
}

fn malformed<T>(cause: String) -> Result<T, Violation> {
    Err(Violation::Malformed(cause))
}

impl<'a, L: Iterator<Item = (usize, &'a str)>> Reader<'a, L> {
    /// What is left of the present line. This begins the next line if the last one has ended.
    fn rest(&mut self) -> Option<&'a str> {
        if self.rest.is_none() {
            let (line, content) = self.lines.next()?;
            (self.line, self.blanks, self.rest) = (line, 0, Some(content));
        }
        self.rest
    }

    /// Whether the present line has no more tokens. Only here does a blank line count.
    fn is_at_line_end(&mut self) -> bool {
        let present = self.line + self.blanks + 1;
        match self.rest {
            Some(rest) => rest.is_empty(),
            None => self.lines.peek().is_none_or(|next| next.0 > present),
        }
    }

    fn peek(&mut self) -> Option<&'a str> {
        self.rest()?.split_ascii_whitespace().next()
    }

    /// The line from its next word on, if the column's values are integers that are whole words.
    fn plain_numbers(&mut self, id: Id) -> Option<&'a str> {
        let column = &self.description.columns[id];
        let is_integer =
            column.role == Role::Token && column.symbols.is_empty() && column.notation.places == 0;
        (is_integer && !column.is_joined && column.extent == Extent::Word)
            .then(|| self.rest())?
            .map(str::trim_ascii_start)
    }

    fn expect(&mut self, what: impl FnOnce() -> String) -> Result<&'a str, Violation> {
        match self.peek() {
            Some(token) => Ok(token),
            None if self.rest.is_some() => malformed(format!("this line ends before {}", what())),
            None => {
                self.line += 1;
                malformed(format!("the input ends before {}", what()))
            }
        }
    }

    fn take(&mut self, column: Id) -> Result<&'a str, Violation> {
        let column = &self.description.columns[column];
        let name = || match column.symbols.first() {
            Some(constant) if column.name.is_empty() => format!("`{constant}`"),
            _ => column.name.clone(),
        };
        if column.is_joined
            && !self
                .rest
                .is_some_and(|it| it.starts_with(|next| next != ' '))
        {
            return malformed(format!("this word ends before {}", name()));
        }
        let word = self.expect(name)?;
        let (rest, mut letters) = (
            self.rest.unwrap_or("").trim_ascii_start(),
            word.char_indices(),
        );
        let end = match &column.extent {
            Extent::Word => None,
            Extent::Line => Some((rest.len(), ' ')),
            Extent::First(count) => letters.nth(*count),
            Extent::AllBut(count) => letters
                .nth_back(count.saturating_sub(1))
                .filter(|it| it.0 > 0),
            Extent::Before(others) => letters.skip(1).find(|it| others.contains(it.1)),
        };
        let (token, rest) = rest.split_at(end.map_or(word.len(), |it| it.0));
        self.rest = Some(rest);
        Ok(token)
    }
}

impl<'a, L: Iterator<Item = (usize, &'a str)>> Choices for Reader<'a, L> {
    fn value(&mut self, id: Id, domain: &Domain, _: &WalkState) -> Result<i128, Violation> {
        let column = &self.description.columns[id];
        if let Some(rest) = self.plain_numbers(id)
            && let Some((value, length)) = scan::number(rest.as_bytes())
            && domain.contains(value.into())
        {
            self.rest = Some(&rest[length..]);
            return Ok(value.into());
        }
        let token = if column.role == Role::Letter {
            let (letter, rest) = self.letters.split_at(self.letters.ceil_char_boundary(1));
            self.letters = rest;
            letter
        } else {
            self.take(id)?
        };
        let value = column.read(token);
        if let Some(value) = value.filter(|&value| domain.contains(value)) {
            return Ok(value);
        }
        let (label, token) = (self.description.label(id), excerpt(token));
        malformed(match value {
            Some(_) => format!(
                "{label} is {token}, but must be {}",
                domain.show(column.notation)
            ),
            None if column.symbols.is_empty() => {
                format!(
                    "{label} is `{token}`, but must be {}",
                    column.notation.wanted()
                )
            }
            None if column.role == Role::Letter => {
                let alphabet: String = column.symbols.iter().map(String::as_str).collect();
                format!("{label} is `{token}`, but must be one of \"{alphabet}\"")
            }
            None => format!(
                "{label} is `{token}`, but must be {}",
                choices(column.symbols.iter())
            ),
        })
    }

    fn list(&mut self, column: Id, domain: &Domain, most: usize, values: &mut Vec<i128>) {
        if let Some(range) = domain.as_range()
            && let Some(rest) = self.plain_numbers(column)
        {
            self.rest = Some(&rest[scan::list(rest.as_bytes(), range, most, values)..]);
        }
    }

    fn begin(&mut self, of: &Loop, lengths: &Domain, _: &WalkState) -> Result<usize, Violation> {
        let is_open = self.description.columns[of.column].role == Role::OpenLength;
        if is_open
            && of.kind != LoopKind::Lines
            && lengths.low() == 0
            && of.until.is_empty()
            && self.is_at_line_end()
        {
            return Ok(0);
        }
        if of.kind == LoopKind::Word && lengths.high() > 0 {
            self.letters = self.take(of.column)?;
            return Ok(self.letters.chars().count());
        }
        Ok(usize::try_from(lengths.high()).unwrap_or(usize::MAX))
    }

    fn proceed(&mut self, of: &Loop, done: usize) -> Result<bool, Violation> {
        let is_open = self.description.columns[of.column].role == Role::OpenLength;
        Ok(match of.kind {
            LoopKind::Lines if is_open => {
                let next = self.lines.peek();
                next.is_some_and(|(_, line)| !line.split_ascii_whitespace().eq(&of.until))
            }
            LoopKind::List if let [end] = &*of.until => self.peek().is_some_and(|it| it != end),
            // A list that stops short is better reported by its length than by its next value.
            LoopKind::List
                if done > 0 && (is_open || matches!(of.body.items[0], Item::Value(..))) =>
            {
                self.peek().is_some()
            }
            _ => true,
        })
    }

    fn choose(
        &mut self,
        _: Id,
        branches: &[Block],
        _: &Domain,
        _: &WalkState,
    ) -> Result<usize, Violation> {
        let description = self.description;
        let heads = || {
            branches
                .iter()
                .filter_map(|branch| description.constants(&branch.items).next())
        };
        let token = self.expect(|| format!("a line that starts with {}", choices(heads())))?;
        heads().position(|head| head == token).ok_or_else(|| {
            let (token, heads) = (excerpt(token), choices(heads()));
            Violation::Malformed(format!(
                "this line starts with `{token}`, but must start with {heads}"
            ))
        })
    }

    fn end_line(&mut self) -> Result<(), Violation> {
        self.blanks += usize::from(self.rest.is_none());
        match self
            .rest
            .take()
            .and_then(|rest| rest.split_ascii_whitespace().next())
        {
            Some(extra) => malformed(format!(
                "this line is complete, but `{}` follows",
                excerpt(extra)
            )),
            None => Ok(()),
        }
    }
}

fn choices<'a>(words: impl Iterator<Item = &'a String>) -> String {
    words
        .map(|word| format!("`{word}`"))
        .collect::<Vec<_>>()
        .join(" or ")
}
