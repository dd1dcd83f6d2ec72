//! The turn's count: the tries of a player who waits to enter, and the sixes of any other.
//!
//! Each move is given the count that follows it when it is listed, so playing it needs no rule.

use super::{Game, Kind, Marbles, Move, Moves, Place, Position, Roll, ThirdSix};
use crate::error::{Result, ensure};

/// The highest count. A six at this count is the third, and so is a try.
pub(crate) const MAX_COUNT: u8 = 2;

impl Game {
    /// Whether some of the marbles are in base, and any others fill the end of home.
    fn are_waiting(&self, marbles: Marbles) -> bool {
        let in_play = &marbles.0[..self.rules().marbles.into()];
        let out = &in_play[..in_play.partition_point(|&place| place != Place::BASE)];
        let from_the_end = (0..=self.board().home_end.0).rev().map(Place);
        out.len() < in_play.len() && out.iter().rev().zip(from_the_end).all(|(&it, end)| it == end)
    }

    /// Applies the count to the moves that the other rules have left for a roll.
    pub(crate) fn apply_count(&self, position: &Position, roll: Roll, moves: &mut Moves) {
        if let Some(penalty) = self.penalty(position, roll) {
            moves.clear();
            moves.push_if(true, penalty);
            return;
        }
        let is_forced = moves.len() == 1;
        for mv in moves.as_mut_slice() {
            *mv = self.counted(position, roll, *mv, is_forced);
        }
    }

    /// The only move, if the roll is a third six.
    pub(super) fn penalty(&self, position: &Position, roll: Roll) -> Option<Move> {
        let rules = self.rules();
        let own = position.marbles[position.roller()];
        if position.count < MAX_COUNT || !rules.again_on[roll.index()] || self.are_waiting(own) {
            return None;
        }
        let board = self.board();
        let exposed = own.0.into_iter().filter(|&it| board.is_track(it) || it == Place::CENTRE);
        // The centre sorts last, and so beats the hole that it ties with.
        let furthest = exposed.max_by_key(|&place| board.progress(place));
        Some(match furthest.filter(|_| rules.third_six == ThirdSix::Back) {
            Some(from) => Move { from, kind: Kind::Back, ..Move::pass(false) },
            None => Move::pass(false),
        })
    }

    /// A move that is no penalty, with the count after it. A try that fails may earn another roll.
    pub(super) fn counted(
        &self,
        position: &Position,
        roll: Roll,
        mv: Move,
        is_forced: bool,
    ) -> Move {
        let rules = self.rules();
        // A finished player who rolls for a teammate counts nothing.
        if position.mover != position.roller {
            return mv;
        }
        let before = position.marbles[position.roller()];
        let was_waiting = self.are_waiting(before);
        if was_waiting && mv.kind == Kind::Pass {
            let tries_again = !mv.again && is_forced && position.count + 1 < rules.tries;
            let again = mv.again || tries_again;
            let count = if again { position.count + u8::from(tries_again) } else { 0 };
            return Move { again, count, ..mv };
        }
        if !(mv.again && rules.again_on[roll.index()] && rules.counts_sixes()) {
            return mv;
        }
        let after = before.moved(mv.from, mv.to);
        if self.are_waiting(after) || after.packed() == self.all_home {
            return mv;
        }
        let sixes = if was_waiting { 0 } else { position.count };
        Move { count: sixes + 1, ..mv }
    }

    /// A roll as a person is told it, with what the count makes of it: `6 (third in a row)`.
    pub(crate) fn roll_text(&self, position: &Position, roll: Roll) -> String {
        let remark = self.count_remark(position, roll);
        remark.map_or(roll.to_string(), |remark| format!("{roll} ({remark})"))
    }

    fn count_remark(&self, position: &Position, roll: Roll) -> Option<String> {
        let rules = self.rules();
        let number = position.count + 1;
        if self.are_waiting(position.marbles[position.roller()]) {
            return (rules.tries > 1).then(|| format!("try {number} of {}", rules.tries));
        }
        let ordinal = [None, Some("second"), Some("third")][usize::from(position.count)];
        ordinal.filter(|_| rules.again_on[roll.index()]).map(|it| format!("{it} in a row"))
    }

    /// Gives a position that is being read its count, if the roller can have that.
    pub(super) fn set_count(&self, position: &mut Position, count: u8) -> Result<()> {
        let rules = self.rules();
        let roller = position.roller();
        if count > 0 {
            ensure!(
                !self.is_finished(position, roller),
                "arm {roller} has finished, and counts nothing: leave out `.{count}`"
            );
            if self.are_waiting(position.marbles[roller]) {
                ensure!(
                    count < rules.tries,
                    "arm {roller} waits to enter, so its count must be below `tries={}`",
                    rules.tries
                );
            } else {
                ensure!(
                    rules.counts_sixes(),
                    "arm {roller} does not wait to enter, and these rules count no sixes: leave out `.{count}`, or set `third_six`"
                );
                ensure!(count <= MAX_COUNT, "a count of sixes is at most {MAX_COUNT}");
            }
        }
        position.count = count;
        Ok(())
    }
}
