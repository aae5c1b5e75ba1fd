//! Guesses which numbers of an input count its lines, columns or items.

use std::ops::Range;

use super::page::{Spot, TokenPage};
use crate::plain::tokens::integer;

/// A line with more numbers than this is a list, not a header.
const WIDEST_HEADER: usize = 8;

/// How many headers, and how many lines that count their own items, are looked at.
const MOST_HEADERS: usize = 24;

/// One reading of a number. Readings of the same number exclude one another.
pub(crate) struct GuessedCount {
    pub(crate) spot: Spot,
    pub(crate) value: usize,
    /// What must get shorter with the number. That is nothing for the number of a graph's vertices,
    /// say.
    pub(crate) targets: Vec<CountedPart>,
    /// Whether the reading is unlikely to fit by chance.
    pub(crate) is_likely: bool,
}

impl GuessedCount {
    pub(crate) fn is_of_tests(&self) -> bool {
        matches!(self.targets[..], [CountedPart::Tests(_)])
    }
}

#[derive(Clone, PartialEq)]
pub(crate) enum CountedPart {
    Lines {
        first: usize,
        formula: Formula,
    },
    /// The line at which each test begins, and that after the last.
    Tests(Vec<usize>),
    /// The tokens of each of these lines, after the first `skip`.
    Tokens {
        lines: Vec<usize>,
        skip: usize,
        formula: Formula,
    },
    /// The letters of the first word on each of these lines.
    Letters {
        lines: Vec<usize>,
        formula: Formula,
    },
}

/// How a length follows from a count.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Formula {
    Times(usize),
    OneLess,
    OneMore,
    Square,
    PowerOfTwo,
}

const USUAL: [Formula; 2] = [Formula::Times(1), Formula::OneLess];
const RARE: [Formula; 6] = [
    Formula::Times(2),
    Formula::OneMore,
    Formula::Square,
    Formula::PowerOfTwo,
    Formula::Times(3),
    Formula::Times(4),
];

impl Formula {
    pub(crate) fn of(self, count: usize) -> usize {
        match self {
            Self::Times(factor) => count.saturating_mul(factor),
            Self::OneLess => count.saturating_sub(1),
            Self::OneMore => count.saturating_add(1),
            Self::Square => count.saturating_mul(count),
            Self::PowerOfTwo => 1 << count.min(40),
        }
    }
}

fn as_count(token: &str) -> Option<usize> {
    Some(u32::try_from(integer(token)?).ok()? as usize)
}

struct LineStructure<'a> {
    lines: &'a [Vec<&'a str>],
    /// The stretches of lines that have the same number of tokens.
    runs: Vec<Range<usize>>,
}

pub(crate) fn find(page: &TokenPage<'_>) -> Vec<GuessedCount> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for run in page
        .lines
        .chunk_by(|above, below| above.len() == below.len())
    {
        let start = runs.last().map_or(0, |last| last.end);
        runs.push(start..start + run.len());
    }
    let outline = LineStructure {
        lines: &page.lines,
        runs,
    };
    let mut counts = outline.tests();
    let has_tests = !counts.is_empty() || page.lines.first().is_some_and(|line| *line == ["1"]);
    for line in (0..page.lines.len())
        .filter(|&line| outline.is_header(line, has_tests))
        .take(MOST_HEADERS)
    {
        for (place, token) in page.lines[line].iter().enumerate() {
            if let Some(value @ 1..) = as_count(token) {
                counts.extend(outline.readings((line, place), value));
            }
        }
    }
    counts.extend(
        (0..page.lines.len())
            .filter_map(|line| outline.own_items(line))
            .take(MOST_HEADERS),
    );
    counts
}

