//! What the targets of the built-in problems have in common.

/// Defines the fuzz target of the built-in problem with this id.
#[macro_export]
macro_rules! problem_target {
    ($id:literal) => {
        use libfuzzer_sys::{Corpus, fuzz_target};
        use sharkfuzz_sharks::fuzz::{FuzzTarget, Fuzzed};
        use std::sync::LazyLock;

        static TARGET: LazyLock<FuzzTarget<$id>> = LazyLock::new(FuzzTarget::from_env);

        fuzz_target!(init: LazyLock::force(&TARGET), |input: Fuzzed<$id>| -> Corpus {
            if TARGET.check(input) { Corpus::Keep } else { Corpus::Reject }
        });
    };
}
