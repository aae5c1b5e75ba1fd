//! How a number is written. A decimal is held as an integer, in units of its last place.

use std::fmt::{self, Display};
use std::num::IntErrorKind;

/// The most decimal places. With more, 64 bits would have no room for a digit before the point.
pub(crate) const MOST_PLACES: u32 = 18;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Notation {
    /// How many digits follow the point.
    pub(crate) places: u32,
    /// The least number of digits before the point. Shorter numbers are padded with zeros.
    pub(crate) width: usize,
}

impl Notation {
    /// The value that is written as 1.
    pub(crate) fn unit(self) -> i128 {
        10_i128.pow(self.places)
    }

    pub(crate) fn show(self, value: i128) -> impl Display {
        fmt::from_fn(move |f| {
            if self == Self::default() {
                return value.fmt(f);
            }
            let (sign, unit) = (if value < 0 { "-" } else { "" }, self.unit());
            write!(f, "{sign}{:01$}", (value / unit).abs(), self.width)?;
            match self.places as usize {
                0 => Ok(()),
                places => write!(f, ".{:0places$}", (value % unit).abs()),
            }
        })
    }

    /// Parses a token. A decimal may have fewer places than are stated, or more if those are zeros.
    pub(crate) fn read(self, token: &str) -> Option<i128> {
        if self.places == 0 {
            return integer(token);
        }
        let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
        let is_number = token.contains(|it: char| it.is_ascii_digit())
            && fraction.bytes().all(|it| it.is_ascii_digit());
        let (fraction, places) = (fraction.trim_end_matches('0'), self.places as usize);
        (is_number && fraction.len() <= places)
            .then(|| integer(&format!("{whole}{fraction:0<places$}")))?
    }

    /// What [`Notation::read`] takes, in words.
    pub(crate) fn wanted(self) -> String {
        match self.places {
            0 => "an integer".to_owned(),
            1 => "a number with at most 1 decimal place".to_owned(),
            places => format!("a number with at most {places} decimal places"),
        }
    }
}

/// Parses an integer. A huge one saturates, so that the error calls it out of range and not
/// malformed.
fn integer(token: &str) -> Option<i128> {
    match token.parse::<i128>() {
        Ok(value) => Some(value),
        Err(error)
            if matches!(
                error.kind(),
                IntErrorKind::PosOverflow | IntErrorKind::NegOverflow
            ) =>
        {
            Some(i128::MAX)
        }
        // Web pages and word processors set the minus sign as U+2212.
        Err(_) => integer(&format!("-{}", token.strip_prefix('\u{2212}')?)),
    }
}
