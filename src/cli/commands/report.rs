//! `sim report`.

use clap::Args;

use crate::error::{Result, bad_input};

#[derive(Args)]
pub(in crate::cli) struct Report {}

impl Report {
    pub fn run(self) -> Result<u8> {
        Err(bad_input!("this command is not built yet"))
    }
}
