//! The pairs on Rust types, as an outsider would write them.

use std::cell::Cell;
use std::collections::HashSet;
use std::hint::black_box;
use std::process::{ExitCode, abort};
use std::rc::Rc;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use arbitrary::{Arbitrary, Unstructured};
use serde::{Deserialize, Serialize};
use sharkfuzz::Differential;

#[derive(Arbitrary, Serialize, Deserialize, Debug)]
enum Op {
    Push(u8),
    Pop,
}

/// `Op` as it may look later.
#[derive(Arbitrary, Serialize, Deserialize, Debug)]
enum LaterOp {
    Clear,
    Pop,
    Push(u16),
}

/// What is popped from a stack that drops any push beyond its capacity. `None` is a pop.
fn popped(steps: impl Iterator<Item = Option<u16>>, capacity: usize) -> Vec<Option<u16>> {
    let (mut stack, mut popped) = (Vec::new(), Vec::new());
    for step in steps {
        match step {
            Some(item) => stack.extend((stack.len() < capacity).then_some(item)),
            None => popped.push(stack.pop()),
        }
    }
    popped
}

fn stack<T>(step: fn(&T) -> Option<u16>, capacity: usize) -> Differential<Vec<T>>
where
    T: for<'a> Arbitrary<'a> + Serialize + for<'a> Deserialize<'a> + std::fmt::Debug + 'static,
{
    Differential::of::<Vec<T>>("stack")
        .reference(move |ops| popped(ops.iter().map(step), usize::MAX))
        .subject(move |ops| popped(ops.iter().map(step), capacity))
}

fn step(op: &Op) -> Option<u16> {
    match *op {
        Op::Push(item) => Some(item.into()),
        Op::Pop => None,
    }
}

/// An odd number from 101 on. The cell keeps it from being `Sync`.
#[derive(Serialize, Deserialize, Debug)]
struct Odd(Cell<u32>);

impl Arbitrary<'_> for Odd {
    fn arbitrary(bytes: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        Ok(Self(Cell::new(2 * bytes.int_in_range(50..=5000)? + 1)))
    }
}

/// Recurses for ever. It allocates on the way, so the stack overflows within `malloc`.
pub(crate) fn descend(above: &[u8]) -> i64 {
    let here = black_box(vec![above.len() as u8; 24]);
    match black_box(true) {
        true => descend(&here) + 1,
        false => 0,
    }
}

/// Recurses for ever, and overflows within `println!`.
fn descend_aloud() -> i64 {
    print!("{}", black_box(""));
    match black_box(true) {
        true => descend_aloud() + 1,
        false => 0,
    }
}

/// Counts the items of a list, and calls `fault` if two are over 9.
fn counting(fault: fn() -> i64) -> impl Fn(&Vec<u8>) -> i64 {
    move |list| match list.iter().filter(|&&it| it > 9).count() {
        2.. => fault(),
        _ => list.len() as i64,
    }
}

fn forever(step: fn(&mut Vec<u8>)) -> i64 {
    let mut bytes = Vec::new();
    loop {
        step(black_box(&mut bytes));
    }
}

/// Like [`counting`], but holds a lock on every list with an item over 9. One such item is no fault.
fn locking(fault: fn() -> i64) -> impl Fn(&Vec<u8>) -> i64 {
    static LOCK: Mutex<()> = Mutex::new(());
    move |list| {
        let _guard = list.iter().any(|&it| it > 9).then(|| LOCK.lock());
        counting(fault)(list)
    }
}

/// Sleeps for ever, and for no lock.
fn sleep() -> i64 {
    forever(|_| std::thread::park())
}

pub(crate) fn act(name: &str) -> Option<ExitCode> {
    use crate::act;
    let list = || Differential::of::<Vec<u8>>("list").reference(|list| list.len() as i64);
    let float = || Differential::of::<f64>("float");
    Some(match name {
        "stack" => act(stack(step, usize::MAX)),
        "short-stack" => act(stack(step, 2)),
        "later-stack" => {
            let step = |op: &LaterOp| match *op {
                LaterOp::Push(item) => Some(item),
                LaterOp::Clear | LaterOp::Pop => None,
            };
            act(stack(step, 2))
        }
        "list-panics" => act(list().subject(counting(|| panic!("two are large")))),
        "list-overflows" => act(list().subject(counting(|| descend(&[])))),
        "list-overflows-aloud" => act(list().subject(counting(descend_aloud))),
        "list-aborts" => act(list().subject(counting(|| abort()))),
        "list-hangs" => act(list().subject(counting(sleep))),
        "list-fills" => act(list().subject(counting(|| forever(|it| it.extend([1; 4096]))))),
        "locked-aborts" => act(list().subject(locking(|| abort()))),
        "locked-loops" => act(list().subject(locking(|| forever(|_| {})))),
        "locked-sleeps" => act(list().subject(locking(sleep))),
        "locked-twice" => act(list().subject(locking(|| locking(|| 0)(&vec![10])))),
        "locked-by-another-pair" => {
            list().subject(locking(|| abort())).main();
            act(list().subject(|list| locking(|| 0)(&vec![10]) - 1 + list.len() as i64))
        }
        "list-aborts-once" => {
            static HAS_ABORTED: AtomicBool = AtomicBool::new(false);
            act(
                list().subject(|list| match HAS_ABORTED.swap(true, Relaxed) {
                    true => list.len() as i64,
                    false => abort(),
                }),
            )
        }
        "two-bugs" => {
            act(list().subject(|list| counting(|| abort())(list) + i64::from(list == &[3])))
        }
        "reference-overflows" => {
            let subject = list().subject(|list| list.len() as i64);
            act(subject.reference(counting(|| descend(&[]))))
        }
        "aborts-afterward" => {
            list().subject(|list| list.len() as i64).cases(100).test();
            abort()
        }
        "payload" => {
            let has_payload = |it: &f64| it.is_nan() && it.abs().to_bits() != f64::NAN.to_bits();
            act(float().reference(|_| false).subject(has_payload))
        }
        "odd" => act(Differential::of::<Vec<Odd>>("odd")
            .assume(|list| list.len() != 1)
            .reference(|list| {
                let is_legal = |it: &Odd| it.0.get() % 2 == 1 && it.0.get() > 100;
                assert!(list.len() != 1 && list.iter().all(is_legal));
                Rc::new(false)
            })
            .subject(|list| Rc::new(list.iter().any(|it| it.0.get() >= 1000)))),
        "nan" => act(float().reference(|it| it.sqrt()).subject(|it| it.sqrt())),
        "nan-for-zero" => act(float()
            .reference(|it| it.sqrt())
            .subject(|it| it / it.sqrt())),
        "hash-order" => {
            let set = |list: &Vec<u8>| HashSet::<u8>::from_iter(list.iter().copied());
            act(list().reference(set).subject(set))
        }
        "near-enough" => act(list()
            .subject(|list| list.len() as i64 + 1)
            .agree_if(|expected: &i64, actual| *actual == expected + 1)),
        "other-type" => act(list().subject(|list| list.len())),
        "never-legal" => act(list().subject(|_| 0i64).assume(|_| false)),
        "assume-panics" => act(list().subject(|_| 0i64).assume(|list| list[0] > 0)),
        "changing-reference" => {
            static CALLS: AtomicU64 = AtomicU64::new(1);
            act(list()
                .reference(|_| CALLS.fetch_add(1, Relaxed))
                .subject(|_| 0u64))
        }
        _ => return None,
    })
}
