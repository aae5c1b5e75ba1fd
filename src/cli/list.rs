//! `list`: the built-in problems, with their solvers and profiles.

use std::io::Write;

use anstyle::Style;
use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::exit::print_json;
use crate::problem::builtin::Builtin;
use crate::problem::registry;

const BOLD: Style = Style::new().bold();

#[derive(Serialize)]
struct Listing<'a> {
    id: u32,
    name: &'a str,
    title: &'a str,
    solvers: Vec<Item<'a>>,
    profiles: Vec<Item<'a>>,
}

#[derive(Serialize)]
struct Item<'a> {
    name: &'a str,
    about: &'a str,
}

fn listing(builtin: &Builtin) -> Listing<'_> {
    let (solvers, profiles) = (builtin.problem.solvers.iter(), builtin.profiles.iter());
    Listing {
        id: builtin.id,
        name: &builtin.problem.name,
        title: builtin.title,
        solvers: solvers
            .map(|it| Item {
                name: &it.name,
                about: &it.about,
            })
            .collect(),
        profiles: profiles
            .map(|&(name, about)| Item { name, about })
            .collect(),
    }
}

pub(super) fn list(json: bool) -> Result<()> {
    let listings: Vec<_> = registry::PROBLEMS.iter().map(listing).collect();
    if json {
        return print_json(&json!({ "format": 1, "problems": listings }));
    }
    let mut out = anstream::stdout().lock();
    for (index, listing) in listings.iter().enumerate() {
        let gap = if index > 0 { "\n" } else { "" };
        writeln!(
            out,
            "{gap}{BOLD}{} {}{BOLD:#}: {}",
            listing.id, listing.name, listing.title
        )?;
        for (heading, items) in [
            ("solvers", &listing.solvers),
            ("profiles", &listing.profiles),
        ] {
            writeln!(out, "  {heading}")?;
            // A mistake's variants share its sentence, so they share its line.
            for variants in items.chunk_by(|a, b| a.about == b.about) {
                let more = if variants.len() > 1 {
                    format!(" (/2 to /{})", variants.len()).replace("/2 to /2", "/2")
                } else {
                    String::new()
                };
                writeln!(
                    out,
                    "    {:<35} {}",
                    format!("{}{more}", variants[0].name),
                    variants[0].about
                )?;
            }
        }
    }
    Ok(writeln!(
        out,
        "\nA mistake's other variants run as mistake:NAME/2 and so on."
    )?)
}
