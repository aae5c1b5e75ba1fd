//! The largest region of ice, by a flood over a bitset with one word for each row.

use crate::bits::nonzero_bytes;

/// The number of cells in the largest side-connected region of icy cells.
#[inline(always)]
pub(super) fn largest<const SIDE: usize>(rows: &[[i8; SIDE]; SIDE]) -> u32 {
    let mut unvisited = [0; SIDE];
    for (icy, row) in unvisited.iter_mut().zip(rows) {
        for (index, amounts) in row.chunks(8).enumerate() {
            let mut bytes = [0; 8];
            bytes[..amounts.len()].copy_from_slice(bytemuck::cast_slice(amounts));
            *icy |= nonzero_bytes(u64::from_le_bytes(bytes)) << (8 * index);
        }
    }
    let mut reached = [0; SIDE];
    let mut best = 0;
    for top in 0..SIDE {
        while unvisited[top] != 0 {
            reached[top] = 1 << unvisited[top].trailing_zeros();
            let (mut waiting_rows, mut size) = (1u64 << top, 0);
            while waiting_rows != 0 {
                let row = waiting_rows.trailing_zeros() as usize;
                waiting_rows &= waiting_rows - 1;
                let cells = spread(std::mem::take(&mut reached[row]), unvisited[row]);
                unvisited[row] &= !cells;
                size += cells.count_ones();
                for next in [row.wrapping_sub(1), row + 1] {
                    if next < SIDE {
                        reached[next] |= cells & unvisited[next];
                        waiting_rows |= u64::from(reached[next] != 0) << next;
                    }
                }
            }
            best = best.max(size);
        }
    }
    best
}

/// The runs of ones in `open` that hold a seed.
#[inline(always)]
fn spread(seeds: u64, open: u64) -> u64 {
    // The carry of an addition runs from a seed to the top of its run.
    let upwards = |seeds: u64, open: u64| (open & !open.wrapping_add(seeds)) | seeds;
    upwards(seeds, open) | upwards(seeds.reverse_bits(), open.reverse_bits()).reverse_bits()
}
