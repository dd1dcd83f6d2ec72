//! `sim perft`.

use clap::Args;

use crate::cli::args::{Arms, RulesArgs};
use crate::cli::output;
use crate::error::{Error, Result};
use crate::lab::{Conditions, Options, Phase, parse};

/// Each roll multiplies the count by six or more, so this already takes minutes at the least.
const DEEPEST: i64 = 12;

/// Count the sequences of N rolls with their moves, to check one engine against another
#[derive(Args)]
#[command(after_help = "Examples:
  sim perft --depth 6
  sim perft --depth 3 --position 0:b.5.47.c/3:b.3.19.80@0 --rules hasbro")]
pub(in crate::cli) struct PerftArgs {
    /// How many rolls, up to 12. A finished game counts once, and a give uses no depth
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(u32).range(0..=DEEPEST))]
    depth: u32,
    /// Where to begin [default: the start of a game]
    #[arg(long, visible_alias = "start", value_name = "POSITION", conflicts_with = "arms")]
    position: Option<String>,
    /// The arms in use [default: those of two sides]
    #[arg(long, value_name = "A,B,…", value_parser = parse::arms)]
    arms: Option<Arms>,
    #[command(flatten)]
    rules: RulesArgs,
}

impl PerftArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        let conditions = Conditions {
            arms: self.arms,
            start: self.position,
            ..self.rules.conditions(&mut options)?
        };
        let game = conditions.game()?;
        let position =
            conditions.start.map_or(Ok(game.start()), |text| game.parse_overlapping(&text))?;
        // Made-up test positions may put two players on one hole. The count is still well defined.
        if let Err(overlap) = game.check_no_hole_is_shared(&position) {
            output::say(&format!("warning: no game reaches this position: {overlap}"));
        }
        let checking = options.work()?.busy(Phase::Checking);
        let count = game.perft(&position, self.depth, &|| !options.cancel.is_cancelled());
        drop(checking);
        output::print(format!("{}\n", count.ok_or(Error::Interrupted)?))
    }
}
