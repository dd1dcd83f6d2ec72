//! Rules together with who sits where and who plays with whom.

use tiny_sort::stable::sort;

use super::every_roll::EveryRoll;
use super::position::Marbles;
use super::routes::Routes;
use super::rules::Safe;
use super::{Board, MAX_ARMS, Place, Position, Roll, Rules, Stage};
use crate::error::{Result, bad_input, ensure};

/// Rules, seats and teams: all that is needed to list moves and play them.
///
/// A player is known by their *arm*. A *side* is a lone player or a team; sides are numbered from 0
/// by their lowest arm. Methods that take an arm or a position expect one of this game.
///
/// ```
/// use aggravation::game::{Game, Rules};
///
/// let partners = Game::new(&Rules::czech(), 4, 2)?;
/// assert_eq!(partners.arms(), [0, 1, 3, 4]);
/// assert_eq!(partners.side_of(3), partners.side_of(0));
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    rules: Rules,
    board: Board,
    arms: Vec<usize>,
    team_size: usize,
    side_of: [u8; MAX_ARMS],
    /// The other players, clockwise from each arm.
    others: [Vec<usize>; MAX_ARMS],
    routes: Vec<Routes>,
    pub(super) every_roll: EveryRoll,
    /// The marbles of a player who has finished, [packed](Marbles::packed).
    pub(super) all_home: u32,
    /// Whether a capture or the turn's count may change a move that is open.
    pub(super) has_duties: bool,
    /// See [`Rules::has_count`].
    pub(super) has_count: bool,
}

/// The same rules, seats and teams.
impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        (self.rules(), self.arms(), self.team_size())
            == (other.rules(), other.arms(), other.team_size())
    }
}

impl Game {
    /// A game on the usual arms for this many players, in teams of `team_size` (1 for none).
    pub fn new(rules: &Rules, players: usize, team_size: usize) -> Result<Self> {
        let arms: &[usize] = match (rules.arms, players) {
            (6, 2) => &[0, 3],
            (6, 3) => &[0, 2, 4],
            (6, 4) => &[0, 1, 3, 4],
            (4, 2) => &[0, 2],
            (most, _) if (2..=most.into()).contains(&players) => &[0, 1, 2, 3, 4, 5][..players],
            (most, _) => {
                return Err(bad_input!(
                    "a board of {most} arms seats 2 to {most} players, not {players}"
                ));
            }
        };
        Self::on_arms(rules, arms, team_size)
    }

    /// A game on the given arms.
    pub fn on_arms(rules: &Rules, arms: &[usize], team_size: usize) -> Result<Self> {
        rules.check()?;
        let mut arms = arms.to_vec();
        sort(&mut arms);
        check_arms(&arms, rules.arms.into())?;
        check_teams(&arms, rules.arms.into(), team_size)?;

        let mut side_of = [0; MAX_ARMS];
        let mut others = [const { Vec::new() }; MAX_ARMS];
        for (seat, &arm) in arms.iter().enumerate() {
            side_of[arm] = (seat % (arms.len() / team_size)) as u8;
            others[arm] = [&arms[seat + 1..], &arms[..seat]].concat();
        }
        let board = Board::new(rules);
        let routes: Vec<Routes> =
            Roll::ALL.iter().map(|&roll| Routes::new(rules, &board, roll)).collect();
        let mut all_home = Marbles::IN_BASE;
        (0..rules.marbles).for_each(|marble| {
            all_home.0[usize::from(marble)] = Place(board.last_hole.0 + 1 + marble)
        });
        Ok(Self {
            rules: rules.clone(),
            board,
            arms,
            team_size,
            side_of,
            others,
            every_roll: EveryRoll::new(&routes),
            routes,
            all_home: all_home.packed(),
            has_duties: rules.heeds_victims() || team_size > 1 || rules.has_count(),
            has_count: rules.has_count(),
        })
    }

    /// The rules in force.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The shape of the board.
    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The arms in use, ascending, which is the order of play.
    #[inline]
    pub fn arms(&self) -> &[usize] {
        &self.arms
    }

    /// The arms in use but this one, in the order in which they play after it.
    #[inline]
    pub fn others(&self, arm: usize) -> &[usize] {
        &self.others[arm]
    }

    /// Players on each side: 1, 2 or 3.
    #[inline]
    pub fn team_size(&self) -> usize {
        self.team_size
    }

    /// How many sides there are.
    #[inline]
    pub fn sides(&self) -> usize {
        self.arms.len() / self.team_size
    }

    /// The side that an arm plays for.
    #[inline]
    pub fn side_of(&self, arm: usize) -> usize {
        self.side_of[arm].into()
    }

    /// The arms of one side, ascending.
    pub fn arms_of(&self, side: usize) -> impl Iterator<Item = usize> {
        self.arms.iter().copied().filter(move |&arm| self.side_of(arm) == side)
    }

    /// Whether two arms play for the same side.
    #[inline]
    pub fn are_teammates(&self, arm: usize, other: usize) -> bool {
        self.side_of[arm] == self.side_of[other]
    }

    /// All marbles in base, and the lowest arm to roll.
    pub fn start(&self) -> Position {
        let first = self.arms[0] as u8;
        Position {
            marbles: [Marbles::IN_BASE; MAX_ARMS],
            roller: first,
            mover: first,
            stage: Stage::Roll,
            count: 0,
        }
    }

    /// One player's marbles, sorted.
    #[inline]
    pub fn marbles<'p>(&self, position: &'p Position, arm: usize) -> &'p [Place] {
        &position.marbles[arm].0[..self.rules.marbles.into()]
    }

    /// Whether no move may end on a marble that stands here, in its owner's numbers.
    pub fn is_safe(&self, place: Place) -> bool {
        match self.rules.safe {
            Safe::None => false,
            Safe::Start => place == Place::START,
            Safe::Stars => self.board.is_star(place),
        }
    }

    /// The sum of [`Board::progress`] over one player's marbles.
    pub fn progress(&self, position: &Position, arm: usize) -> u32 {
        position.marbles[arm].0.iter().map(|&place| u32::from(self.board.progress(place))).sum()
    }

    #[inline]
    pub(crate) fn routes(&self, roll: Roll) -> &Routes {
        &self.routes[roll.index()]
    }
}

fn check_arms(arms: &[usize], on_board: usize) -> Result<()> {
    if let Some(arm) = arms.iter().find(|&&arm| arm >= on_board) {
        return Err(bad_input!("there is no arm {arm}: this board has arms 0 to {}", on_board - 1));
    }
    if let Some(pair) = arms.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(bad_input!("arm {} is named twice: each arm seats one player", pair[0]));
    }
    ensure!(arms.len() >= 2, "a game needs 2 to {on_board} players, not {}", arms.len());
    Ok(())
}

fn check_teams(arms: &[usize], on_board: usize, team_size: usize) -> Result<()> {
    let players = arms.len();
    match team_size {
        1 => {}
        2 => {
            ensure!(players == 4 || players == 6, "partners need 4 or 6 players, not {players}");
            for &arm in arms {
                let opposite = (arm + on_board / 2) % on_board;
                ensure!(
                    arms.contains(&opposite),
                    "partners sit opposite, so arm {arm} needs arm {opposite} in use"
                );
            }
        }
        3 => {
            ensure!(players == 6, "teams of three need 6 players on 6 arms, not {players}");
        }
        _ => return Err(bad_input!("a side has 1, 2 or 3 players, not {team_size}")),
    }
    Ok(())
}
