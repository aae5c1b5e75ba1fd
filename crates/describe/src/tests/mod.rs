mod constructing;
mod editing;
mod generating;
mod parsing;
mod reading;
mod structure;

use crate::properties::*;
use crate::*;

static NO_CAPS: Caps = Caps(Vec::new());

/// Descriptions that together use all of the language.
const INPUTS: [&str; 43] = [
    "N: 2..20, Q: 1..100; repeat N { cell[N]: 0..6 | 9 }; repeat Q { l: 1..N, r: l..N }; word[N]: 'ab#'; require count(cell, 9) == 1",
    "a: -2^63..2^63-1, b: 0..2^64-1",
    "N: 3..49 step 2; repeat N as r { a[N as c]: 0..if(r == c, 0, 9) }",
    "N: 1..5, Q: 1..9; repeat 2^N { a[2^N]: 0..100 }; level[Q]: 0..N",
    "T: 1..1000; repeat T { N: 1..1e4; a[N]: 1..1e9; require sorted(a), distinct(a) }; require sum(N) <= 1e4",
    "N: 1..3000; p[N]: 1..N; require distinct(p)",
    "N: 1..3000; p[N]: 0..N-1; require once(p, 0..N-1)",
    "N: 1..3000; w[N]: 1..9; repeat N-1 { u: 1..N, v: 1..N }; require tree(u, v, 1..N)",
    "N: 2..300; parent[N-1 as i]: 1..i",
    "N: 2..40, M: N-1..N*(N-1)/2; repeat M { u: 1..N-1, v: u+1..N, w: 1..9 }; require simple(u, v), connected(u, v, 1..N)",
    "N: 1..1000, M: 0..min(N*(N-1)/2, 2000); repeat M { u: 1..N, v: 1..N }; require simple(u, v)",
    "R: 1..99, C: 1..99; repeat R { row[C]: '.#SE' }; require count(row, 'S') == 1, once(row, 'E'), 4 <= R*C <= 500",
    "N: 1..50; repeat N { name[1..6]: 'a'..'c' | '가', kind: 'cat' | 'dog' }; require distinct(name)",
    "s[1..100]: '()'; Q: 1..20; repeat Q { l: 1..len(s), r: l..len(s) }",
    "N: 1..9, Q: 1..50; repeat Q { either { 1, i: 1..N, x: -5..5 } or { 'ask', l: 1..N, r: 1..N; require l <= r } }",
    "repeat 1..20 { n: 0..5, m: 0..1; a[n]: 1..3 }; 0, 0",
    "repeat 0..9 { k: 1..9, x[1..4]: 0..k; '' }",
    "N: 1..30, S: N..100; part[N]: 1..100; require sum(part) == S, descending(part)",
    "N: 1..20; point[N]: (x: -9..9, y: -9..9); k: min(x)..max(x); require distinct(x, y)",
    "N: 1..20; repeat N as i { k: 0..i, friend[k]: 1..N; require distinct(friend), count(friend, 1) < 2 or not abs(k - N) > 3 }",
    "K: 0..3, N: 0..3, group[N]: (w[K]: 'ab', a[K]: 0..2); b[sum(a)]: 1; require count(b, 1) > -2^120",
    "N: 1..500; repeat N { x: -9.99..9.99, y: x..10, p: 0..1 step 0.25 }; require sum(p) <= 200, x[1] * 2 < 7.5",
    "N: 1..99; repeat N { k: 1..3, line[1..100]: ' ab()' }; require distinct(line), count(line, ' ') >= N / 9",
    "N: 1..99; repeat N { 'ABC' & n: 001..349, h: 0..23 & ':' & m: 00..59, w[1..4]: 'ab' & 'a.txt' }",
    "N: 1..9; move[N]: ('#' & file: 'a'..'h' & rank: 1..8 & sign: '+' | '++' & gain: -5..5 & ',' & t[N]: 'xy')",
    "N: 1..3000; digit[N]: '0'..'9'; p[N]: 1..N; require digit[1] != '0', p[N] == 1, once(p, 1..N)",
    "N: 2..3000; a[N]: 1..1e9; k: (a[1] / 2)..a[N]; require all(i: 2..N, 0 < abs(a[i] - a[i - 1]) <= 1 or a[i] < 9)",
    "N: 1..40; repeat N as r { d[N as c]: if(r == c, 0, 1)..if(r == c, 0, 99) }; require all(i: 1..N, j: 1..i, d[i][j] == d[j][i])",
    "R: 1..40, Q: 1..99; repeat R as i { row[i]: '#.' }; repeat Q { r: 1..R, c: 1..r; require row[r][c] == '.' }",
    "N: 1..999, M: 1..999; a[N]: 1..2500; b[M]: 1..2500; s: 1..9999; require distinct(a | b | s)",
    "N: 1..99; repeat N { x: 0..19, y: 0..19, p: 0..19, q: 0..19 }; require distinct(x, y | p, q)",
    "T: 1..9; repeat T { N: 0..9, Q: 1..500; let size = N; repeat Q { either { 1, k: 1..3; size += k } or { 2, j: 1..size; size -= j } or { 3, i: 0..9; require i < size } } }",
    "let twice = 0; N: 1..99; repeat N { op: 'one' | 'two'; twice += if(op == 'two', 1, 0) }; a[twice]: 0..9",
    "T: 1..500; repeat T { N: 1..999, M: N..999; repeat N { a[M]: 0..1 } }; require sum(N * M) <= 5000",
    "N: 1..999; x[N as i]: -999..999; require sum(x * x * i) <= 1e6",
    "N: 2..1000 prime; p[N]: 2..1e18 prime | 1; q: 2..N prime; require distinct(p)",
    "N: 1..9, Q: 1..50; repeat Q { either { 1, x: 1..N, y: x..N } or { 2, x: 0..3, y[x]: 'ab' } or { 3, y[2]: (x: -5..5); require sorted(x) } }",
    "N: 1..999; repeat N { p: -1e9..1e9, q: 1..1e9; require gcd(p, q) == 1 }; a[N]: -99..99; k: 0..gcd(a)",
    "T: 1..99; repeat T { s[0..50]: 'ab'; a[0..5]: 1..9; ''; N: 0..3, t[0..N]: 'a b'; w[N]: 'xy'; p[0..2]: (x: 0..1, y: 0..1) }",
    "N: 1..99; repeat N { a[0..9]: 1..N, -1, b[1..999]: -2..2, 0 }",
    "N: 1..99; repeat N { u: 1..N, edge[0..N-1]: (v: 1..N, w: -1..1), -1 }",
    "N: 1..999; s[2*N]: '()[]'; t[0..999]: '()'; require balanced(s), balanced(t)",
    "T: 1..99; repeat T { line[1..99]: 'a (){}' }; require distinct(line), balanced(line)",
];

