//! A program whose answer depends on the order of a set is found, whichever order it happens to get.

use super::{assert_says, desk_with, java, kinds};

const ANY: &str = "input = 'N: 1..9'";

#[test]
fn python_fails_under_some_hash_seed_and_the_replay_line_has_it() {
    let Some(desk) = desk_with(
        ANY,
        "",
        "my.py",
        "print(*{'A', 'B'} if input() == '7' else 'AB')",
    ) else {
        return;
    };
    let mut flaky = 0;
    for order in ["A B", "B A"] {
        desk.write(
            "right.py",
            format!("print('{order}' if input() == '7' else 'A B')"),
        );
        desk.run("verify p.toml my.py").code(1);
        let report = desk.report("stress p.toml my.py --cases 200 --no-corpus", 1);
        let finding = &report["findings"][0];
        assert_eq!(finding["input"], "7\n");
        if finding["kind"] == "flaky" {
            flaky += 1;
            let replay = finding["replay"].as_str().unwrap();
            let (setting, arguments) = replay.split_once(" sharkfuzz ").unwrap();
            let (name, seed) = setting.split_once('=').unwrap();
            assert_eq!(name, "PYTHONHASHSEED");
            desk.command(arguments).env(name, seed).assert().code(1);
            desk.run(arguments).code(1);
        }
    }
    assert_eq!(flaky, 1);
}

#[test]
fn java_fails_under_some_identity_hash() {
    let program = java(
        "System.out.println(new HashSet<Side>(Arrays.asList(Side.values())).iterator().next());",
    );
    for first in ["A", "B"] {
        let Some(desk) = desk_with(
            "input = 'N: 1'",
            &format!("print('{first}')"),
            "Main.java",
            &program,
        ) else {
            return;
        };
        desk.run("stress p.toml Main.java --cases 3 --isolate --first")
            .code(1);
    }
}

#[test]
fn a_set_whose_order_does_not_matter_passes_and_is_proved() {
    let Some(desk) = desk_with(ANY, "print('A B')", "my.py", "print(*sorted({'B', 'A'}))") else {
        return;
    };
    let report = desk.report("stress p.toml my.py --cases 50 --strict", 0);
    assert_eq!(kinds(&report), [[""; 0]; 2]);
    assert_says(
        &desk,
        "verify p.toml my.py",
        0,
        &["Proved", "under 12 other hash seeds"],
    );
}
