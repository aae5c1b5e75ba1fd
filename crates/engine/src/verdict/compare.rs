//! Where two outputs first differ, as a judge compares them.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// Any spaces and line breaks part them alike
    #[default]
    Tokens,
    /// Only space at the end of a line, and blank lines at the end, are ignored
    Lines,
    /// Every space must be equal too, as a Kattis package may ask.
    #[value(skip)]
    #[serde(skip)]
    Spaces,
    /// The texts must be equal byte for byte, as those of a pair of functions must.
    #[value(skip)]
    #[serde(skip)]
    Bytes,
}

/// The rules for comparing two outputs. By default, their tokens must be exactly equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Comparing outputs")]
pub struct Rules {
    /// What must be equal in two outputs [default: tokens]
    #[arg(long = "compare", value_name = "UNIT")]
    pub unit: Option<Unit>,
    /// Take Yes for YES
    #[arg(long)]
    pub ignore_case: bool,
    /// Let numbers differ by this much, absolutely or relatively, as in 1e-6
    #[arg(long, value_name = "E", value_parser = tolerance)]
    pub tolerance: Option<f64>,
    /// An absolute and a relative tolerance, for a Kattis package that sets them apart.
    #[arg(skip)]
    pub tolerances: Option<[f64; 2]>,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let tolerance = text.parse().ok().filter(|it| (0.0..=1.0).contains(it));
    tolerance.ok_or("give a number from 0 to 1, such as 1e-6")
}

/// A place in the expected output, and one in the actual output, in bytes.
pub(crate) type Offsets = [usize; 2];

impl Rules {
    /// These rules, with `others` wherever they leave something unset.
    pub fn or(self, others: Self) -> Self {
        Self {
            unit: self.unit.or(others.unit),
            ignore_case: self.ignore_case || others.ignore_case,
            tolerance: self.tolerance.or(others.tolerance),
            tolerances: self.tolerances.or(others.tolerances),
        }
    }

    /// Whether the rules just ask for equal tokens.
    pub(crate) fn are_plain(self) -> bool {
        !matches!(self.unit, Some(Unit::Lines | Unit::Spaces))
            && !self.ignore_case
            && self.absolute_and_relative().is_none()
    }

    fn absolute_and_relative(self) -> Option<[f64; 2]> {
        self.tolerance.map(|it| [it; 2]).or(self.tolerances)
    }

    /// The command-line options that give these rules.
    pub fn words(self) -> Vec<String> {
        let mut words = Vec::new();
        if let Some(unit) = self.unit {
            words.extend(["--compare".to_owned(), format!("{unit:?}").to_lowercase()]);
        }
        words.extend(self.ignore_case.then(|| "--ignore-case".to_owned()));
        if let Some(tolerance) = self.tolerance {
            words.extend(["--tolerance".to_owned(), format!("{tolerance:e}")]);
        }
        words
    }

    pub(crate) fn accept(self, expected: &str, actual: &str) -> bool {
        expected == actual
            || (self.first_wrong_token(expected, actual).is_none()
                && self.first_wrong_space(expected, actual).is_none())
    }

    pub(crate) fn first_wrong_token(self, expected: &str, actual: &str) -> Option<Offsets> {
        let (mut wanted, mut got) = (tokens(expected), tokens(actual));
        loop {
            match (wanted.next(), got.next()) {
                (None, None) => return None,
                (Some(wanted), Some(got)) if self.is_same(wanted.text, got.text) => {}
                (wanted, got) => {
                    let end = |text: &str| text.trim_ascii_end().len();
                    return Some([
                        wanted.map_or(end(expected), |it| it.offset),
                        got.map_or(end(actual), |it| it.offset),
                    ]);
                }
            }
        }
    }

    /// In outputs whose tokens agree, the first spacing that these rules reject.
    pub(crate) fn first_wrong_space(self, expected: &str, actual: &str) -> Option<Offsets> {
        match self.unit? {
            Unit::Tokens => None,
            Unit::Lines => first_other_space(expected, actual, Gap::eq),
            Unit::Spaces => {
                let mut pairs = spaces(expected).zip(spaces(actual));
                let (wanted, got) = pairs.find(|(wanted, got)| wanted.0 != got.0)?;
                Some([wanted.1, got.1])
            }
            Unit::Bytes => {
                let pairs = expected.bytes().zip(actual.bytes());
                let same = pairs.take_while(|(a, b)| a == b).count();
                (expected != actual).then(|| [expected.floor_char_boundary(same); 2])
            }
        }
    }

    fn is_same(self, wanted: &str, got: &str) -> bool {
        let number = |token: &str| token.parse::<f64>().ok().filter(|it| it.is_finite());
        if wanted == got || (self.ignore_case && wanted.to_lowercase() == got.to_lowercase()) {
            return true;
        }
        let Some([absolute, relative]) = self.absolute_and_relative() else {
            return false;
        };
        // The slack keeps an error of exactly the tolerance from failing by rounding.
        (number(wanted).zip(number(got))).is_some_and(|(wanted, got)| {
            (wanted - got).abs() <= absolute.max(relative * wanted.abs()) * (1.0 + 1e-9)
        })
    }
}

