//! The passes for a value whose tape the layout cannot make. They edit bytes, with no idea of what those
//! mean.

use std::ops::Range;

use sharkfuzz_describe::{Pass, chunks};

use crate::value::scalar::below;

/// The most bytes that one small part of a value is taken to have.
const WIDEST: usize = 16;
/// How many bytes at each likely place may be the count of a list.
const COUNTS: usize = 4;

pub(crate) fn of_bytes(tape: &[u8]) -> Vec<Pass<'_, Vec<u8>>> {
    // Each of these passes has a number of edits for every place in the tape.
    let at_each_place = |count: usize, edit: fn(&[u8], usize, usize) -> Option<Vec<u8>>| {
        Pass::new(tape.len() * count, move |it| {
            edit(tape, it / count, it % count)
        })
    };
    let zeroed = |it: &Range<usize>| spliced(tape, it.clone(), &vec![0; it.len()]);
    vec![
        Pass::over(chunks(tape.len()), |it| spliced(tape, it.clone(), &[])),
        Pass::over(chunks(tape.len()), zeroed),
        at_each_place(WIDEST, |tape, at, it| {
            spliced(tape, at..at + WIDEST - it, &[])
        }),
        at_each_place(WIDEST * (2 * COUNTS + 1), cut_and_count_down),
        at_each_place(64 * 4, lower),
        // A byte is often taken modulo some number, and then a greater one may give a simpler value.
        at_each_place(256, |tape, at, byte| {
            spliced(tape, at..at + 1, &[byte as u8]).filter(|_| tape[at] > 0)
        }),
        at_each_place(WIDEST, swap),
    ]
}

fn spliced(tape: &[u8], stretch: Range<usize>, bytes: &[u8]) -> Option<Vec<u8>> {
    Some([tape.get(..stretch.start)?, bytes, tape.get(stretch.end..)?].concat())
}

/// Cuts an item, and lowers its list's count. That comes at the end of the tape, at its start, or just
/// before the item.
fn cut_and_count_down(tape: &[u8], at: usize, edit: usize) -> Option<Vec<u8>> {
    let mut bytes = spliced(tape, at..at + 1 + edit % WIDEST, &[])?;
    let count = match edit / WIDEST {
        0 => bytes.len().checked_sub(1)?,
        first @ ..=COUNTS => Some(first - 1).filter(|&it| it < at)?,
        back => at.checked_sub(back - COUNTS)?,
    };
    bytes[count] = bytes[count].checked_sub(1)?;
    Some(bytes)
}

/// Lowers a number of up to four bytes, the highest first as `int_in_range` reads them.
fn lower(tape: &[u8], at: usize, edit: usize) -> Option<Vec<u8>> {
    let width = 4 - edit / 64;
    let bytes = tape.get(at..at + width).filter(|it| it[0] > 0)?;
    let number = bytes.iter().fold(0, |sum, &it| sum << 8 | u128::from(it));
    let lower = below(number).get(edit % 64)?.to_be_bytes();
    spliced(tape, at..at + width, &lower[lower.len() - width..])
}

/// Swaps two stretches of one length. Past its end, a tape reads as zeros.
fn swap(tape: &[u8], at: usize, edit: usize) -> Option<Vec<u8>> {
    let (mut bytes, end) = (tape.to_vec(), at + 2 * (edit + 1));
    bytes.resize(tape.len().max(end), 0);
    bytes[at..end].rotate_left(edit + 1);
    Some(bytes)
}
