//! Whole pages in each form, how they are judged, and files that are no statement.

use sharkfuzz_describe::Rng;

use super::{read, whole};
use crate::{Extras, Sample, Statement, check_statement};

/// The `.txt` files are what a browser copies of the pages, once their formulas are rendered.
const REEF: [&str; 3] = [
    include_str!("pages/reef.md"),
    include_str!("pages/reef.html"),
    include_str!("pages/reef.txt"),
];
const FINS: [&str; 2] = [
    include_str!("pages/fins.html"),
    include_str!("pages/fins.txt"),
];

const ONE_NUMBER: &str =
    "Input\nThe only line contains an integer $n$ ($1 \\le n \\le 9$).\nOutput\n";

fn error(bytes: &[u8]) -> String {
    Statement::read(bytes, Extras::default())
        .map(drop)
        .unwrap_err()
        .to_string()
}

#[test]
fn every_form_of_a_page_gives_the_same_problem() {
    let reef = "N: 2..2e5, Q: 1..N*(N-1)/2; repeat N-1 { u: 1..N-1, v: u+1..N }; S[N]: \"o.\"; c[Q]: 1..N; \
                require distinct(c); require tree(u, v, 1..N)      2 s, 256 MiB, 1 sample";
    let fins = "t: 1..1e4; repeat t { n: 1..2e5, k: 1..n; a[n]: 0..2^30-1 }; require sum(n) <= 2e5      \
                1.5 s, 512 MiB, any case, 1 sample";
    for (forms, summary, judge, [input, answer]) in [
        (
            &REEF[..],
            reef,
            "atcoder",
            ["3 2\n1 2\n1 3\no.o\n3 2\n", "Yes\nNo\n"],
        ),
        (
            &FINS,
            fins,
            "codeforces",
            ["2\n2 1\n5 5\n1 1\n0\n", "YES\nNO\n"],
        ),
    ] {
        for text in forms.iter().flat_map(|it| {
            [
                it.to_string(),
                format!("\u{feff}{}", it.replace('\n', "\r\n")),
            ]
        }) {
            let statement = read(&text);
            assert_eq!(
                (&*statement.summary(), statement.judging.judge),
                (summary, Some(judge))
            );
            assert_eq!(
                statement.samples,
                [Sample {
                    input: input.into(),
                    answer: Some(answer.into())
                }]
            );
        }
    }
}

#[test]
fn a_rendered_formula_is_read_from_its_source() {
    for formula in [
        r#"<span class="MathJax">1≤n≤105</span><script type="math/tex">1 \le n \le 10^5</script>"#,
        r#"<span class="katex"><math><semantics><mn>7</mn><annotation>1 \le n \le 10^5</annotation></semantics></math><span class="katex-html">105</span></span>"#,
        "<math><mn>1</mn><mo>≤</mo><mi>n</mi><mo>≤</mo><msup><mn>10</mn><mn>5</mn></msup></math>",
        r#"<span class="tex-span">1&thinsp;≤&thinsp;<i>n</i>&thinsp;≤&thinsp;10<sup>5</sup></span>"#,
        "1 ≤ n ≤ 10⁵",
    ] {
        let page = format!("<h2>Input</h2><p>The input consists of one integer n ({formula}).</p>");
        assert_eq!(whole(&read(&page)), "n: 1..1e5", "{formula}");
    }
}

#[test]
fn a_flattened_bound_is_a_power_only_if_a_sample_needs_that() {
    for (sample, bound) in [("3 6", "x: 0..2*k"), ("3 8", "x: 0..2^k")] {
        let text = format!(
            "Input\nThe only line contains two integers k and x (1≤k≤105, 0≤x≤2k).\nSample Input\n{sample}"
        );
        assert_eq!(whole(&read(&text)), format!("k: 1..1e5, {bound}"));
    }
}

#[test]
fn a_table_of_samples_is_parted_into_input_and_answer() {
    let cells = "<table><tr><th>Sample Input 1</th><th>Sample Output 1</th></tr><tr><td><pre>3</pre></td><td><pre>6</pre></td></tr></table>";
    let page = format!(
        "<h2>Input</h2><p>The only line contains an integer $n$ ($1 \\le n \\le 9$).</p>{cells}"
    );
    for text in [
        page,
        format!("{ONE_NUMBER}Sample Input 1\tSample Output 1\n3\n6\n"),
    ] {
        assert_eq!(
            read(&text).samples,
            [Sample {
                input: "3\n".into(),
                answer: Some("6\n".into())
            }]
        );
    }
}

