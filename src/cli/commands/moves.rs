//! `sim moves`.

use clap::Args;

use crate::cli::exit;
use crate::cli::positions::{Answers, PositionsArgs};
use crate::error::Result;

/// List every legal move of each position, for all six rolls
#[derive(Args)]
#[command(after_help = "Examples:
  echo 0:b.b.5.7/3:b.b.5.61@0 | sim moves --positions -")]
pub(in crate::cli) struct ListMoves {
    #[command(flatten)]
    positions: PositionsArgs,
}

impl ListMoves {
    pub fn run(self) -> Result<u8> {
        let positions = self.positions.read()?;
        let mut answers = Answers::new(&["position", "roll", "move", "after"])?;
        for (index, position) in &positions.listed {
            let game = &positions.games[*index];
            let text = game.position_text(position);
            for (roll, moves) in game.choices(position) {
                let roll = roll.map_or(String::new(), |roll| roll.to_string());
                for &mv in moves.iter() {
                    answers.row(&[
                        &text,
                        &roll,
                        &game.move_text(mv),
                        &game.position_text(&game.after(position, mv)),
                    ])?;
                }
            }
        }
        answers.finish().map(|()| exit::DONE)
    }
}
