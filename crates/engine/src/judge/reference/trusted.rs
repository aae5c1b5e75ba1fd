//! A program or a function that the user says is right. It may be slow, and it may be faulty.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use sharkfuzz_describe::{excerpt, grouped};

use super::audit::{Auditor, Evidence, is_exhausted};
use super::driver::AnswerRecord;
use super::memo::{Known, Memo};
use crate::case::{Case, CaseFile, FileOrigin};
use crate::input::Inputs;
use crate::input::file::is_generated;
use crate::judge::comparison::Comparison;
use crate::judge::timing::is_small;
use crate::judge::{Ask, Reference};
use crate::schedule::account::{self, Part};
use crate::schedule::waits::Waits;
use crate::subject::Subject;
use crate::subject::execution::{End, Execution, Mode};
use crate::system::parallel::lock;
use crate::text::{indented, listed};

pub struct Trusted {
    name: String,
    /// What an error says first if the program has failed on a generated input.
    preface: String,
    pub subject: Arc<dyn Subject>,
    inputs: Inputs,
    /// The comparison that tells whether two different outputs may both be right.
    comparison: Comparison,
    timeout: Duration,
    pub(crate) waits: Waits,
    pub(crate) record: AnswerRecord,
    memo: Mutex<Memo>,
    evidence: Evidence,
    /// The error for the first fixed case that it has got wrong. After that its word blames nobody.
    refutation: OnceLock<String>,
    /// How many of its runs went past their time, and how many out of memory or stack.
    failures: [AtomicU64; 2],
}

/// How an error names the case.
fn on(case: &Case) -> String {
    match case.file() {
        Some(file) => format!("on {}", file.path.display()),
        None => "on this input".to_owned(),
    }
}

fn stored_answer(case: &Case) -> Option<String> {
    case.file()?.answer.clone()
}

impl Trusted {
    /// `startup` is what a run takes at least, if that is known.
    pub fn new(
        name: String,
        subject: Arc<dyn Subject>,
        inputs: Inputs,
        comparison: Comparison,
        timeout: Duration,
        startup: Option<Duration>,
    ) -> Self {
        Self {
            name,
            preface: String::new(),
            subject,
            waits: Waits::new(timeout, startup),
            record: AnswerRecord::new(inputs.clone()),
            inputs,
            comparison,
            timeout,
            memo: Mutex::default(),
            evidence: Evidence::default(),
            refutation: OnceLock::new(),
            failures: Default::default(),
        }
    }

    /// Has the error of a failure on a generated input suspect the problem's description first.
    pub fn suspecting_description(mut self, unread: &[String]) -> Self {
        self.preface =
            "the input may be illegal: the description may lack a rule of the statement".to_owned();
        if !unread.is_empty() {
            self.preface += &format!(", such as one in `unread`:\n{}", listed(unread));
        }
        self.preface += "\notherwise the right program is at fault:\n";
        self
    }

