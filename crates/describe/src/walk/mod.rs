//! The one definition of a legal input: a walk through the description that checks all it is given.

pub(crate) mod domain;
pub(crate) mod spare;
pub(crate) mod state;

use std::mem::take;

use indexmap::IndexSet;

use crate::language::expr::{Id, Set};
use crate::language::{
    Block, Column, Columns, Description, Item, Loop, MOST_VALUES, Role, RuleKind, Violation,
};
use domain::Domain;
use spare::SPARE;
use state::{BlockFrame, WalkState};

/// After a branch has failed this often, the block around it is tried again, and may choose another.
const BRANCH_TRIES: usize = 8;

/// A text may promise far more values than it holds, so no more room than this is made ahead.
const MOST_RESERVED: usize = 1 << 13;

/// The source of a walk's values.
pub(crate) trait Choices {
    /// The next value of a column, which must be in the domain.
    fn value(&mut self, column: Id, domain: &Domain, state: &WalkState) -> Result<i128, Violation>;

    /// Begins a loop, and returns the most repetitions that it may have, which need not be in `lengths`.
    fn begin(&mut self, of: &Loop, lengths: &Domain, state: &WalkState)
    -> Result<usize, Violation>;

    /// Appends up to `most` values of a list whose values all have this domain, and that no rule
    /// looks at one by one. This is only a faster way: [`Choices::value`] is asked for the rest.
    fn list(&mut self, _column: Id, _domain: &Domain, _most: usize, _values: &mut Vec<i128>) {}

    /// Whether the loop goes on, after `done` repetitions.
    fn proceed(&mut self, _of: &Loop, _done: usize) -> Result<bool, Violation> {
        Ok(true)
    }

    fn end(&mut self, _of: &Loop) {}

    /// Which branch of an `either` follows. One that is not `open` is sure to fail.
    fn choose(
        &mut self,
        column: Id,
        branches: &[Block],
        open: &Domain,
        state: &WalkState,
    ) -> Result<usize, Violation>;

    fn end_line(&mut self) -> Result<(), Violation> {
        Ok(())
    }

    /// Whether to forget the repetition that has just failed, and to ask for it again.
    fn retry(&mut self, _values_so_far: usize) -> bool {
        false
    }

    /// Lets the source change the values so far, just before a rule is checked.
    fn repair(&mut self, _rule: usize, _state: &mut WalkState) {}
}

pub(crate) struct Walk<'a, S> {
    description: &'a Description,
    source: &'a mut S,
    /// This is false for a dry run, whose result is not used.
    pub(crate) checks_rules: bool,
    pub(crate) most_values: usize,
    pub(crate) state: WalkState,
    values: usize,
    frames_begun: usize,
    /// What `distinct` and `simple` have seen: the rule, its frame's serial, and the key.
    seen: IndexSet<Vec<i128>, foldhash::fast::FixedState>,
    key: Vec<i128>,
    /// For each column, the domain of its latest value.
    domains: Vec<Domain>,
}

impl<'a, S: Choices> Walk<'a, S> {
    #[inline(always)]
    pub(crate) fn new(description: &'a Description, source: &'a mut S) -> Self {
        let spare = SPARE.take();
        let mut domains = spare.domains;
        domains.iter_mut().for_each(|it| it.spans.clear());
        domains.resize_with(description.columns.len(), Domain::default);
        Self {
            description,
            source,
            checks_rules: true,
            most_values: MOST_VALUES,
            state: WalkState::new(description, spare.columns, spare.frames, spare.marks),
            values: 0,
            frames_begun: 0,
            seen: IndexSet::default(),
            key: Vec::new(),
            domains,
        }
    }

    /// Walks the whole description. After a failure, the state shows where the walk stopped.
    pub(crate) fn run(&mut self) -> Result<Columns, Violation> {
        self.items(&self.description.root.items)?;
        SPARE.with_borrow_mut(|spare| {
            spare.frames = take(&mut self.state.frames);
            spare.marks = take(&mut self.state.marks);
            spare.domains = take(&mut self.domains);
        });
        Ok(take(&mut self.state.columns))
    }

    fn items(&mut self, items: &[Item]) -> Result<(), Violation> {
        for item in items {
            self.state.charge(1);
            if self.values > self.most_values || !self.state.has_steps() {
                return Err(Violation::TooLarge);
            }
            match item {
                Item::Value(column, set) => self.value(*column, set)?,
                Item::Loop(of) => self.repeat(of)?,
                Item::Either(column, branches) => {
                    let open = self.open_branches(branches);
                    let choice = self.source.choose(*column, branches, &open, &self.state)?;
                    self.block(&branches[choice], *column, choice, 0)?;
                    self.record(*column, choice as i128)?;
                }
                Item::Check(rule) => self.check(*rule)?,
                &Item::Assign {
                    slot,
                    ref value,
                    at,
                } => {
                    let value = self.state.eval(value);
                    self.state.variables[slot]
                        .set(value.map_err(|why| Violation::Arithmetic { at, why })?);
                }
                Item::EndLine => self.source.end_line()?,
            }
        }
        Ok(())
    }

