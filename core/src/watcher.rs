use sharkfuzz_problems::State;

/// Shows each round to the caller, if the caller asked for that.
pub(crate) struct Watcher<'a> {
    watch: Option<&'a mut dyn FnMut(State<'_>)>,
    cells: Vec<i8>,
}

impl<'a> Watcher<'a> {
    #[inline]
    pub(crate) fn new(watch: Option<&'a mut dyn FnMut(State<'_>)>, side: usize) -> Self {
        let cells = if watch.is_some() {
            vec![0; side * side]
        } else {
            Vec::new()
        };
        Self { watch, cells }
    }

    /// Calls `draw` only if somebody watches. It must set every cell.
    #[inline(always)]
    pub(crate) fn show(&mut self, score: u32, draw: impl FnOnce(&mut [i8])) {
        if let Some(watch) = &mut self.watch {
            draw(&mut self.cells);
            watch(State {
                cells: &self.cells,
                score,
            });
        }
    }
}
