//! Takes samples and limits from other tools' files: Competitive Companion's JSON, and the `.prob`
//! files of cph, which have the same form.

use anyhow::{Context, Result};
use serde::Deserialize;
use sharkfuzz_describe::{Description, decode};

use crate::describe::check;
use crate::judging::judge_named_in;
use crate::{Sample, Statement};

/// What is known of a problem besides its statement.
#[derive(Default)]
pub struct Extras {
    pub samples: Vec<Sample>,
    pub(crate) seconds: Option<f64>,
    pub(crate) mebibytes: Option<f64>,
    pub(crate) judge: Option<&'static str>,
    pub(crate) is_interactive: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    tests: Vec<Test>,
    #[serde(default)]
    url: String,
    #[serde(default)]
    group: String,
    #[serde(default)]
    interactive: bool,
    /// In milliseconds.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    #[serde(default)]
    output: String,
}

impl Extras {
    /// Adds the content of a file, and says whether it was JSON at all.
    pub fn add_json(&mut self, bytes: &[u8]) -> Result<bool> {
        let text = decode(bytes);
        if !text
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|it| it.trim_start().starts_with('"'))
        {
            return Ok(false);
        }
        let task: Task = serde_json::from_str(&text)
            .context("this is JSON, but not that of Competitive Companion or cph")?;
        // For a problem that came from no judge, cph makes up the limits.
        if task.group != "local" {
            self.seconds = task.time_limit.map(|it| it / 1000.0).or(self.seconds);
            self.mebibytes = task.memory_limit.or(self.mebibytes);
            self.judge = judge_named_in(&task.url).or(self.judge);
        }
        self.is_interactive |= task.interactive;
        let as_file = |text: &str| {
            Some(format!("{}\n", text.replace("\r\n", "\n").trim_end())).filter(|it| it != "\n")
        };
        let samples = task.tests.iter().filter_map(|it| {
            Some(Sample {
                input: as_file(&it.input)?,
                answer: as_file(&it.output),
            })
        });
        self.samples.extend(samples);
        Ok(true)
    }
}

impl Statement {
    /// Adds the legal samples from other files. Their answers win, since pasted text blurs where one ends.
    pub(crate) fn add_samples(&mut self, samples: Vec<Sample>) {
        let description = self
            .input
            .as_ref()
            .and_then(|it| Description::new("input", it).ok());
        for (number, sample) in (1..).zip(samples) {
            let is_same = |it: &&mut Sample| {
                it.input
                    .split_whitespace()
                    .eq(sample.input.split_whitespace())
            };
            match (
                self.samples.iter_mut().find(is_same),
                description.as_ref().map(|it| check(it, &sample)),
            ) {
                (Some(known), _) => known.answer = sample.answer.or(known.answer.take()),
                (None, Some(Err(illegal))) => self.left_out.push(format!(
                    "test {number} was left out, since {}",
                    illegal.cause
                )),
                (None, _) => self.samples.push(sample),
            }
        }
    }
}
