//! Reads how a problem is judged: by whom, within which limits, and how outputs are compared.

use anyhow::{Result, ensure};

use crate::expr::{Expr, call};
use crate::page::Page;
use crate::phrasing::Matcher;
use crate::token::sentences;
use crate::{Extras, Sample, regex};

#[derive(Default)]
pub(crate) struct Judging {
    pub(crate) judge: Option<&'static str>,
    pub(crate) seconds: Option<f64>,
    pub(crate) mebibytes: Option<f64>,
    pub(crate) tolerance: Option<f64>,
    pub(crate) ignore_case: bool,
    /// The sentence that allows several right answers.
    pub(crate) several_answers: Option<String>,
    /// The sentence that asks for a thing, such as a path, of which there may be several.
    witness: Option<String>,
    /// Whether the output section tells which one to print.
    is_unique: bool,
    is_interactive: bool,
}

impl Judging {
    /// This fails for an interactive problem, which has no input to describe.
    pub(crate) fn read(page: &Page, source: &str, extras: &Extras) -> Result<Self> {
        let mut judging = Self::default();
        let sections = [
            (&page.story, "judging"),
            (&page.input, "judging"),
            (&page.output, "output-judging"),
        ];
        for (section, phrase) in sections {
            for sentence in sentences(section) {
                let mut matcher = Matcher::new(&sentence.tokens);
                let meanings = [matcher.start("opening"), matcher.find(phrase)].concat();
                meanings
                    .iter()
                    .for_each(|it| judging.take(it, &sentence.text));
            }
        }
        // The table cannot say this, since its words leave out "also".
        let other_output = regex!(
            r"[^.]{0,80}\b(?:(?:also|other|any)\b[^.]{0,60}(?:accepted|(?:considered|judged)(?: as)? correct)|also (?:correct|OK)\b|other (?:possible|valid|correct) output)[^.]{0,80}"
        );
        if let Some(found) = other_output
            .find(&page.explanations)
            .filter(|_| !judging.ignore_case)
        {
            judging.take(&call("witness", []), found.as_str().trim());
        }
        if !judging.is_unique && judging.tolerance.is_none() {
            judging.several_answers = judging.several_answers.or(judging.witness.take());
        }
        ensure!(
            !(judging.is_interactive || page.is_interactive || extras.is_interactive),
            "this problem is interactive, so a program has no input to read. Describe what the judge keeps hidden, \
             and test a script that plays the judge with --cmd, as \"Interactive problems\" in docs/statements.md shows"
        );
        let limit = |pattern: &regex_lite::Regex, units: &[(&str, f64)]| {
            let found = pattern.captures(&page.story)?;
            let unit = units
                .iter()
                .find(|it| found[2].to_lowercase().starts_with(it.0))?;
            Some(found[1].parse::<f64>().ok()? * unit.1)
        };
        let time = limit(
            regex!(r"(?i)time limit\D{0,30}?(\d+(?:\.\d+)?)\W{0,3}(m?s|milli)"),
            &[("m", 0.001), ("s", 1.0)],
        );
        let memory = regex!(r"(?i)memory limit\D{0,30}?(\d+(?:\.\d+)?)\W{0,3}([kmg])");
        let memory = limit(memory, &[("k", 1.0 / 1024.0), ("m", 1.0), ("g", 1024.0)]);
        let habits = [
            ("atcoder", page.input.contains("from Standard Input")),
            (
                "codeforces",
                page.story.contains("limit per test") || source.contains("input-specification"),
            ),
            ("kattis", page.story.contains("CPU Time limit")),
        ];
        let by_habit = habits.into_iter().find(|it| it.1).map(|it| it.0);
        Ok(Self {
            judge: extras.judge.or(by_habit).or_else(|| judge_named_in(source)),
            seconds: time
                .or(extras.seconds)
                .filter(|it| (0.001..=3600.0).contains(it)),
            mebibytes: memory
                .or(extras.mebibytes)
                .filter(|it| (1.0..=65536.0).contains(it)),
            ..judging
        })
    }

    fn take(&mut self, meaning: &Expr, sentence: &str) {
        match meaning.parts() {
            ("interactive", _) => self.is_interactive = true,
            ("anycase", _) => self.ignore_case = true,
            ("unique", _) => self.is_unique = true,
            ("witness", _) => _ = self.witness.get_or_insert_with(|| sentence.to_owned()),
            ("several", _) => {
                _ = self
                    .several_answers
                    .get_or_insert_with(|| sentence.to_owned())
            }
            // The output section comes last, and has the last word.
            ("tolerance", [error]) => {
                self.tolerance = error
                    .ratio(&|_| None)
                    .map(|(top, bottom)| top as f64 / bottom as f64)
            }
            _ => {}
        }
    }

    /// A note for `unread`, if the answers look as if they were compared with a tolerance that was not found.
    pub(crate) fn doubt(&self, samples: &[Sample]) -> Option<String> {
        let is_real = |sample: &Sample| {
            sample
                .answer
                .as_ref()
                .is_some_and(|it| regex!(r"(?:^|\s)-?\d+\.\d{3}").is_match(it))
        };
        let is_in_doubt = self.tolerance.is_none()
            && self.several_answers.is_none()
            && samples.iter().any(is_real);
        is_in_doubt.then(|| "The answers have decimals, but no tolerance was found.".to_owned())
    }
}

/// The judge whose name or address comes first in a text.
pub(crate) fn judge_named_in(text: &str) -> Option<&'static str> {
    let text = text.to_ascii_lowercase();
    let judges = [
        ("atcoder", "atcoder"),
        ("codeforces", "codeforces"),
        ("kattis", "kattis"),
        ("acmicpc.net", "boj"),
    ];
    judges
        .into_iter()
        .filter_map(|(name, judge)| Some((text.find(name)?, judge)))
        .min()
        .map(|it| it.1)
}
