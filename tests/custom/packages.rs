//! The packages of Kattis, Polygon and Library Checker, and the contracts of their helpers.

use super::{RIGHT, SMALLEST, VALIDATOR, WRONG, assert_says, desk, found, json, printed};
use crate::support::{Desk, each, has_tool};

const FORMAT: &str = "INT(1, 50, n) NEWLINE REP(n, SPACE) INT(-99, 99) END NEWLINE\n";
const SEARCH: &str = "--seed 1 --cases 200 --python python3";

/// An ICPC checker that takes any number within its last argument of the answer.
const NEAR: &str = "\
import sys
gap = abs(int(input()) - int(open(sys.argv[2]).read()))
open(sys.argv[3] + '/judgemessage.txt', 'w').write(f'off by {gap}')
sys.exit(42 if gap <= int(sys.argv[-1] if len(sys.argv) > 4 else 0) else 43)
";

/// A desk with the Kattis package `p`, whose own tests do not catch its wrong submission.
pub(super) fn kattis() -> Option<Desk> {
    let desk = desk()?;
    for (name, text) in [
        ("problem.yaml", "name: Greatest\nlimits:\n  time_limit: 9\n"),
        ("data/sample/1.in", "2\n4 7\n"),
        ("data/sample/1.ans", "7\n"),
        ("data/secret/group/1.in", "4\n9 -1 2 3\n"),
        ("data/secret/group/1.ans", "9\n"),
        ("input_validators/format.ctd", FORMAT),
        ("input_validators/format.ctd.old", "nonsense"),
        ("submissions/accepted/right.py", RIGHT),
        ("submissions/wrong_answer/last/main.py", WRONG),
    ] {
        desk.write(&format!("p/{name}"), text);
    }
    Some(desk)
}

#[test]
fn submissions_are_held_against_their_labels() {
    let Some(desk) = kattis() else { return };
    let runs = json(&desk, &format!("stress p {SEARCH}"), 0)["runs"].take();
    assert_eq!(each(&runs, "label"), ["accepted", "wrong_answer"]);
    assert_eq!(each(&runs, "must"), ["pass", "fail"]);
    assert_eq!(found(&runs[1]), SMALLEST);

    desk.write("p/submissions/run_time_error/fine.py", RIGHT);
    let words = [
        "fine.py is labelled run_time_error, but no input was found",
        "2 of 3 submissions",
    ];
    assert_says(&desk, &format!("stress p {SEARCH}"), 1, &words);
}

#[test]
fn an_accepted_submission_that_crashes_is_the_headline_even_if_it_gave_the_answers() {
    let Some(desk) = kattis() else { return };
    let crashing = format!("{RIGHT}import sys\n").replace("input()\n", "assert input() != '1'\n");
    desk.write("p/submissions/accepted/a.py", crashing);
    let report = printed(&desk, &format!("stress p {SEARCH}"), 1);
    let headline = "p/submissions/accepted/a.py is labelled accepted, but fails on a legal input: Crash\n  the test to add: corpus/p/";
    assert!(report.starts_with(headline), "{report}");
    desk.run(&format!("stress p right.py {SEARCH}")).code(0);
}

#[test]
fn no_vote_blames_anyone() {
    let Some(desk) = kattis() else { return };
    desk.write("p/submissions/accepted/a.py", WRONG)
        .write("p/submissions/accepted/b.py", WRONG);
    let runs = json(&desk, &format!("stress p {SEARCH}"), 1)["runs"].take();
    for run in &runs.as_array().unwrap()[..3] {
        assert_eq!(run["findings"].as_array().unwrap().len(), 0, "{run:#}");
    }
    let words = [
        "the accepted submissions disagree",
        "a.py prints",
        "right.py prints",
    ];
    assert_says(&desk, &format!("stress p right.py {SEARCH}"), 2, &words);
}

#[test]
fn an_accepted_submission_that_overflows_has_no_say() {
    let Some(desk) = kattis().filter(|_| has_tool("gcc")) else {
        return;
    };
    let scaled = "#include <stdio.h>\nint main(void) { int n, a, best = -99; scanf(\"%d\", &n);\n\
                  while (n--) { scanf(\"%d\", &a); if (a > best) best = a; }\n\
                  volatile int scaled = best * 100000000;\nprintf(\"%d\\n\", scaled / 100000000); }";
    desk.write("p/submissions/accepted/scaled.c", scaled);
    let runs = json(&desk, &format!("stress p {SEARCH}"), 1)["runs"].take();
    assert_eq!(runs[0]["subject"], "p/submissions/accepted/scaled.c");
    assert_eq!(runs[0]["findings"][0]["kind"], "wrong-answer");
    assert_eq!(runs[1]["findings"].as_array().unwrap().len(), 0);
    assert!(runs[1]["error"].is_null());
}

