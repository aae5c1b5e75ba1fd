//! Makes a problem of its inputs, its `core` and its `reference`.

mod solvers;

use std::sync::Arc;

use anyhow::{Result, ensure};
use sharkfuzz_core::Kernel;
use sharkfuzz_problems::Text;
use sharkfuzz_reference::described::{Log, Play};
use sharkfuzz_reference::{Game, Signals};

use super::{DEFAULT_SOLVER, Mistake, Problem, Solver, Story};
use crate::case::Case;
use crate::feedback::Feedback;
use crate::input::Inputs;
use crate::input::steered::{self, Steered, input};
use crate::input::typed::Typed;
use crate::judge::comparison::Comparison;
use crate::judge::output::ByOutput;
use crate::judge::rounds::ByRounds;
use crate::judge::{Ask, Reference};
use crate::online_judge::OnlineJudge;
use crate::subject::function::{Calls, Function};
use crate::subject::panic;
use solvers::{DescribedCore, DescribedSolvers, Solvers, TypedCore, TypedSolvers};

/// The entries in `corpus/manifest.txt`, as (problem, input). `build.rs` makes the list.
const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// A problem with what `list` says of it.
pub(crate) struct Builtin {
    pub(crate) id: u32,
    pub(crate) title: &'static str,
    /// Each profile's name, and what its cases are like.
    pub(crate) profiles: Vec<(&'static str, &'static str)>,
    pub(crate) problem: Arc<Problem>,
    pub(crate) described: Option<Parts>,
}

/// What benchmarks and tests need of a problem that a description states.
pub(crate) struct Parts {
    #[cfg(test)]
    pub(crate) input: &'static str,
    pub(crate) core: Box<dyn Fn(&Case) -> i64 + Send + Sync>,
    pub(crate) reference: fn(&Case) -> i64,
}

/// A published solution that is known to be wrong.
pub(super) struct Faulty<C> {
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    pub(super) output: fn(&C) -> String,
}

impl Builtin {
    /// A problem with a case type of its own, and with kernels. Its inputs fit the description
    /// `outline`, which need not state every rule.
    pub(super) fn typed<C: Game>(
        core: TypedCore<C>,
        outline: &'static str,
        faulty: &[Faulty<C>],
        mebibytes: u64,
    ) -> Self {
        let feedback = Arc::new(Events {
            observe: |case| case.get::<C>().signals(),
            phrases: C::EVENTS,
        });
        let inputs = Arc::new(Typed::<C>::new(feedback.clone(), outline));
        let (core, kernels) = (TypedSolvers(core), Vec::from_iter(Kernel::supported()));
        let about = "the optimised solver, on every path that this machine supports";
        let mut solvers = vec![by_rounds(core, DEFAULT_SOLVER, about, kernels.clone())];
        for kernel in kernels {
            let (name, about) = (
                format!("core:{}", kernel.name()),
                format!("only its {} path", kernel.name()),
            );
            solvers.push(by_rounds(core, &name, &about, vec![kernel]));
        }
        solvers.push(reference(
            core,
            "the plain solver, which mirrors a published solution",
        ));
        for &Faulty {
            name,
            about,
            output,
        } in faulty
        {
            solvers.push(by_output(core, name, about, true, move |case| {
                output(case.get())
            }));
        }
        let problem = Problem {
            time_limit: Some(C::TIME_LIMIT),
            memory_limit: Some(mebibytes << 20),
            ..problem(C::NAME, inputs, feedback, core, solvers)
        };
        Self {
            id: C::ID,
            title: C::TITLE,
            profiles: Typed::<C>::described_profiles().collect(),
            problem: Arc::new(problem),
            described: None,
        }
    }

    /// A problem whose inputs a description states.
    pub(super) fn described<P: Play>(core: DescribedCore<P>, mebibytes: u64) -> Self {
        let feedback = Arc::new(Events {
            observe: |case| {
                let mut signals = Signals::default();
                input::<P>(case).play(P::RIGHT, &mut Log::Signals(&mut signals));
                signals
            },
            phrases: P::EVENTS,
        });
        let (inputs, core) = (
            Arc::new(Steered::<P>::new(feedback.clone())),
            DescribedSolvers(core),
        );
        let portable = Kernel::supported().take(1).collect();
        let solvers = vec![
            by_rounds(core, DEFAULT_SOLVER, "the optimised solver", portable),
            reference(core, "the plain solver, which follows the statement"),
        ];
        let problem = Problem {
            time_limit: Some(P::TIME_LIMIT),
            memory_limit: Some(mebibytes << 20),
            ..problem(P::NAME, inputs, feedback, core, solvers)
        };
        Self {
            id: P::ID,
            title: P::TITLE,
            profiles: steered::PROFILES.into(),
            problem: Arc::new(problem),
            described: Some(Parts {
                #[cfg(test)]
                input: P::INPUT,
                core: Box::new(move |case| core.0(input(case), None)),
                reference: |case| input::<P>(case).play(P::RIGHT, &mut Log::Nothing),
            }),
        }
    }
}

