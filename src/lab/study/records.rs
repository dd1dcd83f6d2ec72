//! A row for each game, and a row for each decision.

use super::Study;
use crate::engine::{Contest, Deal, Entrant, Outcome, Ply};
use crate::game::MAX_ARMS;
use crate::store::sheet::{append_rows, column};

/// A column's name, and how its cell is made from a game and a part of it.
type Column<Part> = (&'static str, fn(&PlayedGame, Part) -> String);

/// Both files begin with these.
const KEY_COLUMNS: [Column<()>; 3] = [
    (column::CELL, |it, ()| it.table.to_string()),
    (column::SEED, |it, ()| it.contest.seed.to_string()),
    (column::GAME, |it, ()| it.number.to_string()),
];
const GAME_COLUMNS: [Column<()>; 5] = [
    ("block", |it, ()| it.block().to_string()),
    (column::WINNER, |it, ()| it.label(it.outcome.winner)),
    (column::WINNER_ARM, |it, ()| it.winner_arm()),
    (column::ROLLS, |it, ()| it.outcome.rolls.to_string()),
    ("forfeited", |it, ()| it.label(it.outcome.fault)),
];
/// Each arm has these. The last is only for teams.
const ARM_COLUMNS: [Column<usize>; 4] = [
    (column::STRATEGY, |it, arm| it.entrant(it.side(arm)).label.clone()),
    (column::CAPTURES, |it, arm| it.outcome.captures[it.side(arm)].to_string()),
    (column::SHORTCUTS, |it, arm| it.outcome.shortcuts[it.side(arm)].to_string()),
    ("player", |it, arm| it.player(arm)),
];
const DECISION_COLUMNS: [Column<Ply>; 8] = [
    (column::STRATEGY, |it, ply| it.player(ply.position.mover())),
    (column::ARM, |_, ply| ply.position.mover().to_string()),
    (column::POSITION, |it, ply| it.contest.game.position_text(&ply.position)),
    (column::ROLL, |_, ply| text(ply.roll)),
    (column::MOVE, |it, ply| text(ply.chosen.map(|mv| it.contest.game.move_text(mv)))),
    (column::CHOICES, |_, ply| ply.choices.to_string()),
    (column::WINNER_ARM, |it, _| it.winner_arm()),
    (column::WON, |it, ply| {
        text(
            it.outcome
                .winner
                .map(|side| u8::from(usize::from(side) == it.side(ply.position.mover()))),
        )
    }),
];

/// The edition of the columns. Records that are resumed keep the one that they began with.
pub(super) const RECORD_COLUMNS: u32 = 1;
/// For each edition, this has the columns that it added at the end of each file.
const ADDED_COLUMNS: [[Column<()>; 2]; RECORD_COLUMNS as usize] = [[
    ("fault", |it, ()| text(it.outcome.fault.map(|_| it.outcome.fault_kind))),
    ("block", |it, ()| it.block().to_string()),
]];

fn names<Part>(columns: &[Column<Part>]) -> impl Iterator<Item = String> {
    columns.iter().map(|(name, _)| (*name).to_owned())
}

/// One finished game.
pub(super) struct PlayedGame<'a> {
    pub table: usize,
    pub contest: &'a Contest,
    pub number: u64,
    pub deal: Deal,
    pub outcome: &'a Outcome,
    pub decisions: &'a [Ply],
}

impl PlayedGame<'_> {
    fn entrant(&self, side: usize) -> &Entrant {
        &self.contest.entrants[usize::from(self.deal.entrants[side])]
    }

    fn label(&self, side: Option<u8>) -> String {
        side.map_or(String::new(), |side| self.entrant(side.into()).label.clone())
    }

    /// The label of the one player at an arm, in a team too.
    fn player(&self, arm: usize) -> String {
        let game = &self.contest.game;
        let entrant = self.entrant(game.side_of(arm));
        match &entrant.members[..] {
            [_] => entrant.label.clone(),
            team => team[usize::from(self.deal.players[arm]) % team.len()].spec().label.clone(),
        }
    }

    fn side(&self, arm: usize) -> usize {
        self.contest.game.side_of(arm)
    }

    fn block(&self) -> u64 {
        self.number / self.contest.games_per_block()
    }

    fn cells<Part: Copy>(
        &self,
        columns: &[Column<Part>],
        part: Part,
    ) -> impl Iterator<Item = String> {
        columns.iter().map(move |(_, cell)| cell(self, part))
    }

    fn winner_arm(&self) -> String {
        text(self.outcome.winner.map(|side| self.contest.game.arms()[usize::from(side)]))
    }
}

fn text(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

#[derive(Clone, Default)]
pub(crate) struct Recorder {
    /// Whether games and decisions are kept.
    wanted: [bool; 2],
    /// Those in use at any table.
    arms: Vec<usize>,
    arm_columns: &'static [Column<usize>],
    /// There is a list for each of the two files.
    added: [Vec<Column<()>>; 2],
}

impl Recorder {
    pub fn new(study: &Study) -> Self {
        let headings = || study.cells.iter().flat_map(|cell| &cell.headings);
        let has_teams = headings().any(|heading| heading.team_size() > 1);
        let editions = ADDED_COLUMNS.iter().take(study.record_columns as usize);
        Self {
            added: [0, 1].map(|file| editions.clone().map(|added| added[file]).collect()),
            wanted: study.records.map(|written| written.is_some()),
            arms: (0..MAX_ARMS).filter(|arm| headings().any(|it| it.arms.contains(arm))).collect(),
            arm_columns: &ARM_COLUMNS[..ARM_COLUMNS.len() - usize::from(!has_teams)],
        }
    }

    pub fn is_wanted(&self) -> bool {
        self.wanted.contains(&true)
    }

    pub fn keeps_decisions(&self) -> bool {
        self.wanted[1]
    }

    /// The first line of each file.
    pub fn headers(&self) -> [Vec<u8>; 2] {
        let of_arm = |arm| names(self.arm_columns).map(move |name| format!("{name}_{arm}"));
        let games = names(&GAME_COLUMNS).chain(self.arms.iter().flat_map(of_arm));
        let mut headers: [Vec<u8>; 2] = Default::default();
        append_rows(
            &mut headers[0],
            [names(&KEY_COLUMNS).chain(games).chain(names(&self.added[0]))],
        );
        append_rows(
            &mut headers[1],
            [names(&KEY_COLUMNS).chain(names(&DECISION_COLUMNS)).chain(names(&self.added[1]))],
        );
        headers
    }

    pub(super) fn write(&self, game: &PlayedGame, [games, decisions]: &mut [Vec<u8>; 2]) {
        let keys = || game.cells(&KEY_COLUMNS, ());
        if self.wanted[0] {
            let of_arm = |&arm: &usize| {
                let is_seated = game.contest.game.arms().contains(&arm);
                self.arm_columns
                    .iter()
                    .map(move |(_, cell)| text(is_seated.then(|| cell(game, arm))))
            };
            let arms = self.arms.iter().flat_map(of_arm);
            append_rows(
                games,
                [keys()
                    .chain(game.cells(&GAME_COLUMNS, ()))
                    .chain(arms)
                    .chain(game.cells(&self.added[0], ()))],
            );
        }
        // A forfeit has no move, and so no row.
        let moved = game.decisions.iter().filter(|ply| ply.chosen.is_some());
        if self.wanted[1] {
            let cells = |&ply| keys().chain(game.cells(&DECISION_COLUMNS, ply));
            append_rows(
                decisions,
                moved.map(|ply| cells(ply).chain(game.cells(&self.added[1], ()))),
            );
        }
    }
}
