//! A tuning that has been checked, and the ways in which it measures a candidate.

use super::fit::Fit;
use super::history::Candidate;
use super::result::numbers_of;
use super::space::Space;
use super::{Objective, Term, Trial, Tune, TuneResult, idle, terms};
use crate::engine::Contest;
use crate::error::{Result, ensure};
use crate::game::dice::{Key, Purpose};
use crate::lab::comparison::Comparison;
use crate::lab::signature::Signature;
use crate::lab::study::{Heading, MAX_GAMES};
use crate::lab::{Match, signature};
use crate::search::Judge;
use crate::store::Settings;
use crate::strategy::{Catalogue, Defaults, NamedEvaluator, Spec};
use crate::system::{Event, Phase, Work};

const MAX_GENERATIONS: usize = 10_000;
const MAX_DECISIONS: u64 = 10_000_000;
/// By wins, the start and the result each get one part in this many of the games.
const TRIAL_PARTS: u64 = 20;
/// The defaults. By loss, all the games go to the trial.
const GAMES: [u64; 2] = [2_000_000, 400_000];
/// For a fit that must ask its candidates, and for one that is linear.
const DECISIONS: [u64; 2] = [50_000, 200_000];
/// Enough to tell which it is.
const SAMPLE: u64 = 2000;
/// A parameter that changes none of this many moves is left alone.
const IDLE_DECISIONS: u64 = 20_000;
/// The most decisions times parameters of a linear fit, which then takes a few gigabytes.
const MAX_TERMS: u64 = 200_000_000;
/// The variants of all parameters together play this many times what the result does in the trial.
const TERM_TRIALS: u64 = 20;

pub(super) struct Tuning<'a> {
    pub request: &'a Tune,
    pub work: Work,
    pub defaults: Defaults,
    pub space: Space,
    /// The start is its first entrant.
    matchup: Match,
    pub heading: Heading,
    pub luck: Option<NamedEvaluator>,
    /// The objective `loss` has a judge, and a number of decisions.
    pub judge: Option<(Judge, u64)>,
    pub is_linear: bool,
    /// Candidates in a generation.
    pub population: usize,
    pub all_games: u64,
    blocks_per_candidate: u64,
    trial_blocks: u64,
}

