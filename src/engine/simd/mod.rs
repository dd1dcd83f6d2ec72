//! The vector kernel: one game in each byte lane of a register.
//!
//! The rules are written here for the second and last time, over [`vector::Bytes`]. A test holds
//! every back end equal to the plain engine, game by game.
//!
//! All lane code is inlined and uses plain loops: a function or closure that is not inlined into the
//! entry point is compiled without the vector instructions, and is far slower. Without an optimiser
//! nothing is inlined, as every value would then get its own place in one stack frame of megabytes.
#![allow(clippy::needless_range_loop)]

mod choosers;
mod count;
mod dice;
mod duties;
mod features;
mod formulas;
mod games;
mod geometry;
mod handover;
mod lane_pool;
mod legal;
mod line;
mod meter;
mod numbered;
mod playouts;
mod pool;
mod questions;
mod scorer;
mod shortcuts;
mod step;
mod teams;
#[cfg(test)]
mod tests;
mod turn_order;
mod vector;
mod view;
mod weighted;
mod whole_playouts;
mod wide;

pub(crate) use games::{Audience, Games};
pub(crate) use playouts::Playouts;
pub(crate) use whole_playouts::{Playout, PlayoutSource, WholePlayouts};
