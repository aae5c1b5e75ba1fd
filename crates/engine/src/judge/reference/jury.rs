//! The right answers of a package, which has official answers and several accepted submissions.
//!
//! One submission, the *lead*, answers the cases of a search. Before anyone is blamed, all are asked.
//! One that crashes there, or whose answer the sanitizer discredits, has no say. If the rest still
//! differ, the case has no right answer, since a majority may be wrong.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, bail};
use sharkfuzz_describe::{Weight, excerpt};

use super::Trusted;
use crate::case::{Case, FileOrigin};
use crate::judge::comparison::Comparison;
use crate::judge::sanitizer::SanitizedProgram;
use crate::judge::timing::DEFAULT_TIMEOUT;
use crate::judge::{Ask, Reference};
use crate::problem::submission::is_file_of;
use crate::system::interrupt::Interrupted;
use crate::system::parallel::lock;
use crate::text::indented;

pub struct Jury {
    /// There is at least one.
    jurors: Arc<[Juror]>,
    comparison: Comparison,
    /// The juror that is under test, which leads only if no other can.
    subject: Option<usize>,
    /// The smallest input on which the jurors differ, in words.
    dispute: Mutex<Option<(Weight, String)>>,
}

struct Juror {
    path: PathBuf,
    trusted: Trusted,
    /// Whether it has failed where another has answered.
    is_faulty: AtomicBool,
    /// What the sanitizer has reported where its answer differed from another's.
    report: OnceLock<String>,
}

fn official_answer(case: &Case) -> Option<String> {
    let file = case.file().filter(|it| it.origin == FileOrigin::Problem);
    file?.answer.clone()
}

impl Jury {
    /// The first of the programs leads, until it proves faulty.
    pub fn new(programs: Vec<(PathBuf, Trusted)>, comparison: Comparison) -> Self {
        let juror = |(path, trusted)| Juror {
            path,
            trusted,
            is_faulty: AtomicBool::new(false),
            report: OnceLock::new(),
        };
        Self {
            jurors: programs.into_iter().map(juror).collect(),
            comparison,
            subject: None,
            dispute: Mutex::default(),
        }
    }

    /// The first juror that is sound and is not the subject, as far as there is one.
    fn lead(&self) -> &Juror {
        let rank = |&it: &usize| {
            (
                self.jurors[it].is_faulty.load(Relaxed),
                Some(it) == self.subject,
            )
        };
        &self.jurors[(0..self.jurors.len()).min_by_key(rank).unwrap_or(0)]
    }

    /// Asks the lead, and the others for as long as they fail. If all do, the error is the lead's.
    fn ask<T>(&self, ask: impl Fn(&Trusted) -> Result<T>) -> Result<T> {
        let lead = self.lead();
        let error = match ask(&lead.trusted) {
            Err(error) if !error.is::<Interrupted>() => error,
            result => return result,
        };
        for other in self.jurors.iter().filter(|it| it.path != lead.path) {
            match ask(&other.trusted) {
                Err(error) if !error.is::<Interrupted>() => {}
                result => return result.inspect(|_| lead.is_faulty.store(true, Relaxed)),
            }
        }
        Err(error)
    }

    /// Whether the answers are all as good as one another.
    fn agree(&self, case: &Case, answers: &[(&Juror, String)]) -> bool {
        let agree = |one, other| self.comparison.agrees(case, one, other);
        (answers.iter().skip(1))
            .all(|it| agree(&answers[0].1, &it.1) && agree(&it.1, &answers[0].1))
    }

    /// Whether the sanitizer shows that the juror's answer on the case rests on a fault.
    fn is_discredited(&self, juror: &Juror, case: &Case) -> Result<bool> {
        let program = SanitizedProgram {
            program: &*juror.trusted.subject,
            comparison: &self.comparison,
            limit: DEFAULT_TIMEOUT,
        };
        let Some(report) = program.fault(case)? else {
            return Ok(false);
        };
        juror.report.get_or_init(|| report.detail);
        juror.is_faulty.store(true, Relaxed);
        Ok(true)
    }

