use sharkfuzz_problems::firestorm::Input;

use super::regions::regions;
use super::solver::{self, Moment, Steps};
use crate::Frame;
use crate::grid::{self, Grid, counted};

/// Tells a play frame by frame. This game keeps no score, so the frames carry the ice that is left,
/// and the last frame carries the size of the largest region.
pub(super) fn tell(input: &Input, steps: &Steps, tell: &mut dyn FnMut(Frame)) -> (i64, i64) {
    let start = grid::nested(input.side, &input.cells);
    let legend =
        "Each cell shows its ice. The score is the sum, and at the end the largest region.";
    let mut frame = Frame {
        score: solver::total_ice(&start),
        ..Frame::start(start.concat(), legend)
    };
    tell(frame.clone());
    solver::play(input, steps, |moment, graph| {
        let (cells, score) = (graph.concat(), solver::total_ice(graph));
        frame = match moment {
            Moment::Rotated(level) => {
                let reason = match 1 << level {
                    1 => "Level 0 moves nothing.".into(),
                    width => format!(
                        "Level {level} turns each {width}×{width} square a quarter clockwise."
                    ),
                };
                Frame {
                    round: frame.round + 1,
                    step: "turn",
                    reason,
                    cells,
                    columns: graph.len(),
                    marks: Vec::new(),
                    score,
                }
            }
            Moment::Melted => {
                let marks: Vec<_> = cells
                    .iter()
                    .copied()
                    .enumerate()
                    .filter(|&(at, ice)| ice != frame.cells[at])
                    .collect();
                let reason = format!(
                    "Ice with fewer than three icy neighbours loses 1: {}.",
                    counted(marks.len(), "cell")
                );
                Frame {
                    round: frame.round,
                    step: "melt",
                    reason,
                    cells,
                    columns: graph.len(),
                    marks,
                    score,
                }
            }
            Moment::Ended => {
                let score = (steps.total_ice)(graph);
                tell(Frame {
                    score,
                    ..frame
                        .clone()
                        .end("The sum of the ice is the first line of the answer.")
                });
                largest_region(graph, (steps.max_mass)(graph))
            }
        };
        tell(frame.clone());
    })
}

fn largest_region(graph: &Grid, size: i64) -> Frame {
    let regions = regions(graph);
    // A mistake may report a size that no region has, and then nothing is marked.
    let region = regions.iter().find(|region| region.len() as i64 == size);
    let marks = region
        .into_iter()
        .flatten()
        .map(|&(x, y)| (x * graph.len() + y, graph[x][y]));
    let reason = match regions.len() {
        0 => "There is no ice, so the second line is 0.".into(),
        count => format!(
            "The size of the largest of {} is the second line.",
            counted(count, "region")
        ),
    };
    Frame {
        round: 0,
        step: "region",
        reason,
        cells: graph.concat(),
        columns: graph.len(),
        marks: marks.collect(),
        score: size,
    }
}