impl<'a> Tuning<'a> {
    pub fn new(request: &'a Tune, catalogue: &Catalogue, work: &Work) -> Result<Self> {
        let &Tune { step, objective, ref conditions, .. } = request;
        let by_loss = objective == Objective::Loss;
        let games = request.games.unwrap_or(GAMES[usize::from(by_loss)]);
        let generations = request.generations;
        let decisions = request.decisions.unwrap_or(SAMPLE);
        ensure!(in "generations", (1..=MAX_GENERATIONS).contains(&generations), "`{generations}` is out of range: use 1 to {MAX_GENERATIONS}");
        ensure!(in "step", (0.001..=1.0).contains(&step), "`{step}` is out of range: use 0.001 to 1");
        ensure!(in "games", games <= MAX_GAMES, "cannot play `{games}`: the limit is {MAX_GAMES}");
        ensure!(in "decisions", (1..=MAX_DECISIONS).contains(&decisions), "`{decisions}` is out of range: use 1 to {MAX_DECISIONS}");
        for (name, is_set) in
            [("eval", request.eval.is_some()), ("decisions", request.decisions.is_some())]
        {
            ensure!(in name, by_loss || !is_set, "it is for the objective `loss`: choose that, or leave it out");
        }
        let space = Space::new(catalogue.spec(&request.strategy)?, request, catalogue, work)?;
        let matchup = Match::around(&space.start, &request.against, conditions, catalogue)?;
        let contest = matchup.contest(work)?;
        let block = matchup.entries.len() as u64;
        let luck =
            request.luck.as_ref().map(|name| catalogue.evaluator(name)?.build(&contest.game, work));
        let name = request.eval.as_deref().unwrap_or(Judge::usual_name(&contest.game));
        let judge =
            by_loss.then(|| Judge::new(&Judge::named(name, catalogue)?, &contest.game, work));

        // Twice the usual population: either objective is rough, and a larger one averages that out.
        let population = 2 * (4 + (3.0 * libm::log(space.keys().count() as f64)) as usize);
        let trial_blocks = (games / block / if by_loss { 2 } else { TRIAL_PARTS }).max(1);
        let candidates = (generations * population) as u64;
        let blocks_per_candidate =
            if by_loss { 0 } else { (games / block).saturating_sub(2 * trial_blocks) / candidates };
        ensure!(
            in "games",
            by_loss || blocks_per_candidate > 0,
            "`{games}` are too few for {generations} generations of {population} candidates: \
             ask for at least {}, or for fewer generations",
            2 * candidates * block
        );
        let mut tuning = Self {
            request,
            work: work.clone(),
            defaults: catalogue.defaults,
            space,
            matchup,
            heading: Heading::of(&contest),
            luck: luck.transpose().map_err(|error| error.in_setting("luck"))?,
            judge: None,
            is_linear: false,
            population,
            all_games: games,
            blocks_per_candidate,
            trial_blocks,
        };
        if let Some(judge) = judge.transpose()? {
            // A stand-in may find no decisions.
            if !work.has_put_off() {
                tuning.is_linear = tuning.fit(&judge, SAMPLE)?.is_linear(&tuning.space)?;
            }
            let count = request.decisions.unwrap_or(DECISIONS[usize::from(tuning.is_linear)]);
            let most = MAX_TERMS / tuning.space.keys().count() as u64;
            ensure!(in "decisions", count <= most, "`{count}` are too many for so many parameters: use at most {most}");
            tuning.judge = Some((judge, count));
        }
        Ok(tuning)
    }

