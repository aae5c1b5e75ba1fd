//! Says what a test set covers, and what it does not.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;
use sharkfuzz_describe::{counted, grouped};
use sharkfuzz_engine::cli::exit::Status;
use sharkfuzz_engine::report::remark_line;
use sharkfuzz_engine::text::escape;

/// A list in the text has at most this many items. The JSON has them all.
const MOST_LISTED: usize = 8;

#[derive(Default, Serialize)]
pub struct Report {
    pub(crate) format: u32,
    pub(crate) problem: String,
    pub(crate) seed: u64,
    pub(crate) folder: String,
    pub(crate) tests: Vec<TestFiles>,
    pub(crate) programs: Programs,
    #[serde(skip)]
    pub(crate) right_program: String,
    pub(crate) edited_copies: Option<EditedCopies>,
    pub(crate) bounds: Vec<Bounds>,
    /// How many kinds of answer the tests have, and the search has met.
    pub(crate) answer_kinds: [usize; 2],
    /// The lines of the right program that hold a branch which no test is known to run.
    pub(crate) unreached_lines: Option<BTreeSet<u32>>,
    pub(crate) remarks: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct TestFiles {
    pub(crate) input: String,
    pub(crate) answer: String,
}

#[derive(Default, Serialize)]
pub(crate) struct Programs {
    pub(crate) rejected: Vec<String>,
    /// The programs that have a finding, and yet pass the tests.
    pub(crate) missed: Vec<String>,
    pub(crate) passing: Vec<String>,
    pub(crate) untested: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct EditedCopies {
    /// How many copies some case tells from the right program.
    pub(crate) wrong: usize,
    pub(crate) rejected: usize,
    /// The lines of the edits that the tests miss.
    pub(crate) missed_lines: BTreeSet<usize>,
}

#[derive(Serialize)]
pub(crate) struct Bounds {
    pub(crate) name: String,
    /// The least and the greatest value in the tests.
    pub(crate) reached: [i128; 2],
    /// The limits, where a description states them.
    pub(crate) limits: Option<[i128; 2]>,
}

fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items = Vec::from_iter(items.into_iter().map(|it| escape(&it.to_string())));
    if items.len() > MOST_LISTED + 1 {
        let more = items.drain(MOST_LISTED..).count();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

fn lines<T: ToString>(numbers: &BTreeSet<T>) -> String {
    let plural = if numbers.len() == 1 { "" } else { "s" };
    format!("line{plural} {}", listed(numbers.iter().map(T::to_string)))
}

fn range([least, greatest]: [i128; 2]) -> String {
    let show = |it: i128| {
        format!(
            "{}{}",
            if it < 0 { "-" } else { "" },
            grouped(it.unsigned_abs())
        )
    };
    format!("{}..{}", show(least), show(greatest))
}

impl Report {
    pub fn status(&self) -> Status {
        match (&self.programs.missed[..], &self.programs.untested[..]) {
            ([], []) => Status::Clean,
            ([], _) => Status::Trouble,
            _ => Status::Finding,
        }
    }

    fn write_programs(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Programs {
            rejected,
            missed,
            passing,
            ..
        } = &self.programs;
        let failing = counted((rejected.len() + missed.len()) as u64, "program");
        let others = match passing.len() {
            0 => String::new(),
            1 => format!("; {} passes them", listed(passing)),
            count => format!("; the other {count} pass them"),
        };
        match (rejected.len(), missed.len()) {
            (0, 0) if passing.is_empty() => Ok(()),
            (0, 0) => writeln!(f, "  reject none of the programs, since none has a finding"),
            (1, 0) => writeln!(
                f,
                "  reject {}, which has a finding{others}",
                listed(rejected)
            ),
            (_, 0) => writeln!(f, "  reject all {failing} that have a finding{others}"),
            (count, _) => writeln!(
                f,
                "  reject {count} of {failing} with a finding, but not {}{others}",
                listed(missed)
            ),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tests, right) = (
            counted(self.tests.len() as u64, "test"),
            escape(&self.right_program),
        );
        writeln!(
            f,
            "{tests} in {} (seed {})",
            escape(&self.folder),
            self.seed
        )?;
        self.write_programs(f)?;
        if let Some(EditedCopies {
            wrong,
            rejected,
            missed_lines,
        }) = &self.edited_copies
        {
            write!(
                f,
                "  reject {rejected} of {wrong} edited copies of {right} that some case tells from it"
            )?;
            match missed_lines.is_empty() {
                true => writeln!(f)?,
                false => writeln!(f, "; the rest are edited at {}", lines(missed_lines))?,
            }
        }
        let (whole, short): (Vec<_>, Vec<_>) = self
            .bounds
            .iter()
            .partition(|it| it.limits == Some(it.reached));
        if !whole.is_empty() {
            writeln!(
                f,
                "  reach both limits of {}",
                listed(whole.iter().map(|it| &it.name))
            )?;
        }
        for Bounds {
            name,
            reached,
            limits,
        } in short
        {
            let (name, reached) = (escape(name), range(*reached));
            match limits {
                Some(limits) => writeln!(f, "  reach {reached} in {name}, of {}", range(*limits))?,
                None => writeln!(f, "  have {reached} {name}")?,
            }
        }
        match &self.unreached_lines {
            Some(unreached) if unreached.is_empty() => {
                writeln!(f, "  reach every branch of {right}")?
            }
            Some(unreached) => writeln!(
                f,
                "  reach every branch of {right} but at {}",
                lines(unreached)
            )?,
            None => {}
        }
        let [had, met] = self.answer_kinds;
        writeln!(
            f,
            "  have {had} of the {} of answer that the search met",
            counted(met as u64, "kind")
        )?;
        (self.remarks.iter()).try_for_each(|it| writeln!(f, "{}", remark_line(it)))
    }
}
