//! A contest in words: all that a result says of it, with no bot built and no file read.

use serde::{Deserialize, Serialize};

use crate::engine::{Contest, Dice};
use crate::game::MAX_ARMS;
use crate::store::sheet::{Row, column};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Heading {
    /// There is one for each entrant.
    pub labels: Vec<String>,
    /// There is one for each entrant.
    pub specs: Vec<String>,
    pub arms: Vec<usize>,
    pub rules: String,
    pub start: String,
    pub seed: u64,
    #[serde(default = "Dice::shared")]
    pub dice: Dice,
}

impl Heading {
    pub fn of(contest: &Contest) -> Self {
        let game = &contest.game;
        let entrants = &contest.entrants;
        Self {
            labels: entrants.iter().map(|entrant| entrant.label.clone()).collect(),
            specs: entrants.iter().map(|entrant| entrant.spec()).collect(),
            arms: game.arms().to_vec(),
            rules: game.rules().to_string(),
            start: game.position_text(&contest.start),
            seed: contest.seed,
            dice: contest.dice,
        }
    }

    /// This is also the number of games in a block.
    pub fn sides(&self) -> usize {
        self.labels.len()
    }

    pub fn team_size(&self) -> usize {
        self.arms.len() / self.sides()
    }

    /// As a request names its strategies.
    pub fn lineup(&self) -> String {
        self.specs.join(",")
    }

    /// Joined by `+`, which needs no quoting in a CSV file.
    pub fn arms_text(&self) -> String {
        self.arms.iter().map(usize::to_string).collect::<Vec<_>>().join("+")
    }

    /// The columns that end a row of any result.
    pub fn table_cells(&self) -> Row {
        Row::default()
            .with(column::ARMS, self.arms_text())
            .with(column::TEAM_SIZE, self.team_size())
            .with(column::RULES, &*self.rules)
            .with(column::START, &*self.start)
            .with(column::SEED, self.seed)
            .with(column::VERSION, env!("CARGO_PKG_VERSION"))
            .with(column::DICE, self.dice.to_string())
    }

    /// Whether a stored heading can be that of a contest.
    pub fn is_sound(&self) -> bool {
        (2..=self.arms.len()).contains(&self.sides())
            && self.specs.len() == self.sides()
            && self.arms.len() <= MAX_ARMS
    }
}
