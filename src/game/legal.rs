//! The legal moves: routes tested against the mover's bitboard, then the rules that force or excuse.

use super::routes::Route;
use super::{Game, Kind, Move, Moves, PLACES, Place, Position, Roll, Six, Stage, TeammateCapture};

impl Game {
    /// The distinct legal moves for a roll: a lone pass if there is no other, and none unless the
    /// position waits for a roll.
    ///
    /// The order is fixed: by marble (track, home, centre, base), then by target, and a pass last.
    #[inline]
    pub fn moves(&self, position: &Position, roll: Roll) -> Moves {
        let mut moves = Moves::new();
        self.list_moves(position, roll, &self.other_owners(position), &mut moves);
        moves
    }

    /// The teammates whom the roller may name: none unless the position waits for that.
    pub fn gives(&self, position: &Position) -> Moves {
        let mut gives = Moves::new();
        if position.stage == Stage::Give {
            for teammate in self.unfinished_teammates(position, position.roller()) {
                gives.push_if(true, Move::give(teammate));
            }
        }
        gives
    }

    /// Each roll with its moves, or no roll with the gives. Nothing once the game is over.
    pub(crate) fn choices(
        &self,
        position: &Position,
    ) -> impl Iterator<Item = (Option<Roll>, Moves)> {
        let rolled = Roll::ALL.into_iter().map(|roll| (Some(roll), self.moves(position, roll)));
        rolled.chain([(None, self.gives(position))]).filter(|(_, moves)| !moves.is_empty())
    }

    /// The moves for a roll, or without one the gives.
    #[inline]
    pub(crate) fn list_choices(&self, position: &Position, roll: Option<Roll>, moves: &mut Moves) {
        match roll {
            Some(roll) => self.list_moves(position, roll, &self.other_owners(position), moves),
            None => *moves = self.gives(position),
        }
    }

    /// Gives `each` the gives, or else the moves of one roll after another, in `moves`.
    #[inline]
    pub(crate) fn list_each_choice(
        &self,
        position: &Position,
        moves: &mut Moves,
        mut each: impl FnMut(&Moves),
    ) {
        if position.stage == Stage::Give {
            return each(&self.gives(position));
        }
        let owners = self.other_owners(position);
        for roll in Roll::ALL {
            self.list_moves(position, roll, &owners, moves);
            each(moves);
        }
    }

    /// [`Game::moves`] into a list that a hot loop uses again.
    #[inline]
    fn list_moves(
        &self,
        position: &Position,
        roll: Roll,
        owners: &[u8; PLACES],
        moves: &mut Moves,
    ) {
        moves.clear();
        if position.stage != Stage::Roll {
            return;
        }
        self.add_open_routes(position, roll, owners, moves);
        let rules = self.rules();
        if rules.entry_first {
            self.put_entry_first(position, moves);
        }
        let forced = self.team_size() > 1
            && rules.teammate_capture == TeammateCapture::Compulsory
            && self.force_teammate_capture(position, moves);
        let is_declinable = |&mv: &Move| {
            let captures_opponent = mv.victim().is_some() && !self.captures_teammate(position, mv);
            self.is_declinable(roll, mv, captures_opponent)
        };
        let may_decline = rules.may_decline && !forced && moves.iter().all(is_declinable);
        moves.push_if(moves.is_empty() | may_decline, self.routes(roll).pass);
    }

    #[inline]
    fn add_open_routes(
        &self,
        position: &Position,
        roll: Roll,
        owners: &[u8; PLACES],
        moves: &mut Moves,
    ) {
        let routes = self.routes(roll);
        let own = position.marbles[position.mover()].bitboard();
        let capturing = |route: &Route| Move { other: owners[route.mv.to.index()], ..route.mv };
        let mut previous = Place::NOWHERE;
        for &from in self.marbles(position, position.mover()) {
            // Marbles in base are alike, so only the first of them enters.
            let plain = &routes.plain[from.index()];
            moves.push_if((own & plain.path == 0) & (from != previous), capturing(plain));
            for shortcut in &routes.shortcuts[from.index()] {
                moves.push_if(own & shortcut.path == 0, capturing(shortcut));
            }
            previous = from;
        }
    }

    /// For each of the mover's places, the other player who stands there.
    #[inline]
    fn other_owners(&self, position: &Position) -> [u8; PLACES] {
        let mut owners = [Move::NOBODY; PLACES];
        for &other in self.others(position.mover()) {
            for place in position.marbles[other].0 {
                owners[self.board().seen_by(place, other, position.mover()).index()] = other as u8;
            }
        }
        owners
    }

    fn put_entry_first(&self, position: &Position, moves: &mut Moves) {
        let waiting = self.marbles(position, position.mover()).contains(&Place::BASE);
        let comes_first =
            |mv: Move| mv.kind == Kind::Enter || (mv.kind == Kind::Walk && mv.from == Place::START);
        if waiting && moves.iter().copied().any(comes_first) {
            moves.retain(comes_first);
        }
    }

    /// Returns whether a teammate must be captured.
    fn force_teammate_capture(&self, position: &Position, moves: &mut Moves) -> bool {
        let forced =
            moves.iter().any(|&mv| !mv.is_shortcut() && self.captures_teammate(position, mv));
        if forced {
            moves.retain(|mv| self.captures_teammate(position, mv));
        }
        forced
    }

    /// Whether a player who has only such moves may pass.
    pub(crate) fn is_declinable(&self, roll: Roll, mv: Move, captures_opponent: bool) -> bool {
        let costs_a_roll =
            mv.kind == Kind::Enter && roll.pips() == 6 && self.rules().six == Six::EnterOrAgain;
        self.rules().may_decline && (captures_opponent || mv.is_shortcut() || costs_a_roll)
    }

    /// Whether the move sends a marble of the mover's own side back to base.
    #[inline]
    pub fn captures_teammate(&self, position: &Position, mv: Move) -> bool {
        mv.victim().is_some_and(|victim| self.are_teammates(position.mover(), victim))
    }

    /// Where the captured marble stands, in its owner's numbers.
    #[inline]
    pub fn captured_place(&self, position: &Position, mv: Move) -> Option<Place> {
        mv.victim().map(|victim| self.board().seen_by(mv.to, position.mover(), victim))
    }
}
