//! Planted bugs must shrink to the same inputs with a description and with only a validator.

use std::collections::HashSet;

use sharkfuzz_describe::{Caps, Description, Magnitude, Pass, Rng, Text};
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::input::Format;
use sharkfuzz_engine::input::described::Described;

use crate::plain::infer;
use crate::plain::tokens::Tokens;

/// Whether a planted bug shows, given an input's numbers line by line, and its text.
type Bug = fn(&[Vec<i128>], &str) -> bool;

/// A description, a bug, and the smallest input that shows it.
const PLANTED: [(&str, Bug, &str); 13] = [
    (
        "N: 3..49 step 2, M: 1..9; repeat N as r { a[N as c]: 0..if(r == c == N/2 + 1, 0, 3) }; repeat M { d: 1..4, s: 1..N/2 }",
        |lines, _| {
            let (side, spell) = (lines[0][0] as usize, &lines[lines.len() - 1]);
            lines[side / 2 + 1][side / 2 - 1] > 0 && spell[1] == lines[0][0] / 2
        },
        "3 1\n0 0 0\n1 0 0\n0 0 0\n1 1\n",
    ),
    (
        "N: 1..99; a[N]: 1..1e18",
        |lines, _| lines[1].iter().any(|&a| a > 1 << 32),
        "1\n4294967297\n",
    ),
    (
        "N: 1..99; a[N]: 0..9",
        |lines, _| lines[0][0] > 6,
        "7\n0 0 0 0 0 0 0\n",
    ),
    (
        "N: 1..99; repeat N { a[N]: 0..9 }",
        |lines, _| lines[1..].concat().contains(&9),
        "1\n9\n",
    ),
    (
        "R: 1..99, C: 1..99; repeat R { w[C]: '#.' }",
        |_, text| text.contains(".."),
        "1 2\n..\n",
    ),
    (
        "N: 1..4; repeat 2^N { a[2^N]: 0..9 }",
        |lines, _| lines[1][0] > 4,
        "1\n5 0\n0 0\n",
    ),
    (
        "N: 3..49 step 2; repeat N as r { a[N as c]: 0..if(r == c == N/2 + 1, 0, 9) }",
        |lines, _| lines[1][0] > 4,
        "3\n5 0 0\n0 0 0\n0 0 0\n",
    ),
    (
        "N: 1..99, Q: 1..99; a[N]: 0..9; repeat Q { l: 1..N, r: l..N }",
        |lines, _| {
            lines[2..]
                .iter()
                .any(|query| query[0] < query[1] && lines[1][query[1] as usize - 1] > 6)
        },
        "2 1\n0 7\n1 2\n",
    ),
    (
        "N: 1..99; p[N]: 1..N; require distinct(p)",
        |lines, _| lines[1].windows(3).any(|p| p[0] > p[1] && p[1] > p[2]),
        "3\n3 2 1\n",
    ),
    (
        "N: 1..99; repeat N-1 { u: 1..N-1, v: u+1..N, w: 1..9 }; require tree(u, v, 1..N)",
        |lines, _| lines[1..].iter().any(|edge| edge[2] > 7),
        "2\n1 2 8\n",
    ),
    (
        "N: 2..99, M: 1..N*(N-1)/2; repeat M { u: 1..N, v: 1..N, w: 1..999 }; require simple(u, v)",
        |lines, _| {
            lines[1..]
                .iter()
                .any(|edge| edge[0] > edge[1] && edge[2] > 500)
        },
        "2 1\n2 1 501\n",
    ),
    (
        "T: 1..99; repeat T { N: 1..99; repeat N { x: 0..9, y: 0..9 } }",
        |lines, _| {
            lines
                .iter()
                .any(|line| line.len() == 2 && line[0] > line[1] + 5)
        },
        "1\n1\n6 0\n",
    ),
    (
        "repeat 1..99 { s[1..99]: 'a'..'c' }; 'END'",
        |_, text| text.contains("cb"),
        "cb\nEND\n",
    ),
];

/// Planted bugs that only a description can shrink, since their notations cannot be guessed.
const PLANTED_IN_NOTATIONS: [(&str, Bug, &str); 5] = [
    (
        "N: 1..99; x[N]: 0.01..1000.00",
        |_, text| text.contains(".5"),
        "1\n0.50\n",
    ),
    (
        "N: 1..99; repeat N { line[1..100]: 'ab ()' }",
        |_, text| text.contains("  ("),
        "1\na  (\n",
    ),
    (
        "N: 1..99; p[N]: 2..1e9 prime",
        |lines, _| lines[1].iter().any(|&p| p > 1000),
        "1\n1009\n",
    ),
    (
        "N: 2..99; a[N]: 0..9; require all(i: 2..N, a[i] != a[i - 1])",
        |lines, _| lines[1][0] > 6,
        "2\n7 0\n",
    ),
    (
        "Q: 1..99; let n = 0; repeat Q { either { 'push', x: 1..9; n += 1 } or { 'pop'; require n > 0; n -= 1 } }",
        |_, text| text.contains("pop\npop"),
        "4\npush 1\npush 1\npop\npop\n",
    ),
];

