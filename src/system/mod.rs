//! The machine: its CPU and its threads, and how long work is followed and stopped.

pub(crate) mod backend;
mod cpu;
mod event;
mod rehearsal;
mod seed;
mod threads;
mod work;

pub use cpu::Kernel;
pub(crate) use cpu::with_backend;
pub use event::{Event, Note, Phase};
pub use threads::ThreadWrapper;
pub use work::Cancel;

pub(crate) use rehearsal::Timer;
pub(crate) use seed::fresh_seed;
pub(crate) use work::{Ongoing, Work};
