use sharkfuzz_problems::middle_school::Input;

use super::solver::{self, Group, Moment, Steps};
use crate::Frame;
use crate::grid::{self, counted};

pub(super) fn tell(input: &Input, steps: &Steps, tell: &mut dyn FnMut(Frame)) -> i64 {
    let side = input.side;
    let mut frame = Frame::start(
        grid::nested(side, &input.cells).concat(),
        "-1 is a black block, 0 a rainbow, and the others are colours.",
    );
    tell(frame.clone());
    let mut choice = (String::new(), Vec::new());
    let score = solver::play(input, steps, |moment, table| {
        let (step, (reason, marks)) = match moment {
            Moment::Sorted(groups) => {
                frame.round += 1;
                let marks = groups[0]
                    .blocks
                    .iter()
                    .map(|&(x, y)| (x * side + y, table.block[x][y]));
                choice = (why_chosen(groups), marks.collect());
                return;
            }
            Moment::Removed => ("remove", std::mem::take(&mut choice)),
            Moment::Rotated => (
                "turn",
                (
                    "The board turns a quarter counter-clockwise.".into(),
                    Vec::new(),
                ),
            ),
            Moment::Fell | Moment::FellAgain => {
                let moved = frame.cells != table.block.concat();
                let reason = if moved {
                    "All but the black blocks fall."
                } else {
                    "Nothing can fall."
                };
                ("fall", (reason.into(), Vec::new()))
            }
        };
        frame = Frame {
            step,
            reason,
            marks,
            cells: table.block.concat(),
            score: table.score,
            ..frame
        };
        tell(frame.clone());
    });
    tell(frame.end("No group is left."));
    score
}

fn why_chosen(groups: &[Group]) -> String {
    let chosen = &groups[0];
    let why = match groups.get(1) {
        None => "is the only one",
        Some(rival) if rival.size != chosen.size => "is the largest",
        Some(rival) if rival.rainbows != chosen.rainbows => {
            "ties in size, and has the most rainbows"
        }
        Some(rival) if rival.blocks[0].0 != chosen.blocks[0].0 => {
            "ties in size and rainbows, and its anchor has the greatest row"
        }
        Some(_) => "ties in size, rainbows and row, and its anchor has the greatest column",
    };
    let (row, column) = chosen.blocks[0];
    format!(
        "The group at ({}, {}), of {} with {}, {why}: +{}.",
        row + 1,
        column + 1,
        counted(chosen.size, "block"),
        counted(chosen.rainbows, "rainbow"),
        chosen.size.pow(2),
    )
}
