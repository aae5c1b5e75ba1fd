//! Regular expressions that are compiled once.

pub use regex_lite::Regex;

/// Gives the compiled form of a constant pattern.
#[macro_export]
macro_rules! regex {
    ($pattern:expr) => {{
        use $crate::system::regex::Regex;
        static REGEX: std::sync::LazyLock<Regex> =
            std::sync::LazyLock::new(|| Regex::new($pattern).expect("a valid pattern"));
        &*REGEX
    }};
}
