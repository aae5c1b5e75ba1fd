use sharkfuzz_problems::firestorm::Input;

use super::regions::flood;
use super::solver::{self, Moment, RIGHT};
use crate::Signals;
use crate::grid::{self, Grid, SIDES};
use crate::signals::phrases;

phrases!(Event {
    LevelZero: "a level is 0",
    LevelOne: "a level is 1",
    HighLevel: "a level is 2 or more",
    WholeBoard: "a level turns the whole board",
    StartsBare: "there is no ice at the start",
    HasHole: "a cell without ice is there at a melting",
    InnerMelt: "a cell away from the edge melts",
    Vanishes: "a cell's last ice melts",
    SavesNeighbour: "a cell melts away beside one that has just three icy neighbours",
    EndsBare: "no ice is left",
    EndsSolid: "every cell is icy at the end",
    LoneCell: "the largest region is one cell",
    SeveralRegions: "several regions are left",
    LargestIsNotFirst: "the largest region is not the first in reading order",
    LargestIsNotLast: "the largest region is not the last in reading order",
});

phrases!(Count {
    Region: "cells in the largest region",
    Regions: "regions",
    Ice: "ice left",
    Melting: "cells melting in a round",
    LastMelt: "rounds in which ice melts",
    Queue: "cells waiting in a flood's queue",
});

/// Plays by the rules, notes what happens, and returns the answer.
pub(super) fn observe(input: &Input, signals: &mut Signals) -> (i64, i64) {
    signals.note(Event::StartsBare, input.cells.iter().all(|&ice| ice == 0));
    let mut round = 0;
    let answer = solver::play(input, &RIGHT, |moment, graph| match moment {
        Moment::Rotated(level) => {
            round += 1;
            signals.note(
                [Event::LevelZero, Event::LevelOne, Event::HighLevel][usize::from(level.min(2))],
                true,
            );
            signals.note(Event::WholeBoard, 1 << level == graph.len());
            let melting = note_coming_melt(signals, graph);
            signals.raise(Count::Melting, melting);
            signals.raise(Count::LastMelt, if melting > 0 { round } else { 0 });
        }
        Moment::Melted => {}
        Moment::Ended => note_regions(signals, graph),
    });
    signals.raise(Count::Ice, answer.0 as usize);
    answer
}

/// Notes the melting that is about to happen, and returns how many cells will melt.
fn note_coming_melt(signals: &mut Signals, graph: &Grid) -> usize {
    let (side, mut melting) = (graph.len(), 0);
    for (x, y) in grid::cells(side) {
        signals.note(Event::HasHole, graph[x][y] == 0);
        if graph[x][y] == 0 || solver::ice3(graph, (x, y)) >= 3 {
            continue;
        }
        melting += 1;
        signals.note(Event::InnerMelt, x.min(y) > 0 && x.max(y) < side - 1);
        if graph[x][y] == 1 {
            let mut around = SIDES
                .iter()
                .filter_map(|&step| grid::step(side, (x, y), step));
            signals.note(Event::Vanishes, true);
            signals.note(
                Event::SavesNeighbour,
                around.any(|cell| solver::ice3(graph, cell) == 3),
            );
        }
    }
    melting
}

fn note_regions(signals: &mut Signals, graph: &Grid) {
    let (regions, longest_queue) = flood(graph, &SIDES);
    signals.raise(Count::Queue, longest_queue);
    let sizes: Vec<usize> = regions.iter().map(Vec::len).collect();
    let largest = sizes.iter().copied().max().unwrap_or(0);
    signals.note(Event::EndsBare, largest == 0);
    signals.note(Event::EndsSolid, largest == graph.len().pow(2));
    signals.note(Event::LoneCell, largest == 1);
    signals.note(Event::SeveralRegions, sizes.len() > 1);
    signals.note(
        Event::LargestIsNotFirst,
        sizes.first().is_some_and(|&size| size < largest),
    );
    signals.note(
        Event::LargestIsNotLast,
        sizes.last().is_some_and(|&size| size < largest),
    );
    signals.raise(Count::Region, largest);
    signals.raise(Count::Regions, sizes.len());
}
