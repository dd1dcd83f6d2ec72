//! Small whole numbers that describe a move, and weighted sums of them.

use crate::game::{Game, Move, Place, Position};

/// The furthest that one roll walks.
pub(crate) const REACH: u8 = 6;

/// One measure of a move.
///
/// Most are the change in a measure of the marble's place: [`Feature::Centre`] is 1 for going in and
/// −1 for coming out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    /// The marble's [progress](crate::game::Board::progress).
    Progress,
    /// The progress of a captured opponent, or minus that of a captured teammate.
    Capture,
    /// It is 1 for capturing an opponent, and −1 for capturing a teammate.
    Hit,
    /// It is 1 for a shortcut.
    Shortcut,
    /// Being out of base.
    Enter,
    /// Standing on a star before the last.
    Star,
    /// On a star, it counts the stars that lie ahead.
    Hops,
    /// Standing at most 6 holes before a star that is not the last.
    Approach,
    /// Standing in the centre.
    Centre,
    /// Being home.
    Home,
    /// The hole of home: 1 to 4.
    Depth,
    /// The marble's progress while it is [exposed](Feature::Exposure).
    Danger,
    /// Standing where an opponent may land: up to 6 holes ahead of one, on a star ahead of one on a
    /// star, or on the start of one with a marble in base.
    Exposure,
    /// Standing on the track up to 6 holes behind an opponent.
    Chase,
}

use Feature::*;

impl Feature {
    pub(crate) const ALL: [Self; 14] = [
        Progress, Capture, Hit, Shortcut, Enter, Star, Hops, Approach, Centre, Home, Depth, Danger,
        Exposure, Chase,
    ];

    /// The largest weight either way. With these, every score fits the 16 bits of a lane.
    pub const fn most_weight(self) -> i16 {
        match self {
            Progress | Capture | Danger => 50,
            Hops | Depth => 500,
            Hit | Shortcut | Enter | Star | Approach | Centre | Home | Exposure | Chase => 1000,
        }
    }

    /// The feature's value for a legal move. It is 0 for a pass or a give.
    #[inline]
    pub fn of(self, game: &Game, position: &Position, mv: Move) -> i32 {
        let sign = || if game.captures_teammate(position, mv) { -1 } else { 1 };
        let captured = || game.captured_place(position, mv);
        match self {
            Capture => {
                captured().map_or(0, |place| sign() * i32::from(game.board().progress(place)))
            }
            Hit => captured().map_or(0, |_| sign()),
            Shortcut => mv.is_shortcut().into(),
            _ => {
                i32::from(self.at(game, position, mv.to()))
                    - i32::from(self.at(game, position, mv.from()))
            }
        }
    }

    #[inline]
    fn at(self, game: &Game, position: &Position, place: Place) -> u8 {
        let board = game.board();
        let early_stars = || board.stars().split_last().map_or(&[][..], |(_, early)| early).iter();
        match self {
            Progress => board.progress(place),
            Enter => (place != Place::BASE).into(),
            Star => early_stars().any(|&star| star == place).into(),
            Hops => early_stars()
                .rev()
                .position(|&star| star == place)
                .map_or(0, |before| before as u8 + 1),
            Approach => early_stars().any(|&star| is_within_reach(place, star)).into(),
            Centre => (place == Place::CENTRE).into(),
            Home => board.is_home(place).into(),
            Depth if board.is_home(place) => place.0 - board.last_hole.0,
            Danger if is_exposed(game, position, place) => board.progress(place),
            Exposure => is_exposed(game, position, place).into(),
            Chase => is_chasing(game, position, place).into(),
            Depth | Danger | Capture | Hit | Shortcut => 0,
        }
    }
}

fn is_within_reach(from: Place, to: Place) -> bool {
    from < to && to.0 - from.0 <= REACH
}

/// Whether `test` holds for a hole of the track and an opponent's marble, both in that opponent's numbers.
fn any_opponent(
    game: &Game,
    position: &Position,
    place: Place,
    test: impl Fn(Place, Place) -> bool,
) -> bool {
    let board = game.board();
    let mover = position.mover();
    game.others(mover).iter().filter(|&&other| !game.are_teammates(mover, other)).any(|&other| {
        let there = board.seen_by(place, mover, other);
        board.is_track(there)
            && game.marbles(position, other).iter().any(|&marble| test(there, marble))
    })
}

