//! A case of which only the text is known.

use std::borrow::Cow;
use std::sync::LazyLock;

use sharkfuzz_describe::{Measure, Weight};
use sharkfuzz_engine::case::{Case, Content, fingerprint};

pub(crate) struct Tokens {
    pub(crate) text: String,
    weight: Weight,
    fingerprint: u64,
}

impl Tokens {
    /// The case with this text. Only its line ends are made plain, since any space may be a cell of
    /// a grid.
    pub(crate) fn case(text: &str) -> Case {
        let mut clean = String::with_capacity(text.len() + 1);
        clean.extend(text.lines().flat_map(|line| [line, "\n"]));
        let blank_lines = clean.lines().filter(|line| line.is_empty()).count();
        let mut weight = Weight {
            order: 0,
            numbers: 0,
            sum: blank_lines as u128,
        };
        for token in clean.split_ascii_whitespace() {
            let size = match integer(token) {
                Some(number) => number.unsigned_abs(),
                None => token.bytes().map(u128::from).sum(),
            };
            weight.numbers += 1;
            weight.sum += size;
        }
        Case::new(Self {
            fingerprint: fingerprint(&clean),
            text: clean,
            weight,
        })
    }
}

/// The measures of a plain case. An input often starts with its sizes, so its first numbers stand
/// in for them.
pub(crate) static MEASURES: LazyLock<[Measure; 6]> = LazyLock::new(|| {
    let names = [
        "numbers",
        "bytes",
        "the first number",
        "the second number",
        "the third number",
        "the greatest number",
    ];
    let mut measures = names.map(Measure::new);
    (measures[0].is_size, measures[1].is_size) = (true, true);
    measures
});

impl Tokens {
    pub(crate) fn measure(&self, values: &mut [u64]) {
        let size = |token| u64::try_from(integer(token)?.unsigned_abs()).ok();
        let sizes = (self.text.split_ascii_whitespace()).map(|it| size(it).unwrap_or(0));
        let first = sizes.clone().chain([0; 3]).take(3);
        let lengths = [self.weight.numbers, self.text.len()].map(|it| it as u64);
        let all = (lengths.into_iter().chain(first)).chain([sizes.max().unwrap_or(0)]);
        for (value, measured) in values.iter_mut().zip(all) {
            *value = measured;
        }
    }
}

impl Content for Tokens {
    fn text(&self) -> Cow<'_, str> {
        Cow::Borrowed(&self.text)
    }

    fn weight(&self) -> Weight {
        self.weight
    }

    fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

/// The value of a token that is an integer as a program would print it. `0110` is a word.
pub(super) fn integer(token: &str) -> Option<i128> {
    let digits = token.strip_prefix('-').unwrap_or(token);
    let is_plain = token == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
    (is_plain && digits.len() <= 20).then(|| token.parse().ok())?
}
