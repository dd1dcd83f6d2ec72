//! The one error type, and the wording that many of its messages share.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// Why something could not be done. The message names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A rule, position, strategy or file that makes no sense.
    #[error("{0}")]
    Input(String),
    /// A field of a [`lab`](crate::lab) request or of its options that cannot be used.
    #[error("{name}: {message}")]
    #[non_exhaustive]
    Setting {
        /// The name of the field, such as `games` or `resume`.
        name: &'static str,
        /// What is wrong with it.
        message: String,
    },
    /// A file that cannot be read or written.
    #[error("cannot {action} `{}`: {source}", path.display())]
    File {
        /// What was tried: `read` or `write`.
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// A file that another job is writing.
    #[error("`{}` is being written by another job: wait for that, or name another file", path.display())]
    #[non_exhaustive]
    Busy {
        /// The file.
        path: PathBuf,
    },
    /// A strategy that stopped the run with an error of its own.
    #[error("{0}")]
    Strategy(Box<dyn std::error::Error + Send + Sync>),
    /// The work was told to stop.
    #[error("interrupted")]
    Interrupted,
}

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Says where bad input was found: in which file or line.
    pub(crate) fn within(self, place: impl Display) -> Self {
        match self {
            Self::Input(message) => Self::Input(format!("{place}: {message}")),
            Self::Setting { name, message } => {
                Self::Setting { name, message: format!("{place}: {message}") }
            }
            other => other,
        }
    }

    /// Blames bad input on a setting, which each front end then names in its own way.
    pub(crate) fn in_setting(self, name: &'static str) -> Self {
        match self {
            Self::Input(message) => Self::Setting { name, message },
            other => other,
        }
    }

    pub(crate) fn reading(path: &Path, source: std::io::Error) -> Self {
        Self::File { action: "read", path: path.to_owned(), source }
    }

    pub(crate) fn writing(path: &Path, source: std::io::Error) -> Self {
        Self::File { action: "write", path: path.to_owned(), source }
    }

    /// For a name that is none of the `known` ones: suggests the nearest and lists them all.
    pub(crate) fn unknown<'a>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        const ALIKE: f64 = 0.7;
        let known: Vec<&str> = known.into_iter().collect();
        let typed = clip(name).to_lowercase();
        let nearest = known
            .iter()
            .map(|candidate| (strsim::jaro_winkler(&typed, &candidate.to_lowercase()), candidate))
            .filter(|(likeness, _)| *likeness >= ALIKE)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let hint = nearest.map_or(String::new(), |(_, name)| format!(" Did you mean `{name}`?"));
        Self::Input(format!(
            "unknown {what} {}.{hint} Choose from: {}",
            quote(name),
            known.join(", ")
        ))
    }
}

/// A user's text as a message shows it: quoted, short, and with no control characters.
pub(crate) fn quote(text: &str) -> String {
    let mut shown = String::from("`");
    for letter in clip(text).chars() {
        if letter.is_control() {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown + if clip(text).len() < text.len() { "…`" } else { "`" }
}

fn clip(text: &str) -> &str {
    const MAX_LETTERS: usize = 160;
    text.char_indices().nth(MAX_LETTERS).map_or(text, |(end, _)| &text[..end])
}

/// An [`Error::Input`] from a format string.
macro_rules! bad_input {
    ($($message:tt)*) => { $crate::error::Error::Input(format!($($message)*)) };
}

/// Returns an [`Error::Input`] unless the condition holds, or with `in "name"` an [`Error::Setting`].
macro_rules! ensure {
    (in $name:expr, $condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::bad_input!($($message)*).in_setting($name));
        }
    };
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::bad_input!($($message)*));
        }
    };
}

pub(crate) use {bad_input, ensure};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_name_is_suggested_and_a_far_one_is_not() {
        let message = |name| Error::unknown("strategy", name, ["greedy", "mcts"]).to_string();
        assert!(message("gredy").contains("Did you mean `greedy`?"));
        assert!(!message("xyz").contains("Did you mean"));
    }

    #[test]
    fn quoted_text_cannot_steer_or_flood_a_terminal() {
        assert_eq!(quote("a\x1b[2J"), "`a\\u{1b}[2J`");
        assert!(quote(&"é".repeat(10_000)).chars().count() < 200);
    }
}
