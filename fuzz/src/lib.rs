//! What the targets of the described problems have in common.

/// The target of the built-in problem with this name.
#[macro_export]
macro_rules! described_target {
    ($name:literal) => {
        use libfuzzer_sys::{Corpus, fuzz_target};
        use sharkfuzz::fuzz::BytesTarget;
        use std::sync::LazyLock;

        static TARGET: LazyLock<BytesTarget> = LazyLock::new(|| BytesTarget::from_env($name));

        fuzz_target!(init: LazyLock::force(&TARGET), |bytes: &[u8]| -> Corpus {
            if TARGET.check(bytes) { Corpus::Keep } else { Corpus::Reject }
        });
    };
}
