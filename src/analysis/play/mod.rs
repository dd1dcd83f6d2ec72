//! A person plays one game against bots or other people.

mod session;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use session::{Prompt, Reply};

use super::ReplayResult;
use super::record::{EXTENSION, Record, Seat};
use crate::engine::Contest;
use crate::error::{Result, bad_input, ensure, quote};
use crate::lab::{Conditions, Options, Output, Played, Results};
use crate::search::Judge;
use crate::store::outputs::Files;
use crate::store::paths;
use crate::store::sheet::place;
use crate::strategy::evaluator::AUTO;
use crate::strategy::{Catalogue, Defaults, syntax};
use crate::system::Work;
use session::{Response, Session};

/// In place of a strategy, this means another person at the same keyboard.
const PERSON: &str = "person";
const WORST_MOVES: usize = 3;

/// One game between people and bots.
///
/// ```
/// use aggravation::analysis::Play;
/// use aggravation::lab::Options;
///
/// // This person always takes the first move.
/// let review = Play::new("greedy").play(&Options::default(), |_, _| Ok(Some("1".to_owned())))?;
/// assert!(review.winner.is_some());
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Play {
    /// These are the rivals, clockwise from the person, and the last fills the seats that are left.
    /// `person` is somebody else who is asked. To resume, this may be `None`: the saved game has the table.
    pub against: Option<String>,
    /// This strategy plays the person's teammates. It is `learned` by default.
    pub partner: String,
    /// The person sits here, by default at the first arm.
    pub arm: Option<usize>,
    /// The rules, the table and the seed.
    pub conditions: Conditions,
    /// Whether each roll is typed in, from a real die.
    pub real_dice: bool,
    /// This evaluator gives hints, and judges mistakes. It is `auto` by default.
    pub eval: String,
}

impl Play {
    /// It has the defaults of `sim play`.
    pub fn new(against: &str) -> Self {
        Self {
            against: Some(against.to_owned()),
            partner: "learned".to_owned(),
            arm: None,
            conditions: Conditions::default(),
            real_dice: false,
            eval: AUTO.to_owned(),
        }
    }

    /// The game is saved to the options' file before every question. `ask` is told that file, and
    /// gives the person's next line, or `None` once there are no more.
    pub fn play(
        &self,
        options: &Options,
        mut ask: impl FnMut(&Prompt, Option<&Path>) -> Result<Option<String>>,
    ) -> Played<ReplayResult> {
        let work = options.work()?;
        let saved = self.saved(options)?;
        options.check_files(EXTENSION, &work)?;
        let (record, contests, judge) =
            work.prepare(|| self.prepare(saved.clone(), &options.catalogue(), &work))?;
        let mut unresumed = options.clone();
        unresumed.resume = false;
        let mut files = unresumed.claim_result("game", EXTENSION, &work)?;

        // A game that is resumed has just been read from that file.
        files.adopt(Vec::from_iter(files.edited().map(|(_, digest)| digest)));
        let mut session = Session::new(record, &contests, &judge, &work)?;
        let ended = session.run(|prompt| {
            let file = files.save(prompt.record.to_text().as_bytes())?;
            let line = ask(prompt, file.as_deref());
            Ok(Response { edited: edited(prompt.record, &mut files), line })
        });
        let text = session.record.to_text();
        files.save(text.as_bytes())?;
        ended?;
        let review = ReplayResult::of_record(&session.record, WORST_MOVES, &judge, &work)?;
        let rows = review.rows();
        let results = files.finish_with(review, text.as_bytes(), Ok(()))?;
        Ok(Results { rows, ..results })
    }

    /// Returns the game, the bot of each seat that has one, and the judge.
    fn prepare(
        &self,
        saved: Option<Record>,
        catalogue: &Catalogue,
        work: &Work,
    ) -> Result<(Record, Vec<Option<Contest>>, Judge)> {
        let stored = saved.as_ref().map_or(Vec::new(), |saved| saved.evaluators(catalogue));
        let record = match (saved, self.against.as_deref()) {
            (Some(saved), None) => saved.without_programs(catalogue)?,
            (Some(saved), Some(against)) => {
                let checked = self.check_table(&saved, against, catalogue, work);
                // A stand-in's spec cannot be compared with a saved one.
                if !work.has_put_off() {
                    checked?;
                }
                saved
            }
            (None, against) => self.begin(against.unwrap_or_default(), catalogue, work)?,
        };
        let contest = |seat: &Seat| match seat {
            Seat::Person(_) => Ok(None),
            Seat::Bot(spec) => {
                let spec = catalogue.spec(spec).map_err(|error| {
                    bad_input!("{error}. If the game was played against a bot of your own, name your rivals again")
                })?;
                Contest::alone(&spec, record.game.clone(), work).map(Some)
            }
        };
        let contests = record.seats.iter().map(contest).collect::<Result<Vec<_>>>()?;
        let judge = Judge::named_like(&self.eval, &stored, &record.game, catalogue)?;
        let judge = Judge::new(&judge, &record.game, work)?;
        Ok((record, contests, judge))
    }

