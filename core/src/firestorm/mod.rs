//! BOJ 20058, Wizard Shark and Firestorm.

mod portable;
mod region;
#[cfg(target_arch = "x86_64")]
mod tile;
#[cfg(target_arch = "x86_64")]
mod tiled;

use sharkfuzz_problems::State;
use sharkfuzz_problems::firestorm::{Answer, Case};

use crate::kernel::{Kernel, Path};
use crate::watcher::Watcher;

/// The ice that is left and its largest region, by the best kernel.
pub fn solve(case: &Case) -> Answer {
    play(case, Kernel::best(), None)
}

/// The ice that is left and its largest region. `watch` sees the board after each melt.
pub fn play(case: &Case, kernel: Kernel, watch: Option<&mut dyn FnMut(State<'_>)>) -> Answer {
    let watcher = &mut Watcher::new(watch, case.side());
    match kernel.0 {
        Path::Portable => portable::play(case, watcher),
        #[cfg(target_arch = "x86_64")]
        Path::Avx2(isa) => tiled::play(isa, case, watcher),
        #[cfg(target_arch = "x86_64")]
        Path::Avx512(isa) => tiled::play(isa, case, watcher),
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
    case: &Case,
    watcher: &mut Watcher<'_>,
) -> Answer {
    for &level in case.levels() {
        ice.turn(level);
        ice.melt();
        watcher.show(0, |cells| cells.copy_from_slice(ice.rows().as_flattened()));
    }
    let rows = ice.rows();
    Answer {
        ice: rows
            .as_flattened()
            .iter()
            .map(|&amount| amount as u32)
            .sum(),
        region: region::largest(&rows),
    }
}
