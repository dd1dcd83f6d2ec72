//! The short way to play some games.

use super::{Options, Run, Standing};
use crate::error::Result;
use crate::game::Rules;
use crate::strategy::Bot;

/// Games between strategies, as the `sim` command plays them. [`Run`] can do more.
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
    run: Run,
    options: Options,
}

impl Simulation {
    /// The entrants, such as `greedy,mcts:budget=100`.
    pub fn new(strategies: &str) -> Self {
        Self { run: Run::new(strategies), options: Options::default() }
    }

    /// Lets the entrants name a bot of your own.
    pub fn bot(mut self, bot: Bot) -> Self {
        self.options.bots.push(bot);
        self
    }

    /// The rules, `czech` by default.
    pub fn rules(mut self, rules: Rules) -> Self {
        self.run.conditions.rules = rules;
        self
    }

    /// Makes each entrant a team of this many.
    pub fn team_size(mut self, team_size: usize) -> Self {
        self.run.conditions.team_size = Some(team_size);
        self
    }

    /// The arms in use.
    pub fn arms(mut self, arms: &[usize]) -> Self {
        self.run.conditions.arms = Some(arms.to_vec());
        self
    }

    /// The position that every game begins from.
    pub fn start(mut self, position: &str) -> Self {
        self.run.conditions.start = Some(position.to_owned());
        self
    }

    /// The seed, 1 by default.
    pub fn seed(mut self, seed: u64) -> Self {
        self.run.conditions.seed = seed;
        self
    }

    /// How many threads play, one for each core by default. It never changes the result.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = Some(threads);
        self
    }

    /// Plays this many games, rounded up to whole blocks. Gives one standing for each entrant.
    pub fn run(&self, games: u64) -> Result<Vec<Standing>> {
        let run = Run { games: Some(games), ..self.run.clone() };
        Ok(run.play(&self.options)?.into_inner().standings)
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::Contest;
    use crate::lab::Match;

    impl super::Simulation {
        pub(crate) fn contest(&self) -> Contest {
            let game =
                Match::parse(&self.run.strategies, &self.run.conditions, &self.options.catalogue());
            game.unwrap().contest(&self.options.work().unwrap()).unwrap()
        }

        pub(crate) fn players(mut self, players: usize) -> Self {
            self.run.conditions.players = Some(players);
            self
        }
    }
}
