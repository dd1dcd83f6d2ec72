//! Runs, sequential tests, leagues and experiments.
//!
//! All four are a [`Plan`]: a list of cells, each with its games and its rule for stopping. Playing
//! it fills in a [`Ledger`], and the ledger alone gives the result. So checkpoints, shards and
//! records are written once for all of them.

mod checkpoint;
mod chunk;
mod conduct;
mod experiment;
mod forecast;
mod goal;
mod league;
mod ledger;
mod plan;
mod record_file;
mod records;
mod results;
mod resume;
pub(crate) mod sealed;
mod settings;
mod shard;

pub(crate) use checkpoint::{Checkpoint, Fate};
pub(crate) use conduct::Outputs;
pub(crate) use experiment::Experiment;
pub(crate) use forecast::Forecast;
pub(crate) use goal::Stop;
pub(crate) use league::{Crosstable, League, Pair, Roster, Schedule};
pub(crate) use ledger::{Cell, Form, Ledger};
pub(crate) use plan::{Plan, Terms};
pub(crate) use settings::Settings;
pub(crate) use shard::{Shard, TALLIES_COLUMN, merge};
