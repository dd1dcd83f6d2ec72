//! Ctrl-C and its kin.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use super::exit;
use super::screen::Screen;
use crate::lab::Cancel;
use crate::system::Work;

/// `timeout` and job schedulers signal a process and then its group, which must count as one.
const ECHO: Duration = Duration::from_millis(500);
#[cfg(unix)]
const SIGNALS: [i32; 3] = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [i32; 2] = [SIGINT, SIGTERM];

/// The last signal that this process got, or 0.
#[derive(Clone)]
pub(super) struct Signal(Arc<AtomicUsize>);

impl Signal {
    /// From now on a signal cancels the job. If the job does not heed that, as while it waits for
    /// input, the process ends: at once if there are no games to save, and else on a second signal.
    pub fn cancels(cancel: Cancel, screen: Arc<Screen>) -> Self {
        let last = Self(Arc::default());
        let heard = Arc::new(AtomicBool::new(false));
        for signal in SIGNALS.into_iter().filter(|&signal| !is_ignored(signal)) {
            // If that fails, the signal ends the process, and the checkpoint stands.
            let _ = flag::register_usize(signal, last.0.clone(), signal as usize)
                .and_then(|_| flag::register(signal, heard.clone()));
        }
        let watched = last.clone();
        std::thread::spawn(move || {
            let mut first = None;
            loop {
                std::thread::sleep(Work::TICK);
                let is_new = heard.swap(false, Ordering::Relaxed);
                if is_new {
                    cancel.cancel();
                    first.get_or_insert_with(Instant::now);
                }
                let is_overdue = first.is_some_and(|first| first.elapsed() > ECHO);
                if is_overdue && (is_new || !screen.has_played()) {
                    crate::strategy::external::kill_all();
                    screen.clear();
                    watched.die_of_it();
                    std::process::exit(exit::INTERRUPTED.into());
                }
            }
        });
        last
    }

    /// If there was a signal, the process now ends by it. Only then does a shell stop its loop or script.
    pub fn die_of_it(&self) {
        let signal = self.0.load(Ordering::SeqCst);
        if signal != 0 && cfg!(unix) {
            // If that fails, the exit code still tells.
            let _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}

/// Whether whoever started this process, such as `nohup`, told it to ignore the signal.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    // Only Linux tells that to safe code. Elsewhere a hang-up is left as it was.
    mask.map_or(![SIGINT, SIGTERM].contains(&signal), |mask| mask >> (signal - 1) & 1 == 1)
}
