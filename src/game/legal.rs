//! The legal moves: routes tested against the mover's bitboard, then the rules that force or excuse.

use std::hint::select_unpredictable;

use super::routes::Route;
use super::{
    Game, Kind, MAX_MARBLES, Move, Moves, PLACES, Place, Position, Roll, Six, Stage,
    TeammateCapture,
};

/// What the moves of every roll are found from, in the mover's numbers.
struct View {
    /// The mover's bitboard.
    own: u128,
    /// The mover's marbles, with nowhere for one that adds no moves.
    movable: [Place; MAX_MARBLES],
    /// By place: the other player who stands there.
    owners: [u8; PLACES],
    /// Whether any rule may force or excuse a move.
    has_duties: bool,
}

impl Game {
    /// The distinct legal moves for a roll: a lone pass if there is no other, and none unless the
    /// position waits for a roll.
    ///
    /// The order is fixed: by marble (track, home, centre, base), then by target, and a pass last.
    #[inline]
    pub fn moves(&self, position: &Position, roll: Roll) -> Moves {
        let mut moves = Moves::new();
        self.list_moves(position, roll, &self.view(position), &mut moves);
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
            Some(roll) => self.list_moves(position, roll, &self.view(position), moves),
            None => *moves = self.gives(position),
        }
    }

    /// The moves of all six rolls.
    #[inline]
    pub(super) fn list_every_roll(&self, position: &Position, lists: &mut [Moves; 6]) {
        let view = self.view(position);
        for (roll, moves) in Roll::ALL.into_iter().zip(lists) {
            self.list_moves(position, roll, &view, moves);
        }
    }

    /// [`Game::moves`] into a list that a hot loop uses again.
    #[inline(always)]
    fn list_moves(&self, position: &Position, roll: Roll, view: &View, moves: &mut Moves) {
        moves.clear();
        if position.stage != Stage::Roll {
            return;
        }
        self.add_open_routes(roll, view, moves);
        let may_decline = view.has_duties && self.apply_duties(position, roll, moves);
        moves.push_if(moves.is_empty() | may_decline, self.routes(roll).pass);
    }

    /// The rules that force or excuse. Returns whether a pass is legal beside other moves.
    fn apply_duties(&self, position: &Position, roll: Roll, moves: &mut Moves) -> bool {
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
        rules.may_decline && !forced && moves.iter().all(is_declinable)
    }

    #[inline(always)]
    fn add_open_routes(&self, roll: Roll, view: &View, moves: &mut Moves) {
        let routes = self.routes(roll);
        let mut add = |route: &Route| {
            moves.push_capturing_if(
                view.own & route.path == 0,
                &route.mv,
                view.owners[route.mv.to.index()],
            );
        };
        if view.own & routes.with_shortcuts == 0 {
            for from in view.movable {
                add(&routes.plain[from.index()]);
            }
        } else {
            for from in view.movable {
                add(&routes.plain[from.index()]);
                routes.shortcuts[from.index()].iter().for_each(&mut add);
            }
        }
    }

    #[inline(always)]
    fn view(&self, position: &Position) -> View {
        let (mover, rules) = (position.mover(), self.rules());
        let (own, has_duties) = (
            position.marbles[mover],
            rules.entry_first | rules.may_decline | (self.team_size() > 1),
        );
        let mut view =
            View { own: own.bitboard(), movable: own.0, owners: [Move::NOBODY; _], has_duties };
        for &other in self.others(mover) {
            for &place in &position.marbles[other].0 {
                view.owners[self.board().seen_by(place, other, mover).index()] = other as u8;
            }
        }
        // Marbles in base are alike, so only the first of them enters.
        for marble in 1..MAX_MARBLES {
            let is_idle = (marble >= rules.marbles.into()) | (own.0[marble] == own.0[marble - 1]);
            view.movable[marble] = select_unpredictable(is_idle, Place::NOWHERE, own.0[marble]);
        }
        view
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
