//! Positions and moves as text: `0:b.b.5.h4/3:b.b.40.c@3` and `5x47`.

use tiny_sort::stable::{sort, sort_by_key};

use super::position::Marbles;
use super::{Board, Game, Kind, Move, Place, Position, Rules, Stage};
use crate::error::{Error, Result, bad_input, ensure, quote};

const EXAMPLE: &str = "`0:b.b.5.h4/3:b.b.40.c@3`";

impl Board {
    /// `b`, a hole's number, `c`, or `h1` to `h4`.
    pub fn place_text(&self, place: Place) -> String {
        match place {
            Place::BASE => "b".to_owned(),
            Place::CENTRE => "c".to_owned(),
            _ if self.is_home(place) => format!("h{}", place.0 - self.last_hole.0),
            _ => place.0.to_string(),
        }
    }

    pub(crate) fn parse_place(&self, text: &str) -> Result<Place> {
        let number = |digits: &str| digits.parse::<u8>().ok();
        let place = match text {
            "b" => Some(Place::BASE),
            "c" => self.places().find(|&place| place == Place::CENTRE),
            _ => match text.strip_prefix('h') {
                Some(depth) => number(depth)
                    .map(|depth| Place(self.last_hole.0.saturating_add(depth)))
                    .filter(|&place| self.is_home(place)),
                None => number(text).map(Place).filter(|&place| self.is_track(place)),
            },
        };
        place.ok_or_else(|| {
            let centre = if self.places().any(|place| place == Place::CENTRE) { "c, " } else { "" };
            let last = self.last_hole.0;
            let deepest = self.place_text(self.home_end);
            bad_input!(
                "{} is no place under these rules: use b, 0 to {last}, {centre}or h1 to {deepest}",
                quote(text)
            )
        })
    }
}

impl Game {
    /// `from-to`, `fromxto` for a capture, `pass`, or `give2`.
    pub fn move_text(&self, mv: Move) -> String {
        match mv.kind {
            Kind::Pass => "pass".to_owned(),
            Kind::Give => format!("give{}", mv.other),
            _ => {
                let link = if mv.victim().is_some() { 'x' } else { '-' };
                format!(
                    "{}{link}{}",
                    self.board().place_text(mv.from),
                    self.board().place_text(mv.to)
                )
            }
        }
    }

    /// The one of these moves that the text spells, in any letter case.
    pub fn find_move(&self, moves: &[Move], text: &str) -> Option<Move> {
        moves.iter().copied().find(|&mv| self.move_text(mv).eq_ignore_ascii_case(text.trim()))
    }

    /// The position as one word, which [`Game::parse_position`] reads.
    pub fn position_text(&self, position: &Position) -> String {
        let board = self.board();
        let seat_text = |&arm: &usize| {
            let mut marbles = self.marbles(position, arm).to_vec();
            sort_by_key(&mut marbles, |&place| (place != Place::BASE, board.is_home(place)));
            let places: Vec<_> = marbles.iter().map(|&place| board.place_text(place)).collect();
            format!("{arm}:{}", places.join("."))
        };
        let seats: Vec<_> = self.arms().iter().map(seat_text).collect();
        let was_named = position.mover != position.roller
            && self.unfinished_teammates(position, position.roller()).count() > 1;
        let turn = match position.stage {
            Stage::Over => "end".to_owned(),
            _ if was_named => format!("{}+{}", position.roller, position.mover),
            _ if position.count > 0 => format!("{}.{}", position.roller, position.count),
            _ => position.roller.to_string(),
        };
        format!("{}@{turn}", seats.join("/"))
    }

    /// Reads a position, and makes the game that is played on its arms.
    pub fn at_position(rules: &Rules, team_size: usize, text: &str) -> Result<(Self, Position)> {
        let game = Self::on_arms(rules, &Self::arms_in(text)?, team_size)
            .map_err(within_position(text))?;
        let position = game.parse_position(text)?;
        Ok((game, position))
    }

    /// The arms that a position's text names, ascending.
    pub(crate) fn arms_in(text: &str) -> Result<Vec<usize>> {
        let (seats, _) = split(text).map_err(within_position(text))?;
        Ok(seats.iter().map(|(arm, _)| *arm).collect())
    }

    /// Reads a position of this game. Marbles may come in any order and letter case.
    pub fn parse_position(&self, text: &str) -> Result<Position> {
        let position = self.parse_overlapping(text)?;
        self.check_no_hole_is_shared(&position).map_err(within_position(text))?;
        Ok(position)
    }

    /// Reads a position to begin a game in, which therefore must not be over.
    pub fn parse_start(&self, text: &str) -> Result<Position> {
        let start = self.parse_position(text)?;
        ensure!(
            start.stage() != Stage::Over,
            "the game is over in `{}`: give an earlier position",
            self.position_text(&start)
        );
        Ok(start)
    }

    /// [`Game::parse_position`], but two players may stand on one hole.
    pub(crate) fn parse_overlapping(&self, text: &str) -> Result<Position> {
        self.read_position(&text.to_ascii_lowercase()).map_err(within_position(text))
    }

