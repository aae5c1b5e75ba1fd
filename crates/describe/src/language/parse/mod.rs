//! Parses a description, resolves its names, and points at its errors.

mod dependencies;
mod ends;
mod expression;
mod field;
mod join;
mod lex;
mod name;
mod rule;
mod set;
mod typed;
mod variable;

use std::collections::HashMap;
use std::sync::Arc;

use super::diagnostic::{Diagnostic, Snippet};
use super::expr::{Expr, Id, Set};
use super::{Block, Column, Description, GENERATOR_STEPS, Grammar, Item, Loop, LoopKind, Role};
use crate::text::Text;
use lex::{Token, TokenKind};
use variable::Variable;

/// The most bytes in a description and its rules together.
const LONGEST_DESCRIPTION: usize = 16 << 10;

/// How deep blocks and brackets may nest.
const MOST_NESTING: usize = 16;

impl Description {
    /// Parses a description that is a text by itself. Errors call it by `name`.
    pub fn new(name: &str, description: &str) -> anyhow::Result<Self> {
        let text = Text::new(name, description)?;
        let whole = Snippet {
            text: text.as_str(),
            start: 0,
            is_verbatim: true,
        };
        Self::parse(&text, &whole, &[]).map_err(|error| error.in_text(&text))
    }

    /// Parses the `input` of a problem file, and each string of its `require`.
    pub fn parse(
        source: &Text,
        input: &Snippet<'_>,
        rules: &[Snippet<'_>],
    ) -> Result<Self, Diagnostic> {
        if rules.iter().map(|rule| rule.text.len()).sum::<usize>() + input.text.len()
            > LONGEST_DESCRIPTION
        {
            let cause = format!(
                "`input` and `require` are over the limit of {} KiB",
                LONGEST_DESCRIPTION >> 10
            );
            return Err(Diagnostic::new(input.start, cause));
        }
        let mut parser = Parser::default();
        parser.load(input)?;
        let mut root = parser.block("")?;
        if root.columns.is_empty() {
            return Err(Diagnostic::new(input.start, "`input` describes nothing"));
        }
        for snippet in rules {
            parser.load(snippet)?;
            parser.skip_breaks();
            parser.rules(&mut root.items)?;
            parser.skip_breaks();
            parser.expect("")?;
        }
        let mut grammar = Grammar {
            source: source.clone(),
            root,
            most_steps: GENERATOR_STEPS,
            ..parser.made
        };
        grammar.find_sizes();
        grammar.find_free_columns();

        Ok(Self(Arc::new(grammar)))
    }

    /// Changes a description that has just been parsed.
    pub(crate) fn amend(mut self, change: impl FnOnce(&mut Grammar)) -> Self {
        change(Arc::get_mut(&mut self.0).expect("a description that nothing shares yet"));
        self
    }

    /// Limits the work that may go into finding one legal input.
    pub fn with_most_steps(self, steps: usize) -> Self {
        self.amend(|grammar| grammar.most_steps = steps)
    }
}

#[derive(Default)]
struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Token<'a>>,
    next: usize,
    made: Grammar,
    fields: HashMap<&'a str, Declaration<'a>>,
    variables: HashMap<&'a str, Variable<'a>>,
    /// The loops and branches that enclose the present place.
    scopes: Vec<Scope<'a>>,
    scopes_begun: usize,
    /// How deep the present expression is nested. This and `operators` are limited, to bound the
    /// recursion.
    nesting: usize,
    operators: usize,
}

struct Declaration<'a> {
    /// The column of the field's values, or `None` for a group.
    column: Option<Id>,
    /// The loops and branches around the field's values.
    scopes: Vec<Scope<'a>>,
    set: Set,
    /// If an earlier branch has the name too: how many of the scopes a place must be in for the name
    /// to mean this field. Otherwise 0.
    least_depth: usize,
}

#[derive(Clone, PartialEq, Eq)]
struct Scope<'a> {
    serial: usize,
    /// The column of the loop, or of the branch's `either`.
    column: Id,
    /// The name after `as`.
    index: Option<&'a str>,
}

