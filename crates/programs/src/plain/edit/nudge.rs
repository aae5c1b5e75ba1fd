//! The smallest edits, which keep whatever else holds an input together.

use sharkfuzz_describe::Rng;

use super::Material;
use crate::plain::infer::page::TokenPage;
use crate::plain::tokens::integer;

/// The text with one token, letter or line changed, unless it has no token.
pub(super) fn nudge(text: &str, material: &Material, rng: &mut Rng) -> Option<String> {
    let mut page = TokenPage::new(text);
    let tokens = Some(Vec::from_iter(page.spots())).filter(|it| !it.is_empty())?;
    let (((line, place), old), ((other_line, _), other)) = (rng.pick(&tokens), rng.pick(&tokens));
    let new = match integer(old).filter(|_| rng.chance(90)) {
        _ if rng.chance(20) => other.to_owned(),
        Some(number) => material.clamp(near(number, material, rng)).to_string(),
        None => respelled(old, other, rng),
    };
    let lines = &mut page.lines;
    match rng.below(16) {
        0 => lines.swap(line, other_line),
        1 => lines[line] = lines[other_line].clone(),
        2 => {
            let other_place = rng.below(lines[line].len());
            lines[line].swap(place, other_place);
        }
        3 => lines[line].insert(place, &new),
        4 => _ = lines[line].remove(place),
        // Equal tokens may have to stay equal.
        5 | 6 => (lines.iter_mut().flatten().filter(|it| **it == old)).for_each(|it| *it = &new),
        _ => lines[line][place] = &new,
    }
    Some(lines.iter().map(|it| it.join(" ") + "\n").collect())
}

fn near(number: i128, material: &Material, rng: &mut Rng) -> i128 {
    let scale = usize::try_from(number.abs())
        .unwrap_or(usize::MAX)
        .min(1 << 62);
    match rng.below(8) {
        0..3 => number + rng.pick(&[-2, -1, -1, 1, 1, 2]),
        3 => -number,
        4 | 5 => rng.below(2 * scale + 3) as i128,
        _ => material.number(rng) - rng.pick(&[0, 0, 1]),
    }
}

/// The word with one letter changed, added, dropped or moved. A new letter is one of `other`, or next to it.
fn respelled(word: &str, other: &str, rng: &mut Rng) -> String {
    let (mut letters, known) = (
        Vec::from_iter(word.chars()),
        rng.pick(&Vec::from_iter(other.chars())),
    );
    let next = char::from_u32(u32::from(known).wrapping_add_signed(rng.pick(&[-1, 0, 0, 1])));
    let new = next.filter(|it| it.is_ascii_alphanumeric() && known.is_ascii_alphanumeric());
    let (place, other_place) = (rng.below(letters.len()), rng.below(letters.len()));
    match rng.below(6) {
        0 => letters.insert(place, new.unwrap_or(known)),
        1 if letters.len() > 1 => _ = letters.remove(place),
        2 => letters.swap(place, other_place),
        _ => letters[place] = new.unwrap_or(known),
    }
    letters.into_iter().collect()
}