/// Parses a description that starts on line 3, as it may in a problem file.
fn parsed(input: &str) -> Result<Description, String> {
    Description::new("p.toml", &format!("\n\n{input}\n")).map_err(|error| error.to_string())
}

fn described(input: &str) -> Description {
    parsed(input).unwrap()
}

fn read(description: &Description, text: &str) -> Result<Instance, String> {
    let text = Text::decode("in", text.as_bytes());
    text.and_then(|text| description.read(&text))
        .map_err(|error| error.to_string())
}

fn cases(description: &Description, magnitude: Magnitude) -> impl Iterator<Item = Instance> {
    (0..).map(move |seed| {
        description
            .generate(&mut Rng::new(seed, 0), magnitude, &NO_CAPS)
            .unwrap()
    })
}

fn draw_small(description: &Description, rng: &mut Rng) -> Instance {
    let magnitude = rng.pick(&[
        Magnitude::Tiny,
        Magnitude::Small,
        Magnitude::Small,
        Magnitude::Medium,
    ]);
    description.generate(rng, magnitude, &NO_CAPS).unwrap()
}

fn numbers(case: &Instance) -> Vec<Vec<i128>> {
    let line = |line: &str| {
        line.split_whitespace()
            .filter_map(|token| token.parse().ok())
            .collect()
    };
    case.text().lines().map(line).collect()
}
