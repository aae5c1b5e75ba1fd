use super::{Case, Spell, line};
use crate::shrink::{exchange, lower_each, value_pairs, without};
use crate::{Pass, chunks};

pub(super) fn passes(case: &Case) -> Vec<Pass<'_, Case>> {
    let side = case.side();
    let marbles = || line::marbles(&case.board);
    let with_marbles = move |marbles: Vec<i8>| {
        (!marbles.contains(&0)).then(|| Case::repaired(side, marbles, case.spells.clone()))
    };
    let with_spells = |spells: Vec<Spell>| {
        let legal = !spells.is_empty()
            && spells
                .iter()
                .all(|spell| spell.direction > 0 && spell.distance > 0);
        legal.then(|| Case {
            board: case.board.clone(),
            spells,
        })
    };
    let smaller_boards = (3..side)
        .step_by(2)
        .flat_map(|side| [(side, false), (side, true)]);
    let spell_numbers = case
        .spells
        .iter()
        .flat_map(|spell| [spell.direction as i8, spell.distance as i8]);
    vec![
        Pass::over(smaller_boards, move |&(side, keep_tail)| {
            let mut marbles = marbles();
            if keep_tail {
                marbles.drain(..marbles.len().saturating_sub(side * side - 1));
            }
            Some(Case::repaired(side, marbles, case.spells.clone()))
        })
        .named("crop"),
        Pass::over(chunks(case.spells.len()), move |cut| {
            with_spells(without(&case.spells, cut))
        })
        .named("cut"),
        Pass::over(chunks(marbles().len()), move |cut| {
            with_marbles(without(&marbles(), cut))
        })
        .named("drop marbles"),
        Pass::over(value_pairs(3), move |&pair| {
            with_marbles(
                marbles()
                    .into_iter()
                    .map(|marble| exchange(marble, pair))
                    .collect(),
            )
        })
        .named("swap values"),
        lower_each(marbles(), with_marbles).named("lower cells"),
        lower_each(spell_numbers.collect(), move |numbers| {
            let spell = |pair: &[i8]| Spell {
                direction: pair[0] as u8,
                distance: pair[1] as u8,
            };
            with_spells(numbers.chunks(2).map(spell).collect())
        })
        .named("lower spells"),
    ]
}
