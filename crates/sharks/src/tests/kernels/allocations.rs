use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use sharkfuzz_core::Kernel;
use sharkfuzz_describe::{Aim, Caps, Magnitude, Rng};

use crate::registry::PROBLEMS;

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

#[test]
fn a_round_allocates_nothing() {
    for builtin in PROBLEMS.iter().filter(|it| it.game().has_kernels) {
        for magnitude in [Magnitude::Small, Magnitude::Aimed(Aim::MAX)] {
            let case =
                builtin
                    .description()
                    .generate(&mut Rng::new(3, 0), magnitude, &Caps::default());
            let solvers = builtin.game().solvers(&case.unwrap());
            for kernel in Kernel::supported() {
                assert_eq!(allocations(|| solvers.core(kernel, None)), 0);
                // One board is made for the watcher, however many rounds there are.
                assert_eq!(allocations(|| solvers.core(kernel, Some(&mut |_| {}))), 1);
            }
        }
    }
}