/// Takes every lighter candidate that is wanted, until there is none.
fn shrink(
    mut case: Case,
    passes: impl Fn(&Case, &mut dyn FnMut(Vec<Pass<'_, Case>>)),
    is_wanted: impl Fn(&Case) -> bool,
) -> Case {
    let mut tried = HashSet::new();
    loop {
        let mut better = None;
        passes(&case, &mut |passes| {
            let mut candidates = passes
                .iter()
                .flat_map(|pass| (0..pass.count()).filter_map(|index| pass.candidate(index)));
            better = candidates.find(|next| {
                next.weight() < case.weight() && tried.insert(next.to_string()) && is_wanted(next)
            });
        });
        match better {
            Some(better) => case = better,
            None => return case,
        }
    }
}

fn assert_minima(
    planted: &[(&str, Bug, &str)],
    shrunk: impl Fn(&Description, Case, &dyn Fn(&Case) -> bool) -> Case,
) {
    for &(input, bug, smallest) in planted {
        let description = described(input);
        let fails = |case: &Case| bug(&numbers(case), &case.text());
        let starts = cases(&description, Magnitude::Medium)
            .filter(|case| (12..600).contains(&case.weight().numbers));
        for start in starts.filter(fails).take(5) {
            assert_eq!(
                shrunk(&description, start.clone(), &fails).text(),
                smallest,
                "{input}\nfrom:\n{start}"
            );
        }
    }
}

#[test]
fn planted_bugs_shrink_to_their_smallest_inputs() {
    let planted = [&PLANTED[..], &PLANTED_IN_NOTATIONS].concat();
    assert_minima(&planted, |description, start, fails| {
        let format = Described::new(description.clone(), Caps::default(), None);
        shrink(start, |case, take| take(format.passes(case)), fails)
    });
}

#[test]
fn they_do_so_with_no_description_too_given_a_validator() {
    assert_minima(&PLANTED, |description, start, fails| {
        let is_wanted = |case: &Case| read(description, &case.text()).is_ok() && fails(case);
        shrink(
            Tokens::case(&start.text()),
            |case, take| take(infer::passes(&case.text())),
            is_wanted,
        )
    });
}

#[test]
fn a_vertex_of_a_connected_graph_goes_together_with_its_edges() {
    let description = described(
        "N: 2..9, M: 1..20; repeat M { u: 1..N, v: 1..N }; require simple(u, v), connected(u, v, 1..N)",
    );
    let star_with_a_cycle = Tokens::case("6 6\n1 2\n1 3\n1 4\n4 5\n1 5\n1 6\n");
    let has_cycle = |case: &Case| {
        read(&description, &case.text()).is_ok() && numbers(case)[0][1] >= numbers(case)[0][0]
    };
    let shrunk = shrink(
        star_with_a_cycle,
        |case, take| take(infer::passes(&case.text())),
        has_cycle,
    );
    assert_eq!(numbers(&shrunk)[0], [3, 3]);
}

#[test]
fn guessing_copes_with_any_text() {
    let tokens = [
        "0",
        "1",
        "2",
        "3",
        "4",
        "-1",
        "4294967295",
        "99999999999999999999",
        "ab",
        "가나",
        "01",
        "\n",
        "\n",
        "\n",
    ];
    let mut rng = Rng::new(3, 0);
    for _ in 0..500 {
        let text: Vec<&str> = (0..rng.below(16)).map(|_| rng.pick(&tokens)).collect();
        let case = Tokens::case(&text.join(" "));
        for pass in infer::passes(&case.text()) {
            for candidate in (0..pass.count().min(300)).filter_map(|index| pass.candidate(index)) {
                assert!(
                    candidate.weight().numbers <= case.weight().numbers,
                    "{case}\nbecame\n{candidate}"
                );
            }
        }
    }
}

fn described(input: &str) -> Description {
    Description::new("planted", input).unwrap()
}

fn read(description: &Description, text: &str) -> Result<Case, String> {
    let read = Text::new("", text).and_then(|text| description.read(&text));
    read.map(Case::from).map_err(|error| error.to_string())
}

fn cases(description: &Description, magnitude: Magnitude) -> impl Iterator<Item = Case> {
    let draw =
        move |seed| description.generate(&mut Rng::new(seed, 0), magnitude, &Caps::default());
    (0..).map(move |seed| draw(seed).unwrap().into())
}

fn numbers(case: &Case) -> Vec<Vec<i128>> {
    let line = |line: &str| {
        line.split_whitespace()
            .filter_map(|token| token.parse().ok())
            .collect()
    };
    case.text().lines().map(line).collect()
}
