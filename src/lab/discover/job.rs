//! A discovery as a job for the driver. A step changes the terms once, ranks them, or plays the trial.

use std::path::PathBuf;

use super::discovery::Discovery;
use super::model::Model;
use super::sample::Sample;
use super::screen::Screen;
use super::state::{Named, Stage, Stored};
use super::vocabulary::TermId;
use super::{DiscoverResult, card, ranking, rounding, rounds};
use crate::error::{Result, bad_input, ensure};
use crate::lab::driver::{Job, Progress, Step};
use crate::lab::signature;
use crate::store::outputs::{Checkpoint, Files};
use crate::store::sheet::MILLION;
use crate::store::{Settings, format};
use crate::strategy::formula;
use crate::system::{Event, Ongoing, Phase};

const STAGES: usize = 3;

pub(super) struct DiscoveryJob<'a> {
    pub discovery: Discovery<'a>,
    /// It is filled in after the search.
    pub result: DiscoverResult,
    state: Stored,
    /// The decisions of this round. They follow from the state, and are only drawn once they are needed.
    bench: Option<Bench>,
}

struct Bench {
    sample: Sample,
    screen: Option<Screen>,
    /// It has the terms of the state.
    model: Model,
}

impl<'a> DiscoveryJob<'a> {
    pub fn new(discovery: Discovery<'a>) -> Self {
        let earlier = discovery.writer.earlier.as_ref().map(|_| TermId::Earlier);
        let terms = earlier.map(|id| (discovery.vocabulary.term(id).name, 0.0));
        let state = Stored {
            settings: discovery.settings(),
            defaults: discovery.defaults,
            signatures: Vec::new(),
            round: 0,
            stage: Stage::Grow,
            player: Vec::new(),
            terms: terms.into_iter().collect(),
            swaps: 0,
            games: discovery.request.games,
            is_finished: false,
        };
        Self { discovery, result: DiscoverResult::default(), state, bench: None }
    }

    fn weighted(&self, named: &Named) -> Result<Vec<(TermId, f64)>> {
        let find = |(name, weight): &(String, f64)| {
            Ok((self.discovery.vocabulary.find(name).ok_or_else(format::damaged)?, *weight))
        };
        named.iter().map(find).collect()
    }

    fn named(&self, model: &Model) -> Named {
        let names = model.terms.iter().map(|&id| self.discovery.vocabulary.term(id).name);
        names.zip(model.weights.iter().copied()).collect()
    }

    fn take_bench(&mut self) -> Result<Bench> {
        if let Some(bench) = self.bench.take() {
            return Ok(bench);
        }
        let Stored { round, player, terms, .. } = &self.state;
        // The ranking uses the decisions of the last round.
        let round = (*round).min(self.rounds() - 1);
        let sample = self.discovery.sample(&self.weighted(player)?, round)?;
        let model = self.discovery.search(&sample).model(&self.weighted(terms)?)?;
        Ok(Bench { sample, screen: None, model })
    }

    /// Takes one step of the stage, or else ends it. The state changes only once nothing can fail.
    fn search(&mut self) -> Result<()> {
        let Bench { sample, screen, mut model } = self.take_bench()?;
        let Discovery { vocabulary, writer, work, terms: wanted, .. } = &self.discovery;
        let screen = screen.map_or_else(|| Screen::new(&sample, vocabulary, writer, work), Ok)?;
        let mut search = self.discovery.search(&sample);
        search.price_of_length = rounds::price_of_length(*wanted, self.state.round);
        let most = rounds::grown_size(*wanted);
        let cost = model.fit(&sample);
        let changed = match self.state.stage {
            Stage::Grow if model.size() < most => {
                search.grown(&model, &screen, most - model.size())?
            }
            Stage::Prune if model.size() > *wanted => Some(search.pruned(&model).1),
            Stage::Swap if self.state.swaps < *wanted => search.swapped(&model, cost, &screen)?,
            _ => None,
        };

        let is_stage_over = changed.is_none();
        let model = changed.unwrap_or(model);
        let status = format!("{} terms, loss {:.0}", model.size(), MILLION * model.loss(&sample));
        work.tell(Event::Status(status));
        self.state.terms = self.named(&model);
        self.state.swaps += usize::from(self.state.stage == Stage::Swap);
        self.bench = Some(Bench { sample, screen: Some(screen), model });
        if is_stage_over {
            self.end_stage();
        }
        Ok(())
    }

