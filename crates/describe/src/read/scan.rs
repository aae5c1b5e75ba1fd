//! Reads integers in the form that nearly all inputs have: digits, with single spaces between them.
//! These functions stop at anything else, and the general reader takes over from there.

use std::ops::RangeInclusive;

/// The integer that is the first word, and its length, if it has at most 16 digits.
#[inline(always)]
pub(super) fn number(text: &[u8]) -> Option<(i64, usize)> {
    let sign = usize::from(text.first() == Some(&b'-'));
    let (mut value, mut length) = digits(text, sign);
    if length == 8 {
        let (low, more) = digits(text, sign + 8);
        (value, length) = (value * 10_i64.pow(more as u32) + low, 8 + more);
    }
    let is_word = length > 0 && text.get(sign + length).is_none_or(|&next| next == b' ');
    is_word.then_some((if sign == 0 { value } else { -value }, sign + length))
}

/// The value of the digits from `start` on, up to 8 of them, and how many they are. The lengths of
/// numbers are hard to predict, so all 8 bytes are worked on at once and with no branch.
#[inline(always)]
fn digits(text: &[u8], start: usize) -> (i64, usize) {
    let rest = &text[start..];
    let short = || {
        rest.iter()
            .rev()
            .fold(0, |word, &byte| word << 8 | u64::from(byte))
    };
    let word = rest
        .first_chunk()
        .map_or_else(short, |&it| u64::from_le_bytes(it));
    let word = word ^ u64::from_le_bytes([b'0'; 8]);
    // The sum sets the top bit of each byte that is above 9.
    let others = (word.wrapping_add(0x7676_7676_7676_7676) | word) & 0x8080_8080_8080_8080;
    let length = others.trailing_zeros() / 8;
    let word = word.unbounded_shl(64 - 8 * length);
    // Each step joins neighbours: digits to pairs, pairs to fours, and fours to the whole.
    let word = word.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let word = word.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    (
        (word.wrapping_mul(10_000 << 32 | 1) >> 32) as i64,
        length as usize,
    )
}

/// Appends up to `most` integers, as long as they are legal, and returns how many bytes they took.
pub(super) fn list(
    text: &[u8],
    legal: RangeInclusive<i64>,
    most: usize,
    values: &mut Vec<i128>,
) -> usize {
    if text.len() / 2 + 1 == most && single_digits(text, &legal, values) {
        return text.len();
    }
    let (mut end, last) = (0, values.len().saturating_add(most));
    let mut take = |start: usize| {
        let (value, length) = number(&text[start..]).filter(|it| legal.contains(&it.0))?;
        values.push(value.into());
        end = start + length;
        (values.len() < last).then_some(())
    };
    // The spaces are found first, so that the processor can work on several numbers at a time.
    let mut starts = 1;
    for (first, block) in (0..).step_by(64).zip(text.chunks(64)) {
        let spaces = spaces(block);
        starts |= spaces << 1;
        while starts != 0 {
            if take(first + starts.trailing_zeros() as usize).is_none() {
                return end;
            }
            starts &= starts - 1;
        }
        starts = spaces >> 63;
    }
    end
}

/// A bit for each space among up to 64 bytes.
fn spaces(block: &[u8]) -> u64 {
    let mut is_space = [0; 64];
    is_space
        .iter_mut()
        .zip(block)
        .for_each(|(it, &byte)| *it = u8::from(byte == b' '));
    // The product gathers the lowest bit of each of 8 bytes in the top byte.
    let bits =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    is_space
        .as_chunks()
        .0
        .iter()
        .rev()
        .fold(0, |all, it| all << 8 | bits(it))
}

/// Appends a whole line of legal one-digit numbers, or nothing. The compiler checks many at a time.
fn single_digits(text: &[u8], legal: &RangeInclusive<i64>, values: &mut Vec<i128>) -> bool {
    let (pairs, &[last]) = text.as_chunks() else {
        return false;
    };
    // A digit and a space give the digit's value, and any other two bytes give over 9.
    let value = |pair: &[u8; 2]| u16::from_le_bytes(*pair) ^ u16::from_le_bytes(*b"0 ");
    let last = value(&[last, b' ']);
    let (low, high) = pairs
        .iter()
        .map(value)
        .fold((last, last), |(low, high), it| (low.min(it), high.max(it)));
    let are_legal = high <= 9 && legal.contains(&low.into()) && legal.contains(&high.into());
    if are_legal {
        values.extend(pairs.iter().map(|it| i128::from(value(it))));
        values.push(last.into());
    }
    are_legal
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_lines_are_read_and_none_is_misread() {
        const PARTS: [&str; 10] = [" ", "-", "+", "0", "1", "27", "7654321", "9", "é", ":"];
        for (code, most) in (0..100_000u32).flat_map(|code| [1, 2, 3].map(|it| (code, it))) {
            let line = String::from_iter(
                code.to_string()
                    .bytes()
                    .map(|it| PARTS[usize::from(it - b'0')]),
            );
            let legal = -30..=i64::MAX;
            let is_usual =
                |word: &&str| !word.starts_with('+') && word.trim_start_matches('-').len() <= 16;
            let words = Vec::from_iter(line.split(' ').take(most).take_while(is_usual));
            let plainly = words
                .iter()
                .map_while(|it| it.parse().ok().filter(|it| legal.contains(it)));
            let (plainly, mut values) = (
                Vec::from_iter(plainly.map(|it: i64| i128::from(it))),
                Vec::new(),
            );
            let end = list(line.as_bytes(), legal, most, &mut values);
            assert_eq!(
                (&line[..end], values),
                (&*words[..plainly.len()].join(" "), plainly),
                "{line:?}"
            );
        }
    }

    #[test]
    fn a_number_may_lie_anywhere_in_a_block() {
        for first in 0..70 {
            let wanted =
                Vec::from_iter((first..first + 90).map(|it: i128| it * it * it % 2001 - 99));
            let (line, mut values) = (
                Vec::from_iter(wanted.iter().map(i128::to_string)).join(" "),
                Vec::new(),
            );
            assert_eq!(
                list(line.as_bytes(), -99..=9999, 90, &mut values),
                line.len()
            );
            assert_eq!(values, wanted);
        }
    }
}
