//! Flags that several commands share.

use std::path::PathBuf;

use clap::Args;

use crate::error::{Result, quote};
use crate::lab::{Conditions, Defaults, Dice, Kernel, Options, Output, Shard, parse};

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct RulesArgs {
    /// A preset (czech, hasbro, maedn, trouble, vintage, wahoo), a TOML file, or the `rules` cell of a result
    #[arg(long, value_name = "NAME|FILE", default_value = "czech")]
    rules: String,
    /// Change one switch; may be repeated. `sim rules` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Play as partners (2) or in teams of three; each strategy fills a team
    #[arg(long, value_name = "2|3")]
    team_size: Option<usize>,
}

impl RulesArgs {
    pub fn conditions(&self, options: &mut Options) -> Result<Conditions> {
        let mut rules = options.read_rules(&self.rules)?;
        for assignment in &self.set {
            rules
                .assign(assignment)
                .map_err(|error| error.within(format!("--set {}", quote(assignment))))?;
        }
        rules.check()?;
        Ok(Conditions { rules, team_size: self.team_size, ..Conditions::default() })
    }
}

/// By this name clap takes the list as one value.
pub(super) type Arms = Vec<usize>;

#[derive(Args)]
#[command(next_help_heading = "Table")]
pub(super) struct TableArgs {
    /// How many players sit at the table; the last entrant fills the seats that are left
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// The arms in use, such as 0,1,3 [default: the usual ones for that many players]
    #[arg(long, value_name = "A,B,…", value_parser = parse::arms)]
    arms: Option<Arms>,
    /// Begin every game from this position
    #[arg(long, value_name = "POSITION")]
    start: Option<String>,
    /// `shared`: the games of a block have the same dice; `fresh`: each has its own; `auto`: fresh if all entrants are copies
    #[arg(long, value_name = "WHICH", default_value_t)]
    dice: Dice,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    rules: RulesArgs,
}

impl TableArgs {
    pub fn conditions(self, options: &mut Options) -> Result<Conditions> {
        let Self { players, arms, start, dice, seed: SeedArg { seed }, rules } = self;
        Ok(Conditions { players, arms, start, seed, dice, ..rules.conditions(options)? })
    }
}

#[derive(Args)]
pub(super) struct SeedArg {
    /// Fixes all that is random
    #[arg(long, value_name = "N", default_value_t = Conditions::default().seed, allow_negative_numbers = true, value_parser = parse::seed)]
    pub seed: u64,
}

#[derive(Args)]
#[command(next_help_heading = "Speed (never changes a result)")]
pub(super) struct MachineArgs {
    /// How many threads work [default: one for each core]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    pub threads: Option<usize>,
    /// The engine: auto, scalar, portable, avx2 or avx512
    #[arg(long, global = true, value_name = "NAME", default_value = "auto")]
    pub kernel: Kernel,
}

#[derive(Args)]
pub(super) struct LengthArgs {
    /// How many games at each table, such as 50000, 1e6 or 1M; rounded up to whole blocks [default: 10000]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse::games)]
    pub games: Option<u64>,
    /// Play until no 95% interval reaches further than this from its rate, such as 0.1%; --games is then the most
    #[arg(long, value_name = "X%", allow_hyphen_values = true, value_parser = parse::precision)]
    pub precision: Option<f64>,
}

#[derive(Args)]
pub(super) struct LuckArg {
    /// Take each roll's luck out of the scores, by this evaluator: the same rates from fewer games
    #[arg(long, value_name = "EVAL", num_args = 0..=1, default_missing_value = crate::strategy::evaluator::AUTO)]
    pub luck: Option<String>,
}

#[derive(Args)]
pub(super) struct RowsArg {
    /// `entrant`: one row for each; `seat`: one for each entrant and arm
    #[arg(long, value_name = "WHAT", default_value = "entrant", value_parser = parse::by_seat, action = clap::ArgAction::Set)]
    pub by: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Files")]
pub(super) struct SaveArgs {
    /// The CSV file, or - for standard output [default: a new file under results/]
    #[arg(long, value_name = "FILE|-")]
    out: Option<PathBuf>,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
}

impl SaveArgs {
    pub fn apply(self, options: &mut Options) {
        options.out = self.out.map_or(Output::NewFile, Output::File);
        self.checkpoint.apply(options);
    }
}

#[derive(Args)]
#[command(next_help_heading = "Files")]
pub(super) struct CheckpointArgs {
    /// Go on from the checkpoint: finish interrupted work, or extend finished games
    #[arg(long)]
    resume: bool,
    /// Where the checkpoint is kept [default: beside the result]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

impl CheckpointArgs {
    pub fn apply(self, options: &mut Options) {
        options.resume = self.resume;
        options.checkpoint = self.checkpoint;
    }
}

#[derive(Args)]
pub(super) struct StudyArgs {
    #[command(flatten)]
    save: SaveArgs,
    /// Play one share of the games, such as 2/8; `sim merge` joins the shares
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Play with the defaults of an earlier release, such as 0.2, to finish a set of its shards
    #[arg(long, value_name = "RELEASE")]
    defaults: Option<Defaults>,
    /// Also write a CSV file with a row for each game
    #[arg(long, value_name = "FILE")]
    game_records: Option<PathBuf>,
    /// Also write a CSV file with a row for each decision
    #[arg(long, value_name = "FILE")]
    decision_records: Option<PathBuf>,
    /// Also write a CSV file with each entrant's landings and captures by place
    #[arg(long, value_name = "FILE")]
    board_records: Option<PathBuf>,
}

impl StudyArgs {
    pub fn apply(self, options: &mut Options) {
        self.save.apply(options);
        options.board_records = self.board_records;
        options.shard = self.shard;
        options.defaults = self.defaults;
        options.game_records = self.game_records;
        options.decision_records = self.decision_records;
    }
}

#[derive(Args)]
pub(super) struct EvalArg {
    /// What judges positions: auto, which fits any game, a weights file, a .bot file, rollout, or perfect if the game can be solved
    #[arg(long, value_name = "NAME|FILE", default_value = "auto")]
    pub eval: String,
}

#[derive(Args)]
pub(super) struct TimingArg {
    /// Add the column `microseconds`: each strategy's CPU time for one decision, which does not repeat
    #[arg(long)]
    pub timing: bool,
}

#[derive(Args)]
pub(super) struct MeasuresArg {
    /// Add columns for dead rolls, forced moves, choices, changes of lead and comebacks
    #[arg(long)]
    pub measures: bool,
}
