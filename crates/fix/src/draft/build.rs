//! Builds drafts.

use std::sync::Arc;

use anyhow::{Result, ensure};
use sharkfuzz_engine::case::Case;
use sharkfuzz_programs::{Rebuilder, Refusal};

use super::subject::DraftSubject;
use super::text::{self, DraftText, DraftVariant};
use super::traps::Traps;
use crate::syntax::Tree;

/// Builds drafts of one source.
pub(crate) struct Drafter<'a> {
    pub(crate) rebuilder: &'a Rebuilder,
    pub(crate) tree: Arc<Tree>,
    /// Whether a run stops at undefined behavior.
    pub(crate) is_sanitized: bool,
    /// The memory limit of a run, in bytes.
    pub(crate) memory: u64,
    /// A small case that the program gets through, to warm up a new host with.
    pub(crate) warm_up: Option<Case>,
    pub(crate) traps: Traps,
}

pub(crate) struct BuiltDraft {
    pub(crate) unedited: DraftSubject,
    /// A subject for each variant, or `None` for a variant that does not compile.
    pub(crate) variants: Vec<Option<DraftSubject>>,
}

impl Drafter<'_> {
    /// Builds a draft of all the variants. If that does not compile, the inner error has the
    /// indices of the variants on whose lines the compiler reports. There may be none.
    pub(crate) fn build(
        &self,
        variants: &[&DraftVariant],
    ) -> Result<Result<BuiltDraft, Vec<usize>>> {
        let DraftText { text, places } = text::write(&self.tree, variants, &self.traps)?;
        let program = match self.rebuilder.draft(text, self.is_sanitized, self.memory) {
            Ok(program) => program,
            Err(error) => {
                let lines = error.downcast::<Refusal>()?.lines();
                let is_blamed = |&it: &usize| lines.iter().any(|line| places[it].1.contains(line));
                return Ok(Err((0..places.len()).filter(is_blamed).collect()));
            }
        };
        let unedited = DraftSubject::new(program, self.tree.language.id, self.warm_up.clone());
        let variants = Vec::from_iter(places.iter().map(|it| Some(unedited.with_edit(it.0))));
        Ok(Ok(BuiltDraft { unedited, variants }))
    }

    /// Builds a draft of those variants that compile.
    pub(crate) fn build_most(&self, all: &[&DraftVariant]) -> Result<BuiltDraft> {
        let mut kept = Vec::from_iter(0..all.len());
        loop {
            match self.build(&Vec::from_iter(kept.iter().map(|&it| all[it])))? {
                Ok(mut draft) => {
                    let subject = |it| draft.variants[kept.binary_search(&it).ok()?].take();
                    draft.variants = (0..all.len()).map(subject).collect();
                    return Ok(draft);
                }
                Err(blamed) if blamed.is_empty() => {
                    let refusal = "it does not compile in the form in which edits are tried";
                    ensure!(!kept.is_empty(), refusal);
                    kept.clear();
                }
                Err(blamed) => blamed.iter().rev().for_each(|&it| _ = kept.remove(it)),
            }
        }
    }
}