    /// The game to go on with, if that is asked for. Any other file is left alone.
    fn saved(&self, options: &Options) -> Result<Option<Record>> {
        let path: Option<PathBuf> = options.out.path().map(Into::into);
        ensure!(in "save", !path.as_deref().is_some_and(paths::is_stdout), "a game is saved many times: name a file");
        ensure!(in "resume", !options.resume || options.out != Output::NewFile, "name the saved game");
        let Some(path) = path.filter(|path| options.resume || path.is_file()) else {
            return Ok(None);
        };
        ensure!(in "save", options.resume, "{} exists: resume it, or name another file", place(&path));
        Record::read(&path, &options.work()?).map(Some)
    }

    /// Refuses a saved game that is at another table than this request, by the defaults of any release.
    fn check_table(
        &self,
        saved: &Record,
        against: &str,
        catalogue: &Catalogue,
        work: &Work,
    ) -> Result<()> {
        let stored = saved.header();
        let mut headers = Vec::new();
        for defaults in Defaults::ALL {
            let mut record =
                self.begin(against, &catalogue.with_defaults(defaults), &work.without_notes())?;
            record.seed = saved.seed;
            headers.push(record.header());
            if headers.contains(&stored) {
                return Ok(());
            }
        }
        let is_unknown = |line: &&str| !headers[0].lines().any(|own| own == *line);
        let line = stored.lines().find(is_unknown).unwrap_or("another table");
        Err(bad_input!("the saved game has {}. Give its table, or none", quote(line))
            .in_setting("resume"))
    }

    fn begin(&self, against: &str, catalogue: &Catalogue, work: &Work) -> Result<Record> {
        let rivals = syntax::split(against, ',')?;
        let team_size = self.conditions.team_size.unwrap_or(1);
        let mut conditions = self.conditions.clone();
        if conditions.players.is_none() && conditions.named_arms()?.is_none() {
            let rival_sides = rivals.len().div_ceil(team_size.max(1));
            conditions.players = Some((rival_sides + 1) * team_size);
        }
        let game = Arc::new(conditions.game()?);
        let own = self.arm.unwrap_or(game.arms()[0]);
        ensure!(in "arm", game.arms().contains(&own), "nobody sits at arm {own}: choose from {:?}", game.arms());
        let rival_arms: Vec<_> =
            game.others(own).iter().filter(|&&arm| !game.are_teammates(own, arm)).collect();
        ensure!(in "against", rivals.len() <= rival_arms.len(), "{} names more than the {} rivals at this table", quote(against), rival_arms.len());
        let seat = |arm: &usize| {
            let name = match rival_arms.iter().position(|&rival| rival == arm) {
                _ if *arm == own => return Ok(Seat::Person("you".to_owned())),
                Some(index) => rivals[index.min(rivals.len() - 1)],
                None => &self.partner,
            };
            if name.trim().eq_ignore_ascii_case(PERSON) {
                return Ok(Seat::Person("a person".to_owned()));
            }
            let spec = catalogue.spec(name)?.player(&game, work)?.spec().to_string();
            ensure!(
                !spec.contains('\n'),
                "a saved game cannot hold {}: write it on one line",
                quote(name)
            );
            Ok(Seat::Bot(spec))
        };
        let seats = game.arms().iter().map(seat).collect::<Result<_>>()?;
        let seed = (!self.real_dice).then_some(self.conditions.seed);
        Ok(Record::new(game.clone(), self.conditions.start_in(&game)?, seed, seats))
    }
}

/// The game as its file now has it, if somebody has edited that. A file that no longer holds a game at
/// this table is set aside by the next save.
fn edited(record: &Record, files: &mut Files) -> Option<Record> {
    let (path, digest) = files.edited()?;
    let edited = Record::read(path, &Work::default()).ok().filter(|it| it.has_table_of(record))?;
    files.adopt(vec![digest]);
    Some(edited)
}
