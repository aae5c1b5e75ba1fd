//! Makes a problem of a case type, its `core` and its `reference`.

use std::marker::PhantomData;
use std::sync::Arc;

use anyhow::{Result, ensure};
use sharkfuzz_core::Kernel;
use sharkfuzz_problems::Text;
use sharkfuzz_reference::{Game, Signals};

use super::{DEFAULT_SOLVER, Mistake, Problem, Solver, Story};
use crate::case::Case;
use crate::feedback::Feedback;
use crate::input::Inputs;
use crate::input::typed::Typed;
use crate::judge::comparison::Comparison;
use crate::judge::output::ByOutput;
use crate::judge::rounds::{ByRounds, Core};
use crate::judge::{Ask, Reference};
use crate::subject::function::{Calls, Function};
use crate::subject::panic;

/// The entries in `corpus/manifest.txt`, as (problem, input). `build.rs` makes the list.
const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// A problem with what `list` says of it.
pub(crate) struct Builtin {
    pub(crate) id: u32,
    pub(crate) title: &'static str,
    /// Each profile's name, and what its cases are like.
    pub(crate) profiles: Vec<(&'static str, &'static str)>,
    pub(crate) problem: Arc<Problem>,
}

/// A published solution that is known to be wrong.
pub(super) struct Faulty<C> {
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    pub(super) output: fn(&C) -> String,
}

impl Builtin {
    pub(super) fn typed<C: Game>(core: Core<C>, faulty: &[Faulty<C>]) -> Self {
        let feedback: Arc<dyn Feedback> = Arc::new(Events::<C>(PhantomData));
        let inputs = Arc::new(Typed::<C>::new(Arc::clone(&feedback)));
        let problem = Problem {
            fixed_cases: Box::new(|inputs| embedded(C::NAME, inputs)),
            reference: Some(Arc::new(Answers {
                core,
                is_confirmed: true,
            })),
            time_limit: Some(C::TIME_LIMIT),
            solvers: solvers(core, faulty),
            feedback: Some(feedback),
            mistakes: mistakes::<C>(),
            story: Some(Story {
                play: Box::new(|case, tell| case.get::<C>().story(C::RIGHT, tell)),
                blank: C::BLANK,
            }),
            ..Problem::new(C::NAME, inputs)
        };
        Self {
            id: C::ID,
            title: C::TITLE,
            profiles: Typed::<C>::described_profiles().collect(),
            problem: Arc::new(problem),
        }
    }
}

fn embedded(name: &str, inputs: &dyn Inputs) -> Result<Vec<Case>> {
    let entries = EMBEDDED.iter().filter(|(problem, _)| *problem == name);
    entries
        .map(|(_, input)| inputs.read(&Text::new("the embedded corpus", input)?))
        .collect()
}

fn mistakes<C: Game>() -> Vec<Mistake> {
    let variants = C::MISTAKES.iter().flat_map(|mistake| {
        mistake.variants.iter().map(|steps| Mistake {
            name: mistake.name,
            does: mistake.does,
            rule: mistake.rule,
            output: Box::new(|case| panic::catch(|| case.get::<C>().output(steps)).ok()),
            play: Box::new(|case, tell| _ = panic::catch(|| case.get::<C>().story(steps, tell))),
        })
    });
    variants.collect()
}

type Solve<C> = Box<dyn Fn(&C) -> String + Send + Sync>;

