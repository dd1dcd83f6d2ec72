//! The legal moves: routes tested against the mover's bitboard, then the rules that force or excuse.

use std::hint::select_unpredictable;

use super::every_roll::OpenRoutes;
use super::routes::Route;
use super::{
    Duty, Game, Kind, MAX_MARBLES, Move, Moves, PLACES, Place, Position, Roll, Safe, Stage,
};

/// For each place in the mover's numbers, this has the arm of another player who stands there, or nobody.
pub(super) type Owners = [u8; PLACES];

/// What the moves of every roll are found from, in the mover's numbers.
struct View {
    /// The mover's bitboard.
    own: u128,
    /// The mover's marbles, with nowhere for one that adds no moves.
    movable: [Place; MAX_MARBLES],
    /// Whether any rule may bar, force or excuse a move that is open.
    is_bound: bool,
}

impl Game {
    /// The distinct legal moves for a roll: a lone pass if there is no other, and none unless the
    /// position waits for a roll.
    ///
    /// The order is fixed: by marble (track, home, centre, base), then by target, and a pass last.
    #[inline]
    pub fn moves(&self, position: &Position, roll: Roll) -> Moves {
        let mut moves = Moves::new();
        self.list_choices(position, Some(roll), &mut moves);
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
    pub(crate) fn choices_for(&self, position: &Position, roll: Option<Roll>) -> Moves {
        roll.map_or_else(|| self.gives(position), |roll| self.moves(position, roll))
    }

    /// [`Game::choices_for`] into a list that a hot loop uses again.
    #[inline(always)]
    pub(crate) fn list_choices(&self, position: &Position, roll: Option<Roll>, moves: &mut Moves) {
        match roll {
            Some(roll) => {
                let mut owners = [Move::NOBODY; PLACES];
                self.mark_owners(position, &mut owners);
                self.list_moves(
                    position,
                    roll,
                    &self.view(position),
                    |to| owners[to.index()],
                    moves,
                );
            }
            None => *moves = self.gives(position),
        }
    }

    /// [`Game::list_choices`], but where no rule heeds victims they are left for [`Game::with_victim`].
    /// That is quicker when only one of the moves is looked at.
    #[inline(always)]
    pub(crate) fn sketch_choices(
        &self,
        position: &Position,
        roll: Option<Roll>,
        moves: &mut Moves,
    ) {
        match roll {
            Some(roll) if !self.has_duties => {
                self.list_moves(position, roll, &self.view(position), |_| Move::NOBODY, moves);
            }
            _ => self.list_choices(position, roll, moves),
        }
    }

    #[inline(always)]
    pub(crate) fn with_victim(&self, position: &Position, mut mv: Move) -> Move {
        for &other in self.others(position.mover()) {
            let there = self.board().seen_by(mv.to, position.mover(), other);
            mv.other = select_unpredictable(
                position.marbles[other].contains(there),
                other as u8,
                mv.other,
            );
        }
        mv
    }

    /// A legal move of which only the places and the kind are known, with the rest filled in. It
    /// `is_forced` if it was the only one.
    #[inline]
    pub(crate) fn completed(
        &self,
        position: &Position,
        roll: Roll,
        mv: Move,
        is_forced: bool,
    ) -> Move {
        let rules = self.rules();
        let mut mv = self.with_victim(position, mv);
        mv.again = rules.rolls_again(roll, mv.kind);
        if rules.again_on_capture {
            mv.again |= mv.victim().is_some() && !self.captures_teammate(position, mv);
        }
        if self.has_count {
            let counted = || self.counted(position, roll, mv, is_forced);
            mv = self.penalty(position, roll).unwrap_or_else(counted);
        }
        mv
    }

    /// The moves of all six rolls, if every open route is legal and they are not too many.
    #[inline(always)]
    pub(super) fn open_routes(&self, position: &Position) -> Option<OpenRoutes<'_>> {
        let view = self.view(position);
        if view.is_bound {
            return None;
        }
        self.every_roll.open_routes(position.marbles[position.mover()], view.movable)
    }

    /// The moves of all six rolls in one list. Returns where those of each roll end.
    pub(super) fn list_every_roll(
        &self,
        position: &Position,
        owners: &Owners,
        all: &mut [Move],
    ) -> [u8; 6] {
        let view = self.view(position);
        let mut ends = [0; 6];
        let mut count = 0;
        let mut moves = Moves::new();
        for (roll, end) in Roll::ALL.into_iter().zip(&mut ends) {
            self.list_moves(position, roll, &view, |to| owners[to.index()], &mut moves);
            moves.copy_to(&mut all[count..]);
            count += moves.len();
            *end = count as u8;
        }
        ends
    }

