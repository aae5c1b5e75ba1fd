//! BOJ 21611, Wizard Shark and Blizzard. The board is unrolled into a line of marbles.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod line;
mod portable;
mod regroup;
mod spiral;

use sharkfuzz_problems::State;
use sharkfuzz_problems::blizzard::{Case, MAX_SIDE};

use self::line::{Line, room};
use self::regroup::Regroup;
use crate::kernel::{Kernel, Path};
use crate::watcher::Watcher;
#[cfg(target_arch = "x86_64")]
use crate::x86::Isa;

/// The total score, by the best kernel.
pub fn solve(case: &Case) -> u32 {
    play(case, Kernel::best(), None)
}

/// The total score. `watch` sees the board after each spell's regrouping.
pub fn play(case: &Case, kernel: Kernel, watch: Option<&mut dyn FnMut(State<'_>)>) -> u32 {
    let watcher = &mut Watcher::new(watch, case.side());
    match kernel.0 {
        Path::Portable => game(portable::Portable, case, watcher),
        #[cfg(target_arch = "x86_64")]
        Path::Avx2(isa) => isa.run(
            #[inline(always)]
            || game(isa, case, watcher),
        ),
        #[cfg(target_arch = "x86_64")]
        Path::Avx512(isa) => isa.run(
            #[inline(always)]
            || game(isa, case, watcher),
        ),
    }
}

#[inline(always)]
fn game(kernel: impl Regroup, case: &Case, watcher: &mut Watcher<'_>) -> u32 {
    const SMALL_SIDE: usize = 11;
    let side = case.side();
    // Clearing the room for a large board would take longer than a small one's whole game.
    let room: &mut [u8] = if side <= SMALL_SIDE {
        &mut [0; room(SMALL_SIDE)]
    } else {
        &mut [0; room(MAX_SIDE)]
    };
    let mut line = Line::new(room, case);
    let mut score = 0;
    for &spell in case.spells() {
        line.strike(spiral::hits(spell));
        while let points @ 1.. = line.explode() {
            score += points;
        }
        line.regroup(kernel, side * side - 1);
        watcher.show(score, |cells| spiral::lay(line.marbles(), side, cells));
    }
    score
}
