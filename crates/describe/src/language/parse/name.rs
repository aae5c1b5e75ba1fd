//! What a name means: one value inside the loops around its field, and all its values after them.

use super::lex::{Token, TokenKind};
use super::typed::{Type, Typed};
use super::{Declaration, Parser, Scope};
use crate::language::Role;
use crate::language::diagnostic::Diagnostic;
use crate::language::expr::{Expr, Id, Set, Subscript, Values};

impl<'a> Parser<'a> {
    /// The meaning of a name that `as` gave.
    pub(crate) fn index(&self, name: &str) -> Option<Expr> {
        let (depth, scope) = (1..)
            .zip(&self.scopes)
            .find(|it| it.1.index == Some(name))?;
        Some(Expr::Index {
            column: scope.column,
            depth,
        })
    }

    /// How many of these scopes are also around the present place.
    pub(crate) fn shared_depth(&self, scopes: &[Scope<'_>]) -> usize {
        let pairs = scopes.iter().zip(&self.scopes);
        pairs.take_while(|(theirs, ours)| theirs == ours).count()
    }

    /// The depth of the present branch, if another branch of its `either` has a field of this name.
    pub(crate) fn rival_depth(&self, name: &str) -> Option<usize> {
        let theirs = &self.fields.get(name)?.scopes;
        let depth = self.shared_depth(theirs);
        (theirs.get(depth)?.column == self.scopes.get(depth)?.column).then_some(depth + 1)
    }

    /// Gives a name to a field, or to a group if there is no column.
    pub(crate) fn name_field(&mut self, name: &'a str, column: Option<Id>, set: Set) {
        let field = Declaration {
            column,
            scopes: self.scopes.clone(),
            set,
            least_depth: self.rival_depth(name).unwrap_or(0),
        };
        self.fields.insert(name, field);
    }

    /// The field with this name, or an error if the name could mean several here.
    pub(crate) fn declared(&self, name: Token<'_>) -> Result<Option<&Declaration<'a>>, Diagnostic> {
        match self.fields.get(name.text) {
            Some(field) if self.shared_depth(&field.scopes) < field.least_depth => name.error(format!(
                "several branches have a field called {}; to use one outside its branch, give it a name of its own",
                name.text
            )),
            field => Ok(field),
        }
    }

    fn type_of(&self, id: Id) -> Type {
        match &self.made.columns[id] {
            column if column.symbols.is_empty() => Type::Number(column.notation.places),
            _ => Type::Symbol(id),
        }
    }

    /// A field's values as seen from here, and whether there is just one.
    pub(crate) fn resolve(&self, name: Token<'a>) -> Result<(Values, bool), Diagnostic> {
        if name.kind != TokenKind::Name
            || self.index(name.text).is_some()
            || self.variable(name.text).is_some()
        {
            return name.unexpected("the name of a field");
        }
        let Some(field) = self.declared(name)? else {
            if self.variables.contains_key(name.text) {
                return name.error(format!("{} is known only inside its own block", name.text));
            }
            let known = self
                .fields
                .keys()
                .filter(|known| known.eq_ignore_ascii_case(name.text));
            return name.error(match known.min() {
                Some(known) => format!(
                    "no field before this is called {}; did you mean {known}?",
                    name.text
                ),
                None => format!("no field before this is called {}", name.text),
            });
        };
        let Some(column) = field.column else {
            return name.error(format!("{} is a group; name one of its fields", name.text));
        };
        let depth = self.shared_depth(&field.scopes);
        Ok((Values { column, depth }, depth == field.scopes.len()))
    }

    /// A name that stands for one value.
    pub(crate) fn single(&self, name: Token<'a>) -> Result<Typed<'a>, Diagnostic> {
        if let Some(index) = self.index(name.text) {
            return Ok(Typed::number(index, 0, name));
        }
        if let Some(variable) = self.variable(name.text) {
            let (slot, depends_on) = (variable.slot, variable.depends_on.clone());
            return Ok(Typed::number(
                Expr::Variable { slot, depends_on },
                variable.places,
                name,
            ));
        }
        let ((values, is_single), text) = (self.resolve(name)?, name.text);
        match self.type_of(values.column) {
            of if is_single => Ok(Typed {
                expr: Expr::Last(values.column),
                of,
                start: name,
            }),
            Type::Symbol(_) => name.error(format!(
                "{text} is a word, not a number; use len({text}), or a letter such as {text}[1]"
            )),
            _ => name.error(format!(
                "{text} has many values here; use one such as {text}[1], max({text}) or sum({text})"
            )),
        }
    }

    /// Whether the present line may hold though one of its comparisons is false.
    fn line_has_a_choice(&self) -> bool {
        let (before, after) = self.tokens.split_at(self.next);
        let in_line = |it: &&Token<'_>| it.kind != TokenKind::Break;
        let mut line = before
            .iter()
            .rev()
            .take_while(in_line)
            .chain(after.iter().take_while(in_line));
        line.any(|it| matches!(it.text, "or" | "not" | "if"))
    }

    /// Parses what follows the name in `cell[r][c]`. The subscripts belong to the innermost loops
    /// around the field.
    pub(crate) fn item(&mut self, name: Token<'a>) -> Result<Typed<'a>, Diagnostic> {
        let (values, mut numbers) = (self.resolve(name)?.0, Vec::new());
        while self.eat("[") {
            let (start, number) = (self.peek(), self.number()?.scaled(0)?);
            if matches!(number, Expr::Number(..1)) && !self.line_has_a_choice() {
                return start.error(format!(
                    "items are counted from 1, as in `{}[1]`",
                    name.text
                ));
            }
            numbers.push(number);
            self.count_operator(name)?;
            self.expect("]")?;
        }
        let (Declaration { scopes, .. }, text) = (&self.fields[name.text], name.text);
        let depth = match scopes.len().checked_sub(numbers.len()) {
            Some(depth) if depth <= values.depth => depth,
            Some(_) => {
                return name.error(format!(
                    "{text} needs a number for each loop around it, as in {text}[r][c]"
                ));
            }
            None => {
                return name.error(format!(
                    "{text} has fewer loops around it than it has numbers here"
                ));
            }
        };
        let owners = || scopes[depth..].iter().map(|scope| scope.column);
        if owners().any(|id| self.made.columns[id].role == Role::Choice) {
            return name.error(format!(
                "{text} is inside an `either`, so its items have no numbers"
            ));
        }
        let item = Subscript {
            values: Values { depth, ..values },
            loops: owners().zip(numbers).collect(),
        };
        Ok(Typed {
            expr: Expr::Item(Box::new(item)),
            of: self.type_of(values.column),
            start: name,
        })
    }

    /// Reads a name that stands for many values.
    pub(crate) fn many(&mut self) -> Result<Values, Diagnostic> {
        let name = self.take();
        match self.resolve(name)? {
            (values, false) => Ok(values),
            (_, true) => name.error(format!(
                "{} is a single value here; this needs a list, or a place after the `repeat` around it",
                name.text
            )),
        }
    }

    pub(crate) fn many_numbers(&mut self) -> Result<Values, Diagnostic> {
        let (name, values) = (self.peek(), self.many()?);
        if !self.made.columns[values.column].symbols.is_empty() {
            return name.error(format!("{} holds words, and this needs numbers", name.text));
        }
        Ok(values)
    }
}
