//! Makes the engine's `Problem` of a built-in one.

use std::sync::Arc;

use anyhow::{Result, ensure};
use sharkfuzz_core::Kernel;
use sharkfuzz_describe::{Caps, Text};
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::input::described::Described;
use sharkfuzz_engine::input::{Format, Inputs};
use sharkfuzz_engine::judge::comparison::Comparison;
use sharkfuzz_engine::judge::output::ByOutput;
use sharkfuzz_engine::judge::{Ask, Reference};
use sharkfuzz_engine::mistake::Mistake;
use sharkfuzz_engine::online_judge::OnlineJudge;
use sharkfuzz_engine::problem::{DEFAULT_SOLVER, Problem, Solver};
use sharkfuzz_engine::subject::function::Function;
use sharkfuzz_engine::subject::panic;
use sharkfuzz_problems::Answer;
use sharkfuzz_reference::Log;

use crate::explain::divergence;
use crate::game::{Game, MistakeVariant};
use crate::registry::Builtin;
use crate::rounds::ByRounds;
use crate::steering::Steered;

/// The entries in `corpus/manifest.txt`, as (problem, input). `build.rs` makes the list.
const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

impl Builtin {
    pub fn problem(&'static self) -> &'static Arc<Problem> {
        self.problem.get_or_init(|| Arc::new(assemble(self)))
    }
}

fn assemble(builtin: &'static Builtin) -> Problem {
    let game = builtin.game();
    let described = Arc::new(Described::new(
        builtin.description().clone(),
        Caps::default(),
        None,
    ));
    let inputs = Inputs {
        generator: Some(Arc::new(Steered::new(Arc::clone(&described), game))),
        format: described,
    };
    let (mut solvers, mut mistakes) = (right_solvers(game), Vec::new());
    if let Some(it) = game.published {
        solvers.push(by_output(game, it.name, it.about, move |case| {
            (it.answer)(case.instance()).into()
        }));
    }
    for (number, text) in game.mistakes.iter().enumerate() {
        for variant in 0..text.variants {
            let name = match variant {
                0 => format!("mistake:{}", text.name),
                _ => format!("mistake:{}/{}", text.name, variant + 1),
            };
            let answer = move |case: &Case| plain_answer(game, case, Some((number, variant)));
            solvers.push(by_output(game, &name, text.does, answer));
            mistakes.push(Arc::new(Mistake {
                name: text.name,
                does: text.does,
                rule: text.rule,
                output: Box::new(move |case| panic::catch(|| answer(case).to_string()).ok()),
                divergence: Box::new(move |case| {
                    divergence::lines(game, case.instance(), (number, variant))
                }),
            }));
        }
    }
    let events = |case: &Case| {
        let (bits, phrases) = (game.signals(case.instance()).events, (0..).zip(game.events));
        phrases
            .filter(|(bit, _)| bits >> bit & 1 == 1)
            .map(|it| *it.1)
            .collect()
    };
    Problem {
        fixed_cases: Box::new(|format| embedded(builtin.name, format)),
        reference: Some(Arc::new(CoreAnswers {
            game,
            is_confirmed: true,
        })),
        time_limit: Some(builtin.time_limit),
        memory_limit: Some(builtin.mebibytes << 20),
        judge: Some(OnlineJudge::Boj),
        solvers,
        events: Some(Box::new(events)),
        mistakes,
        ..Problem::new(builtin.name, inputs)
    }
}

fn embedded(name: &str, format: &dyn Format) -> Result<Vec<Case>> {
    let entries = EMBEDDED.iter().filter(|(problem, _)| *problem == name);
    entries
        .map(|(_, input)| format.read(&Text::new("the embedded corpus", input)?))
        .collect()
}

/// `core` on all its paths and on each, and `reference`.
fn right_solvers(game: &'static Game) -> Vec<Solver> {
    let by_rounds = |name: &str, about: &str, kernels| Solver {
        name: name.into(),
        about: about.into(),
        judge: Arc::new(ByRounds::new(game, kernels)),
    };
    let [core, reference] = match game.has_kernels {
        true => [
            "the optimised solver, on every path that this machine supports",
            "the plain solver, which mirrors a published solution",
        ],
        false => [
            "the optimised solver",
            "the plain solver, which follows the statement",
        ],
    };
    let mut solvers = vec![by_rounds(DEFAULT_SOLVER, core, game.kernels())];
    for kernel in Kernel::supported().filter(|_| game.has_kernels) {
        let name = kernel.name();
        solvers.push(by_rounds(
            &format!("core:{name}"),
            &format!("only its {name} path"),
            vec![kernel],
        ));
    }
    solvers.push(by_output(game, REFERENCE, reference, |case| {
        plain_answer(game, case, None)
    }));
    solvers
}

const REFERENCE: &str = "reference";

fn by_output(
    game: &'static Game,
    name: &str,
    about: &str,
    answer: impl Fn(&Case) -> Answer + Send + Sync + 'static,
) -> Solver {
    let subject = Arc::new(Function::new(move |case| answer(case).to_string()));
    // `reference` cannot confirm the answers that it is tested against.
    let answers = Arc::new(CoreAnswers {
        game,
        is_confirmed: name != REFERENCE,
    });
    Solver {
        name: name.into(),
        about: about.into(),
        judge: Arc::new(ByOutput::new(subject, answers, Comparison::default())),
    }
}

fn plain_answer(game: &Game, case: &Case, mistake: Option<MistakeVariant>) -> Answer {
    game.solvers(case.instance())
        .reference(mistake, &mut Log::Nothing)
}

struct CoreAnswers {
    game: &'static Game,
    /// Whether `reference` must agree before anyone is blamed.
    is_confirmed: bool,
}

impl CoreAnswers {
    fn of(&self, case: &Case) -> Answer {
        self.game
            .solvers(case.instance())
            .core(Kernel::best(), None)
    }
}

impl Reference for CoreAnswers {
    fn answer(&self, case: &Case, _: Ask) -> Result<Option<String>> {
        Ok(Some(format!("{}\n", self.of(case))))
    }

    fn confirmed_answer(&self, case: &Case) -> Result<Option<String>> {
        let answer = self.of(case);
        ensure!(
            !self.is_confirmed || answer == plain_answer(self.game, case, None),
            "core and reference disagree, which is a bug in sharkfuzz. Please report this input:\n{case}"
        );
        Ok(Some(format!("{answer}\n")))
    }

    fn other_reading(&self, case: &Case) -> Option<(String, &'static str)> {
        (self.game.other_reading)(self.of(case)).map(|(answer, why)| (answer.to_string(), why))
    }

    fn has_fixed_length(&self) -> bool {
        true
    }
}
