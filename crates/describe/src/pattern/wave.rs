//! The values of one field, as a function of their position and of the loop's length.

use crate::draw::special::special;
use crate::draw::style::PlainPattern;
use crate::rng::Rng;
use crate::walk::domain::{Domain, first_prime};

/// The sizes through which a hash table of GCC's library grows.
const BUCKETS: [usize; 16] = [
    13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061,
    712_697,
];

/// The number of a repetition, and how many there are.
pub(crate) type Repetition = (usize, usize);

/// One of the few values that a form is made of.
#[derive(Clone, Copy)]
enum Level {
    /// The value so many steps above the least. `High` counts down from the greatest.
    Low(i128),
    High(i128),
    Near(i128),
    /// The value so many eighths of the way from the least to the greatest.
    Eighths(i128),
}

#[derive(Clone, Copy)]
enum Stride {
    Of(i128),
    /// The stride with which a ramp spans all the legal values.
    Spread,
    /// The number of buckets in a hash table as long as the loop, so that all values share one
    /// bucket.
    Buckets,
}

/// How the cells of a grid are put in a row.
#[derive(Clone, Copy)]
enum Order {
    ByRows,
    /// By rows, and every other one backward.
    Winding,
    /// All rows are alike. `Down` and `Diagonal` do the same for columns and diagonals.
    Across,
    Down,
    Diagonal,
    /// By the distance from the border.
    Rings,
    Tiled(usize, usize),
}

#[derive(Clone, Copy)]
enum Waveform {
    Constant,
    Uniform,
    /// A random one of so many levels, after the first level has had this percentage of the draws.
    Mixed(usize, usize),
    /// A period of this length, whose levels are the base-3 digits of the second number.
    Period(usize, usize),
    ThueMorse,
    Fibonacci,
    /// Runs that get longer each time: ab aab aaab.
    GrowingRuns,
    /// One corridor that winds through a grid.
    Snake,
    Spiral,
    // The forms from here on give heights above the least value, or below the greatest.
    Ramp,
    Peak,
    Zigzag,
    /// `Stairs` repeats each height so many times, and `Saw` cycles through so many heights. A
    /// parameter of 0 stands for the square root of the length.
    Stairs(usize),
    Saw(usize),
    /// The ruler sequence: 0 1 0 2 0 1 0 3.
    Ruler,
    /// A permutation that is made of cycles of this length.
    Cycles(usize),
    Doubling,
}

#[derive(Clone, Copy)]
pub(crate) struct Wave {
    form: Waveform,
    order: Order,
    is_transposed: bool,
    levels: [Level; 3],
    is_falling: bool,
    stride: Stride,
    /// Where one value departs from the form, if any does: at the start (0), the middle (1) or the
    /// end (2).
    exception: Option<usize>,
}

impl Wave {
    /// Draws a wave. Each generator decides one aspect, so that a search can change one and keep
    /// the others.
    pub(crate) fn new(
        [mut form, mut values, mut rest]: [Rng; 3],
        top: i128,
        is_grid: bool,
    ) -> Self {
        let (rng, period) = (&mut form, rest.pick(&[2, 2, 3, 3, 4, 5, 6]));
        let orders = [
            Order::ByRows,
            Order::Winding,
            Order::Across,
            Order::Down,
            Order::Diagonal,
            Order::Diagonal,
            Order::Rings,
            Order::Tiled(rng.within(2..=3), rng.within(2..=3)),
        ];
        Self {
            order: if is_grid {
                rng.pick(&orders)
            } else {
                Order::Across
            },
            is_transposed: is_grid && rng.chance(30),
            form: match rng.below(if is_grid { 35 } else { 31 }) {
                0..6 => Waveform::Constant,
                6..8 => Waveform::Uniform,
                8..10 => Waveform::Mixed(rng.within(2..=3), rng.pick(&[0, 50, 90])),
                10..14 => Waveform::Period(period, period_digits(rng, period)),
                14 | 15 => Waveform::ThueMorse,
                16 => Waveform::Fibonacci,
                17 => Waveform::GrowingRuns,
                18..23 | 29..31 => Waveform::Ramp,
                28 => Waveform::Cycles(rng.pick(&[0, 0, 2, 3, usize::MAX >> 1])),
                23 => Waveform::Peak,
                24 => Waveform::Zigzag,
                25 => Waveform::Stairs(rng.pick(&[0, 2, 3])),
                26 => Waveform::Saw(rng.pick(&[0, 3, 26])),
                27 => rng.pick(&[Waveform::Ruler, Waveform::Doubling]),
                31..34 => Waveform::Snake,
                _ => Waveform::Spiral,
            },
            levels: levels(&mut values, top),
            is_falling: values.chance(50),
            stride: match values.below(8) {
                0..3 => Stride::Of(1),
                3 => Stride::Of(values.pick(&[2, 3, 5])),
                4 if top > 1 << 24 => Stride::Buckets,
                _ if top < 100 => Stride::Of(1),
                _ => Stride::Spread,
            },
            exception: rest.chance(20).then(|| rest.below(3)),
        }
    }

