//! A game as text. `docs/playing.md` describes the format.

use std::collections::BTreeMap;
use std::path::Path;

use super::{MAX_PLIES, Record, Seat, Source};
use crate::error::{Error, Result, bad_input, ensure, quote};
use crate::game::{Rules, Stage};
use crate::lab::{Conditions, parse};
use crate::store::read_text;
use crate::store::sheet::place;
use crate::strategy::syntax;
use crate::system::Work;

pub(crate) const EXTENSION: &str = "game";
const MAGIC: &str = "aggravation-game";
const VERSION: u32 = 1;
const MAX_MEGABYTES: u64 = 16;
const KEYS: [&str; 7] = ["rules", "arms", "team_size", "start", "seed", "person", "bot"];

/// What a spreadsheet or a person may put between words.
fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';')
}

fn first_word(line: &str) -> (&str, &str) {
    let is_end = |letter| is_gap(letter) || matches!(letter, ':' | '=');
    let (word, rest) = line.split_once(is_end).unwrap_or((line, ""));
    (word, rest.trim_start_matches(is_end))
}

fn uncommented(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}

/// A `#` begins a comment unless it is in quotes. Release 0.2 also left one bare in the name of a file,
/// which is known by the checksum after it.
fn spec_before_comment(text: &str) -> &str {
    let text = text.trim_start();
    let begins_comment = |&at: &usize| {
        let (before, rest) = text.split_at(at);
        let name = rest.split(':').next().unwrap_or_default().trim_end();
        let is_in_name = !before.ends_with(' ') && syntax::without_checksum(name).1.is_some();
        syntax::split(before, ':').is_ok() && !is_in_name
    };
    let comment = text.match_indices('#').map(|(at, _)| at).find(begins_comment);
    text[..comment.unwrap_or(text.len())].trim_end()
}

/// The lines before the first move.
#[derive(Default)]
struct Header {
    conditions: Conditions,
    seed: Option<u64>,
    seats: BTreeMap<usize, Seat>,
    seen: Vec<String>,
}

impl Header {
    fn add(&mut self, line: &str) -> Result<()> {
        let (key, value) = first_word(line);
        let key = key.to_lowercase().replace('-', "_");
        let plain = uncommented(value);
        let number = |text: &str| {
            text.parse::<usize>().map_err(|_| bad_input!("{} is not a whole number", quote(text)))
        };
        match &*key {
            "rules" => self.conditions.rules = plain.parse::<Rules>()?,
            "arms" => {
                let arms: Vec<&str> = plain.split(is_gap).filter(|it| !it.is_empty()).collect();
                self.conditions.arms = Some(parse::arms(&arms.join(","))?);
            }
            "team_size" => self.conditions.team_size = Some(number(plain)?),
            "start" => self.conditions.start = Some(plain.to_owned()),
            "seed" => self.seed = Some(parse::seed(plain)?),
            "person" | "bot" => {
                let (arm, name) = value.split_once(is_gap).unwrap_or((plain, ""));
                let name = if key == "bot" { spec_before_comment(name) } else { uncommented(name) };
                ensure!(
                    !name.is_empty() && !name.contains(char::is_control),
                    "write the arm and then a name, as in `person 0 Ada`"
                );
                let seat = if key == "bot" { Seat::Bot } else { Seat::Person }(name.to_owned());
                ensure!(
                    self.seats.insert(number(arm)?, seat).is_none(),
                    "arm {arm} is seated twice: keep one"
                );
                return Ok(());
            }
            _ => return Err(Error::unknown("setting", &key, KEYS)),
        }
        ensure!(!self.seen.contains(&key), "`{key}` is set twice: keep one");
        self.seen.push(key);
        Ok(())
    }

    /// With no arms or start, the game is on the arms of those who are named, if that is two or more.
    fn record(mut self) -> Result<Record> {
        if self.conditions.start.is_none() && self.seats.len() > 1 {
            self.conditions.arms.get_or_insert(self.seats.keys().copied().collect());
        }
        let game = self.conditions.game()?;
        let seat =
            |&arm: &usize| self.seats.remove(&arm).unwrap_or(Seat::Person("a person".to_owned()));
        let seats = game.arms().iter().map(seat).collect();
        let start = self.conditions.start_in(&game)?;
        if let Some(arm) = self.seats.keys().next() {
            return Err(bad_input!(
                "it seats somebody at arm {arm}, but the game is on arms {:?}",
                game.arms()
            ));
        }
        Ok(Record::new(game.into(), start, self.seed, seats))
    }
}

