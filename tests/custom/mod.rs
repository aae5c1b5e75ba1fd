//! Problems that the user brings, through the binary.

mod answers;
mod edited;
mod examples;
mod files;
mod fix;
mod folders;
mod guided;
mod helpers;
mod judges;
mod luck;
mod many;
mod outputs;
mod overflow;
mod packages;
mod runtimes;
mod safety;
mod statements;
mod suite;
mod unread;
mod verify;
mod warm;

use serde_json::Value;

use crate::support::{Desk, each, has_tool};

/// The problem of most tests: print the greatest of N numbers.
const PROBLEM: &str =
    "format = 1\nreference = 'right.py'\ninput = '''\nN: 1..50\na[N]: -99..99\n'''\n";
const RIGHT: &str = "input()\nprint(max(map(int, input().split())))\n";

/// A program that forgets the last number of a list of three or more.
const WRONG: &str =
    "n = int(input())\na = list(map(int, input().split()))\nprint(max(a[:-1] if n > 2 else a))\n";
const SMALLEST: &str = "3\n0 0 1\n";

const GENERATOR: &str = "\
import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(10, 20)
print(n)
print(*(random.randint(-99, 99) for _ in range(n)))
";

/// A generator as a shell script, which starts quickly. Shrinking runs a generator 300 times.
const QUICK_GENERATOR: &str = r#"x=$1 n=$(($1 % 11 + 10))
echo $n
while [ $((n -= 1)) -ge 0 ]; do
    x=$((x * 48271 % 2147483647))
    printf '%d ' $((x % 199 - 99))
done
"#;

const VALIDATOR: &str = "\
n = int(input())
a = list(map(int, input().split()))
assert 1 <= n == len(a), 'N must count the numbers'
assert max(map(abs, a)) <= 99, 'a number is too large'
";

/// A desk with [`PROBLEM`] and its scripts, or `None` without Python.
fn desk() -> Option<Desk> {
    let desk = has_tool("python3").then(Desk::new)?;
    desk.write("greatest.toml", PROBLEM)
        .write("right.py", RIGHT)
        .write("wrong.py", WRONG);
    desk.write("gen.py", GENERATOR).write("valid.py", VALIDATOR);
    desk.write_script("gen", QUICK_GENERATOR);
    Some(desk)
}

/// A desk with `program` in the file `name`, and a `p.toml` that has these keys and the Python program
/// `right` as its right program. Returns `None` without Python or the program's toolchain.
fn desk_with(keys: &str, right: &str, name: &str, program: &str) -> Option<Desk> {
    let tool = match name.rsplit('.').next().unwrap() {
        "c" => "gcc",
        "cpp" => "g++",
        "java" => "javac",
        "js" | "mjs" => "node",
        "rs" => "rustc",
        _ => "python3",
    };
    let desk = (has_tool("python3") && has_tool(tool)).then(Desk::new)?;
    desk.write(
        "p.toml",
        format!("format = 1\nreference = 'right.py'\n{keys}"),
    )
    .write("right.py", right)
    .write(name, program);
    Some(desk)
}

/// A Java program whose `main` has these statements, with the input's first number in `n`.
fn java(statements: &str) -> String {
    format!(
        "import java.util.*;\npublic class Main {{ enum Side {{ A, B }}\npublic static void main(String[] args) throws Exception {{ int n = new Scanner(System.in).nextInt();\n{statements}\n}} }}"
    )
}

/// Like [`java`], for C or C++. In all three languages the statements start at line 4.
fn c(statements: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ int n; scanf(\"%d\", &n);\n{statements}\n}}"
    )
}

/// The kinds of a report's findings, and those of its notes.
fn kinds(report: &Value) -> [Vec<&str>; 2] {
    ["findings", "notes"].map(|list| {
        Vec::from_iter(
            each(&report[list], "kind")
                .into_iter()
                .flat_map(Value::as_str),
        )
    })
}

/// The input of a report's only finding.
#[track_caller]
fn found(report: &Value) -> &str {
    assert_eq!(
        report["findings"].as_array().unwrap().len(),
        1,
        "{report:#}"
    );
    report["findings"][0]["input"].as_str().unwrap()
}

/// All that a run prints, after checking its exit code.
#[track_caller]
fn printed(desk: &Desk, arguments: &str, code: i32) -> String {
    let run = desk.run(arguments).code(code);
    let output = run.get_output();
    String::from_utf8([output.stdout.as_slice(), &output.stderr].concat()).unwrap()
}

#[track_caller]
fn assert_says(desk: &Desk, arguments: &str, code: i32, words: &[&str]) {
    let printed = printed(desk, arguments, code);
    for words in words {
        assert!(printed.contains(words), "`{words}` is not in:\n{printed}");
    }
}

/// The arguments of the replay command in a report.
fn replay_command(report: &str) -> &str {
    report
        .lines()
        .find_map(|line| line.trim().strip_prefix("replay: sharkfuzz "))
        .unwrap()
}

/// The JSON that a command prints, after checking its exit code.
#[track_caller]
fn json(desk: &Desk, arguments: &str, code: i32) -> Value {
    let run = desk.run(&format!("{arguments} --json")).code(code);
    serde_json::from_slice(&run.get_output().stdout).unwrap()
}
