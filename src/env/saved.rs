//! The games of a batch as text, for a copy or a pickle.

use serde::{Deserialize, Serialize};

use super::slot::{Common, Series, Slot};
use crate::error::Result;
use crate::game::MAX_ARMS;
use crate::store::format::Format;

const FORMAT: Format = Format { name: "aggravation-environment", version: 1 };

#[derive(Serialize, Deserialize)]
struct Saved {
    is_in_play: bool,
    games: Vec<SavedGame>,
}

/// The seats and the dice follow from the series.
#[derive(Serialize, Deserialize)]
struct SavedGame {
    series: Series,
    position: String,
    rolls_by_arm: [u32; MAX_ARMS],
    chooser: Option<u8>,
    /// The side that forfeited, and the one that won by that.
    forfeit: Option<(u8, u8)>,
}

pub(super) fn text<'a>(
    common: &Common,
    slots: impl Iterator<Item = &'a Slot>,
    is_in_play: bool,
) -> String {
    let saved = |&Slot { series, ref state, chooser, .. }: &Slot| SavedGame {
        series,
        position: common.contest.game.position_text(&state.position),
        rolls_by_arm: state.rolls_by_arm,
        chooser,
        forfeit: state.outcome.fault.zip(state.outcome.winner),
    };
    FORMAT.encode(&Saved { is_in_play, games: slots.map(saved).collect() })
}

/// Reads the slots back, and says whether their games are in play.
pub(super) fn slots(common: &Common, text: &str) -> Result<(Vec<Slot>, bool)> {
    let Saved { is_in_play, games } =
        FORMAT.decode(text).map_err(|error| error.within("the saved environment"))?;
    let slot = |saved: SavedGame| {
        let mut slot = Slot { chooser: saved.chooser, ..Slot::new(common, saved.series) };
        let state = &mut slot.state;
        state.position = common.contest.game.parse_position(&saved.position)?;
        state.rolls_by_arm = saved.rolls_by_arm;
        state.outcome.rolls = saved.rolls_by_arm.iter().sum();
        (state.outcome.fault, state.outcome.winner) = saved.forfeit.unzip();
        Ok(slot)
    };
    Ok((games.into_iter().map(slot).collect::<Result<_>>()?, is_in_play))
}
