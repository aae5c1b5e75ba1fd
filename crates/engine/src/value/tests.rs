use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Debug;
use std::net::IpAddr;
use std::time::Duration;

use arbitrary::{Arbitrary, Unstructured};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sharkfuzz_describe::{Rng, Text};

use super::draw::{Drawer, Scale};
use super::layout::Layout;
use super::{Value, ValueType, standard, text};
use crate::case::Case;
use crate::finding::Finding;
use crate::input::typed::{Typed, value_of};
use crate::shrink::{Effort, shrink};
use crate::subject::Overhead;
use crate::verdict::{Failure, Kind, Verdict};

trait Input: for<'a> Arbitrary<'a> + Serialize + DeserializeOwned + Debug + 'static {}
impl<T: for<'a> Arbitrary<'a> + Serialize + DeserializeOwned + Debug + 'static> Input for T {}

#[derive(Arbitrary, Serialize, Deserialize, Debug, PartialEq, Clone)]
enum Op {
    Insert { key: String, value: Option<i64> },
    Remove(String),
    Swap(u8, u8),
    Clear,
}

/// The first variant recurses, so zeros give no value.
#[derive(Arbitrary, Serialize, Deserialize, Debug)]
enum Term {
    Sum(Box<Term>, Box<Term>),
    All(Vec<Term>),
    Number(i8),
}

#[derive(Arbitrary, Serialize, Deserialize, Debug)]
struct Wrapper<T>(T);

#[derive(Arbitrary, Serialize, Deserialize, Debug)]
struct Ranged {
    #[arbitrary(with = |it: &mut Unstructured<'_>| it.int_in_range(-5..=5))]
    narrow: i64,
    name: String,
    #[arbitrary(with = |it: &mut Unstructured<'_>| it.int_in_range(1000..=99_999))]
    wide: usize,
    #[arbitrary(default)]
    fixed: u32,
    op: Op,
}

/// Letters of a short alphabet, whose count is drawn first.
#[derive(Serialize, Deserialize, Debug)]
struct Word(String);

impl Arbitrary<'_> for Word {
    fn arbitrary(bytes: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        let letters = (0..bytes.int_in_range(1..=40)?).map(|_| bytes.choose(&['x', '(', ')']));
        letters.collect::<Result<_, _>>().map(Self)
    }
}

/// No layout fits this, since each number depends on the last, and the count on the tape's length.
#[derive(Serialize, Deserialize, Debug)]
struct Rising(Vec<u32>);

impl Arbitrary<'_> for Rising {
    fn arbitrary(bytes: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        let mut numbers = vec![7];
        for _ in 0..bytes.arbitrary_len::<u8>()? {
            numbers.push(numbers[numbers.len() - 1] + bytes.int_in_range(1..=9)?);
        }
        Ok(Self(numbers))
    }
}

#[derive(Arbitrary, Serialize, Deserialize, Debug)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Tagged {
    WithFields {
        op: Op,
        pair: (u8, bool),
        float: f64,
    },
    Nothing,
}

#[derive(Arbitrary, Serialize, Deserialize, Debug)]
enum Keywords {
    None,
    Some(u8),
    Infinity {},
    #[serde(rename = "1 odd")]
    Odd(),
}

/// Serde takes this for a map, and leaves out one of the fields that `Arbitrary` reads.
#[derive(Arbitrary, Serialize, Deserialize, Debug)]
struct Flattened {
    #[serde(flatten)]
    op: Op,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    limit: Option<u16>,
}

type Everything = (
    (u128, i128, f32, f64, char, bool, (), usize),
    (Option<Option<()>>, [i16; 2], (u8,), [u8; 0]),
    (
        BTreeMap<Vec<u8>, String>,
        HashMap<i8, char>,
        HashSet<u16>,
        VecDeque<f32>,
    ),
    (Result<u8, String>, Duration, IpAddr, Wrapper<Wrapper<i8>>),
    (Vec<Op>, Term, Ranged, Vec<Keywords>),
);

