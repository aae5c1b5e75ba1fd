//! Writes the text of a draft. A run has two arguments: the number of its edit, or 0 for none, and
//! its time limit in microseconds.

use std::iter::Peekable;
use std::ops::{Range, RangeInclusive};

use anyhow::Result;

use super::site::SwitchSite;
use super::traps::Traps;
use crate::edit::{CodeEdit, apply};
use crate::syntax::LanguageId::{C, Cpp, Java, JavaScript, Python, Rust};
use crate::syntax::{LanguageId, Tree};

/// The exit code of a run that has ended itself at its time limit.
pub(super) const OUT_OF_TIME: i32 = 124;

/// This code adds no line. It uses `signed`, since programs redefine `int` and `long`.
const C_PRELUDE: &str = "static signed sharkfuzz_edit; \
    __attribute__((constructor(102))) static void sharkfuzz_choose(signed sf_count, char **sf_words) { \
    char *sf_at = sf_words[sf_count > 1]; \
    while (sf_count > 1 && *sf_at) sharkfuzz_edit = 10 * sharkfuzz_edit + *sf_at++ - '0'; } ";
const JAVASCRIPT_PRELUDE: &str = "const sharkfuzz_edit = Number(process.argv.splice(-2)[0]); ";
const RUST_ENDING: &str = "
fn sharkfuzz_edit() -> usize {
    thread_local!(static EDIT: usize = std::env::args().nth(1).unwrap().parse().unwrap());
    EDIT.with(|it| *it)
}";

/// An edit, and the site at which a draft switches to it.
pub(crate) struct DraftVariant {
    pub(crate) edit: CodeEdit,
    pub(crate) site: SwitchSite,
}

/// Deals the items out to drafts, in order, with at most `most` in each. Copied code is limited too,
/// since it slows the build and a method of Java may have 64 KiB.
pub(crate) fn per_draft<T>(
    items: Vec<T>,
    variant: fn(&T) -> &DraftVariant,
    language: LanguageId,
    most: usize,
) -> Vec<Vec<T>> {
    let (room, most_bytes) = match language {
        Python => (100, usize::MAX),
        Java => (250, 24 << 10),
        _ => (500, 48 << 10),
    };
    let (mut drafts, mut open, mut size) = (Vec::new(), Vec::new(), 0);
    for item in items {
        let Some(range) = variant(&item).site.range() else {
            drafts.push(vec![item]);
            continue;
        };
        let bytes = range.len() + 30;
        if !open.is_empty() && (open.len() == most.min(room) || size + bytes > most_bytes) {
            drafts.push(std::mem::take(&mut open));
            size = 0;
        }
        size += bytes;
        open.push(item);
    }
    drafts.extend((!open.is_empty()).then_some(open));
    drafts
}

pub(super) struct DraftText {
    pub(super) text: String,
    /// For each variant, the number that selects it and the lines that hold its copy of the code.
    pub(super) places: Vec<(usize, RangeInclusive<u32>)>,
}

/// Writes a draft of the variants. A variant whose site is the whole program must be the only one.
pub(super) fn write(tree: &Tree, variants: &[&DraftVariant], traps: &Traps) -> Result<DraftText> {
    if tree.language.id == Python {
        return Ok(DraftText {
            text: python(&tree.text, variants, traps)?,
            places: (1..=variants.len()).map(|it| (it, 0..=0)).collect(),
        });
    }
    let mut writer = DraftWriter {
        tree,
        variants,
        traps,
        text: String::new(),
        line: 1,
        places: vec![(0, 0..=u32::MAX); variants.len()],
    };
    writer.write_program();
    let DraftWriter { text, places, .. } = writer;
    let text = match tree.language.id {
        Java => with_steps(&text, tree)? + "\n" + include_str!("Draft.java"),
        Rust => text + RUST_ENDING,
        _ => text,
    };
    Ok(DraftText { text, places })
}

/// Python compiles quickly, so each variant is compiled when it is run. A variant is kept as its
/// difference from the original: how many bytes stay at the start and at the end, and what lies
/// between.
fn python(text: &str, variants: &[&DraftVariant], traps: &Traps) -> Result<String> {
    let original = traps.apply(text, 0..text.len(), None);
    let mut list = format!("(0, {}, \"\"),\n", original.len());
    for DraftVariant { edit, .. } in variants {
        let part = edit.extent();
        let (head, tail) = (
            traps.moved(part.start),
            original.len() - traps.moved(part.end),
        );
        let middle = serde_json::to_string(&traps.apply(text, part, Some(edit)))?;
        list += &format!("({head}, {tail}, {middle}),\n");
    }
    let (start, original) = (include_str!("draft.py"), serde_json::to_string(&original)?);
    Ok(format!("{start}\nrun({original}, ({list}))\n"))
}