fn is_exposed(game: &Game, position: &Position, place: Place) -> bool {
    let is_star = game.board().is_star(place);
    any_opponent(game, position, place, |there, marble| {
        is_within_reach(marble, there)
            || (is_star && marble < there && game.board().is_star(marble))
            || (there == Place::START && marble == Place::BASE)
    })
}

fn is_chasing(game: &Game, position: &Position, place: Place) -> bool {
    any_opponent(game, position, place, |there, marble| {
        game.board().is_track(marble) && is_within_reach(there, marble)
    })
}

/// A weight for each [`Feature`].
///
/// ```
/// use aggravation::strategy::{Feature, Weights};
///
/// let careful = Weights::GREEDY.with(Feature::Exposure, -20);
/// assert_eq!(careful.get(Feature::Progress), 1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weights([i16; Feature::ALL.len()]);

impl Weights {
    /// No feature counts.
    pub const ZERO: Self = Self([0; Feature::ALL.len()]);

    /// Progress gained and progress captured count alike: the baseline `greedy`.
    pub const GREEDY: Self = Self::ZERO.with(Progress, 1).with(Capture, 1);

    /// The defaults of `heuristic`, and the policy of playouts. `experiments/tuned.toml` has their origin.
    pub const TUNED: Self = Self::ZERO
        .with(Progress, 30)
        .with(Capture, 45)
        .with(Hit, 51)
        .with(Danger, -7)
        .with(Exposure, -120)
        .with(Chase, 172)
        .with(Enter, 731)
        .with(Approach, 282)
        .with(Star, -64)
        .with(Hops, 361)
        .with(Shortcut, 81)
        .with(Centre, -827)
        .with(Home, -264)
        .with(Depth, 426);

    /// Changes one weight, which is clamped to [`Feature::most_weight`].
    #[must_use]
    pub const fn with(mut self, feature: Feature, weight: i64) -> Self {
        let most = feature.most_weight();
        self.0[feature as usize] = if weight.unsigned_abs() > most as u64 {
            most * weight.signum() as i16
        } else {
            weight as i16
        };
        self
    }

    /// One weight.
    pub const fn get(&self, feature: Feature) -> i64 {
        self.0[feature as usize] as i64
    }

    /// The weighted sum for a legal move.
    #[inline]
    pub fn score(&self, game: &Game, position: &Position, mv: Move) -> i32 {
        self.in_use()
            .map(|(feature, weight)| i32::from(weight) * feature.of(game, position, mv))
            .sum()
    }

    #[inline]
    pub(crate) fn in_use(&self) -> impl Iterator<Item = (Feature, i16)> {
        Feature::ALL.into_iter().zip(self.0).filter(|&(_, weight)| weight != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Roll, Rules};

    #[test]
    fn every_score_fits_a_lane() {
        let largest_board: Rules = "czech:arm_holes=16:gap=0".parse().unwrap();
        let game = Game::new(&largest_board, 2, 1).unwrap();
        let max_progress = game.board().progress(game.board().home_end);
        let most = |feature: Feature| match feature {
            Progress | Capture | Danger => max_progress,
            _ => game
                .board()
                .places()
                .map(|place| feature.at(&game, &game.start(), place))
                .fold(1, u8::max),
        };
        let total: i32 = Feature::ALL
            .map(|feature| i32::from(feature.most_weight()) * i32::from(most(feature)))
            .iter()
            .sum();
        assert!(max_progress <= i8::MAX as u8 && total < i16::MAX.into(), "{total}");
    }

    #[test]
    fn a_capturing_hop_out_of_danger_has_the_features_it_should() {
        let (game, position) =
            Game::at_position(&Rules::czech(), 1, "0:b.b.b.5/3:b.5.8.44@0").unwrap();
        let hop = game.moves(&position, Roll::ALL[2])[1];
        assert_eq!(game.move_text(hop), "5x47");
        let values = Feature::ALL.map(|feature| feature.of(&game, &position, hop));
        assert_eq!(values, [42, 12, 1, 1, 0, 0, -3, 0, 0, 0, 0, -12, -1, 1]);
    }
}
