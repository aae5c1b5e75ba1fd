//! Old and new runtimes stay warm and give the same verdicts. `.ci/run` installs them under the names
//! that are used here.

use serde_json::json;

use super::{assert_says, desk_with};
use crate::support::has_tool;

const ANY: &str = "input = 'N: 1..9'";
const ECHO: &str = "print(input())";

#[test]
fn old_and_new_node_stay_warm() {
    let Some(desk) = desk_with(
        ANY,
        ECHO,
        "a.js",
        "console.log(Number(require('fs').readFileSync(0, 'utf8')));",
    ) else {
        return;
    };
    for node in ["node12", "node24", "node26"]
        .into_iter()
        .filter(|it| has_tool(it))
    {
        let run = desk
            .command("stress p.toml a.js --cases 20")
            .env("NODE", node)
            .assert()
            .code(0);
        assert!(
            !String::from_utf8_lossy(&run.get_output().stdout).contains("remark"),
            "{node}"
        );
    }
}

#[test]
fn new_python_and_pypy_stay_warm_and_name_the_line() {
    for (python, depth) in [("python3.13", 900), ("pypy3", 1300)]
        .into_iter()
        .filter(|it| has_tool(it.0))
    {
        let recursion =
            |depth| format!("def f(k): return k and f(k - 1)\nprint(f({depth}) + int(input()))");
        let Some(desk) = desk_with(ANY, ECHO, "a.py", &recursion(depth)) else {
            return;
        };
        let stress = format!("stress p.toml a.py --cases 20 --python {python}");
        assert_eq!(desk.report(&stress, 0)["remarks"], json!([]), "{python}");
        desk.write("a.py", recursion(-1));
        assert_says(&desk, &stress, 1, &["RecursionError at line 1"]);
        desk.write("a.py", "n = 1\nm = 2\nwhile n: pass");
        let report = desk.report(&format!("{stress} --timeout 300ms --first"), 1);
        let line = &report["findings"][0]["line"];
        assert!(line.is_null() || line == 3, "{report:#}");
    }
}

#[test]
fn a_global_may_have_the_name_of_a_system_call() {
    let program = "#include <cstdio>\nint fork[3], environ;\nint main() { scanf(\"%d\", fork); printf(\"%d\", *fork + environ); }";
    let Some(desk) = desk_with(ANY, ECHO, "a.cpp", program) else {
        return;
    };
    assert_eq!(
        desk.report("stress p.toml a.cpp --cases 20", 0)["remarks"],
        json!([])
    );
}
