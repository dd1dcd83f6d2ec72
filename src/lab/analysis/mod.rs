//! Looks closely at one position, one game or one bot. `docs/analysis.md` has the methods.
//!
//! The command line and the Python package call it. It is no part of the public API.
#![allow(missing_docs)]

mod checkup;
mod hard_cases;
mod loss;
mod positions;
mod questions;
mod replay;
mod review;
mod rollout;
mod saved_run;

pub(crate) use checkup::{check_bot, every_table};
pub(crate) use loss::{EXAMPLES, example_column};
pub use loss::{Loss, LossResult};
pub use positions::Positions;
pub use questions::{Answers, Question};
pub use replay::Replay;
pub use review::ReplayResult;
pub(crate) use review::{JudgedPly, MAX_PLIES};
pub(crate) use rollout::Ranking;
pub use rollout::{Analyse, Rollouts};
