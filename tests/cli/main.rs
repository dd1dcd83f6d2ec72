//! The `sim` command, run as a user runs it.
#![allow(clippy::unwrap_used)] // Helpers fail a test just as the test itself would.

mod analysis;
mod bad_input;
mod baselines;
mod board;
mod costs;
mod discovery;
mod dry_runs;
// Processes that are left behind are looked for in /proc.
#[cfg(target_os = "linux")]
mod exec;
mod experiments;
#[cfg(unix)]
mod files;
mod fitting;
mod formulas;
mod house_rules;
#[cfg(unix)]
mod keeping;
mod large;
mod leagues;
mod learning;
#[cfg(unix)]
mod long_runs;
mod losses;
#[cfg(unix)]
mod manual;
mod measures;
#[cfg(unix)]
mod papers;
mod playing;
mod positions;
mod runs;
mod shards;
mod solver;
#[cfg(target_os = "linux")]
mod stopping;
mod tries_and_sixes;
mod truth;
mod tuning;
mod verdicts;
mod workplace;
