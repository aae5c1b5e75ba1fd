use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use sharkfuzz_core::{Kernel, blizzard, firestorm, middle_school};
use sharkfuzz_problems::{Case, Rng, Scale};

use crate::Play;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: the system's allocator does all the work.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations<R>(work: impl FnOnce() -> R) -> usize {
    let before = ALLOCATIONS.get();
    std::hint::black_box(work());
    ALLOCATIONS.get() - before
}

fn check<C: Case>(play: Play<C>) {
    let rng = &mut Rng::new(3, 0);
    let small = Scale::Small.dims::<C>(rng);
    for case in [C::busiest(rng), C::uniform(rng, small)] {
        for kernel in Kernel::supported() {
            assert_eq!(allocations(|| play(&case, kernel, None)), 0);
            // One board is made for the watcher, however many rounds there are.
            assert_eq!(allocations(|| play(&case, kernel, Some(&mut |_| {}))), 1);
        }
    }
}

#[test]
fn a_round_allocates_nothing() {
    check(middle_school::play);
    check(blizzard::play);
    check(firestorm::play);
}
