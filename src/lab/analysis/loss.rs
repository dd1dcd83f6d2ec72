//! The winning chance that a bot gives away, by the solver's table.

use std::ops::{ControlFlow, Range};

use crate::engine::{Contest, Dealer, Ply, Worker, play_blocks};
use crate::error::{Result, ensure, quote};
use crate::lab::files::Files;
use crate::lab::sheet::{Row, column};
use crate::lab::study::{Heading, blocks_for};
use crate::lab::{Conditions, Entry, Match, Options, Played};
use crate::solver::{TOLERANCE, Table};
use crate::stats::{Estimate, JointScores, critical_value};
use crate::system::Phase;

/// Losses are shown in millionths of a game, as six decimals would round them away.
pub(crate) const MILLION: f64 = 1e6;
/// What a whole game is in the sums. They are integers, so that threads cannot change a digit.
const UNITS: f64 = 1e9;
/// The least loss of the imagined bad block, in games.
const IMAGINED_LOSS: f64 = 0.1;

/// What is summed over each block.
const LOSS: usize = 0;
const MISTAKES: usize = 1;
const DECISIONS: usize = 2;
const GAMES: usize = 3;
const MEASURES: usize = 4;
type Block = [i64; MEASURES];

/// The record of a contest's first entrant.
#[derive(Clone)]
pub(crate) struct Losses {
    blocks: JointScores,
    worst_block: i64,
    wins: u64,
    pub unfinished: u64,
    /// By entrant.
    pub faults: [u64; 2],
}

/// Each of the strategies plays the opponent, all on the same dice.
pub(crate) struct Loss {
    pub strategies: String,
    pub against: String,
    pub conditions: Conditions,
    pub games: u64,
}

/// By strategy.
pub(crate) struct LossResult {
    pub bots: Vec<(Heading, Losses)>,
    pub opponent: String,
}

impl Loss {
    pub fn play(&self, options: &Options) -> Played<LossResult> {
        let (work, (matches, opponent)) = (options.work()?, self.matches(options)?);
        // Before a game is solved for nothing.
        Files::check("csv", options, &work)?;
        let preparing = work.busy(Phase::Preparing);
        let contests =
            matches.iter().map(|it| it.contest(&work)).collect::<Result<Vec<Contest>>>()?;
        let table = Table::shared_for(&contests[0].game, &work)?;
        let (files, blocks) = (
            Files::single("loss", "csv", options, &work)?,
            blocks_for(&contests[0], self.games, &work)?,
        );
        let games = contests.iter().map(|it| blocks * it.games_per_block()).sum();
        drop(preparing);
        let _playing = work.begin(Phase::Playing, Some(games), 0);
        let play = |workers: &mut [Worker], blocks: Range<u64>| -> Result<Vec<Losses>> {
            workers.iter_mut().map(|worker| measure(worker, &table, blocks.clone())).collect()
        };
        let mut bots: Vec<_> = contests.iter().map(|it| (Heading::of(it), Losses::new())).collect();
        play_blocks(&contests, 0..blocks, &work, play, |parts| {
            bots.iter_mut().zip(&parts).for_each(|((_, total), part)| total.merge(part));
            Ok(ControlFlow::Continue(()))
        })?;
        let rows = bots.iter().map(|(heading, losses)| losses.row(heading)).collect();
        files.finish(LossResult { bots, opponent }, rows, Ok(()))
    }

    /// With the opponent's label.
    fn matches(&self, options: &Options) -> Result<(Vec<Match>, String)> {
        let entries = |text| Entry::parse_all(text, self.conditions.team_size, &options.all_bots());
        let (mut bots, opponents) = (entries(&self.strategies)?, entries(&self.against)?);
        Entry::number_repeats(&mut bots);
        ensure!(in "against", opponents.len() == 1, "{} names several: keep one", quote(&self.against));
        ensure!(
            bots.iter().chain(&opponents).all(|entry| entry.members.len() == 1),
            "only games of 2 players can be solved: use no teams"
        );
        let against = |bot| Match::between(vec![bot, opponents[0].clone()], &self.conditions);
        Ok((bots.into_iter().map(against).collect::<Result<_>>()?, opponents[0].label.clone()))
    }
}

fn measure(
    Worker { referee, .. }: &mut Worker,
    table: &Table,
    blocks: Range<u64>,
) -> Result<Losses> {
    let (contest, mut losses) = (referee.contest, Losses::new());
    for number in blocks {
        let mut block = Block::default();
        for deal in Dealer::new(contest, contest.games_of(&(number..number + 1))) {
            let entrant_of = |side: usize| usize::from(deal.entrants[side]);
            let outcome = referee.play(deal, |ply| {
                if entrant_of(contest.game.side_of(ply.position.mover())) == 0
                    && let Some(loss) = loss_of(table, &ply)
                {
                    block[LOSS] += (loss * UNITS).round() as i64;
                    block[MISTAKES] += i64::from(loss > TOLERANCE);
                    block[DECISIONS] += 1;
                }
            })?;
            block[GAMES] += 1;
            match outcome.winner {
                Some(side) => losses.wins += u64::from(entrant_of(side.into()) == 0),
                None => losses.unfinished += 1,
            }
            if let Some(side) = outcome.fault {
                losses.faults[entrant_of(side.into())] += 1;
            }
        }
        losses.add(&block);
    }
    Ok(losses)
}

/// `None` unless the ply was a choice.
fn loss_of(table: &Table, ply: &Ply) -> Option<f64> {
    let chosen = ply.chosen.filter(|_| ply.choices > 1)?;
    let best = table.best_move(&ply.position, &table.game().moves(&ply.position, ply.roll?))?;
    Some((table.move_value(&ply.position, best) - table.move_value(&ply.position, chosen)).max(0.0))
}