    /// Takes one value. If it breaks a `distinct` rule on its column alone, only this value is asked
    /// for again. Redrawing the whole repetition would risk breaking every other such rule anew.
    fn value(&mut self, column: Id, set: &Set) -> Result<(), Violation> {
        self.fill_domain(column, set)?;
        let (seen, was_retry, mut tries) = (self.seen.len(), self.state.is_retry(), 0);
        loop {
            let value = self
                .source
                .value(column, &self.domains[column], &self.state);
            self.state.set_retry(was_retry);
            let result = self.record(column, value?);
            let Err(Violation::Broken { rule }) = result else {
                return result;
            };
            let kind = &self.description.rules[rule].kind;
            tries += 1;
            if !matches!(kind, RuleKind::Distinct(key) if key.len() == 1)
                || tries > 2 * self.domains[column].count()
                || !self.source.retry(self.values)
            {
                return result;
            }
            self.state.columns[column].pop();
            self.values -= 1;
            self.seen.truncate(seen);
            self.state.set_retry(true);
        }
    }

    /// The branches that the values so far do not rule out, or all if they leave none.
    fn open_branches(&mut self, branches: &[Block]) -> Domain {
        let mut open = Domain::default();
        for (number, branch) in (0..).zip(branches) {
            if self.is_open(branch) {
                open.add(number, number, 1);
            }
        }
        if open.is_empty() {
            Domain::below(branches.len())
        } else {
            open
        }
    }

