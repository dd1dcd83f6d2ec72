//! A row for each game, and a row for each decision.

use std::collections::BTreeSet;

use super::Ledger;
use crate::play::{Contest, Deal, Entrant, Outcome, Ply};
use crate::sheet::append_rows;

const GAME_COLUMNS: [&str; 8] =
    ["cell", "seed", "game", "block", "winner", "winner_arm", "rolls", "forfeited"];
const DECISION_COLUMNS: [&str; 11] = [
    "cell",
    "seed",
    "game",
    "strategy",
    "arm",
    "position",
    "roll",
    "move",
    "choices",
    "winner_arm",
    "won",
];

/// One finished game.
pub(super) struct Game<'a> {
    pub table: usize,
    pub contest: &'a Contest,
    pub number: u64,
    pub deal: Deal,
    pub outcome: &'a Outcome,
    pub decisions: &'a [Ply],
}

impl Game<'_> {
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

    fn name(&self) -> [String; 3] {
        [self.table as u64, self.contest.seed, self.number].map(|number| number.to_string())
    }

    fn winner_arm(&self) -> String {
        text(self.outcome.winner.map(|side| self.contest.game.arms()[usize::from(side)]))
    }
}

fn text(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

#[derive(Default)]
pub(super) struct Recorder {
    /// Whether games and decisions are kept.
    wanted: [bool; 2],
    /// Those in use at any table.
    arms: BTreeSet<usize>,
    has_teams: bool,
}

impl Recorder {
    pub fn new(ledger: &Ledger) -> Self {
        let headings = || ledger.cells.iter().flat_map(|cell| &cell.headings);
        Self {
            wanted: ledger.records.map(|mark| mark.is_some()),
            arms: headings().flat_map(|heading| heading.arms.iter().copied()).collect(),
            has_teams: headings().any(|heading| heading.team_size() > 1),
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
        let mut games = GAME_COLUMNS.map(String::from).to_vec();
        for arm in &self.arms {
            games.extend(["strategy", "captures", "shortcuts"].map(|name| format!("{name}_{arm}")));
            games.extend(self.has_teams.then(|| format!("player_{arm}")));
        }
        let mut headers: [Vec<u8>; 2] = Default::default();
        append_rows(&mut headers[0], [games]);
        append_rows(&mut headers[1], [DECISION_COLUMNS]);
        headers
    }

    pub fn write(&self, game: &Game, [games, decisions]: &mut [Vec<u8>; 2]) {
        if self.wanted[0] {
            append_rows(games, [self.game_row(game)]);
        }
        if self.wanted[1] {
            append_rows(decisions, game.decisions.iter().filter_map(|ply| decision_row(game, ply)));
        }
    }

    fn game_row(&self, record: &Game) -> Vec<String> {
        let (game, outcome) = (&record.contest.game, record.outcome);
        let mut row = record.name().to_vec();
        row.extend([
            (record.number / record.contest.games_per_block()).to_string(),
            record.label(outcome.winner),
            record.winner_arm(),
            outcome.rolls.to_string(),
            record.label(outcome.fault),
        ]);
        for &arm in &self.arms {
            let side = game.arms().contains(&arm).then(|| game.side_of(arm));
            row.push(record.label(side.map(|side| side as u8)));
            row.push(text(side.map(|side| outcome.captures[side])));
            row.push(text(side.map(|side| outcome.shortcuts[side])));
            row.extend(self.has_teams.then(|| text(side.map(|_| record.player(arm)))));
        }
        row
    }
}

/// A forfeit has no move, and so no row.
fn decision_row(record: &Game, ply: &Ply) -> Option<Vec<String>> {
    let (game, mover) = (&record.contest.game, ply.position.mover());
    let has_won = |winner: u8| u8::from(usize::from(winner) == game.side_of(mover));
    let mut row = record.name().to_vec();
    row.extend([
        record.player(mover),
        mover.to_string(),
        game.position_text(&ply.position),
        text(ply.roll),
        game.move_text(ply.chosen?),
        ply.choices.to_string(),
        record.winner_arm(),
        text(record.outcome.winner.map(has_won)),
    ]);
    Some(row)
}