#[test]
fn a_statement_is_used_only_if_the_tests_fit_it() {
    let Some(desk) = kattis() else { return };
    std::fs::remove_dir_all(desk.path("p/input_validators")).unwrap();
    let statement = |most| {
        format!(
            "\\problemname{{Greatest}}\n\\section*{{Input}}\nThe first line contains an integer $N$ ($1 \\le N \\le {most}$).\n\n\
             The second line contains $N$ integers $a_1, \\ldots, a_N$ ($-99 \\le a_i \\le 99$).\n\\section*{{Output}}\nPrint the greatest.\n"
        )
    };
    let stress = format!("stress p wrong.py {SEARCH}");
    desk.write("p/problem_statement/problem.tex", statement(3));
    assert_says(
        &desk,
        &stress,
        0,
        &["weak test", "no new input is known to be legal"],
    );
    desk.write("p/problem_statement/problem.tex", statement(50));
    assert_eq!(found(&desk.report(&stress, 1)), SMALLEST);
}

#[test]
fn the_default_comparison_follows_the_flags() {
    let Some(desk) = kattis() else { return };
    desk.write("p/data/sample/1.ans", "Max 7\n")
        .write("near.py", "print('MAX 7.01')");
    let replay =
        "replay p/data/sample/1.in --problem p --no-ref --program near.py --python python3";
    for (flags, code) in [
        ("", 1),
        ("float_relative_tolerance 2e-3", 0),
        ("float_absolute_tolerance 2e-3", 1),
        ("float_tolerance 1 case_sensitive", 1),
        ("float_tolerance", 2),
    ] {
        desk.write(
            "p/problem.yaml",
            format!("limits: {{time_limit: 9}}\nvalidator_flags: {flags}\n"),
        );
        desk.run(replay).code(code);
    }
}

#[test]
fn an_icpc_checker_gets_its_flags_and_its_message_is_shown() {
    let Some(desk) = kattis() else { return };
    desk.write("p/output_validators/near/near.py", NEAR);
    let yaml = "validation: custom\nlimits: {time_limit: 9}\nvalidator_flags: 5\n";
    desk.write("p/problem.yaml", yaml);
    assert_says(
        &desk,
        &format!("stress p wrong.py {SEARCH} --first"),
        1,
        &["rejects: off by 6"],
    );

    desk.write("near.py", NEAR);
    desk.run(&format!(
        "stress greatest.toml right.py --checker near.py {SEARCH}"
    ))
    .code(0);
    let loose = format!("stress greatest.toml wrong.py --checker near.py {SEARCH} --first");
    assert_says(&desk, &loose, 1, &["rejects: off by 1"]);
}

#[test]
fn a_score_below_that_of_the_right_answer_is_a_finding() {
    let Some(desk) = kattis() else { return };
    let scoring = "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write(input())\nsys.exit(42)\n";
    desk.write("p/output_validators/score.py", scoring)
        .write("low.py", "print(6)");
    let replay = "replay p/data/sample/1.in --problem p --program low.py --python python3";
    let yaml = "type: scoring\nvalidation: custom score\nlimits: {time_limit: 9}\n";
    desk.write("p/problem.yaml", yaml);
    assert_says(&desk, replay, 1, &["it scores 6, and the right answer 7"]);
    desk.write(
        "p/problem.yaml",
        format!("{yaml}grading: {{objective: min}}\n"),
    );
    desk.run(replay).code(0);

    let points = "echo \"points $(cat \"$2\")\" >&2; exit 7";
    desk.write_script("points", points);
    let replay = "replay p/data/sample/1.in --ref right.py --checker ./points --program";
    assert_says(&desk, &format!("{replay} low.py"), 1, &["it scores 6"]);
    desk.run(&format!("{replay} right.py")).code(0);
}

