//! What single sentences add to a description, and which of them stay unread.

use super::{statement, whole};

const FORMAT: &str = "$N$ $K$\n$A_1$ $\\dots$ $A_N$";

fn with(story: &str, constraint: &str) -> crate::Statement {
    let bounds = format!("$1 \\le N, K \\le 99$\n$-9 \\le A_i \\le 99$\n{constraint}");
    statement(story, &bounds, FORMAT, "4 2\n1 2 3 4")
}

#[test]
fn a_sentence_on_numbers_becomes_a_bound_or_a_rule() {
    for (sentence, added) in [
        ("$K < N$", "N: 2..99, K: 1..N-1; A[N]: -9..99"),
        (
            "$NK \\le 50$",
            "N: 1..50, K: 1..min(99, 50/N); A[N]: -9..99",
        ),
        ("$2K \\le N$", "N: 2..99, K: 1..N/2; A[N]: -9..99"),
        (
            "$A_i \\ge 1$ for each $i$ such that $N = 4$.",
            "A[N]: if(N == 4, 1, -9)..99",
        ),
        (
            "There's at least one $i$ such that $A_i = 3$.",
            "require count(A, 3) >= 1",
        ),
        ("$N$ is even.", "N: 2..99 step 2,"),
        ("$K$ is a prime number.", "K: 1..99 prime;"),
        ("$A_i \\neq 0$", "A[N]: -9..-1 | 1..99"),
        ("$|A_i| \\le 5$", "A[N]: -5..5"),
        ("$A_i = -1$ or $1 \\le A_i \\le N$", "A[N]: -1 | 1..N"),
        ("$A_i \\le i$", "A[N as i]: -9..i"),
        (
            "$A_i$ is $1$, $2$, $3$, $4$ or $7$.",
            "A[N]: 1 | 2 | 3 | 4 | 7",
        ),
        ("$K$ is a power of $2$.", "K: 1 | 2 | 4 | 8 | 16 | 32 | 64;"),
        (
            "Each integer from $1$ to $K$ occurs at least once.",
            "require all(i: 1..K, count(A, i) >= 1)",
        ),
        ("$A_1 = 1$", "require A[1] == 1"),
        ("$A_i \\neq A_j \\ (i \\neq j)$", "require distinct(A)"),
        (
            "No two elements of $A$ are the same.",
            "require distinct(A)",
        ),
        (
            "$A_1 < A_2 < \\dots < A_N$",
            "require sorted(A); require distinct(A)",
        ),
        (
            "$A_i \\neq A_{i+1}$",
            "require all(i: 1..N-1, A[i] != A[i+1])",
        ),
        (
            "$A_i > 1$ $(2 \\le i \\le N)$",
            "require all(i: 2..N, A[i] > 1)",
        ),
        (
            "$A$ is a permutation of $(1, 2, \\ldots, N)$.",
            "A[N]: 1..N; require once(A, 1..N)",
        ),
        ("$A_1 + \\dots + A_N \\le 100$", "require sum(A) <= 100"),
        ("$\\gcd(A_1, \\dots, A_N) = 1$", "require gcd(A) == 1"),
        (
            "At least one $A_i$ is even.",
            "require sum(if(A%2 == 0, 1, 0)) >= 1",
        ),
    ] {
        let read = whole(&with("", sentence));
        assert!(read.contains(added), "{sentence} gives {read}");
    }
}

