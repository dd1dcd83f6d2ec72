//! Generations of candidates, by CMA-ES.

use std::cell::RefCell;

use cmaes::{CMAESOptions, DVector, Mode, TerminationReason};

use super::history::Fitness;

use super::tuning::Tuning;
use super::{Generation, Objective, TuneResult};
use crate::error::{Result, bad_input};
use crate::lab::analysis::MILLION;
use crate::strategy::Spec;
use crate::system::Event;

impl Tuning<'_> {
    /// The centre of the last generation.
    pub(super) fn search(
        &self,

        mut measure: impl FnMut(usize, &Spec) -> Result<Fitness>,
        result: &mut TuneResult,
    ) -> Result<Spec> {
        let rate = |score: &Fitness| {
            score.merit.unwrap_or_else(|| score.wins as f64 / self.games(1) as f64)
        };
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
            let (mean, best) = (
                scores.iter().map(rate).sum::<f64>() / scores.len() as f64,
                scores.iter().map(rate).fold(f64::MIN, f64::max),
            );
            let [mean, best] = match self.request.objective {
                Objective::Wins => [mean, best].map(|rate| rate.clamp(0.0, 1.0)),
                Objective::Loss => [0.0 - mean, 0.0 - best],
            };
            let generation = Generation {
                games: self.games(generation * self.population),
                mean,
                best,
                unfinished: sum(|score| score.unfinished),
                faults: sum(|score| score.faults),
                sigma: optimiser.sigma(),
                ..Generation::at(&self.space, &centre)
            };
            self.record(generation, &centre, result);
        }
        Ok(centre)
    }

    pub(super) fn record(&self, generation: Generation, centre: &Spec, result: &mut TuneResult) {
        let standing = match self.request.objective {
            Objective::Wins => format!("{:.1}%", 100.0 * generation.mean),
            Objective::Loss => format!("loss {:.0}", MILLION * generation.best),
        };
        result.spec = centre.to_string();
        result.generations.push(generation);
        self.work
            .tell(Event::Status(format!("generation {}, {standing}", result.generations.len())));
    }
}
