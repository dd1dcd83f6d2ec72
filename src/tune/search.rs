//! Generations of candidates on shared dice.

use std::cell::RefCell;

use cmaes::{CMAESOptions, DVector, Mode, TerminationReason};

use super::history::Score;
use super::space::{Space, number};
use super::{History, Trial};
use crate::dice::{Key, Purpose};
use crate::error::{Result, bad_input, ensure};
use crate::play::Contest;
use crate::runner::{Entry, Heading, Machine, Simulation, Standing, Watch, tally_blocks};
use crate::sheet::Row;
use crate::strategy::Spec;
use crate::study::{Checkpoint, Settings};

const MOST_GENERATIONS: usize = 10_000;
/// The start and the result each get one part in this many of the games.
const TRIAL_PARTS: u64 = 20;

pub(crate) struct Tuning {
    space: Space,
    /// Its strategies are the opponents.
    simulation: Simulation,
    opponents: Vec<Entry>,
    generations: usize,
    /// Candidates in a generation.
    population: usize,
    /// The first step, as a share of each range.
    step: f64,
    blocks_per_candidate: u64,
    trial_blocks: u64,
    /// With the start as its first entrant.
    table: Contest,
}

impl Tuning {
    /// `games` is all that may be played, the trial too.
    pub fn new(
        space: Space,
        simulation: Simulation,
        (games, generations, step): (u64, usize, f64),
        machine: &Machine,
    ) -> Result<Self> {
        ensure!(
            (1..=MOST_GENERATIONS).contains(&generations),
            "cannot search for `{generations}` generations: use 1 to {MOST_GENERATIONS}"
        );
        ensure!(
            (0.001..=1.0).contains(&step),
            "a step of `{step}` is out of range: use 0.001 to 1"
        );
        let opponents = simulation.entries()?;
        let table = contest(&simulation, &opponents, &space.start, machine)?;
        // Twice the usual population: win rates are noisy, and a larger one averages that out.
        let population = 2 * (4 + (3.0 * libm::log(space.keys().count() as f64)) as usize);
        let blocks = games / table.games_per_block();
        let trial_blocks = (blocks / TRIAL_PARTS).max(1);
        let candidates = (generations * population) as u64;
        let blocks_per_candidate = blocks.saturating_sub(2 * trial_blocks) / candidates;
        ensure!(
            blocks_per_candidate > 0,
            "`{games}` games are too few for {generations} generations of {population} candidates: \
             ask for at least {}, or for fewer generations",
            2 * candidates * table.games_per_block()
        );
        Ok(Self {
            space,
            simulation,
            opponents,
            generations,
            population,
            step,
            blocks_per_candidate,
            trial_blocks,
            table,
        })
    }

    pub fn table(&self) -> &Contest {
        &self.table
    }

