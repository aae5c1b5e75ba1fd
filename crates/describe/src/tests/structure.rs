//! Mutating, decoding, encoding and enumerating, on every description that the project has.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::sync::LazyLock;

use super::*;

fn checkout(path: &str) -> String {
    format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The descriptions in the "Recipes" table of docs/problem-files.md.
fn recipes() -> Vec<String> {
    let page = fs::read_to_string(checkout("docs/problem-files.md")).unwrap();
    let section = page.split("\n## ").find(|it| it.starts_with("Recipes"));
    let rows = section
        .unwrap()
        .lines()
        .filter_map(|row| row.split('`').nth(1));
    let recipes: Vec<String> = rows.map(|recipe| recipe.replace("\\|", "|")).collect();
    assert!(recipes.len() >= 8);
    recipes
}

/// The examples, and the descriptions of the built-in problems.
fn shipped_files() -> Vec<String> {
    use sharkfuzz_problems::*;

    let example = |folder: std::io::Result<fs::DirEntry>| {
        let file = fs::read_to_string(folder.unwrap().path().join("problem.toml")).unwrap();
        let keys: toml::Table = file.parse().unwrap();
        let rules = keys
            .get("require")
            .into_iter()
            .flat_map(|it| it.as_array().unwrap());
        let rules = rules.map(|it| format!("\nrequire {}", it.as_str().unwrap()));
        keys["input"].as_str().unwrap().to_owned() + &String::from_iter(rules)
    };
    let built_in = [
        adult_shark::Input::DESCRIPTION,
        baby_shark::Input::DESCRIPTION,
        blizzard::Input::DESCRIPTION,
        duplication::Input::DESCRIPTION,
        elementary_school::Input::DESCRIPTION,
        fireball::Input::DESCRIPTION,
        firestorm::Input::DESCRIPTION,
        fishing_king::Input::DESCRIPTION,
        middle_school::Input::DESCRIPTION,
        rain_dance::Input::DESCRIPTION,
        teenage_shark::Input::DESCRIPTION,
        tornado::Input::DESCRIPTION,
    ];
    let examples = fs::read_dir(checkout("examples/problems"))
        .unwrap()
        .map(example);
    examples.chain(built_in.map(String::from)).collect()
}

/// Every description that the project has, as text and parsed.
pub(super) fn all() -> &'static [(String, Description)] {
    static ALL: LazyLock<Vec<(String, Description)>> = LazyLock::new(|| {
        let files = recipes()
            .into_iter()
            .chain(shipped_files())
            .chain(INPUTS.map(String::from));
        files.map(|file| (file.clone(), described(&file))).collect()
    });
    &ALL
}

fn small_cases(inputs: &Description, count: usize) -> Vec<Instance> {
    let cases = {
        let mut rng = Rng::new(1, 1);
        (0..256).map(move |_| draw_small(inputs, &mut rng))
    };
    cases
        .filter(|case| case.work() < 2000)
        .take(count)
        .collect()
}

fn bound(numbers: usize, cell: u64) -> Bound {
    Bound {
        numbers,
        cell: Some(cell),
        size: None,
    }
}

#[test]
fn drawn_cases_and_their_shrinking_steps_are_legal() {
    for (_, inputs) in all() {
        for case in small_cases(inputs, 10) {
            assert_shrinks_legally(inputs, &case, 2, &mut Rng::new(0, 0));
        }
    }
}

#[test]
fn mutants_are_legal_and_differ_from_their_parents() {
    let mut rng = Rng::new(1, 0);
    for (file, inputs) in all() {
        let (mut pool, mut changed) = (small_cases(inputs, 20), 0);
        for _ in 0..300 {
            let [parent, other] = [(); 2].map(|()| rng.below(pool.len()));
            let mutant = inputs.mutate(&pool[parent], &pool[other], &mut rng);
            assert_legal(inputs, &mutant, file);
            changed += usize::from(mutant.text() != pool[parent].text());
            pool[parent] = mutant;
        }
        assert!(changed > 240, "{changed} of 300 changed for {file}");
    }
}

