//! Writes the text of a draft. A run's arguments are the number of its edit, 0 for none, and its
//! time in microseconds.

use std::iter::Peekable;
use std::ops::{Range, RangeInclusive};

use anyhow::Result;

use super::site::Site;
use crate::bars::Bars;
use crate::edit::Edit;
use crate::syntax::dialect::Family;
use crate::syntax::role::Role;
use crate::syntax::tree::Tree;

/// The exit code of a run that has ended itself at its time limit.
pub(super) const OUT_OF_TIME: i32 = 124;

/// On one line. Programs redefine `int` and `long`, but not `signed`.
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

pub(crate) struct Variant {
    pub(crate) edit: Edit,
    pub(crate) site: Site,
}

pub(super) struct Text {
    pub(super) text: String,
    /// For each variant, its number and the lines that are its own.
    pub(super) places: Vec<(usize, RangeInclusive<u32>)>,
}

/// A variant of the whole program must come alone.
pub(super) fn write(tree: &Tree, variants: &[&Variant], bars: &Bars) -> Result<Text> {
    let family = tree.dialect.family;
    let mut writer = Writer {
        tree,
        variants,
        bars,
        text: String::new(),
        line: 1,
        places: vec![(0, 0..=u32::MAX); variants.len()],
    };
    if family == Family::Python {
        return Ok(Text {
            text: python(&tree.text, variants, bars)?,
            places: (1..=variants.len()).map(|it| (it, 0..=0)).collect(),
        });
    }
    writer.write_program();
    let text = match family {
        Family::Java => with_steps(&writer.text, tree)? + "\n" + include_str!("Draft.java"),
        Family::Rust => writer.text + RUST_ENDING,
        _ => writer.text,
    };
    Ok(Text {
        text,
        places: writer.places,
    })
}

/// Python compiles quickly, so each variant is compiled when it is run. It is kept as its difference
/// from the original: how many bytes stay at the start and at the end, and what lies between.
fn python(text: &str, variants: &[&Variant], bars: &Bars) -> Result<String> {
    let original = bars.apply(text, 0..text.len(), None);
    let difference = |Variant { edit, .. }: &&Variant| {
        let part = edit.changes[0].0.start..edit.changes[edit.changes.len() - 1].0.end;
        (
            bars.moved(part.start),
            original.len() - bars.moved(part.end),
            bars.apply(text, part, Some(edit)),
        )
    };
    let differences = [(0, original.len(), String::new())]
        .into_iter()
        .chain(variants.iter().map(difference));
    let line = |(head, tail, middle)| {
        anyhow::Ok(format!(
            "({head}, {tail}, {}),\n",
            serde_json::to_string(&middle)?
        ))
    };
    let list = differences.map(line).collect::<Result<String>>()?;
    let original = serde_json::to_string(&original)?;
    Ok(format!(
        "{}\nrun({original}, ({list}))\n",
        include_str!("draft.py")
    ))
}

struct Writer<'a> {
    tree: &'a Tree,
    variants: &'a [&'a Variant],
    bars: &'a Bars,
    text: String,
    line: u32,
    places: Vec<(usize, RangeInclusive<u32>)>,
}

/// A variant's range, its place in the list, and its number.
type Numbered = (Range<usize>, usize, usize);

impl Writer<'_> {
    fn write_program(&mut self) {
        let text = &self.tree.text;
        if let [variant] = self.variants
            && variant.site == Site::Program
        {
            return self.push_code(0..text.len(), Some(&variant.edit));
        }
        let ranges = self.variants.iter().filter_map(|it| it.site.range());
        let mut sorted = Vec::from_iter(ranges.zip(0..));
        sorted.sort_by_key(|(range, _)| (range.start, usize::MAX - range.end));
        let numbered = Vec::from_iter(sorted.into_iter().zip(1..).map(|((a, b), c)| (a, b, c)));

        // A precompiled header must come first, so the prelude stands as late as it can.
        let first = numbered.first().map_or(text.len(), |it| it.0.start);
        let top = self.tree.root().parts().find(|it| it.range().end > first);
        let start = top.map_or(text.len(), |it| it.range().start);
        self.push_code(0..start, None);
        self.push(if start == text.len() { "\n" } else { "" });
        self.push(match self.tree.dialect.family {
            Family::C | Family::Cpp => C_PRELUDE,
            Family::JavaScript => JAVASCRIPT_PRELUDE,
            _ => "",
        });
        // A directive must start its line.
        self.push(if text[start..].starts_with('#') {
            "\n"
        } else {
            ""
        });
        self.write_range(
            start..text.len(),
            &mut numbered.chunk_by(|a, b| a.0 == b.0).peekable(),
        );
    }

    /// Writes a part of the text, with a switch in the place of each site within it.
    fn write_range<'s>(
        &mut self,
        range: Range<usize>,
        sites: &mut Peekable<impl Iterator<Item = &'s [Numbered]>>,
    ) {
        let mut at = range.start;
        let family = self.tree.dialect.family;
        let edit = match family {
            Family::Java => "SharkfuzzDraft.EDIT",
            Family::Rust => "sharkfuzz::sharkfuzz_edit()",
            _ => "sharkfuzz_edit",
        };
        while let Some(group) = sites.next_if(|it| it[0].0.start < range.end) {
            let (site, first, last) = (group[0].0.clone(), group[0].2, group[group.len() - 1].2);
            // What opens the switch, comes before a test, after it, before the last branch, and closes it.
            let (form, [before, after]) = match &self.variants[group[0].1].site {
                Site::Value(_, around) if family == Family::Rust => (
                    ["(if (", "} else if (", ") {", "} else {", "})"],
                    around.clone(),
                ),
                Site::Value(_, around) => (["((", " : (", ") ? ", " : ", ")"], around.clone()),
                _ => (
                    ["{ if (", "} else if (", ") {", "} else {", "} }"],
                    Default::default(),
                ),
            };
            let [open, next, then, otherwise, close] = form;
            self.push_code(at..site.start, None);
            // The code as it was comes first, so that one test leads to it.
            self.push(&format!(
                "{open}{edit} < {first} || {edit} > {last}{then}{before}"
            ));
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

    fn push_code(&mut self, part: Range<usize>, edit: Option<&Edit>) {
        self.push(&self.bars.apply(&self.tree.text, part, edit));
    }
}

/// A JVM is slow to replace, so a run that loops must end itself. No line is added.
fn with_steps(text: &str, original: &Tree) -> Result<String> {
    let tree = Tree::parse(text, original.dialect)?;
    let mut insertions = Vec::new();
    for node in tree.root().inward() {
        let counts =
            matches!(node.role(), Role::For | Role::While) || node.kind() == "method_declaration";
        if let Some(body) = node.child("body").filter(|_| counts) {
            insertions.extend([
                (body.range().start, "{ SharkfuzzDraft.step(); "),
                (body.range().end, " }"),
            ]);
        }
    }
    insertions.sort_by_key(|it| it.0);
    let (mut stepped, mut at) = (String::new(), 0);
    for (place, insertion) in insertions {
        stepped.extend([&text[at..place], insertion]);
        at = place;
    }
    Ok(stepped + &text[at..])
}
