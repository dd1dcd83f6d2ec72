//! A file of positions, one on each line, and CSV answers about them.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;

use crate::engine::{Contest, Referee};
use crate::error::{Error, Result, bad_input, ensure, quote};
use crate::game::dice::{Key, Purpose};
use crate::game::{Game, Kind, Position, Roll};
use crate::lab::files::check_ending;
use crate::lab::sheet::{Datum, append_rows};
use crate::lab::{Conditions, Options};
use crate::solver::Table;
use crate::strategy::{Decision, Spec, Stream};
use crate::system::{Phase, Work, files, paths, read_text};

const MAX_MEGABYTES: u64 = 1024;

/// Positions, all checked, with a game for each set of arms that they use.
pub(crate) struct Positions {
    games: Vec<Arc<Game>>,
    /// With the index of each one's game.
    listed: Vec<(usize, Position)>,
    work: Work,
}

impl Positions {
    /// With no file, the start of the conditions' game.
    pub fn read(file: Option<&Path>, conditions: &Conditions, options: &Options) -> Result<Self> {
        let (work, mut games, mut listed) = (options.work()?, Vec::new(), Vec::new());
        let Some(path) = file else {
            let game = conditions.game()?;
            return Ok(Self { listed: vec![(0, game.start())], games: vec![game.into()], work });
        };
        let _reading = work.busy(Phase::Reading);
        let (text, mut game_of_arms) = (read_text(path, MAX_MEGABYTES)?, BTreeMap::new());
        let source = if paths::is_dash(path) {
            "standard input".into()
        } else {
            format!("`{}`", path.display())
        };
        let mut read = |word: &str| {
            let arms = Game::arms_in(word)?;
            if !game_of_arms.contains_key(&arms) {
                game_of_arms.insert(arms.clone(), games.len());
                games.push(Arc::new(
                    Game::at_position(&conditions.rules, conditions.team_size.unwrap_or(1), word)?
                        .0,
                ));
            }
            listed.push((game_of_arms[&arms], games[game_of_arms[&arms]].parse_position(word)?));
            work.check_cancel()
        };
        for (number, word) in position_lines(&text, &work) {
            read(word).map_err(|error| error.within(format!("{source}, line {number}")))?;
        }
        ensure!(
            !listed.is_empty(),
            "{source} holds no positions: write one on each line, such as `0:b.b.5.h4/3:b.b.40.c@3`"
        );
        Ok(Self { games, listed, work })
    }

    /// Prints the rows that `answer` gives for each position, its number and the index of its game.
    fn print(
        &self,
        header: &[&str],
        mut answer: impl FnMut(usize, usize, &Position) -> Result<Vec<Vec<String>>>,
    ) -> Result<()> {
        const BUFFER_BYTES: usize = 1 << 16;
        let (mut csv, print) =
            (Vec::new(), |csv: Vec<u8>| files::write_whole(Path::new("-"), &csv));
        // On a terminal, the rows themselves show the progress.
        let total = Some(self.listed.len() as u64);
        let _writing =
            (!std::io::stdout().is_terminal()).then(|| self.work.begin(Phase::Writing, total, 0));
        append_rows(&mut csv, [["position"].iter().chain(header)]);
        for (number, (index, position)) in self.listed.iter().enumerate() {
            self.work.check_cancel()?;
            self.work.advance(1);
            let (text, rows) =
                (self.games[*index].position_text(position), answer(number, *index, position)?);
            append_rows(&mut csv, rows.iter().map(|row| [&text].into_iter().chain(row)));
            if csv.len() > BUFFER_BYTES {
                print(std::mem::take(&mut csv))?;
            }
        }
        print(csv)
    }

    /// Every legal move, for all six rolls.
    pub fn print_moves(&self) -> Result<()> {
        self.print(&["roll", "move", "after"], |_, index, position| {
            let (game, mut rows) = (&self.games[index], Vec::new());
            for (roll, moves) in game.choices(position) {
                let after = |mv| game.position_text(&game.after(position, mv));
                rows.extend(
                    moves.iter().map(|&mv| vec![roll_text(roll), game.move_text(mv), after(mv)]),
                );
            }
            Ok(rows)
        })
    }