fn solvers<C: Game>(core: Core<C>, faulty: &[Faulty<C>]) -> Vec<Solver> {
    let by_rounds = |name: String, about: String, kernels| Solver {
        name,
        about,
        judge: Arc::new(ByRounds::new(core, kernels)),
    };
    let about = "the optimised solver, on every path that this machine supports";
    let mut solvers = vec![by_rounds(
        DEFAULT_SOLVER.into(),
        about.into(),
        Kernel::supported().collect(),
    )];
    for kernel in Kernel::supported() {
        let name = kernel.name();
        solvers.push(by_rounds(
            format!("core:{name}"),
            format!("only its {name} path"),
            vec![kernel],
        ));
    }
    let mut by_output = |name: &str, about: &str, is_confirmed, output: Solve<C>| {
        let subject = Arc::new(Function::new(
            move |case| output(case.get()),
            Calls::InPlace,
        ));
        let answers = Arc::new(Answers { core, is_confirmed });
        solvers.push(Solver {
            name: name.into(),
            about: about.into(),
            judge: Arc::new(ByOutput::new(subject, answers, Comparison::default())),
        });
    };
    let about = "the plain solver, which mirrors a published solution";
    // It cannot confirm the answers that it is tested against.
    by_output(
        "reference",
        about,
        false,
        Box::new(|it| it.output(C::RIGHT)),
    );
    for faulty in faulty {
        by_output(faulty.name, faulty.about, true, Box::new(faulty.output));
    }
    for mistake in C::MISTAKES {
        for (number, steps) in (1..).zip(mistake.variants) {
            let name = match number {
                1 => format!("mistake:{}", mistake.name),
                _ => format!("mistake:{}/{number}", mistake.name),
            };
            by_output(&name, mistake.does, true, Box::new(|it| it.output(steps)));
        }
    }
    solvers
}

/// The answers of `core`.
struct Answers<C: Game> {
    core: Core<C>,
    /// Whether `reference` must agree before anyone is blamed.
    is_confirmed: bool,
}

impl<C: Game> Answers<C> {
    fn of(&self, case: &Case) -> C::Answer {
        (self.core)(case.get(), Kernel::best(), None)
    }
}

impl<C: Game> Reference for Answers<C> {
    fn answer(&self, case: &Case, _: Ask) -> Result<Option<String>> {
        Ok(Some(format!("{}\n", self.of(case))))
    }

    fn confirmed_answer(&self, case: &Case) -> Result<Option<String>> {
        let answer = self.of(case);
        ensure!(
            !self.is_confirmed || answer == case.get::<C>().rounds(None),
            "core and reference disagree, which is a bug in sharkfuzz. Please report this input:\n{case}"
        );
        Ok(Some(format!("{answer}\n")))
    }

    fn other_reading(&self, case: &Case) -> Option<(String, &'static str)> {
        C::other_reading(self.of(case)).map(|(answer, why)| (answer.to_string(), why))
    }

    fn has_fixed_length(&self) -> bool {
        true
    }
}

/// What the plain solver sees happen in the right play.
struct Events<C>(PhantomData<C>);

impl<C: Game> Feedback for Events<C> {
    fn observe(&self, case: &Case) -> Signals {
        case.get::<C>().signals()
    }

    fn events(&self) -> &[&'static str] {
        C::EVENTS
    }
}

#[cfg(test)]
mod tests {
    use sharkfuzz_core::{blizzard, firestorm, middle_school};

    use super::*;
    use crate::input::DEFAULT_PROFILE;

    /// A few blocks must show every event, and each count at its floor or above.
    #[track_caller]
    fn assert_reaches<C: Game>(core: Core<C>, floors: &[u32]) {
        let inputs = &Builtin::typed(core, &[]).problem.inputs;
        let mut all = Signals::default();
        for case in (0..12).flat_map(|block| inputs.block(DEFAULT_PROFILE, 1, block)) {
            let signals = case.unwrap().get::<C>().signals();
            all.events |= signals.events;
            all.counts = std::array::from_fn(|count| all.counts[count].max(signals.counts[count]));
        }
        assert_eq!(all.events, (1 << C::EVENTS.len()) - 1);
        assert!(
            all.counts
                .iter()
                .zip(floors)
                .all(|(found, floor)| found >= floor),
            "{all:?}"
        );
    }

    #[test]
    fn a_few_blocks_reach_every_event_and_come_near_each_extreme() {
        assert_reaches(middle_school::play, &[110, 300, 400, 350, 18, 160_000, 150]);
        assert_reaches(blizzard::play, &[500, 20, 4000, 2000, 4500, 33]);
        assert_reaches(firestorm::play, &[4096, 400, 409_000, 1500, 1000, 200]);
    }
}
