//! The two constraints that no description can state. Each comes with the nearest legal input.

pub(crate) mod fish;
pub(crate) mod spiral;