    /// A strategy's move for each roll, or with `scores` what it makes of every move.
    pub fn print_choices(&self, spec: &Spec, seed: u64, scores: bool) -> Result<()> {
        let preparing = self.work.busy(Phase::Preparing);
        let alone = |game: &Arc<Game>| Contest::alone(spec, game.clone(), &self.work);
        let contests = self.games.iter().map(alone).collect::<Result<Vec<_>>>()?;
        let referees = contests.iter().map(|contest| Referee::new(contest, &self.work));
        let mut referees = referees.collect::<Result<Vec<_>>>()?;
        drop(preparing);
        let header: &[&str] =
            if scores { &["roll", "move", "score", "chosen"] } else { &["roll", "move"] };
        self.print(header, |number, index, position| {
            let (game, referee) = (&*self.games[index], &mut referees[index]);
            let (key, cancelled) =
                (Key::new(seed, Purpose::Bots).child(number as u64), referee.cancelled);
            let mut rows = Vec::new();
            for (rolls, (roll, moves)) in (0..).zip(game.choices(position)) {
                let decision = Decision {
                    game,
                    position,
                    roll,
                    moves: &moves,
                    stream: Stream { key, rolls },
                    cancelled,
                };
                let chosen =
                    if let [only] = *moves { Ok(only) } else { referee.require(&decision) };
                let blame = |error: Error| {
                    error.within(format!("the strategy has no move in {}", decision.text()))
                };
                let chosen = chosen.map_err(blame)?;
                if !scores {
                    rows.push(vec![roll_text(roll), game.move_text(chosen)]);
                    continue;
                }
                let scores = referee.scores(&decision)?.filter(|all| all.len() == moves.len());
                let unscored = || {
                    bad_input!("{} does not score moves", quote(&spec.label)).in_setting("scores")
                };
                for (&mv, score) in moves.iter().zip(scores.ok_or_else(unscored)?) {
                    let score = if mv.kind() == Kind::Pass {
                        String::new()
                    } else {
                        (score as f32 + 0.0).to_string()
                    };
                    rows.push(vec![
                        roll_text(roll),
                        game.move_text(mv),
                        score,
                        u8::from(mv == chosen).to_string(),
                    ]);
                }
            }
            Ok(rows)
        })
    }

    /// The roller's exact chance, from the table in `file`, or else one in the cache.
    pub fn print_chances(&self, file: Option<&Path>) -> Result<()> {
        self.games.iter().try_for_each(|game| Table::check_size(game))?;
        ensure!(!file.is_some_and(paths::is_stream), "a table needs a file of its own: name one");
        file.filter(|path| !path.exists()).map_or(Ok(()), |path| check_ending(path, "table"))?;
        if let Some(other) =
            file.and(self.games.iter().find(|it| !Table::serves_both(&self.games[0], it)))
        {
            let (arms, others) = (self.games[0].arms(), other.arms());
            return Err(bad_input!(
                "arms {arms:?} and {others:?} need a table each: name none, or split the positions"
            ));
        }
        // Game by game, so that one table is in memory at a time.
        let mut wins = vec![0.0; self.listed.len()];
        for (index, game) in self.games.iter().enumerate() {
            let table = Table::load_or_solve(game, file, &self.work)?;
            for (win, (_, position)) in
                wins.iter_mut().zip(&self.listed).filter(|it| it.1.0 == index)
            {
                *win = table.win(position);
            }
        }
        self.print(&["win"], |number, _, _| Ok(vec![vec![Datum::Real(wins[number]).to_string()]]))
    }
}

fn roll_text(roll: Option<Roll>) -> String {
    roll.map_or(String::new(), |roll| roll.to_string())
}

/// The numbered lines that should be positions, bare of what a spreadsheet puts round a cell.
fn position_lines<'a>(text: &'a str, work: &Work) -> Vec<(usize, &'a str)> {
    let is_padding =
        |letter: char| letter.is_whitespace() || matches!(letter, '"' | ',' | ';' | '\u{feff}');
    let lines = (1..).zip(text.lines().map(|line| line.trim_matches(is_padding)));
    let mut lines: Vec<_> =
        lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).collect();
    // A title is words. Anything with a position's punctuation is a position, however mistyped.
    let is_title =
        |line: &str| !line.contains('@') && !line.starts_with(|first: char| first.is_ascii_digit());
    let titles = lines.iter().take_while(|(_, line)| is_title(line)).count();
    if titles < lines.len() {
        for (number, line) in
            lines.drain(..titles).filter(|(_, line)| !line.eq_ignore_ascii_case("position"))
        {
            work.note(format!("line {number}, {}, is taken as a title", quote(line)));
        }
    }
    lines
}
