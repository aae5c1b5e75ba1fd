//! Tells what kind of problem a folder holds, and reads one in the layout of testcase.ac.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use sharkfuzz_describe::{decode, excerpt};
use sharkfuzz_engine::input::file::answer_beside;
use sharkfuzz_engine::online_judge::OnlineJudge;
use sharkfuzz_engine::verdict::compare::Rules;
use sharkfuzz_statement::Sample;

use super::name::name_from;
use super::options::HelperOptions;
use super::parts::{FixedCase, FixedInput, Invocation, ProblemParts};
use super::{file, package};
use crate::languages;

/// The extensions of programs that can be run. Of several right programs, the fastest kind is
/// taken.
const RUNNABLE: [&str; 7] = ["cpp", "c", "rs", "java", "js", "py", ""];

pub(super) fn read(folder: &Path, options: &HelperOptions, rules: Rules) -> Result<ProblemParts> {
    let problem_file = folder.join("problem.toml");
    if problem_file.is_file() {
        let mut parts = file::load(&problem_file)?;
        parts.name.get_or_insert_with(|| name_of(folder));
        return Ok(parts);
    }
    if let Some(parts) = package::read(folder) {
        let name = Some(name_of(folder));
        return Ok(ProblemParts { name, ..parts? });
    }
    let names = file_names(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let programs = |prefix: &'static str| {
        let names = names.iter().filter(move |name| name.starts_with(prefix));
        names
            .map(|name| folder.join(name))
            .filter(|path| language(path).is_some())
    };
    let reference = programs("correct").min_by_key(|path| language(path));
    let mut fixed: Vec<FixedCase> = names.iter().filter_map(|it| fixed(folder, it)).collect();
    let mut generators = Vec::from_iter(programs("generator").map(Invocation::from));
    let mut validators = Vec::from_iter(programs("validator.").take(1).map(Invocation::from));
    let metadata = fs::read(folder.join("metadata.yaml")).unwrap_or_default();
    let metadata = decode(&metadata);
    if value(&metadata, "outputOnly") == Some("true") {
        let (input, answer) = (String::new(), None);
        fixed = vec![FixedCase::given(
            "the empty input".to_owned(),
            Sample { input, answer },
        )];
        (generators, validators) = (Vec::new(), Vec::new());
    }
    let has_own_answers = generators.is_empty() && fixed.iter().any(|it| it.answer.is_some());
    let can_do_without =
        has_own_answers || (options.no_ref && !(generators.is_empty() && fixed.is_empty()));
    if reference.is_none() && options.reference.is_none() && !can_do_without {
        let folder = folder.display();
        match names.iter().find(|name| name.starts_with("correct")) {
            Some(name) => bail!(
                "{folder}: {name} is in a language that sharkfuzz cannot run; build it, and name the executable with --ref"
            ),
            None if generators.is_empty() && fixed.is_empty() => bail!(
                "{folder} is not a problem folder: it holds no problem.toml, no package, and no right program `correct*`"
            ),
            None => bail!(
                "{folder} holds no right program `correct*`; name one with --ref, or test only what needs none, with --no-ref"
            ),
        }
    }
    let checker = programs("checker.").next();
    if value(&metadata, "isSpecialJudge") == Some("true")
        && checker.is_none()
        && options.checker.is_none()
        && !options.no_ref
        && rules == Rules::default()
    {
        bail!(
            "{}: the problem has several right answers (isSpecialJudge) but no checker; name one with --checker, or give --tolerance",
            folder.display()
        );
    }
    let limit = |key| match value(&metadata, key).unwrap_or("") {
        "" | "0" | "null" | "~" => Ok(None),
        text => (text.parse::<u32>().map(|it| Some(u64::from(it)))).with_context(|| {
            let (file, text) = (folder.join("metadata.yaml"), excerpt(text));
            format!("{}: {key} is `{text}`, and no whole number", file.display())
        }),
    };
    let judge = match value(&metadata, "externalLink").filter(|it| !it.is_empty()) {
        Some(link) => OnlineJudge::of_link(link),
        None => name_of(folder)
            .starts_with("boj-")
            .then_some(OnlineJudge::Boj),
    };
    Ok(ProblemParts {
        name: Some(name_of(folder)),
        reference,
        is_testcase_ac: true,
        validators,
        checker: checker.map(Invocation::from),
        generators,
        fixed,
        time_limit: limit("timeLimitMs")?.map(Duration::from_millis),
        memory_limit: limit("memoryLimitMb")?.map(|it| it << 20),
        judge,
        ..ProblemParts::default()
    })
}

