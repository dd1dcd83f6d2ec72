//! A file of positions, one on each line, and a CSV file of answers about them.

use std::collections::BTreeMap;
use std::io::{self, BufWriter};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::args::RulesArgs;
use super::console;
use super::output::stdout_error;
use crate::error::{Result, ensure};
use crate::files;
use crate::game::{Game, Position};
use crate::sheet::Sheet;

const MOST_MEGABYTES: u64 = 1024;

#[derive(Args)]
pub(super) struct PositionsArgs {
    /// A file with one position on each line, or - for standard input
    #[arg(long, value_name = "FILE|-")]
    pub positions: PathBuf,
    #[command(flatten)]
    pub rules: RulesArgs,
}

/// Positions, all checked, with a game for each set of arms that they use.
pub(super) struct Positions {
    pub games: Vec<Arc<Game>>,
    /// With the index of each one's game.
    pub listed: Vec<(usize, Position)>,
}

impl PositionsArgs {
    pub fn read(&self) -> Result<Positions> {
        let (rules, team_size) = (self.rules.rules()?, self.rules.team_size.unwrap_or(1));
        let text = files::read_text(&self.positions, MOST_MEGABYTES)?;
        let source = if files::is_standard_stream(&self.positions) {
            "standard input".into()
        } else {
            format!("`{}`", self.positions.display())
        };
        let (mut positions, mut game_of_arms) =
            (Positions { games: Vec::new(), listed: Vec::new() }, BTreeMap::new());
        let mut read = |word: &str| {
            let arms = Game::arms_in(word)?;
            if !game_of_arms.contains_key(&arms) {
                game_of_arms.insert(arms.clone(), positions.games.len());
                positions.games.push(Arc::new(Game::at_position(&rules, team_size, word)?.0));
            }
            let index = game_of_arms[&arms];
            positions.listed.push((index, positions.games[index].parse_position(word)?));
            Ok(())
        };
        for (number, word) in position_lines(&text) {
            read(word)
                .map_err(|error: crate::Error| error.within(format!("{source}, line {number}")))?;
        }
        ensure!(
            !positions.listed.is_empty(),
            "{source} holds no positions: write one on each line, such as `0:b.b.5.h4/3:b.b.40.c@3`"
        );
        Ok(positions)
    }
}

/// The numbered lines that should be positions, bare of what a spreadsheet puts round a cell.
fn position_lines(text: &str) -> Vec<(usize, &str)> {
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
            console::note(&format!(
                "line {number}, {}, is taken as a title",
                crate::error::quote(line)
            ));
        }
    }
    lines
}

/// A CSV file on standard output.
pub(super) struct Answers(Sheet<BufWriter<io::Stdout>>);

impl Answers {
    pub fn new(header: &[&str]) -> Result<Self> {
        Sheet::new(BufWriter::new(io::stdout()), header).map(Self).map_err(stdout_error)
    }

    pub fn row(&mut self, cells: &[&str]) -> Result<()> {
        self.0.row(cells).map_err(stdout_error)
    }

    pub fn finish(self) -> Result<()> {
        self.0.finish().and_then(|mut stdout| io::Write::flush(&mut stdout)).map_err(stdout_error)
    }
}
