//! The pairs under test, as an outsider would write them.

use sharkfuzz::{Differential, Input};

const LIST: &str = "N: 1..50; a[N]: -9..9";

fn greatest(input: &Input) -> i64 {
    input.ints("a").into_iter().max().unwrap()
}

fn forever() -> i64 {
    loop {
        std::thread::park();
    }
}

/// Reads an input in every way that [`Input`] offers.
fn described(input: &Input) -> String {
    let numbers = (
        input.int("R"),
        input.ints("cell"),
        input.rows("cell"),
        input.ints("x"),
    );
    let words = (input.word("op"), input.words("row"), input.word("big"));
    format!("{numbers:?} {words:?} {:?}", input.text())
}

pub(crate) fn named(name: &str) -> Differential {
    let list = Differential::new("greatest", LIST).reference(greatest);
    let text = |text: &'static str| {
        Differential::new("text", LIST)
            .reference(|_| "1.0 a")
            .subject(move |_| text)
    };
    match name {
        "right" => list.subject(greatest),
        "wrong" => list.subject(|input: &Input| input.ints("a").into_iter().take(2).max().unwrap()),
        "panics" => list.subject(|input: &Input| greatest(input).max(input.ints("a")[1])),
        "hangs" => list.subject(|input: &Input| {
            if input.ints("a").contains(&7) {
                forever()
            } else {
                greatest(input)
            }
        }),
        "overflows" => list.subject(|input: &Input| match input.ints("a").contains(&7) {
            true => crate::typed_pairs::descend(&[]),
            false => greatest(input),
        }),
        "assumed" => list
            .subject(|input: &Input| input.ints("a").into_iter().take(2).max().unwrap())
            .assume(|input: &Input| input.ints("a").iter().all(|&it| it > 0))
            .agree_if(|expected, actual| expected == actual || expected == "2"),
        "budget" => list.subject(greatest).cases(700).seed(5),
        "two-spaces" => text("1.0  a"),
        "last-newline" => text("1.0 a\n"),
        "by-tokens" => text("1.0\na").by_tokens(),
        "near" => text("1.05  a").tolerance(0.1),
        "far" => text("1.2 a").tolerance(0.1),
        "misnamed" => list.subject(|input: &Input| input.int("b")),
        "no-subject" => list,
        "bad-reference" => list
            .subject(greatest)
            .reference(|input: &Input| greatest(input).max(input.ints("a")[1])),
        "slow-reference" => Differential::new("greatest", "N: 1..5000; a[N]: -9..9")
            .reference(|input: &Input| {
                if input.int("N") > 2000 {
                    forever()
                } else {
                    greatest(input)
                }
            })
            .subject(greatest),
        "bad-description" => Differential::new("greatest", "N: 1..50\na[M]: 0..9")
            .reference(greatest)
            .subject(greatest),
        "bad-name" => Differential::new("../up", LIST)
            .reference(greatest)
            .subject(greatest),
        "fields" => Differential::new(
            "fields",
            "R: 2, op: 'add', big: 2^64 - 1; repeat R as r { cell[r]: r, x: -r, row[r]: '#' }",
        )
        .reference(described)
        .subject(described),
        _ => panic!("no pair is called {name}"),
    }
}
