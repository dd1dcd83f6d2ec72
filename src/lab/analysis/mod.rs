//! Looks closely at one position, one game or one bot. `docs/analysis.md` has the methods.

mod checkup;
mod hard_cases;
mod loss;
mod positions;
mod replay;
mod rollout;
mod saved_run;

pub(crate) use checkup::{check_bot, every_table};
pub(crate) use loss::{Loss, LossResult, MILLION};
pub(crate) use positions::Positions;
pub(crate) use replay::{JudgedPly, Replay, ReplayResult};
pub(crate) use rollout::{Analyse, Ranking, Rollouts};
