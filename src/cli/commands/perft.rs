//! `sim perft`.

use std::sync::atomic::Ordering;

use clap::Args;

use crate::cli::args::{Arms, RulesArgs, parse_arms};
use crate::cli::{console, exit, output};
use crate::error::{Error, Result};
use crate::game::Game;

/// Each roll multiplies the count by six or more, so this already takes minutes at the least.
const DEEPEST: i64 = 12;

/// Count the sequences of N rolls with their moves, to check one engine against another
#[derive(Args)]
#[command(after_help = "Examples:
  sim perft --depth 6
  sim perft --depth 3 --position 0:b.5.47.c/3:b.3.19.80@0 --rules hasbro")]
pub(in crate::cli) struct Perft {
    /// How many rolls, up to 12. A finished game counts once, and a give uses no depth
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(u32).range(0..=DEEPEST))]
    depth: u32,
    /// Where to begin [default: the start of a game]
    #[arg(long, visible_alias = "start", value_name = "POSITION", conflicts_with = "arms")]
    position: Option<String>,
    /// The arms in use [default: those of two sides]
    #[arg(long, value_name = "A,B,…", value_parser = parse_arms)]
    arms: Option<Arms>,
    #[command(flatten)]
    rules: RulesArgs,
}

impl Perft {
    pub fn run(self) -> Result<u8> {
        let arms = self
            .position
            .as_deref()
            .map(Game::arms_in)
            .transpose()?
            .or(self.arms.map(|Arms(arms)| arms));
        let game = self.rules.game(arms.as_deref())?;
        let position =
            self.position.map_or(Ok(game.start()), |text| game.parse_overlapping(&text))?;
        // Made-up test positions may put two players on one hole. The count is still well defined.
        if let Err(overlap) = game.check_no_hole_is_shared(&position) {
            console::say(&format!("warning: no game reaches this position: {overlap}"));
        }
        let stop = console::catch_interrupts();
        let count = game
            .perft(&position, self.depth, &|| !stop.load(Ordering::Relaxed))
            .ok_or(Error::Interrupted)?;
        output::print(format!("{count}\n")).map(|()| exit::DONE)
    }
}