    fn auditor(&self) -> Auditor<'_> {
        Auditor {
            name: &self.name,
            preface: &self.preface,
            subject: &*self.subject,
            inputs: &self.inputs,
            waits: &self.waits,
            record: &self.record,
            timeout: self.timeout,
            evidence: &self.evidence,
        }
    }

    /// A function has a far deeper stack than a program, so to overflow it is a fault like any other.
    fn is_exhausted(&self, run: &Execution) -> bool {
        is_exhausted(run) && !(self.subject.is_function() && matches!(run.end, End::Crashed(_)))
    }

    /// The output of a run, which must agree with any answer that came with a fixed case.
    fn output(&self, case: &Case, run: Execution) -> Result<Option<String>> {
        if self.is_exhausted(&run) {
            return Ok(None);
        }
        let answer = match (&run.end, run.stdout.omitted) {
            (End::Finished, 0) => run.stdout.head,
            _ => {
                let mut error = run.error(&self.name, &on(case), Some(&case.shown()));
                if is_generated(case) {
                    error = anyhow!("{}{error}", self.preface);
                }
                if is_small(case) || case.file().is_some() {
                    return Err(error);
                }
                let advice = self.inputs.advice_to_shrink(case);
                bail!("{error}\nif it is only meant for smaller inputs, {advice}");
            }
        };
        self.evidence.add_answer(&answer);
        self.check_against_stored(case, &answer)?;
        Ok(Some(answer))
    }

    fn check_against_stored(&self, case: &Case, answer: &str) -> Result<()> {
        if let Some(file) = case.file().filter(|it| it.origin == FileOrigin::Problem)
            && let Some(stored) = &file.answer
            && !self.comparison.accepts(case, stored, answer)?
        {
            let [answer, stored] = [answer, stored].map(excerpt);
            let (name, path) = (&self.name, file.path.display());
            let error = format!(
                "{name} prints `{answer}` for {path}, but the answer stored with it is `{stored}`"
            );
            bail!(self.refutation.get_or_init(|| error).clone());
        }
        Ok(())
    }

    /// What is remembered of the case. A fixed case may have been met before without its answer.
    fn recall(&self, case: &Case) -> Result<Option<Known>> {
        let known = lock(&self.memo).get(case.fingerprint());
        if let Some(Known::Answer(answer) | Known::Confirmed(answer)) = &known {
            self.check_against_stored(case, answer)?;
        }
        Ok(known)
    }

    fn run(&self, case: &Case, mode: Mode) -> Result<Option<String>> {
        let run = self.subject.run(case, mode, self.timeout, usize::MAX)?;
        self.output(case, run)
    }

    /// The program's own answer, and never a stored one.
    pub(crate) fn own_answer(&self, case: &Case, ask: Ask) -> Result<Option<String>> {
        // A call that is not timed costs less than a look-up would.
        if !self.subject.is_timed(case) {
            return self.run(case, Mode::Fastest);
        }
        let in_full = ask == Ask::InFull;
        let known = self.recall(case)?;
        let was_given_up = matches!(known, Some(Known::NoAnswer { in_full: false }));
        match known {
            _ if was_given_up && in_full => {}
            Some(known) => return Ok(known.answer()),
            None if ask == Ask::Known => return Ok(None),
            None if !in_full && !self.waits.admits(case) => return Ok(None),
            None => {}
        }
        let limit = match in_full {
            true => self.timeout,
            false => self.waits.limit(case),
        };
        let run = || self.subject.run(case, Mode::Fastest, limit, usize::MAX);
        let answer = self.learn(case, account::charge(Part::RightProgram, run)?, in_full)?;
        // Only the wait was too short, if an answer has now come at every size that was given up.
        if was_given_up && answer.is_some() && self.record.driver().is_none() {
            self.failures[0].store(0, Relaxed);
        }
        Ok(answer)
    }

    /// Remembers a run's answer, and what it cost.
    fn learn(&self, case: &Case, run: Execution, in_full: bool) -> Result<Option<String>> {
        if self.is_exhausted(&run) {
            self.waits.add_failure(case, &run);
            self.record.add_failure(case);
            self.failures[usize::from(run.end != End::TimedOut)].fetch_add(1, Relaxed);
            lock(&self.memo).insert(case.fingerprint(), Known::NoAnswer { in_full });
            account::charge(Part::RightProgram, || self.auditor().check_it_ends(case))?;
            return Ok(None);
        }
        self.waits.add_answer(case, &run);
        self.record.add_answer(case);
        if self.waits.brief().is_some_and(|it| run.cpu > it) {
            self.evidence.add_slow(case);
        }
        let answer = self.output(case, run)?;
        (answer.clone())
            .inspect(|it| lock(&self.memo).insert(case.fingerprint(), Known::Answer(it.clone())));
        Ok(answer)
    }

    /// The answer of a fresh run, which must agree with that of another run.
    fn confirm(&self, case: &Case, first: Option<String>) -> Result<Option<String>> {
        let Some(fresh) = self.run(case, Mode::Fresh)? else {
            return Ok(None);
        };
        let Some(first) = first else {
            return Ok(Some(fresh));
        };
        if self.comparison.accepts(case, &first, &fresh)? {
            return Ok(Some(fresh));
        }
        // The first run may have been a warm one, and then fresh ones decide.
        let other = match self.subject.is_function() {
            true => first,
            false => self.run(case, Mode::Fresh)?.unwrap_or(first),
        };
        if self.comparison.accepts(case, &fresh, &other)? {
            self.subject.fall_back();
            *lock(&self.memo) = Memo::default();
            return Ok(Some(fresh));
        }
        let [first, second] = [&fresh, &other].map(|it| excerpt(it));
        let (name, on, input) = (&self.name, on(case), indented(&case.text()));
        bail!("{name} prints `{first}` in one run and `{second}` in another {on}:\n{input}");
    }
}

