//! The switches that make one variant of the game, and the presets.

use super::{Kind, Roll};
use crate::error::{Error, Result, ensure};

/// One variant of the game. `docs/rules.md` explains each switch.
///
/// ```
/// use aggravation::game::Rules;
///
/// let mut rules = Rules::czech();
/// rules.set("hop", "off")?;
/// assert_eq!(rules.to_string(), "czech:hop=off");
/// assert_eq!(rules, "czech:hop=off".parse()?);
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    pub(crate) preset: &'static str,
    pub(crate) arms: u8,
    pub(crate) arm_holes: u8,
    pub(crate) first_star: u8,
    pub(crate) gap: u8,
    pub(crate) marbles: u8,
    /// Indexed by [`Roll::index`].
    pub(crate) enter_on: [bool; 6],
    pub(crate) six: Six,
    pub(crate) hop: Hop,
    pub(crate) centre: Centre,
    pub(crate) teammate_capture: Duty,
    pub(crate) may_decline: bool,
    pub(crate) pass_own: bool,
    pub(crate) entry_first: bool,
    pub(crate) max_rolls: u32,
    /// Indexed by [`Roll::index`]. What `six` says of a 6 holds for each of these.
    pub(crate) again_on: [bool; 6],
    pub(crate) again_on_capture: bool,
    pub(crate) capture: Duty,
    pub(crate) safe: Safe,
    pub(crate) pass_own_in_home: bool,
    pub(crate) centre_in: CentreIn,
    pub(crate) centre_out: CentreOut,
    /// Indexed by [`Roll::index`].
    pub(crate) centre_out_on: [bool; 6],
    pub(crate) tries: u8,
    pub(crate) third_six: ThirdSix,
}

/// When a 6 gives another roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Six {
    /// Unless it entered a marble.
    EnterOrAgain,
    /// Always.
    Again,
    /// It earns another roll unless it was passed.
    AgainIfUsed,
}

/// Where a hopping marble may leave the stars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hop {
    /// The marble may leave only at its last star.
    LastStar,
    /// The marble may leave at any star.
    AnyStar,
    /// There are no hops.
    Off,
}

/// How a marble gets into the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Centre {
    /// A marble goes in from a star, on a 1.
    FromStar,
    /// A marble goes in by any count that ends one step beyond a star.
    Exact,
    /// There is no centre.
    Off,
}

/// Whether a player who can capture must.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Duty {
    /// The player must, if an entry or a walk would capture.
    Compulsory,
    /// The player may choose.
    Free,
}

/// Where no move may end on a marble.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Safe {
    None,
    /// A marble is safe on its own start.
    Start,
    Stars,
}

/// The stars that lead into the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CentreIn {
    AnyStar,
    FirstStar,
}

/// The stars that the centre leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CentreOut {
    AnyStar,
    LastStar,
}

/// What a third six in a row costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ThirdSix {
    /// It is played like any other.
    Free,
    /// It is lost, and ends the turn.
    Void,
    /// It also sends the roller's furthest marble back to base.
    Back,
}

const CZECH: Rules = Rules {
    preset: "czech",
    arms: 6,
    arm_holes: 14,
    first_star: 5,
    gap: 1,
    marbles: 4,
    enter_on: [true, false, false, false, false, true],
    six: Six::EnterOrAgain,
    hop: Hop::LastStar,
    centre: Centre::FromStar,
    teammate_capture: Duty::Compulsory,
    may_decline: false,
    pass_own: false,
    entry_first: false,
    max_rolls: 100_000,
    again_on: [false, false, false, false, false, true],
    again_on_capture: false,
    capture: Duty::Free,
    safe: Safe::None,
    pass_own_in_home: true,
    centre_in: CentreIn::AnyStar,
    centre_out: CentreOut::AnyStar,
    centre_out_on: [true, false, false, false, false, false],
    tries: 1,
    third_six: ThirdSix::Free,
};

const HASBRO: Rules = Rules {
    preset: "hasbro",
    six: Six::Again,
    hop: Hop::AnyStar,
    centre: Centre::Exact,
    teammate_capture: Duty::Free,
    ..CZECH
};

const MAEDN: Rules = Rules {
    preset: "maedn",
    arms: 4,
    arm_holes: 10,
    gap: 0,
    enter_on: [false, false, false, false, false, true],
    six: Six::Again,
    hop: Hop::Off,
    centre: Centre::Off,
    teammate_capture: Duty::Free,
    pass_own: true,
    entry_first: true,
    ..CZECH
};

