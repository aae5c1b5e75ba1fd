//! Replays a user's problem from its corpus entries alone.
//!
//! An entry may come from anyone, so the programs that it names are never run. Its stored answer
//! stands in for them.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use sharkfuzz_problems::{Pass, Text, TimeLimit, Weight};

use super::load;
use crate::custom::INPUT_LIMIT;
use crate::problem::{Cases, Problem};

pub(crate) struct StoredAnswers {
    name: String,
    answers: HashMap<String, String>,
}

impl StoredAnswers {
    pub(crate) fn open<'a>(name: &str, inputs: impl Iterator<Item = &'a Path>) -> Result<Self> {
        let text = |path: &Path| load(path, INPUT_LIMIT).map(|text| text.as_str().to_owned());
        let answers = inputs.map(|input| Ok((text(input)?, text(&input.with_extension("out"))?)));
        Ok(Self {
            name: name.to_owned(),
            answers: answers.collect::<Result<_>>()?,
        })
    }
}

impl Problem for StoredAnswers {
    type Case = String;

    fn name(&self) -> &str {
        &self.name
    }

    fn profiles(&self) -> Vec<(&'static str, &'static str)> {
        Vec::new()
    }

    fn input_limit(&self) -> u64 {
        INPUT_LIMIT
    }

    fn read(&self, text: &Text) -> Result<String> {
        Ok(text.as_str().to_owned())
    }

    fn fixed_cases(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn block(&self, _profile: &str, _seed: u64, _number: u64) -> Cases<'_, String> {
        Box::new(std::iter::empty())
    }

    fn weight(&self, case: &String) -> Weight {
        Weight {
            numbers: case.split_whitespace().count(),
            sum: 0,
        }
    }

    fn work(&self, case: &String) -> u64 {
        case.len() as u64
    }

    fn passes<'a>(&'a self, _case: &'a String) -> Vec<Pass<'a, String>> {
        Vec::new()
    }

    fn answer(&self, case: &String) -> Result<Option<String>> {
        self.answers
            .get(case)
            .cloned()
            .map(Some)
            .context("an entry changed while it was being replayed")
    }

    fn confirmed_answer(&self, case: &String) -> Result<Option<String>> {
        self.answer(case)
    }

    fn time_limit(&self) -> Option<TimeLimit> {
        None
    }
}
