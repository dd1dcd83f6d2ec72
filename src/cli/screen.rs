//! Standard error: notes, and on a terminal a bar for each phase.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use console::Term;
use indicatif::{
    MultiProgress, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle, TermLike,
};

use super::output::{flag, say};
use crate::lab::{Event, Phase};
use crate::report::summary::layout::grouped;

pub(super) struct Screen {
    all: MultiProgress,
    /// By phase, the latest last.
    bars: Mutex<Vec<ProgressBar>>,
    has_played: AtomicBool,
}

impl Screen {
    pub fn new() -> Self {
        let target = match ProgressDrawTarget::stderr().is_hidden() {
            true => ProgressDrawTarget::hidden(),
            false => ProgressDrawTarget::term_like_with_hz(
                Box::new(Narrowed(Term::buffered_stderr())),
                20,
            ),
        };
        Self {
            all: MultiProgress::with_draw_target(target),
            bars: Mutex::default(),
            has_played: false.into(),
        }
    }

    pub fn has_played(&self) -> bool {
        self.has_played.load(Ordering::Relaxed)
    }

    pub fn clear(&self) {
        let _ = self.all.clear();
    }

    pub fn show(&self, event: Event) {
        let mut bars = self.bars.lock().unwrap_or_else(PoisonError::into_inner);
        match (event, bars.last()) {
            (Event::Begin { phase, total, done, threads, kernel }, outer) => {
                let is_main_work = matches!(phase, Phase::Playing | Phase::Fitting);
                if is_main_work && !self.has_played.swap(true, Ordering::Relaxed) {
                    let plural = if threads == 1 { "" } else { "s" };
                    self.all.suspend(|| say(&format!("kernel {kernel}, {threads} thread{plural}")));
                }
                let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
                // One line at a time: a narrowed line does not wrap into the next.
                outer.inspect(|outer| self.all.remove(outer));
                let bar = self.all.add(bar.with_style(style(phase, total)).with_position(done));
                bar.reset_eta();
                if !bar.is_hidden() {
                    bar.enable_steady_tick(Duration::from_millis(200));
                }
                bars.push(bar);
            }
            (Event::Advance(steps), Some(bar)) => bar.inc(steps),
            (Event::Status(text), Some(bar)) => bar.set_message(text),
            (Event::End, _) => {
                bars.pop().iter().for_each(ProgressBar::finish_and_clear);
                bars.last().map(|outer| self.all.add(outer.clone()));
            }
            (Event::Note(note), _) => {
                self.all.suspend(|| say(&format!("note: {}", note.worded(flag, " "))))
            }
            (Event::Advance(_) | Event::Status(_), None) => {}
        }
    }
}

fn style(phase: Phase, total: Option<u64>) -> ProgressStyle {
    let template = match (phase, total) {
        (Phase::Playing, Some(_)) => {
            "{wide_bar} {human_pos}/{human_len} games  {rate}/s  {eta} left {msg}"
        }
        (Phase::Playing, None) => "{spinner} {human_pos} games  {rate}/s  {msg}",
        (_, Some(_)) => {
            &format!("{} {{wide_bar}} {{percent}}%  {{elapsed}}  {{msg}}", phase.name())
        }
        (_, None) => &format!("{{spinner}} {}  {{elapsed}}  {{msg}}", phase.name()),
    };
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = out.write_str(&grouped(state.per_sec() as u64));
    };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    style.with_key("rate", rate)
}

/// The terminal, less a few columns. The `^C` that it echoes after a full line would begin a new
/// one, and leave the bar above it for good.
#[derive(Debug)]
struct Narrowed(Term);

macro_rules! passed_on {
    ($($method:ident($($argument:ident: $type:ty)?)),*) => {
        $(fn $method(&self $(, $argument: $type)?) -> io::Result<()> {
            self.0.$method($($argument)?)
        })*
    };
}

impl TermLike for Narrowed {
    fn width(&self) -> u16 {
        self.0.size().1.saturating_sub(6).max(1)
    }

    passed_on! {
        move_cursor_up(lines: usize), move_cursor_down(lines: usize), move_cursor_right(cells: usize),
        move_cursor_left(cells: usize), write_line(text: &str), write_str(text: &str), clear_line(), flush()
    }
}
