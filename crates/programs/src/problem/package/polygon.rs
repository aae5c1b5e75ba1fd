//! Reads a package of Polygon, the system in which Codeforces problems are prepared.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use roxmltree::{Document, Node};
use sharkfuzz_engine::input::file::load_part;
use sharkfuzz_engine::online_judge::OnlineJudge;
use sharkfuzz_engine::problem::submission::Expectation;
use sharkfuzz_engine::regex;

use super::{Package, SIZE_LIMIT, refusal, submission};
use crate::helpers::helper::Contract;
use crate::problem::parts::{FixedCase, FixedInput, Invocation, ProblemParts};

pub(super) fn read(path: &Path) -> Result<ProblemParts> {
    let text = load_part(path, SIZE_LIMIT)?;
    let parts = || {
        parts(
            Document::parse(text.as_str())?.root_element(),
            path.parent().unwrap_or(path),
        )
    };
    parts().with_context(|| path.display().to_string())
}

/// The elements at the end of a path of tags.
fn find<'a>(node: Node<'a, 'a>, tags: &[&str]) -> Vec<Node<'a, 'a>> {
    tags.iter().fold(vec![node], |nodes, &tag| {
        let children = nodes.iter().flat_map(Node::children);
        children.filter(|it| it.has_tag_name(tag)).collect()
    })
}

fn parts(problem: Node<'_, '_>, root: &Path) -> Result<ProblemParts> {
    let is_interactive = !find(problem, &["assets", "interactor"]).is_empty();
    ensure!(!is_interactive, "interactive problems are not supported");
    let has_grader = !find(problem, &["files", "resources", "file", "assets", "asset"])
        .iter()
        .all(|it| it.attribute("name") != Some("solution"));
    ensure!(
        !has_grader,
        "files to compile with the solutions are not supported"
    );
    for judging in find(problem, &["judging"]) {
        let is_stream =
            |key| matches!(judging.attribute(key), None | Some("" | "stdin" | "stdout"));
        ensure!(
            is_stream("input-file") && is_stream("output-file"),
            "input and output in files are not supported"
        );
        ensure!(
            matches!(judging.attribute("run-count"), None | Some("1")),
            "problems that run a solution twice are not supported"
        );
    }
    let source =
        |node: Node<'_, '_>| Some(root.join(find(node, &["source"]).first()?.attribute("path")?));
    let sources =
        |tags: &[&str]| Vec::from_iter(find(problem, tags).into_iter().filter_map(source));
    let helper = |path: PathBuf| match refusal(&path) {
        Some(cause) => bail!("{}: {cause}", path.display()),
        None => Ok(Invocation {
            contract: Some(Contract::Testlib),
            ..path.into()
        }),
    };

    let sets = find(problem, &["judging", "testset"]);
    let set = (sets
        .iter()
        .find(|it| it.attribute("name") == Some("tests"))
        .or(sets.first()))
    .context("there is no <testset>, so this is no package of Polygon")?;
    let text = |tag| {
        find(*set, &[tag])
            .first()
            .and_then(Node::text)
            .map(str::trim)
    };
    let number = |tag| {
        let number = text(tag).map(|it| it.parse::<std::num::NonZeroU64>().map(u64::from));
        number
            .transpose()
            .with_context(|| format!("<{tag}> holds no whole number above 0"))
    };
    let executables = sources(&["files", "executables", "executable"]);
    let (mut fixed, mut generators, tests) =
        (Vec::new(), Vec::new(), find(*set, &["tests", "test"]));
    for (place, test) in (1..).zip(&tests) {
        let file = |tag| text(tag).map(|it| root.join(numbered(it, place)));
        let path = file("input-path-pattern").context("there is no <input-path-pattern>")?;
        let mut case =
            FixedCase::file(&path, file("answer-path-pattern").filter(|it| it.is_file()));
        // A generator with `from-file` writes several tests at once, and prints none.
        let words = Vec::from_iter(test.attribute("cmd").unwrap_or("").split_whitespace());
        if let ([name, args @ ..], None) = (&words[..], test.attribute("from-file")) {
            let program = executables
                .iter()
                .find(|it| it.file_stem().is_some_and(|it| it == *name));
            let program = program.with_context(|| {
                format!("the generator {name} of test {place} is not among the executables")
            })?;
            let call = Invocation {
                args: args.iter().map(|&it| it.to_owned()).collect(),
                ..program.clone().into()
            };
            if !path.is_file() {
                helper(program.clone())?;
                case.input = FixedInput::Printed(call.clone());
            }
            if refusal(program).is_none() && !generators.contains(&call) {
                generators.push(call);
            }
        } else {
            ensure!(
                path.is_file(),
                "test {place} is not in this package; download the full one"
            );
        }
        fixed.push(case);
    }

    let mut solutions = find(problem, &["assets", "solutions", "solution"]);
    solutions.sort_by_key(|it| it.attribute("tag") != Some("main"));
    let labelled = |node: Node<'_, '_>| {
        let tag = node.attribute("tag").filter(|&it| it != "do-not-run")?;
        let expectation = match tag {
            "main" | "accepted" => Expectation::Pass,
            _ if tag.ends_with("or-accepted") => Expectation::Either,
            _ => Expectation::Fail,
        };
        Some(submission(source(node)?, tag, expectation))
    };
    let statement = root.join("statements/.html/english/problem.html");
    let validators = [
        &["assets", "validators", "validator"][..],
        &["assets", "validator"],
    ]
    .map(sources);
    Ok(ProblemParts {
        validators: validators
            .concat()
            .into_iter()
            .map(helper)
            .collect::<Result<_>>()?,
        checker: sources(&["assets", "checker"])
            .pop()
            .map(helper)
            .transpose()?,
        generators,
        fixed,
        time_limit: number("time-limit")?.map(|it| Duration::from_millis(it.min(3_600_000))),
        memory_limit: number("memory-limit")?.map(|it| it.min(1 << 36)),
        judge: Some(OnlineJudge::Codeforces),
        package: Some(Package {
            submissions: solutions.into_iter().filter_map(labelled).collect(),
            statement: Some(statement).filter(|it| it.is_file()),
            has_secret_tests: tests
                .iter()
                .any(|it| it.attribute("sample") != Some("true")),
            include_dirs: vec![std::path::absolute(root.join("files"))?],
            ..Package::default()
        }),
        ..ProblemParts::default()
    })
}

/// A pattern such as `tests/%02d` with a test's number in it.
fn numbered(pattern: &str, number: usize) -> String {
    let fill = |found: &regex_lite::Captures<'_>| {
        let width = found[1].parse().unwrap_or(0);
        format!("{number:0width$}")
    };
    regex!(r"%0?(\d?)d").replace(pattern, fill).into_owned()
}
