//! A discovery that has been checked, and the games that it plays.

use std::sync::Arc;

use super::rounds::{self, PRICE_OF_LENGTH, TERMS};
use super::sample::Sample;
use super::search::Search;
use super::text::{Earlier, Writer};
use super::vocabulary::{TermId, Vocabulary};
use super::{Discover, DiscoverResult};
use crate::engine::Contest;
use crate::error::{Result, bad_input, ensure, quote};
use crate::game::Game;
use crate::game::dice::{Key, Purpose};
use crate::lab::comparison::Comparison;
use crate::lab::judged::{self, Judged};
use crate::lab::signature::{self, Signature};
use crate::lab::starter::{check_formula_name, formula_of};
use crate::lab::study::{Heading, MAX_GAMES};
use crate::lab::{Match, Trial};
use crate::search::Judge;
use crate::store::Settings;
use crate::strategy::{Bot, Catalogue, Defaults, Spec};
use crate::system::{Phase, Work};

const MAX_TERMS: usize = 100;
const CARD_TERMS: usize = 8;
const MIN_DECISIONS: u64 = 100;
/// So many take a few gigabytes.
const MAX_DECISIONS: u64 = 1_000_000;

pub(super) struct Discovery<'a> {
    pub request: &'a Discover,
    pub work: Work,
    pub defaults: Defaults,
    pub game: Arc<Game>,
    /// How many terms are wanted.
    pub terms: usize,
    pub decisions: u64,
    pub vocabulary: Vocabulary,
    pub writer: Writer,
    pub judge: Judge,
    /// The start is its first entrant: the formula to which terms are added, or else `greedy`.
    matchup: Match,
    pub heading: Heading,
}

impl<'a> Discovery<'a> {
    /// `bots` are the caller's own.
    pub fn new(
        request: &'a Discover,
        bots: &[Bot],
        catalogue: &Catalogue,
        work: &Work,
    ) -> Result<Self> {
        let terms = checked_terms(request)?;
        let decisions = request.decisions.unwrap_or(rounds::usual_decisions(terms));
        ensure!(in "decisions", (MIN_DECISIONS..=MAX_DECISIONS).contains(&decisions), "`{decisions}` is out of range: use {MIN_DECISIONS} to {MAX_DECISIONS}");
        let from = request.from.as_ref().map(|spec| earlier(spec, bots, catalogue));
        let (start, earlier) = match from.transpose().map_err(|error| error.in_setting("from"))? {
            Some((spec, earlier)) => (spec, Some(earlier)),
            None => (catalogue.spec("greedy")?, None),
        };
        let matchup = Match::around(&start, &request.against, &request.conditions, catalogue)?;
        let contest = matchup.contest(work)?;
        let game = contest.game.clone();
        let judge = request.eval.as_deref().unwrap_or(Judge::usual_name(&game));
        Ok(Self {
            request,
            work: work.clone(),
            defaults: catalogue.defaults,
            terms,
            decisions,
            vocabulary: Vocabulary::new(&game, request.card),
            writer: Writer::new(&game, earlier),
            judge: Judge::new(&Judge::named(judge, catalogue)?, &game, work)?,
            matchup,
            heading: Heading::of(&contest),
            game,
        })
    }

