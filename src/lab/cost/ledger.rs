//! Finds each cost only once, as many cells have the same entrants at the same table.

use std::collections::BTreeMap;

use super::effort::effort;
use super::{Care, Cost, time};
use crate::engine::{Contest, Entrant};
use crate::error::Result;
use crate::lab::sample;
use crate::lab::study::Heading;
use crate::strategy::SavedDecision;
use crate::system::Work;

#[derive(Default)]
pub(crate) struct Ledger {
    /// Whether costs get a time.
    pub is_timed: bool,
    /// It is indexed by table and spec.
    known: BTreeMap<(String, String), Cost>,
    /// The latest table, with its decisions.
    sample: (String, Vec<SavedDecision>),
}

impl Ledger {
    /// Whether the cost lacks a time that is wanted.
    pub fn lacks_time(&self, cost: &Cost) -> bool {
        self.is_timed && cost.microseconds.is_none()
    }

    /// The costs of all entrants under this heading, if each has been found before.
    pub fn recall(&self, heading: &Heading) -> Option<Vec<Cost>> {
        let name = table_name(heading);
        let known = |spec: &String| self.known.get(&(name.clone(), spec.clone())).copied();
        heading.specs.iter().map(known).collect()
    }

    /// Adds what the cost lacks. The entrant must have been built for the game of this table.
    pub fn complete(
        &mut self,
        cost: &mut Cost,
        entrant: &Entrant,
        table: &Contest,
        work: &Work,
    ) -> Result<()> {
        let game = &table.game;
        let name = table_name(&Heading::of(table));
        let key = (name.clone(), entrant.spec());
        if let Some(known) = self.known.get(&key) {
            cost.complete_from(known);
        }
        if cost.effort.is_none() {
            if self.sample.0 != name {
                self.sample = (name, sample::for_costs(game, table.start, work)?);
            }
            cost.effort = effort(entrant, table, &self.sample.1, work)?;
        }
        if self.lacks_time(cost) {
            let seconds = time(entrant, table, Care::Full, work)?;
            cost.microseconds = seconds.map(|seconds| seconds * 1e6);
        }
        self.known.insert(key, *cost);
        Ok(())
    }
}

/// All that a cost depends on, but for the entrant. The start also says who sits where.
fn table_name(heading: &Heading) -> String {
    format!("{} {} {}", heading.rules, heading.sides(), heading.start)
}