/// Whether a path may be a problem file or folder. A folder of solutions and an executable
/// are not, though they are often named after their problem.
pub fn may_be_problem(path: &Path) -> bool {
    let Ok(names) = file_names(path) else {
        return fs::read(path)
            .is_ok_and(|bytes| !bytes.starts_with(b"\x7fELF") && !bytes.starts_with(b"#!"));
    };
    package::is_package(path)
        || names.iter().any(|name| {
            let starts = [
                "problem.toml",
                "metadata.yaml",
                "correct",
                "generator",
                "validator.",
                "checker.",
            ];
            starts.iter().any(|it| name.starts_with(it)) || fixed(path, name).is_some()
        })
}

fn file_names(folder: &Path) -> std::io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if let (true, Ok(name)) = (entry.path().is_file(), entry.file_name().into_string()) {
            names.push(name);
        }
    }
    names.sort();
    Ok(names)
}

/// The rank of a program's language, fastest first.
pub(super) fn language(path: &Path) -> Option<usize> {
    let usual = languages::of(path).map(|it| it.extensions[0].as_ref());
    let extension = usual.or(path.extension()).unwrap_or_default();
    RUNNABLE.iter().position(|&known| extension == known)
}

fn fixed(folder: &Path, name: &str) -> Option<FixedCase> {
    let parts: Vec<&str> = name.split('.').skip(1).collect();
    let (path, is_program) = (folder.join(name), name.starts_with("singlegen"));
    let answer = match name {
        _ if name.starts_with('.') || parts.contains(&"out") || parts.contains(&"ans") => {
            return None;
        }
        _ if is_program => language(&path).map(|_| Some(format!("{name}.out")))?,
        _ if parts.contains(&"in") => Some(name.replacen(".in", ".out", 1)),
        _ if name.starts_with("testcase") => None,
        _ => return None,
    };
    let answer = answer
        .map(|answer| folder.join(answer))
        .filter(|answer| answer.is_file());
    let mut case = FixedCase::file(
        &path,
        answer.or_else(|| answer_beside(&path).filter(|_| !is_program)),
    );
    if is_program {
        case.input = FixedInput::Printed(path.into());
    }
    Some(case)
}

/// The value of a top-level scalar in `metadata.yaml`. Nothing else of YAML is needed.
fn value<'a>(metadata: &'a str, key: &str) -> Option<&'a str> {
    let mut lines = metadata.split(['\n', '\r']);
    let rest = lines.find_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix(':'))?;
    Some(rest.split('#').next()?.trim().trim_matches(['"', '\'']))
}

/// The name of a folder's problem: `testcase/boj/1753` is `boj-1753`.
fn name_of(folder: &Path) -> String {
    let whole = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let steps: Vec<_> = whole.iter().collect();
    let last = steps.len().saturating_sub(1);
    let root = steps.iter().rposition(|&step| step == "testcase");
    let root = root.filter(|&root| root < last);
    name_from(&steps[root.map_or(last, |root| root + 1)..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_boj_folder_gets_extra_time_and_memory() {
        let root = tempfile::tempdir().unwrap();
        for (folder, link, is_boj) in [
            (
                "copy",
                "externalLink: \"https://www.acmicpc.net/problem/1\"",
                true,
            ),
            ("testcase/boj/1", "", true),
            (
                "testcase/koi/1",
                "externalLink: \"https://koi.or.kr/koi/2019/2/\"",
                false,
            ),
            ("other", "", false),
        ] {
            let folder = root.path().join(folder);
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("correct.py"), "").unwrap();
            let metadata = format!("timeLimitMs: 2000\rmemoryLimitMb: 32\r\n{link}");
            fs::write(folder.join("metadata.yaml"), metadata).unwrap();
            let parts = read(&folder, &HelperOptions::default(), Rules::default()).unwrap();
            let limits = (Duration::from_secs(2), 32 << 20);
            assert_eq!(parts.judge, is_boj.then_some(OnlineJudge::Boj));
            assert_eq!(parts.time_limit.zip(parts.memory_limit), Some(limits));
        }
    }

    #[test]
    fn a_limit_that_is_no_number_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("correct.py"), "").unwrap();
        fs::write(folder.path().join("metadata.yaml"), "timeLimitMs: 2 s").unwrap();
        let parts = read(folder.path(), &HelperOptions::default(), Rules::default());
        let error = parts.err().unwrap().to_string();
        assert!(error.ends_with("metadata.yaml: timeLimitMs is `2 s`, and no whole number"));
    }
}
