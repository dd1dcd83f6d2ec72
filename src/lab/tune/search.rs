//! Generations of candidates on shared dice.

use std::cell::RefCell;
use std::ops::ControlFlow;

use cmaes::{CMAESOptions, DVector, Mode, TerminationReason};

use super::history::Fitness;
use super::space::{Space, number};
use super::{Generation, History, Trial, Tune, TuneResult};
use crate::engine::{Contest, Worker, play_blocks};
use crate::error::{Result, bad_input, ensure};
use crate::game::dice::{Key, Purpose};
use crate::lab::files::{Checkpoint, Files};
use crate::lab::study::{Heading, MAX_GAMES, Settings};
use crate::lab::{Entry, Match};
use crate::strategy::{Bot, Spec};
use crate::system::{Event, Phase, Work};

const MAX_GENERATIONS: usize = 10_000;
/// The start and the result each get one part in this many of the games.
const TRIAL_PARTS: u64 = 20;

pub(super) struct Search<'a> {
    request: &'a Tune,
    work: &'a Work,
    pub space: Space,
    /// With the start as its first entrant.
    table: Match,
    pub heading: Heading,
    /// Candidates in a generation.
    population: usize,
    blocks_per_candidate: u64,
    trial_blocks: u64,
}

impl<'a> Search<'a> {
    pub fn new(request: &'a Tune, bots: &[Bot], work: &'a Work) -> Result<Self> {
        let &Tune { games, generations, step, ref conditions, .. } = request;
        ensure!(in "generations", (1..=MAX_GENERATIONS).contains(&generations), "`{generations}` is out of range: use 1 to {MAX_GENERATIONS}");
        ensure!(in "step", (0.001..=1.0).contains(&step), "`{step}` is out of range: use 0.001 to 1");
        ensure!(in "games", games <= MAX_GAMES, "cannot play `{games}`: the limit is {MAX_GAMES}");
        let _preparing = work.busy(Phase::Preparing);
        let space = Space::new(Spec::parse(&request.strategy, bots)?, request, work)?;
        let mut entries = Entry::parse_all(&request.against, conditions.team_size, bots)?;
        let members = vec![space.start.clone(); entries[0].members.len()];
        entries.insert(0, Entry { label: space.start.label.clone(), members });
        let table = Match::between(entries, conditions)?;
        let (heading, block) = (Heading::of(&table.contest(work)?), table.entries.len() as u64);

        // Twice the usual population: win rates are noisy, and a larger one averages that out.
        let population = 2 * (4 + (3.0 * libm::log(space.keys().count() as f64)) as usize);
        let trial_blocks = (games / block / TRIAL_PARTS).max(1);
        let candidates = (generations * population) as u64;
        let blocks_per_candidate = (games / block).saturating_sub(2 * trial_blocks) / candidates;
        ensure!(
            in "games",
            blocks_per_candidate > 0,
            "`{games}` are too few for {generations} generations of {population} candidates: \
             ask for at least {}, or for fewer generations",
            2 * candidates * block
        );
        Ok(Self {
            request,
            work,
            space,
            table,
            heading,
            population,
            blocks_per_candidate,
            trial_blocks,
        })
    }

