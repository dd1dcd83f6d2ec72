//! Looks closely at one position, one game or one bot. `docs/analysis.md` has the methods.

mod checkup;
mod hard_cases;
mod loss;
mod page;
mod record;
mod rollout;
mod saved_run;

pub(crate) use checkup::{check, every_table};
pub(crate) use loss::{Losses, MILLION, measure_losses};
pub(crate) use page::replay_page;
pub(crate) use record::{Record, Step};
pub(crate) use rollout::{Ranking, Rollouts, roll_out};
pub(crate) use saved_run::SavedRun;
