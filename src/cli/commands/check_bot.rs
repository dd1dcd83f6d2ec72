//! `sim check-bot`.

use clap::Args;

use crate::analysis::{check, every_table};
use crate::cli::args::{Arms, RulesArgs, SeedArg, parse_arms};
use crate::cli::{console, exit, output};
use crate::cpu::Kernel;
use crate::error::{Error, Result, bad_input};
use crate::game::Game;
use crate::strategy::Spec;

/// A broken bot fails everywhere alike, and one that hangs takes long to.
const MOST_FAILED_TABLES: usize = 3;

/// Try a bot on hard positions at every table, and say what is wrong. Exits 1 if anything is
#[derive(Args)]
#[command(after_help = "Examples:
  sim check-bot python3 examples/bots/hunter.py
  sim check-bot --rules hasbro --players 2 'python3 examples/bots/hunter.py'
  sim check-bot --strategy heuristic")]
pub(in crate::cli) struct CheckBot {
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
    #[arg(long, value_name = "A,B,…", value_parser = parse_arms)]
    arms: Option<Arms>,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    rules: RulesArgs,
}

impl CheckBot {
    pub fn run(self) -> Result<u8> {
        let (spec, tables) = (self.spec()?, self.tables()?);
        let (cancelled, mut failed) = (console::catch_interrupts(), 0);
        // What cannot even be started is bad input, not a finding.
        spec.player(&tables[0].clone().into(), Kernel::fastest())?;
        for game in tables {
            let name = table_name(&game);
            let finding = match check(&spec, game, self.seed.seed, Kernel::fastest(), cancelled) {
                Ok(decisions) => format!("ok     {name}: {decisions} decisions\n"),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(fault) => {
                    failed += 1;
                    format!("WRONG  {name}: {fault}\n")
                }
            };
            output::print(finding)?;
            if failed == MOST_FAILED_TABLES {
                break;
            }
        }
        if failed == 0 {
            output::print("The bot is fine: its answers are legal, and they repeat.\n")?;
            return Ok(exit::DONE);
        }
        output::print(
            "The bot has faults. If it is meant for one table, name that with --players or --arms.\n",
        )?;
        Ok(exit::FAULTY_BOT)
    }

    fn spec(&self) -> Result<Spec> {
        let bots = crate::strategies::built_in();
        let command = match (&self.strategy, &self.command[..]) {
            (Some(strategy), _) => return Spec::parse(strategy, &bots),
            (None, [whole]) => whole.clone(),
            (None, words) => shlex::try_join(words.iter().map(String::as_str))
                .map_err(|error| bad_input!("the command cannot be passed on: {error}"))?,
        };
        let mut spec = Spec::parse("exec", &bots)?;
        spec.set("cmd", &command).map(|()| spec)
    }

    fn tables(&self) -> Result<Vec<Game>> {
        let (rules, team_size) = (self.rules.rules()?, self.rules.team_size.unwrap_or(1));
        let only = match (&self.arms, self.players) {
            (Some(Arms(arms)), _) => self.rules.game(Some(arms)),
            (None, Some(players)) => Game::new(&rules, players, team_size),
            (None, None) if self.rules.team_size.is_none() => return Ok(every_table(&rules)),
            (None, None) => self.rules.game(None),
        };
        Ok(vec![only?])
    }
}

fn table_name(game: &Game) -> String {
    let teams = match game.team_size() {
        1 => String::new(),
        size => format!(" in teams of {size}"),
    };
    format!("{} on arms {:?}{teams}", game.rules(), game.arms())
}
