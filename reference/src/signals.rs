//! What happens in a play, in the form that steers a search.

/// A summary of one play, for steering a search toward what it has not yet seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signals {
    /// Bit `i` is set if event `i` of [`Play::EVENTS`](crate::Play::EVENTS) happened.
    pub events: u32,
    /// The greatest value that each of [`Play::COUNTS`](crate::Play::COUNTS) reached.
    pub counts: [u32; 8],
}

impl Signals {
    pub(crate) fn note(&mut self, event: impl Into<usize>, happened: bool) {
        self.events |= u32::from(happened) << event.into();
    }

    pub(crate) fn has(&self, event: impl Into<usize>) -> bool {
        self.events >> event.into() & 1 == 1
    }

    pub(crate) fn count(&self, count: impl Into<usize>) -> usize {
        self.counts[count.into()] as usize
    }

    pub(crate) fn raise(&mut self, count: impl Into<usize>, value: usize) {
        let count = &mut self.counts[count.into()];
        *count = (*count).max(value as u32);
    }
}

/// Declares an enum together with a phrase for each variant, so that the two stay in step.
macro_rules! phrases {
    ($name:ident { $($variant:ident: $phrase:literal,)* }) => {
        #[derive(Clone, Copy)]
        pub(super) enum $name { $($variant,)* }

        impl $name {
            pub(super) const PHRASES: &[&str] = &[$($phrase,)*];
        }

        impl From<$name> for usize {
            fn from(variant: $name) -> usize {
                variant as usize
            }
        }
    };
}
pub(crate) use phrases;