#[test]
fn a_mutant_may_change_a_value_grow_or_shrink_a_grid_or_splice_two() {
    let grid = "R: 1..9, C: 1..9; repeat R { a[C]: 0..9 }";
    let (description, inputs) = (described(grid), described(grid));
    let [case, other] =
        ["2 3\n1 2 3\n4 5 6\n", "2 3\n9 9 9\n8 8 8\n"].map(|it| read(&description, it).unwrap());
    let mut rng = Rng::new(2, 0);
    let mutants: HashSet<String> = (0..3000)
        .map(|_| inputs.mutate(&case, &other, &mut rng).to_string())
        .collect();
    for wanted in [
        "2 3\n1 2 3\n4 0 6\n",
        "2 2\n1 3\n4 6\n",
        "1 3\n4 5 6\n",
        "2 4\n1 0 2 3\n4 0 5 6\n",
        "2 3\n4 5 6\n1 2 3\n",
        "2 3\n1 2 3\n8 8 8\n",
    ] {
        assert!(mutants.contains(wanted), "{wanted}");
    }
}

#[test]
fn any_bytes_decode_to_a_legal_case_and_most_to_another() {
    let mut rng = Rng::new(3, 0);
    for (file, inputs) in all() {
        let mut texts = HashSet::new();
        for round in 0..200 {
            // A fuzzer's bytes are often small or extreme.
            let most = [256, 4, 16, 256][round % 4];
            let mut bytes: Vec<u8> = (0..rng.below(120)).map(|_| rng.below(most) as u8).collect();
            bytes
                .iter_mut()
                .filter(|_| round % 25 == 0)
                .for_each(|byte| *byte = 0xff);
            let case = inputs.decode(&bytes).unwrap();
            assert_legal(inputs, &case, file);
            assert_eq!(inputs.decode(&bytes).unwrap().text(), case.text());
            texts.insert(case.to_string());
        }
        assert!(texts.len() > 60, "{} cases for {file}", texts.len());
    }
}

#[test]
fn a_case_decodes_from_its_own_bytes() {
    for (_, inputs) in all() {
        let large = cases(inputs, Magnitude::Ample).next();
        for case in small_cases(inputs, 60).iter().chain(&large) {
            assert_round_trip(inputs, case);
        }
    }
}

#[test]
fn zeros_decode_to_a_case_that_no_other_is_simpler_than() {
    for (file, inputs) in all() {
        let simplest = inputs.decode(&[]).unwrap();
        assert_eq!(inputs.decode(&[0; 99]).unwrap().text(), simplest.text());
        let alternatives = inputs.alternatives(&simplest, 50).passes;
        let others = (alternatives.iter())
            .flat_map(|pass| (0..pass.count()).filter_map(|index| pass.candidate(index)));
        for other in others.chain(small_cases(inputs, 100)) {
            assert!(
                other.weight() >= simplest.weight(),
                "{file}\n{simplest}\n{other}"
            );
        }
    }
    let simplest = |input| described(input).decode(&[]).unwrap().to_string();
    assert_eq!(simplest("N: 1..1e5; a[N]: -1000..1000"), "1\n0\n");
    assert_eq!(simplest("R: 1..9, C: 1..9; require R * C >= 4"), "2 2\n");
}

/// libFuzzer relies on this layout to plant a constant that it has seen in a comparison.
#[test]
fn a_legal_value_is_its_own_little_endian_bytes_whatever_the_sizes() {
    let inputs = described("N: 1..9; a[N]: 0..2^32 - 1; x: -999..999");
    let values = [
        &(-300i16).to_le_bytes()[..],
        &0xdead_beef_i64.to_le_bytes(),
        &[7],
    ]
    .concat();
    let decoded = |size: u8| {
        inputs
            .decode(&[&[size], &*values].concat())
            .unwrap()
            .to_string()
    };
    assert_eq!(decoded(1), "1\n3735928559\n-300\n");
    assert_eq!(decoded(3), "3\n3735928559 7 3735928559\n-300\n");
}

