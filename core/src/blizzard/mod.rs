//! BOJ 21611, Wizard Shark and Blizzard. The board is unrolled into a line of marbles.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod line;
mod portable;
mod regroup;
mod spiral;

use sharkfuzz_problems::blizzard::{Input, MAX_SIDE};
use sharkfuzz_problems::{Answer, Watcher};

use self::line::{MarbleLine, room};
use self::regroup::Regroup;
use crate::kernel::{Kernel, Path};
use crate::screen::Screen;

#[cfg(target_arch = "x86_64")]
use crate::x86::Isa;

/// The total score. `watcher` sees the board after each spell's regrouping.
pub fn play(input: &Input, kernel: Kernel, watcher: Watcher<'_>) -> Answer {
    let screen = &mut Screen::new(watcher, input.side);
    let score = match kernel.0 {
        Path::Portable => game(portable::Portable, input, screen),
        #[cfg(target_arch = "x86_64")]
        Path::Avx2(isa) => isa.run(
            #[inline(always)]
            || game(isa, input, screen),
        ),
        #[cfg(target_arch = "x86_64")]
        Path::Avx512(isa) => isa.run(
            #[inline(always)]
            || game(isa, input, screen),
        ),
    };
    Answer(score.into(), None)
}

#[inline(always)]
fn game(kernel: impl Regroup, input: &Input, screen: &mut Screen<'_>) -> u32 {
    const SMALL_SIDE: usize = 11;
    let side = input.side;
    // Clearing the room for a large board would take longer than a small one's whole game.
    let room: &mut [u8] = if side <= SMALL_SIDE {
        &mut [0; room(SMALL_SIDE)]
    } else {
        &mut [0; room(MAX_SIDE)]
    };
    let mut line = MarbleLine::new(room, input);
    let mut score = 0;
    for &spell in &input.spells {
        line.strike(spiral::hits(spell));
        while let points @ 1.. = line.explode() {
            score += points;
        }
        line.regroup(kernel, side * side - 1);
        screen.show(score, |cells| spiral::lay(line.marbles(), side, cells));
    }
    score
}
