//! Applies what a statement says of values to a layout, which gives each field its [`Domain`] and
//! the input its rules. A fact that cannot be applied gives `None`, and its sentence stays unread.

mod bounds;
mod condition;
pub(crate) mod expand;
mod graph;
mod items;
mod lists;
mod settle;
mod shapes;
mod subjects;
mod values;

use crate::expr::{Expr, Id, call};
use crate::layout::Layout;
pub(crate) use graph::Direction;

/// The values of a field. For a word, the bounds and the step are those of its length.
#[derive(Clone, Default)]
pub(crate) struct Domain {
    pub(crate) lows: Vec<Expr>,
    pub(crate) highs: Vec<Expr>,
    /// Bounds that hold unless a condition does, each with whether it is the upper one.
    unless: Vec<(Expr, bool, Expr)>,
    /// Values that are legal besides the range, such as -1 for "none".
    pub(crate) extras: Vec<Expr>,
    /// The only numbers or words that are legal, if the statement lists them.
    pub(crate) listed: Option<Vec<String>>,
    pub(crate) excluded: Vec<i128>,
    /// A divisor, and the remainder that each value leaves.
    pub(crate) step: Option<(i128, i128)>,
    pub(crate) is_prime: bool,
    /// The decimal places. The bounds of a decimal are written without its point.
    pub(crate) places: u32,
    pub(crate) is_word: bool,
    /// Whether the word is a number that is too large for a field.
    is_long_number: bool,
    pub(crate) letters: Option<Vec<char>>,
}

#[derive(Clone)]
pub(crate) struct Model<'a> {
    pub(crate) layout: &'a Layout,
    /// A domain for each node, though only fields use theirs.
    pub(crate) domains: Vec<Domain>,
    /// Each rule, with the node in which it holds.
    pub(crate) rules: Vec<(Id, Expr)>,
    /// The branches that an input must take at least once.
    pub(crate) taken: Vec<Id>,
    direction: Direction,
}

/// One thing that a sentence says.
#[derive(Clone)]
pub(crate) struct Fact {
    pub(crate) says: Expr,
    pub(crate) sentence: usize,
}

impl Fact {
    /// Facts are applied in this order: which fields are words, then values, then what needs their bounds.
    pub(crate) fn stage(&self) -> u8 {
        let has = |wanted: &dyn Fn(&Expr) -> bool| self.says.all().any(wanted);
        match self.says.parts().0 {
            "perhaps" => 7,
            "otherwise" => 6,
            "graph" | "degree" | "powers" | "permutation" | "balanced" => 5,
            "word" | "places" | "digits" => 0,
            "among" if has(&|it| it.is("letter")) => 1,
            _ if has(&|it| values::digits_of(it).is_some()) => 1,
            "among" => 2,
            _ if self
                .says
                .children()
                .iter()
                .any(|it| it.constant().is_some())
                && !has(&|it| it.is("*") && it.constant().is_none()) =>
            {
                3
            }
            _ => 4,
        }
    }
}

impl<'a> Model<'a> {
    pub(crate) fn new(layout: &'a Layout, direction: Direction) -> Self {
        let domains = layout.nodes.iter().map(values::first_domain).collect();
        Self {
            layout,
            domains,
            rules: Vec::new(),
            taken: Vec::new(),
            direction,
        }
    }

    /// Applies a fact. `others` are the facts of its sentence, which may say what its indices run over.
    pub(crate) fn apply(&mut self, fact: &Fact, others: &[&Expr]) -> Option<()> {
        let (says, branch) = match fact.says.parts() {
            ("perhaps", [says]) => return self.perhaps(says, fact.sentence),
            ("otherwise", [says]) => {
                self.fill_gap(says, fact.sentence);
                return Some(());
            }
            ("branch", [which, says]) => match self.branch(which) {
                Some(branch) => (says.clone(), Some(branch)),
                None => (
                    call(
                        "implies",
                        [
                            call("=", [self.kind_of_query()?, which.clone()]),
                            says.clone(),
                        ],
                    ),
                    None,
                ),
            },
            _ => (fact.says.clone(), None),
        };
        let readings = self.readings(&says, fact.sentence, branch)?;
        readings.iter().try_for_each(|it| self.state(it, others))
    }

    /// Applies a fact whose names are resolved.
    fn state(&mut self, fact: &Expr, others: &[&Expr]) -> Option<()> {
        match fact.parts() {
            _ if items::is_range_of_index(fact, others) => Some(()),
            ("nothing" | "mention", _) => Some(()),
            ("word" | "places" | "prime" | "among" | "without", [subject, rest @ ..]) => self
                .describe(fact.parts().0, subject, rest)
                .or_else(|| self.condition(&values::as_condition(fact)?, others)),
            (
                "distinct" | "ascending" | "descending" | "permutation" | "once" | "balanced"
                | "coprime",
                subjects,
            ) => self.of_lists(fact.parts().0, subjects),
            ("digits", [subject, count]) => self.digits(subject, count),
            ("occurs", [list, low, high, times]) => {
                self.occurs(&list.fields().collect::<Vec<_>>(), [low, high], times)
            }
            ("powers", [subject, base @ ..]) => self.powers(subject, base.first()),
            ("degree", [times]) => self.degree(times),
            ("graph", [property]) => self.graph(property.plain_name()?),
            ("asked", [which]) => match self.branch(which) {
                Some(branch) => {
                    self.taken.push(branch);
                    Some(())
                }
                None => {
                    let count = call("count", [self.kind_of_query()?, which.clone()]);
                    self.condition(&call(">=", [count, Expr::Number(1)]), &[])
                }
            },
            _ => self.condition(fact, others),
        }
    }

    /// Applies a guess, or what the story says of a word, where no other fact has settled the matter.
    fn fill_gap(&mut self, says: &Expr, sentence: usize) -> Option<()> {
        if says.is("graph") {
            return self.state(says, &[]);
        }
        let [reading] = &self.readings(says, sentence, None)?[..] else {
            return None;
        };
        let domain = &self.domains[reading.fields().max()?];
        let is_open = match reading.parts() {
            ("among", _) => domain.is_word && domain.letters.is_none() && domain.listed.is_none(),
            ("<=", [Expr::Number(1), Expr::Field(..)]) => domain.lows.is_empty(),
            _ => domain.is_word && domain.highs.is_empty(),
        };
        is_open.then(|| self.state(reading, &[]))?
    }

    fn require(&mut self, scope: Id, rule: Expr) {
        if !self.rules.contains(&(scope, rule.clone())) {
            self.rules.push((scope, rule));
        }
    }
}

/// The present value of a field.
pub(crate) fn field(id: Id) -> Expr {
    Expr::Field(id, Vec::new())
}
