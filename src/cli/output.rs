//! Results and messages as the command line prints them.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use super::exit;
use crate::error::Result;
use crate::lab::{Played, Results};
use crate::store::files;
use crate::store::outputs::unless_reader_left;

/// A line on standard error. Unlike `eprintln!`, it survives a closed pipe.
pub(super) fn say(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// Text on standard output. A reader that has left is no error: it must not change the exit code.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<u8> {
    files::write_whole(Path::new("-"), text.as_ref())
        .or_else(unless_reader_left)
        .map(|()| exit::DONE)
}

/// A setting of the library, as it is typed.
pub(super) fn flag(name: &str, value: Option<&str>) -> String {
    let value = value.map(|value| {
        // A value that begins with a dash would be taken for a flag.
        let joint = if value.starts_with('-') { '=' } else { ' ' };
        format!("{joint}{}", shlex::try_quote(value).unwrap_or_default())
    });
    format!("--{}{}", name.replace('_', "-"), value.unwrap_or_default())
}

/// The summary, and where the results went.
pub(super) fn summary<T: Display>(results: &Results<T>) -> String {
    format!("{results}\n{}", written(results))
}

pub(super) fn written<T>(results: &Results<T>) -> String {
    results.file().map_or(String::new(), |file| format!("Written to {}\n", file.display()))
}

/// Shows the `text` of any results, partial ones too. It goes to standard output, unless data does.
pub(super) fn show<T>(
    played: Played<T>,

    text: impl Fn(&Results<T>) -> String,
) -> Result<Results<T>> {
    let results = played.as_ref().map_or_else(|failure| failure.results.as_deref(), Some);
    let mut shown = Ok(exit::DONE);
    match results {
        Some(results) if results.took_stdout => say(text(results).trim_end()),
        Some(results) => shown = print(text(results)),
        None => {}
    }
    let results = played?;
    shown.map(|_| results)
}
