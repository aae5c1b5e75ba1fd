use super::solver::{RIGHT, Seat, Steps, liked_by_seat};
use crate::KnownMistake;
use crate::grid::Cell;

const SCORE: &str = "Once everyone is seated, 0 to 4 liked neighbours score 0, 1, 10, 100 or 1000.";

pub(super) const ALL: &[KnownMistake<Steps>] = &[
    KnownMistake {
        name: "no-seat",
        does: "a seat must beat 0 liked and 0 free neighbours, so a taken one is chosen if none does",
        rule: "The best free seat is taken even if it has no liked and no free neighbour.",
        variants: &[
            Steps {
                choose: |seats| strictly_best(seats).unwrap_or((0, 0)),
                ..RIGHT
            },
            Steps {
                choose: |seats| strictly_best(seats).expect("no seat was chosen"),
                ..RIGHT
            },
        ],
    },
    KnownMistake {
        name: "scored-on-sitting",
        does: "students are scored as they sit down",
        rule: SCORE,
        variants: &[Steps {
            liked_at_end: |_, _, on_sitting| on_sitting,
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "likes-by-position",
        does: "at the end, a student's likes are looked up by the place in the input",
        rule: "The lines come in the order of sitting down, and not in that of the ids.",
        variants: &[Steps {
            liked_at_end: |input, room, _| liked_by_seat(room, &input.students),
            ..RIGHT
        }],
    },
    KnownMistake {
        name: "free-without-tie",
        does: "free neighbours are compared between seats that are not tied on liked ones",
        rule: "Free neighbours count only among the seats with the most liked neighbours.",
        variants: &[
            Steps {
                choose: |seats| {
                    scan(seats, |best, it| {
                        if it.liked > best.liked || it.free > best.free {
                            it
                        } else {
                            best
                        }
                    })
                },
                ..RIGHT
            },
            // This variant keeps the old record of free neighbours when a seat wins by liked ones.
            Steps {
                choose: |seats| {
                    scan(seats, |best, it| {
                        match (it.liked, it.free) > (best.liked, best.free) {
                            true => Seat {
                                free: it.free.max(best.free),
                                ..it
                            },
                            false => best,
                        }
                    })
                },
                ..RIGHT
            },
        ],
    },
    KnownMistake {
        name: "power-at-zero",
        does: "a student with no liked neighbour scores 1, or a tenth",
        rule: SCORE,
        variants: &[
            Steps {
                total: |counts| (RIGHT.total)(counts) + unhappy(counts),
                ..RIGHT
            },
            Steps {
                total: |counts| (RIGHT.total)(counts) + unhappy(counts) / 10,
                ..RIGHT
            },
        ],
    },
];

fn strictly_best(seats: &[Seat]) -> Option<Cell> {
    let has_any = seats.iter().any(|it| it.liked + it.free > 0);
    has_any.then(|| (RIGHT.choose)(seats))
}

fn scan(seats: &[Seat], better: fn(Seat, Seat) -> Seat) -> Cell {
    seats.iter().copied().fold(seats[0], better).cell
}

fn unhappy(counts: &[usize]) -> i64 {
    counts.iter().filter(|&&it| it == 0).count() as i64
}
