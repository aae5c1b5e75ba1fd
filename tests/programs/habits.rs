//! Real solutions have habits that can break a runner. Each of these must run without an edit.

use encoding_rs::EUC_KR;
use snapbox::{assert_data_eq, str};

use super::trial::{FEW, Trial, blizzard, edit, fixture, or_skip};

fn supplied(name: &str) -> String {
    format!("it does not read stdin, so each case is supplied as {name}")
}

#[test]
fn a_java_class_may_have_any_name_and_package_in_any_locale() {
    let head = "public class 블리자드 { // class Main { void main(\n static class Pair {}";
    let text = edit(&fixture("blizzard.java"), "public class Main {", head);
    let mut trial = or_skip!(Trial::new(
        "BOJ 21611.java",
        format!("package 백준.gold;\n{text}")
    ));
    trial.env.push(("LC_ALL", "C".into()));
    trial.passes(&[]);
}

#[test]
fn the_java_class_with_main_need_not_be_first_or_public() {
    let text = edit(
        &fixture("blizzard.java"),
        "public class Main",
        "class Pair {}\nclass Solution",
    );
    or_skip!(Trial::new("Main.java", text)).passes(&[]);
}

#[test]
fn a_source_may_be_in_cp949_or_have_a_bom_and_crlf() {
    for (extension, comment) in [
        ("py", "#"),
        ("c", "//"),
        ("java", "//"),
        ("js", "//"),
        ("rs", "//"),
    ] {
        let right = fixture(&format!("blizzard.{extension}"));
        let text = format!("{comment} 똠방각하 구슬\n{right}").replace('\n', "\r\n");
        for bytes in [
            &*EUC_KR.encode(&text).0,
            format!("\u{feff}{text}").as_bytes(),
        ] {
            if let Some(trial) = Trial::new(&format!("a.{extension}"), bytes) {
                trial.passes(&[]);
            }
        }
    }
}

#[test]
fn a_crash_quotes_its_line_from_a_cp949_source() {
    let text = "# coding: cp949\n구슬 = []\n구슬[0]\n";
    let trial = or_skip!(Trial::new("a.py", EUC_KR.encode(text).0));
    for report in trial.expect_both(FEW, &["crash"], &[]) {
        assert_eq!(report["findings"][0]["source"], "구슬[0]");
    }
}

#[test]
fn a_python_file_is_read_in_the_coding_that_it_declares() {
    let text = |coding: &str, letter: &[u8]| {
        [
            format!("#!python\n# -*- coding: {coding} -*-\nraise KeyError('").as_bytes(),
            letter,
            b"')\n",
        ]
        .concat()
    };
    for (bytes, letter) in [
        (text("latin-1", b"\xb0\xa1"), "°¡"),
        (text("cp437", b"\x82"), "é"),
        (text("utf_8", "가".as_bytes()), "가"),
        // An editor has converted the file and left the comment.
        (text("utf-8", b"\xb0\xa1"), "가"),
        (text("cp949", "가".as_bytes()), "가"),
    ] {
        let report =
            or_skip!(Trial::new("a.py", bytes)).expect("--profile tiny --cases 1", &["crash"], &[]);
        assert_eq!(
            report["findings"][0]["source"],
            format!("raise KeyError('{letter}')")
        );
    }
}

#[test]
fn a_file_name_may_hold_hangul_and_odd_spaces() {
    for extension in ["py", "c", "java", "js", "rs"] {
        let name = format!("21611. 마법사\u{2005}상어 (it's).{extension}");
        if let Some(trial) = Trial::new(&name, fixture(&format!("blizzard.{extension}"))) {
            trial.passes(&[]);
        }
    }
}

#[test]
fn python_gets_the_case_under_the_name_that_it_opens() {
    for name in [
        "input.txt",
        "inputs/21611",
        "../../입력.txt",
        "/home/me/input.txt",
    ] {
        let main = format!("sys.stdin = open('{name}')\nprint(solve(sys.stdin.read()))");
        or_skip!(Trial::of("py", &main)).passes_here(&[&supplied(name)], &[]);
    }
}

#[test]
fn an_input_file_beside_the_source_does_not_stand_in_for_the_case() {
    for (extension, main) in [
        (
            "py",
            "import pathlib\nprint(solve((pathlib.Path(__file__).parent / 'in.txt').read_text()))",
        ),
        (
            "js",
            "console.log(solve(fs.readFileSync(__dirname + '/in.txt', 'utf8')));",
        ),
        (
            "java",
            r#"System.out.println(solve(new FileInputStream("in.txt")));"#,
        ),
        (
            "rs",
            r#"println!("{}", solve(&std::fs::read_to_string("in.txt").unwrap()));"#,
        ),
    ] {
        if let Some(trial) = Trial::of(extension, main) {
            trial
                .desk
                .write("src/in.txt", "stale")
                .write("in.txt", "stale");
            trial.passes_here(&[&supplied("in.txt")], &[]);
        }
    }
}

#[test]
fn c_may_reopen_both_streams() {
    let main =
        r#"freopen("a.in", "r", stdin); freopen("a.out", "w", stdout); printf("%d", solve());"#;
    let sent = "it sends its output to a.out, so that is read as its answer";
    or_skip!(Trial::of("c", main)).passes_here(&[&supplied("a.in"), sent], &[]);
}

