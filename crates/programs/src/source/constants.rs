//! Finds the numbers and strings that a source names.

use sharkfuzz_engine::regex;
use sharkfuzz_engine::subject::observation::Constants;

use super::Syntax;

/// A source may hold a whole table of data, of which a part will do.
const MOST_CONSTANTS: usize = 256;
const LONGEST_STRING: usize = 200;

pub(crate) fn constants(text: &str, syntax: Syntax) -> Constants {
    let lexed = syntax.lex(text);
    let literals = lexed.literals.into_iter().map(|range| &text[range]);
    let strings = literals.filter(|it| (1..=LONGEST_STRING).contains(&it.len()));
    // This matches 2 * 10**5 + 10, 1e9 + 7 and (1LL << 61) - 1. Each part counts by itself too.
    let expression = regex!(
        r"(?x) (?:\b(\d+) \s*\*\s*)? \(? \b(0[xX][\da-fA-F]+ | \d[\d_']*(?:\.\d+)?(?:[eE]\+?\d+)?) [uUlLn]*
          (?:\s*(\*\*|<<)\s*(\d+))? \)? (?:\s*([-+])\s*(\d+)\b)?"
    );
    let mut numbers = Vec::new();
    for parts in expression.captures_iter(&lexed.code) {
        let number = |group| parts.get(group).and_then(|it| number(it.as_str()));
        let sign = |group| parts.get(group).map_or("", |it| it.as_str());
        let exponent = number(4).and_then(|it| it.try_into().ok());
        let power = || match (number(2)?, sign(3), exponent) {
            (base, "**", Some(exponent)) => base.checked_pow(exponent),
            (base, "<<", Some(exponent)) => base.checked_mul(2_i128.checked_pow(exponent)?),
            (base, ..) => Some(base),
        };
        let product = power().and_then(|it| it.checked_mul(number(1).unwrap_or(1)));
        let term = number(6).unwrap_or(0) * if sign(5) == "-" { -1 } else { 1 };
        let sum = product.and_then(|it| it.checked_add(term));
        let found = [number(1), number(2), number(6), product, sum];
        numbers.extend(found.into_iter().flatten());
    }
    numbers.retain(|it| (2..=1 << 64).contains(it));
    let mut constants = Constants::default().merge(Constants {
        numbers,
        strings: strings.take(MOST_CONSTANTS).map(String::from).collect(),
    });
    let excess = constants.numbers.len().saturating_sub(MOST_CONSTANTS);
    constants.numbers.drain(..excess);
    constants
}

fn number(literal: &str) -> Option<i128> {
    let digits = literal.replace(['_', '\''], "").to_lowercase();
    match digits.strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => (digits.parse().ok()).or_else(|| Some(digits.parse::<f64>().ok()? as i128)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_found_however_they_are_written_but_not_in_comments_or_names() {
        let numbers = |text, syntax| constants(text, syntax).numbers;
        let python = "a1234 = 2 * 10**5 + 10 # 77\nb = 998_244_353 * '55' ** 9**99999999999";
        let found = [2, 9, 10, 200_000, 200_010, 998_244_353];
        assert_eq!(numbers(python, Syntax::Python), found);
        let c = "M = 1e9+7; I = 0x3F; P = (1LL << 61) - 1; /* 5 */ K = 1'000'000u;";
        let found = [
            7,
            63,
            1_000_000,
            1_000_000_000,
            1_000_000_007,
            (1 << 61) - 1,
            1 << 61,
        ];
        assert_eq!(numbers(c, Syntax::C), found);
    }

    #[test]
    fn each_string_is_found_once() {
        let strings = constants("f('b', \"a\", 'b', '') # 'c'", Syntax::Python).strings;
        assert_eq!(strings, ["a", "b"]);
    }
}
