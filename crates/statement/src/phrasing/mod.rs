//! Translates sentences into meanings, by the table in `phrasings.txt`, which explains its own notation.

mod table;

use std::collections::HashMap;
use std::rc::Rc;

use foldhash::fast::FixedState;

use crate::expr::{Expr, call};
use crate::formula::Parser;
use crate::token::{Kind, Token};
use table::{Pattern, Phrasing, TABLE};

/// A longer sentence is not understood, which bounds the time that one takes.
const MOST_TOKENS: usize = 300;

/// A way to read some tokens: where it ends, and what it means.
type Reading = (usize, Rc<[Expr]>);

/// A pattern that has matched so far: where it stands, and the meanings of its phrases by number.
#[derive(Clone)]
struct Progress(usize, Vec<(usize, Rc<[Expr]>)>);

pub(crate) struct Matcher<'a> {
    tokens: &'a [Token],
    known: HashMap<(&'static str, usize), Rc<[Reading]>, FixedState>,
    /// For each token, whether a pattern may pass over it.
    is_filler: Vec<bool>,
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(tokens: &'a [Token]) -> Self {
        Self {
            tokens,
            known: HashMap::default(),
            is_filler: Vec::new(),
        }
    }

    /// The meaning of all the tokens as this phrase.
    pub(crate) fn whole(&mut self, phrase: &'static str) -> Option<Vec<Expr>> {
        let end = Some(self.tokens.len()).filter(|it| *it <= MOST_TOKENS)?;
        self.readings(phrase, 0)
            .first()
            .filter(|it| it.0 == end)
            .map(|it| it.1.to_vec())
    }

    /// Like [`Self::whole`], but failing that, words such as "all" and "given" may stand anywhere.
    pub(crate) fn loosely(&mut self, phrase: &'static str) -> Option<Vec<Expr>> {
        self.whole(phrase).or_else(|| {
            let places = 0..self.tokens.len().min(MOST_TOKENS);
            self.is_filler = places
                .map(|it| !self.readings("filler", it).is_empty())
                .collect();
            self.known.clear();
            self.whole(phrase)
        })
    }

    /// The meaning of this phrase, if the tokens start with it.
    pub(crate) fn start(&mut self, phrase: &'static str) -> Vec<Expr> {
        self.tokens = &self.tokens[..self.tokens.len().min(MOST_TOKENS)];
        self.readings(phrase, 0)
            .first()
            .map_or_else(Vec::new, |it| it.1.to_vec())
    }

    /// The meanings of this phrase wherever it occurs.
    pub(crate) fn find(&mut self, phrase: &'static str) -> Vec<Expr> {
        let (mut found, mut start) = (Vec::new(), 0);
        self.tokens = &self.tokens[..self.tokens.len().min(MOST_TOKENS)];
        while start < self.tokens.len() {
            let readings = self.readings(phrase, start);
            found.extend(readings.first().iter().flat_map(|it| it.1.iter().cloned()));
            start = readings.first().map_or(0, |it| it.0).max(start + 1);
        }
        found
    }

    /// The readings of a phrase from this token on, the longest first. Of two that are as long, the
    /// one that comes first in the table is kept.
    fn readings(&mut self, phrase: &'static str, start: usize) -> Rc<[Reading]> {
        if let Some(known) = self.known.get(&(phrase, start)) {
            return Rc::clone(known);
        }
        let mut readings = Vec::<Reading>::new();
        match TABLE.get(phrase) {
            None => readings.extend(self.built_in(phrase, start).map(|it| (it.0, [it.1].into()))),
            Some(phrasings) => {
                for phrasing in phrasings {
                    if !self.may_start(Some(&phrasing.pattern), start) {
                        continue;
                    }
                    for Progress(end, parts) in
                        self.advance(&phrasing.pattern, &[Progress(start, Vec::new())])
                    {
                        if readings.iter().all(|it| it.0 != end) {
                            readings.push((end, meaning(phrasing, &parts).into()));
                        }
                    }
                }
            }
        }
        readings.sort_by_key(|it| std::cmp::Reverse(it.0));
        Rc::clone(self.known.entry((phrase, start)).or_insert(readings.into()))
    }

    fn built_in(&self, phrase: &str, start: usize) -> Option<(usize, Expr)> {
        let (token, mut parser) = (self.tokens.get(start), Parser::new(self.tokens, start));
        if phrase == "end" {
            return token.is_none().then(|| (start, call("end", [])));
        }
        let token = token?;
        let single = |holds: bool| holds.then(|| (start + 1, Expr::Text(token.text.clone())));
        let formula = match phrase {
            "term" => parser.term(),
            "fraction" => parser.term().filter(|it| {
                it.ratio(&|_| None)
                    .is_some_and(|it| 0 < it.0 && it.0 < it.1)
            }),
            "relation" => parser.relation(),
            "equation" => parser.relation().filter(|it| {
                it.children()
                    .iter()
                    .skip(1)
                    .step_by(2)
                    .all(|it| *it == Expr::Text("=".into()))
            }),
            "name" => parser.power().filter(|it| matches!(it, Expr::Name(..))),
            "definite" => return single(token.is_definite),
            "token" => return single(true),
            "literal" => return single(token.kind == Kind::Literal),
            "template" => return single(token.kind == Kind::Literal && token.text.contains(' ')),
            "numeral" => return single(token.kind == Kind::Number),
            "symbol" => return single(token.kind == Kind::Sign && token.text.len() == 1),
            "capitalized" => {
                return single(
                    token.kind != Kind::Sign && token.text.starts_with(char::is_uppercase),
                );
            }
            _ => panic!("the table has no phrase `{phrase}`"),
        };
        formula.map(|it| (parser.next, it))
    }

    /// A quick look at a pattern's first word, which spares most patterns any further work.
    fn may_start(&mut self, pattern: Option<&Pattern>, at: usize) -> bool {
        match pattern {
            Some(Pattern::Word(words)) => self
                .tokens
                .get(at)
                .is_some_and(|token| words.iter().any(|it| is_word(token, it))),
            Some(Pattern::Sign(sign)) => self.tokens.get(at).is_some_and(|it| it.is(sign)),
            Some(Pattern::Phrase(phrase, _)) => !self.readings(phrase, at).is_empty(),
            Some(Pattern::Choice(sequences)) => {
                sequences.iter().any(|it| self.may_start(it.first(), at))
            }
            _ => true,
        }
    }

    fn pass_fillers(&self, reached: &mut Vec<Progress>) {
        let mut next = 0;
        while let Some(Progress(at, parts)) = reached.get(next) {
            if self.is_filler.get(*at) == Some(&true) {
                let (end, parts) = (at + 1, parts.clone());
                keep(reached, end, || parts);
            }
            next += 1;
        }
    }

    fn advance(&mut self, pattern: &Pattern, starts: &[Progress]) -> Vec<Progress> {
        let mut ends = Vec::new();
        let step = |is_wanted: &dyn Fn(&Token) -> bool| {
            let wanted = starts
                .iter()
                .filter(|it| self.tokens.get(it.0).is_some_and(is_wanted));
            wanted.map(|it| Progress(it.0 + 1, it.1.clone())).collect()
        };
        match pattern {
            Pattern::Word(words) => {
                return step(&|token| words.iter().any(|it| is_word(token, it)));
            }
            Pattern::Sign(sign) => return step(&|token| token.is(sign)),
            Pattern::Phrase(phrase, number) => {
                for start in starts {
                    for (end, meaning) in self.readings(phrase, start.0).iter() {
                        let part = number.map(|it| (it, Rc::clone(meaning)));
                        keep(&mut ends, *end, || {
                            start.1.iter().cloned().chain(part).collect()
                        });
                    }
                }
            }
            Pattern::Choice(sequences) => {
                for sequence in sequences {
                    if !starts
                        .iter()
                        .any(|it| self.may_start(sequence.first(), it.0))
                    {
                        continue;
                    }
                    let mut reached = starts.to_vec();
                    for (place, pattern) in sequence.iter().enumerate() {
                        if reached.is_empty() {
                            break;
                        }
                        if place > 0 && !matches!(sequence[place - 1], Pattern::Not(_)) {
                            self.pass_fillers(&mut reached);
                        }
                        reached = self.advance(pattern, &reached);
                    }
                    reached
                        .into_iter()
                        .for_each(|it| keep(&mut ends, it.0, || it.1));
                }
            }
            Pattern::Repeated(pattern) => {
                // The reading with the fewest repetitions is kept, so a long phrase wins over its words.
                let mut done = 0;
                ends = starts.to_vec();
                while done < ends.len() {
                    let reached = self.advance(pattern, &ends[done..]);
                    done = ends.len();
                    reached
                        .into_iter()
                        .for_each(|it| keep(&mut ends, it.0, || it.1));
                }
            }
            Pattern::Not(pattern) => {
                let clear = starts
                    .iter()
                    .filter(|it| self.advance(pattern, std::slice::from_ref(it)).is_empty());
                ends = clear.cloned().collect();
            }
        }
        ends.sort_by_key(|it| std::cmp::Reverse(it.0));
        ends
    }
}

