//! The commands that play games, for a program that calls them in place of a person.

use std::path::Path;

pub use crate::cli::Finding;
pub use crate::runner::Watch;
pub use crate::sheet::{Cell, Row};

use super::errand;
use crate::cli::{self, Caller};
use crate::error::Result;
use crate::strategy::Bot;

/// What the program brings to a command.
pub struct Host<'a> {
    /// Bots of its own, beside the built-in ones.
    pub bots: Vec<Bot>,
    /// Follows the work, and can stop it.
    pub watch: &'a dyn Watch,
    /// Text that stands in for the file that `run` is given.
    pub experiment: Option<&'a str>,
}

fn caller<'a>(own: &[Bot], watch: &'a dyn Watch, experiment: Option<&'a str>) -> Caller<'a> {
    let bots = [own, &crate::strategies::built_in()].concat();
    Caller { bots, watch, experiment, is_program: true }
}

/// The words after `sim`: a run, or `league`, `sprt`, `run` or `tune`. Only files that they name are written.
pub fn command(words: &[String], host: &Host) -> Result<Finding> {
    let (bots, experiment) = (&host.bots, host.experiment);
    errand::run(host.watch, |watch| cli::execute(words, &caller(bots, watch, experiment)))
}

/// Joins shards, from the `tallies` cell of the first row of each.
pub fn merge(tallies: &[String], out: Option<&Path>) -> Result<Finding> {
    let shards =
        (1..).zip(tallies).map(|(number, text)| Ok((format!("part {number}"), text.clone())));
    cli::join(shards, out, false, &caller(&[], &(), None))
}

/// Fails now if a result could not be written there later.
pub fn check_writable(path: &Path) -> Result<()> {
    crate::files::check_writable(path)
}

/// Replaces a file in one step.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    crate::files::write_whole(path, bytes)
}