struct DraftWriter<'a> {
    tree: &'a Tree,
    variants: &'a [&'a DraftVariant],
    traps: &'a Traps,
    text: String,
    line: u32,
    places: Vec<(usize, RangeInclusive<u32>)>,
}

/// The range of a variant's site, the variant's index, and the number that selects it.
type Numbered = (Range<usize>, usize, usize);

impl DraftWriter<'_> {
    fn write_program(&mut self) {
        let text = &self.tree.text;
        if let [variant] = self.variants
            && variant.site == SwitchSite::Program
        {
            return self.push_code(0..text.len(), Some(&variant.edit));
        }
        let ranges = self.variants.iter().filter_map(|it| it.site.range());
        let mut sorted = Vec::from_iter(ranges.zip(0..));
        sorted.sort_by_key(|(range, _)| (range.start, usize::MAX - range.end));
        let numbered = Vec::from_iter(sorted.into_iter().zip(1..).map(|((a, b), c)| (a, b, c)));

        // A precompiled header must come first, so the prelude stands as late as it can.
        let first = numbered.first().map_or(text.len(), |it| it.0.start);
        let top = self.tree.root().parts().find(|it| it.end() > first);
        let start = top.map_or(text.len(), |it| it.start());
        self.push_code(0..start, None);
        self.push(if start == text.len() { "\n" } else { "" });
        self.push(match self.tree.language.id {
            C | Cpp => C_PRELUDE,
            JavaScript => JAVASCRIPT_PRELUDE,
            _ => "",
        });
        // A directive must start its line.
        if text[start..].starts_with('#') {
            self.push("\n");
        }
        let mut sites = numbered.chunk_by(|a, b| a.0 == b.0).peekable();
        self.write_range(start..text.len(), &mut sites);
    }

    /// Writes a part of the text, with a switch in the place of each site within it.
    fn write_range<'s>(
        &mut self,
        range: Range<usize>,
        sites: &mut Peekable<impl Iterator<Item = &'s [Numbered]>>,
    ) {
        let mut at = range.start;
        let language = self.tree.language.id;
        let edit = match language {
            Java => "SharkfuzzDraft.EDIT",
            Rust => "crate::sharkfuzz_edit()",
            _ => "sharkfuzz_edit",
        };
        while let Some(group) = sites.next_if(|it| it[0].0.start < range.end) {
            let (site, first, last) = (group[0].0.clone(), group[0].2, group[group.len() - 1].2);
            let (is_value, [before, after]) = match &self.variants[group[0].1].site {
                SwitchSite::Value(_, around) => (true, around.clone()),
                _ => (false, Default::default()),
            };
            let [open, next, then, otherwise, close] = match (is_value, language) {
                (true, Rust) => ["(if (", "} else if (", ") {", "} else {", "})"],
                (true, _) => ["((", " : (", ") ? ", " : ", ")"],
                (false, _) => ["{ if (", "} else if (", ") {", "} else {", "} }"],
            };
            self.push_code(at..site.start, None);
            // The unedited code is the common case, so it comes first and takes one test.
            let is_unedited = format!("{edit} < {first} || {edit} > {last}");
            self.push(&format!("{open}{is_unedited}{then}{before}"));
            self.write_range(site.clone(), sites);
            for &(_, place, number) in group {
                self.push(&match number == last {
                    true => format!("{after}{otherwise}\n{before}"),
                    false => format!("{after}{next}{edit} == {number}{then}\n{before}"),
                });
                let start = self.line;
                self.push_code(site.clone(), Some(&self.variants[place].edit));
                self.places[place] = (number, start..=self.line);
                self.push("\n");
            }
            self.push(&format!("{after}{close}"));
            at = site.end;
        }
        self.push_code(at..range.end, None);
    }

    fn push(&mut self, text: &str) {
        self.line += text.matches('\n').count() as u32;
        self.text += text;
    }

    fn push_code(&mut self, part: Range<usize>, edit: Option<&CodeEdit>) {
        self.push(&self.traps.apply(&self.tree.text, part, edit));
    }
}

/// Makes each loop and method of Java check the time, without adding a line. A JVM is slow to
/// replace, so a run that never ends must stop by itself.
fn with_steps(text: &str, original: &Tree) -> Result<String> {
    let tree = Tree::parse(text, original.language)?;
    let repeats = (tree.nodes()).filter(|it| it.is_loop() || it.kind() == "method_declaration");
    let mut changes = Vec::new();
    for body in repeats.filter_map(|it| it.child("body")) {
        changes.push((
            body.start()..body.start(),
            "{ SharkfuzzDraft.step(); ".into(),
        ));
        changes.push((body.end()..body.end(), " }".into()));
    }
    changes.sort_by_key(|it| it.0.start);
    Ok(apply(text, 0..text.len(), &changes))
}
