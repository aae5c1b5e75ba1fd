//! Shrinking passes that know a game. A description can only cut rows and lower values. These passes
//! crop a board or start from a later round.

use sharkfuzz_describe::{Instance, Numbers, Pass, chunks};
use sharkfuzz_problems::{ProblemInput, blizzard, firestorm, middle_school};
use sharkfuzz_reference::{Log, Play};

use crate::constraints::spiral;
use crate::shapes::{Dims, board};

pub(crate) fn middle_school(instance: &Instance) -> Vec<Pass<'_, Numbers>> {
    let middle_school::Input {
        side,
        colours,
        cells,
    } = ProblemInput::new(instance.fields());
    let crop = move |&(kept, top, left): &(usize, usize, usize)| {
        let cell = |row, column| i32::from(cells[(top + row) * side + left + column]);
        Some(board(
            [kept as i32, colours.into()],
            Dims {
                side: kept,
                steps: 0,
            },
            cell,
        ))
    };
    let blacken = |cells: &std::ops::Range<usize>| {
        let mut numbers = instance.numbers();
        numbers[2..][cells.clone()].fill(middle_school::BLACK.into());
        Some(numbers)
    };
    vec![
        Pass::over(windows(side, 1..side), crop).named("crop"),
        Pass::over(chunks(side * side), blacken).named("blacken cells"),
    ]
}

pub(crate) fn blizzard(instance: &Instance) -> Vec<Pass<'_, Numbers>> {
    let input = || blizzard::Input::new(instance.fields());
    let (side, marbles) = (input().side, spiral::marbles(input().side, &input().cells));
    let without = move |side: usize, cut: std::ops::Range<usize>| {
        let input = input();
        let mut marbles = spiral::marbles(input.side, &input.cells);
        marbles.drain(cut);
        Some(spiral::numbers(side, marbles, &input.spells))
    };
    // A smaller board keeps the start of the line, or its end.
    let crops = (3..side).step_by(2).flat_map(|side| {
        [0, marbles.len().saturating_sub(side * side - 1)].map(|dropped| (side, dropped))
    });
    let resume = move |&rounds: &usize| {
        let marbles = spiral::marbles(side, &board_after(&input(), rounds));
        Some(spiral::numbers(side, marbles, &input().spells[rounds..]))
    };
    vec![
        Pass::over(crops, move |&(side, dropped)| without(side, 0..dropped)).named("crop"),
        Pass::over(skipped_rounds(input().spells.len()), resume).named("play forward"),
        Pass::over(chunks(marbles.len()), move |cut| without(side, cut.clone()))
            .named("drop marbles"),
    ]
}

pub(crate) fn firestorm(instance: &Instance) -> Vec<Pass<'_, Numbers>> {
    let input = || firestorm::Input::new(instance.fields());
    let (side, steps) = (input().side, input().levels.len());
    // With a stride of 2 this is a scale model: every other cell, and every level one lower.
    let crop = move |(kept, top, left): (usize, usize, usize), stride: usize| {
        let firestorm::Input { cells, levels, .. } = input();
        let cell =
            |row, column| i32::from(cells[(top + stride * row) * side + left + stride * column]);
        let mut numbers = board(
            [kept.ilog2() as i32, steps as i32],
            Dims { side: kept, steps },
            cell,
        );
        numbers.extend(
            levels
                .iter()
                .map(|&level| i32::from(level) + 1 - stride as i32),
        );
        Some(numbers)
    };
    let resume = move |&rounds: &usize| {
        let numbers = instance.numbers();
        let (first_line, levels) = (
            [numbers[0], (steps - rounds) as i32],
            &numbers[2 + side * side..],
        );
        Some(
            [
                &first_line,
                &*board_after(&input(), rounds),
                &levels[rounds..],
            ]
            .concat(),
        )
    };
    let smaller = (2..side.ilog2()).map(|exponent| 1 << exponent);
    vec![
        Pass::over(windows(side, smaller), move |&window| crop(window, 1)).named("crop"),
        Pass::over(skipped_rounds(steps), resume).named("play forward"),
        Pass::new(usize::from(side > 4), move |_| crop((side / 2, 0, 0), 2)).named("scale down"),
    ]
}

/// The side, top and left of squares at the corners, the middles of the edges and the centre.
fn windows(
    side: usize,
    smaller: impl Iterator<Item = usize>,
) -> impl Iterator<Item = (usize, usize, usize)> {
    smaller.flat_map(move |kept| {
        let starts = [0, side - kept, (side - kept) / 2];
        starts
            .into_iter()
            .flat_map(move |top| starts.map(|left| (kept, top, left)))
    })
}

/// How many rounds to skip: all but one, then half of that, and so on down to one.
fn skipped_rounds(rounds: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(rounds - 1), |it| Some(it / 2)).take_while(|&it| it > 0)
}

fn board_after<P: Play>(input: &P, rounds: usize) -> Vec<i32> {
    let (mut done, mut cells) = (0, Vec::new());
    input.play(
        P::RIGHT,
        &mut Log::Rounds(&mut |round| {
            done += 1;
            if done == rounds {
                cells = round.values.to_vec();
            }
        }),
    );
    cells
}
