//! BOJ 23290. Fish are counts for each cell and heading. Tables hold how a fish turns, and the routes
//! of the shark that differ in the cells that they enter.

use std::sync::LazyLock;

use sharkfuzz_problems::duplication::Input;
use sharkfuzz_problems::{Round, Watcher};

use crate::bits::ones;

/// The set of the board's cells. A cell is bit 8 × row + column, both counted from 1, which leaves
/// room for a frame.
const BOARD: u64 = 0x1E_1E_1E_1E_00;
const STEPS: [isize; 8] = [-1, -9, -8, -7, 1, 9, 8, 7];
/// The headings up, left, down and right, in the order that settles the shark's ties.
const SIDE_STEPS: [usize; 4] = [2, 0, 6, 4];
const CELLS: usize = 64;

/// The heading that a fish turns to, indexed by a mask of the open cells in the 3 × 3 around it,
/// and then by its old heading.
static TURNS: LazyLock<[[u8; 8]; 512]> = LazyLock::new(|| {
    const BITS: [usize; 8] = [3, 0, 1, 2, 5, 8, 7, 6];
    std::array::from_fn(|open| {
        std::array::from_fn(|heading| {
            let mut tried = (0..8).map(|turns| (heading + 8 - turns) % 8);
            tried
                .find(|&it| open >> BITS[it] & 1 == 1)
                .unwrap_or(heading) as u8
        })
    })
});

/// The routes from each cell, in order. Cell 0, which is always empty, stands for a cell entered again.
static ROUTES: LazyLock<[Vec<Route>; CELLS]> = LazyLock::new(|| std::array::from_fn(routes));

struct Route {
    cells: [u8; 3],
    end: usize,
}

/// The number of fish after the last round. The input must keep to the limit on that number.
pub fn play(input: &Input, mut watcher: Watcher<'_>) -> i64 {
    let (turns, routes) = (&*TURNS, &*ROUTES);
    let mut fish = [[0_i32; 8]; CELLS];
    for &[row, column, heading] in &input.fish {
        fish[8 * row + column][heading - 1] += 1;
    }
    let mut shark = 8 * input.shark[0] + input.shark[1];
    let (mut scents, mut total) = ([0_u64; 2], input.fish.len() as i32);
    let mut moved = [[0_i32; 8]; CELLS];
    for _ in 0..input.rounds {
        let open = BOARD & !(scents[0] | scents[1] | 1 << shark);
        for cell in ones(BOARD) {
            let around = open >> (cell - 9);
            let around = (around & 7 | around >> 5 & 0o50 | around >> 10 & 0o700) as usize;
            for (&count, &heading) in fish[cell].iter().zip(&turns[around]) {
                let heading = usize::from(heading % 8);
                let step = if around == 0 { 0 } else { STEPS[heading] };
                moved[cell.wrapping_add_signed(step) % CELLS][heading] += count;
            }
        }
        let mut counts = [0; CELLS];
        ones(BOARD).for_each(|cell| counts[cell] = moved[cell].iter().sum());
        let eaten = |route: &Route| {
            route
                .cells
                .iter()
                .map(|&cell| counts[usize::from(cell) % CELLS])
                .sum::<i32>()
        };
        // `max_by_key` takes the last of equal routes, so reversing makes the first one win.
        let best = routes[shark]
            .iter()
            .rev()
            .max_by_key(|route| eaten(route))
            .expect("the shark can always move");
        (shark, scents, total) = (best.end, [0, scents[0]], 2 * total - eaten(best));
        for cell in best.cells.map(usize::from) {
            scents[0] |= u64::from(counts[cell] > 0) << cell;
            moved[cell] = [0; 8];
        }
        for cell in ones(BOARD) {
            let arrived = std::mem::take(&mut moved[cell]);
            fish[cell]
                .iter_mut()
                .zip(arrived)
                .for_each(|(count, arrived)| *count += arrived);
        }
        if let Some(watcher) = &mut watcher {
            let values: [[i32; 8]; 16] = std::array::from_fn(|at| fish[9 + at / 4 * 8 + at % 4]);
            watcher(Round {
                values: values.as_flattened(),
                score: total.into(),
            });
        }
    }
    total.into()
}

fn routes(start: usize) -> Vec<Route> {
    let (mut routes, mut sets) = (Vec::new(), Vec::new());
    'routes: for code in 0..64 {
        let (mut route, mut entered) = (
            Route {
                cells: [0; 3],
                end: start,
            },
            0_u64,
        );
        for (cell, digit) in route
            .cells
            .iter_mut()
            .zip([code / 16, code / 4 % 4, code % 4])
        {
            route.end = route.end.wrapping_add_signed(STEPS[SIDE_STEPS[digit]]) % CELLS;
            if BOARD >> route.end & 1 == 0 {
                continue 'routes;
            }
            if entered >> route.end & 1 == 0 {
                *cell = route.end as u8;
            }
            entered |= 1 << route.end;
        }
        if !sets.contains(&entered) {
            sets.push(entered);
            routes.push(route);
        }
    }
    routes
}
