//! What the user sees: results on standard output, notes and progress on standard error.

use std::fmt::Display;
use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressState, ProgressStyle};

use super::exit;
use crate::error::Result;
use crate::lab::{Event, Options, Phase, Played, Results, files};
use crate::report::summary::layout::grouped;
use crate::system::files::is_standard_stream;

/// A line on standard error. Unlike `eprintln!`, it survives a closed pipe.
pub(super) fn say(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// Text on standard output. A reader that has left is no error: it must not change the exit code.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<u8> {
    files::print(text).or_else(files::unless_reader_left).map(|()| exit::DONE)
}

/// A setting of the library, as it is typed.
pub(super) fn flag(name: &str, value: Option<&str>) -> String {
    let value = value.map(|value| format!(" {}", shlex::try_quote(value).unwrap_or_default()));
    format!("--{}{}", name.replace('_', "-"), value.unwrap_or_default())
}

/// The summary, and where the results went.
pub(super) fn summary<T: Display>(results: &Results<T>) -> String {
    format!("{results}\n{}", written(results))
}

pub(super) fn written<T>(results: &Results<T>) -> String {
    results.file().map_or(String::new(), |file| format!("Written to {}\n", file.display()))
}

/// Shows the `text` of any results, partial ones too. It goes to standard output, unless they did.
pub(super) fn show<T>(
    played: Played<T>,
    options: &Options,
    text: impl Fn(&Results<T>) -> String,
) -> Result<Results<T>> {
    let results = played.as_ref().map_or_else(|failure| failure.results.as_deref(), Some);
    let shown = match results.map(text) {
        Some(text) if options.out.path().is_some_and(is_standard_stream) => {
            say(text.trim_end());
            Ok(())
        }
        text => print(text.unwrap_or_default()).map(drop),
    };
    let results = played?;
    shown.map(|()| results)
}

/// Prints notes, and on a terminal draws a bar for each phase.
pub(super) fn observer() -> Arc<dyn Fn(Event) + Send + Sync> {
    let (screen, state) = (MultiProgress::new(), Mutex::new((Vec::<ProgressBar>::new(), false)));
    Arc::new(move |event| {
        let (bars, is_announced) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        match (event, bars.last()) {
            (Event::Begin { phase, total, done, threads, kernel }, _) => {
                if phase == Phase::Playing && !std::mem::replace(is_announced, true) {
                    let plural = if threads == 1 { "" } else { "s" };
                    screen.suspend(|| say(&format!("kernel {kernel}, {threads} thread{plural}")));
                }
                let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
                let bar = screen.add(bar.with_style(style(phase, total)).with_position(done));
                bar.reset_eta();
                bar.enable_steady_tick(Duration::from_millis(200));
                bars.push(bar);
            }
            (Event::Advance(steps), Some(bar)) => bar.inc(steps),
            (Event::Status(text), Some(bar)) => bar.set_message(text),
            (Event::End, _) => bars.pop().iter().for_each(ProgressBar::finish_and_clear),
            (Event::Note(note), _) => {
                screen.suspend(|| say(&format!("note: {}", note.worded(flag, " "))))
            }
            (Event::Advance(_) | Event::Status(_), None) => {}
        }
    })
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