    /// Whether a branch passes those of its rules and bounds that need only the values before it.
    fn is_open(&mut self, branch: &Block) -> bool {
        let (description, is_known) = (self.description, |id: &Id| *id < branch.columns.start);
        for item in &branch.items {
            let is_closed = match item {
                Item::Check(rule) => {
                    let rule = &description.rules[*rule];
                    is_known(&rule.last) && self.state.meets(&rule.kind) == Ok(false)
                }
                Item::Value(column, set) => {
                    description.columns[*column].depends_on.iter().all(is_known)
                        && self.fill_domain(*column, set).is_err()
                }
                Item::EndLine => false,
                // A variable may change from here on.
                Item::Assign { .. } | Item::Loop(_) | Item::Either(..) => break,
            };
            if is_closed {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    fn fill_domain(&mut self, column: Id, set: &Set) -> Result<(), Violation> {
        if self.description.columns[column].has_steady_bounds && !self.domains[column].is_empty() {
            return Ok(());
        }
        self.refill_domain(column, set)
    }

    fn refill_domain(&mut self, column: Id, set: &Set) -> Result<(), Violation> {
        let Column {
            at,
            excluded,
            is_even,
            ..
        } = self.description.columns[column];
        let domain = &mut self.domains[column];
        if let Err(why) = self.state.fill(domain, set) {
            domain.spans.clear();
            return Err(Violation::Arithmetic { at, why });
        }
        if let Some(value) = excluded {
            domain.remove(value);
        }
        if is_even {
            domain.keep_even();
        }
        if domain.is_empty() {
            return Err(Violation::NoValue { column });
        }
        Ok(())
    }

    fn repeat(&mut self, of: &Loop) -> Result<(), Violation> {
        self.fill_domain(of.column, &of.lengths)?;
        let column = &self.description.columns[of.column];
        let wrong = |why| Err(Violation::Arithmetic { at: column.at, why });
        match self.domains[of.column].low() {
            ..0 => return wrong("gives a negative count"),
            0 if column.is_piece() => return wrong("leaves a part of a word empty"),
            _ => {}
        }
        let most = self
            .source
            .begin(of, &self.domains[of.column], &self.state)?;
        if column.role == Role::Length {
            self.reserve(of, most);
        }
        let mut done = self.list(of, most);
        while done < most && self.source.proceed(of, done)? {
            self.block(&of.body, of.column, done, most)?;
            done += 1;
        }
        self.source.end(of);
        let lengths = &self.domains[of.column];
        if !lengths.contains(done as i128) {
            let (label, lengths) = (
                self.description.label(of.column),
                lengths.show(column.notation),
            );
            return Err(Violation::Malformed(format!(
                "{label} is {done}, but must be {lengths}"
            )));
        }
        self.record(of.column, done as i128)
    }

    /// Makes room in a loop's columns when it first runs, as if its later runs were as long.
    fn reserve(&mut self, of: &Loop, length: usize) {
        let (frames, columns) = (&self.state.frames, &mut self.state.columns);
        if columns[of.column].is_empty() {
            let all = frames
                .iter()
                .fold(length, |all, it| all.saturating_mul(it.length.max(1)));
            for id in of
                .body
                .columns
                .clone()
                .filter(|&id| self.description.columns[id].depth == frames.len())
            {
                columns[id].reserve(all.min(MOST_RESERVED));
            }
        }
    }

    /// Takes as much of a list in one step as the source will give, and returns how much that is.
    fn list(&mut self, of: &Loop, most: usize) -> usize {
        let [Item::Value(column, set)] = &*of.body.items else {
            return 0;
        };
        let field = &self.description.columns[*column];
        if !field.has_steady_bounds
            || field.is_tracked()
            || most == 0
            || self.fill_domain(*column, set).is_err()
        {
            return 0;
        }
        let values = &mut self.state.columns[*column];
        let before = values.len();
        self.source
            .list(*column, &self.domains[*column], most, values);
        let taken = values.len() - before;
        self.values += taken;
        // Each value is charged what it would cost by itself.
        self.state.charge(4 * taken);
        taken
    }

    /// Walks one repetition or branch, and retries it for as long as the source asks.
    fn block(
        &mut self,
        block: &Block,
        owner: Id,
        index: usize,
        length: usize,
    ) -> Result<(), Violation> {
        let (first, first_mark) = (block.columns.start, self.state.marks.len());
        let lengths = self.state.columns[block.columns.clone()]
            .iter()
            .map(Vec::len);
        self.state.marks.extend(lengths);
        let (values, seen) = (self.values, self.seen.len());
        let (mut is_retry, variables) = (self.state.is_retry(), self.state.variables.clone());
        let is_inner_branch = length == 0 && self.state.frames.len() > 1;
        let mut retries = 1..if is_inner_branch {
            BRANCH_TRIES
        } else {
            usize::MAX
        };
        let result = loop {
            self.frames_begun += 1;
            let serial = self.frames_begun;
            self.state.charge(block.columns.len());
            self.state.frames.push(BlockFrame {
                first,
                first_mark,
                owner,
                is_retry,
                index,
                length,
                serial,
            });
            let result = self.items(&block.items);
            self.state.frames.pop();
            if matches!(result, Ok(()) | Err(Violation::TooLarge))
                || retries.next().is_none()
                || !self.source.retry(self.values)
            {
                break result;
            }
            let columns = self.state.columns[block.columns.clone()].iter_mut();
            for (column, &mark) in columns.zip(&self.state.marks[first_mark..]) {
                column.truncate(mark);
            }
            self.state.forget(first);
            self.state.variables.clone_from(&variables);
            self.seen.truncate(seen);
            self.values = values;
            is_retry = true;
        };
        self.state.marks.truncate(first_mark);
        result
    }

    #[inline(always)]
    fn record(&mut self, column: Id, value: i128) -> Result<(), Violation> {
        self.state.columns[column].push(value);
        self.values += 1;
        let column = &self.description.columns[column];
        match column.is_tracked() {
            true => self.track(column),
            false => Ok(()),
        }
    }

    /// Checks the rules and adds the terms that the column's latest value completes.
    fn track(&mut self, column: &Column) -> Result<(), Violation> {
        for &rule in &column.completes {
            if matches!(self.description.rules[rule].kind, RuleKind::Balanced(..)) {
                self.check(rule)?;
            } else if self.checks_rules && !self.is_new(rule) {
                return Err(Violation::Broken { rule });
            }
        }
        for sum in &column.sums {
            let at = column.at;
            self.state
                .add_term(sum)
                .map_err(|why| Violation::Arithmetic { at, why })?;
        }
        Ok(())
    }

    /// Whether the key that was just completed is the first of its kind.
    fn is_new(&mut self, id: usize) -> bool {
        let (rule, state) = (&self.description.rules[id], &self.state);
        self.key.clear();
        self.key
            .push((state.frames[rule.depth].serial as i128) << 32 | rule.first_rule as i128);
        match &rule.kind {
            RuleKind::Simple(ends) => {
                let [from, to] = ends.map(|end| state.last(end));
                if from == to {
                    return false;
                }
                self.key.extend([from.min(to), from.max(to)]);
            }
            RuleKind::Distinct(columns) => {
                for &column in columns {
                    self.key.push(state.last(column));
                    if self.description.columns[column].role != Role::Token {
                        self.key.extend(state.last_word(column));
                    }
                }
            }
            _ => {}
        }
        state.charge(self.key.len());
        !self.seen.contains(&self.key) && self.seen.insert(self.key.clone())
    }

    fn check(&mut self, rule: usize) -> Result<(), Violation> {
        if !self.checks_rules {
            return Ok(());
        }
        self.source.repair(rule, &mut self.state);
        let stated = &self.description.rules[rule];
        match self.state.meets(&stated.kind) {
            Ok(true) => Ok(()),
            Ok(false) if !self.state.has_steps() => Err(Violation::TooLarge),
            Ok(false) => Err(Violation::Broken { rule }),
            Err(why) => Err(Violation::Arithmetic { at: stated.at, why }),
        }
    }
}
