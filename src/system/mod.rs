//! The machine: its CPU, its threads and its files, and how long work is followed and stopped.

pub(crate) mod backend;
pub(crate) mod cache;
mod cpu;
mod event;
pub(crate) mod files;
mod lock;
pub(crate) mod paths;
mod text;
mod work;

pub use cpu::Kernel;
pub(crate) use cpu::with_backend;
pub use event::{Event, Note, Phase};
pub use work::Cancel;

pub(crate) use lock::Lock;
pub(crate) use text::{as_text, decoded, read_text};
pub(crate) use work::{Ongoing, Work};
