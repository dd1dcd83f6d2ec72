//! The flag that names the evaluator of an analysis.

use clap::Args;

use super::console;
use crate::cpu::Kernel;
use crate::error::Result;
use crate::eval::Chosen;
use crate::play::Contest;
use crate::runner::luck;

#[derive(Args)]
pub(super) struct JudgeArg {
    /// What judges positions: auto, race, a weights file, or perfect if the game can be solved
    #[arg(long, value_name = "NAME|FILE", default_value = "auto")]
    eval: String,
}

impl JudgeArg {
    /// Passes on the notes of the judge and of the contest's players, each thing once.
    pub fn judge(&self, contest: &Contest, kernel: Kernel) -> Result<Chosen> {
        let judge = luck::judge(&self.eval, &contest.game, kernel)
            .map_err(|error| error.within("--eval"))?;
        console::pass_on_notes(contest.players());
        if let Some(note) = &judge.note
            && contest.players().all(|player| player.note != judge.note)
        {
            console::note(note);
        }
        Ok(judge)
    }
}
