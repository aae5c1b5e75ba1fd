//! Judges a subject on one case. Solvers and programs look alike from here on up.

mod output;
mod pace;
mod program;

use anyhow::Result;

pub(crate) use program::{ProgramOracle, Timed, seconds};

use crate::problem::Problem;
use crate::rules::Solver;
use crate::verdict::Verdict;

pub(crate) struct Oracle<'a, P: Problem> {
    pub(crate) problem: &'a P,
    pub(crate) subject: Subject<'a, P>,
}

pub(crate) enum Subject<'a, P: Problem> {
    Solver(Box<dyn Solver<P::Case> + 'a>),
    Program(Box<ProgramOracle<'a, P>>),
}

impl<'a, P: Problem> Oracle<'a, P> {
    pub(crate) fn program(&self) -> Option<&ProgramOracle<'a, P>> {
        match &self.subject {
            Subject::Solver(_) => None,
            Subject::Program(program) => Some(program),
        }
    }

    /// The verdict by the fastest way. A `Timeout` here only means "longer than expected".
    pub(crate) fn judge(&self, case: &P::Case) -> Result<Verdict> {
        match &self.subject {
            Subject::Solver(solver) => Ok(solver.judge(case)),
            Subject::Program(program) => program.judge(case),
        }
    }

    /// The verdict that can be reported, given the one that [`Oracle::judge`] gave.
    pub(crate) fn confirm(&self, case: &P::Case, seen: &Verdict) -> Result<Verdict> {
        match &self.subject {
            Subject::Solver(solver) if solver.is_trusted() => Ok(seen.clone()),
            Subject::Solver(_) => self.problem.confirmed_answer(case).map(|_| seen.clone()),
            Subject::Program(program) => program.confirm(case, seen),
        }
    }

    /// Whether the subject is a program that is being kept warm.
    pub(crate) fn is_warm(&self) -> bool {
        self.program()
            .is_some_and(|oracle| oracle.program.is_warm())
    }

    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut remarks = self.problem.remarks();
        remarks.extend(
            self.program()
                .into_iter()
                .flat_map(|oracle| oracle.program.remarks()),
        );
        remarks
    }
}