    /// The wave of a plain pattern. With `is_spread`, a ramp holds each value for a stretch. On the
    /// branches of an `either`, that fills a stack and then empties it.
    pub(crate) fn plain(pattern: PlainPattern, is_spread: bool) -> Self {
        let (least, greatest) = (Level::Low(0), Level::High(0));
        let (form, levels) = match pattern {
            PlainPattern::Greatest => (Waveform::Constant, [greatest; 3]),
            PlainPattern::Least => (Waveform::Constant, [least; 3]),
            PlainPattern::Uniform => (Waveform::Uniform, [least; 3]),
            PlainPattern::Bounds => (Waveform::Mixed(3, 25), [least, greatest, Level::High(1)]),
            PlainPattern::Rising | PlainPattern::Falling => (Waveform::Ramp, [least; 3]),
        };
        Self {
            form,
            order: Order::ByRows,
            is_transposed: false,
            levels,
            is_falling: pattern == PlainPattern::Falling,
            stride: if is_spread {
                Stride::Spread
            } else {
                Stride::Of(1)
            },
            exception: None,
        }
    }

    /// The value at a row and column. `noise` makes a random generator for this place alone.
    pub(crate) fn value(
        &self,
        mut cell: [Repetition; 2],
        legal: &Domain,
        noise: impl Fn() -> Rng,
    ) -> i128 {
        if self.is_transposed {
            cell.reverse();
        }
        let ((at, length), count) = (self.order.index(cell), legal.count());
        let level = |number: usize| match self.levels[number] {
            Level::Low(steps) => legal.nth(steps.min(count - 1)),
            Level::High(steps) => legal.nth((count - 1 - steps).max(0)),
            Level::Near(value) => legal.snap(value),
            Level::Eighths(eighths) => legal.nth(count * eighths / 8),
        };
        let height = |height: usize| {
            let rise = match self.stride {
                Stride::Of(stride) => height as i128 * stride % count,
                Stride::Spread => height as i128 * count / length as i128 % count,
                Stride::Buckets => {
                    let buckets = BUCKETS
                        [BUCKETS.partition_point(|&it| it < length).saturating_sub(1)]
                        as i128;
                    height as i128 % (count / buckets).max(1) * buckets
                }
            };
            legal.nth(if self.is_falling {
                count - 1 - rise
            } else {
                rise
            })
        };
        let or_root = |number: usize| if number == 0 { length.isqrt() } else { number };
        match self.form {
            _ if self.exception.is_some_and(|it| at == it * (length - 1) / 2) => level(1),
            Waveform::Constant => level(0),
            Waveform::Uniform => legal.uniform(&mut noise()),
            Waveform::Mixed(levels, percent) => {
                let mut rng = noise();
                level(if rng.chance(percent) {
                    0
                } else {
                    rng.below(levels)
                })
            }
            Waveform::Period(period, digits) => {
                level(digits / 3_usize.pow((at % period) as u32) % 3)
            }
            Waveform::ThueMorse => level(at.count_ones() as usize % 2),
            Waveform::Fibonacci => {
                let beats = |it: usize| (it as f64 * 0.381_966_011_250_105_1) as usize;
                level(beats(at + 2) - beats(at + 1))
            }
            Waveform::GrowingRuns => {
                level(usize::from((8 * at + 17).isqrt().pow(2) == 8 * at + 17))
            }
            Waveform::Snake => level(usize::from(is_snake_wall(cell))),
            Waveform::Spiral => level(usize::from(is_spiral_wall(cell))),
            Waveform::Ramp => height(at),
            // No height occurs twice in a peak or a zigzag, so both suit a permutation.
            Waveform::Peak => height((2 * at).min(2 * (length - 1 - at) + 1)),
            Waveform::Zigzag if at % 2 == 0 => height(at / 2),
            Waveform::Zigzag => height(length - 1 - at / 2),
            Waveform::Stairs(width) => height(at / or_root(width)),
            Waveform::Saw(period) => height(at % or_root(period)),
            Waveform::Cycles(size) => legal.nth(next_in_cycle((at, length), size) as i128 % count),
            Waveform::Ruler => height(at.trailing_ones() as usize),
            Waveform::Doubling => legal.snap(1 << (at as u32 % (legal.high().max(1).ilog2() + 1))),
        }
    }
}

