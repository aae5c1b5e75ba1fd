//! The optimised solvers of the problems that a description states. They have no kernels.

pub mod adult_shark;
pub mod baby_shark;
pub mod duplication;
pub mod elementary_school;
pub mod fireball;
pub mod fishing_king;
pub mod rain_dance;
pub mod teenage_shark;
pub mod tornado;