    /// Without the number of generations, which a resumed search may raise.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.add_table(&self.heading, "");
        settings.add("ranges", self.space.ranges_text());
        settings.add("step", self.request.step);
        settings.add("games for each candidate", self.games(1));
        settings
    }

    fn games(&self, candidates: usize) -> u64 {
        (candidates * self.heading.sides()) as u64 * self.blocks_per_candidate
    }

    /// The candidate fills the first side.
    fn contest(&self, candidate: &Spec, purpose: Purpose, index: usize) -> Result<Contest> {
        let mut table = self.table.clone();
        table.entries[0].members.fill(candidate.clone());
        table.conditions.seed = Key::new(table.conditions.seed, purpose).child(index as u64).seed();
        table.contest(self.work)
    }

    /// Fills in `result` as it goes, so that this outlasts an error or a stop. Returns the tuned spec.
    pub fn run(&self, files: &mut Files, result: &mut TuneResult) -> Result<Spec> {
        let (work, mut history) = (self.work, self.history(&files.checkpoint)?);
        files.make_room(History::retention_of)?;
        let checkpoint = &mut files.checkpoint;
        let trial_games = 2 * self.trial_blocks * self.heading.sides() as u64;
        let total = self.games(self.request.generations * self.population) + trial_games;
        let _playing =
            work.begin(Phase::Playing, Some(total), self.games(history.candidates.len()));
        let measure = |index: usize, candidate: &Spec| {
            if index == history.candidates.len() {
                history.candidates.push(self.fitness(candidate, index / self.population)?);
                if checkpoint.is_due() {
                    checkpoint.save(|| history.to_text())?;
                }
            }
            Ok(history.candidates[index])
        };
        let ended = self.search(measure, result).and_then(|tuned| {
            let contest = |spec| self.contest(spec, Purpose::Trial, 0);
            let contests = [contest(&self.space.start)?, contest(&tuned)?];
            result.spec = contests[1].entrants[0].members[0].spec().to_string();
            Trial::play(&contests, self.trial_blocks, work)
                .map(|trial| result.trial = Some(trial))?;
            Ok(tuned)
        });
        history.is_finished = ended.is_ok();
        checkpoint.save(|| history.to_text())?;

        ended
    }

    fn history(&self, checkpoint: &Checkpoint) -> Result<History> {
        let settings = self.settings();
        let read = |text: &str| {
            let stored = History::from_text(text)?;
            settings.check_stored(&stored.settings)?;
            let generations = stored.candidates.len().div_ceil(self.population);
            ensure!(
                generations <= self.request.generations,
                "it has {generations} generations already: ask for at least that many, or start anew"
            );
            self.work.note(format!("resuming after {} games", self.games(stored.candidates.len())));
            Ok(stored.candidates)
        };
        let candidates = checkpoint.resume(read, self.work)?.unwrap_or_default();
        Ok(History { settings, candidates, is_finished: false })
    }

    fn fitness(&self, candidate: &Spec, generation: usize) -> Result<Fitness> {
        let (contest, mut fitness) =
            (self.contest(candidate, Purpose::Tuning, generation)?, Fitness::default());
        let play = |workers: &mut [Worker], blocks| workers[0].play(&blocks);
        play_blocks(&[contest], 0..self.blocks_per_candidate, self.work, play, |games| {
            games.iter().for_each(|game| fitness.add(game));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(fitness)
    }

    /// The centre of the last generation.
    fn search(
        &self,
        mut measure: impl FnMut(usize, &Spec) -> Result<Fitness>,
        result: &mut TuneResult,
    ) -> Result<Spec> {
        let rate = |score: &Fitness| score.wins as f64 / self.games(1) as f64;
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
        let mut optimiser = CMAESOptions::new(self.space.origin(), self.request.step)
            .mode(Mode::Maximize)
            .population_size(self.population)
            .seed(self.request.conditions.seed)
            .build(objective)
            .map_err(|error| bad_input!("the search cannot begin: {error:?}"))?;

        let mut centre = self.space.start.clone();
        for generation in 1..=self.request.generations {
            // Its other reasons to stop take noise, or whole numbers' ties, for convergence.
            let ending = optimiser.next().map_or(Vec::new(), |ending| ending.reasons);
            failure.take().map_or(Ok(()), Err)?;
            if ending.contains(&TerminationReason::PosDefCov) || !optimiser.sigma().is_normal() {
                self.work
                    .note(format!("the search has settled after {} generations", generation - 1));
                break;
            }
            centre = self.space.spec_at(optimiser.mean().as_slice())?;
            let scores = &scores.borrow()[(generation - 1) * self.population..];
            let sum = |of: fn(&Fitness) -> u64| scores.iter().map(of).fold(0, u64::saturating_add);
            let mean_win_rate = scores.iter().map(rate).sum::<f64>() / scores.len() as f64;
            self.work.tell(Event::Status(format!(
                "generation {generation}, {:.1}%",
                100.0 * mean_win_rate
            )));
            result.spec = centre.to_string();
            result.generations.push(Generation {
                games: self.games(generation * self.population),
                mean_win_rate,
                best_win_rate: scores.iter().map(rate).fold(0.0, f64::max),
                unfinished: sum(|score| score.unfinished),
                faults: sum(|score| score.faults),
                sigma: optimiser.sigma(),
                parameters: self
                    .space
                    .keys()
                    .map(|key| (key.to_owned(), number(&centre, key)))
                    .collect(),
            });
        }
        Ok(centre)
    }
}