impl LineStructure<'_> {
    fn run_of(&self, line: usize) -> &Range<usize> {
        &self.runs[self.runs.partition_point(|run| run.end <= line)]
    }

    /// The numbers on a line that could be counts.
    fn counts_on(&self, line: usize) -> impl Iterator<Item = usize> + Clone {
        self.lines[line].iter().filter_map(|token| as_count(token))
    }

    fn is_header(&self, line: usize, has_tests: bool) -> bool {
        let (tokens, run) = (&self.lines[line], self.run_of(line));
        let after = self.lines.len() - line - 1;
        let counts_the_rest = tokens.len() <= 2 && self.counts_on(line).any(|it| it == after);
        let stands_out = line == 0
            || run.len() == 1
            || (tokens.len() == 1 && (line + 1 == run.end || run.len() <= 3))
            || (line == 1 && has_tests);
        after > 0 && tokens.len() <= WIDEST_HEADER && (stands_out || counts_the_rest)
    }

    /// Reads a line as `k a1 ... ak`, where `k` is among its first tokens.
    fn own_items(&self, line: usize) -> Option<GuessedCount> {
        self.lines[line]
            .iter()
            .take(3)
            .enumerate()
            .find_map(|(place, token)| {
                let (value, skip) = (as_count(token).filter(|&value| value > 0)?, place + 1);
                let mut formulas = [Formula::Times(1), Formula::Times(2)].into_iter();
                let formula =
                    formulas.find(|formula| skip + formula.of(value) == self.lines[line].len())?;
                let targets = vec![CountedPart::Tokens {
                    lines: vec![line],
                    skip,
                    formula,
                }];
                Some(GuessedCount {
                    spot: (line, place),
                    value,
                    targets,
                    is_likely: value > 3,
                })
            })
    }

    fn readings(&self, spot: Spot, value: usize) -> Vec<GuessedCount> {
        let header = spot.0;
        // Every rare formula fits something if the count is 1.
        let rare = if value > 1 && header <= 1 {
            &RARE[..]
        } else {
            &[]
        };
        let formulas = || USUAL.iter().chain(rare);
        let rows: Vec<(Vec<CountedPart>, bool)> = formulas()
            .flat_map(|&formula| self.rows(header, value, formula))
            .collect();
        let columns: Vec<CountedPart> = formulas()
            .flat_map(|&formula| self.columns(header, value, formula))
            .collect();
        let mut readings: Vec<(Vec<CountedPart>, bool)> = Vec::new();
        for columns in &columns {
            let both = |(rows, is_exact): &(Vec<CountedPart>, bool)| {
                ([rows.clone(), vec![columns.clone()]].concat(), *is_exact)
            };
            readings.extend(rows.iter().map(both));
        }
        readings.extend(
            columns
                .into_iter()
                .map(|columns| (vec![columns], true))
                .chain(rows),
        );
        if header <= 1 {
            readings.push((Vec::new(), false));
        }
        let count = |(targets, is_exact)| GuessedCount {
            spot,
            value,
            targets,
            is_likely: is_exact && (header <= 1 || value > 3),
        };
        readings.into_iter().map(count).collect()
    }

    /// The stretches of lines that the count may be that of, and whether each fits exactly.
    fn rows(&self, header: usize, count: usize, formula: Formula) -> Vec<(Vec<CountedPart>, bool)> {
        let (length, body, total) = (formula.of(count), header + 1, self.lines.len());
        let others = || self.counts_on(header);
        // A part begins after the header, after what another of its numbers counts, or at a new
        // width.
        let after_others = others().flat_map(|other| USUAL.map(|formula| body + formula.of(other)));
        let new_widths = self
            .runs
            .iter()
            .map(|run| run.end)
            .filter(|&end| end > body)
            .take(3);
        let mut starts: Vec<usize> = after_others.chain(new_widths).chain([body]).collect();
        starts.sort_unstable();
        starts.dedup();
        let mut found = Vec::new();
        for &first in starts
            .iter()
            .filter(|&first| length > 0 && first + length <= total)
        {
            let (end, run) = (first + length, self.run_of(first));
            let is_whole_run = end == run.end && (first == run.start || first == body);
            let is_followed = first == body && others().any(|other| end + other == total);
            let is_exact = is_whole_run
                || (USUAL.contains(&formula) && (end == total || end == run.end || is_followed));
            let is_possible = USUAL.contains(&formula)
                && (first == body || (first == run.start && end <= run.end));
            if !is_exact && !is_possible {
                continue;
            }
            let stretch = CountedPart::Lines { first, formula };
            found.push((vec![stretch.clone()], is_exact));
            // One count may cover two stretches, such as two tables, or weights and then edges.
            for formula in USUAL
                .into_iter()
                .filter(|formula| end < total && end + formula.of(count) == self.run_of(end).end)
            {
                let first = end;
                found.push((
                    vec![stretch.clone(), CountedPart::Lines { first, formula }],
                    true,
                ));
            }
        }
        let last_part = total
            .checked_sub(length)
            .filter(|first| (body..total).contains(first) && !starts.contains(first));
        found.extend(
            last_part
                .filter(|_| formula == Formula::Times(1))
                .map(|first| (vec![CountedPart::Lines { first, formula }], false)),
        );
        found
    }

    /// The sets of lines whose width the count may be: all that fit, the first few, the first, the
    /// last.
    fn columns(&self, header: usize, count: usize, formula: Formula) -> Vec<CountedPart> {
        let (width, later) = (formula.of(count), header + 1..self.lines.len());
        if width < 2 {
            return Vec::new();
        }
        let lists: Vec<usize> = later
            .clone()
            .filter(|&line| self.lines[line].len() == width)
            .collect();
        let words: Vec<usize> = later.filter(|&line| matches!(self.lines[line][..], [word] if word.len() == width && word.is_ascii())).collect();
        let mut found = Vec::new();
        for (lines, is_of_words) in [(lists, false), (words, true)] {
            let adjacent = lines
                .chunk_by(|above, below| above + 1 == *below)
                .next()
                .map_or(0, <[usize]>::len);
            let mut lengths = vec![lines.len(), adjacent, 1];
            // The lines after a grid may be as wide as it is, so the header's numbers are tried as
            // its height.
            lengths.extend(self.counts_on(header).map(|rows| formula.of(rows)));
            lengths.retain(|length| (1..=lines.len()).contains(length));
            lengths.sort_unstable_by(|first, second| second.cmp(first));
            lengths.dedup();
            let firsts = lengths.into_iter().map(|length| lines[..length].to_vec());
            let last = lines
                .last()
                .filter(|&&last| lines.len() > 1 && last + 1 == self.lines.len());
            found.extend(firsts.chain(last.map(|&last| vec![last])).map(
                |lines| match is_of_words {
                    true => CountedPart::Letters { lines, formula },
                    false => CountedPart::Tokens {
                        lines,
                        skip: 0,
                        formula,
                    },
                },
            ));
        }
        found
    }

    /// Readings of a first line `T`, where a test's length is a constant plus some of its header's
    /// numbers, and perhaps a second count that follows the first part.
    fn tests(&self) -> Vec<GuessedCount> {
        let Some(value @ 2..) = self
            .lines
            .first()
            .and_then(|line| as_count(line.first().filter(|_| line.len() == 1)?))
        else {
            return Vec::new();
        };
        let equal = (self.lines.len() - 1) / value;
        let forms = (0..16).flat_map(|terms| {
            (0..5).flat_map(move |constant| [false, true].map(|more| (terms, constant, more)))
        });
        let mut found: Vec<Vec<usize>> = Vec::new();
        for (terms, constant, more) in std::iter::once((0, equal, false)).chain(forms) {
            let next = |&start: &usize| {
                let header = self.lines.get(start)?;
                let chosen = (0..4).filter(|place| terms >> place & 1 == 1);
                let end = start
                    + constant
                    + chosen
                        .map(|place| as_count(header.get(place)?))
                        .sum::<Option<usize>>()?;
                let rest = if more {
                    1 + as_count(self.lines.get(end).filter(|line| line.len() == 1)?[0])?
                } else {
                    0
                };
                (end > start).then_some(end + rest)
            };
            let starts: Vec<usize> = std::iter::successors(Some(1), next)
                .take(value + 1)
                .collect();
            if starts.len() == value + 1
                && starts[value] == self.lines.len()
                && value + 1 < self.lines.len()
                && !found.contains(&starts)
            {
                found.push(starts);
            }
        }
        let count = |starts| GuessedCount {
            spot: (0, 0),
            value,
            targets: vec![CountedPart::Tests(starts)],
            is_likely: true,
        };
        found.into_iter().map(count).collect()
    }
}