/// Adds a solver for each mistake to those that are given.
fn problem<S: Solvers>(
    name: &'static str,
    inputs: Arc<dyn Inputs>,
    feedback: Arc<Events>,
    core: S,
    mut solvers: Vec<Solver>,
) -> Problem {
    let mut mistakes = Vec::new();
    for mistake in S::MISTAKES {
        for (number, steps) in (1..).zip(mistake.variants) {
            let name = match number {
                1 => format!("mistake:{}", mistake.name),
                _ => format!("mistake:{}/{number}", mistake.name),
            };
            solvers.push(by_output(core, &name, mistake.does, true, |case| {
                S::output(case, steps)
            }));
            mistakes.push(Mistake {
                name: mistake.name,
                does: mistake.does,
                rule: mistake.rule,
                output: Box::new(|case| panic::catch(|| S::output(case, steps)).ok()),
                play: Box::new(|case, tell| _ = panic::catch(|| S::story(case, steps, tell))),
            });
        }
    }
    Problem {
        fixed_cases: Box::new(|inputs| embedded(name, inputs)),
        reference: Some(Arc::new(Answers {
            core,
            is_confirmed: true,
        })),
        solvers,
        feedback: Some(feedback),
        mistakes,
        story: Some(Story {
            play: Box::new(|case, tell| S::story(case, S::RIGHT, tell)),
            blank: S::BLANK,
        }),
        judge: Some(OnlineJudge::Boj),
        ..Problem::new(name, inputs)
    }
}

fn embedded(name: &str, inputs: &dyn Inputs) -> Result<Vec<Case>> {
    let entries = EMBEDDED.iter().filter(|(problem, _)| *problem == name);
    entries
        .map(|(_, input)| inputs.read(&Text::new("the embedded corpus", input)?))
        .collect()
}

fn by_rounds<S: Solvers>(core: S, name: &str, about: &str, kernels: Vec<Kernel>) -> Solver {
    Solver {
        name: name.into(),
        about: about.into(),
        judge: Arc::new(ByRounds::new(core, kernels)),
    }
}

/// It cannot confirm the answers that it is tested against.
fn reference<S: Solvers>(core: S, about: &str) -> Solver {
    by_output(core, "reference", about, false, |case| {
        S::output(case, S::RIGHT)
    })
}

fn by_output<S: Solvers>(
    core: S,
    name: &str,
    about: &str,
    is_confirmed: bool,
    output: impl Fn(&Case) -> String + Send + Sync + 'static,
) -> Solver {
    let subject = Arc::new(Function::new(output, Calls::InPlace));
    let answers = Arc::new(Answers { core, is_confirmed });
    Solver {
        name: name.into(),
        about: about.into(),
        judge: Arc::new(ByOutput::new(subject, answers, Comparison::default())),
    }
}

/// The answers of `core`.
struct Answers<S> {
    core: S,
    /// Whether `reference` must agree before anyone is blamed.
    is_confirmed: bool,
}

impl<S: Solvers> Answers<S> {
    fn of(&self, case: &Case) -> S::Answer {
        self.core.core(case, Kernel::best(), None)
    }
}

impl<S: Solvers> Reference for Answers<S> {
    fn answer(&self, case: &Case, _: Ask) -> Result<Option<String>> {
        Ok(Some(format!("{}\n", self.of(case))))
    }

    fn confirmed_answer(&self, case: &Case) -> Result<Option<String>> {
        let answer = self.of(case);
        ensure!(
            !self.is_confirmed || answer == S::reference(case, None),
            "core and reference disagree, which is a bug in sharkfuzz. Please report this input:\n{case}"
        );
        Ok(Some(format!("{answer}\n")))
    }

    fn other_reading(&self, case: &Case) -> Option<(String, &'static str)> {
        S::other_reading(self.of(case)).map(|(answer, why)| (answer.to_string(), why))
    }

    fn has_fixed_length(&self) -> bool {
        true
    }
}

/// What the plain solver sees happen in the right play.
struct Events {
    observe: fn(&Case) -> Signals,
    phrases: &'static [&'static str],
}

impl Feedback for Events {
    fn observe(&self, case: &Case) -> Signals {
        (self.observe)(case)
    }

    fn events(&self) -> &[&'static str] {
        self.phrases
    }
}

#[cfg(test)]
mod tests;
