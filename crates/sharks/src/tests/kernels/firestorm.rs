use sharkfuzz_problems::Answer;
use sharkfuzz_problems::firestorm::Input;

use super::{Model, Rounds, neighbours, region, rows};

const MODEL: Model<Input> = Model {
    problem: "firestorm",
    play: model,
};

fn model(case: &Input) -> (Rounds, Answer) {
    let (side, mut cells) = (case.side, case.cells.to_vec());
    let mut rounds = Rounds::new();
    for &level in &case.levels {
        let (width, mut turned) = (1 << level, cells.clone());
        for (at, &amount) in cells.iter().enumerate() {
            let (row, column) = (at / side, at % side);
            let (i, j) = (row % width, column % width);
            turned[(row - i + j) * side + column - j + width - 1 - i] = amount;
        }
        for (at, amount) in cells.iter_mut().enumerate() {
            let icy = neighbours(at, side).filter(|&at| turned[at] > 0).count();
            *amount = turned[at] - i8::from(turned[at] > 0 && icy < 3);
        }
        rounds.push((cells.clone(), 0));
    }
    let ice: u32 = cells.iter().map(|&amount| amount as u32).sum();
    let mut largest = 0;
    for start in 0..cells.len() {
        if cells[start] > 0 {
            let found = region(start, side, |at| cells[at] > 0);
            largest = largest.max(found.len() as u32);
            found.into_iter().for_each(|at| cells[at] = 0);
        }
    }
    (rounds, Answer(ice.into(), Some(largest.into())))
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
    MODEL.check_smallest(19, 2);
}

#[test]
fn a_level_worked_on_paper() {
    let (rounds, answer) = MODEL.check_text("2 1\n2 3 0 0\n4 5 0 0\n0 0 0 0\n0 0 1 9\n1\n");
    let after = vec![3, 1, 0, 0, 4, 2, 0, 0, 0, 0, 0, 0, 0, 0, 8, 0];
    assert_eq!(rounds, [(after, 0)]);
    assert_eq!(answer, Answer(18, Some(4)));
}

#[test]
fn the_most_ice_the_least_and_the_most_regions() {
    let answer = |cell: fn(usize, usize) -> i8| {
        let Answer(ice, region) = MODEL.check_text(&format!("6 1\n{}6\n", rows(64, cell))).1;
        (ice, region.unwrap())
    };
    assert_eq!(answer(|_, _| 100), (409_600 - 4, 4096));
    assert_eq!(answer(|_, _| 0), (0, 0));
    assert_eq!(
        answer(|row, column| (row + column) as i8 % 2 * 2),
        (2048, 1)
    );
}
