use sharkfuzz_problems::blizzard::Input;

use super::line::{self, Marble, is_long};
use super::solver::{self, Moment, RIGHT, Table};
use crate::Signals;
use crate::signals::phrases;

phrases!(Event {
    StartsEmpty: "the board starts empty",
    StartsFull: "the board starts full",
    PastTheEnd: "a spell reaches past the last marble",
    Explosion: "a run explodes",
    RunOfFive: "a run of five or more explodes",
    FirstRun: "the line's first run explodes",
    LastRun: "the line's last run explodes",
    LastCell: "a run that ends on the spiral's last cell explodes",
    SeveralRuns: "several runs explode in one wave",
    AdjacentRuns: "two neighbouring runs explode in one wave",
    ChainsMeet: "at most three marbles lie between two runs that explode in one wave",
    SecondWave: "an explosion sets off another",
    FourWaves: "a chain has four waves",
    NoMarble: "no marble is left to rewrite",
    OneMarble: "one marble is left to rewrite",
    OneRun: "a single run is left to rewrite",
    Shorter: "the rewritten line is shorter than the old one",
    ExactFit: "the rewritten line fills the spiral exactly",
    Overflow: "the rewritten line overflows the spiral",
    ScoresAfterDraining: "a run explodes after the line was down to one run",
    ScoresAfterShorter: "a run explodes after a rewritten line was shorter",
    ScoresAfterOverflow: "a run explodes after the spiral overflowed",
});

phrases!(Count {
    Waves: "waves in a round",
    Runs: "runs in a wave",
    Rewritten: "marbles in a rewritten line",
    Exploded: "marbles exploded in a round",
    Score: "score",
    RunLength: "marbles in a run",
});

/// Plays by the rules, notes what happens, and returns the answer.
pub(super) fn observe(input: &Input, signals: &mut Signals) -> i64 {
    let (mut waves, mut exploded_before, mut length) = (0, 0, 0);
    let score = solver::play(input, &RIGHT, |moment, table| {
        let exploded: i64 = table.boom.iter().sum();
        match moment {
            Moment::Started => {
                length = line::marbles(table).len();
                signals.note(Event::StartsEmpty, length == 0);
                signals.note(Event::StartsFull, line::reaches_last_cell(table));
            }
            Moment::Destroyed(spell) => {
                let marbles = line::marbles(table);
                signals.note(
                    Event::PastTheEnd,
                    length - marbles.len() < spell.distance.into(),
                );
                (waves, exploded_before) = (0, exploded);
                note_coming_wave(signals, table, &marbles);
            }
            Moment::Exploded => {
                let marbles = line::marbles(table);
                signals.raise(Count::Exploded, (exploded - exploded_before) as usize);
                waves += usize::from(exploded > exploded_before);
                if !note_coming_wave(signals, table, &marbles) {
                    length = note_coming_rewrite(signals, table, &marbles);
                    signals.note(Event::SecondWave, waves >= 2);
                    signals.note(Event::FourWaves, waves >= 4);
                    signals.raise(Count::Waves, waves);
                    // The solver makes one more pass, which finds nothing.
                    exploded_before = exploded;
                }
            }
            Moment::Regrouped => {}
        }
    });
    signals.raise(Count::Score, score as usize);
    score
}

/// Notes the wave that is about to explode, and returns whether there is one.
fn note_coming_wave(signals: &mut Signals, table: &Table, marbles: &[Marble]) -> bool {
    let (mut long_runs, mut previous_long, mut since_long) = (0, false, 0);
    for (index, run) in line::runs(marbles).enumerate() {
        let long = is_long(&run);
        signals.raise(Count::RunLength, run.len());
        signals.note(Event::RunOfFive, run.len() > 4);
        signals.note(Event::FirstRun, long && index == 0);
        signals.note(Event::AdjacentRuns, long && previous_long);
        signals.note(Event::ChainsMeet, long && long_runs > 0 && since_long <= 3);
        since_long = if long { 0 } else { since_long + run.len() };
        long_runs += usize::from(long);
        previous_long = long;
    }
    if long_runs == 0 {
        return false;
    }
    signals.note(Event::Explosion, true);
    signals.note(Event::LastRun, previous_long);
    signals.note(
        Event::LastCell,
        previous_long && line::reaches_last_cell(table),
    );
    signals.note(Event::SeveralRuns, long_runs > 1);
    signals.raise(Count::Runs, long_runs);
    // A wrong line shows in the answer only once something explodes on it.
    signals.note(Event::ScoresAfterDraining, signals.has(Event::OneRun));
    signals.note(Event::ScoresAfterShorter, signals.has(Event::Shorter));
    signals.note(Event::ScoresAfterOverflow, signals.has(Event::Overflow));
    true
}

/// Notes the rewrite that is about to happen, and returns the new line's length.
fn note_coming_rewrite(signals: &mut Signals, table: &Table, marbles: &[Marble]) -> usize {
    let (rewritten, capacity) = (2 * line::runs(marbles).count(), table.board.len());
    signals.note(Event::NoMarble, marbles.is_empty());
    signals.note(Event::OneMarble, marbles.len() == 1);
    signals.note(Event::OneRun, rewritten == 2);
    signals.note(Event::Shorter, rewritten < marbles.len());
    signals.note(Event::ExactFit, rewritten == capacity);
    signals.note(Event::Overflow, rewritten > capacity);
    signals.raise(Count::Rewritten, rewritten);
    rewritten.min(capacity)
}
