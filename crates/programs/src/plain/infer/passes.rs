//! Lists the shrinking passes of a plain input, and holds the simpler ones.

use std::ops::Range;
use std::rc::Rc;

use sharkfuzz_describe::{FEW, Pass, cuts, lower};
use sharkfuzz_engine::case::Case;

use super::page::{Spot, TokenPage};
use super::{counts, cut, graph};
use crate::plain::tokens::{Tokens, integer};

/// The passes for a text. Every text gets the same passes, in the same order.
pub(crate) fn passes(text: &str) -> Vec<Pass<'_, Case>> {
    let page = Rc::new(TokenPage::new(text));
    let counts = counts::find(&page);
    let mut count_spots: Vec<Spot> = counts
        .iter()
        .filter(|count| count.is_likely)
        .map(|count| count.spot)
        .collect();
    count_spots.dedup();
    // Whole tests go first, since each brings many counts of its own to guess at.
    let (tests, counts): (_, Vec<_>) = counts
        .into_iter()
        .partition(counts::GuessedCount::is_of_tests);
    let mut passes = vec![
        cut::pass(Rc::clone(&page), tests, Vec::new()).named("cut tests"),
        graph::pass(Rc::clone(&page), &counts).named("cut vertices"),
        cut::pass(Rc::clone(&page), counts, count_spots.clone()).named("cut items"),
        drop_lines(text).named("cut lines"),
        drop_pieces(Rc::clone(&page)).named("cut tokens and letters"),
    ];

    let numbers = |keep: &dyn Fn(Spot) -> bool| {
        let numbers = page.spots().filter(|&(spot, _)| keep(spot));
        let (spots, values): (Vec<Spot>, Vec<i128>) = numbers
            .filter_map(|(spot, token)| Some((spot, integer(token)?)))
            .unzip();
        let (page, spots) = (Rc::clone(&page), Rc::new(spots));
        (values, move |new| Some(page.with_numbers(&spots, new)))
    };
    let (values, rebuild) = numbers(&|spot| !count_spots.contains(&spot));
    passes.extend(lower::bulk(&values, rebuild));
    // In lines of a few numbers, each place has a meaning and a range of its own.
    for place in 0..4 {
        let (values, rebuild) = numbers(&|spot| {
            spot.0 > 0 && spot.1 == place && (2..=6).contains(&page.lines[spot.0].len())
        });
        passes.extend(lower::bulk(&values, rebuild));
    }
    let (values, rebuild) = numbers(&|_| true);
    passes.extend([
        lower::each(&values, rebuild.clone()),
        lower::pairs(&values, rebuild),
        simplify_letters(text).named("lower letters"),
    ]);
    passes
}

/// Drops whole lines, for inputs that run to the end of the file or to a closing line.
fn drop_lines(text: &str) -> Pass<'_, Case> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    Pass::over(cuts(lines.len(), FEW / 4), move |cut| {
        let case = Tokens::case(&[&lines[..cut.start], &lines[cut.end..]].concat().concat());
        (case.weight().numbers > 0).then_some(case)
    })
}

/// Drops tokens and letters, for lists and words whose length the input does not state.
fn drop_pieces(page: Rc<TokenPage<'_>>) -> Pass<'_, Case> {
    const PLACES: usize = 16;
    let mut pieces: Vec<(Spot, Range<usize>, bool)> = Vec::new();
    // The longest cut would leave little or nothing, and so is skipped.
    let partial_cuts = |length, most| cuts(length, most).into_iter().skip(1);
    let lines = page.lines.iter().enumerate();
    for (line, tokens) in lines.filter(|(_, tokens)| tokens.len() > 1).take(4) {
        pieces.extend(partial_cuts(tokens.len(), PLACES * 2).map(|cut| ((line, 0), cut, false)));
    }
    let words: Vec<_> = (page.spots())
        .filter(|(_, token)| token.len() > 1 && token.is_ascii())
        .filter(|(_, token)| token.len() > 4 || integer(token).is_none())
        .take(PLACES)
        .collect();
    for &(spot, word) in &words {
        pieces.extend(partial_cuts(word.len(), FEW / words.len()).map(|cut| (spot, cut, true)));
    }
    Pass::over(pieces, move |(chosen, cut, is_of_word)| {
        Some(page.rewritten(|spot, token, text| match is_of_word {
            true if spot == *chosen => text.extend([&token[..cut.start], &token[cut.end..]]),
            false if spot.0 == chosen.0 && cut.contains(&spot.1) => {}
            _ => text.push_str(token),
        }))
    })
}

/// Turns stretches of letters into the least letter that the input has.
fn simplify_letters(text: &str) -> Pass<'_, Case> {
    let words = text
        .split_ascii_whitespace()
        .filter(|token| integer(token).is_none());
    // A word is a slice of the text, so its address gives its place there.
    let places =
        words.flat_map(|word| (word.as_ptr().addr() - text.as_ptr().addr()..).zip(word.bytes()));
    let letters: Vec<(usize, u8)> = places.filter(|(_, byte)| byte.is_ascii()).collect();
    let mut kinds: Vec<u8> = (0..128)
        .filter(|kind| letters.iter().any(|(_, letter)| letter == kind))
        .collect();
    // The second least letter is tried too, since the least may be a wall or a mark that must occur
    // once.
    kinds.truncate(2);
    let stretches = cuts(letters.len(), FEW / 2).into_iter();
    let edits: Vec<_> = stretches
        .flat_map(|stretch| kinds.iter().map(move |&kind| (stretch.clone(), kind)))
        .collect();
    Pass::over(edits, move |(stretch, kind)| {
        let mut bytes = text.as_bytes().to_vec();
        for &(place, letter) in &letters[stretch.clone()] {
            bytes[place] = letter.min(*kind);
        }
        Some(Tokens::case(str::from_utf8(&bytes).ok()?))
    })
}
