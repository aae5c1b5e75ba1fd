//! Chooses the tests: first the fewest that reject the given programs, and then one for each family of
//! goals in turn.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::candidates::Extreme;
use crate::goals::{Goal, Goals};

/// The search for a smaller cover gives up after this many steps.
const MOST_STEPS: u32 = 200_000;

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Programs,
    Copies,
    Bounds,
    Answers,
    Branches,
    Records,
}

/// Whose turn it is to choose a test, over and over. The copies stand for most unseen programs.
const TURNS: [Family; 7] = {
    use Family::*;
    [Copies, Bounds, Records, Copies, Answers, Branches, Copies]
};

impl Family {
    fn of(goal: Goal) -> Self {
        match goal {
            Goal::Program(_) => Self::Programs,
            Goal::Copy(_) => Self::Copies,
            Goal::Bound(..) | Goal::Smallest => Self::Bounds,
            Goal::Answer(_) => Self::Answers,
            Goal::Branch(_) => Self::Branches,
            Goal::Cost(_) | Goal::GreatAnswer(_) => Self::Records,
        }
    }

    /// Whether a goal is worth meeting again. A real bug is only like an edit, so a second test against
    /// that edit may be the one to catch it.
    fn repeats(self) -> bool {
        matches!(self, Self::Copies | Self::Bounds | Self::Answers)
    }
}

/// The numbers of at most `count` of the `usable` candidates, which come with the preferred first.
pub(crate) fn choose(goals: &Goals, usable: &[usize], count: usize) -> Vec<usize> {
    let mut tests = fewest_for_programs(goals, usable);
    tests.truncate(count);
    let candidates = usable.iter().max().map_or(0, |it| it + 1);
    // Once no family has a goal that was met only `level` times, the level rises.
    let (mut level, mut idle) = (0, 0);
    for family in TURNS.into_iter().cycle() {
        if tests.len() == count.min(usable.len()) {
            break;
        }
        // For each candidate, what it adds to this family, and to all of them.
        let mut gains = vec![(0.0, 0.0); candidates];
        for (&goal, known) in &goals.0 {
            let times = tests
                .iter()
                .filter(|it| known.binary_search(it).is_ok())
                .count();
            // A goal that few candidates meet is unlikely to be met in passing. A limit counts in full
            // all the same, since a setter expects each to be reached.
            let holders = match goal {
                Goal::Bound(_, Extreme::SomeLeast | Extreme::SomeGreatest) => 1,
                _ => known.len(),
            };
            let worth = 0.25_f64.powi(times as i32) / (holders as f64).sqrt();
            let is_due =
                Family::of(goal) == family && (times == 0 || (family.repeats() && times <= level));
            for &number in known.iter().filter(|&&it| it < candidates) {
                gains[number].0 += worth * f64::from(is_due);
                gains[number].1 += worth;
            }
        }
        let open = usable.iter().filter(|it| !tests.contains(it));
        // The bits of a positive number are in the order of its values.
        let best = open.min_by_key(|&&it| Reverse((gains[it].0.to_bits(), gains[it].1.to_bits())));
        idle += 1;
        if let Some(&best) = best.filter(|&&it| gains[it].0 > 0.0 || level > tests.len()) {
            tests.push(best);
            idle = 0;
        } else if idle == TURNS.len() {
            (level, idle) = (level + 1, 0);
        }
    }
    tests
}

/// The fewest candidates that reject every program which any does, those that reject most first.
fn fewest_for_programs(goals: &Goals, usable: &[usize]) -> Vec<usize> {
    let programs = goals.0.iter().filter(|it| matches!(it.0, Goal::Program(_)));
    let programs = Vec::from_iter(programs.map(|it| it.1));
    let rejected = |candidate: &usize| {
        let rejected =
            (0..programs.len()).filter(|&it| programs[it].binary_search(candidate).is_ok());
        (*candidate, BTreeSet::from_iter(rejected))
    };
    let mut all = Vec::from_iter(usable.iter().map(rejected));
    all.sort_by_key(|it| Reverse(it.1.len()));
    let mut choices: Vec<(usize, BTreeSet<usize>)> = Vec::new();
    for (candidate, rejected) in all {
        if !rejected.is_empty() && choices.iter().all(|it| !rejected.is_subset(&it.1)) {
            choices.push((candidate, rejected));
        }
    }
    let left = choices.iter().flat_map(|it| it.1.clone()).collect();
    let mut search = CoverSearch {
        choices: &choices,
        best: None,
        steps: 0,
    };
    search.extend(&mut Vec::new(), &left);
    let mut best = search.best.unwrap_or_default();
    best.sort_unstable();
    best.into_iter().map(|it| choices[it].0).collect()
}

/// A search by branch and bound. Its first cover is a greedy one, so giving up costs little.
struct CoverSearch<'a> {
    choices: &'a [(usize, BTreeSet<usize>)],
    best: Option<Vec<usize>>,
    steps: u32,
}

impl CoverSearch<'_> {
    fn extend(&mut self, taken: &mut Vec<usize>, left: &BTreeSet<usize>) {
        let choices = self.choices;
        let rejecting =
            |program| (0..choices.len()).filter(move |&it| choices[it].1.contains(program));
        let Some(hardest) = left.iter().min_by_key(|&it| rejecting(it).count()) else {
            return self.best = Some(taken.clone());
        };
        self.steps += left.len() as u32;
        let mut options = Vec::from_iter(rejecting(hardest));
        options.sort_by_cached_key(|&it| Reverse(choices[it].1.intersection(left).count()));
        for option in options {
            if (self.best.as_ref())
                .is_some_and(|it| taken.len() + 1 >= it.len() || self.steps > MOST_STEPS)
            {
                return;
            }
            taken.push(option);
            self.extend(taken, &(left - &choices[option].1));
            taken.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rejecting(candidates: &[&[usize]]) -> Goals {
        let mut goals = Goals::default();
        for (number, programs) in candidates.iter().enumerate() {
            programs
                .iter()
                .for_each(|&it| goals.add(Goal::Program(it), number));
        }
        goals
    }

    #[test]
    fn the_cover_is_the_least_where_the_greedy_one_is_not() {
        let goals = rejecting(&[
            &[0, 1, 3, 4],
            &[0, 1, 2],
            &[3, 4, 5],
            &[2, 6],
            &[5, 6],
            &[6, 0],
        ]);
        assert_eq!(fewest_for_programs(&goals, &[0, 1, 2, 3, 4, 5]).len(), 3);
        let goals = rejecting(&[&[0, 1, 3, 4], &[0, 1, 2], &[3, 4, 5]]);
        assert_eq!(fewest_for_programs(&goals, &[0, 1, 2]), [1, 2]);
    }

    #[test]
    fn the_programs_come_first_and_each_family_gets_a_test_before_any_goal_gets_two() {
        let mut goals = rejecting(&[&[], &[], &[], &[], &[], &[0]]);
        [0, 1, 2]
            .iter()
            .for_each(|&it| goals.add(Goal::Copy(0), it));
        goals.add(Goal::Smallest, 3);
        goals.add(Goal::Cost(0), 4);
        let usable = [0, 1, 2, 3, 4, 5];
        assert_eq!(choose(&goals, &usable, 1), [5]);
        assert_eq!(choose(&goals, &usable, 4), [5, 0, 3, 4]);
        assert_eq!(choose(&goals, &usable, 9).len(), 6);
    }
}
