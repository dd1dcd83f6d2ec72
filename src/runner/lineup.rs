//! The entrants as the user lists them: `greedy+mcts,random+random`.

use std::sync::Arc;

use crate::cpu::Kernel;
use crate::error::{Result, ensure, quote};
use crate::game::Game;
use crate::play::Entrant;
use crate::strategy::{Bot, Player, Spec, syntax};

/// An entrant that has no game yet.
#[derive(Clone)]
pub(crate) struct Entry {
    pub label: String,
    pub members: Vec<Spec>,
}

impl Entry {
    /// Any number of entries, all of one size. With `team_size`, a lone
    /// strategy fills its team.
    pub fn parse_all(text: &str, team_size: Option<usize>, bots: &[Bot]) -> Result<Vec<Self>> {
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
                names.iter().map(|name| Spec::parse(name, bots)).collect::<Result<Vec<_>>>()?;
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
            let (name, mut copy) = (entries[index].label.clone(), 1);
            while entries[..index].iter().any(|earlier| earlier.label == entries[index].label) {
                copy += 1;
                entries[index].label = format!("{name}#{copy}");
            }
        }
    }

    pub fn entrant(&self, game: &Arc<Game>, kernel: Kernel) -> Result<Entrant> {
        let members = self
            .members
            .iter()
            .map(|spec| spec.player(game, kernel))
            .collect::<Result<Vec<Player>>>()?;
        Ok(Entrant { label: self.label.clone(), members })
    }
}
