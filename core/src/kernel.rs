/// A set of instructions that this machine can solve with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(pub(crate) Path);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Path {
    Portable,
}

impl Kernel {
    /// Every kernel that this machine can run, from the portable one to the fastest.
    pub fn supported() -> impl Iterator<Item = Self> {
        [Path::Portable].into_iter().map(Self)
    }

    /// The fastest kernel that this machine can run.
    pub fn best() -> Self {
        Self(Path::Portable)
    }

    /// `portable`, `avx2` or `avx512`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Path::Portable => "portable",
        }
    }
}