    /// Without the games of the trial, which a resumed job may change.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        self.heading.add_to(&mut settings, "");
        settings.add("as its kind of formula", self.kind());
        settings.add("terms", self.terms);
        settings.add("decisions", self.decisions);
        settings.add("as its judge", &self.judge.name);
        settings
    }

    fn kind(&self) -> &'static str {
        match self.request {
            Discover { card: true, .. } => "card",
            Discover { from: Some(_), .. } => "added",
            _ => "new",
        }
    }

    /// What decided the search and is in no other column, as words `key=value`.
    pub fn request_words(&self) -> String {
        let Self { terms, decisions, request, .. } = self;
        format!(
            "formula={} terms={terms} decisions={decisions} games={}",
            self.kind(),
            request.games
        )
    }

    /// Those of the bots, and of a judge that came with the job.
    pub fn signatures(&self) -> Result<Vec<Signature>> {
        signature::with_judge(&self.matchup, Some(&self.judge), &self.work)
    }

    pub fn search<'s>(&'s self, sample: &'s Sample) -> Search<'s> {
        Search {
            sample,
            vocabulary: &self.vocabulary,
            writer: &self.writer,
            price_of_length: PRICE_OF_LENGTH,
        }
    }

    pub fn text(&self, weighted: &[(TermId, f64)]) -> String {
        let what = match self.request {
            Discover { card: true, .. } => "Rules of thumb",
            Discover { from: Some(_), .. } => "Further terms",
            _ => "A formula",
        };
        let table = match self.game.team_size() {
            1 => format!("{} players", self.game.sides()),
            size => format!("{} teams of {size}", self.game.sides()),
        };
        let title =
            format!("{what} that `sim discover` found for {table} under {}.", self.heading.rules);
        let terms: Vec<_> =
            weighted.iter().map(|&(id, it)| (self.vocabulary.term(id), it)).collect();
        self.writer.formula(&title, &terms)
    }

    /// The decisions of a round, from the games of a formula with these terms, or else of the judge.
    pub fn sample(&self, player: &[(TermId, f64)], round: usize) -> Result<Sample> {
        let player = match player {
            [] => self.judge.as_bot(0),
            _ => Spec::of(Bot::from_formula("draft", &self.text(player))?),
        };
        let count = if rounds::is_sketch(round) { self.decisions / 2 } else { self.decisions };
        let decisions = self.draw(&player, self.seed(Purpose::Discovery, round as u64), count)?;
        let softness = rounds::softness(round, self.request.card);
        Sample::new(&self.game, &decisions, softness, &self.work)
    }

    /// Decisions that no round sees. They are from the judge's games, and so the same for any formula.
    pub fn held_out(&self) -> Result<Sample> {
        let seed = self.seed(Purpose::Trial, 1);
        let decisions = self.draw(&self.judge.as_bot(0), seed, self.decisions)?;
        Sample::new(&self.game, &decisions, 1.0, &self.work)
    }

    fn draw(&self, player: &Spec, seed: u64, count: u64) -> Result<Vec<Judged>> {
        judged::draw(&self.contest(player, seed)?, count as usize, Some(&self.judge), &self.work)
    }

    fn seed(&self, purpose: Purpose, number: u64) -> u64 {
        Key::new(self.heading.seed, purpose).child(number).seed()
    }

    fn contest(&self, player: &Spec, seed: u64) -> Result<Contest> {
        self.matchup.with_first(player, seed).contest(&self.work)
    }

    /// Plays the trial. Terms that do not help an earlier formula are not added to it.
    pub fn try_out(&self, result: &mut DiscoverResult) -> Result<()> {
        let file = self.request.save.as_ref().map(|path| path.to_string_lossy());
        let name = file.as_deref().unwrap_or("discovered");
        let found = Spec::of(Bot::from_formula(name, &result.source)?);
        let seed = self.seed(Purpose::Trial, 0);
        let start = &self.matchup.entries[0].members[0];
        let contests = [self.contest(start, seed)?, self.contest(&found, seed)?];

        let sides = self.heading.sides() as u64;
        let blocks = (self.request.games / sides / 2).max(1);
        let _playing = self.work.begin(Phase::Playing, Some(2 * blocks * sides), 0);
        let both = Comparison::play(&contests, blocks, None, &self.work)?;
        let mut trial = Trial::of(&both, found.to_string(), blocks * sides, seed);
        result.spec = found.to_string();
        match &self.writer.earlier {
            Some(earlier) if !trial.is_kept => {
                result.source = earlier.text.clone();
                result.spec = start.to_string();
            }
            _ => trial.is_kept = true,
        }
        result.labels = self.heading.labels.clone();
        result.trial = Some(trial);
        Ok(())
    }
}

/// Checks the settings that need no game, and returns how many terms are wanted.
fn checked_terms(request: &Discover) -> Result<usize> {
    let &Discover { card, games, .. } = request;
    let most = if card { CARD_TERMS } else { MAX_TERMS };
    let terms = request.terms.unwrap_or(TERMS.min(most));
    ensure!(in "terms", (1..=most).contains(&terms), "`{terms}` is out of range: use 1 to {most}");
    ensure!(in "games", (1..=MAX_GAMES).contains(&games), "`{games}` is out of range: use 1 to {MAX_GAMES}");
    ensure!(in "card", !card || request.from.is_none(), "a card stands alone, and cannot be added to a formula: leave one of the two out");
    if let Some(path) = &request.save {
        check_formula_name(path).map_err(|error| error.in_setting("save"))?;
    }
    Ok(terms)
}

/// The formula to which terms are added.
fn earlier(text: &str, bots: &[Bot], catalogue: &Catalogue) -> Result<(Spec, Earlier)> {
    // A strategy that is no formula is known all the same, and is refused below.
    let spec = formula_of(text, bots.to_vec()).or_else(|_| catalogue.spec(text))?;
    let formula = spec.bot.formula().filter(|it| it.names().any(|name| name == "score"));
    let formula = formula.ok_or_else(|| {
        let label = quote(&spec.label);
        bad_input!(
            "{label} is no formula file with a function `score`, to which terms could be added"
        )
    })?;
    let names = formula.names().map(str::to_lowercase).collect();
    let earlier = Earlier { text: formula.text_with(&spec), names };
    Ok((spec, earlier))
}
