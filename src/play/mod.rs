//! Who sits where in each game of a contest, and one game on the bitboard engine.

mod bench;
mod contest;
mod deal;
mod outcome;
mod round;

pub(crate) use bench::{Bench, Forfeit};
pub(crate) use contest::{Contest, Entrant};
pub(crate) use deal::{Deal, Dealer};
pub(crate) use outcome::Outcome;
pub(crate) use round::{Ply, Round};
