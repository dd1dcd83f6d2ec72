//! A study that has been checked and is ready to play.

use std::path::PathBuf;

use super::record_files::RecordFiles;
use super::records::RECORD_COLUMNS;
use super::state::Counts;
use super::stop::Stop;
use super::{Cell, Form, Heading, MAX_GAMES, Study, Until};
use crate::engine::Contest;
use crate::error::{Result, ensure};
use crate::lab::cost::Ledger;
use crate::lab::driver::Content;
use crate::lab::{Match, Options};
use crate::store::files::Digest;
use crate::strategy::Catalogue;
use crate::system::Work;

const DEFAULT_GAMES: u64 = 10_000;

pub(crate) struct Plan<'a> {
    pub study: Study,
    /// They are listed by cell and then by table. Thousands of built contests would fill the memory.
    pub matches: Vec<Vec<Match>>,
    pub options: &'a Options,
    pub catalogue: Catalogue,
    pub work: Work,
    /// A result that the user has not named gets this in its name.
    pub title: String,
    pub is_resumed: bool,
    /// Whether the cells that are added get [measures](super::Measures).
    pub is_measured: bool,
    /// It finds the costs of a league or an experiment.
    pub ledger: Ledger,
    /// A league may write the rows of each table to this file.
    pub tables: Option<PathBuf>,
    pub(super) records: RecordFiles,
    /// The cell with this index is the next to play.
    pub(super) next_cell: usize,
}

/// The whole blocks that hold at least this many games. A note says if that is more.
pub(crate) fn blocks_for(contest: &Contest, games: u64, work: &Work) -> Result<u64> {
    ensure!(in "games", (1..=MAX_GAMES).contains(&games), "cannot play `{games}`: ask for 1 to {MAX_GAMES}");
    let block = contest.games_per_block();
    let whole = games.next_multiple_of(block);
    if whole != games && games != MAX_GAMES {
        work.note(format!("{games} games are rounded up to {whole}, whole blocks of {block}"));
    }
    Ok(whole / block)
}

impl<'a> Plan<'a> {
    /// A plan with no cells yet.
    pub fn new(form: Form, options: &'a Options, catalogue: &Catalogue, work: &Work) -> Self {
        let records = options.named_files().records;
        let study = Study {
            form,
            shard: options.shard,
            cells: Vec::new(),
            records: records.map(|path| path.map(|_| Digest::default())),
            record_columns: RECORD_COLUMNS,
            defaults: Some(catalogue.defaults),
            signatures: Vec::new(),
        };
        Self {
            study,
            matches: Vec::new(),
            options,
            catalogue: catalogue.clone(),
            work: work.clone(),
            title: String::new(),
            is_resumed: false,
            is_measured: false,
            ledger: Ledger::default(),
            tables: None,
            records: RecordFiles::default(),
            next_cell: 0,
        }
    }

    /// The labels at its first table, for a title.
    pub fn labels(&self) -> String {
        self.study.cells[0].headings[0].labels.join("-")
    }

    /// The typed result, and the study's own rows.
    pub fn conclude<T>(self, result: impl FnOnce(Study) -> T) -> (T, Content) {
        let rows = self.study.with_shard(self.study.rows());
        (result(self.study), Content::Rows(rows))
    }

    /// Adds a cell. Its bots are built once here, so that any mistake shows before a game is played.
    ///
    /// `games` is its length, or the most if it may stop earlier. `luck` names an evaluator.
    pub fn add(
        &mut self,
        matches: Vec<Match>,
        games: Option<u64>,
        until: Until,
        luck: Option<&str>,
    ) -> Result<&mut Cell> {
        let work = &self.work;
        let is_fixed = until == Until::LastBlock;
        work.check_cancel()?;
        ensure!(in "shard", is_fixed || self.study.shard.is_none(), "a run that decides its own length cannot be cut: use a fixed number of games");
        let contests: Vec<Contest> =
            matches.iter().map(|it| it.contest(work)).collect::<Result<_>>()?;
        let judge = luck.map(|name| self.catalogue.evaluator(name)?.build(&contests[0].game, work));
        let luck = judge.transpose().map_err(|error| error.in_setting("luck"))?.map(|it| it.name);
        let games = games.unwrap_or(if is_fixed { DEFAULT_GAMES } else { MAX_GAMES });
        let stop = Stop { max_blocks: blocks_for(&contests[0], games, work)?, until };

        let headings: Vec<Heading> = contests.iter().map(Heading::of).collect();
        let counts = Counts::new(
            &headings,
            luck.is_some(),
            until,
            self.options.board_records.is_some(),
            self.is_measured,
        );
        self.study.cells.push(Cell {
            headings,
            factors: Vec::new(),
            by_seat: false,
            luck,
            stop,
            counts,
            costs: Vec::new(),
        });
        self.matches.push(matches);
        Ok(&mut self.study.cells[self.matches.len() - 1])
    }
}