impl Order {
    fn index(self, cell: [Repetition; 2]) -> Repetition {
        let [(row, rows), (column, columns)] = cell;
        match self {
            Self::Winding if row % 2 == 1 => ((row + 1) * columns - 1 - column, rows * columns),
            Self::ByRows | Self::Winding => (row * columns + column, rows * columns),
            Self::Across => (column, columns),
            Self::Down => (row, rows),
            Self::Diagonal => (row + column, rows + columns - 1),
            Self::Rings => (ring(cell), rows.min(columns).div_ceil(2)),
            Self::Tiled(tall, wide) => (row % tall * wide + column % wide, tall * wide),
        }
    }
}

/// The base-3 digits of a period that starts with the first level and ends with the second. Most
/// periods do not use the third.
fn period_digits(rng: &mut Rng, period: usize) -> usize {
    let levels = rng.pick(&[2, 2, 3]);
    3 * (2..period).fold(1, |digits, _| 3 * digits + rng.below(levels))
}

fn levels(rng: &mut Rng, top: i128) -> [Level; 3] {
    use Level::{Eighths, High, Low, Near};
    let (special, eighths) = (special(rng, top), rng.within(1..=7) as i128);
    let any = [
        Low(0),
        Low(1),
        Low(2),
        High(0),
        High(1),
        Near(0),
        Near(1),
        Near(special),
        Eighths(eighths),
    ];
    match rng.below(10) {
        0..3 => [Low(0), Low(1), Low(2)],
        3 => [Low(1), Low(0), Low(2)],
        4 => [Low(0), High(0), Eighths(4)],
        5 | 6 => [High(0), Low(0), High(1)],
        _ => [(); 3].map(|()| rng.pick(&any)),
    }
}

/// Every other row is a wall with a gap at one end. The last row is open, so all corners are
/// joined.
fn is_snake_wall([(row, rows), (column, columns)]: [Repetition; 2]) -> bool {
    let gap = if row % 4 == 1 { columns - 1 } else { 0 };
    row % 2 == 1 && row + 1 < rows && column != gap
}

/// The distance of a cell from the border.
fn ring([(row, rows), (column, columns)]: [Repetition; 2]) -> usize {
    row.min(column)
        .min(rows - 1 - row)
        .min(columns - 1 - column)
}

/// Rings of floor and wall in turn, each broken just below its top left corner.
fn is_spiral_wall(cell: [Repetition; 2]) -> bool {
    let ([(row, _), (column, _)], ring) = (cell, ring(cell));
    (ring % 2 == 1) != (row == ring + 1 && column == ring)
}

/// The place that follows `at` in a permutation whose cycles are runs of places. With `size` 0, their
/// lengths are the primes in turn, which gives about the longest period there is.
fn next_in_cycle((at, length): Repetition, size: usize) -> usize {
    let (mut start, mut size) = (at / size.max(1) * size, size);
    while start + size <= at {
        start += size;
        size = first_prime(size as i128 + 1..).unwrap_or(2) as usize;
    }
    start + (at + 1 - start) % size.min(length - start)
}
