//! Ctrl-C and its kin.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::exit;
use crate::lab::Cancel;

/// From now on Ctrl-C or a termination signal cancels the job. A second one exits at once.
pub(super) fn cancel_on_interrupt(cancel: Cancel) {
    /// `timeout` and job schedulers signal a process and then its group, which must count as one.
    const ECHO: Duration = Duration::from_millis(500);
    let first = OnceLock::new();
    // Fails only if it has been set already.
    let _ = ctrlc::set_handler(move || {
        cancel.cancel();
        if first.get_or_init(Instant::now).elapsed() > ECHO {
            crate::strategy::external::kill_all();
            std::process::exit(exit::INTERRUPTED.into());
        }
    });
}
