//! What goes to standard error: notes and the progress bar. Also Ctrl-C.

use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use super::exit;
use super::layout::grouped;
use crate::runner::{Explained, Machine, Watch};
use crate::strategy::Player;

pub(super) static STOP: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C or a termination signal sets the flag that is returned. A second one exits at once.
pub(super) fn catch_interrupts() -> &'static AtomicBool {
    /// `timeout` and job schedulers signal a process and then its group, which must count as one.
    const ECHO: Duration = Duration::from_millis(500);
    static FIRST: OnceLock<Instant> = OnceLock::new();
    // Fails only if it has been set already.
    let _ = ctrlc::set_handler(|| {
        STOP.store(true, Ordering::Relaxed);
        if FIRST.get_or_init(Instant::now).elapsed() > ECHO {
            crate::external::kill_all();
            std::process::exit(exit::INTERRUPTED.into());
        }
    });
    &STOP
}

/// A line on standard error. Unlike `eprintln!`, it survives a closed pipe.
pub(super) fn say(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

pub(super) fn note(text: &str) {
    say(&format!("note: {text}"));
}

pub(super) fn announce(machine: &Machine) {
    let plural = if machine.threads == 1 { "" } else { "s" };
    say(&format!("kernel {}, {} thread{plural}", machine.kernel, machine.threads));
}

pub(super) fn pass_on_notes<'a>(players: impl IntoIterator<Item = &'a Player>) {
    Player::notes(players).iter().for_each(|text| note(text));
}

/// A progress bar, shown only on a terminal. It is wiped when dropped.
pub(super) struct Progress {
    pub bar: ProgressBar,
    stop: &'static AtomicBool,
    explained: Explained,
}

impl Progress {
    /// Counts games, up to `total` if that is known.
    pub fn games(total: Option<u64>) -> Self {
        Self::new(total, games_template(total))
    }

    pub fn new(total: Option<u64>, template: &str) -> Self {
        let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
        let bar = bar.with_style(style(template)).with_finish(ProgressFinish::AndClear);
        Self { bar, stop: catch_interrupts(), explained: Explained::default() }
    }
}

fn games_template(total: Option<u64>) -> &'static str {
    match total {
        Some(_) => "{wide_bar} {human_pos}/{human_len} games  {rate}/s  {eta} left {msg}",
        None => "{spinner} {human_pos} games  {rate}/s  {msg}",
    }
}

fn style(template: &str) -> ProgressStyle {
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = out.write_str(&grouped(state.per_sec() as u64));
    };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    style.with_key("rate", rate)
}

impl Watch for Progress {
    fn begin(&self, total: Option<u64>, done: u64) {
        self.bar.set_style(style(games_template(total)));
        self.bar.update(|state| {
            total.into_iter().for_each(|total| state.set_len(total));
            state.set_pos(done);
        });
        self.bar.reset_eta();
    }

    fn end(&self) {
        self.bar.finish_and_clear();
    }

    fn status(&self, text: &str) {
        self.bar.set_message(text.to_owned());
    }

    fn advance(&self, games: u64) {
        self.bar.inc(games);
    }

    fn note(&self, text: &str) {
        // A bar that has not moved is not on the screen, and suspending it would draw it.
        if self.bar.position() == 0 && self.bar.length().is_none() {
            note(text)
        } else {
            self.bar.suspend(|| note(text))
        }
    }

    fn forfeit(&self, label: &str, reason: &str) {
        self.explained.once(label, reason, self);
    }

    fn wants_to_stop(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}
