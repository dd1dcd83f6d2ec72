//! Who plays: the entrants as the user lists them, `greedy+mcts,random+random`, and their match.

use std::sync::Arc;

use super::Conditions;
use crate::engine::{Contest, Entrant};
use crate::error::{Result, ensure, quote};
use crate::game::{Game, MAX_ARMS};
use crate::strategy::{Catalogue, Spec, syntax};
use crate::system::Work;

/// An entrant that has no game yet.
#[derive(Clone)]
pub(crate) struct Entry {
    pub label: String,
    pub members: Vec<Spec>,
}

impl Entry {
    /// Any number of entries, all of one size. With `team_size`, a lone
    /// strategy fills its team.
    pub fn parse_all(
        text: &str,
        team_size: Option<usize>,
        catalogue: &Catalogue,
    ) -> Result<Vec<Self>> {
        ensure!(
            (1..=3).contains(&team_size.unwrap_or(1)),
            "a side has 1, 2 or 3 players, not `{}`",
            team_size.unwrap_or(1)
        );
        let mut entries: Vec<Self> = Vec::new();
        for part in syntax::split(text, ',')? {
            let names = syntax::split(part, '+')?;
            ensure!(
                !names.contains(&""),
                "{} leaves a strategy out: write them as `greedy,mcts`",
                quote(text)
            );
            let mut members =
                names.iter().map(|name| catalogue.spec(name)).collect::<Result<Vec<_>>>()?;
            let label =
                members.iter().map(|member| member.label.as_str()).collect::<Vec<_>>().join("+");
            if let (Some(size), 1) = (team_size, members.len()) {
                members.resize(size, members[0].clone());
            }
            let wanted = team_size
                .or(entries.first().map(|first| first.members.len()))
                .unwrap_or(members.len());
            ensure!(
                members.len() == wanted,
                "{} is a side of {}, but the sides have {wanted}: all must be the same size",
                quote(part),
                members.len()
            );
            entries.push(Self { label, members });
        }
        Ok(entries)
    }

    /// Makes the labels distinct: `greedy`, `greedy#2`.
    pub fn number_repeats(entries: &mut [Self]) {
        for index in 1..entries.len() {
            let name = entries[index].label.clone();
            let mut copy = 1;
            while entries[..index].iter().any(|earlier| earlier.label == entries[index].label) {
                copy += 1;
                entries[index].label = format!("{name}#{copy}");
            }
        }
    }

    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.members.iter().map(Spec::to_string).eq(other.members.iter().map(Spec::to_string))
    }

    pub fn entrant(&self, game: &Arc<Game>, work: &Work) -> Result<Entrant> {
        let members = self.members.iter().map(|spec| spec.player(game, work));
        Ok(Entrant { label: self.label.clone(), members: members.collect::<Result<_>>()? })
    }
}

/// All that decides a series of games, with no bot built yet.
#[derive(Clone)]
pub(crate) struct Match {
    pub conditions: Conditions,
    /// One for each side.
    pub entries: Vec<Entry>,
}

impl Match {
    /// Dice that are left to `auto` are settled once the bots are built.
    pub fn parse(strategies: &str, conditions: &Conditions, catalogue: &Catalogue) -> Result<Self> {
        let entries = Entry::parse_all(strategies, conditions.team_size, catalogue)?;
        let mut matchup = Self::between(entries, conditions)?;
        if catalogue.defaults.give_copies_fresh_dice() {
            matchup.conditions.dice = conditions.dice;
        }
        Ok(matchup)
    }

    /// One strategy in every seat of the first side, against these opponents.
    #[cfg(feature = "tune")]
    pub fn around(
        first: &Spec,
        against: &str,
        conditions: &Conditions,
        catalogue: &Catalogue,
    ) -> Result<Self> {
        let mut entries = Entry::parse_all(against, conditions.team_size, catalogue)?;
        let members = vec![first.clone(); entries[0].members.len()];
        entries.insert(0, Entry { label: first.label.clone(), members });
        Self::between(entries, conditions)
    }

    /// The last of the entries fills any seats that are left. Such matches are compared with each other,
    /// so their dice are shared unless the conditions say otherwise.
    pub fn between(mut entries: Vec<Entry>, conditions: &Conditions) -> Result<Self> {
        if let Some(last) = entries.last().cloned()
            && let Some(sides) = conditions.sides(last.members.len())?
        {
            ensure!(
                entries.len() <= sides,
                "{} entrants are too many for a table of {sides} sides: drop some, or seat more players",
                entries.len()
            );
            entries.resize(sides, last);
        }
        ensure!(
            (2..=MAX_ARMS).contains(&entries.len()),
            "a game needs 2 to {MAX_ARMS} entrants, as in `greedy,mcts`, not {}",
            entries.len()
        );
        Entry::number_repeats(&mut entries);
        let team_size = entries[0].members.len();
        let conditions = Conditions {
            players: Some(entries.len() * team_size),
            team_size: Some(team_size),
            dice: conditions.dice.among(false),
            ..conditions.clone()
        };
        Ok(Self { conditions, entries })
    }

    /// The same match on another seed, with this strategy in every seat of the first side.
    #[cfg(feature = "tune")]
    pub fn with_first(&self, strategy: &Spec, seed: u64) -> Self {
        let mut matchup = self.clone();
        matchup.entries[0].members.fill(strategy.clone());
        matchup.conditions.seed = seed;
        matchup
    }

    pub fn contest(&self, work: &Work) -> Result<Contest> {
        let game = Arc::new(self.conditions.game()?);
        let start = self.conditions.start_in(&game)?;
        let entrants = self.entries.iter().map(|entry| entry.entrant(&game, work));
        let entrants = entrants.collect::<Result<Vec<_>>>()?;
        let specs: Vec<String> = entrants.iter().map(Entrant::spec).collect();
        let has_copy = |spec: &String| specs.iter().filter(|other| *other == spec).count() > 1;
        let dice = self.conditions.dice.among(specs.iter().all(has_copy));
        Ok(Contest { game, start, seed: self.conditions.seed, dice, entrants })
    }
}
