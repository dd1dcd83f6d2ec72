//! What a decision costs each entrant of an experiment, and how shards pool their costs.

use super::{Form, Heading, Plan, Study};
use crate::error::Result;
use crate::lab::Cost;
use crate::lab::cost::{self, Care};

impl Plan<'_> {
    /// Finds the costs that this cell of an experiment lacks.
    pub(super) fn measure_costs(&mut self, index: usize) -> Result<()> {
        let cell = &mut self.study.cells[index];
        let lacks_time = |cost: &Cost| self.is_timed && cost.microseconds.is_none();
        let is_complete = !cell.costs.is_empty() && !cell.costs.iter().any(lacks_time);
        if self.study.form != Form::Experiment || is_complete {
            return Ok(());
        }
        let work = &self.work;
        let table = self.matches[index][0].contest(work)?;
        let mut costs = Vec::new();
        for entrant in &table.entrants {
            let subject = subject(&entrant.spec(), &cell.headings[0]);
            let mut cost = self.known_costs.get(&subject).copied().unwrap_or_default();
            if cost.effort.is_none() {
                cost.effort = cost::count(entrant, &table, work)?.effort;
            }
            if lacks_time(&cost) {
                cost.set_time(cost::time(entrant, &table, Care::Full, work)?);
            }
            self.known_costs.insert(subject, cost);
            costs.push(cost);
        }
        cell.costs = costs;
        Ok(())
    }
}

/// All that a cost depends on.
fn subject(spec: &str, table: &Heading) -> String {
    let Heading { rules, arms, start, seed, dice, .. } = table;
    format!("{spec} {rules} {arms:?} {start} {seed} {dice}")
}

impl Study {
    pub(super) fn is_timed(&self) -> bool {
        let is_timed = |cost: &Cost| cost.microseconds.is_some();
        match &self.form {
            Form::League(roster) => roster.bots.iter().any(|bot| is_timed(&bot.cost)),
            _ => self.cells.iter().flat_map(|cell| &cell.costs).any(is_timed),
        }
    }

    /// Takes from another shard the costs that this one lacks.
    pub(super) fn complete_costs_from(&mut self, other: &Self) {
        for (own, other) in self.cells.iter_mut().zip(&other.cells) {
            own.costs.resize(own.costs.len().max(other.costs.len()), Cost::default());
            own.costs.iter_mut().zip(&other.costs).for_each(|(own, it)| own.complete_from(it));
        }
        if let (Form::League(own), Form::League(other)) = (&mut self.form, &other.form) {
            for (own, other) in own.bots.iter_mut().zip(&other.bots) {
                own.cost.complete_from(&other.cost);
            }
        }
    }
}
