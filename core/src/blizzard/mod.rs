//! BOJ 21611, Wizard Shark and Blizzard. The board is unrolled into a line of marbles.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
mod seams;
mod spiral;

use sharkfuzz_problems::State;
use sharkfuzz_problems::blizzard::{Case, Spell};

use crate::kernel::{Kernel, Path};
use crate::watcher::Watcher;

/// The total score, by the best kernel.
pub fn solve(case: &Case) -> u32 {
    play(case, Kernel::best(), None)
}

/// The total score. `watch` sees the board after each spell's regrouping.
pub fn play(case: &Case, kernel: Kernel, watch: Option<&mut dyn FnMut(State<'_>)>) -> u32 {
    let watcher = &mut Watcher::new(watch, case.side());
    match kernel.0 {
        Path::Portable => seams::play(case, watcher, portable::regroup),
        #[cfg(target_arch = "x86_64")]
        Path::Avx2(isa) => avx2::play(isa, case, watcher),
        #[cfg(target_arch = "x86_64")]
        Path::Avx512(isa) => avx512::play(isa, case, watcher),
    }
}

/// The marbles in the order of the spiral, without gaps.
trait Line {
    /// Takes out the marbles that the spell hits.
    fn strike(&mut self, spell: Spell);
    /// Takes out all runs of four or more at once. Returns the sum of their marbles.
    fn explode(&mut self) -> u32;
    /// Rewrites each run as its length and its value, and keeps the first `limit` marbles.
    fn regroup(&mut self, limit: usize);
    fn marbles(&self) -> &[u8];
}

#[inline(always)]
fn game(line: &mut impl Line, case: &Case, watcher: &mut Watcher<'_>) -> u32 {
    let side = case.side();
    let mut score = 0;
    for &spell in case.spells() {
        line.strike(spell);
        while let points @ 1.. = line.explode() {
            score += points;
        }
        line.regroup(side * side - 1);
        watcher.show(score, |cells| spiral::lay(line.marbles(), side, cells));
    }
    score
}
