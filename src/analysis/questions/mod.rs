//! What can be asked about each of some positions.

mod choices;
mod exact;
mod rolled;
mod rows;
mod terms;

use std::io::IsTerminal;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Positions;
use crate::error::Result;
use crate::game::{Move, Position, Roll};
use crate::lab::{Options, Results};
use crate::store::files;
use crate::store::sheet::{Datum, Row, append_rows};
use crate::system::{Phase, Work};

/// A question about each of some [`Positions`].
///
/// ```
/// use aggravation::analysis::{Answer, Positions, Question};
/// use aggravation::lab::{Conditions, Options};
///
/// let mut positions = Positions::default();
/// positions.push_text("0:b.b.5.7/3:b.b.5.61@0", &Conditions::default())?;
/// let question = Question::Choices { strategy: "greedy".into(), seed: 1, scores: false };
///
/// let results = question.answer(&positions, &Options::default())?;
/// assert!(matches!(results.answers[2], (0, Answer::Choice { mv, .. }) if mv.victim() == Some(3)));
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Question {
    /// What are the legal moves, for all six rolls?
    Moves,
    /// What does a strategy play, for each roll?
    Choices {
        /// Its spec.
        strategy: String,
        /// It fixes the strategy's random numbers.
        seed: u64,
        /// Whether to list every move, with what the strategy makes of it.
        scores: bool,
    },
    /// What does each term of a formula's `score` give to each legal move?
    Terms {
        /// The formula's spec.
        strategy: String,
        /// It fixes `move.random`, as it does for the choices.
        seed: u64,
    },
    /// What is the roller's exact chance?
    Chances {
        /// This is the table to use, or to make. By default it is one in the cache.
        table: Option<PathBuf>,
    },
}

/// One answer about a position. There is no roll before a give.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// This move is legal.
    Move {
        /// The roll that allows it.
        roll: Option<Roll>,
        /// The move.
        mv: Move,
        /// The position that it leads to.
        after: Position,
    },
    /// The strategy plays this move.
    Choice {
        /// The roll that it was given.
        roll: Option<Roll>,
        /// The move.
        mv: Move,
    },
    /// The strategy gives a legal move this score.
    Score {
        /// The roll that allows the move.
        roll: Option<Roll>,
        /// The move.
        mv: Move,
        /// Higher is better. A pass has no score.
        score: Option<f64>,
        /// Whether the strategy plays it.
        is_chosen: bool,
    },
    /// One term of a formula adds this to a move's score.
    Term {
        /// The roll that allows the move.
        roll: Option<Roll>,
        /// The move.
        mv: Move,
        /// The name of the term's parameter, or else its text.
        term: &'static str,
        /// The values of a move's terms add up to its score.
        value: f64,
    },
    /// The roller wins with this chance.
    Chance(f64),
}

/// All the answers to a [`Question`]. They print as a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answers {
    /// Each comes with the index of its position.
    pub answers: Vec<(usize, Answer)>,
    pub(crate) lines: Vec<Vec<String>>,
}

/// It is given each answer in turn, with the index of its position.
type Sink<'a> = &'a mut dyn FnMut(usize, Answer) -> Result<()>;

impl Question {
    /// Gives all the answers at once.
    pub fn answer(&self, positions: &Positions, options: &Options) -> Result<Results<Answers>> {
        let header = self.header();
        let mut answers = Vec::new();
        let mut rows = Vec::new();
        let mut lines = vec![header.iter().map(|&name| name.to_owned()).collect()];
        self.ask(positions, options, true, &mut |index, answer| {
            let cells = answer.cells(positions, index);
            answers.push((index, answer));
            lines.push(cells.iter().map(Datum::to_string).collect());
            let named = header.iter().zip(cells);
            rows.push(named.fold(Row::default(), |row, (&name, cell)| row.with(name, cell)));
            Ok(())
        })?;
        Ok(Results { value: Answers { answers, lines }, rows, file: None, took_stdout: false })
    }

    /// Prints the answers to standard output as CSV, as it goes. That needs no memory for them.
    pub fn print(&self, positions: &Positions, options: &Options) -> Result<()> {
        const BUFFER_BYTES: usize = 1 << 16;
        let print = |csv: Vec<u8>| files::write_whole(Path::new("-"), &csv);
        let mut csv = Vec::new();
        append_rows(&mut csv, [self.header()]);
        // On a terminal, the rows themselves show the progress.
        let shows_progress = !std::io::stdout().is_terminal();
        self.ask(positions, options, shows_progress, &mut |index, answer| {
            append_rows(&mut csv, [answer.cells(positions, index).iter().map(Datum::to_string)]);
            if csv.len() > BUFFER_BYTES { print(std::mem::take(&mut csv)) } else { Ok(()) }
        })?;
        print(csv)
    }

    fn ask(
        &self,
        positions: &Positions,
        options: &Options,
        shows_progress: bool,
        sink: Sink,
    ) -> Result<()> {
        let work = options.work()?;
        let batches = Batches { count: positions.listed.len(), shows_progress, work: &work };
        match self {
            Self::Moves => {
                batches.each(1, sink, &mut |indices| Ok(moves(positions, indices.start)))
            }
            Self::Choices { strategy, seed, scores } => {
                let spec = options.catalogue().spec(strategy)?;
                choices::ask(&spec, *seed, *scores, positions, &batches, sink)
            }
            Self::Terms { strategy, seed } => {
                terms::ask(&options.catalogue().spec(strategy)?, *seed, positions, &batches, sink)
            }
            Self::Chances { table } => {
                let wins = exact::chances(positions, table.as_deref(), &work)?;
                let chance = |index: usize| vec![(index, Answer::Chance(wins[index]))];
                batches.each(1, sink, &mut |indices| Ok(chance(indices.start)))
            }
        }
    }
}

/// Goes through the positions a few at a time, and shows its progress.
struct Batches<'a> {
    count: usize,
    shows_progress: bool,
    work: &'a Work,
}

/// It answers for the positions with these indices.
type Answerer<'a> = &'a mut dyn FnMut(Range<usize>) -> Result<Vec<(usize, Answer)>>;

impl Batches<'_> {
    fn each(&self, size: usize, sink: Sink, answerer: Answerer) -> Result<()> {
        let Self { count, shows_progress, work } = *self;
        let _writing = shows_progress.then(|| work.begin(Phase::Writing, Some(count as u64), 0));
        for first in (0..count).step_by(size) {
            let indices = first..count.min(first + size);
            let answers = answerer(indices.clone())?;
            work.check_cancel()?;
            work.advance(indices.len() as u64);
            answers.into_iter().try_for_each(|(index, answer)| sink(index, answer))?;
        }
        Ok(())
    }
}

fn moves(positions: &Positions, index: usize) -> Vec<(usize, Answer)> {
    let (game, position) = positions.get(index);
    let mut answers = Vec::new();
    for (roll, moves) in game.choices(position) {
        for &mv in moves.iter() {
            answers.push((index, Answer::Move { roll, mv, after: game.after(position, mv) }));
        }
    }
    answers
}
