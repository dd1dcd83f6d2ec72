//! What the Python package is built on. No part of the public API.

mod batch;
mod commands;
mod encoding;
mod errand;
mod facts;
mod slots;

pub use batch::{Batch, Opposition};
pub use commands::*;
pub use encoding::Encoding;
pub use facts::{decision_seed, max_rolls, read_experiment, read_rules, strategy_names};
pub use slots::Step;

pub use crate::draw::{Svg, text as diagram};
