//! Every way that a lone marble can move, with the holes that must be free of its fellows.

use super::rules::{CentreIn, CentreOut};
use super::{Board, Centre, Hop, Kind, Move, PLACES, Place, Roll, Rules};

/// A move on an empty board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    /// A bitboard: the move is legal if no own marble stands on any of these places.
    pub path: u128,
    pub mv: Move,
}

/// Stands in where there is no entry or walk. Every place blocks it.
const NO_ROUTE: Route = Route { path: u128::MAX, mv: Move::pass(false) };

/// The routes from every place, for one roll.
#[derive(Clone, Debug)]
pub(crate) struct Routes {
    /// The entry or the walk.
    pub plain: [Route; PLACES],
    /// They are sorted by target, with the centre last.
    pub shortcuts: [Vec<Route>; PLACES],
    /// A bitboard of the places that have any.
    pub with_shortcuts: u128,
    pub pass: Move,
}

impl Routes {
    pub fn new(rules: &Rules, board: &Board, roll: Roll) -> Self {
        let pass = Move::pass(rules.rolls_again(roll, Kind::Pass));
        let mut routes = Self {
            plain: [NO_ROUTE; PLACES],
            shortcuts: [const { Vec::new() }; PLACES],
            with_shortcuts: 0,
            pass,
        };
        for from in board.places() {
            let planner = Planner { rules, board, roll, from };
            let (plain, shortcuts) = match from {
                Place::BASE => {
                    (rules.enters_on(roll).then(|| planner.jump(Kind::Enter, Place::START)), vec![])
                }
                Place::CENTRE => (None, planner.exits()),
                _ => (planner.walk(), planner.hops().chain(planner.centre_entry()).collect()),
            };
            routes.plain[from.index()] = plain.unwrap_or(NO_ROUTE);
            routes.with_shortcuts |= if shortcuts.is_empty() { 0 } else { from.bit() };
            routes.shortcuts[from.index()] = shortcuts;
        }
        routes
    }

    /// All routes from one place.
    pub fn all_from(&self, place: Place) -> impl Iterator<Item = &Route> {
        let plain = Some(&self.plain[place.index()]).filter(|route| route.mv.kind != Kind::Pass);
        plain.into_iter().chain(&self.shortcuts[place.index()])
    }

    /// All moves from one place.
    pub fn from(&self, place: Place) -> impl Iterator<Item = Move> {
        self.all_from(place).map(|route| route.mv)
    }
}

struct Planner<'a> {
    rules: &'a Rules,
    board: &'a Board,
    roll: Roll,
    from: Place,
}

impl Planner<'_> {
    fn route(&self, kind: Kind, passed: u128, to: Place) -> Route {
        let from = self.from;
        let again = self.rules.rolls_again(self.roll, kind);
        let blocking = match (self.rules.pass_own, self.rules.pass_own_in_home) {
            (false, _) => u128::MAX,
            (true, false) => holes_after(self.board.last_hole, self.board.home_end),
            (true, true) => 0,
        };
        let path = passed & blocking | to.bit();
        Route { path, mv: Move { from, to, kind, ..Move::pass(again) } }
    }

    fn jump(&self, kind: Kind, to: Place) -> Route {
        self.route(kind, 0, to)
    }

    fn walk(&self) -> Option<Route> {
        let to = Place(self.from.0 + self.roll.pips());
        (to <= self.board.home_end).then(|| self.route(Kind::Walk, holes_after(self.from, to), to))
    }

    fn hops(&self) -> impl Iterator<Item = Route> {
        let ahead: Vec<Place> =
            self.board.stars().iter().copied().filter(|&star| star > self.from).collect();
        let most = if self.board.is_star(self.from) {
            ahead.len().min(self.roll.pips().into())
        } else {
            0
        };
        let allowed = move |&hops: &usize| match self.rules.hop {
            Hop::LastStar => hops == most,
            Hop::AnyStar => true,
            Hop::Off => false,
        };
        (1..=most).filter(allowed).filter_map(move |hops| {
            let leaves = ahead[hops - 1];
            let to = Place(leaves.0 + self.roll.pips() - hops as u8);
            let touched =
                ahead[..hops].iter().fold(holes_after(leaves, to), |bits, star| bits | star.bit());
            (to <= self.board.home_end).then(|| self.route(Kind::Hop, touched, to))
        })
    }

    fn centre_entry(&self) -> Option<Route> {
        let star = Place(self.from.0 + self.roll.pips() - 1);
        let allowed = match self.rules.centre {
            Centre::FromStar => self.roll.pips() == 1,
            Centre::Exact => true,
            Centre::Off => false,
        };
        let leads_in = match self.rules.centre_in {
            CentreIn::AnyStar => self.board.is_star(star),
            CentreIn::FirstStar => self.board.stars().first() == Some(&star),
        };
        (allowed && leads_in)
            .then(|| self.route(Kind::IntoCentre, holes_after(self.from, star), Place::CENTRE))
    }

    fn exits(&self) -> Vec<Route> {
        let leads_out = self.rules.centre_out_on[self.roll.index()];
        let stars = if leads_out { self.board.stars() } else { &[] };
        let skipped = if self.rules.centre_out == CentreOut::LastStar {
            stars.len().saturating_sub(1)
        } else {
            0
        };
        stars[skipped..].iter().map(|&star| self.jump(Kind::OutOfCentre, star)).collect()
    }
}

/// The holes after `from`, up to and with `to`.
fn holes_after(from: Place, to: Place) -> u128 {
    (to.bit() - from.bit()) << 1
}