    /// Without the number of generations, which a resumed search may raise.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.add_table(&Heading::of(&self.table), "");
        settings.add("ranges", self.space.ranges_text());
        settings.add("step", self.step);
        settings.add("games for each candidate", self.games_per_candidate());
        settings
    }

    fn games_per_candidate(&self) -> u64 {
        self.blocks_per_candidate * self.table.games_per_block()
    }

    fn seed(&self, purpose: Purpose, index: usize) -> u64 {
        Key::new(self.simulation.seed, purpose).child(index as u64).seed()
    }

    fn contest(&self, candidate: &Spec, seed: u64, machine: &Machine) -> Result<Contest> {
        Ok(Contest { seed, ..contest(&self.simulation, &self.opponents, candidate, machine)? })
    }

    /// Adds a row to `rows` for each generation, so that they outlast an error or a stop.
    pub fn run(
        &self,
        mut checkpoint: Checkpoint,
        rows: &mut Vec<Row>,
        machine: &Machine,
        watch: &dyn Watch,
    ) -> Result<Trial> {
        let blank =
            History { settings: self.settings(), candidates: Vec::new(), is_finished: false };
        let resume = |text: &str| {
            let History { settings, candidates, .. } = History::from_text(text)?;
            Checkpoint::check(&blank.settings, &settings)?;
            let generations = candidates.len().div_ceil(self.population);
            ensure!(
                generations <= self.generations,
                "it has {generations} generations already: ask for at least that many, or start anew without --resume"
            );
            Ok(History { candidates, ..blank.clone() })
        };
        let mut history =
            checkpoint.open(resume, History::fate_of, watch)?.unwrap_or_else(|| blank.clone());
        let candidates = self.generations * self.population;
        let games = |candidates: usize| candidates as u64 * self.games_per_candidate();
        let total = games(candidates) + 2 * self.trial_blocks * self.table.games_per_block();
        watch.begin(Some(total), games(history.candidates.len()));

        let measure = |index: usize, candidate: &Spec| {
            if index == history.candidates.len() {
                let seed = self.seed(Purpose::Tuning, index / self.population);
                let contest = self.contest(candidate, seed, machine)?;
                let tally = tally_blocks(&contest, self.blocks_per_candidate, machine, watch)?;
                history
                    .candidates
                    .push(Score::of(&Standing::by_entrant(&Heading::of(&contest), &tally)));
                if checkpoint.is_due() {
                    checkpoint.save(|| Ok(history.to_text()))?;
                }
            }
            Ok(history.candidates[index])
        };
        let trial =
            self.search(measure, rows, watch).and_then(|tuned| self.trial(&tuned, machine, watch));
        watch.end();
        if let (Ok(trial), Some(last)) = (&trial, rows.last_mut()) {
            *last = last.clone().followed_by(trial.cells());
        }
        history.is_finished = trial.is_ok();
        checkpoint.save(|| Ok(history.to_text()))?;
        checkpoint.close(trial.is_ok(), watch);
        trial
    }

    /// The centre of the last generation. Unlike the best candidate, it owes nothing to one lucky run.
    fn search(
        &self,
        mut measure: impl FnMut(usize, &Spec) -> Result<Score>,
        rows: &mut Vec<Row>,
        watch: &dyn Watch,
    ) -> Result<Spec> {
        let rate = |score: &Score| score.wins as f64 / self.games_per_candidate() as f64;
        let (scores, failure) = (RefCell::new(Vec::new()), RefCell::new(None));
        let objective = |point: &DVector<f64>| {
            let index = scores.borrow().len();
            match self.space.spec_at(point.as_slice()).and_then(|spec| measure(index, &spec)) {
                Ok(score) => {
                    scores.borrow_mut().push(score);
                    rate(&score)
                }
                // The optimiser stops at a value that is not a number.
                Err(error) => {
                    failure.replace(Some(error));
                    f64::NAN
                }
            }
        };
        let mut optimiser = CMAESOptions::new(self.space.origin(), self.step)
            .mode(Mode::Maximize)
            .population_size(self.population)
            .seed(self.simulation.seed)
            .build(objective)
            .map_err(|error| bad_input!("the search cannot begin: {error:?}"))?;
        let mut centre = self.space.start.clone();
        for generation in 1..=self.generations {
            // Its other reasons to stop take noise, or whole numbers' ties, for convergence.
            let ending = optimiser.next().map_or(Vec::new(), |ending| ending.reasons);
            failure.take().map_or(Ok(()), Err)?;
            if ending.contains(&TerminationReason::PosDefCov) || !optimiser.sigma().is_normal() {
                watch.note(&format!("the search has settled after {} generations", generation - 1));
                break;
            }
            centre = self.space.spec_at(optimiser.mean().as_slice())?;
            let scores = &scores.borrow()[(generation - 1) * self.population..];
            let mean = scores.iter().map(rate).sum::<f64>() / scores.len() as f64;
            watch.status(&format!("generation {generation}, {:.1}%", 100.0 * mean));
            let row = Row::default()
                .with("generation", generation)
                .with("games", (generation * self.population) as u64 * self.games_per_candidate())
                .with("mean_win_rate", mean)
                .with("best_win_rate", scores.iter().map(rate).fold(0.0, f64::max))
                .with(
                    "unfinished",
                    scores.iter().map(|score| score.unfinished).fold(0, u64::saturating_add),
                )
                .with(
                    "faults",
                    scores.iter().map(|score| score.faults).fold(0, u64::saturating_add),
                )
                .with("sigma", optimiser.sigma());
            let with_value = |row: Row, key| row.with(format!("param_{key}"), number(&centre, key));
            let heading = Heading::of(&self.table);
            let row = self.space.keys().fold(row, with_value).with("lineup", heading.lineup());
            rows.push(row.followed_by(heading.table_cells()));
        }
        Ok(centre)
    }

    fn trial(&self, tuned: &Spec, machine: &Machine, watch: &dyn Watch) -> Result<Trial> {
        let contest = |spec| self.contest(spec, self.seed(Purpose::Trial, 0), machine);
        Trial::play(
            &[contest(&self.space.start)?, contest(tuned)?],
            self.trial_blocks,
            machine,
            watch,
        )
    }
}

/// The candidate fills the first side.
fn contest(
    simulation: &Simulation,
    opponents: &[Entry],
    candidate: &Spec,
    machine: &Machine,
) -> Result<Contest> {
    let members = vec![candidate.clone(); opponents[0].members.len()];
    let entries = [&[Entry { label: candidate.label.clone(), members }], opponents].concat();
    simulation.contest_between(&entries, machine.kernel)
}
