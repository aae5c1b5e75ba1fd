//! The AVX2 and AVX-512 kernel. The board is cut into 8×8 tiles of 64 bytes. A turn of any level is
//! then one byte shuffle for each tile; above level 2, its quarters or the tiles also move. Melting is
//! decided on one 64-bit mask for each tile, a whole row of tiles at a time.
//!
//! A 4×4 board lies in the corner of a tile that has no other ice.

use sharkfuzz_problems::Answer;
use sharkfuzz_problems::firestorm::Input;

use super::tile::{Tile, Tiles};
use super::{Ice, game};
use crate::screen::Screen;
use crate::x86::words::Words;
use crate::x86::{Aligned, table};

pub(super) fn play(isa: impl Tiles, input: &Input, screen: &mut Screen<'_>) -> Answer {
    match input.side {
        4 => play_sized::<4, 1>(isa, input, screen),
        8 => play_sized::<8, 1>(isa, input, screen),
        16 => play_sized::<16, 2>(isa, input, screen),
        32 => play_sized::<32, 4>(isa, input, screen),
        _ => play_sized::<64, 8>(isa, input, screen),
    }
}

fn play_sized<const SIDE: usize, const ACROSS: usize>(
    isa: impl Tiles,
    input: &Input,
    screen: &mut Screen<'_>,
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
            for (row, amounts) in input.cells.as_chunks::<SIDE>().0.iter().enumerate() {
                for (column, four) in (0..).step_by(4).zip(amounts.chunks_exact(4)) {
                    ice.tiles[row / 8][column / 8].0[place(row, column)..][..4]
                        .copy_from_slice(bytemuck::cast_slice(four));
                }
            }
            game::<SIDE>(&mut ice, input, screen)
        },
    )
}

/// Where a cell of the board lies in its tile.
const fn place(row: usize, column: usize) -> usize {
    row % 8 / 4 * 32 + column % 8 / 4 * 16 + row % 4 * 4 + column % 4
}

/// For each level up to 2, where each cell of a quarter comes from.
static SOURCES: [Tile; 3] =
    table!(|level| Aligned(table!(|cell| source(cell % 16, 1 << level); 64)); 3);

const fn source(cell: usize, width: usize) -> u8 {
    let (row, column) = (cell / 4, cell % 4);
    let (i, j) = (row % width, column % width);
    place(row - i + width - 1 - j, column - j + i) as u8
}

struct Tiled<I, const ACROSS: usize> {
    isa: I,
    tiles: [[Tile; ACROSS]; ACROSS],
    /// The icy cells of each tile, as the last turn left them.
    icy: Aligned<[[u64; 8]; ACROSS]>,
    /// The cells that have yet to lose 1 for the last melt. That waits for the next turn, which
    /// loads each tile anyway.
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
    fn turned(&self, tile: &Tile) -> Tile {
        self.isa
            .cycle_quarters(&self.isa.shuffle(tile, &SOURCES[2]))
    }

    #[inline(always)]
    fn change_each(&mut self, change: impl Fn(&Self, &Tile) -> Tile) {
        for row in 0..ACROSS {
            for column in 0..ACROSS {
                self.put(row, column, change(self, &self.get(row, column)));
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
                    let turned = self.turned(&carried);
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
            ..=2 => {
                let order = SOURCES[usize::from(level)];
                self.change_each(
                    #[inline(always)]
                    |ice, tile| ice.isa.shuffle(tile, &order),
                );
            }
            3 => self.change_each(Self::turned),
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
                let tile = self.get(row, column).0;
                for (i, amounts) in band.iter_mut().enumerate() {
                    for j in (0..SIDE.min(8)).step_by(4) {
                        amounts[8 * column + j..][..4]
                            .copy_from_slice(bytemuck::cast_slice(&tile[place(i, j)..][..4]));
                    }
                }
            }
        }
        rows
    }
}

/// The icy cells of a row of tiles that have fewer than three icy neighbours.
#[inline(always)]
fn exposed<W: Words>(above: W, icy: W, below: W) -> W {
    // These masks select the first column of the left quarters, and the first row of every quarter.
    const COLUMN: u64 = 0x0000_1111_0000_1111;
    const ROW: u64 = 0x000f_000f_000f_000f;
    let n = |number| icy.splat(number);
    let before =
        icy.permute([0, 0, 1, 2, 3, 4, 5, 6]) >> icy.with([64, 19, 19, 19, 19, 19, 19, 19]);
    let after = icy.permute([1, 2, 3, 4, 5, 6, 7, 7]) << icy.with([19, 19, 19, 19, 19, 19, 19, 64]);
    // A neighbour lies in the same quarter, in the next one, or in the next tile.
    let left = icy << n(1) & n(!(COLUMN | COLUMN << 16))
        | icy << n(13) & n(COLUMN << 16)
        | before & n(COLUMN);
    let right = icy >> n(1) & n(!(COLUMN << 3 | COLUMN << 19))
        | icy >> n(13) & n(COLUMN << 3)
        | after & n(COLUMN << 19);
    let up = icy << n(4) & n(!ROW) | (icy << n(20) | above >> n(44)) & n(ROW);
    let down = icy >> n(4) & n(!(ROW << 12)) | (icy >> n(20) | below << n(44)) & n(ROW << 12);
    icy.without(left & right & (up | down) | up & down & (left | right))
}
