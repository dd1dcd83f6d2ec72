//! Finds what a decision costs each bot of a league, before the games.

use std::time::Duration;

use crate::error::Result;
use crate::lab::Entry;
use crate::lab::cost::{self, Care};
use crate::lab::study::{Form, Plan};
use crate::system::{Event, Phase};

/// Fills in what the roster lacks. Returns each bot's time on one core, unless it is too slow to tell.
pub(super) fn measure(plan: &mut Plan, bots: &[Entry]) -> Result<Vec<Option<Duration>>> {
    let Form::League(roster) = &mut plan.study.form else { return Ok(Vec::new()) };
    let work = &plan.work;
    let table = plan.matches[0][0].contest(work)?;
    let _timing = work.begin(Phase::Timing, Some(bots.len() as u64), 0);
    let mut times = Vec::new();
    for (bot, member) in bots.iter().zip(&mut roster.bots) {
        work.tell(Event::Status(bot.label.clone()));
        let entrant = bot.entrant(&table.game, work)?;
        if !plan.is_resumed {
            member.evaluations = cost::evaluations(&entrant, &table, work)?;
        }
        plan.ledger.complete(&mut member.cost, &entrant, &table, work)?;
        let time = match member.cost.microseconds {
            Some(microseconds) => Some(microseconds / 1e6),
            None => cost::time(&entrant, &table, Care::Glance, work)?,
        };
        times.push(time.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()));
        work.advance(1);
    }
    Ok(times)
}
