//! BOJ 21609, Shark Middle School.

#[cfg(target_arch = "x86_64")]
mod bitboard;
#[cfg(target_arch = "x86_64")]
mod plane;
mod portable;
#[cfg(target_arch = "x86_64")]
mod search;

use sharkfuzz_problems::middle_school::Input;
use sharkfuzz_problems::{Answer, Watcher};

use crate::kernel::{Kernel, Path};
use crate::screen::Screen;

/// The total score. `watcher` sees the board after each round's second gravity.
pub fn play(input: &Input, kernel: Kernel, watcher: Watcher<'_>) -> Answer {
    let screen = &mut Screen::new(watcher, input.side);
    let score = match kernel.0 {
        Path::Portable => portable::play(input, screen),
        #[cfg(target_arch = "x86_64")]
        Path::Avx2(isa) => bitboard::play(isa, input, screen),
        #[cfg(target_arch = "x86_64")]
        Path::Avx512(isa) => bitboard::play(isa, input, screen),
    };
    Answer(score.into(), None)
}

/// The group with the greatest rank goes first. No two groups have the same anchor.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    size: u32,
    rainbows: u32,
    /// The anchor's cell, in any numbering that rises in row-major order.
    anchor: u32,
}

trait Board {
    /// Empties the cells of the best group, if there is one, and returns its size.
    fn take_best_group(&mut self) -> Option<u32>;
    /// Drops all blocks but the black ones.
    fn fall(&mut self);
    /// Turns the board a quarter counter-clockwise.
    fn turn(&mut self);
    fn draw(&self, cells: &mut [i32]);
}

#[inline(always)]
fn game(board: &mut impl Board, screen: &mut Screen<'_>) -> u32 {
    let mut score = 0;
    while let Some(size) = board.take_best_group() {
        score += size * size;
        board.fall();
        board.turn();
        board.fall();
        screen.show(score, |cells| board.draw(cells));
    }
    score
}
