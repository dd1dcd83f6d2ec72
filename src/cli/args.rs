//! Flags that several commands share.

use std::path::Path;

use clap::Args;

use crate::cpu::Kernel;
use crate::error::{Result, bad_input, quote};
use crate::files;
use crate::game::Rules;
use crate::runner::{Machine, Simulation};

const MOST_RULES_MEGABYTES: u64 = 1;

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
        let path = Path::new(&self.rules);
        let mut rules = match self.rules.parse() {
            Ok(named) => named,
            Err(_)
                if path.exists()
                    || self.rules.contains(['.', '/']) && !self.rules.contains('=') =>
            {
                let text = files::read_text(path, MOST_RULES_MEGABYTES)?;
                Rules::from_toml(&text)
                    .map_err(|error| error.within(format!("rules file {}", quote(&self.rules))))?
            }
            Err(error) => return Err(error.within("--rules")),
        };
        for assignment in &self.set {
            rules
                .assign(assignment)
                .map_err(|error| error.within(format!("--set {}", quote(assignment))))?;
        }
        rules.check()?;
        Ok(rules)
    }
}

/// Arms as one value, so that a flag of this type can be repeated.
#[derive(Clone)]
pub(super) struct Arms(pub Vec<usize>);

/// `0,1,3`, or `0+1+3` as a result writes it.
pub(super) fn parse_arms(text: &str) -> Result<Arms> {
    let arms: Result<_, _> = text.split([',', '+']).map(|arm| arm.trim().parse()).collect();
    arms.map(Arms).map_err(|_| {
        bad_input!("{} is not a list of arms from 0 to 5, such as `0,1,3`", quote(text))
    })
}

#[derive(Args)]
#[command(next_help_heading = "Table")]
pub(super) struct TableArgs {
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
        simulation.arms = self.arms.clone().map(|Arms(arms)| arms);
        simulation.start = self.start.clone();
        Ok(simulation)
    }
}

#[derive(Args)]
pub(super) struct SeedArg {
    /// Fixes all that is random
    #[arg(long, value_name = "N", default_value_t = Simulation::DEFAULT_SEED, allow_negative_numbers = true, value_parser = parse_seed)]
    pub seed: u64,
}

fn parse_seed(text: &str) -> Result<u64> {
    text.trim()
        .replace('_', "")
        .parse()
        .map_err(|_| bad_input!("a seed is a whole number from 0 to {}", u64::MAX))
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
