//! `sim check-bot`.

use std::path::Path;

use clap::Args;

use crate::analysis::{CheckBot, Finding};
use crate::cli::args::{Arms, RulesArgs, SeedArg};
use crate::cli::{exit, output};
use crate::error::{Result, bad_input};
use crate::game::Game;
use crate::lab::{Options, parse};

/// Try a bot on hard positions at every table, and say what is wrong. Exits 1 if anything is
#[derive(Args)]
#[command(after_help = "Examples:
  sim check-bot python3 examples/bots/hunter.py
  sim check-bot --rules hasbro --players 2 'python3 examples/bots/hunter.py'
  sim check-bot --strategy heuristic")]
pub(in crate::cli) struct CheckBotArgs {
    /// A program that speaks the line protocol, with its arguments. It comes after all flags
    #[arg(value_name = "COMMAND", trailing_var_arg = true, required_unless_present = "strategy")]
    command: Vec<String>,
    /// Any strategy in place of a command, such as `exec:cmd=./bot:timeout=30`
    #[arg(long, value_name = "S", conflicts_with = "command")]
    strategy: Option<String>,
    /// Try only the table of this many players
    #[arg(long, value_name = "N", allow_negative_numbers = true, conflicts_with = "arms")]
    players: Option<usize>,
    /// Try only the table on these arms
    #[arg(long, value_name = "A,B,…", value_parser = parse::arms)]
    arms: Option<Arms>,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    rules: RulesArgs,
}

impl CheckBotArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        let mut check = match &self.strategy {
            Some(strategy) => CheckBot::new(strategy),
            None => CheckBot::of_program(&command_line(&self.command)?),
        };
        check.conditions = self.rules.conditions(&mut options)?;
        check.conditions.players = self.players;
        check.conditions.arms = self.arms;
        check.conditions.seed = self.seed.seed;
        let report = |Finding { game, outcome, .. }: Finding| {
            let line = match outcome {
                Ok(decisions) => format!("ok     {}: {decisions} decisions\n", table_name(game)),
                Err(fault) => format!("WRONG  {}: {fault}\n", table_name(game)),
            };
            output::print(line).map(drop)
        };
        if check.check(&options, report)? {
            return output::print("The bot is fine: its answers are legal, and they repeat.\n");
        }
        output::print(
            "The bot has faults. If it is meant for one table, name that with --players or --arms.\n",
        )?;
        Ok(exit::FAULTY_BOT)
    }
}

/// One word is a whole command line, unless it names a file.
fn command_line(words: &[String]) -> Result<String> {
    match words {
        [whole] if !Path::new(whole).is_file() => Ok(whole.clone()),
        _ => shlex::try_join(words.iter().map(String::as_str))
            .map_err(|error| bad_input!("the command cannot be passed on: {error}")),
    }
}

fn table_name(game: &Game) -> String {
    let teams = match game.team_size() {
        1 => String::new(),
        size => format!(" in teams of {size}"),
    };
    format!("{} on arms {:?}{teams}", game.rules(), game.arms())
}
