//! The tables of a league.

use crate::error::{Result, ensure};
use crate::game::dice::{Key, Purpose};
use crate::lab::study::Schedule;
use crate::lab::{Conditions, Entry, Match};

const MAX_TABLES: usize = 10_000;

/// The matches by cell. With a `field`, each bot meets that alone.
pub(super) fn cells(
    bots: &[Entry],
    field: Option<Vec<Entry>>,
    conditions: &Conditions,
) -> Result<(Schedule, Vec<Vec<Match>>)> {
    // A league's list of strategies does not tell the size of its tables, but their arms do.
    let players = conditions.players.or(conditions.named_arms()?.map(|arms| arms.len()));
    let conditions = Conditions { players, ..conditions.clone() };
    if let Some(field) = field {
        let against_field =
            |bot| Match::between([std::slice::from_ref(bot), &field].concat(), &conditions);
        return Ok((Schedule::Field, vec![bots.iter().map(against_field).collect::<Result<_>>()?]));
    }
    let tables = tables(bots.len(), conditions.sides(bots[0].members.len())?.unwrap_or(2))?;
    // Ratings take the tables as independent, so each has dice of its own.
    let cell = |(number, seats): (u64, &Vec<usize>)| {
        let seed = Key::new(conditions.seed, Purpose::Tables).child(number).seed();
        let entries = seats.iter().map(|&bot| bots[bot].clone()).collect();
        Ok(vec![Match::between(entries, &Conditions { seed, ..conditions.clone() })?])
    };
    let cells = (0..).zip(&tables).map(cell).collect::<Result<_>>()?;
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
        tables = grown.take(MAX_TABLES + 1).collect();
        ensure!(
            tables.len() <= MAX_TABLES,
            "{bots} strategies at tables of {sides} make more than {MAX_TABLES} tables: list fewer, or name a field"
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
