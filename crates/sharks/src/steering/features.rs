//! Turns the signals of a play into numbered features, as a fuzzer numbers branches.

use sharkfuzz_reference::Signals;

const EVENT_FEATURES: usize = 32 * 32;
const STEPS_PER_COUNT: usize = 128;
/// How many features there are.
pub(crate) const FEATURES: usize = EVENT_FEATURES + 8 * STEPS_PER_COUNT;

/// Numbers each event, each pair of events, and each count to within a quarter of its size.
pub(crate) fn for_each_feature(signals: &Signals, mut visit: impl FnMut(usize)) {
    let mut events = signals.events;
    while events != 0 {
        let mut partners = events;
        while partners != 0 {
            visit((events.trailing_zeros() * 32 + partners.trailing_zeros()) as usize);
            partners &= partners - 1;
        }
        events &= events - 1;
    }
    for (count, &value) in signals.counts.iter().enumerate() {
        let dropped_bits = value.max(4).ilog2() - 2;
        visit(
            EVENT_FEATURES
                + count * STEPS_PER_COUNT
                + (4 * dropped_bits + (value >> dropped_bits)) as usize,
        );
    }
}
