//! A person plays one game against bots or other people.

mod file;
mod record;
mod session;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use record::{Record, Seat};
pub(crate) use session::{Prompt, Reply};

use super::analysis::{Judge, ReplayResult};
use super::files::Files;
use super::sheet::place;
use super::{Conditions, Options, Output, Played};
use crate::engine::Contest;
use crate::error::{Result, bad_input, ensure, quote};
use crate::strategy::{Bot, Spec, evaluator, syntax};
use crate::system::{Phase, Work, paths};
use session::Session;

/// In place of a strategy: another person at the same keyboard.
const PERSON: &str = "person";
const WORST_MOVES: usize = 3;

pub(crate) struct Play {
    /// The rivals, clockwise from the person. The last fills the seats that are left. To resume, it
    /// may be left out: the saved game has the table.
    pub against: Option<String>,
    /// Who plays the person's teammates.
    pub partner: String,
    /// By default the first.
    pub arm: Option<usize>,
    pub conditions: Conditions,
    /// Whether each roll is typed in, from a real die.
    pub types_rolls: bool,
    /// The judge of hints and mistakes.
    pub eval: String,
}

impl Play {
    /// The game is saved to the options' file before every question. `ask` is told that file, and
    /// gives the person's next line, or `None` once there are no more.
    pub fn play(
        &self,
        options: &Options,
        mut ask: impl FnMut(&Prompt, Option<&Path>) -> Result<Option<String>>,
    ) -> Played<ReplayResult> {
        let (mut work, bots) = (options.work()?, options.all_bots());
        let saved = self.saved(options)?;
        if let Some(saved) = &saved {
            work = work.going_on_with(evaluator::known_to(&saved.header()));
        }
        Files::check(file::EXTENSION, options, &work)?;
        let preparing = work.busy(Phase::Preparing);
        let record = match (saved, &self.against) {
            (Some(saved), None) => saved.without_programs()?,
            (saved, against) => self
                .begin(against.as_deref().unwrap_or_default(), &bots, &work)?
                .continuing(saved)?,
        };
        let contest = |seat: &Seat| match seat {
            Seat::Person(_) => Ok(None),
            Seat::Bot(spec) => {
                Contest::alone(&Spec::parse(spec, &bots)?, record.game.clone(), &work).map(Some)
            }
        };
        let contests = record.seats.iter().map(contest).collect::<Result<Vec<_>>>()?;
        let judge = Judge::new(&self.eval, &record.game, &work)?;
        let mut unresumed = options.clone();
        unresumed.resume = false;
        let mut files = Files::single("game", file::EXTENSION, &unresumed, &work)?;
        drop(preparing);

        let mut session = Session::new(record, &contests, &judge, &work)?;
        let ended = session.run(|prompt| {
            files
                .save(prompt.record.to_text().as_bytes())
                .and_then(|file| ask(prompt, file.as_deref()))
        });
        let text = session.record.to_text();
        files.save(text.as_bytes())?;
        ended?;
        let review = ReplayResult::of_record(&session.record, WORST_MOVES, &judge, &work)?;
        files.finish_with(review, text.as_bytes(), Ok(()))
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

    fn begin(&self, against: &str, bots: &[Bot], work: &Work) -> Result<Record> {
        let (rivals, team_size) =
            (syntax::split(against, ',')?, self.conditions.team_size.unwrap_or(1));
        let is_open = self.conditions.players.is_none() && self.conditions.named_arms()?.is_none();
        let players = is_open.then(|| (rivals.len().div_ceil(team_size.max(1)) + 1) * team_size);
        let game = Arc::new(
            Conditions { players: players.or(self.conditions.players), ..self.conditions.clone() }
                .game()?,
        );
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
            let spec = Spec::parse(name, bots)?.player(&game, work)?.spec().to_string();
            ensure!(
                !spec.contains('\n'),
                "a saved game cannot hold {}: write it on one line",
                quote(name)
            );
            Ok(Seat::Bot(spec))
        };
        let (seats, seed) = (
            game.arms().iter().map(seat).collect::<Result<_>>()?,
            (!self.types_rolls).then_some(self.conditions.seed),
        );
        Ok(Record::new(game.clone(), self.conditions.start_in(&game)?, seed, seats))
    }
}

impl Record {
    /// A file from anywhere must not be able to start a program.
    fn without_programs(self) -> Result<Self> {
        let is_program = |seat: &Seat| matches!(seat, Seat::Bot(spec) if Spec::parse(spec, &super::built_in_bots()).is_ok_and(|it| it.runs_a_program()));
        ensure!(in "against", !self.seats.iter().any(is_program), "a bot of this game is a program, which is never started from a file: give the table again, as when it began");
        Ok(self)
    }

    /// The saved game in place of this new one, if they are at the same table. It keeps its dice.
    fn continuing(mut self, saved: Option<Self>) -> Result<Self> {
        let Some(saved) = saved else { return Ok(self) };
        self.seed = saved.seed;
        let (own, stored) = (self.header(), saved.header());
        if own != stored {
            let line = stored
                .lines()
                .find(|line| !own.lines().any(|it| it == *line))
                .unwrap_or("another table");
            return Err(bad_input!("the saved game has {}. Give its table, or none", quote(line))
                .in_setting("resume"));
        }
        Ok(saved)
    }
}
