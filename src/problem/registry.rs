//! The built-in problems. This is the only place in the harness that builds one in.

use std::path::Path;
use std::sync::LazyLock;

use sharkfuzz_core as fast;
use sharkfuzz_reference as plain;

use super::builtin::{Builtin, Faulty};
use super::folder::may_be_problem;
use super::name::is_reserved;

const MIDDLE_SCHOOL: &str = "N: 1..20, M: 1..5; repeat N { cell[N]: -1..M }";
const BLIZZARD: &str = "N: 3..49 step 2, M: 1..100
    repeat N as r { cell[N as c]: 0..if(2 * r == N + 1 and r == c, 0, 3) }
    repeat M { d: 1..4, s: 1..N / 2 }";
const FIRESTORM: &str = "N: 2..6, Q: 1..1000; repeat 2^N { ice[2^N]: 0..100 }; L[Q]: 0..N";

/// The number in each row is the memory limit, in MiB.
pub(crate) static PROBLEMS: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    vec![
        Builtin::typed(fast::middle_school::play, MIDDLE_SCHOOL, &[], 1024),
        Builtin::typed(fast::blizzard::play, BLIZZARD, &[BLOG_FIRST], 1024),
        Builtin::typed(fast::firestorm::play, FIRESTORM, &[], 512),
        Builtin::described(fast::described::baby_shark::play, 512),
        Builtin::described(fast::described::teenage_shark::play, 512),
        Builtin::described(fast::described::adult_shark::play, 512),
        Builtin::described(fast::described::fishing_king::play, 512),
        Builtin::described(fast::described::fireball::play, 512),
        Builtin::described(fast::described::tornado::play, 512),
        Builtin::described(fast::described::elementary_school::play, 1024),
        Builtin::described(fast::described::rain_dance::play, 1024),
        Builtin::described(fast::described::duplication::play, 1024),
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
