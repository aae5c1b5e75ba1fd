use sharkfuzz_problems::blizzard::{Input, Spell};

use super::line::{self, Marble};
use super::solver::{self, Moment, Steps, Table};
use crate::Frame;
use crate::grid::counted;

/// Tells a play frame by frame. The solver never closes gaps, so the story closes them on a board
/// of its own.
pub(super) fn tell(input: &Input, steps: &Steps, tell: &mut dyn FnMut(Frame)) -> i64 {
    let legend = "The line of marbles starts left of the centre, and winds counter-clockwise.";
    let mut frame = Frame::start(Vec::new(), legend);
    let (mut before, mut round) = (Vec::new(), 0);
    let score = solver::play(input, steps, |moment, table| {
        round += usize::from(matches!(moment, Moment::Destroyed(_)));
        let marbles = line::marbles(table);
        let (gaps_open, marks) = without_lost(table, &before);
        let mut show = |step, reason, cells, marks| {
            frame = Frame {
                round,
                step,
                reason,
                cells,
                columns: input.side,
                marks,
                score: solver::answer(&table.boom),
            };
            tell(frame.clone());
        };
        let closed = laid(table, marbles.iter().map(|marble| marble.0));
        let (step, reason) = match moment {
            Moment::Started => ("start", legend.into()),
            Moment::Regrouped => ("rewrite", why_rewritten(table, &before)),
            Moment::Destroyed(spell) => ("spell", why_destroyed(spell, marks.len())),
            Moment::Exploded if marks.is_empty() => return,
            Moment::Exploded => ("explode", why_exploded(table, &before)),
        };
        if let Moment::Started | Moment::Regrouped = moment {
            show(step, reason, closed, Vec::new());
        } else {
            let has_gaps = gaps_open != closed;
            show(step, reason, gaps_open, marks);
            let reason = if has_gaps {
                "The marbles slide inward."
            } else {
                "There is no gap to close."
            };
            show("slide", reason.into(), closed, Vec::new());
        }
        before = marbles;
    });
    tell(frame.end("The last spell is done."));
    score
}

/// The values laid along the spiral, row by row.
fn laid(table: &Table, values: impl Iterator<Item = i32>) -> Vec<i32> {
    let side = table.beads.len();
    let mut cells = vec![0; side * side];
    for (&(x, y), value) in table.board.iter().zip(values) {
        cells[x * side + y] = value;
    }
    cells
}

fn is_lost(table: &Table, &(_, (x, y)): &Marble) -> bool {
    table.beads[x][y] == 0
}

/// The line as it was, with a gap and a mark for each marble that has gone since.
fn without_lost(table: &Table, before: &[Marble]) -> (Vec<i32>, Vec<(usize, i32)>) {
    let left = before
        .iter()
        .map(|marble| if is_lost(table, marble) { 0 } else { marble.0 });
    let lost = before
        .iter()
        .zip(&table.board)
        .filter(|(marble, _)| is_lost(table, marble));
    let marks = lost.map(|(marble, &(x, y))| (x * table.beads.len() + y, marble.0));
    (laid(table, left), marks.collect())
}

fn why_destroyed(
    Spell {
        direction,
        distance,
    }: Spell,
    destroyed: usize,
) -> String {
    let way = ["up", "down", "left", "right"][usize::from(direction) - 1];
    let (cells, marbles) = (
        counted(distance.into(), "cell"),
        counted(destroyed, "marble"),
    );
    format!(
        "The spell `{direction} {distance}` reaches {cells} {way} and destroys {marbles}, for no score."
    )
}

fn why_exploded(table: &Table, before: &[Marble]) -> String {
    let lost = line::runs(before).filter(|run| is_lost(table, &run[0]));
    let runs: Vec<(usize, i32)> = lost.map(|run| (run.len(), run[0].0)).collect();
    let gain: i32 = runs
        .iter()
        .map(|&(length, value)| length as i32 * value)
        .sum();
    match runs[..] {
        [(length, value)] => {
            format!("A run of {length} marbles of value {value} explodes: +{gain}.")
        }
        _ => format!(
            "{} runs of four or more explode at once: +{gain}.",
            runs.len()
        ),
    }
}

fn why_rewritten(table: &Table, before: &[Marble]) -> String {
    let runs = line::runs(before).count();
    match (2 * runs).saturating_sub(table.board.len()) {
        _ if runs == 0 => "An empty line stays empty.".into(),
        0 => format!(
            "Each run becomes its length and its value: {}.",
            counted(2 * runs, "marble")
        ),
        extra => format!(
            "Each run becomes its length and its value. The last {extra} marbles do not fit."
        ),
    }
}
