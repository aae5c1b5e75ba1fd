//! How much good an edit does on the cases of a suite. Nothing is run here.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// With no right answer to compare with, any output is.
    Right,
    Wrong,
    /// With the name of the error.
    Crash(String),
    /// Of time or of memory.
    OverLimit,
}

/// What is known of a case before any edit.
#[derive(Clone)]
pub(super) struct Baseline {
    pub(super) outcome: Outcome,
    /// The number of the finding that it shows, if that is known.
    pub(super) finding: Option<usize>,
    /// Whether it may show another finding instead.
    pub(super) is_guess: bool,
    pub(super) has_answer: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Grade {
    /// The numbers of the findings that are gone.
    pub(super) removed: Vec<usize>,
    /// How many failing cases now pass, and how many do not.
    pub(super) mended: usize,
    pub(super) left: usize,
    /// How many cases are worse off.
    pub(super) harmed: usize,
}

/// What one more run shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    NoObjection,
    /// A finding is still there.
    Remains,
    /// The case is worse off.
    Harm,
}

/// Takes the outcomes of an edited program, one by one.
pub(super) struct Grader {
    /// Of the cases with an output, the share that was wrong before.
    wrong_share: f64,
    /// Whether the edit can be trusted where there is no right answer.
    makes_room: bool,
    /// For each finding that may be gone: how many of its cases now pass, and how many it has.
    findings: Vec<Option<(usize, usize)>>,
    grade: Grade,
}

impl Grader {
    pub(super) fn new<'a>(cases: impl Iterator<Item = &'a Baseline>, makes_room: bool) -> Self {
        let (mut findings, mut right, mut wrong) = (Vec::new(), 0, 0);
        for case in cases {
            right += usize::from(case.outcome == Outcome::Right);
            wrong += usize::from(case.outcome == Outcome::Wrong);
            if let Some(number) = case.finding {
                findings.resize(findings.len().max(number + 1), None);
                findings[number] = Some((0, 0));
            }
        }
        Self {
            wrong_share: wrong as f64 / (right + wrong).max(1) as f64,
            makes_room,
            findings,
            grade: Grade::default(),
        }
    }

    pub(super) fn add(&mut self, case: &Baseline, after: &Outcome) -> Step {
        use Outcome::{Crash, OverLimit, Right, Wrong};
        match (&case.outcome, after) {
            (Right, Right) => return Step::NoObjection,
            (Right, _) | (Wrong, Crash(_)) | (Wrong | Crash(_), OverLimit) => {
                self.grade.harmed += 1;
                return Step::Harm;
            }
            _ => {}
        }
        let passes = *after == Right && (case.has_answer || self.makes_room);
        self.grade.mended += usize::from(passes);
        self.grade.left += usize::from(!passes);
        let Some(finding) = case.finding.map(|it| &mut self.findings[it]) else {
            return Step::NoObjection;
        };
        // A case that no longer crashes may meet another bug, if the program has one.
        let meets_other = *after == Wrong && case.outcome != Wrong && self.wrong_share > 0.0;
        match finding {
            Some((passed, all)) if passes || meets_other || case.is_guess => {
                (*passed, *all) = (*passed + usize::from(passes), *all + 1);
                Step::NoObjection
            }
            Some(_) => {
                *finding = None;
                Step::Remains
            }
            None => Step::NoObjection,
        }
    }

    /// Whether any finding may still turn out to be gone.
    pub(super) fn is_hopeful(&self) -> bool {
        self.findings.iter().any(Option::is_some)
    }

    /// Two bugs may cancel out on a few cases, so the cure for one may do that much harm.
    pub(super) fn does_much_harm(&self) -> bool {
        self.grade.harmed > 4 + self.grade.mended / 4
    }

    /// A crash is only hidden, and not gone, if its cases are now wrong far more often than others.
    pub(super) fn finish(mut self) -> Grade {
        let most_wrong = (2.0 * self.wrong_share + 0.1).min(0.5 + self.wrong_share / 2.0);
        let is_gone = |&(passed, all): &(usize, usize)| {
            passed > 0 && (all - passed) as f64 <= most_wrong * all as f64
        };
        let numbers = 0..self.findings.len();
        self.grade.removed = numbers
            .filter(|&it| self.findings[it].as_ref().is_some_and(is_gone))
            .collect();
        self.grade
    }
}

#[cfg(test)]
mod tests {
    use super::Outcome::{OverLimit, Right, Wrong};
    use super::*;

    fn crash() -> Outcome {
        Outcome::Crash("IndexError".into())
    }

    /// Each row is so many cases, before and after. Crashes are finding 0, and wrong answers finding 1.
    fn removed(rows: &[(usize, Outcome, Outcome)], has_answer: bool) -> Option<Vec<usize>> {
        let cases = rows.iter().flat_map(|(count, before, after)| {
            let baseline = Baseline {
                outcome: before.clone(),
                finding: (*before != Right).then_some(usize::from(*before == Wrong)),
                is_guess: false,
                has_answer,
            };
            vec![(baseline, after); *count]
        });
        let cases = Vec::from_iter(cases);
        let mut grader = Grader::new(cases.iter().map(|it| &it.0), false);
        let is_harmless = cases
            .iter()
            .all(|(case, after)| grader.add(case, after) != Step::Harm);
        is_harmless.then(|| grader.finish().removed)
    }

    #[test]
    fn an_edit_may_remove_one_finding_and_leave_another() {
        let rows = [
            (70, Right, Right),
            (30, Wrong, Wrong),
            (7, crash(), Right),
            (3, crash(), Wrong),
        ];
        assert_eq!(removed(&rows, true), Some(vec![0]));
    }

    #[test]
    fn no_case_may_be_worse_off() {
        for (before, after) in [
            (Right, Wrong),
            (Right, OverLimit),
            (Wrong, crash()),
            (crash(), OverLimit),
        ] {
            assert_eq!(
                removed(&[(99, Wrong, Right), (1, before, after)], true),
                None
            );
        }
    }

    #[test]
    fn wrong_answers_in_the_place_of_crashes_remove_nothing() {
        for (wrong_before, mended) in [(0, 9), (2, 6), (90, 0)] {
            let rows = [
                (50, Right, Right),
                (wrong_before, Wrong, Wrong),
                (mended, crash(), Right),
                (10 - mended, crash(), Wrong),
            ];
            assert_eq!(removed(&rows, true), Some(vec![]));
        }
    }

    #[test]
    fn a_finding_stays_while_one_of_its_cases_fails() {
        assert_eq!(
            removed(&[(99, Wrong, Right), (1, Wrong, Wrong)], true),
            Some(vec![])
        );
    }

    #[test]
    fn with_no_right_answer_the_end_of_a_crash_shows_nothing() {
        assert_eq!(removed(&[(1, crash(), Right)], false), Some(vec![]));
    }
}