    fn note_dispute(&self, case: &Case, answers: &[(&Juror, String)]) {
        let mut text = format!(
            "the accepted submissions disagree on this input, so nobody is blamed on it:\n{}",
            indented(&case.text())
        );
        for (juror, answer) in answers {
            text += &format!("\n{} prints `{}`", juror.path.display(), excerpt(answer));
        }
        let mut dispute = lock(&self.dispute);
        *dispute = dispute
            .take()
            .into_iter()
            .chain([(case.weight(), text)])
            .min();
    }
}

impl Reference for Jury {
    fn answer(&self, case: &Case, ask: Ask) -> Result<Option<String>> {
        official_answer(case).map_or_else(|| self.ask(|it| it.answer(case, ask)), |it| Ok(Some(it)))
    }

    fn answer_some(&self, cases: &[Case]) -> Result<Vec<Option<String>>> {
        match cases.iter().take_while(|it| it.file().is_none()).count() {
            0 => Ok(vec![self.answer(&cases[0], Ask::Limited)?]),
            count => self.ask(|it| it.answer_some(&cases[..count])),
        }
    }

    fn confirmed_answer(&self, case: &Case) -> Result<Option<String>> {
        let first = self.answer(case, Ask::Limited)?;
        if first.is_none() || official_answer(case).is_some() {
            return Ok(first);
        }
        let mut answers = Vec::new();
        for (number, juror) in self.jurors.iter().enumerate() {
            // The subject must not be outvoted for having been too slow to vote.
            let ask = if Some(number) == self.subject {
                Ask::InFull
            } else {
                Ask::Limited
            };
            match (juror.trusted.answer(case, ask))
                .and_then(|_| juror.trusted.confirmed_answer(case))
            {
                Err(error) if error.is::<Interrupted>() => return Err(error),
                answer => answers.extend(answer.ok().flatten().map(|it| (juror, it))),
            }
        }
        if self.agree(case, &answers) {
            return Ok(answers.into_iter().next().map(|it| it.1));
        }
        let mut sound = Vec::new();
        for answer in &answers {
            sound.extend((!self.is_discredited(answer.0, case)?).then(|| answer.clone()));
        }
        if sound.is_empty() || !self.agree(case, &sound) {
            self.note_dispute(case, &answers);
            return Ok(None);
        }
        Ok(Some(sound.swap_remove(0).1))
    }

    fn trusted(&self) -> Option<&Trusted> {
        Some(&self.lead().trusted)
    }

    fn for_subject(&self, subject: &str) -> Option<Arc<dyn Reference>> {
        Some(Arc::new(Self {
            jurors: Arc::clone(&self.jurors),
            comparison: self.comparison.clone(),
            subject: self
                .jurors
                .iter()
                .position(|it| is_file_of(subject, &it.path)),
            dispute: Mutex::default(),
        }))
    }

    fn warm_up(&self, jobs: usize) -> Result<()> {
        self.ask(|it| it.subject.warm_up(jobs))
    }

    fn audit(&self) -> Result<()> {
        match &*lock(&self.dispute) {
            Some((_, text)) => bail!(text.clone()),
            None => self.lead().trusted.audit(),
        }
    }

    fn remarks(&self) -> Vec<String> {
        let others = self
            .jurors
            .iter()
            .enumerate()
            .filter(|it| Some(it.0) != self.subject);
        let remark = |(_, juror): (_, &Juror)| {
            let (path, report) = (juror.path.display(), juror.report.get()?);
            Some(format!(
                "{path} is accepted, but has {report} on a legal input, so it gave no more answers"
            ))
        };
        others
            .filter_map(remark)
            .chain(self.lead().trusted.remark())
            .collect()
    }
}