/// The values of a search's first cases.
fn cases<T: Input>(seed: u64, blocks: u64) -> Vec<Case> {
    let inputs = Typed::inputs(ValueType::of::<T>(), Vec::new());
    let cases = (0..blocks).flat_map(|it| inputs.block("mixed", seed, it));
    cases.map(Result::unwrap).collect()
}

fn value<T: Input>(case: &Case) -> T {
    *(value_of(case) as Box<dyn std::any::Any>)
        .downcast()
        .unwrap()
}

/// Each goal must be met within 10,000 cases, for several seeds.
fn assert_reached<T: Input>(goals: &[fn(&T) -> bool]) {
    for seed in 0..3 {
        let values = Vec::from_iter(cases::<T>(seed, 40).iter().map(value::<T>));
        let missed = goals.iter().position(|goal| !values.iter().any(goal));
        assert_eq!(missed, None, "seed {seed}");
    }
}

/// The first failures of several seeds must all shrink to this text.
#[track_caller]
fn assert_least<T: Input>(least: &str, fails: impl Fn(&T) -> bool + Sync) {
    let inputs = Typed::inputs(ValueType::of::<T>(), Vec::new());
    let failure = || Failure::without_output(Kind::WrongAnswer, "");
    let test = |case: &Case| match fails(&value(case)) {
        true => Ok(failure().into()),
        false => Ok(Verdict::Pass),
    };
    for seed in 0..10 {
        // The first block has the least values, which would leave little to do.
        let mut cases = (1..200)
            .flat_map(|it| inputs.block("mixed", seed, it))
            .flatten();
        let first = cases.find(|it| fails(&value(it))).expect("a failure");
        let effort = Effort::new(Overhead::Call, 1);
        let shrunk = shrink(&inputs, Finding::new(first, failure()), effort, &test).unwrap();
        assert_eq!(shrunk.case.text().trim_end(), least, "seed {seed}");
    }
}

#[test]
fn every_value_comes_back_from_its_file_with_all_its_bits() {
    fn check<T: Input>() {
        let format = Typed::inputs(ValueType::of::<T>(), Vec::new()).format;
        for case in cases::<T>(1, 2) {
            let file = Text::decode("entry", case.text().as_bytes()).unwrap();
            let read = format.read(&file).unwrap();
            assert_eq!(
                value_of(&read).tree().unwrap(),
                value_of(&case).tree().unwrap()
            );
        }
    }
    check::<Everything>();
    check::<Vec<Tagged>>();
    check::<Flattened>();
}

#[test]
fn the_text_of_a_value_keeps_its_form() {
    let text = r#"(
    [Insert { key: "é\n\u{200d}", value: Some(-1) }, Remove(""), Swap(1, 2), Clear],
    {'\'': (NaN, NaN(0xffc00001), -0.0, -inf, 1e-7)},
    340282366920938463463374607431768211455,
    ["None", Infinity, "1 odd"],
    "1.2.3.4",
    { secs: 1, nanos: 2 },
)
"#;
    type Floats = BTreeMap<char, (f64, f32, f64, f32, f64)>;
    let read: (Vec<Op>, Floats, u128, Vec<Keywords>, IpAddr, Duration) = text::read(text).unwrap();
    assert_eq!(read.1[&'\''].1.to_bits(), 0xffc0_0001);
    assert_eq!((&read as &dyn Value).text().unwrap(), text);
}

#[test]
fn a_text_that_does_not_fit_is_refused_at_its_line() {
    for (text, line, cause) in [
        ("", 1, "expected a value, found the end"),
        ("[\nClear\nClear]", 3, "expected `,` or `]`, found `Clear]`"),
        (
            "[Swap(1)]",
            1,
            "invalid length 1, expected tuple variant Op::Swap with 2 elements",
        ),
        ("[Swap(1, 2, 3)]", 1, "expected `)`, found `3)]`"),
        ("[Clear(1)]", 1, "expected `,` or `]`, found `(1)]`"),
        (
            "[Insert {\nkey: \"\",\nsize: 1 }]",
            3,
            "the type has no such field",
        ),
        ("[Insert { value: None }]", 1, "missing field `key`"),
        (
            "[Remove(\"a\\q\")]",
            1,
            "a backslash here starts no escape of Rust's",
        ),
        ("[Remove(\"a)]\n\n", 1, "this quote is never closed"),
        ("[]\n[]", 2, "expected the end, found `[]`"),
    ] {
        let misfit = text::read::<Vec<Op>>(text).unwrap_err();
        assert_eq!((misfit.line, &*misfit.cause), (line, cause), "{text}");
    }
}