#[test]
fn a_few_bytes_never_give_a_huge_case() {
    let inputs = described("N: 1..1e6; repeat N { a[N]: 0..9 }");
    let case = inputs.decode(&900_000u32.to_le_bytes()).unwrap();
    assert!(case.weight().numbers < 50, "{}", case.weight().numbers);
}

/// Among some bounds just above the simplest case, the one with the most inputs, up to `most`.
fn tiny_bound(inputs: &Description, most: u128) -> Option<Bound> {
    let simplest = inputs.decode(&[]).unwrap();
    let fewest = simplest.weight().numbers;
    let of_cell = |cell| {
        let bounds = (fewest..fewest + 6).map(move |numbers| Bound {
            size: Some(3),
            ..bound(numbers, cell)
        });
        let spaces = bounds.map(|bound| (inputs.enumerate(bound, &NO_CAPS, most), bound));
        spaces.take_while(|(space, _)| space.is_complete && space.count <= most)
    };
    let spaces = [1, 2, 4, 9]
        .into_iter()
        .flat_map(of_cell)
        .filter(|it| it.0.count > 0);
    spaces.max_by_key(|it| it.0.count).map(|it| it.1)
}

/// The reader shares no code with the enumeration, so every input within the bound that it accepts
/// must be enumerated. The test tries drawn cases, mutants, and texts that differ from an
/// enumerated one in one token.
#[test]
fn enumeration_repeats_nothing_and_misses_nothing() {
    const MOST: u128 = 2000;
    let (mut rng, mut too_many) = (Rng::new(4, 0), Vec::new());
    for (file, inputs) in all() {
        let Some(bound) = tiny_bound(inputs, MOST) else {
            // Even the smallest inputs are too many to list, so only the first few are checked.
            let numbers = inputs.decode(&[]).unwrap().weight().numbers;
            let bound = Bound {
                numbers,
                cell: None,
                size: None,
            };
            assert!(enumerated(inputs, bound, 200).len() >= 200, "{file}");
            too_many.push(file);
            continue;
        };
        let texts = enumerated(inputs, bound, MOST);
        let sorted: Vec<&String> = BTreeSet::from_iter(&texts).into_iter().collect();
        let mut found: Vec<Instance> = cases(inputs, Magnitude::Tiny).take(256).collect();
        for _ in 0..20 {
            let text = rng.pick(&sorted);
            found.extend(neighbours(text).filter_map(|text| read(inputs, &text).ok()));
            let case = read(inputs, text).unwrap();
            found.extend((0..8).map(|_| inputs.mutate(&case, &case, &mut rng)));
        }
        for case in found {
            let is_within = inputs.is_within(&case, bound);
            assert_eq!(texts.contains(case.text()), is_within, "{file}\n{case}");
        }
    }
    assert!(too_many.len() <= 7, "{too_many:#?}");
}

/// The texts in which one token is a small number instead.
fn neighbours(text: &str) -> impl Iterator<Item = String> {
    let pieces: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
    let edits = (0..pieces.len()).flat_map(|place| (-3..=5).map(move |value| (place, value)));
    edits.map(move |(place, value)| {
        let space = &pieces[place][pieces[place].len() - 1..];
        format!(
            "{}{value}{space}{}",
            pieces[..place].concat(),
            pieces[place + 1..].concat()
        )
    })
}