    /// Without the number of generations, which a resumed search may raise.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        self.heading.add_to(&mut settings, "");
        settings.add("ranges", self.space.ranges_text());
        settings.add("step", self.request.step);
        match (&self.judge, &self.luck) {
            (Some((judge, count)), _) => settings.add(
                "as its objective",
                format!("the loss in {count} decisions by {}", judge.name),
            ),
            (None, Some(luck)) => settings.add(
                "as its objective",
                format!("the wins in {} games less luck by {}", self.games(1), luck.name),
            ),
            (None, None) => settings.add("games for each candidate", self.games(1)),
        }
        settings
    }

    pub fn games(&self, candidates: usize) -> u64 {
        (candidates * self.heading.sides()) as u64 * self.blocks_per_candidate
    }

    /// Those that each variant of a parameter plays.
    pub fn term_games(&self) -> u64 {
        let variants = (self.space.keys().count() * terms::MAX_VARIANTS) as u64;
        (TERM_TRIALS * self.trial_blocks / variants).clamp(1, self.trial_blocks)
            * self.heading.sides() as u64
    }

    /// The candidate fills the first side.
    fn contest(&self, candidate: &Spec, purpose: Purpose, index: usize) -> Result<Contest> {
        self.matchup.with_first(candidate, self.seed(purpose, index)).contest(&self.work)
    }

    pub fn seed(&self, purpose: Purpose, index: usize) -> u64 {
        Key::new(self.matchup.conditions.seed, purpose).child(index as u64).seed()
    }

    fn compare(
        &self,
        candidates: &[Spec],
        (purpose, index): (Purpose, usize),
        blocks: u64,
    ) -> Result<Comparison> {
        let contests = candidates.iter().map(|spec| self.contest(spec, purpose, index));
        let judge = self.luck.as_ref().map(|luck| &luck.evaluator);
        Comparison::play(&contests.collect::<Result<Vec<_>>>()?, blocks, judge, &self.work)
    }

    /// Makes the parameters that never change a move keep their values, and returns their names.
    pub fn hold_idle_parameters(&mut self) -> Result<Vec<String>> {
        let _preparing = self.work.busy(Phase::Preparing);
        let contest = self.contest(&self.space.start, Purpose::Tuning, 0)?;
        let count = IDLE_DECISIONS.min(self.all_games.max(SAMPLE));
        let sample = Fit::new(&contest, count as usize, None, &self.work.without_notes())?;
        let keys: Vec<_> = self.space.keys().collect();
        let idle = idle::parameters(&self.space, &sample)?;
        idle.iter().for_each(|&index| self.space.hold(index));
        Ok(idle.into_iter().map(|index| keys[index].to_owned()).collect())
    }

    /// The games of the trial, for the start and the result together.
    pub fn trial_games(&self) -> u64 {
        2 * self.trial_blocks * self.heading.sides() as u64
    }

    /// Plays the trial, and returns the strategy that it favours.
    pub fn try_out(&self, tuned: Spec, result: &mut TuneResult) -> Result<Spec> {
        let start = &self.space.start;
        let written_out = |spec| -> Result<String> {
            Ok(self.contest(spec, Purpose::Trial, 0)?.entrants[0].members[0].spec().to_string())
        };
        let both =
            self.compare(&[start.clone(), tuned.clone()], (Purpose::Trial, 0), self.trial_blocks)?;
        let games = self.trial_blocks * self.heading.sides() as u64;
        let trial = Trial::of(&both, written_out(&tuned)?, games, self.seed(Purpose::Trial, 0));
        let better = if trial.favours_tuned() { &tuned } else { start };
        result.spec = written_out(better)?;
        result.parameters = numbers_of(better);
        result.trial = Some(trial);
        Ok(better.clone())
    }

    /// The decisions are from good play against the opponents: that of the judge, with no search.
    pub fn fit(&self, judge: &Judge, count: u64) -> Result<Fit> {
        let contest = self.contest(&judge.as_bot(0), Purpose::Tuning, 0)?;
        Fit::new(&contest, count as usize, Some(judge), &self.work)
    }

    pub fn terms(&self, tuned: &Spec) -> Result<Vec<Term>> {
        let all: Vec<_> =
            self.space.keys().map(|key| (key, terms::variants(&self.space, tuned, key))).collect();
        let games = all.iter().map(|(_, variants)| variants.len() as u64 * self.term_games()).sum();
        let _playing = self.work.begin(Phase::Playing, Some(games), 0);
        let blocks = self.term_games() / self.heading.sides() as u64;
        let measure = |(key, variants): &(&str, Vec<Spec>)| {
            self.work.tell(Event::Status(format!("the worth of {key}")));
            Term::measure(key, variants, |specs| self.compare(specs, (Purpose::Trial, 1), blocks))
        };
        all.iter().map(measure).collect()
    }

    /// Those of the bots, and of a judge that came with the job.
    pub fn signatures(&self) -> Result<Vec<Signature>> {
        let judge = self.judge.as_ref().map(|(judge, _)| judge);
        signature::with_judge(&self.matchup, judge, &self.work)
    }

    /// What a candidate achieves. Its values are left out.
    pub fn measure(
        &self,
        candidate: &Spec,
        generation: usize,
        fit: Option<&Fit>,
    ) -> Result<Candidate> {
        if let Some(fit) = fit {
            self.work.advance(1);
            return Ok(Candidate { merit: Some(-fit.loss(candidate)?), ..Candidate::default() });
        }
        let found = self.compare(
            std::slice::from_ref(candidate),
            (Purpose::Tuning, generation),
            self.blocks_per_candidate,
        )?;
        Ok(Candidate {
            values: Vec::new(),
            wins: found.wins.sums[0] as u64,
            unfinished: found.unfinished,
            faults: found.faults,
            merit: self.luck.is_some().then(|| found.mean(0)),
        })
    }
}