#[test]
fn a_text_that_is_nested_without_end_is_refused() {
    let read = || {
        text::read::<Term>(&"All([".repeat(1 << 20))
            .unwrap_err()
            .cause
    };
    let thread = crate::system::parallel::deep_thread().spawn(read).unwrap();
    assert_eq!(thread.join().unwrap(), "this is nested over 20000 deep");
}

#[test]
fn the_layout_is_exact_for_derived_types_and_for_ranges() {
    fn is_exact<T: Input>() -> bool {
        Layout::learn(ValueType::of::<T>()).is_exact
    }
    assert!(is_exact::<Vec<Op>>() && is_exact::<Term>() && is_exact::<Vec<Ranged>>());
    assert!(is_exact::<(
        Wrapper<u8>,
        Wrapper<String>,
        BTreeMap<u8, Vec<char>>
    )>());
    assert!(is_exact::<Vec<Word>>());
    assert!(!is_exact::<Rising>() && !is_exact::<Flattened>());
}

#[test]
fn strings_keep_their_lengths_in_tapes_of_any_size() {
    let value_type = ValueType::of::<(String, String, Vec<String>)>();
    let layout = Layout::learn(value_type);
    for length in (245..260).chain(65_525..65_540) {
        let value = ("é".to_owned(), "a".repeat(length), vec!["bc".to_owned()]);
        let tree = (&value as &dyn Value).tree().unwrap();
        assert!(
            value_type.tree(&layout.encode(&tree)) == Some(tree),
            "{length}"
        );
    }
}

#[test]
fn the_types_of_std_are_decoded_as_arbitrary_does() {
    type Numbers = (u8, i16, u32, i64, u128, isize, f32, f64);
    type All = Vec<(Option<Numbers>, [bool; 2], String, Vec<char>, (), [u8; 0])>;
    assert!(standard::is_standard(std::any::type_name::<All>()));
    assert!(!standard::is_standard(std::any::type_name::<Vec<Word>>()));
    let mut layout = Layout::learn(ValueType::of::<All>());
    layout.is_exact = false;
    for seed in 0..2000 {
        let tape = Drawer::new(&layout).draw(&mut Rng::new(seed, 0), Scale::Small);
        let (mut ours, mut theirs) = (Unstructured::new(&tape), Unstructured::new(&tape));
        let values = [standard::decode::<All>(&mut ours), theirs.arbitrary().ok()];
        let [quick, plain] = values.map(|it| (&it as &dyn Value).tree().unwrap());
        assert_eq!((quick, ours.len()), (plain, theirs.len()));
    }
}

#[test]
fn draws_reach_bounds_and_special_values() {
    assert_reached::<i128>(&[|&it| it == i128::MIN, |&it| it == i128::MAX, |&it| it == -1]);
    assert_reached::<u64>(&[|&it| it == u64::MAX, |&it| it == 1 << 32, |&it| it == 1000]);
    assert_reached::<f64>(&[
        |it| it.is_nan(),
        |it| it.to_bits() == (-0f64).to_bits(),
        |&it| it == f64::NEG_INFINITY,
        |&it| it == f64::MAX,
        |it| it.is_subnormal(),
    ]);
    assert_reached::<(String, String)>(&[
        |(text, _)| text.to_lowercase().len() != text.len(),
        |(text, _)| text.contains("\r\n") && text.len() > 100,
        |(text, _)| text.len() > 3 && text.parse::<f64>().is_ok(),
        |(text, word)| word.len() > 3 && text != word && text.contains(word),
    ]);
    assert_reached::<Ranged>(&[
        |it| it.wide == 99_999 && it.narrow == -5,
        |it| it.wide == 1000,
    ]);
}

