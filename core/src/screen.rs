use sharkfuzz_problems::{Round, Watcher};

/// A board on which a kernel draws each round for the watcher, if there is one.
pub(crate) struct Screen<'a> {
    watcher: Watcher<'a>,
    cells: Vec<i32>,
}

impl<'a> Screen<'a> {
    #[inline]
    pub(crate) fn new(watcher: Watcher<'a>, side: usize) -> Self {
        // No board holds this value, so a cell that is left undrawn shows as a mismatch. Zeros would
        // also be slower, since the allocator's quick path does not serve zeroed memory.
        let cells = vec![i32::MIN; if watcher.is_some() { side * side } else { 0 }];
        Self { watcher, cells }
    }

    /// Shows a round to the watcher. `draw` must set every cell, and is called only if there is a
    /// watcher.
    #[inline(always)]
    pub(crate) fn show(&mut self, score: u32, draw: impl FnOnce(&mut [i32])) {
        if let Some(watcher) = &mut self.watcher {
            draw(&mut self.cells);
            watcher(Round {
                values: &self.cells,
                score: score.into(),
            });
        }
    }
}

/// Copies cells of a board to the screen.
#[inline(always)]
pub(crate) fn widen(from: &[i8], to: &mut [i32]) {
    to.iter_mut()
        .zip(from)
        .for_each(|(to, &from)| *to = from.into());
}
