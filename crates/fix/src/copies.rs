//! The catalogue run the other way: edited copies of a right program, for `suite` to reject. An edit
//! that often mends a program is much like the mistake that it mends.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::subject::Subject;
use sharkfuzz_engine::system::{clock, parallel};
use sharkfuzz_programs::{Rebuilder, is_confined};

use crate::catalogue::{self, Hints};
use crate::draft::{DraftVariant, Drafter, SwitchSite, Traps, per_draft};
use crate::syntax::{LanguageSpec, Node, Tree, Variables, cancel};

/// Listing the edits of an unusual source is given up after this long.
const FOR_LISTING: std::time::Duration = std::time::Duration::from_secs(10);

/// The memory limit of a copy, which only gets small cases.
const MEMORY: u64 = 512 << 20;

pub struct EditedCopy {
    pub line: usize,
    pub subject: Arc<dyn Subject>,
}

/// Up to `most` copies with one edit each, on the lines that are wanted. `warm_up` is a quick case.
pub fn edited_copies(
    rebuilder: &Rebuilder,
    is_wanted: &dyn Fn(usize) -> bool,
    most: usize,
    warm_up: &Case,
    jobs: usize,
) -> Result<Vec<EditedCopy>> {
    ensure!(
        is_confined(),
        "this system cannot keep an edited program from writing outside its folder"
    );
    let (text, language) = (rebuilder.text(), LanguageSpec::of(rebuilder.extension()));
    let tree = Arc::new(Tree::parse(
        text,
        language.context("its language has no edits")?,
    )?);
    let line_ends = Vec::from_iter(text.match_indices('\n').map(|it| it.0));
    let list = || {
        let hints = Hints {
            numbers: Vec::new(),
            words: Vec::new(),
            limits: Vec::new(),
        };
        let (variables, line) = (Variables::new(&tree), |at| {
            1 + line_ends.partition_point(|&it| it < at)
        });
        let is_wanted = |it: &Node<'_>| is_wanted(line(it.start()));
        let edits = catalogue::edits(&tree, &variables, &hints, &is_wanted).into_iter();
        let variants = edits
            .filter(|it| !it.0.only_enlarges)
            .map(|(_, edit)| DraftVariant {
                site: SwitchSite::of(&edit, &tree, &variables),
                edit,
            });
        // An edit with no site would need a build of its own.
        Vec::from_iter(variants.filter(|it| it.site.range().is_some()).take(most))
    };
    let variants = cancel::cancellable(Some(clock::now() + FOR_LISTING), list)
        .context("its source is too long")?;

    let batches = per_draft(variants, |it| it, tree.language.id, most);
    let drafter = Drafter {
        rebuilder,
        tree: Arc::clone(&tree),
        is_sanitized: false,
        memory: MEMORY,
        warm_up: Some(warm_up.clone()),
        traps: Traps::default(),
    };
    let build = |batch: &Vec<DraftVariant>| drafter.build_most(&Vec::from_iter(batch));
    let mut copies = Vec::new();
    for (batch, draft) in batches.iter().zip(parallel::map(&batches, jobs, build)) {
        for (variant, subject) in batch.iter().zip(draft?.variants) {
            copies.extend(subject.map(|it| EditedCopy {
                line: variant.edit.line(text),
                subject: Arc::new(it),
            }));
        }
    }
    Ok(copies)
}
