//! A pair whose inputs follow a description, and whose outputs are texts.

use std::fmt::Display;
use std::sync::Arc;

use anyhow::{Result, ensure};
use sharkfuzz_describe::{Description, Text};

use super::differential::Differential;
use super::input::Input;
use super::pair::{Opening, PairKind};
use crate::case::Case;
use crate::commands::session::Choice;
use crate::corpus::{Home, Source};
use crate::input::Validator;
use crate::input::described;
use crate::judge::comparison::Comparison;
use crate::problem::Problem;
use crate::subject::panic;
use crate::verdict::compare::{Rules, Unit};

/// The inputs of a [`Differential`] that has a description. Its functions get each as an [`Input`].
#[derive(Debug)]
pub enum Described {}

type OfInput<T> = Arc<dyn Fn(&Input<'_>) -> T + Send + Sync>;

#[derive(Clone)]
pub(super) struct Texts {
    description: String,
    reference: Option<OfInput<String>>,
    subject: Option<OfInput<String>>,
    assumptions: Assumptions,
    comparison: Comparison,
}

impl Differential {
    /// A pair on the inputs of a contest problem. `name` is that of its folder in the corpus: letters,
    /// digits, `-` and `_`. `description` is in the language of a problem file's `input`, with its rules
    /// on lines that start with `require`. An error in either is reported when the pair is first used.
    ///
    /// Both functions return anything that is [`Display`], and the two texts must be equal.
    ///
    /// ```
    /// # use sharkfuzz_engine::library as sharkfuzz;
    /// use sharkfuzz::{Differential, Input};
    ///
    /// Differential::new("triangle", "N: 0..1000")
    ///     .reference(|input: &Input| (1..=input.int("N")).sum::<i64>())
    ///     .subject(|input: &Input| input.int("N") * (input.int("N") + 1) / 2)
    ///     .test();
    /// ```
    pub fn new(name: &str, description: &str) -> Self {
        let texts = Texts {
            description: description.to_owned(),
            reference: None,
            subject: None,
            assumptions: Assumptions(Vec::new()),
            comparison: Comparison::Rules(Rules {
                unit: Some(Unit::Bytes),
                ..Rules::default()
            }),
        };
        Self::of_kind(name, PairKind::Texts(texts))
    }

    fn with_texts(self, change: impl FnOnce(&mut Texts)) -> Self {
        self.with_kind(|kind| {
            if let PairKind::Texts(texts) = kind {
                change(texts);
            }
        })
    }

    /// Sets the function that gives the right answers. If it fails, the run ends with an error that
    /// names it. Where it is too slow, the subject is only checked for crashes and hangs.
    pub fn reference<T: Display>(
        self,
        function: impl Fn(&Input<'_>) -> T + Send + Sync + 'static,
    ) -> Self {
        self.with_texts(|it| it.reference = Some(printing(function)))
    }

    /// Sets the function to test. A wrong answer, a panic, a crash and a hang are each a finding.
    pub fn subject<T: Display>(
        self,
        function: impl Fn(&Input<'_>) -> T + Send + Sync + 'static,
    ) -> Self {
        self.with_texts(|it| it.subject = Some(printing(function)))
    }

    /// Adds a rule that the description cannot state. Any other input is never run, saved or shrunk to.
    pub fn assume(self, is_legal: impl Fn(&Input<'_>) -> bool + Send + Sync + 'static) -> Self {
        self.with_texts(|it| it.assumptions.0.push(Arc::new(is_legal)))
    }

    /// Compares the reference's text and the subject's with this function.
    pub fn agree_if(self, agree: impl Fn(&str, &str) -> bool + Send + Sync + 'static) -> Self {
        self.with_texts(|it| it.comparison = Comparison::by(agree))
    }

    /// Compares the two texts as a judge would: any spaces and line breaks part their tokens alike.
    pub fn by_tokens(self) -> Self {
        self.with_rules(|rules| rules.unit = Some(Unit::Tokens))
    }

    /// Compares them [by tokens](Self::by_tokens), and lets numbers differ by this much, absolutely or
    /// relatively. It must be from 0 to 1.
    pub fn tolerance(self, tolerance: f64) -> Self {
        (self.by_tokens()).with_rules(|rules| rules.tolerance = Some(tolerance))
    }

    fn with_rules(self, change: impl FnOnce(&mut Rules)) -> Self {
        self.with_texts(|it| {
            let mut rules = it.rules();
            change(&mut rules);
            it.comparison = Comparison::Rules(rules);
        })
    }
}

fn printing<T: Display>(
    function: impl Fn(&Input<'_>) -> T + Send + Sync + 'static,
) -> OfInput<String> {
    Arc::new(move |input| format!("{}\n", function(input)))
}

impl Texts {
    fn rules(&self) -> Rules {
        match self.comparison {
            Comparison::Rules(rules) => rules,
            Comparison::Checker(_) => Rules::default(),
        }
    }

    pub(super) fn open(&self, opening: &Opening<'_>) -> Result<(Problem, Choice)> {
        let name = opening.name;
        ensure!(
            (0.0..=1.0).contains(&self.rules().tolerance.unwrap_or(0.0)),
            "the tolerance of {name} must be from 0 to 1"
        );
        let description = Description::new(name, &self.description)?;
        let function = |role, function| {
            let function: OfInput<String> = opening.given(role, function)?;
            anyhow::Ok(move |case: &Case| function(&Input::new(case.instance())))
        };
        let reference = function("reference", &self.reference)?;
        let subject = opening.function("the subject", function("subject", &self.subject)?);
        let caps = description.caps(&opening.limits.caps)?;
        let validator = Some(&self.assumptions).filter(|it| !it.0.is_empty());
        let validator = validator.map(|it| Arc::new(it.clone()) as _);
        let inputs = described::Described::new(description, caps, validator).into();
        let source = Source {
            one_answer: self.comparison.is_plain(),
            home: Home::of_description(&self.description),
            ..Source::default()
        };
        let (problem, _) = opening.problem(inputs, source, self.comparison.clone(), reference);
        Ok((problem, Choice::Function(Arc::new(subject))))
    }
}

#[derive(Clone)]
struct Assumptions(Vec<OfInput<bool>>);

impl Validator for Assumptions {
    fn check(&self, case: Case, text: &Text) -> Result<Case> {
        match self.objection(&case)? {
            Some(objection) => Err(text.error(1, objection).into()),
            None => Ok(case),
        }
    }

    fn accepts_ahead(&self, _: &[Case]) -> Result<usize> {
        Ok(0)
    }

    fn objection(&self, case: &Case) -> Result<Option<String>> {
        let input = Input::new(case.instance());
        let holds = panic::catch(|| self.0.iter().all(|it| it(&input)));
        let holds = holds.map_err(|panic| panic.into_error("`assume`"))?;
        Ok((!holds).then(|| "`assume` rejects this input".to_owned()))
    }
}
