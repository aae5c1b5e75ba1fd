//! The built-in problems. This is the only place in the harness that builds one in.

use std::path::Path;
use std::sync::LazyLock;

use sharkfuzz_core as fast;
use sharkfuzz_reference as plain;

use super::builtin::{Builtin, Faulty};
use super::folder::may_be_problem;
use super::name::is_reserved;

pub(crate) static PROBLEMS: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    vec![
        Builtin::typed(fast::middle_school::play, &[]),
        Builtin::typed(fast::blizzard::play, &[BLOG_FIRST]),
        Builtin::typed(fast::firestorm::play, &[]),
        Builtin::described(fast::described::baby_shark::play),
        Builtin::described(fast::described::teenage_shark::play),
        Builtin::described(fast::described::adult_shark::play),
        Builtin::described(fast::described::fishing_king::play),
        Builtin::described(fast::described::fireball::play),
        Builtin::described(fast::described::tornado::play),
        Builtin::described(fast::described::elementary_school::play),
        Builtin::described(fast::described::rain_dance::play),
        Builtin::described(fast::described::duplication::play),
    ]
});

const BLOG_FIRST: Faulty<sharkfuzz_problems::blizzard::Case> = Faulty {
    name: "blog-first",
    about: "the blog post's first attempt, which met an IndexError at 54%",
    output: |case| plain::blizzard::blog_first(case).to_string(),
};

/// The problem with this id or name. A fuzz target's name, with its underscore, will do as well.
pub(crate) fn find(name: &str) -> Option<&'static Builtin> {
    let name = name.replace('_', "-");
    (PROBLEMS.iter()).find(|it| it.problem.name == name || it.id.to_string() == name)
}

/// The built-in problem that a word on the command line stands for, if it stands for one. A user's
/// file or folder may be older than a built-in problem of the same name, so it wins. With helper
/// programs, any folder is a problem.
pub(crate) fn resolve(word: &str, has_helpers: bool) -> Option<&'static Builtin> {
    let path = Path::new(word);
    let is_users = || has_helpers && path.exists() || may_be_problem(path);
    find(word).filter(|_| is_reserved(word) || !is_users())
}
