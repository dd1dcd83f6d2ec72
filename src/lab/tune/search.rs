//! Generations of candidates, by CMA-ES.
//!
//! The optimiser follows from its seed and the candidates' scores, so a search resumes by running it
//! again on the stored ones. On another kind of CPU it may round differently, and then asks for other
//! candidates. A new optimiser then goes on from where the stored search stood.

use std::cell::{Cell, RefCell};

use cmaes::{CMAESOptions, DVector, Mode, TerminationReason};

use super::fit::Fit;
use super::history::{Candidate, Centre, History};
use super::tuning::Tuning;
use super::{Generation, Objective, TuneResult};
use crate::error::{Error, Result, bad_input};
use crate::lab::driver::State;
use crate::store::outputs::Checkpoint;
use crate::store::sheet::MILLION;
use crate::strategy::Spec;
use crate::system::Event;

/// By wins, the result is the mean of the centres of the last generations: one in this many.
const AVERAGED_PART: usize = 2;

pub(super) struct Search<'a> {
    pub tuning: &'a Tuning<'a>,
    /// When tuning by loss, each candidate is asked about these decisions.
    pub fit: Option<&'a Fit>,
    /// One unit of the optimiser's coordinates spans this share of each parameter's range.
    pub spans: Vec<f64>,
    pub history: &'a mut History,
    pub checkpoint: &'a mut Checkpoint,
}

/// Why an optimiser stopped in the middle of a generation.
enum Halt {
    Failed(Error),
    OtherCandidate,
}

