//! New inputs with no description. Each is an edit of an input that the problem already has, and
//! counts only if the validator accepts it.
//!
//! | Module | Job |
//! | --- | --- |
//! | `column` | Fills one column of an input with values of some shape. |
//! | `outline` | Guesses an input's sizes and columns, and writes it anew with other ones. |
//! | `nudge` | Changes a token or a letter. |
//! | `walk` | Makes small inputs, each from an earlier one. |
//! | `grow` | Raises sizes and values as far as the validator allows. |
//! | `generator` | Deals those cases out beside the ones that generators print. |

mod column;
mod generator;
mod grow;
mod nudge;
mod outline;
mod walk;

use anyhow::Result;
use sharkfuzz_describe::{Rng, Text};
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::input::Format;
use sharkfuzz_engine::system::interrupt::Cancellation;

use super::infer::counts::{self, CountedPart};
use super::infer::page::TokenPage;
use super::tokens::integer;

pub(crate) use generator::EditedInputs;

/// What all edits of one problem start from.
struct Material {
    /// The texts of some small inputs. There is at least one.
    starts: Vec<String>,
    /// The numbers in the validator's source, and the greatest in each of the problem's inputs.
    stated: Vec<i128>,
    /// Those and the round numbers, in order. A validator that checks only the form would accept
    /// any number, so none is greater than those which its source or the problem's inputs hold.
    limits: Vec<i128>,
    /// The least number that an edit may write.
    floor: i128,
    /// Whether the validator lets some number exceed all limits. It is then no guard against an edit that
    /// takes digits for letters.
    is_lax: bool,
}

impl Material {
    fn new(mut starts: Vec<String>, stated: Vec<i128>, format: &dyn Format) -> Result<Self> {
        // An outline takes each of several tests for one row, so only a lone test can grow.
        for test in Vec::from_iter(starts.iter().filter_map(|it| last_test(it))) {
            starts.extend(legal(format, &test)?.map(|_| test));
        }
        let ceiling = stated.iter().copied().max().unwrap_or(0).max(1);
        let round = (0..19).flat_map(|power| (1..10).map(move |it| it * 10_i128.pow(power)));
        let mut limits = Vec::from_iter(
            round
                .chain(stated.clone())
                .filter(|it| (1..=ceiling).contains(it)),
        );
        limits.sort_unstable();
        limits.dedup();

        let first = &starts[0];
        let accepts_anywhere = |far: i128| {
            let numbers = first
                .split_ascii_whitespace()
                .filter(|it| integer(it).is_some());
            for token in numbers.take(32) {
                let at = token.as_ptr() as usize - first.as_ptr() as usize;
                let text = format!("{}{far}{}", &first[..at], &first[at + token.len()..]);
                if legal(format, &text)?.is_some() {
                    return Ok(true);
                }
            }
            anyhow::Ok(false)
        };
        let tokens = || starts.iter().flat_map(|it| it.split_ascii_whitespace());
        // Digits that are too many for a number, or that start with 0, are a word of the problem's.
        let has_digit_words = tokens().any(|it| is_digits(it) && integer(it).is_none());
        Ok(Self {
            // A source does not show its lower limits so plainly, so the validator is asked for them.
            floor: match accepts_anywhere(-2 * ceiling - 2)? {
                true => tokens().filter_map(integer).min().unwrap_or(0),
                false => -ceiling,
            },
            is_lax: !has_digit_words && accepts_anywhere(2 * ceiling + 2)?,
            starts,
            stated,
            limits,
        })
    }

    /// The case with this edited text, if that is known to be legal.
    fn legal(&self, format: &dyn Format, text: &str) -> Result<Option<Case>> {
        let is_far =
            |token: &str| is_digits(token) && integer(token).is_none_or(|it| it != self.clamp(it));
        match self.is_lax && text.split_ascii_whitespace().any(is_far) {
            true => Ok(None),
            false => legal(format, text),
        }
    }

    fn start(&self, rng: &mut Rng) -> &str {
        &self.starts[rng.below(self.starts.len())]
    }

    fn clamp(&self, number: i128) -> i128 {
        (number.min(self.limits[self.limits.len() - 1])).max(self.floor)
    }

    /// A small number, or one that may be a limit.
    fn number(&self, rng: &mut Rng) -> i128 {
        match rng.chance(60) {
            true => self.clamp(rng.below(13) as i128),
            false => rng.pick(&self.limits),
        }
    }
}

/// The case with this text, if that is legal.
fn legal(format: &dyn Format, text: &str) -> Result<Option<Case>> {
    Cancellation::start().check()?;
    let case = (Text::new("", text).ok()).and_then(|it| format.read_unchecked(&it));
    match case {
        Some(case) if format.admits(&case)? => Ok(Some(case)),
        _ => Ok(None),
    }
}

/// An input with only the last of this one's tests, if it seems to have several.
fn last_test(text: &str) -> Option<String> {
    let page = TokenPage::new(text);
    let first = counts::find(&page)
        .into_iter()
        .find_map(|it| match &it.targets[..] {
            [CountedPart::Tests(starts)] => Some(starts[it.value - 1]),
            _ => None,
        })?;
    let lines = page.lines[first..].iter().map(|it| it.join(" ") + "\n");
    Some(format!("1\n{}", String::from_iter(lines)))
}

/// Whether the token has only digits, after any sign.
fn is_digits(token: &str) -> bool {
    let digits = token.strip_prefix('-').unwrap_or(token);
    !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit())
}

fn shuffle<T>(items: &mut [T], rng: &mut Rng) {
    (1..items.len()).for_each(|last| items.swap(last, rng.below(last + 1)));
}
