//! Leads a thread that is about to be stopped for good to a place where it holds no lock of a library.
//!
//! A stack overflows at its deepest point, which is mostly within `malloc` or `println!`. If the thread
//! stayed there, the next to need that lock would wait for ever, and no report would come. So the thread
//! gets one more page of stack, and goes on an instruction at a time. Where its stack is shallowest, it
//! is in the recursion or the loop itself, and it is stopped when it next comes to that instruction.

#![allow(unsafe_code)]

use std::cell::Cell;

use libc::{REG_EFL, REG_RIP, REG_RSP, ucontext_t};

const PAGE: usize = 4096;
/// The flag with which the processor sends SIGTRAP after each instruction.
const TRAP_FLAG: i64 = 0x100;
/// For how many instructions the shallowest place is sought. It is then awaited for as many.
const STEPS: u32 = 30_000;

#[derive(Clone, Copy)]
struct Walk {
    fault: i32,
    steps: u32,
    /// The lowest address of the stack.
    floor: usize,
    /// The stack pointer and the instruction of the shallowest place so far.
    shallowest: (usize, i64),
}

thread_local! {
    static WALK: Cell<Option<Walk>> = const { Cell::new(None) };
}

/// Starts the walk of a thread that has this fault. For an overflow, `guard` is the address that it could
/// not use.
pub(super) fn start(fault: i32, guard: Option<usize>, context: &mut ucontext_t) -> bool {
    let registers = &mut context.uc_mcontext.gregs;
    let (stack, floor) = (
        registers[REG_RSP as usize] as usize,
        guard.unwrap_or(0) / PAGE * PAGE,
    );
    if WALK.get().is_some() || guard.is_some_and(|it| it.abs_diff(stack) > PAGE || !open(floor)) {
        return false;
    }
    let shallowest = (stack, registers[REG_RIP as usize]);
    WALK.set(Some(Walk {
        fault,
        steps: 0,
        floor,
        shallowest,
    }));
    registers[REG_EFL as usize] |= TRAP_FLAG;
    true
}

fn open(page: usize) -> bool {
    let (access, kind) = (
        libc::PROT_READ | libc::PROT_WRITE,
        libc::MAP_PRIVATE | libc::MAP_ANONYMOUS,
    );
    // SAFETY: the page lies at the stack pointer and could not be used, so it is a guard and holds nothing.
    unsafe {
        libc::mmap(page as _, PAGE, access, kind | libc::MAP_FIXED, -1, 0) != libc::MAP_FAILED
    }
}

/// The fault of this thread, if it is on a walk.
pub(super) fn fault() -> Option<i32> {
    WALK.get().map(|it| it.fault)
}

/// Takes note of one step, and says whether the walk goes on.
pub(super) fn goes_on(context: &ucontext_t) -> bool {
    let Some(mut walk) = WALK.get() else {
        return false;
    };
    let registers = &context.uc_mcontext.gregs;
    let here = (
        registers[REG_RSP as usize] as usize,
        registers[REG_RIP as usize],
    );
    let room = here.0.saturating_sub(walk.floor);
    walk.steps += 1;
    if room < PAGE / 2 {
        walk.steps = walk.steps.max(STEPS);
    }
    let has_arrived = walk.steps > STEPS && here.1 == walk.shallowest.1;
    if here.0 > walk.shallowest.0 {
        walk.shallowest = here;
    }
    WALK.set(Some(walk));
    // A function may use some bytes below its stack pointer.
    !has_arrived && room > PAGE / 16 && walk.steps < 2 * STEPS
}
