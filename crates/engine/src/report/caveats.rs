//! Says what a pass does not show, and what to do about it.

use std::ops::RangeInclusive;
use std::time::Duration;

use sharkfuzz_describe::{counted, grouped};

use super::Run;
use crate::judge::comparison::Comparison;
use crate::judge::reference::driver::Driver;
use crate::problem::Problem;
use crate::search::{HANDFUL, Tally};
use crate::text::seconds;

/// Where no limit is stated, a run that takes this long is worth a word.
const LONG_RUN: Duration = Duration::from_secs(1);
/// A search that took this long over fewer cases than this is worth a word.
const LONG_SEARCH: Duration = Duration::from_secs(5);
const FEW_CASES: u64 = 1000;
/// A problem whose inputs have more than a few numbers usually allows far more bytes than this.
const FEW_BYTES: u64 = 5000;
/// This many ranges of lines fit in one line of a report.
const MOST_RANGES: usize = 12;

pub(crate) struct Caveats<'a> {
    problem: &'a Problem,
    tally: &'a Tally,
    driver: Option<Driver>,
}

impl<'a> Caveats<'a> {
    pub(crate) fn new(problem: &'a Problem, tally: &'a Tally) -> Self {
        Self {
            problem,
            tally,
            driver: problem.trusted().and_then(|it| it.record.driver()),
        }
    }

    /// The measures that the right program's time grows with, where it was too slow.
    pub(crate) fn drivers(&self) -> &[usize] {
        self.driver.as_ref().map_or(&[], |it| &it.measures)
    }

    /// The caveat on answers that were not compared, which applies to any run.
    pub(crate) fn on_answers(&self) -> Option<String> {
        let Tally { unchecked, .. } = *self.tally;
        if unchecked == 0 {
            return None;
        }
        let checks = match &self.problem.comparison {
            Comparison::Checker(it) if it.judges_alone() => {
                "the checker's verdict, crashes and time"
            }
            _ => "crashes and time",
        };
        let cases = counted(unchecked, "case");
        let Some(name) = &self.problem.right_program else {
            return Some(format!(
                "with no right program, only {checks} were checked on {cases}; name one with --ref to compare answers"
            ));
        };
        let Tally { compared, run, .. } = self.tally;
        let mut short = self.drivers().to_vec();
        short.retain(|&it| compared[it].is_some() && compared[it] < run[it]);
        if short.is_empty() {
            return Some(format!(
                "{name} could not answer {cases}, so there only {checks} were checked"
            ));
        }
        let [compared, run] = [compared, run].map(|it| self.list(&short, it));
        Some(format!(
            "answers compared up to {compared}, where {name} gets too slow; up to {run} only {checks} were checked"
        ))
    }

    /// Adds the caveats for a search that found nothing. `profile` is the one that the user named.
    pub(crate) fn add_to_pass(&self, run: &mut Run, profile: Option<&str>) {
        let mut weaknesses = Vec::from_iter(self.on_stored_cases());
        // A problem that has no input has just the one case.
        if self.problem.inputs.generator.is_none() && self.tally.run.iter().all(|it| *it == Some(0))
        {
            weaknesses.clear();
        } else if weaknesses.is_empty() {
            weaknesses.extend(self.on_few_inputs());
            weaknesses.extend(self.on_one_answer());
            weaknesses.extend(self.on_limits(profile));
        }
        run.is_weak = !weaknesses.is_empty();
        let caveats = &mut run.caveats;
        caveats.append(&mut weaknesses);
        caveats.extend(self.on_unknown_limits().filter(|_| !run.is_weak));
        caveats.extend(self.on_time());
        caveats.extend(self.on_memory());
        caveats.extend(self.on_unreached_lines());
    }

    /// Names the part that was slow, if that may have kept the search from finding a bug.
    pub(crate) fn on_slow_cases(&self) -> Option<String> {
        let (count, account) = (self.tally.generated + self.tally.stored, self.tally.account);
        let is_slow = count < FEW_CASES && account.of_the_cases() > LONG_SEARCH;
        let each = account.of_the_cases() / count.max(1) as u32;
        is_slow.then(|| {
            format!(
                "a case took {} on average, and {}",
                seconds(each),
                account.slowest()
            )
        })
    }

