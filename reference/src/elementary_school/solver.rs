use std::cmp::Reverse;

use sharkfuzz_problems::elementary_school::{Input, Student};

use crate::Log;
use crate::Signals;
use crate::grid::{self, Cell, Grid, named};
use crate::signals::phrases;

phrases!(Event {
    ByFree: "free neighbours settle a tie on liked ones",
    ByColumn: "the column settles a tie",
    Crowded: "a seat wins by liked neighbours, though another has more free ones",
    NothingNear: "every free seat has no liked and no free neighbour",
    NothingNearEarly: "that happens while several seats are free",
    Unhappy: "a student ends with no liked neighbour",
    AllFour: "a student ends with four liked neighbours",
    OutOfOrder: "the ids are not in order",
});

phrases!(Count {
    Score: "score",
    Unhappy: "students with no liked neighbour",
    NothingNear: "students who find no liked and no free neighbour",
});

/// A free seat, and how many of its neighbours are liked and free.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub(super) liked: usize,
    pub(super) free: usize,
    pub(super) cell: Cell,
}

#[derive(Clone, Copy)]
pub struct Steps {
    /// Chooses among the free seats, which are listed row by row.
    pub(super) choose: fn(&[Seat]) -> Cell,
    /// For each student, how many liked neighbours count at the end. The last argument is how many
    /// each had on sitting down.
    pub(super) liked_at_end: fn(&Input, &Grid, Vec<usize>) -> Vec<usize>,
    pub(super) total: fn(&[usize]) -> i64,
}

pub(super) const RIGHT: Steps = Steps {
    choose: |seats| {
        let best = seats
            .iter()
            .max_by_key(|it| (it.liked, it.free, Reverse(it.cell)));
        best.expect("there is a seat for everyone").cell
    },
    liked_at_end: |input, room, _| {
        let mut by_id = input.students.clone();
        by_id.sort_by_key(|student| student.id);
        liked_by_seat(room, &by_id)
    },
    total: |counts| counts.iter().map(|&it| [0, 1, 10, 100, 1000][it]).sum(),
};

fn liked(room: &Grid, cell: Cell, student: &Student) -> usize {
    let is_liked = |&(r, c): &Cell| student.liked.contains(&(room[r][c] as usize));
    grid::neighbours(room.len(), cell).filter(is_liked).count()
}

/// For each taken seat, how many liked neighbours its student has. `students` must be in the order
/// of their ids.
pub(super) fn liked_by_seat(room: &Grid, students: &[Student]) -> Vec<usize> {
    let taken = grid::cells(room.len()).filter(|&(r, c)| room[r][c] > 0);
    taken
        .map(|(r, c)| liked(room, (r, c), &students[room[r][c] as usize - 1]))
        .collect()
}

pub(super) fn play(input: &Input, steps: &Steps, log: &mut Log<'_>) -> i64 {
    let side = input.side;
    let mut room = vec![vec![0; side]; side];
    log.start("Each seat shows the id of its student.", || room.clone());
    let mut on_sitting = Vec::new();
    for student in &input.students {
        let is_free = |&(r, c): &Cell| room[r][c] == 0;
        let seat = |cell| Seat {
            liked: liked(&room, cell, student),
            free: grid::neighbours(side, cell).filter(is_free).count(),
            cell,
        };
        let seats: Vec<Seat> = grid::cells(side).filter(is_free).map(seat).collect();
        let best = seat((steps.choose)(&seats));
        log.observe(|it| observe_choice(it, &seats, best));
        room[best.cell.0][best.cell.1] = student.id as i32;
        on_sitting.push(best.liked);
        log.show("sit", 0, || {
            let (Student { id, .. }, Seat { liked, free, cell }) = (student, best);
            let reason = format!(
                "Student {id} takes {}, with {liked} liked and {free} free beside it.",
                named(cell)
            );
            (room.clone(), vec![cell], reason)
        });
        log.end_round(0, || room.concat());
    }
    let counts = (steps.liked_at_end)(input, &room, on_sitting);
    let score = (steps.total)(&counts);
    log.show("end", score, || {
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|n| counts.iter().filter(|&&it| it == n).count());
        let reason = format!("By liked neighbours, the score is {a} × 0 + {b} × 1 + {c} × 10 + {d} × 100 + {e} × 1000.");
        (room, Vec::new(), reason)
    });
    log.observe(|it| {
        it.note(Event::Unhappy, counts.contains(&0));
        it.note(Event::AllFour, counts.contains(&4));
        it.note(
            Event::OutOfOrder,
            !input.students.is_sorted_by_key(|it| it.id),
        );
        it.raise(Count::Score, score as usize);
        it.raise(Count::Unhappy, counts.iter().filter(|&&it| it == 0).count());
    });
    score
}

fn observe_choice(signals: &mut Signals, seats: &[Seat], best: Seat) {
    for other in seats.iter().filter(|it| it.cell != best.cell) {
        let is_tied = other.liked == best.liked;
        signals.note(Event::ByFree, is_tied && other.free < best.free);
        signals.note(
            Event::ByColumn,
            is_tied && (other.free, other.cell.0) == (best.free, best.cell.0),
        );
        signals.note(Event::Crowded, other.free > best.free);
    }
    if (best.liked, best.free) == (0, 0) {
        signals.note(Event::NothingNear, true);
        signals.note(Event::NothingNearEarly, seats.len() > 1);
        signals.raise(Count::NothingNear, signals.count(Count::NothingNear) + 1);
    }
}
