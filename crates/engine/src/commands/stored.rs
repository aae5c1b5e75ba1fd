//! The cases that a search tries first, and the answers that the corpus keeps with them.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use sharkfuzz_describe::{InputError, counted, excerpt};

use crate::case::{Case, FileOrigin};
use crate::corpus::{Corpus, Record};
use crate::input::described::OverCap;
use crate::input::file;
use crate::input::typed::Rejected;
use crate::judge::{Ask, Reference};
use crate::problem::Problem;
use crate::system::{save, sort};

/// A guided search starts from at most this many samples, each of at most this many bytes.
const MOST_STARTS: usize = 32;
const LONGEST_START: u64 = 32 << 10;

/// The cases that a guided search starts from: the small ones among `starts` and the problem's samples.
/// A sample that cannot be read is left out here, and [`Stored`] reports it.
pub(super) fn starting_cases(problem: &Problem, starts: &[Case]) -> Vec<Case> {
    let read = |path: &PathBuf| {
        (problem
            .format()
            .read(&file::load(path, LONGEST_START).ok()?))
        .ok()
    };
    let starts = starts.iter().filter(|it| it.work() <= LONGEST_START);
    let samples = problem.samples.iter().filter_map(read).take(MOST_STARTS);
    starts.cloned().chain(samples).collect()
}

#[derive(Default)]
pub struct Stored {
    fixed: Vec<Case>,
    entries: Vec<Case>,
    pub(super) remarks: Vec<String>,
    /// Why each entry that no longer fits the type of its pair does not.
    misfits: Vec<String>,
}

impl Stored {
    pub fn load(problem: &Problem, corpus: &Corpus) -> Result<Self> {
        let mut stored = Self {
            fixed: (problem.fixed_cases)(problem.format())?,
            ..Self::default()
        };
        let mut samples = problem.samples.clone();
        for listed in stored.fixed.iter().filter_map(Case::file) {
            samples.retain(|path| *path != listed.path);
        }
        stored.add(problem, samples, ["a sample", "samples"])?;
        let entries = corpus.inputs(&problem.name, problem.source.as_ref())?;
        stored.add(problem, entries, ["a corpus entry", "corpus entries"])?;
        Ok(stored)
    }

    /// Reads the files. Those that hold no legal input get one remark, which calls them `one` or
    /// `many`.
    fn add(
        &mut self,
        problem: &Problem,
        paths: Vec<PathBuf>,
        [one, many]: [&str; 2],
    ) -> Result<()> {
        let (format, mut errors) = (problem.format(), Vec::new());
        for path in paths {
            match file::read(format, &path) {
                // A case whose answer cannot be read is kept with no answer.
                Ok(case) => {
                    let read = file::with_answer(format, case.clone(), &path, FileOrigin::Corpus);
                    self.entries.push(read.unwrap_or(case));
                }
                Err(error) if error.is::<Rejected>() => errors.push(error),
                Err(error) if format.holds_values() => self.misfits.push(format!("{error:#}")),
                Err(error) if error.is::<InputError>() || error.is::<std::io::Error>() => {
                    errors.push(error)
                }
                Err(error) if error.is::<OverCap>() => {}
                // The validator is at fault, and would be for every entry.
                Err(error) => return Err(error),
            }
        }
        self.remarks
            .extend(errors.first().map(|first| match errors.len() {
                1 => format!("{one} was passed over: {first:#}"),
                count => format!("{count} {many} were passed over, the first because of {first:#}"),
            }));
        Ok(())
    }

    /// An error that names each entry which no longer fits the type. A test that passed over those would
    /// forget their bugs.
    pub(super) fn error(&self) -> Option<String> {
        let advice = "edit or delete each entry that no longer fits";
        (!self.misfits.is_empty()).then(|| format!("{}\n{advice}", self.misfits.join("\n")))
    }

    /// The distinct cases, smallest first.
    pub fn cases(&self) -> Vec<Case> {
        let mut cases = self.fixed.clone();
        // Of two equal cases only the first is run, so that must be the one with an answer.
        sort::by_key(&mut cases, |it| {
            it.file().is_none_or(|it| it.answer.is_none())
        });
        cases.extend_from_slice(&self.entries);
        let mut seen = HashSet::new();
        cases.retain(|case| seen.insert(case.fingerprint()));
        sort::by_key(&mut cases, Case::weight);
        cases
    }

    /// Brings the entries' answers up to date with those that the right program has just given.
    pub(super) fn update_answers(&self, problem: &Problem) -> Result<Vec<String>> {
        let Some(reference) = problem.trusted().filter(|_| problem.stores_answers) else {
            return Ok(Vec::new());
        };
        let (mut updated, mut remarks) = (Vec::new(), Vec::new());
        for (case, file) in self.entries.iter().filter_map(|it| Some((it, it.file()?))) {
            let agrees = |right: &String| {
                let mut stored = file.answer.iter();
                stored.any(|stored| problem.comparison.agrees_with_stored(case, right, stored))
            };
            // Only this problem's own entries are changed. Any other answer was written by the user, or
            // may belong to another problem.
            let (path, record) = (
                file::answer_beside(&file.path).unwrap_or(file.path.with_extension("out")),
                Record::if_readable(&file.path),
            );
            let is_ours = !path.is_symlink()
                && record.and_then(|it| it.is_of(problem.source.as_ref())) == Some(true);
            let may_remark = file.answer.is_some() && remarks.is_empty();
            let known = || reference.answer(case, Ask::Known);
            if !(is_ours || may_remark) || known()?.as_ref().is_none_or(agrees) {
                continue;
            }
            let Some(right) = reference.confirmed_answer(case)?.filter(|it| !agrees(it)) else {
                continue;
            };
            let change = file.answer.as_ref().map(|stored| {
                let [stored, right] = [stored, &right].map(|it| excerpt(it));
                let path = path.display();
                format!("{path} held `{stored}`, but the right program prints `{right}`")
            });
            if !is_ours {
                remarks.extend(change);
                continue;
            }
            save::write(&path, &right)?;
            updated.extend(change);
        }

        if let Some(first) = updated.first() {
            let answers = counted(updated.len() as u64, "stored answer");
            remarks.push(format!("{answers} brought up to date: {first}"));
        }
        Ok(remarks)
    }
}