impl Search<'_> {
    /// Fills in the generations of `result`, also after an error or a stop, and returns what it found.
    pub fn run(&mut self, result: &mut TuneResult) -> Result<Spec> {
        let mut ended = self.optimise();
        while let Err(Halt::OtherCandidate) = ended {
            self.tuning.work.note("this CPU draws other candidates than the one that began the search, so the search goes on from its last centre");
            self.history.restart = self.history.centres.len();
            self.history.candidates.truncate(self.history.restart * self.tuning.population);
            ended = self.optimise();
        }
        for number in 0..self.history.centres.len() {
            let centre = self.spec_at(&self.history.centres[number].point)?;
            result.spec = centre.to_string();
            result.generations.push(self.generation(number, &centre));
        }
        match ended {
            Err(Halt::Failed(error)) => Err(error),
            _ => self.best(),
        }
    }

    fn spec_at(&self, point: &[f64]) -> Result<Spec> {
        let shares: Vec<f64> = point.iter().zip(&self.spans).map(|(at, span)| at * span).collect();
        self.tuning.space.spec_at(&shares)
    }

    /// Runs one optimiser, from the last restart to the last generation.
    fn optimise(&mut self) -> Result<(), Halt> {
        let Tuning { request, population, space, work, .. } = self.tuning;
        let first = self.history.restart;
        let Centre { point, sigma } = match first.checked_sub(1) {
            Some(last) => self.history.centres[last].clone(),
            None => {
                let origin = space.origin().into_iter().zip(&self.spans);
                Centre {
                    point: origin.map(|(share, span)| share / span).collect(),
                    sigma: request.step,
                }
            }
        };
        let search = RefCell::new(self);
        let halt = Cell::new(None);
        let mut index = first * population;
        let objective = |point: &DVector<f64>| {
            index += 1;
            // The optimiser stops at a value that is not a number.
            let score = search.borrow_mut().score(index - 1, point.as_slice());
            score.map_err(|why| halt.set(Some(why))).unwrap_or(f64::NAN)
        };
        let mut optimiser = CMAESOptions::new(point, sigma)
            .mode(Mode::Maximize)
            .population_size(*population)
            .seed(request.conditions.seed.wrapping_add(first as u64))
            .build(objective)
            .map_err(|error| Halt::Failed(bad_input!("the search cannot begin: {error:?}")))?;
        for number in first..request.generations {
            // Its other reasons to stop take noise, or whole numbers' ties, for convergence.
            let ending = optimiser.next().map_or(Vec::new(), |ending| ending.reasons);
            halt.take().map_or(Ok(()), Err)?;
            if ending.contains(&TerminationReason::PosDefCov) || !optimiser.sigma().is_normal() {
                work.note(format!("the search has settled after {number} generations"));
                break;
            }
            let centre =
                Centre { point: optimiser.mean().as_slice().to_vec(), sigma: optimiser.sigma() };
            search.borrow_mut().reach(number, centre);
        }
        Ok(())
    }

    fn reach(&mut self, number: usize, centre: Centre) {
        if number == self.history.centres.len() {
            self.history.centres.push(centre);
        }
        self.tuning.show(number + 1, &self.generation(number, &self.tuning.space.start));
    }

    /// The score of the candidate with this index: the stored one, or else what it achieves now.
    fn score(&mut self, index: usize, point: &[f64]) -> Result<f64, Halt> {
        let spec = self.spec_at(point).map_err(Halt::Failed)?;
        let values = self.tuning.space.values(&spec);
        match self.history.candidates.get(index) {
            Some(stored) if stored.values == values => {}
            Some(stored) if !stored.values.is_empty() => return Err(Halt::OtherCandidate),
            _ => self.measure(index, &spec, values).map_err(Halt::Failed)?,
        }
        Ok(self.merit(&self.history.candidates[index]))
    }

    /// An earlier format stored scores without their candidates. Those count only as long as the first
    /// candidate of each generation scores the same again.
    fn measure(&mut self, index: usize, spec: &Spec, values: Vec<f64>) -> Result<()> {
        let Tuning { population, work, .. } = self.tuning;
        let candidates = &mut self.history.candidates;
        if let Some(stored) =
            candidates.get_mut(index).filter(|_| !index.is_multiple_of(*population))
        {
            stored.values = values;
            return Ok(());
        }
        let measured = self.tuning.measure(spec, index / population, self.fit)?;
        if let Some(stored) = candidates.get_mut(index).filter(|stored| **stored == measured) {
            stored.values = values;
            return Ok(());
        }
        if index < candidates.len() {
            work.note(format!("from generation {} on the stored scores are those of other candidates, so they are measured again", index / population + 1));
            candidates.truncate(index);
        }
        candidates.push(Candidate { values, ..measured });
        if self.checkpoint.is_due() {
            self.checkpoint.save(|| self.history.to_text())?;
        }
        Ok(())
    }

    fn merit(&self, candidate: &Candidate) -> f64 {
        candidate.merit.unwrap_or_else(|| candidate.wins as f64 / self.tuning.games(1) as f64)
    }

    /// The generation with this number, from 0.
    fn generation(&self, number: usize, centre: &Spec) -> Generation {
        let Tuning { population, request, space, .. } = self.tuning;
        let candidates = &self.history.candidates[number * population..][..*population];
        let sum =
            |of: fn(&Candidate) -> u64| candidates.iter().map(of).fold(0, u64::saturating_add);
        let merits = || candidates.iter().map(|it| self.merit(it));
        let mean = merits().sum::<f64>() / candidates.len() as f64;
        let best = merits().fold(f64::MIN, f64::max);
        let [mean, best] = match request.objective {
            Objective::Wins => [mean, best].map(|rate| rate.clamp(0.0, 1.0)),
            Objective::Loss => [0.0 - mean, 0.0 - best],
        };
        Generation {
            games: self.tuning.games((number + 1) * population),
            mean,
            best,
            unfinished: sum(|candidate| candidate.unfinished),
            faults: sum(|candidate| candidate.faults),
            sigma: self.history.centres[number].sigma,
            ..Generation::at(space, centre)
        }
    }

    fn best(&self) -> Result<Spec> {
        let Tuning { space, defaults, .. } = self.tuning;
        let History { candidates, centres, .. } = &*self.history;
        let Some(last) = centres.last() else { return Ok(space.start.clone()) };
        if defaults.tune_to_last_centre() {
            return self.spec_at(&last.point);
        }
        // A loss has no noise, so the best candidate is just that.
        if self.fit.is_some() {
            let best =
                candidates.iter().rev().max_by(|a, b| self.merit(a).total_cmp(&self.merit(b)));
            return best.map_or(Ok(space.start.clone()), |best| space.spec_with(&best.values));
        }
        // Noise in the win rates pushes the centre about, and a mean cancels much of that.
        let latest = &centres[centres.len() - centres.len().div_ceil(AVERAGED_PART)..];
        let mut sums = vec![0.0; last.point.len()];
        for centre in latest {
            let values = space.values(&self.spec_at(&centre.point)?);
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
        }
        space.spec_with(&sums.iter().map(|sum| sum / latest.len() as f64).collect::<Vec<_>>())
    }
}

impl Tuning<'_> {
    /// Tells whoever follows the job how the search stands after so many generations.
    pub(super) fn show(&self, count: usize, generation: &Generation) {
        let standing = match self.request.objective {
            Objective::Wins => format!("{:.1}%", 100.0 * generation.mean),
            Objective::Loss => format!("loss {:.0}", MILLION * generation.best),
        };
        self.work.tell(Event::Status(format!("generation {count}, {standing}")));
    }
}
