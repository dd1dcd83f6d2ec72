//! The tables of a league.

use std::time::Duration;

use super::{Member, Roster, Schedule, cost};
use crate::cpu::Kernel;
use crate::dice::{Key, Purpose};
use crate::error::{Error, Result, ensure, quote};
use crate::game::Game;
use crate::runner::{Entry, Simulation, Watch};
use crate::study::plan::Seating;
use crate::study::{Form, Plan, Terms};

pub(super) const MOST_BOTS: usize = 100;
const MOST_TABLES: usize = 10_000;

pub(crate) struct League {
    pub plan: Plan,
    /// By bot. It depends on the machine, so no file holds it.
    pub time_per_decision: Vec<Duration>,
}

impl League {
    /// Between the strategies of `simulation`. With a `field`, each of them meets that alone.
    pub fn new(
        simulation: &Simulation,
        field: Option<&str>,
        terms: &Terms,
        kernel: Kernel,
        watch: &dyn Watch,
    ) -> Result<Self> {
        let mut bots = simulation.entries()?;
        ensure!(
            (2..=MOST_BOTS).contains(&bots.len()),
            "a league needs 2 to {MOST_BOTS} strategies, but {} has {}",
            quote(&simulation.strategies),
            bots.len()
        );
        Entry::number_repeats(&mut bots);
        let team_size = bots[0].members.len();
        let simulation = Simulation { players: players(simulation)?, ..simulation.clone() };
        let (schedule, cells) = match field {
            Some(field) => {
                let field = Entry::parse_all(field, Some(team_size), &simulation.bots)?;
                let seating = |bot: &Entry| Seating {
                    simulation: simulation.clone(),
                    entries: [std::slice::from_ref(bot), &field].concat(),
                };
                (Schedule::Field, vec![bots.iter().map(seating).collect()])
            }
            None => all_play_all(&simulation, &bots, simulation.sides(team_size)?.unwrap_or(2))?,
        };

        let mut plan = Plan::new(Form::Run);
        for seatings in cells {
            if watch.wants_to_stop() {
                return Err(Error::Interrupted);
            }
            plan.add(seatings, terms, kernel)?;
        }
        let table = plan.seatings[0][0].contest(kernel)?;
        let (mut members, mut time_per_decision) = (Vec::new(), Vec::new());
        for bot in &bots {
            let entrant = bot.entrant(&table.game, kernel)?;
            let (label, spec) = (bot.label.clone(), entrant.spec());
            let (evaluations, time) = cost::per_decision(&table, entrant, watch)?;
            members.push(Member { label, spec, evaluations });
            time_per_decision.push(time);
        }
        plan.ledger.form = Form::League(Roster { bots: members, schedule, seed: simulation.seed });
        Ok(Self { plan, time_per_decision })
    }
}

/// A league's list of strategies does not tell the size of its tables, but their arms do.
fn players(simulation: &Simulation) -> Result<Option<usize>> {
    let from_start = simulation.start.as_deref().map(Game::arms_in).transpose()?;
    let arms = simulation.arms.as_ref().or(from_start.as_ref());
    Ok(simulation.players.or(arms.map(Vec::len)))
}

fn all_play_all(
    simulation: &Simulation,
    bots: &[Entry],
    sides: usize,
) -> Result<(Schedule, Vec<Vec<Seating>>)> {
    let tables = tables(bots.len(), sides)?;
    let key = Key::new(simulation.seed, Purpose::Tables);
    // Ratings take the tables as independent, so each has dice of its own.
    let seating = |(number, seats): (u64, &Vec<usize>)| {
        vec![Seating {
            simulation: simulation.clone().seed(key.child(number).seed()),
            entries: seats.iter().map(|&bot| bots[bot].clone()).collect(),
        }]
    };
    let cells = (0..).zip(&tables).map(seating).collect();
    Ok((Schedule::AllPlayAll(tables), cells))
}

/// Every choice of different bots or, if there are too few for that, every way to seat them all.
fn tables(bots: usize, sides: usize) -> Result<Vec<Vec<usize>>> {
    let mut tables = vec![Vec::new()];
    for seat in 0..sides {
        let seats_after = sides - 1 - seat;
        let grown = tables.iter().flat_map(|table: &Vec<usize>| {
            let unseated = table.last().map_or(0, |last| last + 1);
            let choices = match bots >= sides {
                true => unseated..bots - seats_after,
                false => {
                    let lowest = unseated.saturating_sub(1);
                    lowest.max(bots.saturating_sub(seats_after + 1))..bots.min(unseated + 1)
                }
            };
            choices.map(|bot| [&table[..], &[bot]].concat())
        });
        tables = grown.take(MOST_TABLES + 1).collect();
        ensure!(
            tables.len() <= MOST_TABLES,
            "{bots} strategies at tables of {sides} make more than {MOST_TABLES} tables: list fewer, or use --field"
        );
    }
    Ok(tables)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bot_sits_equally_often() {
        assert_eq!(tables(3, 2).unwrap(), [[0, 1], [0, 2], [1, 2]]);
        assert_eq!(tables(2, 4).unwrap(), [[0, 0, 0, 1], [0, 0, 1, 1], [0, 1, 1, 1]]);
        for (bots, sides) in (2..9).flat_map(|bots| (2..=6).map(move |sides| (bots, sides))) {
            let seats = tables(bots, sides).unwrap().concat();
            let times = |bot| seats.iter().filter(|&&seated| seated == bot).count();
            assert!(
                (0..bots).all(|bot| times(bot) > 0 && times(bot) == times(0)),
                "{bots} at {sides}"
            );
        }
        assert!(tables(100, 2).is_ok() && tables(100, 6).is_err());
    }
}
