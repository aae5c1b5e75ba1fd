//! sharkfuzz finds the smallest legal input that breaks a program or a function, and says what went
//! wrong.
//!
//! Describe the legal inputs, and give a [`Differential`] a plain function and an optimised one. The
//! same pair then runs under `cargo test`, under `cargo fuzz`, and as a command line of its own. A
//! mismatch is shrunk, and saved as text in `./corpus`, where every later run tries it first.
//!
//! ```
//! use sharkfuzz::{Differential, Input};
//!
//! fn every_stretch(a: &[i64]) -> i64 {
//!     let stretches = (0..a.len()).flat_map(|start| (start..a.len()).map(move |end| &a[start..=end]));
//!     stretches.map(|stretch| stretch.iter().sum()).max().unwrap()
//! }
//!
//! fn one_pass(a: &[i64]) -> i64 {
//!     let ending_here = a.iter().scan(0, |best, &x| {
//!         *best = x.max(*best + x);
//!         Some(*best)
//!     });
//!     ending_here.max().unwrap()
//! }
//!
//! Differential::new("best-stretch", "N: 1..20; a[N]: -1000..1000")
//!     .reference(|input: &Input| every_stretch(&input.ints("a")))
//!     .subject(|input: &Input| one_pass(&input.ints("a")))
//!     .test();
//! ```
//!
//! In the repository, `docs/library.md` is the guide, and `docs/problem-files.md` has the language of
//! descriptions.

pub use sharkfuzz_engine::library::{Described, Differential, Input};
