//! The shrinking of a typed problem, beyond its own passes.

use std::cmp::Reverse;

use sharkfuzz_problems::{Bound, Dims, Pass, Rng, Space};
use sharkfuzz_reference::Game;

use crate::case::Case;
use crate::input::Alternatives;

/// A case of up to this much work counts as one against a budget.
const LIGHT_WORK: u64 = 1000;

/// The passes that drop numbers, and do not just lower them.
fn is_cut<C>(pass: &Pass<'_, C>) -> bool {
    matches!(pass.name(), "crop" | "cut")
}

pub(super) fn passes<C: Game>(case: &C) -> Vec<Pass<'_, Case>> {
    let (cuts, others): (Vec<_>, Vec<_>) = case.passes().into_iter().partition(is_cut);
    // Playing rounds forward loses steps as surely as cutting them, so it comes as early.
    let all = cuts.into_iter().chain([play_forward(case)]).chain(others);
    all.map(untyped).collect()
}

fn untyped<C: Game>(pass: Pass<'_, C>) -> Pass<'_, Case> {
    let name = pass.name();
    Pass::new(pass.count(), move |index| {
        pass.candidate(index).map(Case::new)
    })
    .named(name)
}

/// Starts the case from the board that some of its rounds leave: nearly all, half, ..., one.
fn play_forward<C: Game>(case: &C) -> Pass<'_, C> {
    let counts = std::iter::successors(case.dims().steps.checked_sub(1), |rounds| Some(rounds / 2));
    Pass::over(counts.take_while(|&rounds| rounds > 0), move |&skipped| {
        let (mut round, mut resumed) = (0, None);
        case.rounds(Some(&mut |state| {
            round += 1;
            if round == skipped {
                resumed = case.resume(skipped, state.cells);
            }
        }));
        resumed
    })
    .named("play forward")
}

/// A failure may need a whole other board to show on a smaller one. Where the smaller inputs are
/// few, these are all of them, and those of the same size too if they are few as well. Otherwise
/// half are new draws, and half are the case cut down and then disturbed.
pub(super) fn alternatives<C: Game>(case: &C, budget: usize) -> Alternatives<'_> {
    let numbers = case.weight().numbers;
    let up_to = |max_numbers| {
        Space::<C>::new(Bound {
            max_numbers,
            max_cell: i8::MAX,
        })
    };
    let mut spaces = [numbers, numbers - 1].into_iter().map(up_to);
    if let Some(space) = spaces.find(|space| space.count() <= 4 * budget as u128) {
        let pass = Pass::new(space.count() as usize, move |index| space.get(index as u64));
        return Alternatives {
            pass: untyped(pass),
            is_proof: true,
        };
    }

    // A smaller board with very many steps has fewer numbers, but would take far longer to try.
    let work = C::work(case.dims());
    let mut smaller: Vec<Dims> = up_to(numbers - 1).dims().collect();
    smaller.retain(|&dims| C::work(dims) <= work + LIGHT_WORK);
    // More steps give a failure more chances, and the passes can cut them afterwards.
    smaller.sort_by_key(|dims| (dims.side, Reverse(dims.steps)));
    smaller.dedup_by_key(|dims| dims.side);
    let edits = case.passes();
    let cuts: Vec<C> = (edits.iter().filter(|pass| is_cut(pass)))
        .flat_map(|pass| (0..pass.count().min(64)).filter_map(|index| pass.candidate(index)))
        .collect();
    let count = budget / (1 + work / LIGHT_WORK) as usize;
    let pass = Pass::new(count, move |index| {
        let mut rng = Rng::new(numbers as u64, index as u64);
        if index % 2 == 1 && !cuts.is_empty() {
            return Some(cuts[rng.below(cuts.len())].mutate(&mut rng));
        }
        // The boards just below are the likeliest to fail too.
        let dims = smaller[rng.below(smaller.len()).max(rng.below(smaller.len()))];
        Some((C::SHAPES[rng.below(C::SHAPES.len())].draw)(&mut rng, dims))
    });
    Alternatives {
        pass: untyped(pass),
        is_proof: false,
    }
}

#[cfg(test)]
mod tests {
    use sharkfuzz_problems::{Case as _, firestorm};

    use super::*;

    #[test]
    fn no_alternative_is_far_heavier_than_its_case() {
        let dims = Dims { side: 32, steps: 1 };
        let case = firestorm::Case::uniform(&mut Rng::new(1, 0), dims);
        let pass = alternatives(&case, 400).pass;
        let cases = (0..pass.count()).filter_map(|index| pass.candidate(index));
        let heaviest = cases.map(|case| case.work()).max();
        assert!((1024..=2024).contains(&heaviest.unwrap()), "{heaviest:?}");
    }
}
