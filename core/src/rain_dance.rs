//! BOJ 21610. Clouds are a mask over a flat board, so a command is two loops without a branch, which
//! the compiler turns into vector code.

use sharkfuzz_problems::rain_dance::Input;
use sharkfuzz_problems::{Round, Watcher};

/// The total water after the last command.
pub fn play(input: &Input, mut watcher: Watcher<'_>) -> i64 {
    // One dry cell lies between two rows, and a dry row above and below, so that diagonals don't wrap.
    let (side, width) = (input.side, input.side + 1);
    let cells = side * width;
    // 16 bits are enough, since a cell gains at most 5 in each of 100 commands.
    let mut water = vec![0_i16; cells];
    for (row, given) in water
        .chunks_exact_mut(width)
        .zip(input.water.chunks_exact(side))
    {
        row.iter_mut()
            .zip(given)
            .for_each(|(cell, &given)| *cell = given as i16);
    }
    let (mut clouds, mut rain) = (vec![0_u8; cells], vec![0_u8; cells]);
    let mut wet = vec![0_u8; cells + 2 * (width + 1)];
    for row in [side - 2, side - 1] {
        clouds[row * width..][..2].fill(1);
    }

    let mut values = Vec::new();
    for &[direction, distance] in &input.commands {
        let on = distance % side;
        let back = (side - on) % side;
        let shifts = [0, back, back, back, 0, on, on, on];
        let (down, right) = (shifts[direction - 1], shifts[(direction + 1) % 8]);
        let rows = (down..side).chain(0..down);
        for (from, row) in clouds.chunks_exact(width).zip(rows) {
            let to = &mut rain[row * width..][..side];
            to[right..].copy_from_slice(&from[..side - right]);
            to[..right].copy_from_slice(&from[side - right..side]);
        }
        for ((wet, &water), &rain) in wet[width + 1..].iter_mut().zip(&water).zip(&rain) {
            *wet = u8::from(water > 0) | rain;
        }
        let diagonals = [0, 2, 2 * width, 2 * width + 2].map(|offset| &wet[offset..][..cells]);
        gain_and_evaporate(&mut water, &mut clouds, &rain, diagonals);
        if let Some(watcher) = &mut watcher {
            values.clear();
            for row in water.chunks_exact(width) {
                values.extend(row[..side].iter().map(|&it| i32::from(it)));
            }
            watcher(Round {
                values: &values,
                score: clouds.iter().map(|&it| i64::from(it)).sum(),
            });
        }
    }
    water.iter().map(|&it| i64::from(it)).sum()
}

fn gain_and_evaporate(water: &mut [i16], clouds: &mut [u8], rain: &[u8], diagonals: [&[u8]; 4]) {
    let cells = water.len();
    let (clouds, rain) = (&mut clouds[..cells], &rain[..cells]);
    let [a, b, c, d] = diagonals.map(|it| &it[..cells]);
    for at in 0..cells {
        let gain = (1 + a[at] + b[at] + c[at] + d[at]) & rain[at].wrapping_neg();
        clouds[at] = u8::from(water[at] >= 2) & !rain[at];
        water[at] += i16::from(gain as i8 - 2 * clouds[at] as i8);
    }
}
