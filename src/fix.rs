//! Starts `fix` from its options, and writes the `fix` command that a report of `stress` ends with.

use std::path::Path;

use anyhow::{Context, Result};
use sharkfuzz_engine::commands::generate::random_seed;
use sharkfuzz_engine::commands::session::Session;
use sharkfuzz_engine::problem::Problem;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::text::{command_line, option, path_argument};
use sharkfuzz_fix::{Request, check_problem, has_mendable};
use sharkfuzz_programs::{Rebuilder, is_source};

use crate::args::{FixArgs, Running, Testing};

pub(super) fn fix(args: FixArgs) -> Result<Vec<Run>> {
    let testing = Testing::of(args.common, args.running);
    let (name, program) = match args.program {
        None if testing.running.helpers.names_scripts() => (None, Some(args.problem.into())),
        program => (Some(args.problem), program),
    };
    let problem = testing.running.open(name.as_deref())?;
    let program = program
        .context("name the program after the problem, as in `sharkfuzz fix blizzard my.py`")?;
    let request = Request {
        seed: args.seed.unwrap_or_else(random_seed),
        time: args.time,
        cases: args.cases,
        use_corpus: !args.no_corpus,
        out: args.out,
    };
    let (session, program) = testing.session_and_program(Some(program), Some(&problem))?;
    let rebuilder = program.and_then(|it| Rebuilder::new(&it));
    let rebuilder = rebuilder.with_context(|| {
        format!(
            "{} is no source file in a known language, so it cannot be edited",
            session.label
        )
    })?;
    let run = sharkfuzz_fix::fix(&problem, &session, &rebuilder, &request)?;
    Ok(vec![run])
}

/// The command line that would look for an edit, if `fix` can work on this run. `name` is the problem
/// as the user gave it.
pub(super) fn command(
    problem: &Problem,
    name: Option<&str>,
    session: &Session,
    running: &Running,
    run: &Run,
) -> Option<String> {
    let can_check = check_problem(problem).is_ok();
    let command = session.command.as_ref()?;
    let is_file = command.subject.first()?.starts_with("--program");
    let can_edit = is_file && is_source(Path::new(&session.label));
    if !(can_edit && can_check && has_mendable(run)) {
        return None;
    }
    let corpus = session.corpus.root.display().to_string();
    let corpus = (corpus != "corpus").then(|| option("--corpus", corpus));
    let words = (name.into_iter().chain([&*session.label]).map(path_argument))
        .chain(running.helpers.drawing_words())
        .chain(running.helpers.words(None))
        .chain(running.rules.words())
        .chain(command.options.iter().cloned())
        .chain(corpus.unwrap_or_default());
    let words = Vec::from_iter(words);
    Some(format!(
        "{} fix {}",
        command.start,
        command_line(words.iter().map(String::as_str))
    ))
}
