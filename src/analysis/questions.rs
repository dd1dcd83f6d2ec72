//! What can be asked about each of some positions. The answers are rows.

use std::io::IsTerminal;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Positions;
use crate::engine::{Contest, Referee};
use crate::error::{Result, bad_input, ensure, quote};
use crate::game::dice::{Key, Purpose};
use crate::game::{Game, Kind, Position, Roll};
use crate::lab::{Options, Results};
use crate::solver::Table;
use crate::store::outputs::check_ending;
use crate::store::sheet::{Datum, Row, append_rows, column};
use crate::store::{files, paths};
use crate::strategy::{Decision, Stream};
use crate::system::{Phase, Work};

/// A question about each position.
pub enum Question {
    /// Every legal move, for all six rolls.
    Moves,
    /// A strategy's move for each roll.
    Choices {
        /// Its spec.
        strategy: String,
        /// Fixes its random numbers.
        seed: u64,
        /// Whether to list every move, with what the strategy makes of it.
        scores: bool,
    },
    /// The roller's exact chance.
    Chances {
        /// The table to use, or to make. By default one in the cache.
        table: Option<PathBuf>,
    },
}

/// The answers, which print as a table.
pub struct Answers {
    pub(crate) lines: Vec<Vec<String>>,
}

/// The cells that follow the position's text.
type Cells = Vec<Datum>;

/// Gives the rows of each of the positions with these numbers.
type Answer<'a> = dyn FnMut(Range<usize>) -> Result<Vec<Vec<Cells>>> + 'a;

impl Question {
    /// Prints CSV as it goes.
    pub(crate) fn print(&self, positions: &Positions, options: &Options) -> Result<()> {
        const BUFFER_BYTES: usize = 1 << 16;
        let print = |csv: Vec<u8>| files::write_whole(Path::new("-"), &csv);
        let mut csv = Vec::new();
        append_rows(&mut csv, [self.header()]);
        // On a terminal, the rows themselves show the progress.
        self.ask(positions, options, !std::io::stdout().is_terminal(), &mut |row| {
            append_rows(&mut csv, [row.iter().map(Datum::to_string)]);
            if csv.len() > BUFFER_BYTES { print(std::mem::take(&mut csv)) } else { Ok(()) }
        })?;
        print(csv)
    }

    /// All the rows at once.
    pub fn answer(&self, positions: &Positions, options: &Options) -> Result<Results<Answers>> {
        let mut rows = Vec::new();
        let mut lines = vec![self.header().iter().map(|&it| it.to_owned()).collect()];
        self.ask(positions, options, true, &mut |cells| {
            lines.push(cells.iter().map(Datum::to_string).collect());
            rows.push(
                self.header()
                    .iter()
                    .zip(cells)
                    .fold(Row::default(), |row, (&name, cell)| row.with(name, cell)),
            );
            Ok(())
        })?;
        Ok(Results { value: Answers { lines }, rows, file: None, took_stdout: false })
    }

    fn header(&self) -> &'static [&'static str] {
        use column::{MOVE, POSITION, ROLL};
        match self {
            Self::Moves => &[POSITION, ROLL, MOVE, "after"],
            Self::Choices { scores: false, .. } => &[POSITION, ROLL, MOVE],
            Self::Choices { scores: true, .. } => &[POSITION, ROLL, MOVE, "score", "chosen"],
            Self::Chances { .. } => &[POSITION, "win"],
        }
    }

    fn ask(
        &self,
        positions: &Positions,
        options: &Options,
        shows_progress: bool,
        take: &mut dyn FnMut(Cells) -> Result<()>,
    ) -> Result<()> {
        let work = &options.work()?;
        let Positions { games, listed } = positions;
        let mut each = |at_once: usize, answer: &mut Answer| {
            let _writing =
                shows_progress.then(|| work.begin(Phase::Writing, Some(listed.len() as u64), 0));
            for (first, part) in (0..).step_by(at_once).zip(listed.chunks(at_once)) {
                let answers = answer(first..first + part.len())?;
                work.check_cancel()?;
                work.advance(part.len() as u64);
                for ((index, position), rows) in part.iter().zip(answers) {
                    let text = games[*index].position_text(position);
                    rows.into_iter()
                        .try_for_each(|row| take([vec![text.clone().into()], row].concat()))?;
                }
            }
            Ok(())
        };
        match self {
            Self::Moves => each(1, &mut |part| {
                Ok(listed[part]
                    .iter()
                    .map(|(index, position)| moves(&games[*index], position))
                    .collect())
            }),
            Self::Choices { strategy, seed, scores } => {
                let spec = options.catalogue().spec(strategy)?;
                let preparing = work.busy(Phase::Preparing);
                let alone = |game: &Arc<Game>| Contest::alone(&spec, game.clone(), work);
                let contests = games.iter().map(alone).collect::<Result<Vec<_>>>()?;
                let referees = contests.iter().map(|contest| Referee::new(contest, work));
                let mut referees = referees.collect::<Result<Vec<_>>>()?;
                drop(preparing);
                let key = Key::new(*seed, Purpose::Bots);
                let at_once = contests
                    .iter()
                    .flat_map(Contest::players)
                    .map(|it| it.batch_size)
                    .fold(1, usize::max);
                each(at_once, &mut |part| {
                    let mut answers = vec![Vec::new(); part.len()];
                    for (index, referee) in referees.iter_mut().enumerate() {
                        let own = part.clone().filter(|&number| listed[number].0 == index);
                        let asked = own.map(|number| (number, &listed[number].1));
                        for (number, row) in choices(referee, asked, key, at_once, *scores)? {
                            answers[number - part.start].push(row);
                        }
                    }
                    Ok(answers)
                })
            }
            Self::Chances { table } => {
                let wins = exact_chances(positions, table.as_deref(), work)?;
                each(1, &mut |part| {
                    Ok(wins[part].iter().map(|&win| vec![vec![win.into()]]).collect())
                })
            }
        }
    }
}

