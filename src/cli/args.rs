//! Flags that several commands share.

use std::path::Path;

use clap::Args;

use crate::cpu::Kernel;
use crate::error::{Result, quote};
use crate::game::{Game, Rules};
use crate::runner::{Machine, Simulation, parse};

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct RulesArgs {
    /// A preset (czech, hasbro, maedn), a TOML file, or the `rules` cell of a result
    #[arg(long, value_name = "NAME|FILE", default_value = "czech")]
    rules: String,
    /// Change one switch; may be repeated. `sim rules` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Play as partners (2) or in teams of three; each strategy fills a team
    #[arg(long, value_name = "2|3")]
    pub team_size: Option<usize>,
}

impl RulesArgs {
    pub fn rules(&self) -> Result<Rules> {
        let mut rules =
            parse::rules(&self.rules, Path::new("")).map_err(|error| error.within("--rules"))?;
        for assignment in &self.set {
            rules
                .assign(assignment)
                .map_err(|error| error.within(format!("--set {}", quote(assignment))))?;
        }
        rules.check()?;
        Ok(rules)
    }

    /// On these arms, or else between two sides on their usual ones.
    pub fn game(&self, arms: Option<&[usize]>) -> Result<Game> {
        let (rules, team_size) = (self.rules()?, self.team_size.unwrap_or(1));
        match arms {
            Some(arms) => Game::on_arms(&rules, arms, team_size),
            None => Game::new(&rules, team_size.saturating_mul(2), team_size),
        }
    }
}

/// Arms as one value, so that a flag of this type can be repeated.
#[derive(Clone)]
pub(super) struct Arms(pub Vec<usize>);

pub(super) fn parse_arms(text: &str) -> Result<Arms> {
    parse::arms(text).map(Arms)
}

#[derive(Args)]
#[command(next_help_heading = "Table")]
pub(super) struct TableArgs {
    /// How many players sit at the table; the last entrant fills the seats that are left
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// The arms in use, such as 0,1,3 [default: the usual ones for that many players]
    #[arg(long, value_name = "A,B,…", value_parser = parse_arms)]
    arms: Option<Arms>,
    /// Begin every game from this position
    #[arg(long, value_name = "POSITION")]
    start: Option<String>,
    #[command(flatten)]
    pub seed: SeedArg,
    #[command(flatten)]
    pub rules: RulesArgs,
}

impl TableArgs {
    pub fn simulation(&self, strategies: &str) -> Result<Simulation> {
        let mut simulation =
            Simulation::new(strategies).rules(self.rules.rules()?).seed(self.seed.seed);
        simulation.team_size = self.rules.team_size;
        simulation.players = self.players;
        simulation.arms = self.arms.clone().map(|Arms(arms)| arms);
        simulation.start = self.start.clone();
        Ok(simulation)
    }
}

#[derive(Args)]
pub(super) struct SeedArg {
    /// Fixes all that is random
    #[arg(long, value_name = "N", default_value_t = Simulation::DEFAULT_SEED, allow_negative_numbers = true, value_parser = parse::seed)]
    pub seed: u64,
}

#[derive(Args)]
#[command(next_help_heading = "Speed (never changes a result)")]
pub(super) struct MachineArgs {
    /// How many threads work [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    threads: Option<usize>,
    /// The engine: auto, scalar, portable, avx2 or avx512
    #[arg(long, value_name = "NAME", default_value = "auto")]
    kernel: Kernel,
}

impl MachineArgs {
    pub fn machine(&self) -> Result<Machine> {
        Machine::new(self.threads, self.kernel)
    }
}