/// In outputs whose tokens agree, the first spacing that a judge may well reject. Judges commonly take
/// one space and one line break for each other.
pub(crate) fn first_other_layout(expected: &str, actual: &str) -> Option<Offsets> {
    let is_single = |gap: &Gap<'_>| !gap.is_first && matches!(gap.shape(), (0, " ") | (1, ""));
    first_other_space(expected, actual, |a, b| {
        a == b || (is_single(a) && is_single(b))
    })
}

fn first_other_space<'a>(
    expected: &'a str,
    actual: &'a str,
    agree: impl Fn(&Gap<'a>, &Gap<'a>) -> bool,
) -> Option<Offsets> {
    let mut pairs = tokens(expected).zip(tokens(actual));
    let (wanted, got) = pairs.find(|(wanted, got)| !agree(&wanted.gap, &got.gap))?;
    Some([wanted.offset, got.offset])
}

struct OutputToken<'a> {
    /// The space before the token.
    gap: Gap<'a>,
    offset: usize,
    text: &'a str,
}

#[derive(PartialEq)]
struct Gap<'a> {
    is_first: bool,
    breaks: usize,
    /// What follows the last break. The rest is at the end of a line, where it is never seen.
    indent: &'a str,
}

impl Gap<'_> {
    fn shape(&self) -> (usize, &str) {
        (self.breaks, self.indent)
    }
}

fn tokens(text: &str) -> impl Iterator<Item = OutputToken<'_>> {
    let mut end = 0;
    text.split_ascii_whitespace().map(move |token| {
        let offset = text.len() - text[end..].trim_ascii_start().len();
        let space = &text[end..offset];
        let gap = Gap {
            is_first: end == 0,
            breaks: space.bytes().filter(|&byte| byte == b'\n').count(),
            indent: space.rsplit('\n').next().unwrap_or(space),
        };
        end = offset + token.len();
        OutputToken {
            gap,
            offset,
            text: token,
        }
    })
}

/// The space before each token and after the last, with the offset at which it ends.
fn spaces(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let ends = tokens(text).map(|it| it.offset).chain([text.len()]);
    ends.map(|end| (&text[text[..end].trim_ascii_end().len()..end], end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tolerance_is_absolute_or_relative_and_spares_words() {
        let rules = Rules {
            tolerance: Some(1e-3),
            ..Rules::default()
        };
        assert!(rules.accept("Case 0.5 1000000", "Case 0.501\n1001000"));
        for wrong in [
            "Case 0.502 1000000",
            "case 0.5 1000000",
            "Case nan 1000000",
            "Case 0.5",
            "Case 0.5 1000000 1",
        ] {
            assert!(!rules.accept("Case 0.5 1000000", wrong), "{wrong}");
        }
        assert_eq!(rules.first_wrong_token("1 2", "1.0001 3"), Some([2, 7]));
    }

    #[test]
    fn each_layout_is_quiet_or_a_note_by_tokens_and_right_or_wrong_by_lines() {
        let lines = Rules {
            unit: Some(Unit::Lines),
            ..Rules::default()
        };
        for (actual, is_quiet, has_right_lines) in [
            ("a b\nc", true, true),
            ("a b \t\r\nc \n\n \n", true, true),
            ("a b c\n", true, false),
            ("a\nb\nc\n", true, false),
            (" a b\nc\n", false, false),
            ("\na b\nc\n", false, false),
            ("a  b\nc\n", false, false),
            ("a b\n c\n", false, false),
            ("a b\n\nc\n", false, false),
        ] {
            assert!(Rules::default().accept("a b\nc\n", actual));
            assert_eq!(
                first_other_layout("a b\nc\n", actual).is_none(),
                is_quiet,
                "{actual:?}"
            );
            assert_eq!(
                lines.accept("a b\nc\n", actual),
                has_right_lines,
                "{actual:?}"
            );
        }
        assert!(first_other_layout(" a", "\na").is_some());
    }

    #[test]
    fn a_package_may_ask_for_one_kind_of_tolerance_and_for_every_space() {
        let with = |tolerances| Rules {
            unit: Some(Unit::Spaces),
            tolerances: Some(tolerances),
            ..Rules::default()
        };
        let (absolute, relative) = (with([0.1, 0.0]), with([0.0, 0.1]));
        assert!(absolute.accept("0.1 50\n", "0.15 50\n") && !absolute.accept("50\n", "51\n"));
        assert!(relative.accept("50\n", "51\n") && !relative.accept("0.1\n", "0.15\n"));
        for other in ["1 2", "1 2 \n", "1\n2\n", " 1 2\n"] {
            assert!(!absolute.accept("1 2\n", other), "{other:?}");
        }
    }

    #[test]
    fn the_rules_combine() {
        let rules = Rules {
            unit: Some(Unit::Lines),
            ignore_case: true,
            tolerance: Some(1e-6),
            tolerances: None,
        };
        assert!(rules.accept("YES É\n0.5\n", "Yes é\n0.5000001"));
        assert!(!rules.accept("YES\n0.5\n", "Yes 0.5"));
        assert_eq!(
            rules.words().join(" "),
            "--compare lines --ignore-case --tolerance 1e-6"
        );
    }
}
