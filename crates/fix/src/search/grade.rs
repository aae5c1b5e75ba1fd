//! Grades how much good an edit does on the cases of a suite. Nothing is run here.

/// How bad the engine's verdict on a run is, from best to worst. An edit must make no case worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Severity {
    /// The output is right, or there is no right answer to compare it with.
    Pass,
    WrongAnswer,
    Crash,
    /// The run went over its time or its memory.
    OverLimit,
}

/// What is known of a case before any edit.
#[derive(Clone)]
pub(super) struct Baseline {
    pub(super) severity: Severity,
    /// The target that the case shows, if that is known.
    pub(super) target: Option<usize>,
    /// Whether the case may show another target instead.
    pub(super) is_guess: bool,
    pub(super) has_answer: bool,
}

#[derive(Default)]
pub(super) struct Grade {
    /// The targets that are gone.
    pub(super) removed: Vec<usize>,
    /// How many failing cases now pass.
    pub(super) mended: usize,
    /// How many failing cases still fail.
    pub(super) left: usize,
    /// How many cases are worse off.
    pub(super) harmed: usize,
}

/// What one more run shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CaseEffect {
    NoObjection,
    /// A target is still there.
    Remains,
    /// The case is worse off.
    Harm,
}

/// Takes the runs of an edited program one by one, and comes to a [`Grade`].
pub(super) struct Grader {
    /// Of the cases with an output, the share that was wrong before.
    wrong_share: f64,
    /// Whether the edit leaves the logic alone, and so can be trusted where there is no right
    /// answer.
    only_enlarges: bool,
    /// For each target that may be gone: how many of its cases now pass, and how many it has.
    targets: Vec<Option<(usize, usize)>>,
    grade: Grade,
}

impl Grader {
    pub(super) fn new<'a>(cases: impl Iterator<Item = &'a Baseline>, only_enlarges: bool) -> Self {
        let (mut targets, mut right, mut wrong) = (Vec::new(), 0, 0);
        for case in cases {
            right += usize::from(case.severity == Severity::Pass);
            wrong += usize::from(case.severity == Severity::WrongAnswer);
            if let Some(number) = case.target {
                targets.resize(targets.len().max(number + 1), None);
                targets[number] = Some((0, 0));
            }
        }
        Self {
            wrong_share: wrong as f64 / (right + wrong).max(1) as f64,
            only_enlarges,
            targets,
            grade: Grade::default(),
        }
    }

    pub(super) fn add(&mut self, case: &Baseline, after: Severity) -> CaseEffect {
        use Severity::{Pass, WrongAnswer};
        if after > case.severity {
            self.grade.harmed += 1;
            return CaseEffect::Harm;
        } else if case.severity == Pass {
            return CaseEffect::NoObjection;
        }
        let passes = after == Pass && (case.has_answer || self.only_enlarges);
        self.grade.mended += usize::from(passes);
        self.grade.left += usize::from(!passes);

        // A case that no longer crashes may meet another bug, if the program has one.
        let meets_other =
            after == WrongAnswer && case.severity != WrongAnswer && self.wrong_share > 0.0;
        if let Some(target) = case.target
            && let Some((passed, all)) = &mut self.targets[target]
        {
            (*passed, *all) = (*passed + usize::from(passes), *all + 1);
            if !(passes || meets_other || case.is_guess) {
                self.targets[target] = None;
                return CaseEffect::Remains;
            }
        }
        CaseEffect::NoObjection
    }

    /// Whether any target may still turn out to be gone.
    pub(super) fn is_hopeful(&self) -> bool {
        self.targets.iter().any(Option::is_some)
    }

    /// Whether the edit harms more than a few cases. Two bugs may cancel out on a few, so that the
    /// cure for one of them does some harm.
    pub(super) fn does_much_harm(&self) -> bool {
        self.grade.harmed > 4 + self.grade.mended / 4
    }

    /// A crash is only hidden, and not gone, if its cases are now wrong far more often than others.
    pub(super) fn finish(mut self) -> Grade {
        let most_wrong = (2.0 * self.wrong_share + 0.1).min(0.5 + self.wrong_share / 2.0);
        let is_gone = |&(passed, all): &(usize, usize)| {
            passed > 0 && (all - passed) as f64 <= most_wrong * all as f64
        };
        let gone =
            (0..self.targets.len()).filter(|&it| self.targets[it].as_ref().is_some_and(is_gone));
        self.grade.removed = gone.collect();
        self.grade
    }
}

#[cfg(test)]
mod tests {
    use super::Severity::{Crash, OverLimit, Pass, WrongAnswer};
    use super::*;

    /// A row is a number of cases, and how they do before and after the edit.
    /// Crashes are target 0, and wrong answers target 1.
    fn removed(rows: &[(usize, Severity, Severity)], has_answer: bool) -> Option<Vec<usize>> {
        let cases = rows.iter().flat_map(|(count, before, after)| {
            let baseline = Baseline {
                severity: *before,
                target: (*before != Pass).then_some(usize::from(*before == WrongAnswer)),
                is_guess: false,
                has_answer,
            };
            vec![(baseline, *after); *count]
        });
        let cases = Vec::from_iter(cases);
        let mut grader = Grader::new(cases.iter().map(|it| &it.0), false);
        let is_harmless = cases
            .iter()
            .all(|(case, after)| grader.add(case, *after) != CaseEffect::Harm);
        is_harmless.then(|| grader.finish().removed)
    }

    #[test]
    fn an_edit_may_remove_one_finding_and_leave_another() {
        let rows = [
            (70, Pass, Pass),
            (30, WrongAnswer, WrongAnswer),
            (7, Crash, Pass),
            (3, Crash, WrongAnswer),
        ];
        assert_eq!(removed(&rows, true), Some(vec![0]));
    }

    #[test]
    fn no_case_may_be_worse_off() {
        for (before, after) in [
            (Pass, WrongAnswer),
            (Pass, OverLimit),
            (WrongAnswer, Crash),
            (Crash, OverLimit),
        ] {
            assert_eq!(
                removed(&[(99, WrongAnswer, Pass), (1, before, after)], true),
                None
            );
        }
    }

    #[test]
    fn wrong_answers_in_the_place_of_crashes_remove_nothing() {
        for (wrong_before, mended) in [(0, 9), (2, 6), (90, 0)] {
            let rows = [
                (50, Pass, Pass),
                (wrong_before, WrongAnswer, WrongAnswer),
                (mended, Crash, Pass),
                (10 - mended, Crash, WrongAnswer),
            ];
            assert_eq!(removed(&rows, true), Some(vec![]));
        }
    }

    #[test]
    fn a_finding_stays_while_one_of_its_cases_fails() {
        assert_eq!(
            removed(
                &[(99, WrongAnswer, Pass), (1, WrongAnswer, WrongAnswer)],
                true
            ),
            Some(vec![])
        );
    }

    #[test]
    fn with_no_right_answer_the_end_of_a_crash_shows_nothing() {
        assert_eq!(removed(&[(1, Crash, Pass)], false), Some(vec![]));
    }
}
