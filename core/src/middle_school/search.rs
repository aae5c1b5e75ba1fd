//! Finds the best group on a bitboard without flooding most of the groups.
//!
//! A few shifts show which cells lie in a region of at least 4, 3 or 2 blocks. Floods start only
//! from the highest of these tiers that holds a group, and those of all colours run side by side,
//! which hides their latency.

use sharkfuzz_problems::middle_school::MAX_COLOURS;

use super::Rank;
use super::plane::Plane;
use crate::x86::words::Words;

const COLOURS: usize = MAX_COLOURS as usize;
const TIERS: usize = 3;

pub(super) struct GroupSearch<W> {
    rainbows: W,
    /// For each colour, its blocks and the rainbows, then the seeds of each tier.
    colours: [(W, [W; TIERS]); COLOURS],
    colour_count: usize,
}

/// The floods of one colour in one tier.
#[derive(Clone, Copy)]
struct Flood<W> {
    open: W,
    unreached_seeds: W,
    region: W,
}

impl<W: Words> GroupSearch<W> {
    #[inline(always)]
    pub(super) fn new(rainbows: W) -> Self {
        let nothing = rainbows.splat(0);
        Self {
            rainbows,
            colours: [(nothing, [nothing; TIERS]); COLOURS],
            colour_count: 0,
        }
    }

    #[inline(always)]
    pub(super) fn add_colour(&mut self, blocks: W) {
        if blocks.is_zero() {
            return;
        }
        let open = blocks | self.rainbows;
        let [a, b, c, d] = open.steps();
        let one_neighbour = open & (a | b | c | d);
        let two_neighbours = open & (a & b | c & d | (a | b) & (c | d));
        let three_neighbours = a & b & (c | d) | c & d & (a | b);
        // A region of four blocks holds either a T, or a path whose two inner cells touch.
        let among_four = two_neighbours & (three_neighbours | two_neighbours.neighbours());
        self.colours[self.colour_count] = (open, [among_four, two_neighbours, one_neighbour]);
        self.colour_count += 1;
    }

    #[inline(always)]
    pub(super) fn best_group(&self) -> Option<(Rank, W)> {
        let nothing = self.rainbows.splat(0);
        let mut best = (Rank::default(), nothing);
        let mut floods = [Flood {
            open: nothing,
            unreached_seeds: nothing,
            region: nothing,
        }; COLOURS];
        for tier in 0..TIERS {
            // The floods that have seeds left are kept at the front.
            let mut active = 0;
            for &(open, seeds) in &self.colours[..self.colour_count] {
                (floods[active].open, floods[active].unreached_seeds) = (open, seeds[tier]);
                active += usize::from(!seeds[tier].is_zero());
            }
            while active > 0 {
                fill_next_regions(&mut floods[..active]);
                for index in 0..std::mem::take(&mut active) {
                    let Flood {
                        open,
                        unreached_seeds,
                        region,
                    } = floods[index];
                    let seeds = unreached_seeds.without(region);
                    (floods[active].open, floods[active].unreached_seeds) = (open, seeds);
                    active += usize::from(!seeds.is_zero());
                    self.consider(region, &mut best);
                }
            }
            if best.0.size > 0 {
                return Some(best);
            }
        }
        None
    }

    #[inline(always)]
    fn consider(&self, region: W, best: &mut (Rank, W)) {
        let (size, coloured) = (region.len(), region.without(self.rainbows));
        if size >= best.0.size && !coloured.is_zero() {
            let rank = Rank {
                size,
                rainbows: (region & self.rainbows).len(),
                anchor: coloured.first_cell(),
            };
            if rank > best.0 {
                *best = (rank, region);
            }
        }
    }
}

#[inline(always)]
fn fill_next_regions<W: Words>(floods: &mut [Flood<W>]) {
    for flood in floods.iter_mut() {
        let seed = flood.unreached_seeds.any_cell();
        flood.region = seed | seed.neighbours() & flood.open;
    }
    loop {
        let mut growth = floods[0].open.splat(0);
        for Flood { open, region, .. } in floods.iter_mut() {
            // Grow by two steps for each test, since the loop's end is hard to predict.
            let near = *region | region.neighbours() & *open;
            *region = near | near.neighbours() & *open;
            growth = growth | *region ^ near;
        }
        if growth.is_zero() {
            return;
        }
    }
}