#[test]
fn an_input_is_legal_if_the_validators_accept_it_for_any_group() {
    let Some(desk) = kattis() else { return };
    let validator = "import sys\nif int(input()) in eval(sys.argv[1]): sys.exit(42)\n";
    desk.write("p/input_validators/size.py", validator);
    desk.write("p/data/testdata.yaml", "input_validator_flags: '[2]'");
    desk.write(
        "p/data/secret/group/testdata.yaml",
        "input_validator_flags: '[4]'",
    );
    desk.run("validate p p/data").code(0);
    desk.write("three.in", "3\n1 2 3\n")
        .write("far.in", "2\n1 100\n");
    assert_says(
        &desk,
        "validate p three.in",
        1,
        &["exit code 0, where 42 accepts"],
    );
    assert_says(
        &desk,
        "validate p far.in",
        1,
        &["far.in:2:", "100 is out of range"],
    );
}

#[test]
fn a_time_limit_that_is_not_stated_follows_the_accepted_submissions() {
    let Some(desk) = kattis() else { return };
    let stress = "stress p right.py --cases 1 --python python3";
    desk.write("p/problem.yaml", "limits:\n  time_multiplier: 1e-9\n");
    assert_says(&desk, stress, 0, &["states no time limit, so it is 1 s"]);
    desk.write("p/problem.yaml", "limits:\n  time_multiplier: 1e15\n");
    assert_says(&desk, stress, 0, &["states no time limit, so it is 3600 s"]);
    desk.write("p/.timelimit", "5\n");
    assert!(!printed(&desk, stress, 0).contains("time limit"));
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (name, text, cause) in [
        (
            "problem.yaml",
            "validation: custom interactive",
            "interactive problems are not supported",
        ),
        ("problem.yaml", "type: [multi-pass]", "multi-pass problems"),
        (
            "problem.yaml",
            "problem_format_version: 2031-01",
            "version 2031-01",
        ),
        (
            "problem.yaml",
            "validation: custom",
            "no program in output_validators",
        ),
        (
            "problem.yaml",
            "name: x\nlimits:\n  memory: much",
            "at line 3",
        ),
        ("include/python3/a.py", "", "files to include"),
        (
            "input_validators/v.viva",
            "",
            "v.viva: the language of .viva files",
        ),
        ("input_validators/v/build", "", "`build` script"),
        (
            "input_validators/format.ctd",
            "SPACE\nINT(1)",
            "format.ctd:2: expected `,`",
        ),
        (
            "data/secret/testdata.yaml",
            "output_validator_flags: case_sensitive",
            "judged in different ways",
        ),
    ] {
        let Some(desk) = kattis() else { return };
        desk.write(&format!("p/{name}"), text);
        assert_says(&desk, "validate p p/data", 2, &[cause]);
    }
    let Some(desk) = kattis() else { return };
    desk.write("p/submissions/accepted/a.py", "print max(raw_input())")
        .write("p/submissions/accepted/b.kt", "");
    let words = [
        "a.py: Python 2 is not supported",
        "b.kt: the language of .kt files",
        "2 of 4 submissions",
    ];
    assert_says(&desk, &format!("stress p {SEARCH}"), 2, &words);
}

#[test]
fn a_polygon_package_makes_its_missing_tests_and_new_ones() {
    let Some(desk) = desk() else { return };
    let source = |path| format!("<source path='{path}'/>");
    let xml = format!(
        "<problem><judging input-file='' output-file=''><testset name='tests'>
           <time-limit>9000</time-limit><memory-limit>268435456</memory-limit>
           <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
           <tests><test method='manual'/><test method='generated' cmd='same 40 7'/></tests>
         </testset></judging>
         <files><executables><executable>{}</executable></executables></files>
         <assets><validators><validator>{}</validator></validators><solutions>
           <solution tag='wrong-answer'>{}</solution><solution tag='rejected'>{}</solution><solution tag='main'>{}</solution>
         </solutions></assets></problem>",
        source("files/same.py"),
        source("files/valid.py"),
        source("wrong.py"),
        source("forty.py"),
        source("right.py"),
    );
    let same = "import sys\nn = int(sys.argv[1])\nprint(n)\nprint(*[sys.argv[2]] * n)\n";
    desk.write("q/problem.xml", &xml)
        .write("q/tests/01", "1\r\n5\r\n")
        .write("q/files/same.py", same);
    desk.write("q/files/valid.py", VALIDATOR)
        .write("q/right.py", RIGHT)
        .write("q/wrong.py", WRONG);
    desk.write(
        "q/forty.py",
        RIGHT.replace("input()\n", "assert input() != '40'\n"),
    );
    let runs = json(&desk, &format!("stress q {SEARCH}"), 0)["runs"].take();
    assert_eq!(each(&runs, "label"), ["main", "wrong-answer", "rejected"]);
    assert_eq!(found(&runs[1]), SMALLEST);
    assert_eq!(runs[0]["stored"], 4);

    desk.write(
        "q/problem.xml",
        xml.replace("<assets>", "<assets><interactor/>"),
    );
    assert_says(
        &desk,
        "stress q",
        2,
        &["problem.xml: interactive problems are not supported"],
    );
    desk.write("q/problem.xml", xml.replace("</tests>", ""));
    assert_says(&desk, "stress q", 2, &["problem.xml:", "at 5:"]);
}

