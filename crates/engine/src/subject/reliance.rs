//! What a program is given here, and may not get from its judge.

use crate::verdict::{Failure, Kind};

#[derive(Clone)]
pub struct Reliance {
    /// The name that tells this note from the others in a finding's identity.
    name: &'static str,
    detail: String,
}

impl Reliance {
    pub fn input_file(names: &str) -> Self {
        Self {
            name: "input file",
            detail: format!(
                "it does not read stdin, so each case is supplied as {names}; most judges have no such file, so read stdin before you submit"
            ),
        }
    }

    pub fn output_file(name: &str) -> Self {
        Self {
            name: "output file",
            detail: format!(
                "it sends its output to {name}, so that is read as its answer; most judges read stdout, so print there before you submit"
            ),
        }
    }

    pub fn old_c(error: &str) -> Self {
        Self {
            name: "old-style C",
            detail: format!("only a judge with an older compiler takes it: {error}"),
        }
    }

    pub(crate) fn stack() -> Self {
        Self {
            name: "stack",
            detail: "it crashes with the stack that a plain toolchain gives; many judges give more, so name yours with --judge".to_owned(),
        }
    }
}

impl From<Reliance> for Failure {
    fn from(Reliance { name, detail }: Reliance) -> Self {
        let mut note = Self::new(Kind::JudgeDependent, detail, "", "");
        (note.identity.error, note.is_unchecked) = (name.to_owned(), true);
        note
    }
}