fn keep(ends: &mut Vec<Progress>, end: usize, parts: impl FnOnce() -> Vec<(usize, Rc<[Expr]>)>) {
    if ends.iter().all(|it| it.0 != end) {
        ends.push(Progress(end, parts()));
    }
}

fn is_word(token: &Token, word: &str) -> bool {
    let is_text = token.kind == Kind::Word || token.kind == Kind::Name && !token.is_math;
    let split = token.text.split_at_checked(word.len());
    is_text
        && split.is_some_and(|(stem, ending)| {
            stem.eq_ignore_ascii_case(word)
                && (ending.is_empty() || word.len() > 2 && matches!(ending, "s" | "es"))
        })
}

fn meaning(phrasing: &Phrasing, parts: &[(usize, Rc<[Expr]>)]) -> Vec<Expr> {
    match &phrasing.meaning {
        Some(meaning) => filled(meaning, parts),
        None => parts.iter().flat_map(|it| it.1.iter().cloned()).collect(),
    }
}

/// Puts the meanings of a phrasing's parts into the holes of its own.
fn filled(meaning: &[Expr], parts: &[(usize, Rc<[Expr]>)]) -> Vec<Expr> {
    let fill = |expr: &Expr| match expr.parts() {
        ("#", [Expr::Number(number)]) => {
            let wanted = parts.iter().filter(|it| it.0 as i128 == *number);
            wanted.flat_map(|it| it.1.iter().cloned()).collect()
        }
        _ => vec![expr.with_children(filled(expr.children(), parts))],
    };
    meaning.iter().flat_map(fill).collect()
}
