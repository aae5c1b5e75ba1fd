//! BOJ 21611, Wizard Shark and Blizzard. The board is unrolled into a line of marbles.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod line;
mod portable;
mod spiral;

use sharkfuzz_problems::State;
use sharkfuzz_problems::blizzard::{Case, MAX_SIDE};

use self::line::{Line, room};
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

/// Marbles are regrouped this many at a time.
const BLOCK: usize = 64;

/// Two marbles before a block, the block, and one marble after it.
type Near = [u8; 2 + BLOCK + 1];

/// The one step of a spell that must look at every marble.
trait Regroup: Copy {
    /// A bit for each marble of the block, set if the next one differs.
    fn run_ends(self, near: &Near) -> u64;

    /// For each bit of `ends`, writes the length and the value of the run that ends there. The rest
    /// of `out` may be overwritten. No run is longer than 3, so `near` always shows its start.
    fn write_pairs(self, near: &Near, ends: u64, out: &mut [u8; 2 * BLOCK]);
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
