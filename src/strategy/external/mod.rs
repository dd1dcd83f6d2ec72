//! Bots that are other programs. `docs/protocol.md` has the protocol.

mod group;
mod process;
mod program;
mod protocol;

pub(crate) use program::{Program, Timeouts};

pub(crate) use group::kill_all;

pub(crate) use program::files_named_by;
