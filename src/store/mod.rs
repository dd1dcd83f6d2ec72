//! All that is kept on disk: files and their locks, checkpoints, CSV in and out, and the cache.

pub(crate) mod cache;
pub(crate) mod files;
pub(crate) mod format;
mod lock;
pub(crate) mod outputs;
pub(crate) mod paths;
mod results;
mod settings;
pub(crate) mod sheet;
mod text;

pub use outputs::Output;
pub use results::{Failure, Played, Results};
pub use sheet::{Datum, Row};

pub(crate) use lock::Lock;
pub(crate) use settings::Settings;
pub(crate) use text::{as_text, decoded, read_text};
