//! A tuning that has been checked, and its course: the search, the trial, and each parameter's worth.

use std::sync::Arc;

use super::comparison::Comparison;
use super::fit::Fit;
use super::history::Fitness;
use super::space::Space;
use super::{History, Objective, Term, Trial, Tune, TuneResult, terms};
use crate::engine::Contest;
use crate::error::{Result, ensure};
use crate::game::dice::{Key, Purpose};
use crate::lab::analysis::Judge;
use crate::lab::files::{Checkpoint, Files};
use crate::lab::study::{Heading, MAX_GAMES, Settings};
use crate::lab::{Entry, Match};
use crate::search::Expectiminimax;
use crate::strategy::evaluator::{self, NamedEvaluator};
use crate::strategy::{Bot, Spec};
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
/// The most decisions times parameters of a linear fit, which then takes a few gigabytes.
const MAX_TERMS: u64 = 200_000_000;
/// The variants of all parameters together play this many times what the result does in the trial.
const TERM_TRIALS: u64 = 20;

pub(super) struct Tuning<'a> {
    pub request: &'a Tune,
    pub work: &'a Work,
    pub space: Space,
    /// With the start as its first entrant.
    table: Match,
    pub heading: Heading,
    pub luck: Option<NamedEvaluator>,
    /// For the objective `loss`, with the number of decisions.
    pub judge: Option<(Judge, u64)>,
    is_linear: bool,
    /// Candidates in a generation.
    pub population: usize,
    pub all_games: u64,
    blocks_per_candidate: u64,
    trial_blocks: u64,
}

impl<'a> Tuning<'a> {
    pub fn new(request: &'a Tune, bots: &[Bot], work: &'a Work) -> Result<Self> {
        let &Tune { step, objective, ref conditions, .. } = request;
        let by_loss = objective == Objective::Loss;
        let (games, generations) =
            (request.games.unwrap_or(GAMES[usize::from(by_loss)]), request.generations);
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
        let _preparing = work.busy(Phase::Preparing);
        let space = Space::new(Spec::parse(&request.strategy, bots)?, request, work)?;
        let mut entries = Entry::parse_all(&request.against, conditions.team_size, bots)?;
        let members = vec![space.start.clone(); entries[0].members.len()];
        entries.insert(0, Entry { label: space.start.label.clone(), members });
        let table = Match::between(entries, conditions)?;
        let (contest, block) = (table.contest(work)?, table.entries.len() as u64);
        let luck = request.luck.as_ref().map(|name| evaluator::choose(name, &contest.game, work));
        let name = request.eval.as_deref().unwrap_or(Judge::usual_name(&contest.game));
        let judge = by_loss.then(|| Judge::new(name, &contest.game, work));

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
            work,
            space,
            table,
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
            tuning.is_linear = tuning.fit(&judge, SAMPLE)?.is_linear(&tuning.space)?;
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
        settings.add_table(&self.heading, "");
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
        let mut table = self.table.clone();
        table.entries[0].members.fill(candidate.clone());
        table.conditions.seed = self.seed(purpose, index);
        table.contest(self.work)
    }

    pub fn seed(&self, purpose: Purpose, index: usize) -> u64 {
        Key::new(self.table.conditions.seed, purpose).child(index as u64).seed()
    }

    fn compare(
        &self,
        candidates: &[Spec],
        (purpose, index): (Purpose, usize),
        blocks: u64,
    ) -> Result<Comparison> {
        let contests = candidates.iter().map(|spec| self.contest(spec, purpose, index));
        let judge = self.luck.as_ref().map(|luck| &luck.evaluator);
        Comparison::play(&contests.collect::<Result<Vec<_>>>()?, blocks, judge, self.work)
    }

