//! The command lines, files and JSON fields of an earlier release keep working.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Desk, each, has_tool, in_checkout};

fn released(path: &str) -> String {
    in_checkout(&format!("tests/fixtures/format-1/{path}"))
}

fn lines(path: &str) -> Vec<String> {
    let text = fs::read_to_string(released(path)).unwrap();
    text.lines().map(str::to_owned).collect()
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        return fs::write(to, fs::read(from).unwrap()).unwrap();
    }
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

fn desk() -> Option<Desk> {
    let desk = has_tool("python3").then(Desk::new)?;
    copy(released("").as_ref(), &desk.path(""));
    Some(desk)
}

/// Every old field must still be there, with a value of the same type. With `exact`, it must be
/// the same value, unless it is wording or a measurement.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, exact: bool, place: &str) {
    const FREE: [&str; 6] = ["version", "seconds", "stderr", "remarks", "cause", "clues"];
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, old) in old {
                let place = format!("{place}.{key}");
                let new = new.get(key).unwrap_or_else(|| panic!("{place} is gone"));
                assert_kept(old, new, exact && !FREE.contains(&key.as_str()), &place);
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert!(!exact || old.len() == new.len(), "{place}: {new:?}");
            for (old, new) in old.iter().zip(new) {
                assert_kept(old, new, exact, place);
            }
        }
        _ if exact => assert_eq!(old, new, "{place}"),
        (Value::Null, _) | (_, Value::Null) => {}
        _ => assert_eq!(
            std::mem::discriminant(old),
            std::mem::discriminant(new),
            "{place}"
        ),
    }
}

#[test]
fn released_commands_give_their_exit_codes_and_json_on_released_files() {
    for line in lines("reports/commands.txt") {
        let Some(desk) = desk() else { return };
        let [name, code, arguments] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let run = desk.run(&format!("{arguments} --json"));
        let run = run.code(code.parse::<i32>().unwrap());
        let new = serde_json::from_slice(&run.get_output().stdout).unwrap();
        let old = serde_json::from_str(&desk.read(&format!("reports/{name}.json"))).unwrap();
        // A later version may give other cases for a seed.
        assert_kept(&old, &new, name != "stress", name);
    }
}

#[test]
fn released_entries_are_tried_first_and_keep_their_records() {
    let Some(desk) = desk() else { return };
    let record = "corpus/greatest/b78347887c8d2494.json";
    let parse = |text: String| serde_json::from_str::<Value>(&text).unwrap();
    let old = parse(desk.read(record));
    desk.write("other.py", desk.read("problems/wrong.py"));
    let run = desk.report("stress problems/greatest.toml other.py --cases 1", 1);
    assert_eq!(run["stored"], 2);
    let new = parse(desk.read(record));
    assert_eq!(new["source"], old["source"]);
    assert_eq!(new["sightings"][0], old["sightings"][0]);
    assert_eq!(new["sightings"][1]["subject"], "other.py");
}

#[test]
fn released_problem_files_still_generate() {
    let Some(desk) = desk() else { return };
    for file in ["language.toml", "starter.toml", "roughly.toml", "tornado"] {
        let made = desk.run(&format!("gen problems/{file} --seed 1")).success();
        desk.write("made.in", &made.get_output().stdout);
        desk.run(&format!("validate problems/{file} made.in"))
            .success();
    }
}

#[test]
fn released_options_and_names_remain() {
    let desk = Desk::new();
    let printed = |arguments: &str| desk.run(arguments).success().get_output().stdout.clone();
    for line in lines("options.txt") {
        let (command, options) = line.split_once(' ').unwrap();
        let help = String::from_utf8(printed(&format!("{command} --help"))).unwrap();
        for option in options.split(' ') {
            let mut words = help.split([' ', ',', '\n']);
            assert!(words.any(|word| word == option), "{command} {option}");
        }
    }
    let listed: Value = serde_json::from_slice(&printed("list --json")).unwrap();
    for line in lines("names.txt") {
        let words: Vec<&str> = line.split(' ').collect();
        let mut problems = listed["problems"].as_array().unwrap().iter();
        let problem = problems.find(|it| it["name"] == words[1]).unwrap();
        assert_eq!(problem["id"].to_string(), words[0]);
        let known = ["solvers", "profiles"].map(|list| each(&problem[list], "name"));
        for name in &words[2..] {
            assert!(known.concat().iter().any(|it| it == name), "{name}");
        }
        let target = format!("fuzz/fuzz_targets/{}.rs", words[1].replace('-', "_"));
        assert!(Path::new(&in_checkout(&target)).is_file(), "{target}");
    }
}