#[test]
fn a_library_checker_problem_gets_its_parameters_and_is_not_written_to() {
    let Some(desk) = has_tool("g++").then(Desk::new) else {
        return;
    };
    let info = "timelimit = 9.0\n[[tests]]\nname = 'any.cpp'\nnumber = 2\n\
                [[solutions]]\nname = 'wa.cpp'\nexpect = 'WA'\n[params]\nMOST = 1_000\n";
    let program = |head: &str, body: &str| {
        format!(
            "#include <cstdio>\n#include <cstdlib>\n{head}\nint main(int, char **v) {{ int n, m; {body} }}"
        )
    };
    let checker = "return !(fscanf(fopen(v[2], \"r\"), \"%d\", &n) == 1 && fscanf(fopen(v[3], \"r\"), \"%d\", &m) && n == m);";
    let read = "scanf(\"%d\", &n);";
    desk.write("common/random.h", "")
        .write("math/p/info.toml", info);
    for (name, head, body) in [
        (
            "gen/any.cpp",
            "#include \"random.h\"\n#include \"../params.h\"",
            "printf(\"%lld\\n\", MOST - atoi(v[1]) % 2);",
        ),
        (
            "verifier.cpp",
            "#include \"params.h\"",
            &*format!("{read} return n < 1 || n > MOST || getchar() != 10 || getchar() != EOF;"),
        ),
        ("checker.cpp", "", checker),
        (
            "sol/correct.cpp",
            "",
            &format!("{read} printf(\"%d\\n\", n);"),
        ),
        (
            "sol/wa.cpp",
            "#include \"../params.h\"",
            &format!("{read} printf(\"%d\\n\", n + (n == MOST));"),
        ),
    ] {
        desk.write(&format!("math/p/{name}"), program(head, body));
    }
    let runs = json(&desk, "stress math/p --seed 1 --cases 40", 0)["runs"].take();
    assert_eq!(found(&runs[1]), "1000\n");
    assert!(!desk.path("math/p/params.h").exists());
}

#[test]
fn a_problem_file_may_have_several_generators_with_arguments() {
    let Some(desk) = desk() else { return };
    desk.write_script("say it", "echo $1")
        .write_script("say", "echo \"$@\"");
    desk.write(
        "p.toml",
        "format = 1\ngenerator = ['say it', 'say \"a b\"', 'say --seed={seed} c']\n",
    );
    desk.run("gen p.toml --seed 0 --count 3 --out g").code(0);
    let inputs = ["1", "2", "3"].map(|it| desk.read(&format!("g/{it}.in")));
    assert_eq!(inputs, ["a b 1\n", "--seed=2 c\n", "3\n"]);
    desk.write("p.toml", "format = 1\ngenerator = []\n");
    assert_says(
        &desk,
        "gen p.toml",
        2,
        &["p.toml:2:13: `generator` is a program"],
    );
}

#[test]
fn an_answer_may_be_in_an_ans_file() {
    let Some(desk) = desk() else { return };
    desk.write("data/1.in", "3\n1 2 3\n")
        .write("data/1.ans", "3\n");
    for options in ["", "--no-ref"] {
        assert_says(
            &desk,
            &format!("replay data --program wrong.py {options}"),
            1,
            &["expected 3"],
        );
    }
    assert_says(&desk, "stress data wrong.py", 1, &["expected 3"]);
}

#[test]
fn strict_validation_takes_only_the_exact_form() {
    let Some(desk) = desk() else { return };
    desk.write("t/clean.in", "2\n1 2\n");
    desk.run("validate --strict greatest.toml t").code(0);
    for (text, line) in [
        ("2\n01 2\n", 2),
        ("2\r\n1 2\r\n", 1),
        ("2\n1 2", 2),
        ("2\n1 2\n\n", 3),
        ("\u{feff}2\n1 2\n", 1),
    ] {
        desk.write("t/other.in", text);
        desk.run("validate greatest.toml t").code(0);
        assert_says(
            &desk,
            "validate --strict greatest.toml t",
            1,
            &[&format!("t/other.in:{line}: found")],
        );
    }
}
