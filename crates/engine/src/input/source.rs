//! The cases that a search generates, lane by lane.

use anyhow::anyhow;

use super::{BLOCK, Cases, Generator};
use crate::case::Case;
use crate::schedule::lane::Lane;

pub(crate) trait CaseSource: Sync {
    fn lanes(&self) -> Vec<Lane> {
        vec![Lane::Small]
    }

    /// The places that the lane with this number has in a block, and their cases. A lane ends at the
    /// first block in which it has no place.
    fn cases(&self, lane: usize, block: u64) -> (Vec<u64>, Cases<'_>);

    /// The cases that the source was given, and does not make.
    fn given(&self) -> &[Case] {
        &[]
    }
}

/// A case is the source of just itself.
impl CaseSource for Case {
    fn cases(&self, _: usize, _: u64) -> (Vec<u64>, Cases<'_>) {
        (vec![0], Box::new(std::iter::once(Ok(self.clone()))))
    }

    fn given(&self) -> &[Case] {
        std::slice::from_ref(self)
    }
}

/// One lane, with the cases that a function gives for each block's number.
pub(crate) struct Blocks<'a>(pub(crate) &'a (dyn Fn(u64) -> Cases<'a> + Sync));

impl CaseSource for Blocks<'_> {
    fn cases(&self, _: usize, block: u64) -> (Vec<u64>, Cases<'_>) {
        ((0..BLOCK).collect(), self.0(block))
    }
}

/// The cases of one profile and seed.
#[derive(Clone, Copy)]
pub(crate) struct Generated<'a> {
    pub(super) generator: Option<&'a dyn Generator>,
    pub(super) profile: &'a str,
    pub(super) seed: u64,
}

impl<'a> Generated<'a> {
    pub(super) fn of_lane(self, lane: usize, block: u64) -> (Vec<u64>, Cases<'a>) {
        let Some(generator) = self.generator else {
            let error = anyhow!("the problem has no generator; name one with --gen");
            return (vec![0], Box::new(std::iter::once(Err(error))));
        };
        let mut places = Vec::from_iter((0..BLOCK).map(|it| block.wrapping_mul(BLOCK) + it));
        places.retain(|&it| generator.lane_at(self.profile, it) == lane);
        let cases = generator.cases(self.profile, self.seed, places.clone());
        (places, cases)
    }

    /// The cases that the wanted lanes have in a block, in the order of their places.
    pub(super) fn block(self, number: u64, is_wanted: impl Fn(Lane) -> bool) -> Cases<'a> {
        let (mut order, mut lanes) = (Vec::new(), Vec::new());
        for (lane, _) in (0..).zip(self.lanes()).filter(|it| is_wanted(it.1)) {
            let (places, cases) = self.of_lane(lane, number);
            order.extend(places.into_iter().map(|place| (place, lanes.len())));
            lanes.push(cases);
        }
        order.sort_unstable();
        Box::new(order.into_iter().map_while(move |it| lanes[it.1].next()))
    }
}

impl CaseSource for Generated<'_> {
    fn lanes(&self) -> Vec<Lane> {
        (self.generator).map_or(vec![Lane::Printed], |it| it.lanes(self.profile))
    }

    fn cases(&self, lane: usize, block: u64) -> (Vec<u64>, Cases<'_>) {
        self.of_lane(lane, block)
    }
}
