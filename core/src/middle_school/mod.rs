//! BOJ 21609, Shark Middle School.

#[cfg(target_arch = "x86_64")]
mod bitboard;
#[cfg(target_arch = "x86_64")]
mod plane;
mod portable;
#[cfg(target_arch = "x86_64")]
mod search;

use sharkfuzz_problems::State;
use sharkfuzz_problems::middle_school::Case;

use crate::kernel::{Kernel, Path};
use crate::watcher::Watcher;

/// The total score, by the best kernel.
pub fn solve(case: &Case) -> u32 {
    play(case, Kernel::best(), None)
}

/// The total score. `watch` sees the board after each round's second gravity.
pub fn play(case: &Case, kernel: Kernel, watch: Option<&mut dyn FnMut(State<'_>)>) -> u32 {
    let watcher = &mut Watcher::new(watch, case.side());
    match kernel.0 {
        Path::Portable => portable::play(case, watcher),
        #[cfg(target_arch = "x86_64")]
        Path::Avx2(isa) => bitboard::play(isa, case, watcher),
        #[cfg(target_arch = "x86_64")]
        Path::Avx512(isa) => bitboard::play(isa, case, watcher),
    }
}

/// The group with the greatest rank goes first. No two groups have the same anchor.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    size: u32,
    rainbows: u32,
    /// Any numbering of the cells that rises in row-major order will do.
    anchor: u32,
}

trait Board {
    /// Empties the cells of the best group, if there is one, and returns its size.
    fn take_best_group(&mut self) -> Option<u32>;
    /// Drops all blocks but the black ones.
    fn fall(&mut self);
    /// Turns the board a quarter counter-clockwise.
    fn turn(&mut self);
    fn draw(&self, cells: &mut [i8]);
}

#[inline(always)]
fn game(board: &mut impl Board, watcher: &mut Watcher<'_>) -> u32 {
    let mut score = 0;
    while let Some(size) = board.take_best_group() {
        score += size * size;
        board.fall();
        board.turn();
        board.fall();
        watcher.show(score, |cells| board.draw(cells));
    }
    score
}
