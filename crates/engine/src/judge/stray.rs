//! Finds the answer in an output that has other text in it.

use std::collections::HashSet;

use crate::text::one_line;

/// How many words may stand between the answer and the nearer end of the output.
const FARTHEST: usize = 16;

/// Where a program puts its answer among its debug prints. Knowing this keeps a wrong answer from
/// passing as right because the right one happens to occur in the noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AnswerPlace {
    /// The answer ends this many words before the end of the output.
    FromEnd(usize),
    /// The answer starts this many words after the start of the output.
    FromStart(usize),
    /// The answer is in the middle, at no steady distance from either end.
    Anywhere,
    /// The place is not known, so either end will do.
    Unknown,
}

/// What some small cases show of how a program prints, and of what answers look like.
pub(super) struct PrintStyle {
    place: AnswerPlace,
    /// The tokens in the right answers of those cases.
    vocabulary: HashSet<String>,
}

impl PrintStyle {
    /// Learns from pairs of an output and the expected answer.
    pub(super) fn learn(pairs: &[(String, String)]) -> Self {
        let tokens = pairs.iter().flat_map(|it| it.1.split_ascii_whitespace());
        Self {
            place: AnswerPlace::learn(pairs),
            vocabulary: tokens.map(str::to_owned).collect(),
        }
    }

    /// Where to look for the answer in an output that is longer than the right one. `None` if the
    /// rest is no debug print, but more of an answer.
    pub(super) fn place_in(
        &self,
        output: &str,
        expected: &str,
        has_fixed_length: bool,
    ) -> Option<AnswerPlace> {
        let own: HashSet<&str> = expected.split_ascii_whitespace().collect();
        let is_known = |token: &str| own.contains(token) || self.vocabulary.contains(token);
        let is_number = |token: &str| token.parse::<f64>().is_ok();
        let mut tokens = output.split_ascii_whitespace();
        if tokens.clone().all(|it| is_known(it) && !is_number(it)) {
            return None;
        }
        // A count or a time may be printed beside an answer, but not a number of the same form.
        let has_fractions = expected.contains('.');
        let fits =
            |it: &str| is_known(it) || (is_number(it) && (has_fractions || !it.contains('.')));
        let is_second_answer = tokens.clone().all(fits) && has_second_answer(output, expected);
        let may_be_list = !has_fixed_length && tokens.all(|it| is_known(it) || is_number(it));
        match self.place {
            AnswerPlace::Unknown if may_be_list || is_second_answer => None,
            AnswerPlace::FromStart(0) if is_second_answer => None,
            place => Some(place),
        }
    }
}

/// Whether the right lines are followed only by lines that are as long as one of them.
fn has_second_answer(output: &str, expected: &str) -> bool {
    let lines = |text| str::lines(text).map(one_line).filter(|it| !it.is_empty());
    let length = |line: String| line.split(' ').count();
    let lengths: HashSet<usize> = lines(expected).map(length).collect();
    let mut printed = lines(output);
    lines(expected).all(|line| printed.next() == Some(line))
        && printed.all(|line| lengths.contains(&length(line)))
}

impl AnswerPlace {
    /// The place that holds the answer in most of these (output, expected) pairs.
    fn learn(pairs: &[(String, String)]) -> Self {
        let votes = |place: Self| pairs.iter().filter(|it| place.holds(&it.0, &it.1)).count();
        let steady =
            (0..=FARTHEST).flat_map(|words| [Self::FromEnd(words), Self::FromStart(words)]);
        let is_common = |&place: &Self| 2 * votes(place) > pairs.len();
        // A mostly clean output has its answer at both ends, and says nothing about the noisy ones.
        let is_clean = [Self::FromStart(0), Self::FromEnd(0)].iter().all(is_common);
        // The nearest to an end wins, since a debug print may show the right value before a wrong one.
        let learned = steady.chain([Self::Anywhere]).find(is_common);
        learned.filter(|_| !is_clean).unwrap_or(Self::Unknown)
    }

    pub(super) fn holds(self, output: &str, expected: &str) -> bool {
        let wanted: Vec<&str> = expected.split_ascii_whitespace().collect();
        match self {
            _ if wanted.is_empty() => false,
            Self::Unknown => [Self::FromEnd(0), Self::FromStart(0)]
                .iter()
                .any(|end| end.holds(output, expected)),
            Self::Anywhere => words(output, expected)
                .collect::<Vec<_>>()
                .windows(wanted.len())
                .any(|found| found == wanted),
            Self::FromEnd(_) | Self::FromStart(_) => self.answer(output, expected) == Some(wanted),
        }
    }

