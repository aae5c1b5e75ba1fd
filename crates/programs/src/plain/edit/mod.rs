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
}

impl Material {
    fn new(starts: Vec<String>, stated: Vec<i128>, format: &dyn Format) -> Result<Self> {
        let ceiling = stated.iter().copied().max().unwrap_or(0).max(1);
        let round = (0..19).flat_map(|power| (1..10).map(move |it| it * 10_i128.pow(power)));
        let mut limits = Vec::from_iter(
            round
                .chain(stated.clone())
                .filter(|it| (1..=ceiling).contains(it)),
        );
        limits.sort_unstable();
        limits.dedup();

        // A source does not show its lower limits so plainly, so the validator is asked for them.
        let (first, far) = (&starts[0], (-2 * ceiling - 2).to_string());
        let numbers = first.split_ascii_whitespace();
        let mut floor = -ceiling;
        for token in numbers.filter(|it| integer(it).is_some()).take(32) {
            let at = token.as_ptr() as usize - first.as_ptr() as usize;
            let text = [&first[..at], &far, &first[at + token.len()..]].concat();
            if legal(format, &text)?.is_some() {
                let all = starts.iter().flat_map(|it| it.split_ascii_whitespace());
                floor = all.filter_map(integer).min().unwrap_or(0);
                break;
            }
        }
        Ok(Self {
            starts,
            stated,
            limits,
            floor,
        })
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

fn shuffle<T>(items: &mut [T], rng: &mut Rng) {
    (1..items.len()).for_each(|last| items.swap(last, rng.below(last + 1)));
}
