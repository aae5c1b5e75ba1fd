//! Reads how a statement wants outputs to be judged, and its limits.

use crate::expr::Expr;
use crate::page::Page;
use crate::phrasing::Matcher;
use crate::token::sentences;
use crate::{Statement, regex};

impl Statement {
    pub(crate) fn read_judging(&mut self, page: &Page) {
        self.is_interactive |= page.is_interactive;
        for (section, phrase) in [(&page.story, "judging"), (&page.input, "judging"), (&page.output, "output-judging")] {
            for sentence in sentences(section) {
                for meaning in Matcher::new(&sentence.tokens).find(phrase) {
                    self.take_judging(&meaning, &sentence.text);
                }
            }
        }
    }

    fn take_judging(&mut self, meaning: &Expr, sentence: &str) {
        match meaning.parts() {
            ("interactive", _) => self.is_interactive = true,
            ("anycase", _) => self.ignore_case = true,
            ("several", _) => _ = self.several_answers.get_or_insert_with(|| sentence.to_owned()),
            ("tolerance", [error]) => {
                let error = error.ratio(&|_| None).map(|(top, bottom)| top as f64 / bottom as f64);
                self.tolerance = self.tolerance.or(error.filter(|it| (f64::MIN_POSITIVE..1.0).contains(it)));
            }
            _ => {}
        }
    }

    pub(crate) fn read_limits(&mut self, page: &Page, source: &str) {
        let limit = |pattern: &regex_lite::Regex, units: &[(&str, f64)]| {
            let found = pattern.captures(&page.story)?;
            let unit = units.iter().find(|it| found[2].to_lowercase().starts_with(it.0))?;
            Some(found[1].parse::<f64>().ok()? * unit.1)
        };
        let time = regex!(r"(?i)time limit\D{0,30}?(\d+(?:\.\d+)?)\W{0,3}(m?s|milli)");
        let memory = regex!(r"(?i)memory limit\D{0,30}?(\d+(?:\.\d+)?)\W{0,3}([kmg])");
        self.limits.seconds = self.limits.seconds.or(limit(time, &[("m", 0.001), ("s", 1.0)]));
        self.limits.mebibytes = self.limits.mebibytes.or(limit(memory, &[("k", 1.0 / 1024.0), ("m", 1.0), ("g", 1024.0)]));
        let habits = [
            ("atcoder", page.input.contains("from Standard Input")),
            ("codeforces", page.story.contains("limit per test") || source.contains("input-specification")),
            ("kattis", page.story.contains("CPU Time limit")),
        ];
        let by_habit = habits.into_iter().find(|it| it.1).map(|it| it.0);
        self.limits.judge = self.limits.judge.or(by_habit).or_else(|| judge_named_in(source));
    }
}

/// The judge whose name or address comes first in a text.
pub(crate) fn judge_named_in(text: &str) -> Option<&'static str> {
    let text = text.to_lowercase();
    let judges = [("atcoder", "atcoder"), ("codeforces", "codeforces"), ("kattis", "kattis"), ("acmicpc.net", "boj")];
    judges.into_iter().filter_map(|(name, judge)| Some((text.find(name)?, judge))).min().map(|it| it.1)
}
