use super::{BLACK, Case, MAX_COLOURS, MAX_SIDE, RAINBOW};
use crate::board::{Board, on_snake};
use crate::{Dims, Rng, Shape};

pub(super) const SHAPES: &[Shape<Case>] = &[
    Shape {
        name: "scattered",
        about: "any number of colours, with some black and rainbow blocks",
        draw: |rng, dims| Palette::any(rng, &[0, 10, 20], &[0, 10, 25]).scatter(rng, dims.side),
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
            .scatter(rng, dims.side)
        },
    },
    Shape {
        name: "rainbows",
        about: "no black blocks, and rainbows that several groups share",
        draw: |rng, dims| Palette::any(rng, &[0], &[20, 35, 60, 95]).scatter(rng, dims.side),
    },
    Shape {
        name: "walls",
        about: "many black blocks for the others to rest on",
        draw: |rng, dims| Palette::any(rng, &[25, 40, 60], &[0, 15, 30]).scatter(rng, dims.side),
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
    colours: i8,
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

    fn block(self, rng: &mut Rng) -> i8 {
        match rng.below(100) {
            roll if roll < self.black => BLACK,
            roll if roll < self.black + self.rainbow => RAINBOW,
            _ => rng.within(1..=self.colours as usize) as i8,
        }
    }

    fn scatter(self, rng: &mut Rng, side: usize) -> Case {
        let board = Board::from_fn(side, |_, _| self.block(rng));
        Case {
            colours: self.colours,
            board,
        }
    }
}

fn ties(rng: &mut Rng, dims: Dims) -> Case {
    let palette = Palette {
        colours: rng.pick(&[2, 3, 4, 5, 5]),
        black: 30,
        rainbow: 40,
    };
    let (upright, stride, noise) = (rng.chance(50), rng.within(1..=2), rng.pick(&[0, 5, 20]));
    let board = Board::from_fn(dims.side, |row, column| {
        let (across, along) = if upright {
            (column, row)
        } else {
            (row, column)
        };
        if rng.chance(noise) {
            return palette.block(rng);
        }
        1 + ((along / 2 + across * stride) % palette.colours as usize) as i8
    });
    Case {
        colours: palette.colours,
        board,
    }
}

fn one_group(rng: &mut Rng, dims: Dims) -> Case {
    let palette = Palette::any(rng, &[30, 100], &[0]);
    let (winding, rainbows, noise) = (
        rng.chance(35),
        rng.pick(&[0, 0, 30, 90]),
        rng.pick(&[0, 0, 4]),
    );
    let board = Board::from_fn(dims.side, |row, column| {
        if (winding && !on_snake(dims.side, row, column)) || rng.chance(noise) {
            palette.block(rng)
        } else if rng.chance(rainbows) {
            RAINBOW
        } else {
            palette.colours
        }
    });
    Case {
        colours: palette.colours,
        board,
    }
}

fn rooms(rng: &mut Rng, dims: Dims) -> Case {
    let (colours, height, width) = (
        rng.pick(&[3, 5, 5]),
        rng.within(3..=5),
        rng.pick(&[3, 5, 7]),
    );
    let board = Board::from_fn(dims.side, |row, column| {
        if row % height == height - 1 || column % width == width - 1 {
            return BLACK;
        }
        1 + ((column % width / 2 + 2 * row) % colours as usize) as i8
    });
    Case { colours, board }
}

/// Two bands with a wall between them. The rest can fall into the second, so their order tells.
fn rivals(rng: &mut Rng, dims: Dims) -> Case {
    let height = (dims.side * rng.within(2..=4) / 10).max(1);
    let shares = [rng.pick(&[50, 95, 95]), rng.pick(&[0, 0, 0, 50])];
    let mut board = Board::from_fn(dims.side, |row, _| match row {
        _ if row == height => BLACK,
        _ if row > 2 * height => rng.pick(&[BLACK, 3, 4, MAX_COLOURS]),
        _ if rng.chance(shares[usize::from(row > height)]) => RAINBOW,
        _ => 1 + i8::from(row > height),
    });
    for _ in 0..rng.below(3) {
        let at = rng.below(dims.side.min(2 * height + 1) * dims.side);
        board.cells[at] = BLACK;
    }
    // The rest goes on top, so that it falls as soon as the second band is gone.
    board.cells.reverse();
    Case {
        colours: MAX_COLOURS,
        board,
    }
}

fn lattice(rng: &mut Rng, dims: Dims) -> Case {
    let colours = rng.pick(&[2, 3, 4, 4, 4, 5]);
    let (slant, shift) = (rng.within(1..=colours), rng.below(colours + 1));
    let board = Board::from_fn(dims.side, |row, column| {
        ((shift + row + slant * column) % (colours + 1)) as i8
    });
    Case {
        colours: colours as i8,
        board,
    }
}

fn any_block(rng: &mut Rng, colours: i8) -> i8 {
    rng.below(colours as usize + 2) as i8 - 1
}

pub(super) fn uniform(rng: &mut Rng, dims: Dims) -> Case {
    let colours = rng.within(1..=MAX_COLOURS as usize) as i8;
    let board = Board::from_fn(dims.side, |_, _| any_block(rng, colours));
    Case { colours, board }
}

pub(super) fn busiest(rng: &mut Rng) -> Case {
    Palette {
        colours: MAX_COLOURS,
        black: 5,
        rainbow: 5,
    }
    .scatter(rng, MAX_SIDE)
}

pub(super) fn mutate(case: &Case, rng: &mut Rng) -> Case {
    let mut mutant = case.clone();
    if mutant.colours < MAX_COLOURS && rng.chance(15) {
        mutant.colours += 1;
    }
    for _ in 0..rng.within(1..=3) {
        let block = any_block(rng, mutant.colours);
        mutant.board.scribble(rng, block);
    }
    mutant
}
