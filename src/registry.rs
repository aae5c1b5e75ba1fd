//! The built-in problems. This is the only place in the harness that names one.

use sharkfuzz_core as fast;
use sharkfuzz_reference as plain;

use crate::builtin::{Builtin, Faulty};
use crate::commands::AnyProblem;

pub(crate) static PROBLEMS: &[&dyn AnyProblem] = &[
    &Builtin {
        core: fast::middle_school::play,
        faulty: &[],
    },
    &Builtin {
        core: fast::blizzard::play,
        faulty: &[BLOG_FIRST],
    },
    &Builtin {
        core: fast::firestorm::play,
        faulty: &[],
    },
];

const BLOG_FIRST: Faulty<sharkfuzz_problems::blizzard::Case> = Faulty {
    name: "blog-first",
    about: "the blog post's first attempt, which met an IndexError at 54%",
    output: |case| plain::blizzard::blog_first(case).to_string(),
};

/// The problem with this id or name. A fuzz target's name, with its underscore, will do as well.
pub(crate) fn find(name: &str) -> Option<&'static dyn AnyProblem> {
    let name = name.replace('_', "-");
    PROBLEMS.iter().copied().find(|problem| {
        let listing = problem.listing();
        listing.is_some_and(|listing| listing.name == name || listing.id.to_string() == name)
    })
}