#[test]
fn an_alphabet_has_just_the_letters_that_are_named() {
    for (letters, sample, alphabet) in [
        ("uppercase English letters", "AB", r#""A".."Z""#),
        (
            "lowercase English letters and `?`",
            "a?",
            r#""a".."z" | "?""#,
        ),
        ("digits from `1` through `9`", "12", r#""1".."9""#),
        ("lowercase letters (`a` - `f`)", "ab", r#""a".."f""#),
        ("`0`s and `1`s", "01", r#""01""#),
        ("#, . and S", "#.", r##""#.S""##),
    ] {
        let sentence = format!(
            "$S$ is a string of length between $1$ and $9$ (inclusive) consisting of {letters}."
        );
        assert_eq!(
            whole(&statement("", &sentence, "$S$", sample)),
            format!("S[1..9]: {alphabet}")
        );
    }
}

#[test]
fn a_number_that_is_too_large_for_a_field_is_a_word() {
    let read = statement("", "$1 \\le N < 10^{100}$", "$N$", "12");
    assert_eq!(whole(&read), r#"N[1..100]: "0".."9"; require N[1] != "0""#);
}

#[test]
fn a_constraint_that_is_not_understood_or_that_a_sample_breaks_is_unread() {
    for sentence in [
        "The sequence is bitonic.",
        "No two sharks share a birthday.",
        "A can be reached by swaps.",
        "N is even, and lucky.",
        "A_i \\oplus K > 0",
        "N is odd.",
    ] {
        assert_eq!(with("", sentence).unread, [sentence]);
    }
}

#[test]
fn a_sentence_of_the_input_section_is_unread_unless_it_only_explains() {
    let first = "The first line contains an integer $n$ ($1 \\le n \\le 9$).";
    for (sentence, is_unread) in [
        ("The number is triangular.", true),
        ("It is guaranteed that n can be split.", true),
        ("It is guaranteed that each shark has a friend.", true),
        ("Each test case has a solution.", true),
        ("If the sea is calm, then n < x.", true),
        ("This number is a Fibonacci one.", true),
        ("In this version, n is equal to the number of sharks.", true),
        ("Here n is the number of sharks.", false),
        ("If n is large, the sharks leave.", false),
    ] {
        let read = statement("", "", &format!("{first} {sentence}"), "3");
        assert_eq!(read.unread, Vec::from_iter(is_unread.then_some(sentence)));
    }
}

#[test]
fn a_promise_in_the_story_is_applied_or_unread() {
    assert!(whole(&with("It is guaranteed that $K \\le N$.", "")).contains("K: 1..N;"));
    assert_eq!(
        with("You may assume that a way exists.", "").unread,
        ["You may assume that a way exists."]
    );
    whole(&with(
        "It can be proved that a way is guaranteed to exist.",
        "",
    ));

    let edges = |story, count: &str, sample| {
        let format = format!("$N$ $M$\n$u_1$ $v_1$\n$\\vdots$\n$u_{{{count}}}$ $v_{{{count}}}$");
        statement(
            story,
            "$2 \\le N, M \\le 9$\n$1 \\le u_i, v_i \\le N$",
            &format,
            sample,
        )
    };
    let graph = whole(&edges(
        "You are given a simple connected graph.",
        "M",
        "3 2\n1 2\n3 2",
    ));
    assert!(
        graph.ends_with("require simple(u, v); require connected(u, v, 1..N)"),
        "{graph}"
    );
    assert!(
        whole(&edges("There is a tree.", "N-1", "3 2\n1 2\n3 2"))
            .ends_with("require tree(u, v, 1..N)")
    );
    let rooted = edges(
        "There is a tree. Cave $u_i$ is the parent of $v_i$.",
        "N-1",
        "3 2\n1 2\n1 3",
    );
    assert_eq!(rooted.unread, ["There is a tree."]);
}

#[test]
fn the_samples_stand_in_for_a_missing_bound_and_that_is_said() {
    let read = statement("", "$1 \\le N$", "$N$", "7");
    assert_eq!(read.input.unwrap(), "N: 1..7\n");
    assert_eq!(
        read.unread,
        ["No upper bound was found for N, so it is that of the samples."]
    );
}

#[test]
fn a_rule_on_neighbours_is_unread_if_the_list_goes_on_in_another_field() {
    let rule = "It is guaranteed that $t_i < t_{i+1}$.";
    let input = "The first line contains $n$ ($1 \\le n \\le 9$). \
        Each of the next $n$ lines contains two integers $t_i$ and $p_i$ ($0 \\le t_i, p_i \\le 9$). \
        The last line contains an integer $t_{n+1}$ ($0 \\le t_{n+1} \\le 9$).";
    let read = statement("", "", &format!("{input} {rule}"), "1\n1 2\n3");
    assert_eq!(read.unread, [rule.replace('$', "")]);
}
