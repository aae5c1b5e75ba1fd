//! BOJ 21608. A student looks only at the seats beside the students they like. If none is free, the
//! best seat comes from bitsets that group the free seats by their count of free neighbours.

use sharkfuzz_problems::elementary_school::{Input, Student};
use sharkfuzz_problems::{Round, Watcher};

/// The length of a row. The room lies in a frame of seats that are never free.
const WIDTH: usize = 22;
const SEATS: usize = 512;

struct Room {
    free: [bool; SEATS],
    free_neighbours: [u8; SEATS],
    /// For each count of free neighbours, the free seats that have it.
    by_count: [[u64; SEATS / 64]; 5],
    /// The seat of each student by id, or 0 until the student sits.
    seats: [u16; 401],
}

/// The total score once everyone is seated.
pub fn play(input: &Input, mut watcher: Watcher<'_>) -> i64 {
    let side = input.side;
    let mut room = Room::new(side);
    let mut shown = watcher.as_ref().map(|_| vec![0; side * side]);
    for student in &input.students {
        let seat = room
            .beside_liked(student)
            .unwrap_or_else(|| room.most_open());
        room.take(seat, student.id);
        if let (Some(watcher), Some(values)) = (&mut watcher, &mut shown) {
            values[(seat / WIDTH - 1) * side + seat % WIDTH - 1] = student.id as i32;
            watcher(Round { values, score: 0 });
        }
    }
    let score = |student: &Student| {
        let beside = |id: &&usize| {
            matches!(
                room.seats[**id].abs_diff(room.seats[student.id]).into(),
                1 | WIDTH
            )
        };
        [0, 1, 10, 100, 1000][student.liked.iter().filter(beside).count()]
    };
    input.students.iter().map(score).sum()
}

fn neighbours(seat: usize) -> [usize; 4] {
    [seat - WIDTH, seat - 1, seat + 1, seat + WIDTH].map(|seat| seat % SEATS)
}

impl Room {
    fn new(side: usize) -> Self {
        let mut room = Self {
            free: [false; SEATS],
            free_neighbours: [0; SEATS],
            by_count: [[0; SEATS / 64]; 5],
            seats: [0; 401],
        };
        let along = |place: usize| u8::from(place > 1) + u8::from(place < side);
        for row in 1..=side {
            for column in 1..=side {
                let seat = row * WIDTH + column;
                (room.free[seat], room.free_neighbours[seat]) = (true, along(row) + along(column));
                room.toggle(seat);
            }
        }
        room
    }

    /// Adds a seat to the set for its count, or takes it out.
    fn toggle(&mut self, seat: usize) {
        self.by_count[usize::from(self.free_neighbours[seat])][seat / 64] ^= 1 << (seat % 64);
    }

    fn beside_liked(&self, student: &Student) -> Option<usize> {
        let liked = student.liked.map(|id| usize::from(self.seats[id]));
        let candidates = liked
            .into_iter()
            .filter(|&seat| seat != 0)
            .flat_map(neighbours);
        let rank = |seat: usize| {
            let beside = liked
                .iter()
                .filter(|it| matches!(it.abs_diff(seat), 1 | WIDTH))
                .count();
            (8 * beside + usize::from(self.free_neighbours[seat])) * SEATS + (SEATS - 1 - seat)
        };
        let best = candidates.filter(|&seat| self.free[seat]).map(rank).max()?;
        Some(SEATS - 1 - best % SEATS)
    }

    fn most_open(&self) -> usize {
        let mut words = self
            .by_count
            .iter()
            .rev()
            .flat_map(|set| set.iter().enumerate());
        let (word, bits) = words
            .find(|(_, bits)| **bits != 0)
            .expect("there is a seat for each student");
        64 * word + bits.trailing_zeros() as usize
    }

    fn take(&mut self, seat: usize, id: usize) {
        self.toggle(seat);
        (self.free[seat], self.seats[id]) = (false, seat as u16);
        for other in neighbours(seat) {
            if self.free[other] {
                self.toggle(other);
                self.free_neighbours[other] -= 1;
                self.toggle(other);
            }
        }
    }
}