/// The enumeration is compared with reading every text of up to five small numbers, split into
/// lines in every way.
#[test]
fn enumeration_equals_reading_every_small_text() {
    let mut texts = vec![String::new()];
    let mut all_texts = Vec::new();
    for _ in 0..5 {
        let longer =
            |text: &String| [0, 1, 2].map(|it| [format!("{text}{it} "), format!("{text}{it}\n")]);
        texts = texts.iter().flat_map(longer).flatten().collect();
        all_texts.extend(texts.iter().filter(|it| it.ends_with('\n')).cloned());
    }
    let mut inputs_seen = 0;
    let odd = [
        "N: 0..2; a[2 - N]: 0..2 | 1..2",
        "N: 0..2; a[N % 2]: 0..2 step 2 | 0..1",
        "repeat 0..2 { x: 0..2, y: 0..1 }; 0, 0",
        "a[2]: 0..2; either { 1; require sorted(a) } or { 2 }",
        "repeat 2 { q: 0..2, p: 0..2 }; require once(p, 1..max(q))",
    ];
    for (file, inputs) in all()
        .iter()
        .chain(&odd.map(|it| (it.to_owned(), described(it))))
    {
        let read = |text: &String| Some(read(inputs, text).ok()?.to_string());
        // A decimal is read as 1 but written as 1.00.
        let is_small = |text: &String| {
            let mut tokens = text.split_whitespace();
            !text.is_empty() && tokens.all(|it| ["0", "1", "2"].contains(&it))
        };
        let legal: HashSet<String> = all_texts.iter().filter_map(read).filter(is_small).collect();
        if legal.is_empty() {
            continue;
        }
        let bound = Bound {
            size: Some(4),
            ..bound(5, 2)
        };
        let mut found = enumerated(inputs, bound, 100_000);
        found.retain(is_small);
        assert_eq!(found, legal, "{file}");
        inputs_seen += legal.len();
    }
    assert!(inputs_seen > 300, "{inputs_seen}");
}

#[test]
fn the_counts_are_those_of_combinatorics() {
    let count = |input, bound| {
        let inputs = described(input);
        let space = inputs.enumerate(bound, &NO_CAPS, u128::MAX);
        space.is_complete.then_some(space.count)
    };
    for (input, bound, wanted) in [
        ("N: 1..1e5; a[N]: -1000..1000", bound(4, 2), 5 + 25 + 125),
        (
            "N: 1..1e18; a[N]: -1000..1000",
            bound(3, 9999),
            2001 + 2001 * 2001,
        ),
        (
            "N: 1..1e5; p[N]: 1..N; require once(p, 1..N)",
            bound(6, 99),
            153,
        ),
        (
            "N: 1..1e5; a[N]: 1..4; require sorted(a)",
            bound(4, 9),
            4 + 10 + 20,
        ),
        // The counts are Cayley's formula, times the orders and directions of the edges.
        (
            "N: 1..1e5; repeat N-1 { u: 1..N, v: 1..N }; require tree(u, v, 1..N)",
            bound(7, 9),
            1 + 2 + 3 * 2 * 4 + 16 * 6 * 8,
        ),
        ("s[1..3]: 'ab'", bound(1, 0), 2 + 4 + 8),
        (
            "N: 0..1e9; repeat 2^N { a[2^N]: 0..1 }",
            bound(5, 1),
            2 + 16,
        ),
    ] {
        assert_eq!(count(input, bound), Some(wanted), "{input}");
    }
}

#[test]
fn having_the_fewest_numbers_is_no_proof_by_itself() {
    let is_proof = |input, text| {
        let case = read(&described(input), text).unwrap();
        described(input).alternatives(&case, 1000).is_proof
    };
    assert!(is_proof("x: 1..1e18", "900\n"));
    assert!(!is_proof("x: 1..1e18", "4294967297\n"));
    assert!(is_proof("s[1..99]: 'ab'", "abab\n"));
    assert!(!is_proof("s[1..99]: 'ab'", &"ab".repeat(20)));
}

#[test]
fn a_number_that_a_fuzzer_plants_at_any_offset_reaches_the_case() {
    let inputs = described("N: 4..4; a[N]: -2^31..2^31 - 1");
    for (needle, offset) in [1_592_642_302i64, -1_592_642_302]
        .into_iter()
        .flat_map(|needle| (0..40).map(move |offset| (needle, offset)))
    {
        let mut bytes = [0x55; 48];
        bytes[offset..][..8].copy_from_slice(&needle.to_le_bytes());
        let case = inputs.decode(&bytes).unwrap();
        assert!(
            case.text().contains(&needle.to_string()),
            "{offset}: {case}"
        );
    }
}
