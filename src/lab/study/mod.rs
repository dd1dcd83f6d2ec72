//! What runs, sequential tests, leagues and experiments share.
//!
//! Each is a [`Plan`]: a list of cells, each with its matches and its rule for stopping. Playing it
//! fills in a [`Study`], which alone gives the result. So checkpoints, shards and records are
//! written once for all of them.

mod board;
mod chunk;
mod costs;
mod evidence;
mod heading;
mod job;
mod measures;
mod merger;
mod plan;
mod play;
mod record_files;
mod records;
mod resume;
mod roster;
mod rows;
mod settings;
mod shard;
mod standing;
mod state;
mod stop;
mod tally;

pub use measures::Measures;
pub use shard::Shard;
pub use standing::Standing;

#[cfg(feature = "report")]
pub(crate) use board::BOARD_COUNTS;
pub(crate) use evidence::{Evidence, Objection};
pub(crate) use heading::Heading;
pub(crate) use merger::Merger;
pub(crate) use plan::{Plan, blocks_for};
pub(crate) use records::Recorder;
pub(crate) use roster::{MAX_BOTS, Member, Roster, Schedule};
pub(crate) use state::{Cell, Form, Study};
pub(crate) use stop::{MAX_GAMES, PRECISIONS, Until};
pub(crate) use tally::{Tally, survives_forfeits};