fn pips(roll: Option<Roll>) -> Datum {
    roll.map(|roll| u64::from(roll.pips())).into()
}

fn moves(game: &Game, position: &Position) -> Vec<Cells> {
    let mut rows = Vec::new();
    for (roll, moves) in game.choices(position) {
        let after = |mv| game.position_text(&game.after(position, mv));
        rows.extend(
            moves.iter().map(|&mv| vec![pips(roll), game.move_text(mv).into(), after(mv).into()]),
        );
    }
    rows
}

/// The rows for all rolls of these positions, each with its position's number.
fn choices<'a>(
    referee: &mut Referee,
    positions: impl Iterator<Item = (usize, &'a Position)>,
    key: Key,
    at_once: usize,
    scores: bool,
) -> Result<Vec<(usize, Cells)>> {
    let contest = referee.contest;
    let cancelled = referee.cancelled;
    let mut rolled = Vec::new();
    let game = &*contest.game;
    for (number, position) in positions {
        for (rolls, (roll, moves)) in (0..).zip(game.choices(position)) {
            rolled.push((
                number,
                position,
                roll,
                moves,
                Stream { key: key.child(number as u64), rolls },
            ));
        }
    }
    let decisions: Vec<_> = rolled
        .iter()
        .map(|&(_, position, roll, ref moves, stream)| Decision {
            game,
            position,
            roll,
            moves,
            stream,
            cancelled,
        })
        .collect();
    let unforced: Vec<_> = decisions.iter().copied().filter(|it| it.moves.len() > 1).collect();
    let mut answers = Vec::new();
    for part in unforced.chunks(at_once) {
        answers.extend(referee.require_many(part)?);
    }
    let mut all_scores = Vec::new();
    for part in decisions.chunks(at_once).filter(|_| scores) {
        let wanted: usize = part.iter().map(|it| it.moves.len()).sum();
        all_scores.extend(
            referee.scores_of_many(part)?.filter(|all| all.len() == wanted).ok_or_else(|| {
                bad_input!("{} does not score moves", quote(&contest.entrants[0].label))
                    .in_setting("scores")
            })?,
        );
    }
    let mut answers = answers.into_iter();
    let mut all_scores = all_scores.into_iter();
    let mut rows = Vec::new();
    for (number, _, roll, moves, _) in &rolled {
        let chosen = if moves.len() > 1 { answers.next() } else { None }.unwrap_or(moves[0]);
        let cells = |mv| vec![pips(*roll), game.move_text(mv).into()];
        rows.extend((!scores).then(|| (*number, cells(chosen))));
        for (&mv, score) in moves.iter().zip(&mut all_scores) {
            let score = if mv.kind() == Kind::Pass {
                Datum::Empty
            } else {
                Datum::Score(score as f32 + 0.0)
            };
            rows.push((*number, [cells(mv), vec![score, u64::from(mv == chosen).into()]].concat()));
        }
    }
    Ok(rows)
}

fn exact_chances(
    Positions { games, listed }: &Positions,
    file: Option<&Path>,
    work: &Work,
) -> Result<Vec<f64>> {
    games.iter().try_for_each(|game| Table::check_size(game))?;
    ensure!(!file.is_some_and(paths::is_stream), "a table needs a file of its own: name one");
    file.filter(|path| !path.exists()).map_or(Ok(()), |path| check_ending(path, "table"))?;
    if let Some(other) = file.and(games.iter().find(|it| !Table::serves_both(&games[0], it))) {
        let arms = games[0].arms();
        let others = other.arms();
        return Err(bad_input!(
            "arms {arms:?} and {others:?} need a table each: name none, or split the positions"
        ));
    }
    // Game by game, so that one table is in memory at a time.
    let mut wins = vec![0.0; listed.len()];
    for (index, game) in games.iter().enumerate() {
        let table = Table::load_or_solve(game, file, work)?;
        for (win, (_, position)) in wins.iter_mut().zip(listed).filter(|it| it.1.0 == index) {
            *win = table.win(position);
        }
    }
    Ok(wins)
}
