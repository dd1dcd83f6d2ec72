//! What the user sees while a game is solved, whichever command or bot set that off.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::console::{self, Progress};
use crate::runner::Watch;
use crate::solver;

pub(super) static WATCH: solver::Watch =
    solver::Watch { progress: Some(&follow), stop: Some(&console::STOP) };

static SHOWN: Mutex<Option<Progress>> = Mutex::new(None);

fn follow(solver::Progress { sweeps, width, done }: solver::Progress) {
    const STEPS: u64 = 1000;
    let mut shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if sweeps == 0 {
        let progress = Progress::new(Some(STEPS), "{wide_bar} {percent}%  {elapsed}  {msg}");
        progress.note("solving this game. Its table is saved, so that is done only once");
        progress.bar.enable_steady_tick(Duration::from_millis(250));
        *shown = Some(progress);
    } else if done >= 1.0 {
        *shown = None;
    } else if let Some(Progress { bar, .. }) = &*shown {
        bar.set_position((done * STEPS as f64) as u64);
        bar.set_message(format!("sweep {sweeps}, error below {width:.5}"));
    }
}
