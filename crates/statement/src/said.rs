//! Finds the meaning of each sentence of a statement.

use crate::expr::{Expr, call};
use crate::facts::Direction;
use crate::layout::block;
use crate::layout::prose::Meaning;
use crate::page::Page;
use crate::phrasing::Matcher;
use crate::token::{Sentence, sentences};

/// What the sentences of a statement say.
#[derive(Default)]
pub(crate) struct Said {
    pub(crate) texts: Vec<String>,
    /// The meanings, each with the number of its sentence.
    pub(crate) meanings: Vec<Meaning>,
    /// The groups of lines that draw a format.
    pub(crate) formats: Vec<Vec<Expr>>,
    /// The formats of queries that the story gives, for an input section that has none.
    pub(crate) queries: Vec<Expr>,
    /// The sentences that were not understood.
    pub(crate) unread: Vec<usize>,
    /// The single letters that are quoted in the sections on the input, and in the story.
    pub(crate) letters: [Vec<Expr>; 2],
    /// What the sentences say of the direction of edges.
    directions: Vec<Expr>,
}

impl Said {
    pub(crate) fn new(page: &Page) -> Self {
        let (mut said, mut is_in_format) = (Self::default(), false);
        for sentence in sentences(&page.input) {
            let line = block::line(&sentence);
            match &line {
                Some(line) if is_in_format => said
                    .formats
                    .last_mut()
                    .into_iter()
                    .for_each(|it| it.push(line.clone())),
                Some(line) if !block::starts_with_constant(line) || !said.formats.is_empty() => {
                    said.formats.push(vec![line.clone()])
                }
                _ => said.add(
                    &sentence,
                    Matcher::new(&sentence.tokens).loosely("input-sentence"),
                ),
            }
            is_in_format = line.is_some() && !said.formats.is_empty();
        }
        let mut kind_of_query = None;
        for sentence in sentences(&page.constraints) {
            let mut matcher = Matcher::new(&sentence.tokens);
            match (
                matcher.whole("heading-of-query"),
                matcher.loosely("constraint"),
                &kind_of_query,
            ) {
                (Some(kind), ..) => kind_of_query = Some(call("list", kind)),
                (_, Some(all), Some(kind)) => said.add(
                    &sentence,
                    Some(vec![call("branch", [vec![kind.clone()], all].concat())]),
                ),
                (_, meanings, _) => said.add(&sentence, meanings),
            }
        }
        said.letters.swap(0, 1);
        for sentence in sentences(&page.story)
            .iter()
            .chain(&sentences(&page.output))
        {
            let mut matcher = Matcher::new(&sentence.tokens);
            said.queries.extend(
                matcher
                    .start("query-format")
                    .iter()
                    .filter_map(block::query),
            );
            let mut found = matcher.find("promise");
            // A promise that reads as a constraint need not stay a doubt.
            if found.iter().any(|it| it.is("proven")) {
                found.retain(|it| it.is("perhaps") || it.is("otherwise"));
            } else if found.iter().any(|it| it.is("doubt")) {
                found = matcher.whole("constraint").unwrap_or(found);
            }
            said.add(sentence, Some(found));
        }
        said
    }

    pub(crate) fn direction(&self) -> Direction {
        let says = |what| self.directions.iter().any(|it| it.is(what));
        match (says("undirected"), says("directed"), says("ordered")) {
            (false, true, _) => Direction::Directed,
            (false, _, true) => Direction::Unsure,
            _ => Direction::Undirected,
        }
    }

    fn add(&mut self, sentence: &Sentence, meanings: Option<Vec<Expr>>) {
        let number = self.texts.len();
        self.texts.push(sentence.text.clone());
        let mut matcher = Matcher::new(&sentence.tokens);
        self.directions.extend(matcher.find("direction"));
        let quoted = matcher.find("quoted-letter").into_iter();
        self.letters[1]
            .extend(quoted.filter(|it| matches!(it, Expr::Text(text) if text.len() == 1)));
        // Of a sentence and its restatement, it is enough to understand one.
        let is_restated = matcher.start("restatement").len() == 1 && number > 0;
        if is_restated && meanings.iter().flatten().any(|it| !it.is("nothing")) {
            self.unread.retain(|it| it + 1 != number);
        } else if meanings.is_none() && (!is_restated || self.unread.contains(&(number - 1))) {
            self.unread.push(number);
        }
        self.meanings
            .extend(meanings.into_iter().flatten().map(|it| (number, it)));
    }
}
