//! Parses a line of the input: its fields, lists, words and constants.

use indexmap::IndexSet;

use super::Parser;
use super::expression::COMPARISONS;
use super::lex::{NO_COMMAS, Token, TokenKind};
use crate::language::diagnostic::Diagnostic;
use crate::language::expr::{Expr, Id, Op, Part, Set};
use crate::language::{Extent, Item, LoopKind, Role};
use crate::text::Text;

/// The most bytes in a quoted word.
const LONGEST_WORD: usize = 64;

const NO_SPACE: &str =
    "a word cannot hold a space; part the words with a comma, or give a length as in `s[1..9]`";

impl<'a> Parser<'a> {
    pub(crate) fn line(&mut self, items: &mut Vec<Item>) -> Result<(), Diagnostic> {
        self.refuse_comparison()?;
        let is_blank = self.peek().kind == TokenKind::Quoted && self.peek().unquoted().is_empty();
        if is_blank {
            self.take();
        } else {
            items.extend(self.fields(true)?);
        }
        items.push(Item::EndLine);
        Ok(())
    }

    fn fields(&mut self, ends_line: bool) -> Result<Vec<Item>, Diagnostic> {
        // `starts` holds the first token of each field in the present word.
        let (mut items, mut starts) = (Vec::new(), Vec::new());
        loop {
            let start = self.peek();
            let item = if self.is_field(0) {
                self.field()?
            } else {
                self.constant()?
            };
            self.refuse_thousands()?;
            let goes_on = self.eat("&");
            let is_last = !goes_on && !self.eat(",");
            if let Item::Loop(of) = &item
                && self.made.columns[of.column].extent == Extent::Line
                && !(ends_line && is_last)
            {
                return start.error("text with spaces must end its line");
            }
            items.push(item);
            starts.push(start);
            if !goes_on {
                let starts = std::mem::take(&mut starts);
                if starts.len() > 1 {
                    self.join(&items[items.len() - starts.len()..], &starts)?;
                }
            }
            if is_last {
                self.find_field_ends(&mut items, ends_line)?;
                return Ok(items);
            }
        }
    }

    /// Refuses a line such as `1 <= N <= 100`, which is how a statement gives a range.
    fn refuse_comparison(&self) -> Result<(), Diagnostic> {
        let rest = &self.tokens[self.next..];
        let end = rest
            .iter()
            .position(|it| it.kind == TokenKind::Break || matches!(it.text, "" | "}" | ":"));
        let (line, after) = rest.split_at(end.unwrap_or(0));
        let compares = |token: &Token<'_>| COMPARISONS.iter().any(|it| it.0 == token.text);
        if after[0].text == ":" || !line.iter().any(compares) {
            return Ok(());
        }
        self.peek()
            .error(match Vec::from_iter(line.split(|it| it.text == "<="))[..] {
                [low @ [_, ..], [name], high @ [_, ..]]
                    if name.kind == TokenKind::Name && !self.fields.contains_key(name.text) =>
                {
                    format!(
                        "write `{}: {}..{}` for a field with this range",
                        name.text,
                        self.spelling(low),
                        self.spelling(high)
                    )
                }
                _ => format!(
                    "write a field as in `N: 1..100`, or a rule as `require {}`",
                    self.spelling(line)
                ),
            })
    }

    /// Refuses `1..2,500`, which would silently be a field up to 2 and then the constant 500.
    fn refuse_thousands(&self) -> Result<(), Diagnostic> {
        let (before, comma, after) = (self.tokens[self.next - 1], self.peek(), self.ahead(1));
        let is_number = |token: Token<'_>| matches!(token.kind, TokenKind::Number(..));
        let is_group = after.text.len() == 3 && after.offset == comma.offset + 1;
        if comma.text == "," && is_number(before) && is_number(after) && is_group {
            return comma.error(format!("{NO_COMMAS}, or put a space after it"));
        }
        Ok(())
    }

    fn constant(&mut self) -> Result<Item, Diagnostic> {
        let (start, sign) = (self.peek(), if self.eat("-") { "-" } else { "" });
        let token = self.take();
        let word = match token.kind {
            TokenKind::Number(number, notation) => format!("{sign}{}", notation.show(number)),
            TokenKind::Quoted if sign.is_empty() => word(&token)?.to_owned(),
            TokenKind::Name => {
                return token.error(format!(
                    "a field needs its range, as in `{}: 1..100`",
                    token.text
                ));
            }
            _ => return token.unexpected("a field such as `N: 1..100`"),
        };
        let (column, set) = self.symbolic("", start.at, Role::Token, IndexSet::from([word]));
        Ok(Item::Value(column, set))
    }

