//! Lets the searches of many programs share their cases, so that each is made only once.

use std::collections::HashMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::Cases;
use super::source::{CaseSource, Generated};
use crate::case::Case;
use crate::schedule::lane::Lane;
use crate::system::parallel::lock;

/// Once the kept cases add up to this much work, each search makes any further ones for itself.
const MOST_WORK: u64 = 64 << 20;

/// About what a case takes besides its content.
const OVERHEAD: u64 = 100;

pub(crate) struct SharedSource<'a> {
    source: Generated<'a>,
    /// The blocks by the numbers of their lane and their own.
    blocks: Mutex<HashMap<(usize, u64), SharedBlock<'a>>>,
    work: AtomicU64,
}

type SharedBlock<'a> = Arc<Mutex<Block<'a>>>;

struct Block<'a> {
    made: Vec<Case>,
    /// The cases after those, unless a search has taken them over.
    rest: Option<Cases<'a>>,
}

impl<'a> SharedSource<'a> {
    pub(crate) fn new(source: Generated<'a>) -> Self {
        Self {
            source,
            blocks: Mutex::default(),
            work: AtomicU64::new(0),
        }
    }

    fn has_room(&self) -> bool {
        self.work.load(Relaxed) < MOST_WORK
    }
}

impl CaseSource for SharedSource<'_> {
    fn lanes(&self) -> Vec<Lane> {
        self.source.lanes()
    }

    fn cases(&self, lane: usize, number: u64) -> (Vec<u64>, Cases<'_>) {
        let (places, cases) = self.source.of_lane(lane, number);
        let mut blocks = lock(&self.blocks);
        if !self.has_room() && !blocks.contains_key(&(lane, number)) {
            return (places, cases);
        }
        let (made, rest) = (Vec::new(), Some(cases));
        let block = blocks
            .entry((lane, number))
            .or_insert(Arc::new(Mutex::new(Block { made, rest })));
        let (block, mut taken, mut own) = (Arc::clone(block), 0, None::<Cases<'_>>);
        let next = move || {
            if own.is_none() {
                let Block { made, rest } = &mut *lock(&block);
                if let Some(rest) = rest
                    .as_mut()
                    .filter(|_| taken == made.len() && self.has_room())
                {
                    match rest.next()? {
                        Ok(case) => made.push(case),
                        error => return Some(error),
                    }
                    self.work.fetch_add(made[taken].work() + OVERHEAD, Relaxed);
                }
                if let Some(case) = made.get(taken) {
                    taken += 1;
                    return Some(Ok(case.clone()));
                }
                own = rest.take();
            }
            // A case may build on those before it, so they are made again.
            own.get_or_insert_with(|| Box::new(self.source.of_lane(lane, number).1.skip(taken)))
                .next()
        };
        (places, Box::new(std::iter::from_fn(next)))
    }
}
