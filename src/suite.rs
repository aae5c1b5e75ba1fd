//! Starts `suite` from its options.

use std::io::Write;

use anyhow::Result;
use sharkfuzz_engine::cli::exit::{Status, print_json};
use sharkfuzz_engine::commands::many::Field;
use sharkfuzz_engine::problem::submission::Expectation;
use sharkfuzz_engine::system::signal;

use crate::args::{SuiteArgs, Testing};
use crate::setup::programs_among;

pub(super) fn suite(args: SuiteArgs) -> Result<Status> {
    signal::listen()?;
    let (mut name, mut programs) = (args.problem, args.programs);
    let testing = Testing::of(args.common, args.running);
    testing
        .running
        .move_program(&mut name, &mut programs, false);
    let problem = testing.running.open(name.as_deref())?;
    let must_fail = (problem.submissions.iter()).filter(|it| it.expectation == Expectation::Fail);
    let programs = match programs.is_empty() {
        true => must_fail.map(|it| it.path.clone()).collect(),
        false => programs_among(&programs)?,
    };
    let field = Field {
        programs: &programs,
        open: &|path| testing.quiet_session(path, &problem),
        corpus: testing.common.corpus(),
        are_labelled: false,
    };
    // A package may have other right programs, and then this one need not even build.
    let build = |path: &String| {
        testing
            .session_and_program(Some(path.into()), Some(&problem))
            .ok()?
            .1
    };
    let right = problem.right_program.as_ref().and_then(build);
    let plan = testing.common.plan();
    let report = sharkfuzz_suite::suite(&problem, &field, right.as_deref(), plan, &args.request)?;
    match testing.common.json {
        true => print_json(&report)?,
        false => write!(anstream::stdout(), "{report}")?,
    }
    Ok(report.status())
}
