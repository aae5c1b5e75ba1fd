//! Sorts right answers into kinds, so that a rare one stands out.

use std::collections::HashSet;

use crate::case::fingerprint;

/// Only this many tokens of a long answer are looked at.
const MOST_TOKENS: usize = 500;

/// An answer that is one number up to this size is a kind of its own.
const SMALL: f64 = 12.0;

#[derive(Clone, Copy)]
pub struct AnswerSummary {
    pub(super) fingerprint: u64,
    /// A hash that is equal for answers of one kind.
    pub kind: u64,
    /// The greatest absolute value of a number in the answer.
    pub magnitude: f64,
}

#[derive(Hash)]
enum TokenClass<'a> {
    /// A verdict, such as YES or -1.
    Exactly(&'a str),
    /// A number, known only by whether it is negative and by its number of digits.
    Number(bool, i32),
    /// A word that may be made from the input, known only by the logarithm of its length.
    Word(u32),
}

impl AnswerSummary {
    pub fn new(input: &str, answer: &str) -> Self {
        Self::with(input, answer, SMALL, |_| true)
    }

    /// A summary with fewer kinds, for a test set. Small numbers or the rows of a grid would fill one.
    pub fn coarse(input: &str, answer: &str) -> Self {
        Self::with(input, answer, 2.0, |it| it.contains(char::is_alphabetic))
    }

    fn with(input: &str, answer: &str, small: f64, may_be_verdict: fn(&str) -> bool) -> Self {
        let words: Vec<&str> = answer.split_whitespace().take(MOST_TOKENS).collect();
        let small = if words.len() == 1 { small } else { 1.0 };
        let mut magnitude = 0.0_f64;
        let tokens = words.iter().map(|&word| match word.parse::<f64>() {
            Ok(number) if number.is_finite() => {
                magnitude = magnitude.max(number.abs());
                match number.abs() <= small && number.fract() == 0.0 {
                    true => TokenClass::Exactly(word),
                    false => TokenClass::Number(number < 0.0, number.abs().log10() as i32),
                }
            }
            _ if word.len() > 20
                || !may_be_verdict(word)
                || word.chars().all(|it| input.contains(it)) =>
            {
                TokenClass::Word(word.len().ilog2())
            }
            _ => TokenClass::Exactly(word),
        });
        // In a long answer, the verdicts tell more than the sizes of the numbers do.
        let is_telling =
            |it: &TokenClass<'_>| words.len() <= 3 || matches!(it, TokenClass::Exactly(_));
        let kinds: HashSet<u64> = tokens
            .filter(is_telling)
            .map(|it| fingerprint(&it))
            .collect();
        // A sum is the same in whatever order the set gives its items.
        let tokens = kinds.into_iter().fold(0, u64::wrapping_add);
        Self {
            fingerprint: fingerprint(answer),
            kind: fingerprint(&(tokens, words.len().checked_ilog2())),
            magnitude,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verdicts_and_small_numbers_are_kinds_of_their_own_and_other_answers_go_by_size() {
        let kind = |answer| AnswerSummary::new("abc\n", answer).kind;
        for (one, other) in [
            ("YES", "NO"),
            ("0", "1"),
            ("-1", "1"),
            ("50", "500"),
            ("1 2", "-1"),
        ] {
            assert_ne!(kind(one), kind(other), "{one}");
        }
        for (one, other) in [("50", "71"), ("ab", "ca"), ("5 6 7 8", "50 6 700 8")] {
            assert_eq!(kind(one), kind(other), "{one}");
        }
    }

    #[test]
    fn coarse_kinds_keep_only_the_verdicts_and_the_least_numbers_apart() {
        let kind = |answer| AnswerSummary::coarse("abc\n", answer).kind;
        assert_eq!([kind("3"), kind("#..")], [kind("9"), kind(".#.")]);
        assert!(kind("2") != kind("3") && kind("YES") != kind("NO"));
    }
}