    fn on_unreached_lines(&self) -> Option<String> {
        let (lines, traced) = (&self.tally.unreached.lines, self.tally.unreached.traced);
        let show = |it: &RangeInclusive<u32>| match it.start() == it.end() {
            true => it.start().to_string(),
            false => format!("{}-{}", it.start(), it.end()),
        };
        let mut list = Vec::from_iter(lines.iter().take(MOST_RANGES).map(show)).join(", ");
        if lines.len() > MOST_RANGES {
            list += " and more";
        }
        let is_one = lines.first()?.end() == lines.first()?.start() && lines.len() == 1;
        let noun = if is_one { "line" } else { "lines" };
        let traced = counted(traced, "case");
        Some(format!(
            "no case reached {noun} {list}, of the {traced} that were traced"
        ))
    }

    fn on_stored_cases(&self) -> Option<String> {
        let advice = match self.problem.inputs.generator.is_some() {
            true => {
                "the stored cases took all the time; to search too, raise --time or use --no-corpus"
            }
            false => {
                "only stored cases were run, since the problem has no generator; name one with --gen"
            }
        };
        (self.tally.generated == 0).then(|| advice.to_owned())
    }

    fn on_few_inputs(&self) -> Option<String> {
        let count = self.tally.inputs.count();
        let are_repeated = self.tally.has_repeats() && count < 3 * HANDFUL;
        if count >= HANDFUL && !(are_repeated && self.problem.has_generator)
            || self.tally.has_tried_all(&self.problem.inputs)
        {
            return None;
        }
        let advice = match (are_repeated, self.problem.has_generator) {
            (true, true) => {
                "if the problem has more, the generator repeats itself, and must take its seed from its first argument"
            }
            (true, false) if self.problem.inputs.format.holds_values() => {
                "the type and `assume` seem to allow no more"
            }
            (true, false) => "allow more with --max, --profile or the validator",
            (false, _) => "raise --time or --cases",
        };
        let inputs = counted(count, "distinct input");
        Some(format!("only {inputs} ran; {advice}"))
    }

    fn on_time(&self) -> Option<String> {
        let is_long = self.problem.time_limit.is_none() && self.tally.longest >= LONG_RUN;
        let time = is_long.then(|| seconds(self.tally.longest))?;
        Some(format!(
            "its longest run took {time} of CPU time; time_limit in a problem file would check that"
        ))
    }

    fn on_memory(&self) -> Option<String> {
        let mebibytes = self.tally.greatest_memory? >> 20;
        Some(format!(
            "its largest run held {mebibytes} MiB; memory_limit in a problem file would check that"
        ))
    }

    fn on_one_answer(&self) -> Option<String> {
        let is_one = self.tally.answers.count() == 1 && self.tally.inputs.count() > 1;
        let advice = "a program that always prints it would pass too; try inputs with other answers, by `replay` or a generator";
        is_one.then(|| format!("the right answer was the same for every input, so {advice}"))
    }

    fn on_limits(&self, profile: Option<&str>) -> Option<String> {
        let inputs = &self.problem.inputs;
        let short = self.tally.short_sizes(inputs);
        let advice = match (inputs.advice(*short.first()?).to_grow, profile) {
            (_, Some(profile)) if profile != "max" && profile != "mixed" => {
                "leave out --profile".to_owned()
            }
            (Some(advice), _) => advice,
            (None, _) if self.tally.skipped > 0 => {
                "larger cases took too long, so raise --time or --timeout".to_owned()
            }
            (None, _) => "raise --time or --cases, or try --profile max".to_owned(),
        };
        let sizes = short.iter().map(|&it| {
            let measure = &inputs.measures()[it];
            let [run, limit] =
                [self.tally.run[it], measure.limit].map(|it| grouped(it.unwrap_or(0)));
            format!("{} reached only {run} of {limit}", measure.name)
        });
        Some(format!("{}; {advice}", Vec::from_iter(sizes).join(", ")))
    }

    fn on_unknown_limits(&self) -> Option<String> {
        // Text that nothing describes is measured in numbers and in bytes.
        let (None, &[Some(numbers), Some(bytes), ..]) =
            (self.problem.inputs.description(), &*self.tally.run)
        else {
            return None;
        };
        (numbers > 4 && bytes < FEW_BYTES).then(|| {
            format!(
                "no input had over {}; if the problem allows more, have the generator print some, or describe the input (sharkfuzz init)",
                counted(numbers, "number")
            )
        })
    }

    /// Lists these measures with their values, as in "N = 10, Q = 20".
    fn list(&self, numbers: &[usize], values: &[Option<u64>]) -> String {
        let measures = self.problem.inputs.measures();
        let value = |number: usize| grouped(values[number].unwrap_or(0));
        let each = |&it: &usize| format!("{} = {}", measures[it].name, value(it));
        numbers.iter().map(each).collect::<Vec<_>>().join(", ")
    }
}
