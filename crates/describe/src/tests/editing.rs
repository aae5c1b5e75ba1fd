//! The edits and patterns of a guided search, on every description that the project has.

use super::structure::all;
use super::*;

const EDITS: [Edit; 4] = [Edit::Rearrange, Edit::Special, Edit::Relate, Edit::Constant];

fn editor(inputs: &Description) -> Editor<'_> {
    let mut editor = Editor::new(inputs, &NO_CAPS);
    editor.learn(
        vec![2, 1_000_000_007, 1 << 64],
        &["ab|ba".into(), "(#.가)".into()],
    );
    editor
}

#[test]
fn whatever_is_edited_or_patterned_is_legal_and_mostly_new() {
    for (file, inputs) in all() {
        let (editor, rng) = (editor(inputs), &mut Rng::new(1, 0));
        let (mut case, mut changes) = (draw_small(inputs, rng), 0);
        for step in 0..120 {
            let made = match step % 12 {
                0 => Some(draw_small(inputs, rng)),
                1 if editor.has_patterns() => {
                    let pattern = editor.alter(&Pattern::new(rng), rng);
                    editor.make(&pattern, PatternSize::Values(rng.pick(&[1, 20, 200])))
                }
                2 => (editor.any_value(&case, rng))
                    .and_then(|it| Some(editor.with_value(&case, it.place, it.other, rng)?.0)),
                _ => editor.vary(&case, &EDITS, rng),
            };
            if let Some(made) = made {
                assert_legal(inputs, &made, file);
                changes += usize::from(made.text() != case.text());
                case = made;
            }
        }
        assert!(changes >= 20, "{changes} of {file}");
    }
}

/// The texts of 1,500 random patterns, each made with at most this many values.
fn patterns(input: &str, values: usize) -> Vec<String> {
    let (inputs, rng) = (described(input), &mut Rng::new(1, 0));
    let editor = editor(&inputs);
    let made =
        (0..1500).filter_map(|_| editor.make(&Pattern::new(rng), PatternSize::Values(values)));
    made.map(|it| it.text().trim().replace('\n', "|")).collect()
}

#[test]
fn patterns_have_the_structures_that_break_programs() {
    let wanted: [(&str, usize, &[&str]); 5] = [
        (
            "s[1..1e5]: 'abc'",
            9,
            &["abababab", "abbabaab", "abaababa", "aaaaaaab", "aaaabbbb"],
        ),
        (
            "N: 1..1e5; p[N]: 1..N; require distinct(p)",
            8,
            &["6|1 2 3 4 5 6", "6|1 3 5 6 4 2"],
        ),
        (
            "N: 1..999; repeat N { row[N]: '.#' }",
            32,
            &[
                "5|.....|####.|.....|.####|.....",
                "5|.#.#.|#.#.#|.#.#.|#.#.#|.#.#.",
            ],
        ),
        (
            "N: 2..1e5; parent[N-1 as i]: 1..i",
            9,
            &["8|1 1 3 3 5 5 7", "8|1 2 3 4 5 5 5"],
        ),
        (
            "N: 2..1e5; repeat N-1 { u: 1..N, v: 1..N }; require tree(u, v, 1..N)",
            12,
            &["6|1 2|1 3|2 4|1 5|2 6"],
        ),
    ];
    for (input, values, structures) in wanted {
        let made = patterns(input, values);
        for structure in structures {
            assert!(
                made.contains(&structure.to_string()),
                "{structure} of {:?}",
                &made[..3]
            );
        }
    }
}

#[test]
fn a_pattern_keeps_its_form_and_the_ratio_of_its_sizes_when_it_grows() {
    let inputs = described("N: 1..4000, M: 1..8000; a[N]: 0..1; b[M]: 0..1");
    let (editor, rng) = (Editor::new(&inputs, &NO_CAPS), &mut Rng::new(1, 0));
    let made = |pattern: &Pattern, scale| numbers(&editor.make(pattern, scale).unwrap());
    let alternates = |list: &[i128]| list.windows(2).all(|it| it[0] != it[1]);
    let mut patterns = std::iter::repeat_with(|| Pattern::new(rng));
    let is_wanted = |small: Vec<Vec<i128>>| small[0] == [100, 200] && alternates(&small[1]);
    let pattern = patterns.find(|it| is_wanted(made(it, PatternSize::Count(200))));
    let grown = made(&pattern.unwrap(), PatternSize::LIMIT);
    assert!(grown[0] == [4000, 8000] && alternates(&grown[1]));
}
