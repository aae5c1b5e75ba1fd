//! The commands on the built-in problems and solvers, through the binary.

mod cluster;
mod commands;
mod corpus;
mod diagnosis;
mod explain;
mod inputs;
mod promises;
mod search;
mod statements;
mod verify;

use crate::support::{Desk, in_checkout};

/// A full 3×3 board on which the first spell makes a run of four at the end of the line.
const LAST_RUN: &str = "3 1\n1 2 1\n2 0 1\n2 2 1\n1 1\n";

/// A built-in problem, as `list` has it.
struct Listed {
    id: u64,
    name: String,
    solvers: Vec<String>,
    /// Whether `core` has vector kernels for the problem. Such a problem also has profiles of its own.
    has_kernels: bool,
}

fn problems() -> Vec<Listed> {
    let listed = Desk::new().run("list --json").success();
    let listed: serde_json::Value = serde_json::from_slice(&listed.get_output().stdout).unwrap();
    let name = |it: &serde_json::Value| it["name"].as_str().unwrap().to_owned();
    let problem = |it: &serde_json::Value| {
        let solvers: Vec<String> = it["solvers"].as_array().unwrap().iter().map(name).collect();
        Listed {
            id: it["id"].as_u64().unwrap(),
            name: name(it),
            has_kernels: solvers.contains(&"core:portable".into()),
            solvers,
        }
    };
    listed["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(problem)
        .collect()
}

impl Listed {
    /// The names of the problem's known mistakes.
    fn mistakes(&self) -> impl Iterator<Item = &str> {
        let names = self
            .solvers
            .iter()
            .filter_map(|it| it.strip_prefix("mistake:"));
        names.filter(|name| !name.contains('/'))
    }
}

/// Each shipped corpus entry, with the solver that it is a witness against.
fn manifest() -> Vec<(String, String)> {
    let text = std::fs::read_to_string(in_checkout("corpus/manifest.txt")).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines
        .map(|line| {
            line.split_once(' ')
                .map(|(entry, solver)| (entry.into(), solver.into()))
                .unwrap()
        })
        .collect()
}
