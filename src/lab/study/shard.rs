//! Cuts a study into shares for separate machines.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, bad_input, quote};

const MAX_SHARDS: u64 = 100_000;

/// One of several equal shares of a job's games. It is written and parsed as `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub(crate) number: u64,
    pub(crate) count: u64,
}

impl Shard {
    /// Shard `number` of `count`. They count from 1, up to 100,000.
    pub fn new(number: u64, count: u64) -> Result<Self> {
        let shard = Self { number, count };
        if shard.is_sound() { Ok(shard) } else { Err(refusal(&shard.to_string())) }
    }

    /// Its number, from 1.
    pub fn number(self) -> u64 {
        self.number
    }

    /// How many shards the job is cut into.
    pub fn count(self) -> u64 {
        self.count
    }

    /// The shard's part of a cell's blocks. With no shard, all of them.
    pub(crate) fn share(shard: Option<Self>, blocks: u64) -> Range<u64> {
        let Self { number, count } = shard.unwrap_or(Self { number: 1, count: 1 });
        blocks * (number - 1) / count..blocks * number / count
    }

    pub(super) fn is_sound(self) -> bool {
        (1..=self.count).contains(&self.number) && self.count <= MAX_SHARDS
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (number, count) = text.split_once('/')?;
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        read().filter(|shard| shard.is_sound()).ok_or_else(|| refusal(text))
    }
}

fn refusal(text: &str) -> Error {
    bad_input!(
        "{} is no shard: write `2/8` for the second of 8. They count from 1, up to {MAX_SHARDS}",
        quote(text)
    )
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.count)
    }
}
