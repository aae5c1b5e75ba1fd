//! Regroups without a branch to mispredict. No run is longer than 3 by now, so a marble and the two
//! before it give the pair for a run that ends there; the output moves on only if the run does end.

use super::seams::MARGIN;

#[inline(always)]
pub(super) fn regroup(from: &[u8], end: usize, to: &mut [u8], limit: usize) -> usize {
    let mut written = 0;
    for at in (MARGIN..end).step_by(16) {
        let near = &from[at - 2..at + 17];
        let (mut pairs, mut steps) = ([[0; 2]; 16], [0; 16]);
        for i in 0..16 {
            let (second, first, marble, next) = (near[i], near[i + 1], near[i + 2], near[i + 3]);
            pairs[i] = [
                1 + u8::from(first == marble) + u8::from((first == marble) & (second == marble)),
                marble,
            ];
            steps[i] = 2 * u8::from(next != marble);
        }
        let out = &mut to[written..written + 34];
        let mut offset = 0;
        for i in 0..16.min(end - at) {
            out[offset % 32..][..2].copy_from_slice(&pairs[i]);
            offset += usize::from(steps[i]);
        }
        written += offset;
        if written >= limit {
            break;
        }
    }
    written
}
