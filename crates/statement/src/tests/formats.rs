//! Formats that are drawn as a block, and those that are told in prose.

use super::{statement, whole};

#[test]
fn a_drawn_format_is_folded_into_loops() {
    for (constraints, format, sample, description) in [
        (
            "$1 \\le H, W \\le 9$\n$c_{ij}$ is `#` or `.`.",
            "$H$ $W$\n$c_{11}$ ... $c_{1W}$\n:\n$c_{H1}$ ... $c_{HW}$",
            "2 3\n#..\n...",
            r##"H: 1..9, W: 1..9; repeat H { c[W]: "#." }"##,
        ),
        (
            "$2 \\le N \\le 9$\n$1 \\le p_i < i$",
            "$N$\n$p_2$ $p_3$ $\\dots$ $p_N$",
            "3\n1 2",
            "N: 2..9; p[N-1 as i]: 1..i",
        ),
        (
            "$2 \\le N \\le 9$\n$0 \\le D_{i,j} \\le 5$",
            "$N$\n$D_{1,2}$ $\\dots$ $D_{1,N}$\n$\\vdots$\n$D_{N-1,N}$",
            "3\n1 2\n3",
            "N: 2..9; repeat N-1 as i { D[N-i]: 0..5 }",
        ),
        (
            "$1 \\le N, k_i \\le 9$\n$1 \\le a_{i,1} < \\dots < a_{i,k_i} \\le 20$",
            "$N$\n$k_1$ $a_{1,1}$ $\\dots$ $a_{1,k_1}$\n$\\vdots$\n$k_N$ $a_{N,1}$ $\\dots$ $a_{N,k_N}$",
            "2\n2 4 5\n1 4",
            "N: 1..9; repeat N { k: 1..9, a[k]: 1..20; require sorted(a); require distinct(a) }",
        ),
        (
            "$1 \\le T, N \\le 100$\nThe sum of $N$ over all test cases is at most $200$.",
            "$T$\n$\\mathrm{case}_1$\n$\\vdots$\n$\\mathrm{case}_T$\nEach case is in the following format:\n$N$",
            "2\n5\n6",
            "T: 1..100; repeat T { N: 1..100 }; require sum(N) <= 200",
        ),
        (
            "$1 \\le Q \\le 9$\nIn a type $1$ query, $1 \\le x \\le 5$.\nIn a type $2$ query, $0 \\le x \\le y \\le 7$.",
            "$Q$\n$query_1$\n$\\vdots$\n$query_Q$\nEach query is in one of the following formats:\n$1$ $x$\n$2$ $x$ $y$",
            "2\n1 5\n2 0 7",
            "Q: 1..9; repeat Q { either { 1, x: 1..5 } or { 2, x: 0..7, y: x..7 } }",
        ),
    ] {
        assert_eq!(
            whole(&statement("", constraints, format, sample)),
            description
        );
    }
}

#[test]
fn a_format_in_prose_is_read_with_its_bounds() {
    for (prose, sample, description) in [
        (
            "The first line of input contains two integers $R$ ($1 \\le R \\le 1\\,000$), which is the number of\n\
             rows, and $C$ ($1 \\le C \\le 50$). Each of the next $R$ lines contains $C$ characters, each of\n\
             which is either `L` or `W`.",
            "2 2\nLW\nWW",
            r#"R: 1..1000, C: 1..50; repeat R { s[C]: "LW" }"#,
        ),
        (
            "The first line contains an integer $n$ ($2 \\le n \\le 9$). The next $n-1$ lines describe the edges. \
             Each of them contains two integers $u$ and $v$ ($1 \\le u, v \\le n$, $u \\ne v$). \
             It is guaranteed that these edges form a tree.",
            "3\n1 2\n3 1",
            "n: 2..9; repeat n-1 { u: 1..n, v: 1..n }; require tree(u, v, 1..n)",
        ),
        (
            "The first line contains $n$ ($1 \\le n \\le 9$). \
             The second line contains $n$ integers $p_1, \\dots, p_n$ ($1 \\le p_i \\le n$) — the permutation.",
            "2\n2 1",
            "n: 1..9; p[n]: 1..n; require once(p, 1..n)",
        ),
        (
            "The first line contains an even integer $n$ ($2 \\le n \\le 99$). \
             The second line contains a regular bracket sequence $s$ of length $n$.",
            "2\n()",
            r#"n: 2..99 step 2; s[n]: "()"; require balanced(s)"#,
        ),
        (
            "The first line contains $t$ ($1 \\le t \\le 9$). There is an empty line before each test case. \
             Each test case consists of one integer $n$ ($1 \\le n \\le 9$).",
            "2\n\n5\n\n6",
            r#"t: 1..9; ""; repeat t { n: 1..9; "" }"#,
        ),
        (
            "The first line contains a string $s$ ($1 \\le |s| \\le 9$). The second line contains a string $t$ \
             ($1 \\le |t| \\le 9$). Both strings consist of lowercase Latin letters.",
            "ab\nc",
            r#"s[1..9]: "a".."z"; t[1..9]: "a".."z""#,
        ),
        (
            "The first line contains $t$ ($1 \\le t \\le 9$). Each test case consists of two integers $n$ and $k$ \
             ($1 \\le n, k \\le 9$). The sum of $nk$ over all ponds does not exceed $99$.",
            "1\n2 3",
            "t: 1..9; repeat t { n: 1..9, k: 1..9 }; require sum(n*k) <= 99",
        ),
        (
            "The first line contains $n$ and $m$ ($1 \\le n, m \\le 9$). The next $n$ lines describe the sea. \
             Each character of the grid is `o` or `x`.",
            "1 2\nox",
            r#"n: 1..9, m: 1..9; repeat n { s[m]: "ox" }"#,
        ),
        (
            "The first line contains the integer $n$ ($1 \\le n \\le 9$), the number of sharks to form a ring. \
             The next $n$ lines contain the coordinates of the sharks $x_i$ and $y_i$ ($0 \\le x_i, y_i \\le 5$).",
            "1\n2 3",
            "n: 1..9; repeat n { x: 0..5, y: 0..5 }",
        ),
        (
            "The first line contains $n$ ($1 \\le n \\le 9$). The second line contains a sequence of \
             pairwise distinct integers $d_1, \\dots, d_n$ ($0 \\le d_i \\le 9$).",
            "2\n2 3",
            "n: 1..9; d[n]: 0..9; require distinct(d)",
        ),
        (
            "The only line contains a real number $x$ ($0 < x \\le 2.5$) with at most two digits after the decimal point.",
            "1.25",
            "x: 0.01..2.50",
        ),
    ] {
        assert_eq!(whole(&statement("", "", prose, sample)), description);
    }
}

#[test]
fn a_format_that_the_samples_refute_gives_no_description() {
    let read = statement("", "$1 \\le N \\le 9$", "$N$", "1 2");
    assert_eq!((read.input, read.samples.len()), (None, 1));
}
