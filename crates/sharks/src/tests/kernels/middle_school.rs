use sharkfuzz_problems::Answer;
use sharkfuzz_problems::middle_school::{BLACK, EMPTY, Input, RAINBOW};

use super::{Model, Rounds, region, rows};

const MODEL: Model<Input> = Model {
    problem: "middle_school",
    play: model,
};

fn model(case: &Input) -> (Rounds, Answer) {
    let (side, mut cells) = (case.side, case.cells.to_vec());
    let (mut rounds, mut score) = (Rounds::new(), 0);
    while let Some(group) = best_group(&cells, side) {
        score += group.len().pow(2) as u32;
        group.into_iter().for_each(|at| cells[at] = EMPTY);
        fall(&mut cells, side);
        cells = (0..cells.len())
            .map(|at| cells[at % side * side + side - 1 - at / side])
            .collect();
        fall(&mut cells, side);
        rounds.push((cells.clone(), score));
    }
    (rounds, Answer(score.into(), None))
}

fn best_group(cells: &[i8], side: usize) -> Option<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut grouped = vec![false; cells.len()];
    for anchor in 0..cells.len() {
        if cells[anchor] > RAINBOW && !grouped[anchor] {
            let group = region(anchor, side, |at| {
                [cells[anchor], RAINBOW].contains(&cells[at])
            });
            group.iter().for_each(|&at| grouped[at] = true);
            groups.push(group);
        }
    }
    let rainbows = |group: &[usize]| group.iter().filter(|&&at| cells[at] == RAINBOW).count();
    groups
        .into_iter()
        .filter(|group| group.len() >= 2)
        .max_by_key(|group| (group.len(), rainbows(group), group[0]))
}

fn fall(cells: &mut [i8], side: usize) {
    for mut at in (0..cells.len()).rev() {
        while cells[at] >= RAINBOW && cells.get(at + side) == Some(&EMPTY) {
            cells.swap(at, at + side);
            at += side;
        }
    }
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
    MODEL.check_smallest(6, 5);
    MODEL.check_smallest(11, 2);
}

#[test]
fn a_round_worked_on_paper() {
    let (rounds, score) = MODEL.check_text("3 3\n2 3 -1\n1 0 3\n-1 1 2\n");
    // The 1s and the 3s tie but for their anchors, and that of the 1s is in the lower row.
    assert_eq!(
        rounds[0],
        (vec![BLACK, EMPTY, 2, EMPTY, 3, 3, EMPTY, 2, BLACK], 9)
    );
    // Then the 3s go, and the 2s meet on the floor.
    assert_eq!(score.0, 9 + 4 + 4);
}

#[test]
fn a_full_board_is_one_group_unless_it_is_all_rainbows() {
    let score =
        |cell: fn(usize, usize) -> i8| MODEL.check_text(&format!("20 5\n{}", rows(20, cell))).1.0;
    assert_eq!(score(|_, _| 5), 160_000);
    assert_eq!(
        score(|row, column| i8::from((row, column) == (19, 19))),
        160_000
    );
    assert_eq!(score(|_, _| RAINBOW), 0);
    assert_eq!(score(|_, _| BLACK), 0);
}

#[test]
fn groups_do_not_wrap_round_an_edge() {
    let corners = |row, column| {
        if row % 19 == 0 && column % 19 == 0 {
            1
        } else {
            BLACK
        }
    };
    assert_eq!(
        MODEL
            .check_text(&format!("20 1\n{}", rows(20, corners)))
            .1
            .0,
        0
    );
}
