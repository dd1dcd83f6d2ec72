//! What formulas can ask about moves, players and marbles, one value at a time. `docs/formulas.md`
//! explains each. Python calls these, and the compiled formulas are tested to agree with them.

use tiny_sort::stable::sort_by_key;

use crate::game::{Game, Move, Place, Position, Roll, Stage};

/// The distance to what cannot be reached.
pub const FAR: i32 = 999;

/// One arm in one position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Player {
    /// The position.
    pub position: Position,
    /// The arm that the player sits at.
    pub arm: usize,
    /// The owner of the victim of a move that captures nothing.
    is_nobody: bool,
}

/// One marble in one position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Marble {
    /// Its player, in the same position.
    pub owner: Player,
    /// Where it stands, in its owner's numbers.
    pub place: Place,
}

/// A move with the player who makes it.
#[derive(Clone, Copy)]
pub struct Play {
    /// The mover, before the move.
    pub me: Player,
    /// The move.
    pub mv: Move,
}

impl Player {
    /// The player at an arm that is in use.
    pub fn new(position: Position, arm: usize) -> Self {
        Self { position, arm, is_nobody: false }
    }

    /// Its marbles: those in base, then along the track, in the centre, and in home.
    pub fn marbles(self, game: &Game) -> Vec<Marble> {
        let marble = |&place| Marble {
            owner: self,
            place: if self.is_nobody { Place::BASE } else { place },
        };
        let mut marbles: Vec<Marble> =
            game.marbles(&self.position, self.arm).iter().map(marble).collect();
        sort_by_key(&mut marbles, |it| (!it.in_base(), it.in_home(game)));
        marbles
    }

    /// The sum of its marbles' progress.
    pub fn progress(self, game: &Game) -> i32 {
        self.marbles(game).iter().map(|marble| marble.progress(game)).sum()
    }

    /// Whether it is the roller. That is false once the game is over.
    pub fn on_turn(self) -> bool {
        !self.is_nobody
            && self.position.stage() != Stage::Over
            && self.position.roller() == self.arm
    }

    /// The players of the other sides, clockwise from this one.
    pub fn rivals(self, game: &Game) -> Vec<Self> {
        self.others(game, false)
    }

    /// The other players of its side, clockwise from this one.
    pub fn teammates(self, game: &Game) -> Vec<Self> {
        self.others(game, true)
    }

    fn others(self, game: &Game, are_teammates: bool) -> Vec<Self> {
        let arms = game
            .others(self.arm)
            .iter()
            .filter(|&&arm| game.are_teammates(self.arm, arm) == are_teammates);
        arms.map(|&arm| Self::new(self.position, arm)).collect()
    }
}

impl Marble {
    /// Whether it waits to enter.
    pub fn in_base(self) -> bool {
        self.place == Place::BASE
    }

    /// Whether it is in the centre.
    pub fn in_centre(self) -> bool {
        self.place == Place::CENTRE
    }

    /// Whether it is on the track, of which the stars are part.
    pub fn on_track(self, game: &Game) -> bool {
        game.board().is_track(self.place)
    }

    /// Whether it is on a star.
    pub fn on_star(self, game: &Game) -> bool {
        game.board().is_star(self.place)
    }

    /// Whether it is in home.
    pub fn in_home(self, game: &Game) -> bool {
        game.board().is_home(self.place)
    }

    /// How far it has come, as `greedy` counts it.
    pub fn progress(self, game: &Game) -> i32 {
        game.board().progress(self.place).into()
    }

    /// Its number on the track, or −1.
    pub fn hole(self, game: &Game) -> i32 {
        if self.on_track(game) { self.place.0.into() } else { -1 }
    }

    /// It is 1 to 4 in home, and else 0.
    pub fn depth(self, game: &Game) -> i32 {
        if self.in_home(game) { (self.place.0 - game.board().last_hole.0).into() } else { 0 }
    }

    /// How many stars lie beyond it. Off the track there are none.
    pub fn stars_ahead(self, game: &Game) -> i32 {
        self.stars_to_come(game).count() as i32
    }

    /// The holes to the next star, or [`FAR`].
    pub fn to_star(self, game: &Game) -> i32 {
        self.stars_to_come(game).next().map_or(FAR, |star| (star.0 - self.place.0).into())
    }

    /// Its hole in that player's numbers. It is −1 off the track, or on a hole that the player never passes.
    pub fn hole_for(self, game: &Game, player: Player) -> i32 {
        self.seen_by(game, player).map_or(-1, |hole| hole.0.into())
    }

    /// The holes that it must walk to land on the other, or [`FAR`].
    pub fn distance_to(self, game: &Game, other: Self) -> i32 {
        let there = other.seen_by(game, self.owner).filter(|_| self.on_track(game));
        there.and_then(|there| there.0.checked_sub(self.place.0)).map_or(FAR, i32::from)
    }

    /// The pairs of a rival and a face with which that rival could land on it.
    pub fn threats(self, game: &Game) -> i32 {
        let faces = |rival: Player| {
            let target =
                if self.in_centre() { Some(self.place) } else { self.seen_by(game, rival) };
            let marbles = rival.marbles(game);
            let lands = |&roll: &Roll| {
                marbles
                    .iter()
                    .flat_map(|it| game.routes(roll).from(it.place))
                    .any(|mv| Some(mv.to()) == target)
            };
            Roll::ALL.into_iter().filter(lands).count() as i32
        };
        if game.is_safe(self.place) {
            0
        } else {
            self.owner.rivals(game).into_iter().map(faces).sum()
        }
    }

    fn stars_to_come(self, game: &Game) -> impl Iterator<Item = &Place> {
        game.board().stars().iter().filter(move |&&star| self.on_track(game) && self.place < star)
    }

    fn seen_by(self, game: &Game, player: Player) -> Option<Place> {
        self.on_track(game)
            .then(|| game.board().translate(self.place, self.owner.arm, player.arm))?
    }
}

impl Play {
    /// The marble before the move.
    pub fn source(self) -> Marble {
        Marble { owner: self.me, place: self.mv.from() }
    }

    /// The marble after the move.
    pub fn target(self, game: &Game) -> Marble {
        Marble { owner: self.after(game), place: self.mv.to() }
    }

    /// The mover, in the position after the move.
    pub fn after(self, game: &Game) -> Player {
        Player { position: game.after(&self.me.position, self.mv), ..self.me }
    }

    /// The progress that the marble makes.
    pub fn gain(self, game: &Game) -> i32 {
        self.target(game).progress(game) - self.source().progress(game)
    }

    /// It is 1 for capturing a rival, −1 for a teammate, and else 0.
    pub fn hit(self, game: &Game) -> i32 {
        self.mv
            .victim()
            .map_or(0, |_| if game.captures_teammate(&self.me.position, self.mv) { -1 } else { 1 })
    }

    /// The captured marble, as it stood. If nothing is captured, it is a marble in base.
    pub fn victim(self, game: &Game) -> Marble {
        match self.mv.victim().zip(game.captured_place(&self.me.position, self.mv)) {
            Some((arm, place)) => Marble { owner: Player { arm, ..self.me }, place },
            None => Marble { owner: Player { is_nobody: true, ..self.me }, place: Place::BASE },
        }
    }

    /// It is [`Play::hit`] times the victim's progress.
    pub fn captured(self, game: &Game) -> i32 {
        self.hit(game) * self.victim(game).progress(game)
    }
}
