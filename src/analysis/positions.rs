//! A list of positions, such as a file with one on each line.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use crate::error::{Result, ensure, quote};
use crate::eval::Chances;
use crate::game::{Game, Position};
use crate::lab::{Conditions, Options};
use crate::store::{paths, read_text};
use crate::system::{Phase, Work};

const MAX_MEGABYTES: u64 = 1024;
/// Positions in one call of an evaluator.
const AT_ONCE: usize = 8192;

/// Positions, all checked, with each game that they belong to.
#[derive(Default)]
pub struct Positions {
    pub(super) games: Vec<Arc<Game>>,
    /// Each comes with the index of its game.
    pub(super) listed: Vec<(usize, Position)>,
}

impl Positions {
    /// Reads a file with one position on each line. With no file, it has the start of the conditions' game.
    pub fn read(file: Option<&Path>, conditions: &Conditions, options: &Options) -> Result<Self> {
        let work = options.work()?;
        let mut positions = Self::default();
        let Some(path) = file else {
            let game = conditions.game()?;
            positions.push(&game, game.start());
            return Ok(positions);
        };
        let _reading = work.busy(Phase::Reading);
        let text = read_text(path, MAX_MEGABYTES)?;
        let source = if paths::is_dash(path) {
            "standard input".into()
        } else {
            format!("`{}`", path.display())
        };
        for (number, word) in position_lines(&text, &work) {
            work.check_cancel()?;
            positions
                .push_text(word, conditions)
                .map_err(|error| error.within(format!("{source}, line {number}")))?;
        }
        ensure!(
            !positions.listed.is_empty(),
            "{source} holds no positions: write one on each line, such as `0:b.b.5.h4/3:b.b.40.c@3`"
        );
        Ok(positions)
    }

    /// Adds a position of this game.
    pub fn push(&mut self, game: &Game, position: Position) {
        let index = self.games.iter().position(|known| **known == *game).unwrap_or_else(|| {
            self.games.push(Arc::new(game.clone()));
            self.games.len() - 1
        });
        self.listed.push((index, position));
    }

    /// Adds one under the rules and the teams of the conditions.
    pub fn push_text(&mut self, text: &str, conditions: &Conditions) -> Result<()> {
        let rules = &conditions.rules;
        let team_size = conditions.team_size.unwrap_or(1);
        let arms = Game::arms_in(text)?;
        let fits = |game: &Arc<Game>| {
            (game.arms(), game.team_size(), game.rules()) == (&*arms, team_size, rules)
        };
        match self.games.iter().position(fits) {
            Some(index) => self.listed.push((index, self.games[index].parse_position(text)?)),
            None => Game::at_position(rules, team_size, text)
                .map(|(game, position)| self.push(&game, position))?,
        }
        Ok(())
    }

    /// Each side's chance by the evaluator of this name, a row for each position, and the length of a row.
    /// A row begins with side 0, or `from_mover` with the mover's.
    pub fn evaluate(
        &self,
        eval: &str,
        from_mover: bool,
        options: &Options,
    ) -> Result<(Vec<f64>, usize)> {
        let work = options.work()?;
        let sides = self.common("sides", Game::sides)?;
        let mut cells = vec![0.0; self.listed.len() * sides];
        for (index, game) in self.games.iter().enumerate() {
            let judge = options
                .catalogue()
                .evaluator(eval)
                .and_then(|it| it.build(game, &work))
                .map_err(|error| error.in_setting("eval"))?;
            let own = self
                .listed
                .iter()
                .zip(cells.chunks_mut(sides))
                .filter(|((game, _), _)| *game == index);
            let (positions, rows): (Vec<Position>, Vec<_>) =
                own.map(|((_, position), row)| (*position, row)).unzip();
            let judged = |positions: &[Position]| {
                let mut chances: Vec<Chances> = Vec::new();
                judge.evaluator.evaluate(positions, &mut chances);
                work.check_cancel().map(|()| chances)
            };
            let parts: Vec<_> = match positions.len() > AT_ONCE {
                true => work
                    .thread_pool()?
                    .install(|| positions.par_chunks(AT_ONCE).map(judged).collect::<Result<_>>())?,
                false => vec![judged(&positions)?],
            };
            for ((row, chances), position) in
                rows.into_iter().zip(parts.iter().flatten()).zip(&positions)
            {
                row.iter_mut().enumerate().for_each(|(side, cell)| *cell = chances.fraction(side));
                row.rotate_left(if from_mover { game.side_of(position.mover()) } else { 0 });
            }
        }
        Ok((cells, sides))
    }

    /// Each position with its game, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = (&Game, &Position)> {
        (0..self.listed.len()).map(|index| self.get(index))
    }

    pub(super) fn get(&self, index: usize) -> (&Game, &Position) {
        let (game, position) = &self.listed[index];
        (&self.games[*game], position)
    }

    /// The length of a row, which all the games must agree on. With none, that of the default game.
    pub(crate) fn common(&self, unit: &str, length: impl Fn(&Game) -> usize) -> Result<usize> {
        let Some(first) = self.games.first().map(|game| length(game)) else {
            return Conditions::default().game().map(|game| length(&game));
        };
        for other in self.games.iter().map(|game| length(game)) {
            ensure!(
                other == first,
                "some of the positions have {first} {unit} and some {other}: give one kind at a time"
            );
        }
        Ok(first)
    }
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
