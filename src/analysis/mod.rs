//! Looks closely at one position, one game or one bot. `docs/analysis.md` has the methods.
//!
//! The command line and the Python package call it. It is no part of the public API.
#![allow(missing_docs)]

mod check_bot;
mod loss;
pub(crate) mod play;
mod positions;
mod questions;
pub(crate) mod record;
mod replay;
mod review;
mod rollout;

pub(crate) use check_bot::{check_bot, every_table};
pub use loss::{BotLoss, Example, KindLoss, Loss, LossResult, MoveKind};
pub(crate) use loss::{EXAMPLES, example_column};
pub(crate) use play::{Play, Prompt, Reply};
pub use positions::Positions;
pub use questions::{Answers, Question};
pub use replay::Replay;
pub(crate) use review::JudgedPly;
pub use review::ReplayResult;
pub(crate) use rollout::Ranking;
pub use rollout::{Analyse, Rollouts};