/// What stands after `repeat`, or between square brackets.
struct Count<'a> {
    column: Id,
    lengths: Set,
    index: Option<&'a str>,
}

impl<'a> Parser<'a> {
    fn load(&mut self, snippet: &Snippet<'a>) -> Result<(), Diagnostic> {
        (self.source, self.tokens, self.next) = (snippet.text, lex::tokens(snippet)?, 0);
        Ok(())
    }

    fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.next + distance).min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += 1;
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        self.next += usize::from(is_next);
        is_next
    }

    /// Takes this token or fails. The empty text stands for the end of the snippet.
    fn expect(&mut self, text: &str) -> Result<(), Diagnostic> {
        match text {
            _ if self.eat(text) => Ok(()),
            "" => self.peek().unexpected("the end"),
            _ => self.peek().unexpected(&format!("`{text}`")),
        }
    }

    /// The source of one or more tokens in a row.
    fn spelling(&self, tokens: &[Token<'_>]) -> &'a str {
        let last = tokens[tokens.len() - 1];
        &self.source[tokens[0].offset..last.offset + last.text.len()]
    }

    fn skip_breaks(&mut self) {
        while self.peek().kind == TokenKind::Break {
            self.next += 1;
        }
    }

    /// Whether a field is declared this many tokens ahead. Even a keyword may name a field.
    fn is_field(&self, distance: usize) -> bool {
        self.ahead(distance).kind == TokenKind::Name
            && matches!(self.ahead(distance + 1).text, ":" | "[")
    }

    /// The place of the bracket that closes the one at this place, or else of the last token.
    fn closing(&self, opening: usize) -> usize {
        let mut depth = 0;
        let closing = (opening..self.tokens.len()).find(|&place| {
            let text = self.tokens[place].text;
            depth += i32::from(matches!(text, "(" | "[")) - i32::from(matches!(text, ")" | "]"));
            depth == 0
        });
        closing.unwrap_or(self.tokens.len() - 1)
    }

    fn add_column(&mut self, name: &str, at: usize, role: Role, set: &Set) -> Id {
        let mut depends_on = Vec::new();
        set.iter().for_each(|part| part.mentions(&mut depends_on));
        // An index reaches as far as its loop's count does.
        for id in depends_on.clone() {
            if self.made.columns[id].role == Role::Length {
                depends_on.extend(&self.made.columns[id].depends_on);
            }
        }
        depends_on.sort_unstable();
        depends_on.dedup();
        let varies = |part: &Expr| match part {
            Expr::Last(id) => self.made.columns[*id].depth > 0,
            _ => !matches!(part, Expr::Number(_) | Expr::Binary(..) | Expr::If(_)),
        };
        let mut bounds = set
            .iter()
            .flat_map(|part| part.high.iter().chain([&part.low]));
        let has_steady_bounds = !bounds.any(|bound| bound.has(varies));
        let (name, depth) = (name.to_owned(), self.scopes.len());
        self.made.columns.push(Column {
            name,
            at,
            role,
            depends_on,
            has_steady_bounds,
            depth,
            ..Column::default()
        });
        self.made.columns.len() - 1
    }

    /// Parses the inside of a loop or branch.
    fn scoped(
        &mut self,
        column: Id,
        index: Option<&'a str>,
        inside: impl FnOnce(&mut Self) -> Result<Vec<Item>, Diagnostic>,
    ) -> Result<Block, Diagnostic> {
        if self.scopes.len() == MOST_NESTING {
            return self
                .peek()
                .error(format!("this is nested more than {MOST_NESTING} deep"));
        }
        self.scopes_begun += 1;
        self.scopes.push(Scope {
            serial: self.scopes_begun,
            column,
            index,
        });
        let first = self.made.columns.len();
        let items = inside(self)?;
        self.scopes.pop();
        Ok(Block {
            items,
            columns: first..self.made.columns.len(),
        })
    }

    fn braces(&mut self) -> Result<Vec<Item>, Diagnostic> {
        self.skip_breaks();
        let opening = self.peek();
        self.expect("{")?;
        let block = self.block("}")?;
        if !self.eat("}") {
            return opening.error("this `{` is not closed");
        }
        if block.columns.is_empty() {
            return opening.error("this block holds no field");
        }
        Ok(block.items)
    }

    /// Parses statements up to `closing`, which is left unread.
    fn block(&mut self, closing: &str) -> Result<Block, Diagnostic> {
        let (first, mut items) = (self.made.columns.len(), Vec::new());
        loop {
            self.skip_breaks();
            if self.peek().text == closing || self.peek().kind == TokenKind::End {
                break;
            }
            match self.peek().text {
                _ if self.is_field(0) => self.line(&mut items)?,
                _ if matches!(self.ahead(1).text, "=" | "+=" | "-=")
                    && self.peek().kind == TokenKind::Name =>
                {
                    items.push(self.assignment()?)
                }
                "let" if self.ahead(1).kind == TokenKind::Name => items.push(self.declaration()?),
                "repeat" => items.push(self.repeat()?),
                "either" => items.push(self.either()?),
                "require" => {
                    self.take();
                    self.rules(&mut items)?;
                }
                _ => self.line(&mut items)?,
            }
            let next = self.peek();
            if !matches!(next.kind, TokenKind::Break | TokenKind::End) && next.text != closing {
                return next.unexpected("`,` or the end of the line");
            }
        }
        self.find_repeat_ends(&mut items)?;
        Ok(Block {
            items,
            columns: first..self.made.columns.len(),
        })
    }

    fn count(&mut self, name: &str, at: usize) -> Result<Count<'a>, Diagnostic> {
        let start = self.peek();
        let lengths = self.set(0)?;
        let is_open = lengths.len() > 1 || lengths[0].high.is_some();
        if lengths
            .iter()
            .any(|part| matches!(part.low, Expr::Number(..0)))
        {
            return start.error("a count cannot be negative");
        }
        let role = if is_open {
            Role::OpenLength
        } else {
            Role::Length
        };
        let column = self.add_column(name, at, role, &lengths);
        let index = self.eat("as").then(|| self.new_name()).transpose()?;
        Ok(Count {
            column,
            lengths,
            index: index.map(|index| index.text),
        })
    }

    fn looped(
        &mut self,
        count: Count<'a>,
        kind: LoopKind,
        inside: impl FnOnce(&mut Self) -> Result<Vec<Item>, Diagnostic>,
    ) -> Result<Item, Diagnostic> {
        let Count {
            column,
            lengths,
            index,
        } = count;
        let body = self.scoped(column, index, inside)?;
        self.made.has_open_block |= self.made.columns[column].role == Role::OpenLength
            && (kind == LoopKind::Lines || !matches!(body.items[..], [Item::Value(..)]));
        Ok(Item::Loop(Loop {
            column,
            kind,
            lengths,
            body,
            until: Vec::new(),
        }))
    }

    fn repeat(&mut self) -> Result<Item, Diagnostic> {
        let keyword = self.take();
        let count = self.count("", keyword.at)?;
        self.looped(count, LoopKind::Lines, Self::braces)
    }

    fn either(&mut self) -> Result<Item, Diagnostic> {
        let keyword = self.take();
        let column = self.add_column("", keyword.at, Role::Choice, &Set::new());
        let (mut branches, mut heads) = (Vec::new(), Vec::new());
        loop {
            let start = self.peek();
            let branch = self.scoped(column, None, Self::braces)?;
            match self.made.constants(&branch.items).next() {
                Some(head) if !heads.contains(head) => heads.push(head.clone()),
                _ => return start.error(
                    "each branch must start with a constant of its own, such as `1` or `\"push\"`",
                ),
            }
            branches.push(branch);
            let end = self.next;
            self.skip_breaks();
            if !self.eat("or") {
                self.next = end;
                return Ok(Item::Either(column, branches));
            }
        }
    }
}
