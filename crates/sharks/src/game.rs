//! Gives the solvers of all twelve problems one form, so that the rest of this crate is not generic.

use sharkfuzz_core::Kernel;
use sharkfuzz_describe::{Hooks, Instance, Numbers};
use sharkfuzz_problems::{Answer, Watcher};
use sharkfuzz_reference::{Log, Play, Signals};

use crate::shapes::Shapes;

/// A known mistake's number among those of its problem, and the number of one of its variants.
pub(crate) type MistakeVariant = (usize, usize);

/// The two solvers of a problem, with one input.
pub trait Solvers {
    fn core(&self, kernel: Kernel, watcher: Watcher<'_>) -> Answer;

    /// Plays by the rules, or with a mistake, which may panic.
    fn reference(&self, mistake: Option<MistakeVariant>, log: &mut Log<'_>) -> Answer;
}

struct Loaded<P, F>(P, F);

impl<P: Play, F: Fn(&P, Kernel, Watcher<'_>) -> Answer> Solvers for Loaded<P, F> {
    fn core(&self, kernel: Kernel, watcher: Watcher<'_>) -> Answer {
        self.1(&self.0, kernel, watcher)
    }

    fn reference(&self, mistake: Option<MistakeVariant>, log: &mut Log<'_>) -> Answer {
        let steps = mistake.map_or(P::RIGHT, |(number, variant)| {
            &P::MISTAKES[number].variants[variant]
        });
        self.0.play(steps, log)
    }
}

/// The texts that name and explain a known mistake.
pub(crate) struct MistakeText {
    pub(crate) name: &'static str,
    pub(crate) does: &'static str,
    pub(crate) rule: &'static str,
    pub(crate) variants: usize,
}

/// How the cells of a frame are shown.
#[derive(Clone, Copy)]
pub(crate) struct CellStyle {
    /// The value of an empty cell.
    pub(crate) blank: i32,
    pub(crate) label: fn(i32) -> String,
}

/// A published solution that is known to be wrong.
#[derive(Clone, Copy)]
pub(crate) struct Published {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) answer: fn(&Instance) -> i64,
}

type Load = Box<dyn Fn(&Instance) -> Box<dyn Solvers> + Send + Sync>;

/// Where a statement can be read in two ways: the other answer, and a sentence on the difference.
type OtherReading = fn(Answer) -> Option<(Answer, &'static str)>;

/// All the code of one built-in problem.
pub struct Game {
    pub(crate) description: &'static str,
    pub(crate) hooks: Hooks,
    pub(crate) load: Load,
    pub has_kernels: bool,
    pub(crate) mistakes: Vec<MistakeText>,
    /// A phrase for each event of its [`Signals`], and how many counts those have.
    pub(crate) events: &'static [&'static str],
    pub(crate) counts: usize,
    pub(crate) cell_style: CellStyle,
    pub(crate) shapes: Option<&'static Shapes>,
    pub(crate) extremes: &'static [fn() -> Numbers],
    pub(crate) published: Option<Published>,
    pub(crate) other_reading: OtherReading,
}

impl Game {
    /// The game of a problem whose `core` has one path.
    pub(crate) fn new<P: Play>(core: fn(&P, Watcher<'_>) -> i64) -> Self {
        let core = move |input: &P, _, watcher: Watcher<'_>| core(input, watcher).into();
        Self {
            has_kernels: false,
            ..Self::with_kernels(core)
        }
    }

    pub(crate) fn with_kernels<P: Play>(
        core: impl Fn(&P, Kernel, Watcher<'_>) -> Answer + Copy + Send + Sync + 'static,
    ) -> Self {
        let mistakes = P::MISTAKES.iter().map(|it| MistakeText {
            name: it.name,
            does: it.does,
            rule: it.rule,
            variants: it.variants.len(),
        });
        Self {
            description: P::DESCRIPTION,
            hooks: Hooks {
                sizes: P::SIZES,
                work: Some(|fields| P::work(fields) as u64),
                ..Hooks::default()
            },
            load: Box::new(move |instance| Box::new(Loaded(P::new(instance.fields()), core))),
            has_kernels: true,
            mistakes: mistakes.collect(),
            events: P::EVENTS,
            counts: P::COUNTS.len(),
            cell_style: CellStyle {
                blank: P::BLANK,
                label: P::label,
            },
            shapes: None,
            extremes: &[],
            published: None,
            other_reading: |_| None,
        }
    }

    pub fn solvers(&self, instance: &Instance) -> Box<dyn Solvers> {
        (self.load)(instance)
    }

    /// The paths of `core` that this machine supports, the best last.
    pub fn kernels(&self) -> Vec<Kernel> {
        let most = if self.has_kernels { usize::MAX } else { 1 };
        Kernel::supported().take(most).collect()
    }

    /// What happens in the right play.
    pub(crate) fn signals(&self, instance: &Instance) -> Signals {
        let mut signals = Signals::default();
        self.solvers(instance)
            .reference(None, &mut Log::Signals(&mut signals));
        signals
    }
}
