//! The shapes of BOJ 21609.

use sharkfuzz_describe::{Numbers, Rng};
use sharkfuzz_problems::middle_school;

use super::{Dims, Shape, Shapes, board, on_snake};

const BLACK: i32 = middle_school::BLACK as i32;
const RAINBOW: i32 = middle_school::RAINBOW as i32;
const MAX_COLOURS: i32 = middle_school::MAX_COLOURS as i32;

pub(crate) const SHAPES: Shapes = Shapes {
    sides: &[
        1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20,
    ],
    steps: 0..=0,
    numbers_per_step: 0,
    named: ALL,
    uniform,
    busiest,
};

const ALL: &[Shape] = &[
    Shape {
        name: "scattered",
        about: "any number of colours, with some black and rainbow blocks",
        draw: |rng, dims| Palette::any(rng, &[0, 10, 20], &[0, 10, 25]).scatter(rng, dims),
    },
    Shape {
        name: "few-colours",
        about: "one or two colours, so groups are large",
        draw: |rng, dims| {
            let palette = Palette::any(rng, &[0, 10, 30], &[0, 10]);
            Palette {
                colours: rng.pick(&[1, 2, 2]),
                ..palette
            }
            .scatter(rng, dims)
        },
    },
    Shape {
        name: "rainbows",
        about: "no black blocks, and rainbows that several groups share",
        draw: |rng, dims| Palette::any(rng, &[0], &[20, 35, 60, 95]).scatter(rng, dims),
    },
    Shape {
        name: "walls",
        about: "many black blocks for the others to rest on",
        draw: |rng, dims| Palette::any(rng, &[25, 40, 60], &[0, 15, 30]).scatter(rng, dims),
    },
    Shape {
        name: "ties",
        about: "tiles of two blocks: the most groups, all of one size",
        draw: ties,
    },
    Shape {
        name: "one-group",
        about: "one group over the whole board, or winding through it",
        draw: one_group,
    },
    Shape {
        name: "rooms",
        about: "tiles of two in small rooms, whose black walls keep them whole: the longest games",
        draw: rooms,
    },
    Shape {
        name: "rivals",
        about: "two large groups of about one size, with unlike shares of rainbows",
        draw: rivals,
    },
    Shape {
        name: "lattice",
        about: "a repeating pattern, in which each rainbow may serve four groups",
        draw: lattice,
    },
];

/// The odds of each kind of block, in per cent.
#[derive(Clone, Copy)]
struct Palette {
    colours: i32,
    black: usize,
    rainbow: usize,
}

impl Palette {
    fn any(rng: &mut Rng, black: &[usize], rainbow: &[usize]) -> Self {
        Self {
            colours: rng.pick(&[1, 2, 2, 3, 3, 4, 5, 5]),
            black: rng.pick(black),
            rainbow: rng.pick(rainbow),
        }
    }

    fn block(self, rng: &mut Rng) -> i32 {
        match rng.below(100) {
            roll if roll < self.black => BLACK,
            roll if roll < self.black + self.rainbow => RAINBOW,
            _ => rng.within(1..=self.colours as usize) as i32,
        }
    }

    fn scatter(self, rng: &mut Rng, dims: Dims) -> Numbers {
        blocks(dims, self.colours, |_, _| self.block(rng))
    }
}

fn ties(rng: &mut Rng, dims: Dims) -> Numbers {
    let palette = Palette {
        colours: rng.pick(&[2, 3, 4, 5, 5]),
        black: 30,
        rainbow: 40,
    };
    let (upright, stride, noise) = (rng.chance(50), rng.within(1..=2), rng.pick(&[0, 5, 20]));
    blocks(dims, palette.colours, |row, column| {
        let (across, along) = if upright {
            (column, row)
        } else {
            (row, column)
        };
        if rng.chance(noise) {
            return palette.block(rng);
        }
        1 + ((along / 2 + across * stride) % palette.colours as usize) as i32
    })
}

fn one_group(rng: &mut Rng, dims: Dims) -> Numbers {
    let palette = Palette::any(rng, &[30, 100], &[0]);
    let (winding, rainbows, noise) = (
        rng.chance(35),
        rng.pick(&[0, 0, 30, 90]),
        rng.pick(&[0, 0, 4]),
    );
    blocks(dims, palette.colours, |row, column| {
        if (winding && !on_snake(dims.side, row, column)) || rng.chance(noise) {
            palette.block(rng)
        } else if rng.chance(rainbows) {
            RAINBOW
        } else {
            palette.colours
        }
    })
}

fn rooms(rng: &mut Rng, dims: Dims) -> Numbers {
    let (colours, height, width) = (
        rng.pick(&[3, 5, 5]),
        rng.within(3..=5),
        rng.pick(&[3, 5, 7]),
    );
    blocks(dims, colours, |row, column| {
        if row % height == height - 1 || column % width == width - 1 {
            return BLACK;
        }
        1 + ((column % width / 2 + 2 * row) % colours as usize) as i32
    })
}

/// Two bands with a wall between them. The other blocks can fall into the second band, so the score
/// shows which band was removed first.
fn rivals(rng: &mut Rng, dims: Dims) -> Numbers {
    let height = (dims.side * rng.within(2..=4) / 10).max(1);
    let shares = [rng.pick(&[50, 95, 95]), rng.pick(&[0, 0, 0, 50])];
    let mut numbers = blocks(dims, MAX_COLOURS, |row, _| match row {
        _ if row == height => BLACK,
        _ if row > 2 * height => rng.pick(&[BLACK, 3, 4, MAX_COLOURS]),
        _ if rng.chance(shares[usize::from(row > height)]) => RAINBOW,
        _ => 1 + i32::from(row > height),
    });
    let cells = &mut numbers[2..];
    for _ in 0..rng.below(3) {
        let at = rng.below(dims.side.min(2 * height + 1) * dims.side);
        cells[at] = BLACK;
    }
    // The other blocks go on top, so that they fall as soon as the second band is gone.
    cells.reverse();
    numbers
}

fn lattice(rng: &mut Rng, dims: Dims) -> Numbers {
    let colours = rng.pick(&[2, 3, 4, 4, 4, 5]);
    let (slant, shift) = (rng.within(1..=colours), rng.below(colours + 1));
    blocks(dims, colours as i32, |row, column| {
        ((shift + row + slant * column) % (colours + 1)) as i32
    })
}

fn any_block(rng: &mut Rng, colours: i32) -> i32 {
    rng.below(colours as usize + 2) as i32 - 1
}

fn uniform(rng: &mut Rng, dims: Dims) -> Numbers {
    let colours = rng.within(1..=MAX_COLOURS as usize) as i32;
    blocks(dims, colours, |_, _| any_block(rng, colours))
}

fn busiest(rng: &mut Rng, dims: Dims) -> Numbers {
    Palette {
        colours: MAX_COLOURS,
        black: 5,
        rainbow: 5,
    }
    .scatter(rng, dims)
}

fn blocks(dims: Dims, colours: i32, cell: impl FnMut(usize, usize) -> i32) -> Numbers {
    board([dims.side as i32, colours], dims, cell)
}
