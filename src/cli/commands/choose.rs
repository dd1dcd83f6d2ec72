//! `sim choose`.

use clap::Args;

use crate::cli::args::{MachineArgs, SeedArg};
use crate::cli::positions::{Answers, PositionsArgs};
use crate::cli::{console, exit};
use crate::dice::{Key, Purpose};
use crate::error::{Error, Result, bad_input};
use crate::game::Move;
use crate::strategy::{Decision, Fault, Spec, Strategy, Stream};

/// Show a strategy's move for each position and roll
#[derive(Args)]
#[command(after_help = "Examples:
  echo 0:b.b.5.7/3:b.b.5.61@0 | sim choose --strategy mcts --positions -")]
pub(in crate::cli) struct Choose {
    /// The strategy, as `name` or `name:key=value`
    #[arg(long, value_name = "S")]
    strategy: String,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    positions: PositionsArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Choose {
    pub fn run(self) -> Result<u8> {
        let kernel = self.machine.machine()?.kernel;
        let spec = Spec::parse(&self.strategy, &crate::strategies::built_in())?;
        let positions = self.positions.read()?;
        let players = positions
            .games
            .iter()
            .map(|game| spec.player(game, kernel))
            .collect::<Result<Vec<_>>>()?;
        console::pass_on_notes(&players);
        let mut strategies =
            players.iter().map(|player| player.build()).collect::<Result<Vec<_>>>()?;

        let cancelled = console::catch_interrupts();
        let mut answers = Answers::new(&["position", "roll", "move"])?;
        for (number, (index, position)) in (0..).zip(&positions.listed) {
            let (game, key) =
                (&*positions.games[*index], Key::new(self.seed.seed, Purpose::Bots).child(number));
            for (rolls, (roll, moves)) in (0..).zip(game.choices(position)) {
                let decision = Decision {
                    game,
                    position,
                    roll,
                    moves: &moves,
                    stream: Stream { key, rolls },
                    cancelled,
                };
                let chosen = ask(&mut *strategies[*index], &decision)?;
                let roll = roll.map_or(String::new(), |roll| roll.to_string());
                answers.row(&[&game.position_text(position), &roll, &game.move_text(chosen)])?;
            }
        }
        answers.finish().map(|()| exit::DONE)
    }
}

fn ask(strategy: &mut dyn Strategy, decision: &Decision) -> Result<Move> {
    let position = || decision.game().position_text(decision.position());
    match if let [only] = decision.moves() { Ok(*only) } else { strategy.choose(decision) } {
        _ if decision.is_cancelled() => Err(Error::Interrupted),
        Ok(chosen) if decision.moves().contains(&chosen) => Ok(chosen),
        Ok(_) => Err(bad_input!("the strategy chose a move that is not legal in `{}`", position())),
        Err(Fault::Forfeit(reason)) => {
            Err(bad_input!("the strategy has no move in `{}`: {reason}", position()))
        }
        Err(Fault::Abort(error)) => Err(Error::Strategy(error)),
    }
}
