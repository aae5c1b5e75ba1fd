//! The AVX2 and AVX-512 kernel. The board is cut into 8×8 tiles of 64 bytes. A turn of any level is
//! then one byte shuffle for each tile; above level 3, the tiles also change places. Melting is
//! decided on one 64-bit mask for each tile, a whole row of tiles at a time.
//!
//! A 4×4 board lies in the corner of a tile that has no other ice.

use sharkfuzz_problems::firestorm::{Answer, Case};

use super::tile::{Tile, Tiles};
use super::{Ice, game};
use crate::watcher::Watcher;
use crate::x86::words::Words;
use crate::x86::{Aligned, table};

pub(super) fn play(isa: impl Tiles, case: &Case, watcher: &mut Watcher<'_>) -> Answer {
    match case.side() {
        4 => play_sized::<4, 1>(isa, case, watcher),
        8 => play_sized::<8, 1>(isa, case, watcher),
        16 => play_sized::<16, 2>(isa, case, watcher),
        32 => play_sized::<32, 4>(isa, case, watcher),
        _ => play_sized::<64, 8>(isa, case, watcher),
    }
}

fn play_sized<const SIDE: usize, const ACROSS: usize>(
    isa: impl Tiles,
    case: &Case,
    watcher: &mut Watcher<'_>,
) -> Answer {
    isa.run(
        #[inline(always)]
        || {
            let mut ice = Tiled {
                isa,
                tiles: [[Aligned([0; 64]); ACROSS]; ACROSS],
                icy: Aligned([[0; 8]; ACROSS]),
                melted: Aligned([[0; 8]; ACROSS]),
            };
            for (row, amounts) in case.cells().as_chunks::<SIDE>().0.iter().enumerate() {
                for (tile, part) in ice.tiles[row / 8].iter_mut().zip(amounts.chunks(8)) {
                    tile.0[row % 8 * 8..][..part.len()].copy_from_slice(bytemuck::cast_slice(part));
                }
            }
            game::<SIDE>(&mut ice, case, watcher)
        },
    )
}

/// For each level up to 3, where each cell of an 8×8 square comes from.
static SOURCES: [Tile; 4] = table!(|level| Aligned(table!(|cell| source(cell, 1 << level); 64)); 4);

const fn source(cell: usize, width: usize) -> u8 {
    let (row, column) = (cell / 8, cell % 8);
    let (i, j) = (row % width, column % width);
    ((row - i + width - 1 - j) * 8 + column - j + i) as u8
}

struct Tiled<I, const ACROSS: usize> {
    isa: I,
    tiles: [[Tile; ACROSS]; ACROSS],
    /// The icy cells of each tile, as the last turn left them.
    icy: Aligned<[[u64; 8]; ACROSS]>,
    /// The cells that have yet to lose 1 for the last melt. The next turn loads each tile anyway.
    melted: Aligned<[[u64; 8]; ACROSS]>,
}

impl<I: Tiles, const ACROSS: usize> Tiled<I, ACROSS> {
    #[inline(always)]
    fn get(&self, row: usize, column: usize) -> Tile {
        self.isa
            .decrement(&self.tiles[row][column], self.melted.0[row][column])
    }

    #[inline(always)]
    fn put(&mut self, row: usize, column: usize, tile: Tile) {
        self.icy.0[row][column] = self.isa.nonzero(&tile);
        self.tiles[row][column] = tile;
    }

    #[inline(always)]
    fn turn_within_tiles(&mut self, order: Tile) {
        for row in 0..ACROSS {
            for column in 0..ACROSS {
                self.put(
                    row,
                    column,
                    self.isa.permute(&self.get(row, column), &order),
                );
            }
        }
    }

    /// Turns squares of `WIDTH` by `WIDTH` tiles in place, four tiles at a time.
    #[inline(always)]
    fn turn_squares<const WIDTH: usize>(&mut self) {
        let (half, last) = (WIDTH / 2, WIDTH - 1);
        for square in 0..(ACROSS / WIDTH).pow(2) {
            let (top, left) = (square * WIDTH / ACROSS * WIDTH, square * WIDTH % ACROSS);
            for cycle in 0..half * half {
                let (mut i, mut j) = (cycle / half, cycle % half);
                let mut carried = self.get(top + i, left + j);
                for _ in 0..4 {
                    (i, j) = (j, last - i);
                    let turned = self.isa.permute(&carried, &SOURCES[3]);
                    carried = self.get(top + i, left + j);
                    self.put(top + i, left + j, turned);
                }
            }
        }
    }
}

impl<I: Tiles, const SIDE: usize, const ACROSS: usize> Ice<SIDE> for Tiled<I, ACROSS> {
    #[inline(always)]
    fn turn(&mut self, level: u8) {
        match level {
            ..=3 => self.turn_within_tiles(SOURCES[usize::from(level)]),
            4 => self.turn_squares::<2>(),
            5 => self.turn_squares::<4>(),
            _ => self.turn_squares::<8>(),
        }
    }

    #[inline(always)]
    fn melt(&mut self) {
        let isa = self.isa;
        for (row, masks) in self.melted.0.iter_mut().enumerate() {
            let above = isa.words(if row > 0 { self.icy.0[row - 1] } else { [0; 8] });
            let below = isa.words(if row + 1 < ACROSS {
                self.icy.0[row + 1]
            } else {
                [0; 8]
            });
            *masks = exposed(above, isa.words(self.icy.0[row]), below).to_array();
        }
    }

    #[inline(always)]
    fn rows(&self) -> [[i8; SIDE]; SIDE] {
        let mut rows = [[0; SIDE]; SIDE];
        for (row, band) in rows.chunks_mut(8).enumerate() {
            for column in 0..ACROSS {
                let (tile, width) = (self.get(row, column).0, SIDE.min(8));
                for (amounts, part) in band.iter_mut().zip(tile.chunks(8)) {
                    amounts[8 * column..][..width]
                        .copy_from_slice(bytemuck::cast_slice(&part[..width]));
                }
            }
        }
        rows
    }
}

/// The icy cells of a row of tiles that have fewer than three icy neighbours.
#[inline(always)]
fn exposed<W: Words>(above: W, icy: W, below: W) -> W {
    let (first, last) = (
        icy.splat(0x0101_0101_0101_0101),
        icy.splat(0x8080_8080_8080_8080),
    );
    let before = icy.permute([0, 0, 1, 2, 3, 4, 5, 6]) >> icy.with([64, 7, 7, 7, 7, 7, 7, 7]);
    let after = icy.permute([1, 2, 3, 4, 5, 6, 7, 7]) << icy.with([7, 7, 7, 7, 7, 7, 7, 64]);
    let left = (icy << icy.splat(1)).without(first) | before & first;
    let right = (icy >> icy.splat(1)).without(last) | after & last;
    let up = icy << icy.splat(8) | above >> icy.splat(56);
    let down = icy >> icy.splat(8) | below << icy.splat(56);
    icy.without(left & right & (up | down) | up & down & (left | right))
}
