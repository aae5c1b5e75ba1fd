//! BOJ 20058, Wizard Shark and Firestorm.

mod portable;
mod region;
#[cfg(target_arch = "x86_64")]
mod tile;
#[cfg(target_arch = "x86_64")]
mod tiled;

use sharkfuzz_problems::firestorm::Input;
use sharkfuzz_problems::{Answer, Watcher};

use crate::kernel::{Kernel, Path};
use crate::screen::{Screen, widen};

/// The ice that is left and its largest region. `watcher` sees the board after each melt.
pub fn play(input: &Input, kernel: Kernel, watcher: Watcher<'_>) -> Answer {
    let screen = &mut Screen::new(watcher, input.side);
    match kernel.0 {
        Path::Portable => portable::play(input, screen),
        #[cfg(target_arch = "x86_64")]
        Path::Avx2(isa) => tiled::play(isa, input, screen),
        #[cfg(target_arch = "x86_64")]
        Path::Avx512(isa) => tiled::play(isa, input, screen),
    }
}

/// A board of `SIDE` by `SIDE` amounts of ice.
trait Ice<const SIDE: usize> {
    /// Turns each square of side `2^level` a quarter clockwise.
    fn turn(&mut self, level: u8);
    /// Takes 1 from every icy cell with fewer than three icy neighbours, all at once.
    fn melt(&mut self);
    fn rows(&self) -> [[i8; SIDE]; SIDE];
}

#[inline(always)]
fn game<const SIDE: usize>(
    ice: &mut impl Ice<SIDE>,
    input: &Input,
    screen: &mut Screen<'_>,
) -> Answer {
    for &level in &input.levels {
        ice.turn(level);
        ice.melt();
        screen.show(0, |cells| widen(ice.rows().as_flattened(), cells));
    }
    let rows = ice.rows();
    let total: u32 = rows.as_flattened().iter().map(|&ice| ice as u32).sum();
    Answer(total.into(), Some(region::largest(&rows).into()))
}
