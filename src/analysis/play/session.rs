//! The course of a game: bots and forced moves play on, and people are asked.

use crate::analysis::record::Record;
use crate::engine::{Contest, Referee};
use crate::error::{Result, bad_input, quote};
use crate::game::{Move, Roll};
use crate::lab::parse;
use crate::search::Judge;
use crate::strategy::Decision;
use crate::system::Work;

/// What a person is asked.
#[non_exhaustive]
pub struct Prompt<'a> {
    /// The game so far.
    pub record: &'a Record,
    /// The plies from this one on came after the person's last line.
    pub news: usize,
    /// There is no roll before a give, or while a real die is still to be rolled.
    pub roll: Option<Roll>,
    /// These are the moves to choose from. There are none if it is the roll that is wanted.
    pub moves: &'a [Move],
    /// This answers the last line, if that made no move.
    pub reply: Option<Reply>,
}

/// The answer to a line that made no move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reply {
    /// The person asked for a hint. This is the side's chance after each move.
    Hint(Vec<f64>),
    /// The person asked for help.
    Help,
    /// The last move has been taken back.
    TakenBack,
    /// The line made no sense, for this reason.
    Refused(String),
}

/// What came of a question.
pub(super) struct Response {
    /// The person's next line, or `None` once there are no more.
    pub line: Result<Option<String>>,
    /// The game as its file has it, if that was edited meanwhile.
    pub edited: Option<Record>,
}

pub(super) struct Session<'a> {
    pub record: Record,
    /// There is one for each seat. A person's is `None`.
    bots: Vec<Option<Referee<'a>>>,
    judge: &'a Judge,
    work: &'a Work,
    /// This roll has been typed in, and not yet played.
    typed: Option<Roll>,
}

impl<'a> Session<'a> {
    pub fn new(
        record: Record,
        bots: &'a [Option<Contest>],
        judge: &'a Judge,
        work: &'a Work,
    ) -> Result<Self> {
        let bots = bots.iter().map(|bot| bot.as_ref().map(|it| Referee::new(it, work)).transpose());
        Ok(Self { record, bots: bots.collect::<Result<_>>()?, judge, work, typed: None })
    }

    /// Plays until the game ends, or the person leaves.
    pub fn run(&mut self, mut ask: impl FnMut(&Prompt) -> Result<Response>) -> Result<()> {
        let mut news = self.last_answer().unwrap_or(0);
        let mut reply = None;
        while self.record.goes_on() {
            self.work.check_cancel()?;
            let record = &self.record;
            let lacks_roll = self.record.needs_roll() && self.typed.is_none();
            let roll = if record.seed.is_some() { record.state.roll() } else { self.typed };
            let moves = if lacks_roll {
                Vec::new()
            } else {
                record.next(roll).moves(&record.game).to_vec()
            };
            if let Some(mv) = self.unasked(roll, &moves)? {
                self.play(roll, mv);
                continue;
            }
            let prompt =
                Prompt { record: &self.record, news, roll, moves: &moves, reply: reply.take() };
            let Response { line, edited } = ask(&prompt)?;
            news = self.record.plies().len();
            let has_other_moves = edited.as_ref().is_some_and(|it| !it.has_moves_of(&self.record));
            if let Some(edited) = edited {
                self.record = edited;
            }
            let Some(line) = line? else { break };
            let line = line.trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
            reply = match &*line.to_lowercase() {
                "q" | "quit" | "exit" => break,
                _ if has_other_moves => {
                    self.typed = None;
                    Some(Reply::Refused(
                        "the moves in the file have changed, so the game goes on from there"
                            .to_owned(),
                    ))
                }
                "?" | "help" => Some(Reply::Help),
                "u" | "undo" => Some(self.take_back()),
                "h" | "hint" if !lacks_roll => {
                    let mut rulings =
                        self.judge.rule_on(&self.record.game, &[self.record.next(roll)]);
                    rulings.pop().map(|ruling| Reply::Hint(ruling.worths))
                }
                answer => self
                    .answer(answer, roll, &moves)
                    .err()
                    .map(|error| Reply::Refused(error.to_string())),
            };
            news = news.min(self.record.plies().len());
        }
        Ok(())
    }

    /// Returns the move that nobody is asked for, which is a forced one or a bot's.
    fn unasked(&mut self, roll: Option<Roll>, moves: &[Move]) -> Result<Option<Move>> {
        let record = &self.record;
        let cancelled = self.work.cancel.flag();
        let position = record.position();
        let stream = record.state.stream();
        match (moves, &mut self.bots[record.seat_of(position.mover())]) {
            (&[only], _) => Ok(Some(only)),
            ([], _) | (_, None) => Ok(None),
            (_, Some(bot)) => {
                let chosen = bot.require(&Decision {
                    game: &record.game,
                    position,
                    roll,
                    moves,
                    stream,
                    cancelled,
                });
                chosen.map(Some).map_err(|error| {
                    error.within(format!("the bot at arm {} has no move", position.mover()))
                })
            }
        }
    }

    fn answer(&mut self, line: &str, roll: Option<Roll>, moves: &[Move]) -> Result<()> {
        if moves.is_empty() {
            return parse::roll(line).map(|roll| self.typed = Some(roll));
        }
        let chosen = match line.parse::<usize>() {
            Ok(number) => *moves.get(number.wrapping_sub(1)).ok_or_else(|| {
                bad_input!("there is no move {}: use 1 to {}", quote(line), moves.len())
            })?,
            Err(_) => self.record.move_named(roll, line)?,
        };
        self.play(roll, chosen);
        Ok(())
    }

    fn play(&mut self, roll: Option<Roll>, chosen: Move) {
        self.record.play(roll, chosen);
        self.typed = None;
    }

    /// The last ply for which anything was typed.
    fn last_answer(&self) -> Option<usize> {
        let record = &self.record;
        record.plies().iter().rposition(|ply| {
            record.seed.is_none() && ply.roll.is_some()
                || ply.choices > 1 && record.is_person(ply.position.mover())
        })
    }

    fn take_back(&mut self) -> Reply {
        if self.typed.take().is_none() {
            let Some(last) = self.last_answer() else {
                return Reply::Refused("there is no move to take back".to_owned());
            };
            self.record.truncate(last);
        }
        Reply::TakenBack
    }
}
