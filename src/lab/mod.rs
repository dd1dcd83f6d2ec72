//! Runs, sequential tests, leagues, experiments, tuning, discovery and training.
//!
//! A *request*, such as a [`Run`], is plain data: who plays, under what [`Conditions`], and for how
//! long. It is played with [`Options`], which say how to work and which files to write, and gives
//! typed [`Results`]. Make each with its `new` or `default`, and then set its fields.
//!
//! ```
//! use aggravation::lab::{Options, Run};
//!
//! let mut run = Run::new("heuristic,greedy");
//! run.conditions.players = Some(4);
//! run.precision = Some(0.01);
//!
//! let results = run.play(&Options::default())?;
//! assert!(results.standings[0].ci_low > 0.25);
//! println!("{results}");
//! # Ok::<(), aggravation::Error>(())
//! ```

mod bots;
mod cluster;
pub(crate) mod comparison;
mod conditions;
mod cost;
#[cfg(feature = "tune")]
mod discover;
pub(crate) mod driver;
mod experiment;
mod forecast;
#[cfg(feature = "tune")]
mod judged;
mod league;
mod lineup;
mod merge;
mod options;
pub mod parse;
mod run;
mod sample;
pub(crate) mod signature;
mod simulation;
#[cfg(feature = "tune")]
mod smoothed;
mod sprt;
mod starter;
pub(crate) mod study;
#[cfg(test)]
mod tests;
mod train;
#[cfg(feature = "tune")]
mod trial;
#[cfg(feature = "tune")]
mod tune;

pub use bots::built_in_bots;

pub use cluster::{Assignment, Cluster, Workers};
pub use conditions::Conditions;
pub use cost::Cost;
#[cfg(feature = "tune")]
pub use discover::{Discover, DiscoverResult, Example, FoundTerm};
pub use experiment::{CellResult, Experiment, ExperimentResult};
pub use forecast::{CellForecast, Forecast};
pub use league::{League, LeagueResult, Pair, Rating};
pub use merge::{Merge, MergeResult};
pub use options::{Options, write_csv};
pub use run::{Run, RunResult};
pub use simulation::Simulation;
pub use sprt::{Lead, Sprt, SprtResult};
pub use starter::new_formula;
pub use study::{Measures, Shard, Standing};
pub use train::{Train, TrainResult};
#[cfg(feature = "tune")]
pub use trial::Trial;
#[cfg(feature = "tune")]
pub use tune::{Generation, Number, Objective, Term, Tune, TuneResult};

pub use crate::engine::Dice;
pub use crate::stats::{Estimate, Verdict};

pub use crate::store::{Datum, Failure, Output, Played, Results, Row};
pub use crate::strategy::Defaults;
pub use crate::system::{Cancel, Event, Kernel, Note, Phase, ThreadWrapper};

pub(crate) use lineup::{Entry, Match};
#[cfg(all(test, feature = "tune"))]
pub(crate) use tune::History;
