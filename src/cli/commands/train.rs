//! `sim train`.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::args::{Arms, MachineArgs, RulesArgs, SeedArg, parse_arms};
use crate::cli::console::{self, Progress};
use crate::cli::exit;
use crate::cli::layout::grouped;
use crate::cli::output::Output;
use crate::error::{Error, Result};
use crate::eval::inputs::Scope;
use crate::game::Game;
use crate::runner::parse;
use crate::strategy::syntax;
use crate::train::Training;

/// Learn an evaluator by self-play, for any rules and table
#[derive(Args)]
#[command(after_help = "Examples:
  sim train --rules hasbro --games 20k --out hasbro.weights
  sim --rules hasbro --strategies learned:eval=hasbro.weights,learned
  sim train --players 3,4 --games 500k --out family.weights  # some minutes")]
pub(in crate::cli) struct Train {
    /// How many games of self-play
    #[arg(long, value_name = "N", default_value = "200000", allow_negative_numbers = true, value_parser = parse::games)]
    games: u64,
    /// How many players, on their usual arms; with several numbers, the tables take turns [default: two sides]
    #[arg(long, value_name = "N,…", value_delimiter = ',')]
    players: Vec<usize>,
    /// A table by its arms; may be repeated
    #[arg(long, value_name = "A,B,…", value_parser = parse_arms)]
    arms: Vec<Arms>,
    /// The weights file [default: a new file under results/]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Hidden units: a multiple of 64
    #[arg(long, value_name = "N", default_value_t = 64)]
    hidden: usize,
    /// The λ of TD(λ): how far back an error reaches, from 0 to 1
    #[arg(long, value_name = "X", default_value_t = 0.7, allow_negative_numbers = true)]
    lambda: f32,
    /// The first learning rate; it falls evenly to a hundredth of that
    #[arg(long, value_name = "X", default_value_t = 0.02, allow_negative_numbers = true)]
    rate: f32,
    /// The share of moves that are made at random
    #[arg(long, value_name = "X", default_value_t = 0.05, allow_negative_numbers = true)]
    exploration: f32,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Train {
    pub fn run(self) -> Result<u8> {
        let Self { games, hidden, lambda, rate, exploration, .. } = self;
        let training = Training {
            scope: self.scope()?,
            hidden,
            games,
            lambda,
            rate,
            exploration,
            seed: self.seed.seed,
        };
        training.check()?;
        let machine = self.machine.machine()?;
        let output =
            Output::new(self.out.as_deref(), &training.scope.rules.to_string(), "weights")?;
        let progress = Progress::games(Some(games));
        console::announce(&machine);
        let trained = training.run(&machine, &progress)?;
        drop(progress);

        let is_whole = trained.games == games;
        if let Some(path) = if is_whole {
            output.write(&trained.bytes)?
        } else {
            output.write_partial(&trained.bytes)?
        } {
            // A bare word could name built-in weights.
            let path = if path.extension().is_none() { Path::new(".").join(path) } else { path };
            let spec = format!("learned:eval={}", syntax::quoted(&path.to_string_lossy()));
            output.show(&format!(
                "Learned from {} games. To play these weights, use the strategy\n{spec}",
                grouped(trained.games)
            ))?;
        }
        if is_whole {
            return Ok(exit::DONE);
        }
        console::note(&format!(
            "the weights are partial: {} of {} games",
            grouped(trained.games),
            grouped(games)
        ));
        Err(Error::Interrupted)
    }

    fn scope(&self) -> Result<Scope> {
        let (rules, team_size) = (self.rules.rules()?, self.rules.team_size.unwrap_or(1));
        let mut games = Vec::new();
        games.extend(self.players.iter().map(|&players| Game::new(&rules, players, team_size)));
        games.extend(self.arms.iter().map(|Arms(arms)| self.rules.game(Some(arms))));
        games.extend(games.is_empty().then(|| self.rules.game(None)));
        let tables = games.into_iter().map(|game| Ok(game?.arms().to_vec()));
        let mut tables = tables.collect::<Result<Vec<_>>>()?;
        tables.sort();
        tables.dedup();
        Ok(Scope { rules, team_size, tables })
    }
}
