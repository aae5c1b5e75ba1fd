use super::solver::{RIGHT, Steps, first_best, routes};
use crate::KnownMistake;

const REVISIT: &str = "The shark may enter a cell twice, and its fish then count once.";
const SCENT: &str =
    "Each cell in which the shark eats gets a fresh scent, which bars fish in the next two rounds.";
const STUCK: &str = "A fish that cannot move keeps its cell and its heading.";

pub(super) const ALL: &[KnownMistake<Steps>] = &[
    KnownMistake {
        name: "counted-twice",
        does: "the fish of a cell that is entered twice count twice",
        rule: REVISIT,
        variants: &[Steps {
            choose: |sea| {
                first_best(routes(sea.shark), |route| {
                    route.iter().map(|&it| sea.count(it)).sum()
                })
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "no-revisit",
        does: "the shark may not enter a cell twice, or return to where it began",
        rule: REVISIT,
        variants: &[
            Steps {
                choose: |sea| {
                    first_best(routes(sea.shark), |it| {
                        if it[0] == it[2] { -1 } else { sea.prey(it) }
                    })
                },
                ..RIGHT
            },
            Steps {
                choose: |sea| {
                    first_best(routes(sea.shark), |it| {
                        if it[0] == it[2] || it[1] == sea.shark {
                            -1
                        } else {
                            sea.prey(it)
                        }
                    })
                },
                ..RIGHT
            },
        ],
    },
    KnownMistake {
        name: "no-route",
        does: "a route must beat 0 fish, so none is chosen if nothing can be eaten",
        rule: "The shark takes the first best route even if it eats nothing.",
        variants: &[Steps {
            choose: |sea| {
                Some((RIGHT.choose)(sea))
                    .filter(|&it| sea.prey(it) > 0)
                    .unwrap_or([sea.shark; 3])
            },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "scent-life",
        does: "a scent lasts a round too short or too long",
        rule: SCENT,
        variants: &[
            Steps {
                scent: |old, fish| if fish > 0 { 1 } else { old },
                ..RIGHT
            },
            Steps {
                scent: |old, fish| if fish > 0 { 3 } else { old },
                ..RIGHT
            },
        ],
    },
    KnownMistake {
        name: "scent-without-fish",
        does: "every cell that the shark enters gets a scent",
        rule: SCENT,
        variants: &[Steps {
            scent: |_, _| 2,
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "not-renewed",
        does: "a scent vanishes at its old time although it was renewed",
        rule: SCENT,
        variants: &[Steps {
            scent: |old, fish| if fish > 0 && old == 0 { 2 } else { old },
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "fish-clockwise",
        does: "the fish turn clockwise",
        rule: "A fish tries d, d-1, d-2 and so on, which is counter-clockwise.",
        variants: &[Steps { turn: 1, ..RIGHT }],
    },
    KnownMistake {
        name: "stuck-fish-lost",
        does: "a fish that cannot move is lost",
        rule: STUCK,
        variants: &[Steps {
            stuck: |_| None,
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "stuck-fish-turns",
        does: "a fish that cannot move keeps the last heading that it tried",
        rule: STUCK,
        variants: &[Steps {
            stuck: |heading| Some((heading + 1) % 8),
            ..RIGHT
        }],
    },
];