#[test]
fn an_answer_is_found_in_whatever_file_it_is_written_to() {
    for (opening, name) in [
        (
            "OUT = 'output.txt'; sys.stdout = open(OUT, 'w')",
            "output.txt",
        ),
        (
            "f = open('/home/me/a.out', 'w'); sys.stdout = f",
            "/home/me/a.out",
        ),
        ("_, sys.stdout = 0, open('r' + 'esult', 'w')", "result"),
    ] {
        let main = format!("{opening}\nprint(solve(open('in.txt').read()))");
        for report in
            or_skip!(Trial::of("py", &main)).expect_both(FEW, &[], &["judge-dependent"; 2])
        {
            let sent = format!("it sends its output to {name}, so that is read as its answer");
            assert!(
                report["notes"][1]["detail"]
                    .as_str()
                    .unwrap()
                    .starts_with(&sent),
                "{report}"
            );
        }
    }
}

#[test]
fn a_program_that_reads_stdin_gets_no_file_to_turn_its_debug_prints_on() {
    let main = "import os
if os.path.exists('input.txt'): sys.stdin = open('input.txt'); print('at my desk')
print(solve(sys.stdin.read()))";
    or_skip!(Trial::of("py", main)).passes(&[]);
}

#[test]
fn a_program_that_reads_stdin_keeps_its_other_files_but_not_its_test_input() {
    let trial = or_skip!(Trial::of("py", ""));
    let [input, bonus] = ["input.txt", "bonus.txt"].map(|name| trial.desk.path(name));
    let main = format!(
        "import os
text = open({input:?} if os.path.exists({input:?}) else 0).read()
print(solve(text) + int(open({bonus:?}).read()))"
    );
    let desk = trial.desk.write("src/a.py", blizzard("py", &main));
    desk.write("input.txt", "stale").write("bonus.txt", "0");
    trial.passes(&[]);
}

#[test]
fn node_may_choose_its_input_by_the_platform() {
    for (name, notes) in [
        ("/dev/stdin", &[][..]),
        ("./dev/stdin", &[&*supplied("./dev/stdin and in.txt")]),
    ] {
        let path = format!("process.platform !== 'win32' ? '{name}' : 'in.txt'");
        let main = format!("console.log(solve(fs.readFileSync({path}, 'utf8')));");
        or_skip!(Trial::of("js", &main)).passes_here(notes, &[]);
    }
}

#[test]
fn a_missing_file_is_named_in_nodes_own_words() {
    let trial = or_skip!(Trial::of("js", "fs.statSync('no' + 'where');"));
    let text = trial.text(FEW, 1);
    assert!(text.contains("stderr: Error: ENOENT"), "{text}");
}

#[test]
fn a_main_that_returns_its_answer_is_one_finding() {
    let main = "int answer = solve(); printf(\"%d\", answer); return answer + 1;";
    let trial = or_skip!(Trial::of("c", main));
    for report in trial.expect_both("--profile tiny --cases 40", &["crash"], &[]) {
        let detail = &report["findings"][0]["detail"];
        assert_eq!(detail, "exit code 1, although the answer is right");
    }
}

#[test]
fn the_judges_macros_are_defined() {
    let main = "\n#if !defined(ONLINE_JUDGE) || !defined(BOJ)\n freopen(\"a.in\", \"r\", stdin); abort();\n#endif\n printf(\"%d\", solve());";
    or_skip!(Trial::of("c", main)).passes(&[]);
}

#[test]
fn the_input_is_a_file_of_clean_text() {
    let main = "import os, re
text = os.read(0, os.fstat(0).st_size).decode()
assert re.fullmatch(r'(\\d+( \\d+)*\\n)+', text)
print(solve(text))";
    or_skip!(Trial::of("py", main)).passes(&[]);
}

#[test]
fn answers_may_share_a_line_and_lack_a_final_newline() {
    let text = edit(&fixture("firestorm.py"), r#"sep="\n""#, r#"end="""#);
    let mut trial = or_skip!(Trial::new("a.py", text));
    trial.target = "firestorm src/a.py".into();
    trial.passes(&[]);
}

#[test]
fn modules_beside_the_source_are_found() {
    let node = or_skip!(Trial::new("a.js", "require('./right.js');"));
    node.desk.write("src/right.js", fixture("blizzard.js"));
    node.passes(&[]);

    let rust = or_skip!(Trial::new(
        "a.rs",
        "mod right;\nfn main() { right::main() }"
    ));
    rust.desk.write(
        "src/right.rs",
        edit(&fixture("blizzard.rs"), "fn main", "pub fn main"),
    );
    rust.passes(&[]);
}

#[test]
fn a_python_file_may_be_named_like_a_module_that_it_imports() {
    let main = "from heapq import nlargest\nprint(*nlargest(1, [solve(sys.stdin.read())]))";
    or_skip!(Trial::new("heapq.py", blizzard("py", main))).passes(&[]);
}

#[test]
fn an_exception_after_the_right_answer_is_a_crash() {
    let trial = or_skip!(Trial::of("py", "print(solve(sys.stdin.read()))\ninput()"));
    for report in trial.expect_both(FEW, &["crash"], &[]) {
        let crash = &report["findings"][0];
        assert_eq!(crash["detail"], "EOFError at line 29");
        assert_eq!(crash["actual"], crash["expected"]);
    }
}

#[test]
fn an_empty_file_is_called_empty() {
    assert_data_eq!(
        or_skip!(Trial::new("a.py", "")).text(FEW, 1),
        str![[r#"
src/a.py fails in 1 way (4 cases in [..] s, seed 1)
  it fails on nearly every input, 20 of 20 tried, so first check that it reads this input format and prints that of the answer

1. Wrong answer: printed nothing, expected 0
   3 1
   0 0 0
   0 0 0
   0 0 0
   1 1
   [..]13[..]
   replay: sharkfuzz replay corpus/blizzard/9c7a2f13694414ad.in --program src/a.py

remark: the file is empty

To look for a small edit that mends it: sharkfuzz fix blizzard src/a.py

"#]]
    );
}