    fn end_stage(&mut self) {
        self.discovery.work.advance(1);
        self.state.swaps = 0;
        self.state.stage = match self.state.stage {
            Stage::Grow => Stage::Prune,
            Stage::Prune => Stage::Swap,
            Stage::Swap => Stage::Grow,
        };
        if self.state.stage != Stage::Grow {
            return;
        }
        self.state.round += 1;
        let round = self.state.round;
        let is_last = round == self.rounds();
        if let Some(bench) = self.bench.take_if(|_| !is_last) {
            self.state.player = self.named(&rounding::to_digits(&bench.model));
            // At a lower price of entropy, the best weights are larger.
            let softness = |round| rounds::softness(round, self.discovery.request.card);
            let sharpening = softness(round - 1) / softness(round);
            self.state.terms.iter_mut().for_each(|(_, weight)| *weight *= sharpening);
        }
    }

    fn rounds(&self) -> usize {
        rounds::count(self.discovery.terms)
    }

    fn describe(&mut self) -> Result<()> {
        let Bench { sample, screen, model } = self.take_bench()?;
        let Discovery { request, vocabulary, writer, work, terms, .. } = &self.discovery;
        let size = model.size();
        ensure!(
            size > 0,
            "no term tells the moves of these games apart, so there is nothing to find"
        );
        if size < *terms {
            work.note(format!(
                "only {size} terms were found, as all others repeat these in this game"
            ));
        }
        let held_out = self.discovery.held_out()?;
        let _fitting = work.busy(Phase::Fitting);
        let model = if request.card {
            let screen =
                screen.map_or_else(|| Screen::new(&sample, vocabulary, writer, work), Ok)?;
            card::best(&model, &self.discovery.search(&sample), &screen, work)?
        } else {
            rounding::to_digits(&model)
        };
        let mut weighted = model.terms.iter().zip(&model.weights);
        if let Some((_, weight)) =
            weighted.find(|&(&term, &it)| term == TermId::Earlier && it <= 0.0)
        {
            work.note(format!(
                "the earlier score does not help beside the new terms, so it gets the weight {weight} in place of 1"
            ));
        }
        self.result = ranking::describe(&self.discovery, &model, &sample, &held_out)?;
        Ok(())
    }
}

impl Job for DiscoveryJob<'_> {
    type State = Stored;

    fn title(&self) -> String {
        "discover".to_owned()
    }

    fn settings(&self) -> Settings {
        self.state.settings.clone()
    }

    fn other_outputs(&self) -> Vec<(PathBuf, &'static str)> {
        self.discovery.request.save.iter().map(|path| (path.clone(), formula::EXTENSION)).collect()
    }

    fn sign(&mut self) -> Result<()> {
        self.state.signatures = self.discovery.signatures()?;
        Ok(())
    }

    fn resume(&mut self, stored: Stored) -> Result<()> {
        self.state.settings.check_stored(&stored.settings)?;
        signature::check_same(&stored.signatures, &self.state.signatures)
            .map_err(|error| bad_input!("{error}. Restore it, or start anew"))?;
        self.weighted(&stored.terms)?;
        if stored.round > self.rounds() {
            return Err(format::damaged());
        }
        self.state = Stored { games: self.state.games, is_finished: false, ..stored };
        Ok(())
    }

    fn begin(&mut self) -> Result<Option<Ongoing>> {
        let Progress { done, planned, .. } = self.progress();
        Ok(Some(self.discovery.work.begin(Phase::Fitting, planned, done)))
    }

    fn step(&mut self, _: &mut Checkpoint) -> Result<Step> {
        if self.state.round < self.rounds() {
            self.search()?;
        } else if !self.has_result() {
            self.describe()?;
        } else {
            self.discovery.try_out(&mut self.result)?;
            self.state.is_finished = true;
        }
        Ok(Step::done_if(self.state.is_finished))
    }

    /// Before the first stage is over there is nothing to keep.
    fn state(&mut self) -> Result<Option<Stored>> {
        Ok((self.progress().done > 0).then(|| self.state.clone()))
    }

    fn progress(&self) -> Progress {
        let done = self.state.round * STAGES + self.state.stage as usize;
        Progress {
            done: done as u64,
            planned: Some((self.rounds() * STAGES) as u64),
            unit: "stages",
        }
    }

    fn has_result(&self) -> bool {
        !self.result.terms.is_empty()
    }

    fn write_others(&mut self, files: &mut Files) -> Result<()> {
        let Some(path) = &self.discovery.request.save else { return Ok(()) };
        files.write(path, self.result.source.as_bytes())?;
        self.discovery.work.note(format!("the formula is saved as `{}`", path.display()));
        Ok(())
    }
}