impl Losses {
    fn new() -> Self {
        let blocks = JointScores::new(MEASURES);
        Self { blocks, worst_block: 0, wins: 0, unfinished: 0, faults: [0; 2] }
    }

    fn add(&mut self, block: &Block) {
        self.blocks.add(block, 1);
        self.worst_block = self.worst_block.max(block[LOSS]);
    }

    fn merge(&mut self, other: &Self) {
        self.blocks.merge(&other.blocks);
        self.worst_block = self.worst_block.max(other.worst_block);
        self.wins += other.wins;
        self.unfinished += other.unfinished;
        self.faults = [0, 1].map(|entrant| self.faults[entrant] + other.faults[entrant]);
    }

    pub fn games(&self) -> u64 {
        self.blocks.sums[GAMES] as u64
    }

    /// Its turns with two or more moves.
    pub fn decisions(&self) -> u64 {
        self.blocks.sums[DECISIONS] as u64
    }

    /// In games.
    pub fn per_decision(&self) -> Estimate {
        self.ratio(LOSS, DECISIONS, UNITS)
    }

    /// In games.
    pub fn per_game(&self) -> Estimate {
        self.ratio(LOSS, GAMES, UNITS)
    }

    /// The share of decisions that lose more than the table's error.
    pub fn mistake_rate(&self) -> Estimate {
        let rate = self.ratio(MISTAKES, DECISIONS, 1.0);
        Estimate { high: rate.high.min(1.0), ..rate }
    }

    /// One sum over another, with an interval by the delta method, since both vary between blocks.
    fn ratio(&self, top: usize, bottom: usize, unit: f64) -> Estimate {
        let ratio_in = |sums: &[i128]| sums[top] as f64 / sums[bottom].max(1) as f64;
        let padded = self.with_imagined_blocks();
        let (value, centre) = (ratio_in(&self.blocks.sums), ratio_in(&padded.sums));
        let scatter = padded.covariance(top, top) - 2.0 * centre * padded.covariance(top, bottom)
            + centre * centre * padded.covariance(bottom, bottom);
        let unbiased = padded.blocks as f64 / (padded.blocks - 1) as f64;
        let error = (scatter.max(0.0) * unbiased).sqrt() / padded.sums[bottom] as f64;
        let margin = critical_value() * error;
        let (low, high) = ((centre - margin).clamp(0.0, value), (centre + margin).max(value));
        Estimate { value: value / unit, low: low / unit, high: high / unit }
    }

    /// One more block without a mistake, and one of nothing else. A good bot's loss comes from rare
    /// blunders, and a run that happens to hold none must not look certain.
    fn with_imagined_blocks(&self) -> JointScores {
        let mut flawless = Block::default();
        for size in [DECISIONS, GAMES] {
            flawless[size] = (self.blocks.of(size).mean().ceil() as i64).max(1);
        }
        let mut bad = flawless;
        // With only the worst that was seen, short runs covered the truth 89 times in 100.
        bad[LOSS] = (2 * self.worst_block).max((IMAGINED_LOSS * UNITS) as i64);
        bad[MISTAKES] = bad[DECISIONS];
        let mut padded = self.blocks.clone();
        padded.add(&flawless, 1);
        padded.add(&bad, 1);
        padded
    }

    pub fn row(&self, heading: &Heading) -> Row {
        let cells = |name: &'static str, Estimate { value, low, high }, scale: f64| {
            Row::default()
                .with(name, value * scale)
                .with(format!("{name}_low"), low * scale)
                .with(format!("{name}_high"), high * scale)
        };
        Row::default()
            .with(column::STRATEGY, &*heading.labels[0])
            .with(column::SPEC, &*heading.specs[0])
            .with(column::GAMES, self.games())
            .with("decisions", self.decisions())
            .followed_by(cells("decision_loss_ppm", self.per_decision(), MILLION))
            .followed_by(cells("game_loss_ppm", self.per_game(), MILLION))
            .followed_by(cells("mistake_rate", self.mistake_rate(), 1.0))
            .with(column::WINS, self.wins)
            .with(column::BLOCKS, self.blocks.blocks)
            .with(column::UNFINISHED, self.unfinished)
            .with(column::FAULTS, self.faults[0])
            .with("opponent_faults", self.faults[1])
            .with(column::LINEUP, heading.lineup())
            .followed_by(heading.table_cells())
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    /// How often the loss per decision is covered, if a share of the blocks are all mistakes.
    fn coverage(bad_share: f64, blocks: u32) -> f64 {
        const SEEDS: u64 = 2000;
        const MAX_LOSS: f64 = 0.02;
        let covers = |&seed: &u64| {
            let (mut rng, mut losses) = (Pcg64Mcg::seed_from_u64(seed), Losses::new());
            for _ in 0..blocks {
                let decisions = rng.random_range(1..40);
                let mistakes = decisions * i64::from(rng.random_bool(bad_share));
                let each = rng.random_range(0..=(MAX_LOSS * UNITS) as i64);
                losses.add(&[mistakes * each, mistakes, decisions, 2]);
            }
            let Estimate { low, high, .. } = losses.per_decision();
            (low..=high).contains(&(bad_share * MAX_LOSS / 2.0))
        };
        (0..SEEDS).filter(covers).count() as f64 / SEEDS as f64
    }

    #[test]
    fn intervals_cover_the_truth_when_mistakes_cluster_or_are_rare() {
        let free = coverage(0.5, 500);
        assert!((0.93..=0.97).contains(&free), "{free}");
        for (bad_share, blocks) in [(0.5, 10), (0.1, 50), (0.02, 500), (0.0005, 200)] {
            let covered = coverage(bad_share, blocks);
            assert!(covered >= 0.93, "{bad_share} of {blocks} blocks: {covered}");
        }
    }
}
