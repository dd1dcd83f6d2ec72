//! A tuning as a job for the driver. Its first step is the search, and its second the trial.

use std::path::PathBuf;

use super::fit::{Fit, Scan};
use super::search::Search;
use super::tuning::Tuning;
use super::{History, TuneResult};
use crate::error::{Result, bad_input, ensure};
use crate::lab::driver::{Job, Progress, Step};
use crate::lab::signature;
use crate::store::outputs::{Checkpoint, Files};
use crate::store::sheet::csv_bytes;
use crate::store::{Settings, format};
use crate::strategy::Spec;
use crate::system::{Ongoing, Phase};

pub(super) struct TuningJob<'a> {
    pub tuning: Tuning<'a>,
    /// It is filled in as the job goes, so that it outlasts an error or a stop.
    pub result: TuneResult,
    history: History,
    /// After the search this is what that found, and after the trial what that favours.
    best: Option<Spec>,
}

impl<'a> TuningJob<'a> {
    pub fn new(tuning: Tuning<'a>) -> Self {
        let history = History {
            settings: tuning.settings(),
            defaults: Some(tuning.defaults),
            effort: (tuning.request.generations, tuning.all_games),
            ..History::default()
        };
        Self { tuning, result: TuneResult::default(), history, best: None }
    }

    fn candidates(&self) -> usize {
        self.tuning.request.generations * self.tuning.population
    }

    fn search(&mut self, checkpoint: &mut Checkpoint) -> Result<Spec> {
        let candidates = self.candidates() as u64;
        let done = self.history.candidates.len() as u64;
        let Self { tuning, result, history, .. } = self;
        let fit =
            tuning.judge.as_ref().map(|(judge, count)| tuning.fit(judge, *count)).transpose()?;
        let spans = vec![1.0; tuning.space.keys().count()];
        let mut search = Search { tuning, fit: fit.as_ref(), spans, history, checkpoint };
        match &fit {
            None => search.run(result),
            Some(fit) if tuning.is_linear => tuning.descend(fit, result),
            Some(fit) => {
                tuning.work.note(format!(
                    "the scores of `{}` are no plain sums of its parameters times terms, so each candidate must be asked, which is slower",
                    tuning.space.start.label
                ));
                let _fitting = tuning.work.begin(Phase::Fitting, Some(candidates), done);
                ask_candidates(fit, search, result)
            }
        }
    }
}

/// Fits a strategy whose scores are no plain sums.
fn ask_candidates(fit: &Fit, mut search: Search, result: &mut TuneResult) -> Result<Spec> {
    let Tuning { defaults, space, request, .. } = search.tuning;
    if defaults.tune_to_last_centre() {
        return search.run(result);
    }
    let Scan { scales, best: (scanned, scanned_loss) } = Scan::of(fit, space)?;
    let span = |(scale, [low, high]): (f64, [f64; 2])| scale / request.step / (high - low);
    search.spans = scales.into_iter().zip(space.bounds()).map(span).collect();
    let searched = search.run(result)?;
    Ok(if fit.loss(&searched)? < scanned_loss { searched } else { scanned })
}

impl Job for TuningJob<'_> {
    type State = History;

    fn title(&self) -> String {
        format!("tune-{}", self.tuning.space.start.label)
    }

    fn settings(&self) -> Settings {
        self.history.settings.clone()
    }

    fn other_outputs(&self) -> Vec<(PathBuf, &'static str)> {
        self.tuning.request.other_outputs()
    }

    fn sign(&mut self) -> Result<()> {
        self.history.signatures = self.tuning.signatures()?;
        Ok(())
    }

    fn resume(&mut self, stored: History) -> Result<()> {
        let Tuning { space, population, request, .. } = &self.tuning;
        self.history.settings.check_stored(&stored.settings)?;
        signature::check_same(&stored.signatures, &self.history.signatures)
            .map_err(|error| bad_input!("{error}. Restore it, or start anew"))?;
        if !stored.fits(space.keys().count(), *population) {
            return Err(format::damaged());
        }
        let generations = stored.candidates.len().div_ceil(*population);
        ensure!(
            generations <= request.generations,
            "it has {generations} generations already: ask for at least that many, or start anew"
        );
        self.history.candidates = stored.candidates;
        self.history.centres = stored.centres;
        self.history.restart = stored.restart;
        Ok(())
    }

    /// When tuning by wins, the search and the trial share one phase.
    fn begin(&mut self) -> Result<Option<Ongoing>> {
        self.result.idle = self.tuning.hold_idle_parameters()?;
        let tuning = &self.tuning;
        let total = tuning.games(self.candidates()) + tuning.trial_games();
        let done = tuning.games(self.history.candidates.len());
        let is_by_wins = tuning.judge.is_none();
        Ok(is_by_wins.then(|| tuning.work.begin(Phase::Playing, Some(total), done)))
    }

    fn step(&mut self, checkpoint: &mut Checkpoint) -> Result<Step> {
        let Some(searched) = self.best.take() else {
            self.best = Some(self.search(checkpoint)?);
            return Ok(Step::More);
        };
        let tuning = &self.tuning;
        let own_phase = || tuning.work.begin(Phase::Playing, Some(tuning.trial_games()), 0);
        let _playing = tuning.judge.is_some().then(own_phase);
        self.best = Some(tuning.try_out(searched, &mut self.result)?);
        self.history.is_finished = true;
        Ok(Step::Done)
    }

    fn state(&mut self) -> Result<Option<History>> {
        Ok(Some(self.history.clone()))
    }

    fn progress(&self) -> Progress {
        let measured = self.history.candidates.len() / self.tuning.population;
        let done = measured.max(self.result.generations.len()) as u64;
        Progress {
            done,
            planned: Some(self.tuning.request.generations as u64),
            unit: "generations",
        }
    }

    fn has_result(&self) -> bool {
        !self.result.generations.is_empty()
    }

    fn write_others(&mut self, files: &mut Files) -> Result<()> {
        let Self { tuning, result, best: Some(best), .. } = self else { return Ok(()) };
        tuning.space.note_bounds(best, &tuning.work);
        if let (Some(path), Some(formula)) = (&tuning.request.save, best.bot.formula()) {
            files.write(path, formula.text_with(best).as_bytes())?;
            tuning.work.note(format!("the result is saved as `{}`", path.display()));
        }
        if let Some(path) = &tuning.request.terms {
            result.terms = tuning.terms(best)?;
            files.write(path, &csv_bytes(&result.term_rows(tuning)))?;
        }
        Ok(())
    }
}
