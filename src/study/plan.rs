//! A study that has been checked and is ready to play.

use std::collections::BTreeSet;

use super::Shard;
use super::goal::{Goal, Stop};
use super::ledger::{Cell, Count, Form, Ledger};
use crate::cpu::Kernel;
use crate::error::{Result, ensure};
use crate::play::Contest;
use crate::runner::{Entry, Heading, MOST_GAMES, Simulation, blocks_for, luck};

/// How long a cell plays, and what it measures.
#[derive(Clone, Default)]
pub(crate) struct Terms {
    /// The length or, with a rule for stopping, the most.
    pub games: Option<u64>,
    pub stop: Stop,
    pub by_seat: bool,
    /// The evaluator that measures luck.
    pub luck: Option<String>,
}

impl Terms {
    const DEFAULT_GAMES: u64 = 10_000;
}

/// What a contest is built from. A plan keeps these, as thousands of contests would fill the memory.
#[derive(Clone)]
pub(super) struct Seating {
    pub simulation: Simulation,
    pub entries: Vec<Entry>,
}

impl Seating {
    pub fn as_listed(simulation: Simulation) -> Result<Self> {
        Ok(Self { entries: simulation.entries()?, simulation })
    }

    pub fn contest(&self, kernel: Kernel) -> Result<Contest> {
        self.simulation.contest_between(&self.entries, kernel)
    }
}

pub(crate) struct Plan {
    pub ledger: Ledger,
    /// What the user should know before it is played.
    pub notes: BTreeSet<String>,
    /// By cell, then table.
    pub(super) seatings: Vec<Vec<Seating>>,
}

impl Plan {
    pub(super) fn new(form: Form) -> Self {
        let ledger = Ledger { form, shard: None, cells: Vec::new(), records: [None; 2] };
        Self { ledger, notes: BTreeSet::new(), seatings: Vec::new() }
    }

    /// One table.
    pub fn run(simulation: Simulation, terms: &Terms, kernel: Kernel) -> Result<Self> {
        let mut plan = Self::new(Form::Run);
        plan.add(vec![Seating::as_listed(simulation)?], terms, kernel)?;
        Ok(plan)
    }

    /// Adds a cell. Its tables are built once here, so that any mistake shows before a game is played.
    pub(super) fn add(
        &mut self,
        seatings: Vec<Seating>,
        terms: &Terms,
        kernel: Kernel,
    ) -> Result<&mut Cell> {
        let contests: Vec<Contest> =
            seatings.iter().map(|seating| seating.contest(kernel)).collect::<Result<_>>()?;
        let judge = terms.luck.as_ref().map(|name| luck::judge(name, &contests[0].game, kernel));
        let judge = judge.transpose().map_err(|error| error.within("luck"))?;
        self.notes.extend(contests.iter().flat_map(Contest::notes));
        self.notes.extend(judge.as_ref().and_then(|judge| judge.note.clone()));

        let is_fixed = terms.stop == Stop::Never;
        let games = terms.games.unwrap_or(if is_fixed { Terms::DEFAULT_GAMES } else { MOST_GAMES });
        let (most_blocks, block) =
            (blocks_for(&contests[0], games)?, contests[0].games_per_block());
        if is_fixed && most_blocks * block != games {
            self.notes.insert(format!(
                "{games} games are rounded up to {}, whole blocks of {block}",
                most_blocks * block
            ));
        }
        let headings: Vec<Heading> = contests.iter().map(Heading::of).collect();
        self.seatings.push(seatings);
        self.ledger.cells.push(Cell {
            count: Count::new(&headings, judge.is_some()),
            headings,
            factors: Vec::new(),
            by_seat: terms.by_seat,
            luck: judge.map(|judge| judge.name),
            goal: Goal { most_blocks, stop: terms.stop },
        });
        Ok(&mut self.ledger.cells[self.seatings.len() - 1])
    }

    /// Leaves only one shard's share to play.
    pub fn cut(&mut self, shard: Shard) -> Result<()> {
        ensure!(
            self.ledger.planned_games().is_some(),
            "--shard {shard} cannot cut a run that decides its own length: use a fixed number of games"
        );
        self.ledger.shard = Some(shard);
        Ok(())
    }
}