#[test]
fn the_output_section_says_how_to_compare() {
    for (sentence, key) in [
        (
            "An absolute or relative error of at most $10^{-6}$ is accepted.",
            "tolerance = 1e-6",
        ),
        (
            "You may print each letter in any case.",
            "ignore_case = true",
        ),
        (
            "If there are multiple answers, print any of them.",
            "checker =",
        ),
        ("If there is one, print such an integer.", "checker ="),
        ("Provide any example.", "checker ="),
        ("Print the caves in any order.", "checker ="),
        ("Construct a route and print it.", "checker ="),
        ("If there are multiple answers, print the smallest.", ""),
    ] {
        let file = read(&format!("{ONE_NUMBER}{sentence}")).problem_file(&[]);
        let keys = file.lines().filter(|it| {
            ["tolerance", "ignore_case", "checker"]
                .iter()
                .any(|key| it.starts_with(key))
        });
        let keys: Vec<&str> = keys.map(|it| &it[..key.len().min(it.len())]).collect();
        assert_eq!(
            keys,
            Vec::from_iter((!key.is_empty()).then_some(key)),
            "{sentence}"
        );
    }
    let real = read(&format!(
        "{ONE_NUMBER}Sample Input\n3\nSample Output\n0.33333\n"
    ));
    assert_eq!(
        real.unread,
        ["The answers have decimals, but no tolerance was found."]
    );
}

#[test]
fn what_is_no_statement_is_refused_with_the_reason() {
    assert!(error(b"This is an interactive problem.\nInput\nn").contains("--cmd"));
    assert!(error(b"%PDF-1.7").contains("PDF"));
    assert!(error(b"\x7fELF\0\0").contains("binary"));
    assert!(error(b"Dear shark,").contains("no section called Input"));
    assert!(error("A long story. ".repeat(5000).as_bytes()).contains("64 KiB"));
}

#[test]
fn pasted_text_may_be_padded_but_is_refused_if_its_formulas_are_trimmed() {
    for page in [
        include_str!("pages/reef.txt"),
        include_str!("pages/fins.txt"),
    ] {
        let padded = read(&page.replace('\n', "  \n"));
        assert_eq!(padded.problem_file(&[]), read(page).problem_file(&[]));
    }
    let trimmed: Vec<&str> = include_str!("pages/reef.txt")
        .lines()
        .map(str::trim_end)
        .collect();
    assert!(error(trimmed.join("\n").as_bytes()).contains("lost the spaces"));
}

#[test]
fn a_pasted_answer_ends_before_an_explanation_that_starts_with_a_fraction() {
    let page = "Input\nN\nSample Input 1\n2\nSample Output 1\n7\n10\n1\n\u{200b}\n  is left.\n";
    assert_eq!(read(page).samples[0].answer.as_deref(), Some("7\n"));
}

#[test]
fn an_output_that_is_chosen_and_not_worked_out_may_have_several_answers() {
    for (output, explanation, has_several) in [
        (
            "Print k. Then print k integers, the sharks to feed.",
            "",
            true,
        ),
        (
            "Print k. Then print k integers in increasing order.",
            "",
            false,
        ),
        ("Print YES. In the next line, print the route.", "", true),
        ("In the second line print the maximum depth.", "", false),
        ("Print a good path.", "", true),
        ("Print it.", "The output 5 is also accepted.", true),
        (
            "An error of $10^{-6}$ is allowed.",
            "The output 5.0 is also accepted.",
            false,
        ),
    ] {
        let page = format!(
            "Input\nN\nOutput\n{output}\nSample Input 1\n2\nSample Output 1\n7\n\n{explanation}\n"
        );
        assert_eq!(
            read(&page).several_answers().is_some(),
            has_several,
            "{output}"
        );
    }
}

#[test]
fn damaged_pages_give_a_result_or_an_error() {
    let (mut rng, pages) = (Rng::new(1, 0), [&REEF[..], &FINS].concat());
    for round in 0..300 {
        let mut bytes = pages[round % pages.len()].as_bytes().to_vec();
        for _ in 0..3 {
            let [from, to] = [(); 2].map(|()| rng.below(bytes.len() - 8));
            bytes.copy_within(from..from + 1 + rng.below(8), to);
        }
        check_statement(&bytes);
    }
}

#[test]
fn deep_nesting_is_no_trouble() {
    for (opening, closing) in [
        ("(", ")"),
        ("a_{", "}"),
        ("|", "|"),
        ("-", ""),
        ("\\frac{", "}{2}"),
        ("\\sum ", ""),
        ("<b>", ""),
    ] {
        let formula = format!("{}n{}", opening.repeat(70), closing.repeat(70));
        let statement = read(&format!(
            "{ONE_NUMBER}Constraints\n$0 \\le {formula} \\le n^{{n^n}} \\oplus 1$"
        ));
        assert_eq!(statement.unread.len(), 1, "{opening}");
    }
}