    /// [`Game::moves`] into a list that a hot loop uses again.
    #[inline(always)]
    fn list_moves(
        &self,
        position: &Position,
        roll: Roll,
        view: &View,
        owner: impl Fn(Place) -> u8,
        moves: &mut Moves,
    ) {
        moves.clear();
        if position.stage != Stage::Roll {
            return;
        }
        self.add_open_routes(roll, view, owner, moves);
        let pass = self.routes(roll).pass;
        if !view.is_bound {
            moves.push_if(moves.is_empty(), pass);
        } else if self.has_duties {
            let may_decline = self.apply_duties(position, roll, moves);
            moves.push_if(moves.is_empty() | may_decline, pass);
            if self.has_count {
                self.apply_count(position, roll, moves);
            }
        } else {
            moves.push_if(moves.is_empty(), pass);
            self.put_entry_first(position, moves);
        }
    }

    /// The rules that bar, force or excuse. Returns whether a pass is legal beside other moves.
    fn apply_duties(&self, position: &Position, roll: Roll, moves: &mut Moves) -> bool {
        let rules = self.rules();
        let hits_teammate = |mv| self.captures_teammate(position, mv);
        let hits_opponent = |mv: Move| mv.victim().is_some() && !hits_teammate(mv);
        if rules.safe != Safe::None {
            moves
                .retain(|mv| !self.captured_place(position, mv).is_some_and(|it| self.is_safe(it)));
        }
        if rules.entry_first {
            self.put_entry_first(position, moves);
        }
        let must_hit_teammate = self.team_size() > 1 && rules.teammate_capture == Duty::Compulsory;
        let is_forced = must_hit_teammate && force_capture(moves, hits_teammate)
            || rules.capture == Duty::Compulsory && force_capture(moves, hits_opponent);
        if rules.again_on_capture {
            moves.as_mut_slice().iter_mut().for_each(|mv| mv.again |= hits_opponent(*mv));
        }
        let is_declinable = |&mv: &Move| {
            let costs_a_roll = mv.kind == Kind::Enter && rules.entry_costs_a_roll(roll);
            hits_opponent(mv) || mv.is_shortcut() || costs_a_roll
        };
        rules.may_decline && !is_forced && moves.iter().all(is_declinable)
    }

    #[inline(always)]
    fn add_open_routes(
        &self,
        roll: Roll,
        view: &View,
        owner: impl Fn(Place) -> u8,
        moves: &mut Moves,
    ) {
        let routes = self.routes(roll);
        let tested = |route: &Route| (view.own & route.path == 0, route.mv, owner(route.mv.to));
        let mut add = |(is_open, mv, victim)| moves.push_capturing_if(is_open, &mv, victim);
        // All are read before any is written: some CPUs make each read wait for the last write.
        let plain = view.movable.map(|from| tested(&routes.plain[from.index()]));
        if view.own & routes.with_shortcuts == 0 {
            plain.into_iter().for_each(add);
        } else {
            for (plain, from) in plain.into_iter().zip(view.movable) {
                add(plain);
                routes.shortcuts[from.index()].iter().map(tested).for_each(&mut add);
            }
        }
    }

    /// Marks where each other player stands, in the mover's numbers. A table that is returned would
    /// be copied, which stalls the CPU.
    #[inline(always)]
    pub(super) fn mark_owners(&self, position: &Position, owners: &mut Owners) {
        let mover = position.mover();
        for &other in self.others(mover) {
            // All are read before any is written: some CPUs make each read wait for the last write.
            for place in position.marbles[other].0.map(|it| self.board().seen_by(it, other, mover))
            {
                owners[place.index()] = other as u8;
            }
        }
    }

    #[inline(always)]
    fn view(&self, position: &Position) -> View {
        let own = position.marbles[position.mover()];
        // Marbles in base are alike, so only the first of them enters.
        let movable = std::array::from_fn(|marble| {
            let is_idle = (marble >= self.rules().marbles.into())
                | (own.0[marble] == own.0[marble.max(1) - 1]);
            select_unpredictable(is_idle & (marble > 0), Place::NOWHERE, own.0[marble])
        });
        View { own: own.bitboard(), movable, is_bound: self.has_duties | self.rules().entry_first }
    }

    /// An entry is listed last and a walk from the start first, and never both.
    #[inline(always)]
    fn put_entry_first(&self, position: &Position, moves: &mut Moves) {
        let (Some(&first), Some(&last)) = (moves.first(), moves.last()) else { return };
        let waiting = self.marbles(position, position.mover()).last() == Some(&Place::BASE);
        let enters = last.kind == Kind::Enter;
        let clears = (first.kind == Kind::Walk) & (first.from == Place::START);
        moves.keep_only_if(enters | (clears & waiting), if enters { moves.len() - 1 } else { 0 });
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

/// If an entry or a walk `captures`, leaves only the moves that do, and returns true.
fn force_capture(moves: &mut Moves, captures: impl Fn(Move) -> bool) -> bool {
    let is_forced = moves.iter().any(|&mv| !mv.is_shortcut() && captures(mv));
    if is_forced {
        moves.retain(captures);
    }
    is_forced
}