    /// Parses a name that is not yet in use.
    pub(crate) fn new_name(&mut self) -> Result<Token<'a>, Diagnostic> {
        let name = self.take();
        if name.kind != TokenKind::Name || matches!(name.text, "and" | "or" | "not") {
            return name.unexpected("a name");
        }
        let is_variable = self.variable(name.text).is_some();
        if self.fields.contains_key(name.text) || self.index(name.text).is_some() || is_variable {
            return name.error(format!("the name {} is already taken", name.text));
        }
        Ok(name)
    }

    fn field(&mut self) -> Result<Item, Diagnostic> {
        let name = match self.rival_depth(self.peek().text) {
            Some(_) => self.take(),
            None => self.new_name()?,
        };
        if !self.eat("[") {
            self.expect(":")?;
            return self.value(name, Role::Token);
        }
        let count = self.count(name.text, name.at)?;
        if count.index == Some(name.text) {
            return name.error(format!("the name {} is already taken", name.text));
        }
        self.expect("]")?;
        if self.peek().text == "[" {
            return self
                .peek()
                .error("a grid is `repeat R { cell[C]: ... }`, one list for each line");
        }
        self.expect(":")?;
        if self.is_group() {
            self.take();
            self.name_field(name.text, None, Set::new());
            let group = self.looped(count, LoopKind::List, |parser| parser.fields(false))?;
            return self.expect(")").map(|()| group);
        }
        let (kind, role) = match self.peek().kind {
            TokenKind::Quoted => (LoopKind::Word, Role::Letter),
            _ => (LoopKind::List, Role::Token),
        };
        self.looped(count, kind, |parser| Ok(vec![parser.value(name, role)?]))
    }

    /// Whether a bracket follows that holds fields, and not a bound such as `(a[1] + 1)`.
    fn is_group(&self) -> bool {
        let after_name = match self.ahead(2).text {
            "[" => self.closing(self.next + 2) + 1 - self.next,
            _ => 2,
        };
        self.peek().text == "(" && matches!(self.ahead(after_name).text, ":" | "&")
    }

    /// Parses what follows a field's colon.
    fn value(&mut self, name: Token<'a>, role: Role) -> Result<Item, Diagnostic> {
        let (column, set) = if self.peek().kind == TokenKind::Quoted {
            let (start, symbols) = (self.peek(), self.symbols(role)?);
            if symbols.iter().all(|it| it == " ") {
                return start.error("text needs a letter besides the space");
            }
            if role != Role::Letter && symbols.contains(" ") {
                return start.error(NO_SPACE);
            }
            self.symbolic(name.text, name.at, role, symbols)
        } else {
            let (set, notation) = self.bounds()?;
            let column = self.add_column(name.text, name.at, role, &set);
            self.made.columns[column].notation = notation;
            (column, set)
        };
        self.name_field(name.text, Some(column), set.clone());
        Ok(Item::Value(column, set))
    }

    fn symbolic(
        &mut self,
        name: &str,
        at: usize,
        role: Role,
        mut symbols: IndexSet<String>,
    ) -> (Id, Set) {
        let mut part = Part::between(0, symbols.len() - 1);
        let column = self.add_column(name, at, role, &Set::new());
        if symbols.shift_remove(" ") {
            // The space becomes the last symbol, so that the bound can exclude it at both ends of
            // the text. A file cannot be trusted to keep a space there.
            let last = [
                Expr::Number(symbols.len() as i128),
                Expr::IsAtEnd(self.scopes.len()),
            ];
            part.high = Some(Expr::Binary(Op::Subtract, Box::new(last)));
            symbols.insert(" ".to_owned());
            self.made.columns[column].has_steady_bounds = false;
            self.made.columns[column - 1].extent = Extent::Line;
        }
        self.made.columns[column].symbols = symbols;
        (column, vec![part])
    }

    /// The value that stands for a letter or a word of the column.
    pub(crate) fn symbol(
        &self,
        column: Id,
        symbol: &str,
        start: Token<'_>,
    ) -> Result<usize, Diagnostic> {
        let column = &self.made.columns[column];
        match column.symbols.get_index_of(symbol) {
            Some(index) => Ok(index),
            None => start.error(format!("{} cannot hold `{symbol}`", column.name)),
        }
    }

    /// Parses `"ab" | "0".."9"`, as the letters of an alphabet or as whole words.
    pub(crate) fn symbols(&mut self, role: Role) -> Result<IndexSet<String>, Diagnostic> {
        let mut symbols = IndexSet::new();
        loop {
            let token = self.take();
            if self.eat("..") {
                let range = letter(&token)?..=letter(&self.take())?;
                if range.is_empty() {
                    return token.error("this range is empty");
                }
                symbols.extend(range.map(String::from));
            } else if role == Role::Letter {
                symbols.extend(alphabet(&token)?.chars().map(String::from));
            } else {
                symbols.insert(word(&token)?.to_owned());
            }
            if !self.eat("|") {
                return Ok(symbols);
            }
        }
    }
}

/// The token's quoted text, or an error if an input could not hold that text.
fn visible<'a>(token: &Token<'a>) -> Result<&'a str, Diagnostic> {
    if token.kind != TokenKind::Quoted {
        return token.unexpected("text in quotes");
    }
    let text = token.unquoted();
    let survives = Text::new("", text).is_ok_and(|read| read.as_str() == text);
    if text.is_empty() || !survives {
        return token.error("a word or an alphabet needs visible characters");
    }
    Ok(text)
}

/// The letters of an alphabet. `"a-z"` is refused, since it would silently be three letters.
fn alphabet<'a>(token: &Token<'a>) -> Result<&'a str, Diagnostic> {
    let letters = visible(token)?;
    let is_range = |three: &&[u8]| matches!(three, [low, b'-', high] if low.is_ascii_alphanumeric() && high.is_ascii_alphanumeric());
    match letters.as_bytes().windows(3).find(is_range) {
        Some(range) => {
            let [low, high] = [range[0], range[2]].map(char::from);
            token.error(format!("for a range of letters write \"{low}\"..\"{high}\"; for a hyphen, put it first or last"))
        }
        None => Ok(letters),
    }
}

fn word<'a>(token: &Token<'a>) -> Result<&'a str, Diagnostic> {
    match visible(token)? {
        word if word.contains(' ') => token.error(NO_SPACE),
        word if word.len() <= LONGEST_WORD => Ok(word),
        _ => token.error(format!(
            "a word in quotes may have at most {LONGEST_WORD} bytes"
        )),
    }
}

fn letter(token: &Token<'_>) -> Result<char, Diagnostic> {
    match visible(token)?.as_bytes() {
        &[letter] => Ok(char::from(letter)),
        _ => token.error("each end of a range of letters is one ASCII character"),
    }
}