impl Record {
    /// All but the moves.
    pub(crate) fn header(&self) -> String {
        let game = &self.game;
        let arms = self.game.arms().iter().map(usize::to_string).collect::<Vec<_>>();
        let mut lines = vec![
            format!("{MAGIC} {VERSION}"),
            format!("rules {}", game.rules()),
            format!("arms {}", arms.join(",")),
        ];
        lines.extend((game.team_size() > 1).then(|| format!("team_size {}", game.team_size())));
        lines.extend(
            (self.start != game.start())
                .then(|| format!("start {}", game.position_text(&self.start))),
        );
        lines.extend(self.seed.map(|seed| format!("seed {seed}")));
        lines.extend(arms.iter().zip(&self.seats).map(|(arm, seat)| match seat {
            Seat::Person(name) => format!("person {arm} {name}"),
            Seat::Bot(spec) => format!("bot {arm} {}", syntax::with_quotes_round('#', spec)),
        }));
        lines.join("\n")
    }

    pub(crate) fn to_text(&self) -> String {
        let (mut text, kept) = match &self.source {
            Some(Source { lines, plies }) => (lines.join("\n") + "\n", plies.len()),
            None => (self.header() + "\n\n# arm, roll, move\n", 0),
        };
        for (ply, mv) in self.plies()[kept..].iter().filter_map(|ply| Some((ply, ply.chosen?))) {
            let roll = ply.roll.map_or(String::new(), |roll| format!("{roll} "));
            text += &format!("{} {roll}{}\n", ply.position.roller(), self.game.move_text(mv));
        }
        text
    }

    pub(crate) fn read(path: &Path, work: &Work) -> Result<Self> {
        work.reads(path);
        Self::from_text(&read_text(path, MAX_MEGABYTES)?).map_err(|error| error.within(place(path)))
    }

    pub(crate) fn from_text(text: &str) -> Result<Self> {
        let lines = (1..)
            .zip(text.lines().map(|line| line.trim_matches(|it| is_gap(it) || it == '\u{feff}')));
        let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let mut lines = lines.peekable();
        let mut early = None;
        while let Some((number, title)) =
            lines.next_if(|(_, line)| !first_word(line).0.eq_ignore_ascii_case(MAGIC))
        {
            early = early.or(Header::default().add(title).ok().map(|()| number));
        }
        let (_, first) = lines.next().ok_or_else(|| {
            bad_input!("it is no saved game, which begins with the line `{MAGIC} {VERSION}`")
        })?;
        ensure!(
            early.is_none(),
            "line {} is a setting: put it below the line `{MAGIC} {VERSION}`",
            early.unwrap_or(0)
        );
        let version = uncommented(first_word(first).1);
        ensure!(
            version.parse() == Ok(VERSION),
            "it has format {}, and this release reads {VERSION}: upgrade `sim`",
            quote(version)
        );

        let at = |number: usize| move |error: Error| error.within(format!("line {number}"));
        let is_setting = |(_, line): &(usize, &str)| {
            line.starts_with(char::is_alphabetic) && !line.to_lowercase().starts_with("give")
        };
        let mut header = Header::default();
        while let Some((number, line)) = lines.next_if(is_setting) {
            header.add(line).map_err(at(number))?;
        }
        let mut record = header.record()?;
        let mut plies = Vec::new();
        for (number, line) in lines {
            record.add_line(uncommented(line)).map_err(at(number))?;
            plies.push(number - 1);
        }
        record.source = Some(Source { lines: text.lines().map(str::to_owned).collect(), plies });
        Ok(record)
    }

    /// The roller's arm, the roll and the move. The arm may be left out, and so may a forced move.
    fn add_line(&mut self, line: &str) -> Result<()> {
        ensure!(self.goes_on(), "the game is over, so this line is one too many");
        ensure!(
            self.plies().len() < MAX_PLIES,
            "the game is longer than the limit of {MAX_PLIES} moves"
        );
        let words: Vec<&str> =
            line.split(|it| is_gap(it) || it == ':').filter(|it| !it.is_empty()).collect();
        let (numbers, mv) =
            words.split_at(words.iter().take_while(|it| it.parse::<u8>().is_ok()).count());
        let position = self.game.position_text(self.position());
        let roller = self.position().roller();
        let (arm, roll) = match (self.position().stage(), numbers) {
            (Stage::Give, [] | [_]) => (numbers.first(), None),
            (Stage::Give, _) => {
                return Err(bad_input!(
                    "arm {roller} must first name a teammate, as in `{roller} give2`"
                ));
            }
            (_, [roll]) => (None, Some(parse::roll(roll)?)),
            (_, [arm, roll]) => (Some(arm), Some(parse::roll(roll)?)),
            _ => {
                return Err(bad_input!(
                    "{} is no move: write the arm, the roll and the move, as in `{roller} 6 b-0`",
                    quote(line)
                ));
            }
        };
        ensure!(
            arm.is_none_or(|arm| arm.parse() == Ok(roller)),
            "it is the turn of arm {roller}, in {position}. {}",
            if self.plies().is_empty() {
                "If another arm began, give that position as `start`"
            } else {
                "A roll with no move needs a line too"
            }
        );
        let chosen = self
            .move_named(roll, &mv.join(" "))
            .map_err(|error| bad_input!("{error}. The position is {position}"))?;
        self.play(roll, chosen);
        Ok(())
    }
}