    /// As many words as `expected` has, taken from this place, if it is a steady one.
    pub(super) fn answer<'a>(self, output: &'a str, expected: &str) -> Option<Vec<&'a str>> {
        let count = expected.split_ascii_whitespace().count();
        let words = words(output, expected);
        match self {
            Self::FromStart(skipped) => Some(words.skip(skipped).take(count).collect()),
            Self::FromEnd(skipped) => {
                let mut answer: Vec<&str> = words.rev().skip(skipped).take(count).collect();
                answer.reverse();
                Some(answer)
            }
            Self::Anywhere | Self::Unknown => None,
        }
    }
}

/// Whether there is more in the output than an answer.
pub(super) fn has_extra(output: &str, expected: &str) -> bool {
    let count = expected.split_ascii_whitespace().count();
    output.split_ascii_whitespace().nth(count).is_some()
        || !words(output, expected).eq(output.split_ascii_whitespace())
}

/// The words of an output. Punctuation separates words too, as in `answer=12`, unless the right answer
/// has punctuation of its own.
fn words<'a>(
    output: &'a str,
    expected: &str,
) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
    let is_punctuation =
        |c: char| !c.is_alphanumeric() && !c.is_ascii_whitespace() && c != '-' && c != '.';
    let splits = !expected.contains(is_punctuation);
    let parts =
        output.split(move |c: char| c.is_ascii_whitespace() || (splits && is_punctuation(c)));
    parts.filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn learn(print: fn(u32) -> String) -> AnswerPlace {
        AnswerPlace::learn(
            &(10..20)
                .map(|answer| (print(answer), answer.to_string()))
                .collect::<Vec<_>>(),
        )
    }

    #[test]
    fn the_place_of_the_answer_is_learned() {
        assert_eq!(
            learn(|n| format!("{}{n}\n", "debug\n".repeat(n as usize))),
            AnswerPlace::FromEnd(0)
        );
        assert_eq!(
            learn(|n| format!("{n}\n{}", "debug\n".repeat(n as usize))),
            AnswerPlace::FromStart(0)
        );
        assert_eq!(
            learn(|n| format!("{} answer={n}\nall done", "x ".repeat(n as usize))),
            AnswerPlace::FromEnd(2)
        );
        assert_eq!(
            learn(|n| format!("{0}{n} {0}", "x ".repeat(2 * n as usize))),
            AnswerPlace::Anywhere
        );
        assert_eq!(learn(|n| format!("{n}\n")), AnswerPlace::Unknown);
        assert_eq!(
            learn(|n| format!("debug {n}\n{}", n + u32::from(n > 16))),
            AnswerPlace::FromEnd(0)
        );
        assert_eq!(learn(|_| "1 2 3".into()), AnswerPlace::Unknown);
    }

    #[test]
    fn the_right_answer_in_the_noise_does_not_hide_a_wrong_one() {
        assert!(!AnswerPlace::FromEnd(0).holds("0 0 0\n4\n", "0\n"));
        assert!(AnswerPlace::FromEnd(0).holds("4 4 4\n0\n", "0\n"));
    }

    #[test]
    fn one_item_too_many_or_a_second_answer_is_not_a_debug_print() {
        let is_stray = |pairs: &[(&str, &str)], output: &str, expected: &str| {
            let pairs: Vec<_> = pairs.iter().map(|it| (it.0.into(), it.1.into())).collect();
            let place = PrintStyle::learn(&pairs).place_in(output, expected, false);
            place.is_some_and(|place| place.holds(output, expected))
        };
        let words = [("YES\nNO\n", "YES\n"), ("NO\n", "NO\n")];
        assert!(!is_stray(&words, "YES\nNO\n", "YES\n") && !is_stray(&words, "YES NO\n", "NO\n"));
        assert!(is_stray(&words, "YES\ndone\n", "YES\n"));
        let numbers = [("3\n-1\n", "3\n"), ("5\n-1\n", "5\n"), ("-1\n", "-1\n")];
        assert!(!is_stray(&numbers, "4\n-1\n", "4\n"));
        assert!(
            is_stray(&numbers, "4\n0.0012\n", "4\n") && is_stray(&numbers, "4\n1 2 3\n", "4\n")
        );
        let before = [("7\n3\n", "3\n"), ("7\n5\n", "5\n")];
        assert!(is_stray(&before, "7\n7\n", "7\n"));
        assert!(!is_stray(&[], "1 2\n", "1\n") && is_stray(&[], "here\n1\n", "1\n"));
    }

    #[test]
    fn a_sign_or_a_digit_is_part_of_the_answer() {
        for wrong in ["-4", "14", "0.4", "41"] {
            assert!(!AnswerPlace::Unknown.holds(wrong, "4\n"), "{wrong}");
            assert!(!has_extra(wrong, "4\n"), "{wrong}");
        }
    }
}