#[test]
fn draws_reach_long_lists_deep_trees_and_lopsided_operations() {
    assert_reached::<Vec<u32>>(&[
        |it| it.len() > 1024,
        |it| it.len() > 20 && it.is_sorted_by(|a, b| a < b),
        |it| BTreeSet::from_iter(it).len() > 200,
    ]);
    assert_reached::<Vec<Op>>(&[
        |it| it.len() > 100 && !it.contains(&Op::Clear),
        |it| it.len() > 50 && it.iter().all(|it| matches!(it, Op::Remove(_))),
    ]);
    fn depth(term: &Term) -> usize {
        match term {
            Term::Sum(a, b) => 1 + depth(a).max(depth(b)),
            Term::All(all) => 1 + all.iter().map(depth).max().unwrap_or(0),
            Term::Number(_) => 0,
        }
    }
    assert_reached::<Term>(&[|it| depth(it) > 15]);
    assert_reached::<Flattened>(&[|it| it.limit > Some(500) && it.op == Op::Clear]);
    assert_reached::<Rising>(&[|it| it.0.len() > 200]);
}

#[test]
fn scalars_shrink_to_the_least() {
    assert_least::<i128>("-1267650600228229401496703205377", |&it| it < -(1 << 100));
    assert_least::<u32>("1007", |&it| it > 100 && it % 1000 == 7);
    assert_least::<i64>("-110", |&it| it < -20 && it % 97 == -13);
    assert_least::<f64>("-0.0", |it| it.is_sign_negative());
    assert_least::<f64>("1001.0", |&it| it > 1000.0);
    assert_least::<f32>("0.3", |&it| 0.25 < it && it < 0.35);
    assert_least::<Vec<f32>>("[NaN]", |it| it.iter().any(|it| it.is_nan()));
    assert_least::<String>(r#""aa\u{80}""#, |it| {
        it.chars().count() > 2 && !it.is_ascii()
    });
}

#[test]
fn numbers_that_depend_on_each_other_shrink_together() {
    assert_least::<(u32, u32)>("(10, 9)", |&(a, b)| a >= 10 && a.abs_diff(b) == 1);
    let total = |list: &Vec<u16>| list.iter().map(|&it| u64::from(it)).sum::<u64>();
    assert_least::<Vec<u16>>("[4465, 65535]", |it| total(it) >= 70_000);
    assert_least::<Vec<Vec<i8>>>("[[0, 1, -1]]", |it| {
        BTreeSet::from_iter(it.concat()).len() > 2
    });
}

#[test]
fn operations_and_trees_shrink_to_the_least() {
    assert_least::<Vec<Op>>(
        r#"[Insert { key: "aa", value: None }, Remove("aa")]"#,
        |ops| {
            ops.iter().enumerate().any(|(at, op)| match op {
                Op::Insert { key, .. } => {
                    key.chars().count() > 1 && ops[at..].contains(&Op::Remove(key.clone()))
                }
                _ => false,
            })
        },
    );
    assert_least::<Term>("Number(-3)", |it| format!("{it:?}").contains("-3)"));
    assert_least::<HashMap<u8, bool>>("{0: false, 1: false}", |it| it.len() > 1);
}

#[test]
fn a_value_shrinks_only_to_what_its_type_can_give() {
    let least = r#"{ narrow: 0, name: "a", wide: 1000, fixed: 0, op: Clear }"#;
    assert_least::<Ranged>(least, |it| !it.name.is_empty());
    assert_least::<Vec<Word>>(r#"["()"]"#, |it| it.iter().any(|it| it.0.contains("()")));
    assert_least::<Rising>("[7, 8, 12]", |it| it.0.len() > 2 && it.0[2] >= 12);
}
