use std::sync::LazyLock;

#[cfg(target_arch = "x86_64")]
use crate::x86::{Avx2, Avx512};

/// A set of instructions that this machine can solve with.
///
/// Only [`supported`](Self::supported) and [`best`](Self::best) make a kernel, so any value is safe
/// to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(pub(crate) Path);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Path {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

impl Kernel {
    /// Every kernel that this machine can run, from the portable one to the fastest.
    pub fn supported() -> impl Iterator<Item = Self> {
        let paths = [
            Some(Path::Portable),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Path::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Path::Avx512),
        ];
        paths.into_iter().flatten().map(Self)
    }

    /// The fastest kernel that this machine can run.
    pub fn best() -> Self {
        static BEST: LazyLock<Kernel> =
            LazyLock::new(|| Kernel::supported().last().unwrap_or(Kernel(Path::Portable)));
        *BEST
    }

    /// `portable`, `avx2` or `avx512`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Path::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Path::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Path::Avx512(_) => "avx512",
        }
    }
}
