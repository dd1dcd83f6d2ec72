//! What a decision costs each entrant of an experiment, and how shards pool their costs.

use super::{Form, Plan, Study};
use crate::error::Result;
use crate::lab::Cost;

impl Plan<'_> {
    /// Finds the costs that this cell of an experiment lacks.
    pub(super) fn measure_costs(&mut self, index: usize) -> Result<()> {
        let cell = &mut self.study.cells[index];
        let lacks_time = cell.costs.iter().any(|cost| self.ledger.lacks_time(cost));
        if self.study.form != Form::Experiment || !(cell.costs.is_empty() || lacks_time) {
            return Ok(());
        }
        // To build the bots only for this would take a short cell half as long again.
        if let Some(costs) = self.ledger.recall(&cell.headings[0]).filter(|_| cell.costs.is_empty())
        {
            cell.costs = costs;
            return Ok(());
        }
        let table = self.matches[index][0].contest(&self.work)?;
        let mut costs = cell.costs.clone();
        costs.resize(table.entrants.len(), Cost::default());
        for (cost, entrant) in costs.iter_mut().zip(&table.entrants) {
            self.ledger.complete(cost, entrant, &table, &self.work)?;
        }
        cell.costs = costs;
        Ok(())
    }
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
