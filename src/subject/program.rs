//! A user's program as a subject.

use std::time::Duration;

use anyhow::Result;

use super::{Overhead, Subject};
use crate::case::Case;
use crate::execution::{Execution, Mode};
use crate::program::{Job, Program, Sanitizer};

impl Subject for Program {
    fn run(&self, case: &Case, mode: Mode, timeout: Duration, keep: usize) -> Result<Execution> {
        let job = Job {
            stdin: &case.text(),
            args: &[],
            files: &[],
            timeout,
            keep,
        };
        self.run(&job, mode)
    }

    fn overhead(&self) -> Overhead {
        if self.is_warm() {
            Overhead::Warm
        } else {
            Overhead::Process
        }
    }

    fn warm_up(&self, jobs: usize) -> Result<()> {
        self.warm_up(jobs)
    }

    fn fall_back(&self) {
        self.fall_back("it behaved differently when it was kept warm");
    }

    fn sanitizer(&self) -> Option<&Sanitizer> {
        self.sanitizer()
    }

    fn extend_limit(&self, limit: Duration) -> Duration {
        self.extended_limit(limit)
    }

    fn remarks(&self) -> Vec<String> {
        self.remarks()
    }
}
