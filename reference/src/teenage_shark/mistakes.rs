use super::solver::{self, Fish, RIGHT, SHARK, Steps, swim};
use crate::KnownMistake;
use crate::grid;

const TURNS: &str =
    "Each living fish acts once, in increasing number, from wherever it is by then.";

pub(super) const ALL: &[KnownMistake<Steps>] = &[
    KnownMistake {
        name: "shared-board",
        does: "the branches of the search share one board, so the moves of the fish are not undone",
        rule: "Each pick starts from the same position.",
        variants: &[Steps {
            try_pick: |steps, sea, cell, search| {
                let (from, shark, fish) = (sea.shark, sea.at(sea.shark), sea.at(cell));
                if fish.number <= 0 {
                    return 0;
                }
                (steps.eat)(sea, cell);
                let best = search(sea);
                sea.put(cell, fish);
                sea.put(from, shark);
                sea.shark = from;
                sea.eaten.pop();
                best
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "stops-at-empty",
        does: "the shark's line of sight ends at the first empty cell",
        rule: "Cells in between, empty or not, do not stop the shark.",
        variants: &[Steps {
            picks: |sea| sea.line().take_while(|&it| sea.at(it).number > 0).collect(),
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "score-at-edge",
        does: "a score counts only where the shark's three steps would leave the board",
        rule: "A game also ends with three empty cells ahead.",
        variants: &[Steps {
            score: |sea| (RIGHT.score)(sea) * i64::from(sea.line().count() < 3),
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "heading-lost",
        does: "a fish that has turned gets its old heading back",
        rule: "A fish keeps the heading in which it has moved.",
        variants: &[Steps {
            move_fish: |sea| {
                for number in 1..=16 {
                    if let Some(cell) = sea.find(number) {
                        let (fish, next) = (sea.at(cell), swim(sea, cell));
                        sea.put(next, fish);
                    }
                }
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "stale-position",
        does: "a fish that was displaced acts from its old cell",
        rule: TURNS,
        variants: &[Steps {
            move_fish: |sea| {
                let cells: Vec<_> = (1..=16).filter_map(|number| sea.find(number)).collect();
                for cell in cells {
                    if sea.at(cell).number > 0 {
                        swim(sea, cell);
                    }
                }
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "moves-twice",
        does: "a fish moves again when the scan of the board meets it again",
        rule: TURNS,
        variants: &[Steps {
            move_fish: |sea| {
                for (number, cell) in
                    (1..=16).flat_map(|it| grid::cells(4).map(move |cell| (it, cell)))
                {
                    if sea.at(cell).number == number {
                        swim(sea, cell);
                    }
                }
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "eaten-fish-move",
        does: "a fish that was eaten goes on moving, and displaces others",
        rule: TURNS,
        variants: &[Steps {
            // Once the shark has left, the eaten fish stays behind with its number negated.
            eat: |sea, cell| {
                let (from, heading) = (sea.shark, sea.at(sea.shark).heading);
                solver::eat(sea, cell);
                if let [.., last, _] = sea.eaten[..] {
                    sea.put(
                        from,
                        Fish {
                            number: -last,
                            heading,
                        },
                    );
                }
            },
            move_fish: |sea| {
                for number in 1..=16 {
                    if let Some(cell) = sea.find(number).or(sea.find(-number)) {
                        swim(sea, cell);
                    }
                }
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "old-cell-blocked",
        does: "the shark's old cell stays blocked",
        rule: "The shark leaves its old cell empty.",
        variants: &[Steps {
            eat: |sea, cell| {
                let from = sea.shark;
                solver::eat(sea, cell);
                sea.cells[from.0][from.1].number = SHARK;
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "first-fish",
        does: "the first fish is left out of the score",
        rule: "The fish at the top left scores like any other.",
        variants: &[Steps {
            score: |sea| (RIGHT.score)(sea) - i64::from(sea.eaten[0]),
            ..RIGHT
        }],
    },
];
