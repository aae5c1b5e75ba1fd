//! Proofs that the processor has an instruction set, and loads and stores that check their bounds.
//!
//! No kernel holds a raw pointer. The only use of `unsafe` is to run instructions under a proof.

#![allow(unsafe_code)]

pub(crate) mod words;

use bytemuck::Pod;

/// An instruction set. A value proves that this processor has it.
pub(crate) trait Isa: Copy {
    /// Runs `work`. Whatever is inlined into it is compiled for the instruction set.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Declares an [`Isa`]. One list of features serves both detection and compilation, so the two
/// cannot differ.
macro_rules! isa {
    ($name:ident: $($feature:tt)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $name(());

        impl $name {
            pub(crate) fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }
        }

        impl Isa for $name {
            #[inline(always)]
            fn run<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                fn enabled<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: only `detect` makes a value, and it found these features.
                unsafe { enabled(work) }
            }
        }
    };
}

isa!(Avx2: "avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
isa!(Avx512: "avx2" "bmi1" "bmi2" "lzcnt" "popcnt"
    "avx512f" "avx512bw" "avx512dq" "avx512vl" "avx512vbmi" "avx512vbmi2" "avx512vpopcntdq");

/// The vector whose bytes start at `at`. Panics if they end too soon.
#[inline(always)]
pub(crate) fn load<V: Pod>(bytes: &[u8], at: usize) -> V {
    bytemuck::pod_read_unaligned(&bytes[at..at + size_of::<V>()])
}

/// Writes a vector from `at` on. Panics if the bytes end too soon.
#[inline(always)]
pub(crate) fn store<V: Pod>(bytes: &mut [u8], at: usize, vector: V) {
    bytes[at..at + size_of::<V>()].copy_from_slice(bytemuck::bytes_of(&vector));
}

/// Keeps a vector from straddling two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Aligned<T>(pub(crate) T);

/// `std::array::from_fn` for constants.
macro_rules! table {
    (|$index:ident| $entry:expr; $len:expr) => {{
        let $index = 0usize;
        let mut table = [$entry; $len];
        let mut $index = 1usize;
        while $index < $len {
            table[$index] = $entry;
            $index += 1;
        }
        table
    }};
}
pub(crate) use table;
