use sharkfuzz_problems::Answer;
use sharkfuzz_problems::blizzard::Input;

use super::{Model, Rounds, rows};

const MODEL: Model<Input> = Model {
    problem: "blizzard",
    play: model,
};

/// The board's index of cells 1, 2, 3, ...
fn spiral(side: usize) -> Vec<usize> {
    let headings = [-1, side as isize, 1, -(side as isize)];
    let steps = (0..).flat_map(|leg| std::iter::repeat_n(headings[leg % 4], leg / 2 + 1));
    let mut at = side * side / 2;
    let step = |step| {
        at = at.strict_add_signed(step);
        at
    };
    steps.take(side * side - 1).map(step).collect()
}

fn model(case: &Input) -> (Rounds, Answer) {
    let (side, mut cells) = (case.side, case.cells.to_vec());
    let spiral = spiral(side);
    let (mut rounds, mut score) = (Rounds::new(), 0);
    for spell in &case.spells {
        let step = [-(side as isize), side as isize, -1, 1][usize::from(spell.direction) - 1];
        for distance in 1..=isize::from(spell.distance) {
            cells[(side * side / 2).strict_add_signed(step * distance)] = 0;
        }
        let mut line: Vec<i8> = spiral
            .iter()
            .map(|&at| cells[at])
            .filter(|&cell| cell != 0)
            .collect();
        loop {
            let (long, short): (Vec<_>, Vec<_>) =
                line.chunk_by(i8::eq).partition(|run| run.len() >= 4);
            if long.is_empty() {
                break;
            }
            score += long
                .concat()
                .into_iter()
                .map(|marble| marble as u32)
                .sum::<u32>();
            line = short.concat();
        }
        let mut pairs = line
            .chunk_by(i8::eq)
            .flat_map(|run| [run.len() as i8, run[0]]);
        spiral
            .iter()
            .for_each(|&at| cells[at] = pairs.next().unwrap_or(0));
        rounds.push((cells.clone(), score));
    }
    (rounds, Answer(score.into(), None))
}

/// A board with `marble(place)` on each place of the line, and one spell after another.
fn input(side: usize, marble: impl Fn(usize) -> i8, spells: &[(u8, usize)]) -> String {
    let mut cells = vec![0; side * side];
    for (place, at) in spiral(side).into_iter().enumerate() {
        cells[at] = marble(place);
    }
    let board = rows(side, |row, column| cells[row * side + column]);
    let lines: String = spells.iter().map(|(d, s)| format!("{d} {s}\n")).collect();
    format!("{side} {}\n{board}{lines}", spells.len())
}

#[test]
fn every_shape_on_every_side() {
    MODEL.check_every_shape_on_every_side();
}

#[test]
fn small_and_long_games() {
    MODEL.check_small_and_long_games();
}

#[test]
fn the_smallest_inputs() {
    MODEL.check_smallest(13, 3);
}

#[test]
fn a_spell_worked_on_paper() {
    // 3 3 1 1 [2] 1 1 2 loses the 2 on the right, then its four 1s. 3 3 2 becomes 2 3 1 2.
    let (rounds, score) = MODEL.check_text("3 1\n2 1 1\n3 0 2\n3 1 1\n4 1\n");
    assert_eq!(rounds, [(vec![0, 0, 0, 2, 0, 0, 3, 1, 2], 4)]);
    assert_eq!(score.0, 4);
}

#[test]
fn an_empty_line_is_shown_after_every_spell() {
    let (rounds, _) = MODEL.check_text(&input(3, |_| 0, &[(1, 1), (3, 1)]));
    assert_eq!(rounds, [(vec![0; 9], 0), (vec![0; 9], 0)]);
}

#[test]
fn a_line_may_end_anywhere_in_a_block() {
    for (side, run) in [(11, 1), (11, 3), (13, 1), (13, 2), (49, 1), (49, 3)] {
        let full: usize = side * side - 1;
        for count in (0..=full).filter(|count| count < &200 || full - count < 70) {
            let marble = |place| {
                if place < count {
                    1 + (place / run % 3) as i8
                } else {
                    0
                }
            };
            MODEL.check_text(&input(side, marble, &[(1, side / 2), (3, 1)]));
        }
    }
}

#[test]
fn every_seam_may_explode_at_once() {
    // Three 1s and a 2 in turn: wherever a 2 is hit, the 1s on both sides meet.
    for shift in 0..4 {
        for direction in 1..=4 {
            let marble = |place: usize| {
                if (place + shift).is_multiple_of(4) {
                    2
                } else {
                    1
                }
            };
            MODEL.check_text(&input(49, marble, &[(direction, 24); 3]));
        }
    }
}

#[test]
fn one_run_may_span_several_seams() {
    // Three chains of five waves end together, and leave twelve 1s in a row. The hits are in brackets.
    let line = "232323 [2] 111 222 33 22 33 22 [1] 22 33 22 33 2 \
                111 22 33 22 33 22 [1] 222 333 222 333 22 \
                111 22 33 222 333 222 [1] 22 33 22 33 22 111";
    let marbles: Vec<_> = line
        .chars()
        .filter_map(|digit| digit.to_digit(10))
        .collect();
    let marble = |place| marbles.get(place).map_or(0, |&marble: &u32| marble as i8);
    let (_, score) = MODEL.check_text(&input(11, marble, &[(1, 4)]));
    assert_eq!(score.0, 48 + 58 + 55 + 12);
}
