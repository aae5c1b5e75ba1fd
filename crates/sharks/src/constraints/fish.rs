//! BOJ 23290 promises that there are never over 1,000,000 fish, which only a play can check.

use sharkfuzz_describe::{CodedRule, FieldValues, Illegal, Instance, Numbers};
use sharkfuzz_problems::ProblemInput;
use sharkfuzz_problems::duplication::Input;
use sharkfuzz_reference::duplication::most_rounds;

pub(crate) const RULE: CodedRule = CodedRule {
    check,
    nearest,
    field: None,
};

fn check(fields: FieldValues<'_>) -> Result<(), Illegal> {
    let input = Input::new(fields);
    let Some(most) = most_rounds(&input) else {
        return Ok(());
    };
    let (rounds, first) = (input.rounds, most + 1);
    let cause =
        format!("S is {rounds}, but after round {first} there would be over 1,000,000 fish");
    Err(Illegal { line: 0, cause })
}

/// Lowers the number of rounds until the fish stay within the promise.
fn nearest(instance: &Instance) -> Numbers {
    let (input, mut numbers) = (Input::new(instance.fields()), instance.numbers());
    numbers[1] = most_rounds(&input).unwrap_or(input.rounds) as i32;
    numbers
}