impl Reference for Trusted {
    fn answer(&self, case: &Case, ask: Ask) -> Result<Option<String>> {
        let is_chosen = |it: &CaseFile| it.origin == FileOrigin::User && it.answer.is_none();
        let ask = match ask {
            Ask::Limited if case.file().is_some_and(is_chosen) => Ask::InFull,
            _ => ask,
        };
        Ok(self.own_answer(case, ask)?.or_else(|| stored_answer(case)))
    }

    fn answer_some(&self, cases: &[Case]) -> Result<Vec<Option<String>>> {
        let is_batched = self.subject.is_warm() && self.waits.quickest().is_some();
        let mut answers = Vec::new();
        for (place, case) in cases.iter().enumerate() {
            answers.push(match place {
                _ if !self.subject.is_timed(case) => Some(self.answer(case, Ask::Limited)?),
                0 if !is_batched => Some(self.answer(case, Ask::Limited)?),
                _ => (self.recall(case)?.map(Known::answer))
                    .or_else(|| (is_batched && !self.waits.admits(case)).then_some(None)),
            });
        }
        let open = Vec::from_iter((0..cases.len()).filter(|&it| answers[it].is_none()));
        if let Some(&first) = open.first().filter(|_| is_batched) {
            let new = Vec::from_iter(open.iter().map(|&it| cases[it].clone()));
            let limit = self.waits.limit(&cases[first]);
            let runs = || self.subject.run_some(&new, limit, usize::MAX);
            for (place, run) in open
                .into_iter()
                .zip(account::charge(Part::RightProgram, runs)?)
            {
                answers[place] = Some(self.learn(&cases[place], run, false)?);
            }
        }
        // A batch may end before its first case.
        if answers[0].is_none() {
            answers[0] = Some(self.answer(&cases[0], Ask::Limited)?);
        }
        let or_stored = |(answer, case): (Option<Option<String>>, _)| {
            Some(answer?.or_else(|| stored_answer(case)))
        };
        Ok(answers
            .into_iter()
            .zip(cases)
            .map_while(or_stored)
            .collect())
    }

    fn confirmed_answer(&self, case: &Case) -> Result<Option<String>> {
        let key = case.fingerprint();
        if let Some(Known::Confirmed(answer)) = lock(&self.memo).get(key) {
            return Ok(Some(answer));
        }
        if self.answer(case, Ask::Limited)?.is_none() {
            return Ok(None);
        }
        let first = self.own_answer(case, Ask::Known)?;
        // A fixed case's answer is the problem's own. Any other may be that of an older program.
        if first.is_none()
            && case
                .file()
                .is_some_and(|it| it.origin == FileOrigin::Problem)
        {
            return Ok(stored_answer(case));
        }
        let Some(answer) = self.confirm(case, first)? else {
            return Ok(stored_answer(case));
        };
        self.auditor().check_it_prints()?;
        lock(&self.memo).insert(key, Known::Confirmed(answer.clone()));
        Ok(Some(answer))
    }

    fn trusted(&self) -> Option<&Trusted> {
        Some(self)
    }
}

impl Trusted {
    /// Fails if the right program's runs so far, taken together, show it to be faulty.
    pub(crate) fn audit(&self) -> Result<()> {
        if let Some(error) = self.refutation.get() {
            bail!(error.clone());
        }
        self.auditor().check_it_prints()
    }

    /// What the user should know about how the right program did in this run.
    pub(crate) fn remark(&self) -> Option<String> {
        if self.evidence.shows_hang() {
            return None;
        }
        let (trouble, or_else) = match self.failures.each_ref().map(|it| it.load(Relaxed)) {
            [0, 0] => return None,
            [0, _] => ("runs out of memory or stack", "give it more"),
            _ => ("is too slow", "raise --timeout"),
        };
        let name = &self.name;
        let Some(driver) = self.record.driver() else {
            return Some(format!(
                "{name} {trouble} on some inputs, which no size sets apart; {or_else}"
            ));
        };
        let advice = self.inputs.advice(driver.measures[0]).to_shrink;
        let (feature, from) = (driver.name, grouped(driver.from));
        Some(format!(
            "{name} {trouble} where {feature} is {from} or more; to compare every case, {advice}, or {or_else}"
        ))
    }
}
