//! A further build of a program, which is compiled in the background once it is wanted.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use sharkfuzz_engine::subject::observation::BasicBlock;

use crate::build::background::Background;
use crate::build::{Build, BuildVariant};
use crate::process::launch::Launch;
use crate::process::scratch::ScratchLayout;
use crate::warm::HostPool;

/// A sanitized, widened or observed build that has been compiled.
pub(super) struct ReadyBuild {
    pub(super) fresh: Launch,
    pub(super) hosts: Option<HostPool>,
    pub(super) layout: ScratchLayout,
    pub(super) blocks: Vec<BasicBlock>,
    _background: Option<Background>,
}

pub(super) struct LazyBuild {
    outcome: Arc<OnceLock<Result<ReadyBuild>>>,
    compiler: OnceLock<Background>,
    compile: BuildVariant,
    build: Build,
    layout: ScratchLayout,
}

impl LazyBuild {
    pub(super) fn new(compile: BuildVariant, build: &Build, layout: &ScratchLayout) -> Self {
        Self {
            outcome: Arc::default(),
            compiler: OnceLock::new(),
            compile,
            build: build.clone(),
            layout: layout.clone(),
        }
    }

    /// Starts the compiler, unless that has been done.
    pub(super) fn start(&self) {
        self.compiler.get_or_init(|| {
            let (compile, layout, slot) = (self.compile, self.layout.clone(), self.outcome.clone());
            self.build.in_background(move |build| {
                // Another thread may be waiting, so even a panic has to fill the slot.
                let recipe = catch_unwind(AssertUnwindSafe(|| compile(build)));
                let recipe = recipe.unwrap_or_else(|_| Err(anyhow!("an internal error")));
                let _ = slot.set(recipe.map(|recipe| ReadyBuild {
                    hosts: recipe.hosts(&build.options),
                    layout: recipe.layout(&layout),
                    fresh: recipe.fresh,
                    blocks: recipe.blocks,
                    _background: recipe.background,
                }));
            })
        });
    }

    /// The build or its error, or `None` until the compiler has ended.
    pub(super) fn outcome(&self) -> Option<&Result<ReadyBuild>> {
        self.outcome.get()
    }

    /// The build, if it has succeeded. With `wait`, this starts the compiler and waits for it.
    pub(super) fn get(&self, wait: bool) -> Option<&ReadyBuild> {
        if wait {
            self.start();
            self.outcome.wait();
        }
        self.outcome()?.as_ref().ok()
    }
}
