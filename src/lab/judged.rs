//! Decisions from real games, with what a judge says that each move loses.

use std::cmp::Reverse;
use std::ops::{ControlFlow, Range};

use tiny_sort::stable::sort_by_key;

use crate::engine::{Contest, Ply, Worker, play_blocks};
use crate::error::{Result, ensure};
use crate::game::dice::Key;
use crate::game::{Game, Kind};
use crate::search::Judge;
use crate::strategy::{Policy, SavedDecision, Stream};
use crate::system::{Phase, Work};

/// Losses are summed in this many parts of a win, as whole numbers, so threads change no digit.
pub(super) const UNITS: f64 = 1e8;
/// Games are played until there are enough decisions. This many with none at all end that.
const MAX_IDLE_GAMES: usize = 10_000;

/// A decision with each move's loss.
pub(super) struct Judged {
    pub saved: SavedDecision,
    pub losses: Vec<u32>,
}

impl Judged {
    /// The numbers of the moves but a pass, in the order in which a formula breaks ties.
    pub fn order_of_ties(&self, game: &Game) -> Vec<usize> {
        let moves = &self.saved.moves;
        let rank = |place| Policy::rank(game.board(), place);
        let mut order: Vec<usize> =
            (0..moves.len()).filter(|&index| moves[index].kind() != Kind::Pass).collect();
        sort_by_key(&mut order, |&index| {
            Reverse((rank(moves[index].from()), rank(moves[index].to())))
        });
        order
    }

    /// What the move with this number loses, in wins.
    pub fn loss(&self, index: usize) -> f32 {
        (f64::from(self.losses[index]) / UNITS) as f32
    }
}

/// The first `count` decisions of the contest's first entrant. Without a judge they have no losses.
pub(super) fn draw(
    contest: &Contest,
    count: usize,
    judge: Option<&Judge>,
    work: &Work,
) -> Result<Vec<Judged>> {
    let game = &*contest.game;
    let _playing = work.busy(Phase::Preparing);
    let play = |workers: &mut [Worker], blocks: Range<u64>| {
        let numbers = contest.games_of(&blocks);
        let games = numbers.zip(workers[0].first_decisions(&blocks)?);
        Ok(games
            .map(|(number, (_, plies))| judged(game, number, &plies, judge))
            .collect::<Vec<_>>())
    };
    let mut decisions = Vec::new();
    let mut idle = 0;
    play_blocks(std::slice::from_ref(contest), 0..u64::from(u32::MAX), work, play, |games| {
        for own in games {
            idle = if own.is_empty() { idle + 1 } else { 0 };
            decisions.extend(own);
            if decisions.len() >= count || idle >= MAX_IDLE_GAMES {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    ensure!(
        judge.is_none() || !decisions.is_empty(),
        "the games at this table have no decisions, so there is nothing to fit"
    );
    decisions.truncate(count);
    Ok(decisions)
}

/// The decisions of the game with this number.
fn judged(game: &Game, number: u64, plies: &[Ply], judge: Option<&Judge>) -> Vec<Judged> {
    let mut rulings = judge.map_or(Vec::new(), |judge| judge.rule_on(game, plies)).into_iter();
    let judged = |(rolls, ply): (u32, &Ply)| {
        let worths = rulings.next().map_or(Vec::new(), |ruling| ruling.worths);
        let best = worths.iter().copied().fold(0.0, f64::max);
        let losses = worths.iter().map(|worth| ((best - worth) * UNITS) as u32).collect();
        let stream = Stream { key: Key::default().child(number), rolls };
        Judged {
            saved: SavedDecision::new(ply.position, ply.roll, &ply.moves(game), stream),
            losses,
        }
    };
    (0..).zip(plies).map(judged).collect()
}
