//! The trait that each of Blizzard's kernels implements.

/// Marbles are regrouped this many at a time.
pub(super) const BLOCK: usize = 64;

/// Two marbles before a block, the block, and one marble after it.
pub(super) type Near = [u8; 2 + BLOCK + 1];

/// The one step of a spell that must look at every marble.
pub(super) trait Regroup: Copy {
    /// A bit for each marble of the block, set if the next one differs.
    fn run_ends(self, near: &Near) -> u64;

    /// For each bit of `ends`, writes the length and the value of the run that ends there. The rest
    /// of `out` may be overwritten. No run is longer than 3, so `near` always shows its start.
    fn write_pairs(self, near: &Near, ends: u64, out: &mut [u8; 2 * BLOCK]);
}
