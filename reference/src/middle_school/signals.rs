use sharkfuzz_problems::middle_school::Input;

use super::solver::{self, BLACK, EMPTY, Group, Moment, RAINBOW, RIGHT};
use crate::Signals;
use crate::grid::Grid;
use crate::signals::phrases;

phrases!(Event {
    NoGroup: "there is no group at the start",
    TieByRainbows: "a tie in size is settled by the rainbow count",
    TieByRow: "a tie is settled by the anchor's row",
    TieByColumn: "a tie is settled by the anchor's column",
    TieAgainstColumn: "a tie goes to the greater row although its column is smaller",
    TieOverlaps: "two tied groups span the same rows",
    TieWithRainbowFirst: "a tied group has a rainbow before its anchor",
    SharedRainbow: "the chosen group shares a rainbow with another",
    OneColouredBlock: "the chosen group has only one coloured block",
    RainbowFalls: "a rainbow falls",
    LongFall: "a block falls more than one cell",
    LandsOnBlack: "a block falls toward a black one",
    BlackHangs: "a black block has nothing beneath it",
    SecondFall: "blocks fall after the turn",
    Cleared: "every coloured block is removed",
});

phrases!(Count {
    Rounds: "rounds",
    Groups: "groups at one time",
    GroupSize: "blocks in a group",
    Rainbows: "rainbows in a group",
    Fall: "cells fallen",
    Score: "score",
    RivalSize: "blocks in the second-best group",
});

/// Plays by the rules, notes what happens, and returns the answer.
pub(super) fn observe(input: &Input, signals: &mut Signals) -> i64 {
    let (mut rounds, mut cleared) = (0, false);
    let score = solver::play(input, &RIGHT, |moment, table| match moment {
        Moment::Sorted(groups) => {
            rounds += 1;
            note_choice(signals, groups);
        }
        Moment::Removed => drop(note_coming_fall(signals, &table.block)),
        Moment::Rotated => {
            let falls = note_coming_fall(signals, &table.block);
            signals.note(Event::SecondFall, falls);
        }
        Moment::Fell => {}
        Moment::FellAgain => cleared = table.block.iter().flatten().all(|&cell| cell <= RAINBOW),
    });
    signals.note(Event::NoGroup, rounds == 0);
    signals.note(Event::Cleared, cleared);
    signals.raise(Count::Rounds, rounds);
    signals.raise(Count::Score, score as usize);
    score
}

fn note_choice(signals: &mut Signals, groups: &[Group]) {
    let chosen = &groups[0];
    let rainbows = &chosen.blocks[chosen.size - chosen.rainbows..];
    signals.raise(Count::Groups, groups.len());
    signals.raise(Count::GroupSize, chosen.size);
    signals.raise(
        Count::RivalSize,
        groups.get(1).map_or(0, |rival| rival.size),
    );
    signals.raise(Count::Rainbows, chosen.rainbows);
    signals.note(Event::OneColouredBlock, chosen.size == chosen.rainbows + 1);
    let shares = |other: &Group| {
        other.rainbows > 0
            && other
                .blocks
                .last()
                .is_some_and(|cell| rainbows.contains(cell))
    };
    signals.note(Event::SharedRainbow, groups[1..].iter().any(shares));

    let Some(rival) = groups.get(1).filter(|rival| rival.size == chosen.size) else {
        return;
    };
    if rival.rainbows != chosen.rainbows {
        return signals.note(Event::TieByRainbows, true);
    }
    let (anchor, rival_anchor) = (chosen.blocks[0], rival.blocks[0]);
    signals.note(Event::TieByRow, anchor.0 != rival_anchor.0);
    signals.note(Event::TieByColumn, anchor.0 == rival_anchor.0);
    signals.note(Event::TieAgainstColumn, anchor.1 < rival_anchor.1);
    signals.note(
        Event::TieOverlaps,
        rival.blocks.iter().any(|&cell| cell > anchor),
    );
    let rainbow_first = |group: &Group| group.blocks.iter().any(|&cell| cell < group.blocks[0]);
    signals.note(
        Event::TieWithRainbowFirst,
        rainbow_first(chosen) || rainbow_first(rival),
    );
}

/// Notes the fall that is about to happen, and returns whether any block will fall.
fn note_coming_fall(signals: &mut Signals, block: &Grid) -> bool {
    let mut longest = 0;
    for column in 0..block.len() {
        let (mut gap, mut above_black) = (0, false);
        for row in block.iter().rev() {
            match row[column] {
                EMPTY => gap += 1,
                BLACK => {
                    signals.note(Event::BlackHangs, gap > 0);
                    (gap, above_black) = (0, true);
                }
                cell => {
                    signals.note(Event::RainbowFalls, gap > 0 && cell == RAINBOW);
                    signals.note(Event::LandsOnBlack, gap > 0 && above_black);
                    longest = longest.max(gap);
                }
            }
        }
    }
    signals.note(Event::LongFall, longest > 1);
    signals.raise(Count::Fall, longest);
    longest > 0
}