    fn read_position(&self, text: &str) -> Result<Position> {
        let (seats, turn) = split(text)?;
        let arms: Vec<usize> = seats.iter().map(|(arm, _)| *arm).collect();
        ensure!(
            arms == self.arms(),
            "it seats arms {arms:?}, but the game is played on arms {:?}",
            self.arms()
        );
        let mut position = self.start();
        for (arm, marbles) in seats {
            position.marbles[arm] = self.read_marbles(arm, marbles)?;
        }
        self.read_turn(&mut position, turn)?;
        Ok(position)
    }

    fn read_marbles(&self, arm: usize, text: &str) -> Result<Marbles> {
        let found = text.split('.').count();
        let wanted = usize::from(self.rules().marbles);
        ensure!(
            found == wanted,
            "arm {arm} lists {found} marbles, but the rules have `marbles={wanted}`"
        );
        let mut marbles = Marbles::IN_BASE;
        for (marble, place) in marbles.0.iter_mut().zip(text.split('.')) {
            *marble = self.board().parse_place(place.trim())?;
        }
        sort(&mut marbles.0);
        if let Some(pair) =
            marbles.0.windows(2).find(|pair| pair[0] == pair[1] && pair[0] != Place::BASE)
        {
            let place = self.board().place_text(pair[0]);
            return Err(bad_input!("arm {arm} has two marbles on `{place}`, and a hole holds one"));
        }
        Ok(marbles)
    }

    pub(crate) fn check_no_hole_is_shared(&self, position: &Position) -> Result<()> {
        for &arm in self.arms() {
            for &other in self.others(arm) {
                for &place in self.marbles(position, arm) {
                    let there = self.board().seen_by(place, arm, other);
                    ensure!(
                        !position.marbles[other].contains(there),
                        "`{}` of arm {arm} and `{}` of arm {other} are the same hole, and a hole holds one marble",
                        self.board().place_text(place),
                        self.board().place_text(there)
                    );
                }
            }
        }
        Ok(())
    }

    fn read_turn(&self, position: &mut Position, turn: &str) -> Result<()> {
        let has_won = |&side: &usize| self.arms_of(side).all(|arm| self.is_finished(position, arm));
        match (&(0..self.sides()).filter(has_won).collect::<Vec<_>>()[..], turn) {
            (&[winner], "end") => self.end(position, winner),
            ([], "end") => {
                return Err(bad_input!(
                    "no side is all home, so name the arm that rolls in place of `end`"
                ));
            }
            ([], _) => self.read_roller(position, turn)?,
            (&[winner], _) => {
                let arm = self.arms()[winner];
                return Err(bad_input!(
                    "arm {arm} has won: write `@end`, or give the team size if it has teammates"
                ));
            }
            _ => {
                return Err(bad_input!("two sides are all home, but the game ends with the first"));
            }
        }
        Ok(())
    }

    fn read_roller(&self, position: &mut Position, turn: &str) -> Result<()> {
        let (turn, count) = turn.split_once('.').unwrap_or((turn, "0"));
        let count = count.trim().parse().map_err(|_| {
            bad_input!("{} is no count: after the roller write `.1`, `.2` or nothing", quote(count))
        })?;
        let (roller, named) =
            turn.split_once('+').map_or((turn, None), |(roller, named)| (roller, Some(named)));
        let roller = parse_arm(roller)?;
        ensure!(
            self.arms().contains(&roller),
            "nobody sits at arm {roller}: after `@` name one of {:?}",
            self.arms()
        );
        self.hand_die_to(position, roller);
        if let Some(named) = named {
            let give = Move::give(parse_arm(named)?);
            ensure!(
                self.gives(position).contains(&give),
                "arm {roller} cannot name arm {}: only a finished player in a team of three names one of two unfinished teammates",
                give.other
            );
            self.play(position, give);
        }
        self.set_count(position, count)
    }
}

fn within_position(text: &str) -> impl Fn(Error) -> Error {
    move |error| error.within(format!("position {}", quote(text)))
}

/// Each seat's arm and marbles, by arm, and what follows the `@`.
fn split(text: &str) -> Result<(Vec<(usize, &str)>, &str)> {
    let (seats, turn) = text
        .split_once('@')
        .ok_or_else(|| bad_input!("it needs `@` and the arm that rolls, as in {EXAMPLE}"))?;
    let mut listed = Vec::new();
    for seat in seats.split('/') {
        let (arm, marbles) = seat
            .split_once(':')
            .ok_or_else(|| bad_input!("{} is not ARM:MARBLES, as in {EXAMPLE}", quote(seat)))?;
        listed.push((parse_arm(arm)?, marbles));
    }
    sort(&mut listed);
    Ok((listed, turn.trim()))
}

fn parse_arm(text: &str) -> Result<usize> {
    let arm = text
        .trim()
        .parse::<u8>()
        .map_err(|_| bad_input!("{} is not an arm: use 0 to 5", quote(text)))?;
    Ok(arm.into())
}
