//! Mirrors the first attempt in the blog post "[백준] 21611 마법사 상어와 블리자드", faults
//! included. The judge answered it with "IndexError at 54%".

use std::collections::HashMap;

use sharkfuzz_problems::blizzard::Input;

use super::solver::{answer, ray, spiral};
use crate::grid::{self, Cell};

/// What the first attempt prints.
///
/// # Panics
/// Where the Python program raises an `IndexError`.
pub fn blog_first(input: &Input) -> i64 {
    let n = input.side;
    let board_in = grid::nested(n, &input.cells);
    let cells = spiral(n);
    let mut beads: Vec<i32> = cells.iter().map(|&(x, y)| board_in[x][y]).collect();
    let board: HashMap<Cell, usize> = cells.into_iter().zip(0..).collect();

    let mut boom = [0; 4];
    for &spell in &input.spells {
        // Fault: `<=` lets in the place just past the end.
        let nums = beads.len();
        let blizzard: Vec<usize> = ray(n, spell)
            .map(|cell| board[&cell])
            .filter(|&idx| idx <= nums)
            .collect();
        for &idx in blizzard.iter().rev() {
            beads.remove(idx);
        }

        loop {
            let (mut now, mut cnt) = (0, 0);
            let mut removes = Vec::new();
            // Fault: a run is only looked at when another starts, so the last one never is.
            for (i, &bead) in beads.iter().enumerate() {
                if bead == now {
                    cnt += 1;
                } else {
                    if cnt >= 4 {
                        removes.push((i, now, cnt));
                    }
                    now = bead;
                    cnt = 1;
                }
            }
            if removes.is_empty() {
                break;
            }
            for &(i, now, cnt) in removes.iter().rev() {
                beads = [&beads[..i - cnt], &beads[i..]].concat();
                boom[now as usize] += cnt as i64;
            }
        }

        if beads[0] == 0 {
            break;
        }
        let (mut now, mut cnt) = (beads[0], 1);
        let mut new_beads = Vec::new();
        for &bead in &beads[1..] {
            if bead == now {
                cnt += 1;
            } else {
                new_beads.extend([cnt, now]);
                now = bead;
                cnt = 1;
            }
        }
        // Fault: the last group may be the empty cells, whose number then becomes a marble.
        new_beads.extend([cnt, now]);
        new_beads.truncate(n * n - 1);
        beads = new_beads;
    }
    answer(&boom)
}
