//! Seeds for games that nobody has asked to repeat.

use rand::TryRng;
use rand::rngs::SysRng;

use crate::error::{Result, bad_input};

/// Asks the operating system, so that even the children of a fork get different seeds.
pub(crate) fn fresh_seed() -> Result<u64> {
    SysRng.try_next_u64().map_err(|error| bad_input!("cannot draw a seed: {error}"))
}
