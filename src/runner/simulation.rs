//! The settings of a run, and the library's way to play it.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::lineup::Entry;
use super::{Heading, Machine, Standing, Tally, Watch, Worker, spread};
use crate::cpu::Kernel;
use crate::error::{Result, ensure, quote};
use crate::game::{Game, MAX_ARMS, Position, Rules, Stage};
use crate::play::Contest;
use crate::strategy::Bot;

pub(crate) const MOST_GAMES: u64 = 1_000_000_000_000;

/// The whole blocks that hold at least this many games.
pub(crate) fn blocks_for(contest: &Contest, games: u64) -> Result<u64> {
    ensure!(
        (1..=MOST_GAMES).contains(&games),
        "cannot play `{games}` games: ask for 1 to {MOST_GAMES}"
    );
    Ok(games.div_ceil(contest.games_per_block()))
}

/// Plays the first blocks of a contest, and counts them.
pub(crate) fn tally_blocks(
    contest: &Contest,
    blocks: u64,
    machine: &Machine,
    watch: &dyn Watch,
) -> Result<Tally> {
    let sides = contest.entrants.len();
    let digest = |workers: &mut [Worker], blocks| {
        let mut part = Tally::new(sides, false);
        for block in workers[0].play(&blocks)?.chunks(sides) {
            part.add_block(block);
        }
        Ok(part)
    };
    let mut tally = Tally::new(sides, false);
    spread(std::slice::from_ref(contest), 0..blocks, machine, watch, digest, |part| {
        tally.merge(&part);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(tally)
}

/// Games between strategies, as the `sim` command plays them.
///
/// ```
/// use aggravation::Simulation;
///
/// let standings = Simulation::new("greedy,random").seed(7).run(10_000)?;
/// assert!(standings[0].ci_low > 0.89 && standings[0].ci_high < 0.93);
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Simulation {
    pub(crate) strategies: String,
    pub(crate) team_size: Option<usize>,
    /// The seats at the table, if there are more than the entrants take.
    pub(crate) players: Option<usize>,
    pub(crate) rules: Rules,
    pub(crate) arms: Option<Vec<usize>>,
    pub(crate) start: Option<String>,
    pub(crate) seed: u64,
    pub(crate) bots: Vec<Bot>,
    pub(crate) threads: Option<usize>,
}

impl Simulation {
    pub(crate) const DEFAULT_SEED: u64 = 1;

    /// The entrants, written as for `--strategies`.
    pub fn new(strategies: &str) -> Self {
        Self {
            strategies: strategies.to_owned(),
            team_size: None,
            players: None,
            rules: Rules::default(),
            arms: None,
            start: None,
            seed: Self::DEFAULT_SEED,
            bots: crate::strategies::built_in(),
            threads: None,
        }
    }

    /// Lets the entrants name a bot of your own.
    pub fn bot(mut self, bot: Bot) -> Self {
        self.bots.push(bot);
        self
    }

    /// The rules, `czech` by default.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Makes each entrant a team of this many.
    pub fn team_size(self, team_size: usize) -> Self {
        Self { team_size: Some(team_size), ..self }
    }

    /// The arms in use.
    pub fn arms(self, arms: &[usize]) -> Self {
        Self { arms: Some(arms.to_vec()), ..self }
    }

    /// The position that every game begins from.
    pub fn start(self, position: &str) -> Self {
        Self { start: Some(position.to_owned()), ..self }
    }

    /// The seed, 1 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many threads play, one for each core by default. It never changes the result.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Plays this many games, rounded up to whole blocks. Gives one standing for each entrant.
    pub fn run(&self, games: u64) -> Result<Vec<Standing>> {
        let machine = Machine::new(self.threads, Kernel::fastest())?;
        let contest = self.contest(machine.kernel)?;
        let tally = tally_blocks(&contest, blocks_for(&contest, games)?, &machine, &())?;
        Ok(Standing::by_entrant(&Heading::of(&contest), &tally))
    }

    /// The entrants as they are listed.
    pub(crate) fn entries(&self) -> Result<Vec<Entry>> {
        Entry::parse_all(&self.strategies, self.team_size, &self.bots)
    }

    pub(crate) fn contest(&self, kernel: Kernel) -> Result<Contest> {
        self.contest_between(&self.entries()?, kernel)
    }

    /// How many sides of this size the table seats, if `players` says so.
    pub(crate) fn sides(&self, team_size: usize) -> Result<Option<usize>> {
        let Some(players) = self.players else { return Ok(None) };
        ensure!(
            (2..=MAX_ARMS).contains(&players),
            "a table seats 2 to {MAX_ARMS} players, not `{players}`"
        );
        ensure!(
            players.is_multiple_of(team_size) && players > team_size,
            "`{players}` players do not make two or more sides of {team_size}"
        );
        Ok(Some(players / team_size))
    }

    /// With these entries in place of the listed ones. The last fills any seats that are left.
    pub(crate) fn contest_between(&self, entries: &[Entry], kernel: Kernel) -> Result<Contest> {
        let mut entries = entries.to_vec();
        if let Some(last) = entries.last().cloned()
            && let Some(sides) = self.sides(last.members.len())?
        {
            ensure!(
                entries.len() <= sides,
                "{} entrants are too many for a table of {sides} sides: drop some, or seat more players",
                entries.len()
            );
            entries.resize(sides, last);
        }
        Entry::number_repeats(&mut entries);
        ensure!(
            (2..=MAX_ARMS).contains(&entries.len()),
            "a game needs 2 to {MAX_ARMS} entrants, as in `greedy,mcts`, but {} has {}",
            quote(&self.strategies),
            entries.len()
        );
        let team_size = entries[0].members.len();
        let (game, start) = self.table(entries.len() * team_size, team_size)?;
        let game = Arc::new(game);
        let entrants =
            entries.iter().map(|entry| entry.entrant(&game, kernel)).collect::<Result<_>>()?;
        Ok(Contest { game, start, seed: self.seed, entrants })
    }

    fn table(&self, players: usize, team_size: usize) -> Result<(Game, Position)> {
        let arms = match (&self.arms, &self.start) {
            (Some(arms), _) => Some(arms.clone()),
            (None, start) => start.as_deref().map(Game::arms_in).transpose()?,
        };
        let game = match arms {
            Some(arms) => {
                ensure!(
                    arms.len() == players,
                    "the strategies make {players} players, but the arms are {arms:?}: give one arm for each"
                );
                Game::on_arms(&self.rules, &arms, team_size)?
            }
            None => Game::new(&self.rules, players, team_size)?,
        };
        let start =
            self.start.as_deref().map_or(Ok(game.start()), |text| game.parse_position(text))?;
        ensure!(
            start.stage() != Stage::Over,
            "the game is over in `{}`: start from an earlier position",
            game.position_text(&start)
        );
        Ok((game, start))
    }
}
