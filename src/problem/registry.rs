//! The built-in problems. This is the only place in the harness that builds one in.

use std::path::Path;
use std::sync::LazyLock;

use sharkfuzz_core as fast;
use sharkfuzz_reference as plain;

use super::builtin::{Builtin, Faulty};
use super::name::is_reserved;

pub(crate) static PROBLEMS: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    vec![
        Builtin::typed(fast::middle_school::play, &[]),
        Builtin::typed(fast::blizzard::play, &[BLOG_FIRST]),
        Builtin::typed(fast::firestorm::play, &[]),
    ]
});

const BLOG_FIRST: Faulty<sharkfuzz_problems::blizzard::Case> = Faulty {
    name: "blog-first",
    about: "the blog post's first attempt, which met an IndexError at 54%",
    output: |case| plain::blizzard::blog_first(case).to_string(),
};

/// The problem with this id or name. A fuzz target's name, with its underscore, will do as well.
pub(crate) fn find(name: &str) -> Option<&'static Builtin> {
    find_among(&PROBLEMS, name)
}

/// The built-in problem that a word on the command line stands for, if it stands for one.
pub(crate) fn resolve(word: &str) -> Option<&'static Builtin> {
    resolve_among(&PROBLEMS, word, Path::new(word).exists())
}

fn find_among<'a>(problems: &'a [Builtin], name: &str) -> Option<&'a Builtin> {
    let name = name.replace('_', "-");
    (problems.iter()).find(|it| it.problem.name == name || it.id.to_string() == name)
}

/// A user's file or folder may be older than a built-in problem of the same name, so it wins.
fn resolve_among<'a>(problems: &'a [Builtin], word: &str, is_path: bool) -> Option<&'a Builtin> {
    find_among(problems, word).filter(|_| is_reserved(word) || !is_path)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::input::plain::Plain;
    use crate::problem::Problem;
    use crate::problem::name::check_name;

    #[test]
    fn a_path_wins_over_a_new_problem_but_not_over_a_reserved_name() {
        let tornado = Builtin {
            id: 20057,
            title: "",
            profiles: Vec::new(),
            problem: Arc::new(Problem::new("tornado", Arc::new(Plain::default()))),
        };
        let problems = [tornado, Builtin::typed(fast::blizzard::play, &[])];
        let id = |word, is_path| resolve_among(&problems, word, is_path).map(|it| it.id);
        for word in ["tornado", "20057"] {
            assert_eq!([id(word, false), id(word, true)], [Some(20057), None]);
            assert_eq!(check_name(word), Ok(()));
        }
        for word in ["blizzard", "21611"] {
            assert_eq!([id(word, false), id(word, true)], [Some(21611); 2]);
            assert!(check_name(word).is_err());
        }
    }
}
