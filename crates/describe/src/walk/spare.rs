//! Buffers that a thread keeps from one walk to the next, since allocating them would be a quarter
//! of the work of making a tiny input.

use std::cell::RefCell;

use super::domain::Domain;
use super::state::BlockFrame;
use crate::language::Columns;

/// A column with room for more values is freed, so that a small input never holds a large buffer.
const MOST_ROOM: usize = 256;

/// Each buffer may still hold what its last user left in it.
#[derive(Default)]
pub(super) struct Spare {
    pub(super) columns: Columns,
    pub(super) frames: Vec<BlockFrame>,
    pub(super) marks: Vec<usize>,
    pub(super) domains: Vec<Domain>,
}

thread_local! {
    pub(super) static SPARE: RefCell<Spare> = RefCell::default();
}

/// Keeps the columns of an input that is no longer needed, for this thread's next walk.
pub(crate) fn recycle(columns: Columns) {
    if columns.iter().all(|it| it.capacity() <= MOST_ROOM) {
        // This fails only while the thread is ending.
        _ = SPARE.try_with(|spare| spare.borrow_mut().columns = columns);
    }
}
