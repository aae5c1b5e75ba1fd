//! `list`: the built-in problems, with their solvers and profiles.

use std::io::Write;

use anstyle::Style;
use anyhow::Result;
use serde_json::{Value, json};
use sharkfuzz_engine::cli::exit::print_json;
use sharkfuzz_sharks::profiles;
use sharkfuzz_sharks::registry::{self, Builtin};

const BOLD: Style = Style::new().bold();

/// Names, each with what it stands for.
type Items<'a> = Vec<(&'a str, &'a str)>;

fn sections(builtin: &'static Builtin) -> [(&'static str, Items<'static>); 2] {
    let solvers = builtin.problem().solvers.iter();
    [
        (
            "solvers",
            solvers.map(|it| (&*it.name, &*it.about)).collect(),
        ),
        ("profiles", profiles(builtin.game())),
    ]
}

fn listing(it: &'static Builtin) -> Value {
    let mut listing = json!({ "id": it.id, "name": it.name, "title": it.titles[0], "korean_title": it.titles[1] });
    for (heading, items) in sections(it) {
        let item = |(name, about)| json!({ "name": name, "about": about });
        listing[heading] = items.into_iter().map(item).collect();
    }
    listing
}

pub(super) fn list(json: bool) -> Result<()> {
    if json {
        let listings: Value = registry::PROBLEMS.iter().map(listing).collect();
        return print_json(&json!({ "format": 1, "problems": listings }));
    }
    let mut out = anstream::stdout().lock();
    for builtin in &registry::PROBLEMS {
        let Builtin {
            id,
            name,
            titles: [title, korean],
            ..
        } = builtin;
        writeln!(out, "{BOLD}{id} {name}{BOLD:#}: {title} ({korean})")?;
        for (heading, items) in sections(builtin) {
            writeln!(out, "  {heading}")?;
            // The variants of a mistake have the same description, so they are listed on one line.
            for variants in items.chunk_by(|a, b| a.1 == b.1) {
                let (name, about) = variants[0];
                let names = match variants.len() {
                    1 => name.to_owned(),
                    2 => format!("{name} (/2)"),
                    last => format!("{name} (/2 to /{last})"),
                };
                writeln!(out, "    {names:<35} {about}")?;
            }
        }
        writeln!(out)?;
    }
    let hint = "A mistake's other variants run as mistake:NAME/2 and so on.";
    Ok(writeln!(out, "{hint}")?)
}