const VINTAGE: Rules =
    Rules { preset: "vintage", six: Six::AgainIfUsed, centre: Centre::Exact, ..CZECH };

const WAHOO: Rules = Rules {
    preset: "wahoo",
    arms: 4,
    six: Six::Again,
    hop: Hop::Off,
    centre: Centre::Exact,
    centre_in: CentreIn::FirstStar,
    centre_out: CentreOut::LastStar,
    teammate_capture: Duty::Free,
    ..CZECH
};

const TROUBLE: Rules = Rules { preset: "trouble", arm_holes: 7, entry_first: false, ..MAEDN };

pub(super) const PRESETS: [Rules; 6] = [CZECH, HASBRO, MAEDN, TROUBLE, VINTAGE, WAHOO];

impl Rules {
    /// The default rules.
    pub fn czech() -> Self {
        CZECH
    }

    /// The preset `czech`, `hasbro`, `maedn`, `trouble`, `vintage` or `wahoo`.
    pub fn preset(name: &str) -> Result<Self> {
        let found =
            PRESETS.into_iter().find(|rules| rules.preset.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| Error::unknown("preset", name, PRESETS.map(|rules| rules.preset)))
    }

    /// The number of rolls at which a game stops unfinished.
    pub fn max_rolls(&self) -> u32 {
        self.max_rolls
    }

    pub(crate) fn enters_on(&self, roll: Roll) -> bool {
        self.enter_on[roll.index()]
    }

    /// Whether the roller rolls again after a move of this kind, if it captures nobody.
    pub(crate) fn rolls_again(&self, roll: Roll, kind: Kind) -> bool {
        self.again_on[roll.index()]
            && match self.six {
                Six::EnterOrAgain => kind != Kind::Enter,
                Six::Again => true,
                Six::AgainIfUsed => kind != Kind::Pass,
            }
    }

    pub(crate) fn entry_costs_a_roll(&self, roll: Roll) -> bool {
        self.rolls_again(roll, Kind::Walk) && !self.rolls_again(roll, Kind::Enter)
    }

    /// Whether a turn's [count](super::Position::count) can be above 0.
    pub fn has_count(&self) -> bool {
        self.tries > 1 || self.counts_sixes()
    }

    pub(crate) fn counts_sixes(&self) -> bool {
        self.third_six != ThirdSix::Free && self.again_on.contains(&true)
    }

    /// Whether a marble on the hole where a move would end can change more than who is sent back.
    pub(crate) fn heeds_victims(&self) -> bool {
        self.may_decline
            || self.again_on_capture
            || self.capture == Duty::Compulsory
            || self.safe != Safe::None
    }

    /// The same game in one spelling: as changes to `czech`, without a limit of rolls of its own, and with
    /// each switch that has nothing to act on at its default.
    pub(crate) fn in_effect(&self, team_size: usize) -> Self {
        let mut rules = Self { preset: CZECH.preset, max_rolls: CZECH.max_rolls, ..self.clone() };
        if team_size == 1 {
            rules.teammate_capture = CZECH.teammate_capture;
        }
        if rules.centre == Centre::Off {
            rules.centre_in = CZECH.centre_in;
            rules.centre_out = CZECH.centre_out;
            rules.centre_out_on = CZECH.centre_out_on;
        }
        if rules.centre == Centre::Off && rules.hop == Hop::Off && rules.safe == Safe::Stars {
            rules.safe = CZECH.safe;
        }
        if !rules.pass_own {
            rules.pass_own_in_home = CZECH.pass_own_in_home;
        }
        if !rules.again_on.contains(&true) {
            rules.six = CZECH.six;
            rules.third_six = CZECH.third_six;
        }
        rules
    }

    /// Checks what no single switch can show, so that switches may be set in any order.
    pub(crate) fn check(&self) -> Result<()> {
        let most = self.arm_holes - 2;
        ensure!(
            self.first_star <= most,
            "`first_star={}` does not fit `arm_holes={}`: use 1 to {most}",
            self.first_star,
            self.arm_holes
        );
        Ok(())
    }
}

impl Default for Rules {
    fn default() -> Self {
        CZECH
    }
}
