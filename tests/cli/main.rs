//! The `sim` command, run as a user runs it.
#![allow(clippy::unwrap_used)] // Helpers fail a test just as the test itself would.

mod bad_input;
mod experiments;
mod leagues;
mod learning;
#[cfg(unix)]
mod long_runs;
#[cfg(unix)]
mod manual;
mod positions;
mod runs;
mod shards;
mod workplace;
