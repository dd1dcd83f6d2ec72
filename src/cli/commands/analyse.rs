//! `sim analyse`.

use std::path::PathBuf;

use clap::Args;

use crate::analysis::{Ranking, Rollouts, roll_out};
use crate::cli::args::{MachineArgs, RulesArgs, SeedArg};
use crate::cli::console::Progress;
use crate::cli::exit;
use crate::cli::judge::JudgeArg;
use crate::cli::layout::{aligned, grouped, percent};
use crate::cli::output::Output;
use crate::cpu::Kernel;
use crate::draw;
use crate::error::{Result, bad_input, quote};
use crate::game::{Game, Roll};
use crate::play::{Contest, Entrant};
use crate::runner::parse;
use crate::sheet::csv_bytes;
use crate::stats::Estimate;
use crate::strategy::Spec;

/// Rank the moves of a position by playing each of them out
#[derive(Args)]
#[command(after_help = "Examples:
  sim analyse --position 0:b.b.5.7/3:b.b.5.61@0 --roll 3
  sim analyse --position 0:5/3:c@0 --set marbles=1 --strategy perfect --eval perfect --out -")]
pub(in crate::cli) struct Analyse {
    /// The position, which also names the arms in use
    #[arg(long, visible_alias = "start", value_name = "POSITION")]
    position: String,
    /// The roll to play [default: all six]
    #[arg(long, value_name = "1-6", allow_negative_numbers = true, value_parser = parse_roll)]
    roll: Option<Roll>,
    /// How many games to play from each move
    #[arg(long, value_name = "N", default_value = "1000", allow_negative_numbers = true, value_parser = parse::games)]
    rollouts: u64,
    /// How every player goes on
    #[arg(long, value_name = "S", default_value = "learned")]
    strategy: String,
    #[command(flatten)]
    judge: JudgeArg,
    /// Also write a CSV file, or - for standard output
    #[arg(long, value_name = "FILE|-")]
    out: Option<PathBuf>,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

fn parse_roll(text: &str) -> Result<Roll> {
    let roll = text.trim().parse().ok().and_then(Roll::new);
    roll.ok_or_else(|| bad_input!("{} is no roll: use 1 to 6", quote(text)))
}

impl Analyse {
    pub fn run(self) -> Result<u8> {
        let machine = self.machine.machine()?;
        let output = self
            .out
            .as_deref()
            .map_or(Ok(Output::Nowhere), |path| Output::new(Some(path), "", "csv"))?;
        let contest = self.self_play(machine.kernel)?;
        let judge = self.judge.judge(&contest, machine.kernel)?;
        // Progress is counted in whole blocks, of which a rollout uses only the dice.
        let total = self.rollouts * contest.games_per_block();
        let progress = Progress::new(Some(total), "{wide_bar} {percent}%  {eta} left");
        let rollouts =
            roll_out(&contest, self.roll, self.rollouts, &judge.evaluator, &machine, &progress)?;
        drop(progress);

        output.write(&csv_bytes(&rollouts.rows(&contest, &judge.name)))?;
        output.show(&summary(&contest, &rollouts, &judge.name))?;
        Ok(exit::DONE)
    }

    /// The strategy in every seat, from the position.
    fn self_play(&self, kernel: Kernel) -> Result<Contest> {
        let (rules, team_size) = (self.rules.rules()?, self.rules.team_size.unwrap_or(1));
        let (game, start) = Game::at_position(&rules, team_size, &self.position)?;
        let (game, spec) =
            (game.into(), Spec::parse(&self.strategy, &crate::strategies::built_in())?);
        let members = vec![spec.player(&game, kernel)?; team_size];
        let entrants = vec![Entrant { label: spec.label, members }; game.sides()];
        Ok(Contest { game, start, seed: self.seed.seed, entrants })
    }
}

fn summary(contest: &Contest, rollouts: &Rollouts, judge: &str) -> String {
    let Contest { game, start, entrants, .. } = contest;
    let header = ["roll", "move", "win", "95% interval", "difference", "95% interval", ""];
    let mut rows = vec![header.map(String::from).to_vec()];
    rows.extend(rollouts.rankings.iter().flat_map(|ranking| lines(game, ranking)));
    let side = if game.team_size() > 1 { "the team of " } else { "" };
    let mut text = format!(
        "{}\n{}\n\n{}\n\nChances of {side}arm {}, from {} rollouts of each move by {}, less luck as judged by {judge}.",
        draw::text(game, start),
        game.position_text(start),
        aligned(&rows, 2),
        start.mover(),
        grouped(rollouts.count),
        entrants[0].label
    );
    if let Some(win) = rollouts.before_roll {
        text += &format!("\nBefore the roll: {} ({}).", percent(win.value), interval(win, percent));
    }
    let moves = || rollouts.rankings.iter().flat_map(|ranking| &ranking.moves);
    if moves().any(|ranked| ranked.difference.is_some_and(could_be_best)) {
        text += "\nA move marked ? cannot be told from the first: try more --rollouts.";
    }
    if let Some(most) = moves().map(|ranked| ranked.unfinished).max().filter(|&most| most > 0) {
        let most = grouped(most);
        text +=
            &format!("\nUp to {most} rollouts of a move reached max_rolls, and count as no win.");
    }
    text
}

fn lines(game: &Game, Ranking { roll, moves }: &Ranking) -> Vec<Vec<String>> {
    let points = |difference: f64| format!("{:+.2}", 100.0 * difference);
    let mut roll = roll.map(|roll| roll.to_string());
    let mut lines = Vec::new();
    for ranked in moves {
        let mut line = vec![roll.take().unwrap_or_default(), game.move_text(ranked.mv)];
        line.extend([percent(ranked.win.value), interval(ranked.win, percent)]);
        if let Some(difference) = ranked.difference {
            line.extend([points(difference.value), interval(difference, points)]);
            line.extend(could_be_best(difference).then(|| "?".to_owned()));
        }
        lines.push(line);
    }
    lines
}

fn could_be_best(difference: Estimate) -> bool {
    difference.high >= 0.0
}

fn interval(estimate: Estimate, show: fn(f64) -> String) -> String {
    format!("{} to {}", show(estimate.low), show(estimate.high))
}