    /// Fills in `result` as it goes, so that this outlasts an error or a stop. Returns the tuned spec.
    pub fn run(&self, files: &mut Files, result: &mut TuneResult) -> Result<Spec> {
        let (work, mut history) = (self.work, self.history(&files.checkpoint)?);
        files.make_room(History::retention_of)?;
        let fit = self.judge.as_ref().map(|(judge, count)| self.fit(judge, *count)).transpose()?;
        let trial_games = 2 * self.trial_blocks * self.heading.sides() as u64;
        // By wins, the search and the trial share one phase.
        let (candidates, done) =
            (self.request.generations * self.population, history.candidates.len());
        let playing = || {
            work.begin(Phase::Playing, Some(self.games(candidates) + trial_games), self.games(done))
        };
        let (checkpoint, phase) = (&mut files.checkpoint, fit.is_none().then(playing));
        let measure = |index: usize, candidate: &Spec| {
            if index == history.candidates.len() {
                history.candidates.push(self.fitness(
                    candidate,
                    index / self.population,
                    fit.as_ref(),
                )?);
                if checkpoint.is_due() {
                    checkpoint.save(|| history.to_text())?;
                }
            }
            Ok(history.candidates[index])
        };
        let searched = match &fit {
            None => self.search(measure, result),
            Some(fit) if self.is_linear => self.descend(fit, result),
            Some(_) => {
                work.note(format!("the scores of `{}` are no plain sums of its parameters times terms, so each candidate must be asked, which is slower", self.space.start.label));
                let _fitting = work.begin(Phase::Fitting, Some(candidates as u64), done as u64);
                self.search(measure, result)
            }
        };
        let ended = searched.and_then(|tuned| {
            let _playing = phase.unwrap_or_else(playing);
            let both = self.compare(
                &[self.space.start.clone(), tuned.clone()],
                (Purpose::Trial, 0),
                self.trial_blocks,
            )?;
            result.spec =
                self.contest(&tuned, Purpose::Trial, 0)?.entrants[0].members[0].spec().to_string();
            result.trial = Some(Trial::of(&both, trial_games / 2, self.seed(Purpose::Trial, 0)));
            Ok(tuned)
        });
        history.is_finished = ended.is_ok();
        checkpoint.save(|| history.to_text())?;
        ended
    }

    /// The decisions are from good play against the opponents: that of the judge, with no search.
    fn fit(&self, judge: &Judge, count: u64) -> Result<Fit> {
        let evaluator = Arc::clone(&judge.evaluator);
        let guide = Bot::from_closure("judge", &[], move |_| {
            Ok(Box::new(Expectiminimax::new(evaluator.clone(), 0)))
        });
        let contest = self.contest(&Spec::of(guide), Purpose::Tuning, 0)?;
        Fit::new(&contest, count as usize, judge, self.work)
    }

    pub fn terms(&self, tuned: &Spec) -> Result<Vec<Term>> {
        let all: Vec<_> =
            self.space.keys().map(|key| (key, terms::variants(&self.space, tuned, key))).collect();
        let games = all.iter().map(|(_, variants)| variants.len() as u64 * self.term_games()).sum();
        let (_playing, blocks) = (
            self.work.begin(Phase::Playing, Some(games), 0),
            self.term_games() / self.heading.sides() as u64,
        );
        let measure = |(key, variants): &(&str, Vec<Spec>)| {
            self.work.tell(Event::Status(format!("the worth of {key}")));
            Term::measure(key, variants, |specs| self.compare(specs, (Purpose::Trial, 1), blocks))
        };
        all.iter().map(measure).collect()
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
            self.work.note(match self.judge {
                Some(_) => format!("resuming after {} candidates", stored.candidates.len()),
                None => format!("resuming after {} games", self.games(stored.candidates.len())),
            });
            Ok(stored.candidates)
        };
        let candidates = checkpoint.resume(read, self.work)?.unwrap_or_default();
        Ok(History { settings, candidates, is_finished: false })
    }

    fn fitness(&self, candidate: &Spec, generation: usize, fit: Option<&Fit>) -> Result<Fitness> {
        if let Some(fit) = fit {
            self.work.advance(1);
            return Ok(Fitness { merit: Some(-fit.loss(candidate)?), ..Fitness::default() });
        }
        let found = self.compare(
            std::slice::from_ref(candidate),
            (Purpose::Tuning, generation),
            self.blocks_per_candidate,
        )?;
        let Comparison { unfinished, faults, .. } = found;
        Ok(Fitness {
            wins: found.wins.sums[0] as u64,
            unfinished,
            faults,
            merit: self.luck.is_some().then(|| found.mean(0)),
        })
    }
}
